//! The gamma functions, the normal distribution and log-odds.
