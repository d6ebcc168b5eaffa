//! A product's second factor, laid out once in the order in which the inner loop reads it.

mod layout;
#[cfg(feature = "alloc")]
mod owned;

pub use layout::PackedColumns;
#[cfg(feature = "alloc")]
pub use owned::Packed;
