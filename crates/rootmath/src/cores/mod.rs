//! Values with error bounds, from which the functions are built. Each core comes in the arithmetic
//! of each tier:
//!
//! | Suffix | Computes in | For |
//! |---|---|---|
//! | `wide` | `f64` | Fast paths of `f32` |
//! | `double` | Double words | Fast paths of either type |
//! | `quick` | The same, fused and for one word | Fast paths that are little more than the core |
//! | `triple` | Triple words of `f64` | Middle tiers |
//! | `fixed` | Fixed point of any length | The last tier |

pub mod angle;
pub mod arc_double;
pub mod arc_fixed;
pub mod arc_triple;
pub mod arc_wide;
pub mod circular_double;
pub mod circular_fixed;
pub mod circular_wide;
pub mod exp_double;
pub mod exp_fixed;
pub mod exp_quick;
pub mod exp_triple;
pub mod exp_wide;
pub mod log_double;
pub mod log_fixed;
pub mod log_triple;
pub mod log_wide;
pub mod maclaurin;
pub mod scaling;
