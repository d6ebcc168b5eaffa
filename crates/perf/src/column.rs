//! The names of the columns that the code refers to.

/// Our `par` form.
pub const PAR: &str = "par";
/// The plain Rust loop.
pub const LOOP: &str = "plain loop";
/// The same, built for the instructions of the back end under comparison.
pub const LOOP_WITH_FLAGS: &str = "plain loop + flags";
/// `ndarray`, built likewise.
pub const NDARRAY_WITH_FLAGS: &str = "ndarray + flags";
/// The textbook formula with no guard against overflow, vectorised.
pub const FORMULA: &str = "formula";
/// The time that a kernel's bytes take at the bandwidth of reading or copying its buffers.
pub const BANDWIDTH: &str = "bandwidth";
/// Our call on the usual inputs, aligned.
pub const USUAL: &str = "usual";
/// Our call with the exponent repeated in a slice.
pub const GENERAL: &str = "general";
/// Our `pow` on the usual inputs.
pub const POW: &str = "our pow";
/// Our `sin` on the same inputs.
pub const SIN: &str = "our sin";
/// Our `exp`.
pub const EXP: &str = "our exp";
/// Our `exp` and then our `log1p`.
pub const EXP_AND_LOG1P: &str = "our exp + log1p";
/// Our product of the same matrix and vector.
pub const MATVEC: &str = "our matvec";
/// Our plain product of the same matrices.
pub const MATMUL: &str = "our matmul";
/// The plain loop on a software fused multiply-add.
pub const SOFT_FMA: &str = "soft fma";
/// Our `sigmoid`.
pub const SIGMOID: &str = "our sigmoid";
/// Our `erfc`.
pub const ERFC: &str = "our erfc";
/// Our `erfinv`.
pub const ERFINV: &str = "our erfinv";
/// The one peer that promises only an absolute error.
pub const RTEN: &str = "rten-vecmath";
/// Our formula that multiplies each element by itself.
pub const SQUARE: &str = "our x * x";
/// Our `f32` call on the values of a half type.
pub const F32: &str = "our f32";
