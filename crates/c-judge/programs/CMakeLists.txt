# The test programs, built through the CMake package by .ci/check-c.sh.
cmake_minimum_required(VERSION 3.16)
project(c_judge C CXX)

find_package(cpumath 99 QUIET)
if(cpumath_FOUND)
  message(FATAL_ERROR "The package claims to be version 99")
endif()
find_package(cpumath 0.1 REQUIRED)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 11)

add_executable(functions functions.c)
target_include_directories(functions PRIVATE "${CMAKE_BINARY_DIR}/..")
target_link_libraries(functions cpumath::static "${RUST_FORMS}")

add_executable(kernels kernels.cpp)
target_link_libraries(kernels cpumath::cpumath pthread)
