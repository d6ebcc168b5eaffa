//! The speed that the project sets out to reach.

use super::column;
use super::verdict::{Figure, Level, Target};
use crate::structured::Structure;
use crate::workload::{Family, LARGE, POWERS, SMALL, Suite, Type, Variant, Workload};

fn in_matrix(w: &Workload) -> bool {
    w.suite == Suite::Matrix && !w.element.is_half()
}

fn named(w: &Workload, names: &[&str]) -> bool {
    in_matrix(w) && w.is(names)
}

fn small_dense(w: &Workload) -> bool {
    in_matrix(w) && w.family == Family::Dense && w.size == SMALL
}

fn large_dense(w: &Workload) -> bool {
    in_matrix(w) && matches!(w.family, Family::Dense | Family::Matrix) && w.size == LARGE
}

fn other_norms(w: &Workload) -> bool {
    named(w, &["rhypot", "norm3d", "rnorm3d", "norm4d", "rnorm4d"])
}

fn single(w: &Workload) -> bool {
    w.variant == Variant::Single && w.is(&IN_CORE_MATH)
}

fn odd_inputs(w: &Workload) -> bool {
    w.suite == Suite::Inputs
        && !matches!(w.variant, Variant::Hardest | Variant::Structured(_))
        && !w.is_elementary()
}

/// The elementary functions that C libraries have.
fn in_c(w: &Workload) -> bool {
    w.is_elementary() && !w.is(&["sigmoid", "softplus", "gelu"])
}

fn in_sleef(w: &Workload) -> bool {
    in_matrix(w) && in_c(w)
}

/// The functions that SVML rounds correctly.
fn in_svml_exact(w: &Workload) -> bool {
    let lacking = [
        "sincos", "sinpi", "cospi", "atan2", "asinh", "acosh", "atanh", "erf", "erfc",
    ];
    in_sleef(w) && (w.is(&["exp", "log"]) || (w.element == Type::F32 && !w.is(&lacking)))
}

fn single_elementary(w: &Workload) -> bool {
    w.variant == Variant::Single && in_c(w) && !w.is(&["sincos"])
}

fn far_out(w: &Workload) -> bool {
    matches!(
        w.variant,
        Variant::Structured(Structure::Subnormal | Structure::Huge)
    )
}

fn structured(w: &Workload) -> bool {
    w.suite == Suite::Inputs && w.variant != Variant::Hardest && !far_out(w) && !odd_inputs(w)
}

fn threaded(w: &Workload) -> bool {
    in_matrix(w) && w.family == Family::Function && w.size == LARGE
}

/// The shortest side of a product in the suite of shapes.
fn least_side(w: &Workload) -> Option<usize> {
    match w.variant {
        Variant::Product(shape) => Some(shape.least()),
        _ => None,
    }
}

fn sparse_matrix(w: &Workload) -> bool {
    w.is(&["matvec_csr"]) && w.suite == Suite::Products
}

fn element_wise(w: &Workload) -> bool {
    let updates = [
        "add_scalar",
        "scale",
        "scale_add",
        "add_scaled",
        "add",
        "sub",
        "mul",
        "div",
        "clamp",
        "sdca_l1_update",
    ];
    in_matrix(w) && (w.is(&updates) || w.operation.ends_with("_into"))
}

/// The roots and powers that CORE-MATH has.
const IN_CORE_MATH: [&str; 5] = ["rsqrt", "cbrt", "hypot", "pow", "powr"];

const ADDED_FOR_PROGRAMS: [&str; 14] = [
    "sub",
    "mul",
    "div",
    "sub_into",
    "div_into",
    "clamp",
    "clamp_into",
    "min",
    "max",
    "argmin",
    "argmax",
    "cosine_similarity",
    "normalize",
    "dist_sq_rows",
];
const IN_NUMKONG: [&str; 7] = [
    "sub_into",
    "min",
    "max",
    "argmin",
    "argmax",
    "cosine_similarity",
    "dist_sq_rows",
];

