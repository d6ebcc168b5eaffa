//! Values with error bounds, from which the functions are built. Each core is a folder, with a file
//! for each arithmetic:
//!
//! | File | Computes in | For |
//! |---|---|---|
//! | `wide` | `f64` | Fast tiers of `f32` |
//! | `double_word` | Double words | Fast tiers of either type |
//! | `triple_word` | Triple words of `f64` | Middle tiers |
//! | `fixed` | Fixed point of any length | The last tier |

pub mod arc;
pub mod circular;
pub mod exp;
#[cfg(feature = "special")]
pub mod gaussian;
pub mod log;
pub mod maclaurin;
