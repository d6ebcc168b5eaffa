//! The public operations. Each is a free function on the active back end. It calls the method of
//! [`Backend`](crate::Backend) that its row in the list of kernels makes.

mod compressed;
mod elementwise;
mod extremes;
mod layer_norm;
mod matvec;
mod methods;
mod moments;
#[cfg(feature = "alloc")]
mod packed;
mod product;
mod scatter;
mod sums;
mod unit;

pub use compressed::*;
pub use elementwise::*;
pub use extremes::*;
pub use layer_norm::*;
pub use matvec::*;
pub use moments::*;
#[cfg(feature = "alloc")]
pub use packed::*;
pub use product::*;
pub use scatter::*;
pub use sums::*;
pub use unit::*;
