//! What the programs in `examples/` need besides arithmetic: PNG files, and all of `programs_base`.

mod colour_chunks;
mod picture;

pub use picture::Picture;
pub use programs_base::*;
