//! The gamma functions, the normal distribution and log-odds.

pub mod erfinv;
pub mod lgamma;
pub mod logaddexp;
pub mod logit;
pub mod normcdf;
pub mod normcdfinv;
pub mod tgamma;
