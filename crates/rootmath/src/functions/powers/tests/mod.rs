//! Tests of the parts alone. The integration tests have the whole.

mod bounds;
mod last_tier;
mod settling;
mod shared;
