# Defines cpumath::cpumath, the shared library, and cpumath::static.

if(TARGET cpumath::cpumath)
  return()
endif()

# Through a link such as /lib -> /usr/lib, the folder above would not be the prefix.
get_filename_component(_cpumath_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_cpumath_prefix "${_cpumath_prefix}/../../.." ABSOLUTE)

add_library(cpumath::cpumath SHARED IMPORTED)
set_target_properties(cpumath::cpumath PROPERTIES
  IMPORTED_LOCATION "${_cpumath_prefix}/lib/libcpumath.so.@VERSION@"
  IMPORTED_SONAME "libcpumath.so.@ABI_VERSION@"
  INTERFACE_INCLUDE_DIRECTORIES "${_cpumath_prefix}/include")

add_library(cpumath::static STATIC IMPORTED)
set_target_properties(cpumath::static PROPERTIES
  IMPORTED_LOCATION "${_cpumath_prefix}/lib/libcpumath.a"
  INTERFACE_INCLUDE_DIRECTORIES "${_cpumath_prefix}/include"
  INTERFACE_LINK_LIBRARIES "-Wl,--gc-sections;pthread;dl;m")

unset(_cpumath_prefix)
