//! Aligned arrays, a vector trait and kernels.