/// Every target.
#[rustfmt::skip]
pub fn all() -> Vec<Target> {
    use Figure::*;
    use Level::{Aim, Floor};
    let line = |level, subject, rows, limit, figure| Target { level, subject, rows, limit, figure };
    let sparse = |w: &Workload| in_matrix(w) && w.family == Family::Sparse;
    let norms = |w: &Workload| named(w, &["norm", "rnorm"]);
    let hardest = |w: &Workload| w.variant == Variant::Hardest;
    let sleef = Against(&["SLEEF"]);
    let mkl = Against(&["MKL"]);
    const LIBMVEC: Figure = Against(&["libmvec"]);
    const SVML_EXACT: Figure = Against(&["SVML exact"]);
    let activations = |w: &Workload| named(w, &["sigmoid", "gelu"]) && w.element == Type::F32;
    let logits = |w: &Workload| named(w, &["softmax", "log_sum_exp"]);
    let points = |w: &Workload| w.is(&["normalize_rows"]) && w.variant == Variant::Columns(3);
    const STD_IN_WASM: Figure = On("simd128", &Against(&["std"]));
    let loop_in_wasm = On("simd128", &Against(&[column::LOOP]));
    vec![
        line(Floor, "Dense kernels, 256", small_dense, 1.0, FastestPeer),
        line(Aim, "Dense kernels, 256", small_dense, 2.0, Mean(&FastestPeer)),
        line(Floor, "Dense kernels and matrices, large", large_dense, 0.95, FastestPeer),
        line(Aim, "Dense kernels and matrices, large", large_dense, 0.95, Against(&[column::BANDWIDTH])),
        line(Floor, "Sparse kernels", sparse, 1.0, FastestPeer),
        line(Aim, "Sparse kernels", sparse, 1.3, FastestPeer),
        line(Floor, "norm, rnorm", norms, 1.0, Against(&["OpenBLAS"])),
        line(Aim, "norm, rnorm", norms, 1.5, mkl),
        line(Floor, "sqrt", |w| named(w, &["sqrt"]), 0.95, sleef),
        // The formula is the square-root instruction, so this is "past the divider's rate".
        line(Aim, "sqrt", |w| named(w, &["sqrt"]), 1.05, Against(&[column::FORMULA])),
        line(Floor, "rsqrt", |w| named(w, &["rsqrt"]), 1.0, mkl),
        line(Aim, "rsqrt", |w| named(w, &["rsqrt"]), 2.0, mkl),
        line(Floor, "rcbrt", |w| named(w, &["rcbrt"]), 1.5, mkl),
        line(Aim, "rcbrt", |w| named(w, &["rcbrt"]), 2.5, mkl),
        line(Floor, "cbrt", |w| named(w, &["cbrt"]), 3.0, sleef),
        line(Floor, "cbrt, pow", |w| named(w, &["cbrt", "pow"]), 1.25, On("avx2", &LIBMVEC)),
        line(Floor, "hypot", |w| named(w, &["hypot"]), 0.95, On("avx2", &LIBMVEC)),
        line(Floor, "pow, rsqrt", |w| named(w, &["pow", "rsqrt"]), 0.9, On("avx512", &Against(&["SVML"]))),
        line(Aim, "cbrt, pow", |w| named(w, &["cbrt", "pow"]), 2.0, LIBMVEC),
        line(Floor, "hypot, f32", |w| named(w, &["hypot"]) && w.element == Type::F32, 2.0, sleef),
        line(Floor, "hypot, f64", |w| named(w, &["hypot"]) && w.element == Type::F64, 1.5, sleef),
        line(Aim, "hypot", |w| named(w, &["hypot"]), 1.2, LIBMVEC),
        line(Floor, "Other fixed-size norms", other_norms, 1.0 / 3.0, Against(&[column::FORMULA])),
        line(Aim, "Other fixed-size norms", other_norms, 0.5, Against(&[column::FORMULA])),
        line(Floor, "pow, powr, f32", |w| named(w, &["pow", "powr"]) && w.element == Type::F32, 1.5, sleef),
        line(Floor, "pow, powr, f64", |w| named(w, &["pow", "powr"]) && w.element == Type::F64, 1.3, sleef),
        line(Aim, "pow, powr", |w| named(w, &["pow", "powr"]), 1.0, Against(&["MKL", "libmvec"])),
        line(Floor, "pown, rootn", |w| named(w, &["pown", "rootn"]), 0.8, Against(&[column::POW])),
        line(Aim, "pown, n up to 16", |w| w.is(&["pown"]) && (in_matrix(w) || matches!(w.variant, Variant::Exponent(_))), 3.0, Against(&[column::POW])),
        line(Floor, "sincos", |w| named(w, &["sincos"]), 1.0 / 1.4, Against(&[column::SIN])),
        line(Floor, "Elementary functions", in_sleef, 1.0, sleef),
        line(Floor, "Elementary functions", in_sleef, 1.5, Mean(&Against(&["SLEEF"]))),
        line(Aim, "Elementary functions", in_sleef, 2.0, Mean(&Against(&["SLEEF"]))),
        line(Aim, "Elementary functions", |w| in_sleef(w) && !w.is(&["sincos"]), 1.0, Against(&["SLEEF", "SVML", "MKL"])),
        line(Floor, "Elementary functions", in_svml_exact, 1.5, On("avx2", &SVML_EXACT)),
        line(Floor, "Elementary functions", in_svml_exact, 2.0, Mean(&On("avx2", &SVML_EXACT))),
        line(Floor, "Elementary functions", in_svml_exact, 1.0, On("avx512", &SVML_EXACT)),
        line(Floor, "Elementary functions", in_svml_exact, 1.4, Mean(&On("avx512", &SVML_EXACT))),
        line(Aim, "Elementary functions", in_svml_exact, 3.0, Mean(&SVML_EXACT)),
        line(Floor, "sigmoid", |w| named(w, &["sigmoid"]), 0.5, Against(&[column::EXP])),
        line(Floor, "softplus", |w| named(w, &["softplus"]), 1.0, Against(&[column::EXP_AND_LOG1P])),
        line(Floor, "gelu", |w| named(w, &["gelu"]), 1.0 / 1.5, Against(&[column::ERFC])),
        line(Aim, "sigmoid, gelu, f32", activations, 1.0, Against(&[column::RTEN])),
        line(Floor, "softmax, log_sum_exp", logits, 1.0 / 1.5, Against(&[column::EXP])),
        line(Aim, "softmax, f32", |w| named(w, &["softmax"]) && w.element == Type::F32, 1.0, Against(&[column::RTEN])),
        line(Floor, "matmul, sides from 32", |w| least_side(w) >= Some(32), 0.9, Against(&["OpenBLAS"])),
        line(Floor, "matmul, sides from 32", |w| least_side(w) >= Some(32), 1.0, Mean(&FastestPeer)),
        line(Floor, "matmul, smaller", |w| matches!(least_side(w), Some(2..32)), 0.8, FastestPeer),
        line(Aim, "matmul, smaller", |w| matches!(least_side(w), Some(2..32)), 1.5, FastestPeer),
        line(Floor, "matmul, one row", |w| least_side(w) == Some(1), 0.5, Against(&[column::MATVEC])),
        line(Aim, "matmul, one row", |w| least_side(w) == Some(1), 1.0, Against(&[column::MATVEC])),
        line(Floor, "matmul on SSE2", |w| named(w, &["matmul"]), 3.0, Sse2Against(column::SOFT_FMA)),
        line(Floor, "Threads, large matmul", |w| w.family == Family::Product && w.size >= 100_000_000, 1.6, Par),
        line(Floor, "matvec_csr", sparse_matrix, 1.1, Against(&[column::LOOP, "sprs"])),
        line(Aim, "matvec_csr", sparse_matrix, 1.0, mkl),
        line(Floor, "normalize_rows, 3 columns", points, 1.0, Against(&["glam"])),
        line(Aim, "normalize_rows, 3 columns", points, 2.0, Against(&["glam"])),
        line(Floor, "Element-wise kernels", element_wise, 0.95, loop_in_wasm),
        line(Floor, "Sums, f32", |w| named(w, &["sum", "sum_sq", "sum_abs", "dot", "dist_sq"]) && w.element == Type::F32, 4.0, loop_in_wasm),
        line(Floor, "sqrt", |w| named(w, &["sqrt"]), 0.95, STD_IN_WASM),
        line(Floor, "cbrt", |w| named(w, &["cbrt"]), 1.5, STD_IN_WASM),
        line(Floor, "pow", |w| named(w, &["pow"]), 3.0, STD_IN_WASM),
        line(Floor, "pow", |w| named(w, &["pow"]), 3.0, On("simd128", &Against(&["libm"]))),
        line(Floor, "Other functions", |w| in_sleef(w) && !w.is(&["exp10", "sincos", "sinpi", "cospi", "erf", "erfc"]) || named(w, &["hypot"]), 1.5, Mean(&STD_IN_WASM)),
        line(Floor, "Single values, elementary", single_elementary, 0.9, Against(&["CORE-MATH"])),
        line(Aim, "Single values, elementary", single_elementary, 1.0, FastestPeer),
        line(Floor, "Structured data", structured, 0.25, Against(&[column::USUAL])),
        line(Floor, "Subnormal results and huge angles", far_out, 0.1, Against(&[column::USUAL])),
        line(Aim, "Subnormal results and huge angles", far_out, 1.0 / 3.0, Against(&[column::USUAL])),
        line(Floor, "Hardest inputs, beside an exact peer", |w| w.variant == Variant::Hardest && (in_c(w) && !w.is(&["sincos"]) || w.is(&IN_CORE_MATH)), 0.3, Against(&["CORE-MATH"])),
        line(Floor, "One exponent for a slice", |w| w.is(&POWERS) && matches!(w.variant, Variant::Exponent(_)), 1.0, Against(&[column::GENERAL])),
        line(Floor, "Single-value calls", single, 0.9, Against(&["CORE-MATH"])),
        line(Aim, "Single-value calls", single, 1.5, Against(&["CORE-MATH"])),
        line(Floor, "Zeros, negatives, NaN, integers", odd_inputs, 1.0 / 3.0, Against(&[column::USUAL])),
        line(Aim, "Zeros, negatives, NaN, integers", odd_inputs, 0.95, Against(&[column::USUAL])),
        line(Floor, "Hardest inputs only", hardest, 20.0, Microseconds),
        line(Aim, "Hardest inputs only", hardest, 1.0, Microseconds),
        line(Floor, "Threads, large functions", threaded, 1.6, Par),
        line(Aim, "Threads, large functions", threaded, 1.9, Par),
        line(Floor, "sub to dist_sq_rows", |w| named(w, &ADDED_FOR_PROGRAMS), 1.0, Against(&["ndarray"])),
        line(Floor, "sub to dist_sq_rows", |w| named(w, &IN_NUMKONG), 1.0, Against(&["NumKong"])),
        line(Floor, "dot, f16 and bf16, large", |w| w.is(&["dot"]) && w.element.is_half() && w.size == LARGE, 1.0, Against(&[column::F32])),
        line(Floor, "Kernels on SSE2", |w| in_matrix(w) && w.family.is_kernel() && w.family != Family::Product, 0.95, Sse2Against(column::LOOP)),
        line(Floor, "rootmath on SSE2", |w| in_matrix(w) && !w.family.is_kernel(), 0.95, Sse2Against("scalar")),
        line(Floor, "Kernels, 8 elements", |w| w.suite == Suite::Tiny, 3.0, Overhead),
        line(Floor, "Sweep, 10^7", |w| w.suite == Suite::Sweep && w.size == 10_000_000 && w.element == Type::F64, 1.25, Growth),
        line(Aim, "Sweep, up to 4096", |w| w.suite == Suite::Sweep && w.size <= 4096, 1.25, Cliff),
        line(Aim, "Threads, sweep from 1000", |w| w.suite == Suite::Sweep && w.size >= 1000, 0.9, Par),
        line(Aim, "Misaligned, narrow and wide", |w| w.suite == Suite::Shapes, 0.95, FastestPeer),
    ]
}
