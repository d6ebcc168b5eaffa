//! The gamma functions, the normal distribution and log-odds.

pub mod erfinv;
pub mod normcdf;
pub mod normcdfinv;
