//! `libcpumath`: the functions and kernels for C.
