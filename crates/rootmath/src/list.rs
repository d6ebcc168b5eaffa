//! The one list of element-wise functions with one result. `sincos` has two, and forms of its own.

/// Calls the macro `$each` on the row of every element-wise function. Not part of the API: the
/// crate's forms and the workspace's tests and benchmarks are made from it.
///
/// A row holds:
/// - the Cargo feature that the function needs, if any;
/// - its name, the name of its in-place form, and each argument after x with a value for examples;
/// - its entry points;
/// - the number of elements that is worth giving to another thread;
/// - two `f32` values of x and their results, for the examples;
/// - the name of the first argument, if that is not x.
#[doc(hidden)]
#[macro_export]
macro_rules! for_each_function {
    ($each:ident) => {
        $each!([] sqrt, sqrt_in_place() = roots::sqrt::Sqrt, 1 << 17, [4.0, 2.25] => [2.0, 1.5]);
        $each!([] rsqrt, rsqrt_in_place() = roots::sqrt::Rsqrt, 1 << 17, [4.0, 100.0] => [0.5, 0.1]);
        $each!([] cbrt, cbrt_in_place() = roots::cbrt::Cbrt, 1 << 16, [8.0, -27.0] => [2.0, -3.0]);
        $each!([] rcbrt, rcbrt_in_place() = roots::cbrt::Rcbrt, 1 << 16, [8.0, -125.0] => [0.5, -0.2]);
        $each!([] hypot, hypot_in_place(y: T = 4.0) = roots::hypot::Norm, 1 << 16, [3.0, 7.5] => [5.0, 8.5]);
        $each!([] rhypot, rhypot_in_place(y: T = 4.0) = roots::hypot::Rnorm, 1 << 16, [3.0, 0.0] => [0.2, 0.25]);
        $each!([] norm3d, norm3d_in_place(y: T = 4.0, z: T = 8.0) = roots::hypot::Norm, 1 << 16, [1.0, 8.0] => [9.0, 12.0]);
        $each!([] rnorm3d, rnorm3d_in_place(y: T = 0.0, z: T = 4.0) = roots::hypot::Rnorm, 1 << 16, [3.0, 0.0] => [0.2, 0.25]);
        $each!([] norm4d, norm4d_in_place(y: T = 4.0, z: T = 2.0, w: T = 2.0) = roots::hypot::Norm, 1 << 16, [1.0, 5.0] => [5.0, 7.0]);
        $each!([] rnorm4d, rnorm4d_in_place(y: T = 4.0, z: T = 2.0, w: T = 2.0) = roots::hypot::Rnorm, 1 << 16, [1.0, 5.0] => [0.2, 1.0 / 7.0]);

        $each!([] pow, pow_in_place(y: T = 3.0) = powers::pow::Pow, 1 << 14, [-2.0, 10.0] => [-8.0, 1000.0]);
        $each!([] powr, powr_in_place(y: T = 1.5) = powers::pow::Powr, 1 << 14, [4.0, 9.0] => [8.0, 27.0]);
        $each!([] pown, pown_in_place(n: i32 = 3) = powers::pown::Pown, 1 << 15, [-2.0, 0.5] => [-8.0, 0.125]);
        $each!([] rootn, rootn_in_place(n: i32 = -5) = powers::pown::Rootn, 1 << 14, [243.0, -32.0] => [1.0 / 3.0, -0.5]);

        $each!(["exp-log"] exp, exp_in_place() = exp::exponential::Exp, 1 << 16, [0.0, 2.0] => [1.0, 7.389056]);
        $each!(["exp-log"] exp2, exp2_in_place() = exp::exponential::Exp2, 1 << 16, [3.0, -1.0] => [8.0, 0.5]);
        $each!(["exp-log"] exp10, exp10_in_place() = exp::exponential::Exp10, 1 << 16, [3.0, -1.0] => [1000.0, 0.1]);
        $each!(["exp-log"] expm1, expm1_in_place() = exp::expm1::Expm1, 1 << 15, [1e-10, -50.0] => [1e-10, -1.0]);
        $each!(["exp-log"] log, log_in_place() = log::logarithm::Log, 1 << 15, [1.0, 4.0] => [0.0, 1.3862944]);
        $each!(["exp-log"] log2, log2_in_place() = log::logarithm::Log2, 1 << 15, [8.0, 0.5] => [3.0, -1.0]);
        $each!(["exp-log"] log10, log10_in_place() = log::logarithm::Log10, 1 << 15, [1000.0, 1.0] => [3.0, 0.0]);
        $each!(["exp-log"] log1p, log1p_in_place() = log::log1p::Log1p, 1 << 15, [1e-10, 3.0] => [1e-10, 1.3862944]);

        $each!(["trig"] sin, sin_in_place() = trig::sine::Sin, 1 << 15, [0.0, 1.0] => [0.0, 0.84147096]);
        $each!(["trig"] cos, cos_in_place() = trig::sine::Cos, 1 << 15, [0.0, 1.0] => [1.0, 0.5403023]);
        $each!(["trig"] tan, tan_in_place() = trig::tangent::Tan, 1 << 15, [0.0, 1.0] => [0.0, 1.5574077]);
        $each!(["trig"] sinpi, sinpi_in_place() = trig::sinpi::Sinpi, 1 << 15, [1.0, 1.5] => [0.0, -1.0]);
        $each!(["trig"] cospi, cospi_in_place() = trig::sinpi::Cospi, 1 << 15, [1.0, 1.5] => [-1.0, 0.0]);
        $each!(["trig"] asin, asin_in_place() = trig::asin::Asin, 1 << 15, [0.0, 0.25] => [0.0, 0.25268024]);
        $each!(["trig"] acos, acos_in_place() = trig::asin::Acos, 1 << 15, [1.0, 0.25] => [0.0, 1.3181161]);
        $each!(["trig"] atan, atan_in_place() = trig::atan::Atan, 1 << 15, [0.0, 2.0] => [0.0, 1.1071488]);
        $each!(["trig"] atan2, atan2_in_place(x: T = 2.0) = trig::atan2::Atan2, 1 << 15, [0.0, 4.0] => [0.0, 1.1071488], y);

        $each!(["special"] sinh, sinh_in_place() = hyperbolic::sinh_cosh::Sinh, 1 << 15, [1e-10, -1.0] => [1e-10, -1.1752012]);
        $each!(["special"] cosh, cosh_in_place() = hyperbolic::sinh_cosh::Cosh, 1 << 15, [0.0, -1.0] => [1.0, 1.5430807]);
        $each!(["special"] tanh, tanh_in_place() = hyperbolic::tanh::Tanh, 1 << 15, [0.5, -20.0] => [0.46211717, -1.0]);
        $each!(["special"] asinh, asinh_in_place() = hyperbolic::asinh_acosh::Asinh, 1 << 15, [1e-10, -1.0] => [1e-10, -0.8813736]);
        $each!(["special"] acosh, acosh_in_place() = hyperbolic::asinh_acosh::Acosh, 1 << 15, [1.0, 2.0] => [0.0, 1.316958]);
        $each!(["special"] atanh, atanh_in_place() = hyperbolic::atanh::Atanh, 1 << 15, [1e-10, -0.5] => [1e-10, -0.54930615]);
        $each!(["special"] erf, erf_in_place() = special::erf::Erf, 1 << 15, [1.0, -5.0] => [0.8427008, -1.0]);
        $each!(["special"] erfc, erfc_in_place() = special::erfc::Erfc, 1 << 15, [0.0, 5.0] => [1.0, 1.5374598e-12]);
        $each!(["special"] sigmoid, sigmoid_in_place() = special::sigmoid::Sigmoid, 1 << 15, [0.0, 1.0] => [0.5, 0.7310586]);
        $each!(["special"] softplus, softplus_in_place() = special::softplus::Softplus, 1 << 15, [1.0, 100.0] => [1.3132616, 100.0]);
        $each!(["special"] gelu, gelu_in_place() = special::gelu::Gelu, 1 << 15, [1.0, 10.0] => [0.8413448, 10.0]);
    };
}
