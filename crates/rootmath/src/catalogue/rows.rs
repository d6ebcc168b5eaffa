//! The one list of functions.

/// Calls the macro `$each` on the row of every function. Not part of the API: the crate's forms, the
/// workspace's tests and tools, and [`Row`](crate::catalogue::Row) are made from it.
///
/// A row holds, in order:
/// - the function's [`Kind`](crate::catalogue::Kind), and the Cargo feature that it needs;
/// - its name, and that of its in-place form;
/// - its inputs and outputs, with `f32` values for the examples in its docs;
/// - the path of its code;
/// - the number of elements that is worth giving to another thread;
/// - its name in NumPy or SciPy, and the poles and exact zeros of an element-wise function's first output.
#[doc(hidden)]
#[macro_export]
macro_rules! for_each_function {
    ($each:path) => {
        $each!(Elementwise [] sqrt, sqrt_in_place(x = [4.0, 2.25]) -> (out = [2.0, 1.5])
            = functions::roots::sqrt::Sqrt, 1 << 17; numpy("sqrt") zeros(x == 0.0));
        $each!(Elementwise [] rsqrt, rsqrt_in_place(x = [4.0, 100.0]) -> (out = [0.5, 0.1])
            = functions::roots::sqrt::Rsqrt, 1 << 17; poles(x == 0.0));
        $each!(Elementwise [] cbrt, cbrt_in_place(x = [8.0, -27.0]) -> (out = [2.0, -3.0])
            = functions::roots::cbrt::Cbrt, 1 << 16; numpy("cbrt") zeros(x == 0.0));
        $each!(Elementwise [] rcbrt, rcbrt_in_place(x = [8.0, -125.0]) -> (out = [0.5, -0.2])
            = functions::roots::cbrt::Rcbrt, 1 << 16; poles(x == 0.0));
        $each!(Elementwise [] hypot, hypot_in_place(x = [3.0, 7.5], y: T = 4.0) -> (out = [5.0, 8.5])
            = functions::roots::hypot::Norm, 1 << 16; numpy("hypot") zeros([x, y] == [0.0; 2]));
        $each!(Elementwise [] rhypot, rhypot_in_place(x = [3.0, 0.0], y: T = 4.0) -> (out = [0.2, 0.25])
            = functions::roots::hypot::Rnorm, 1 << 16; poles([x, y] == [0.0; 2]));
        $each!(Elementwise [] norm3d, norm3d_in_place(x = [1.0, 8.0], y: T = 4.0, z: T = 8.0) -> (out = [9.0, 12.0])
            = functions::roots::hypot::Norm, 1 << 16; zeros([x, y, z] == [0.0; 3]));
        $each!(Elementwise [] rnorm3d, rnorm3d_in_place(x = [3.0, 0.0], y: T = 0.0, z: T = 4.0) -> (out = [0.2, 0.25])
            = functions::roots::hypot::Rnorm, 1 << 16; poles([x, y, z] == [0.0; 3]));
        $each!(Elementwise [] norm4d, norm4d_in_place(x = [1.0, 5.0], y: T = 4.0, z: T = 2.0, w: T = 2.0) -> (out = [5.0, 7.0])
            = functions::roots::hypot::Norm, 1 << 16; zeros([x, y, z, w] == [0.0; 4]));
        $each!(Elementwise [] rnorm4d, rnorm4d_in_place(x = [1.0, 5.0], y: T = 4.0, z: T = 2.0, w: T = 2.0) -> (out = [0.2, 1.0 / 7.0])
            = functions::roots::hypot::Rnorm, 1 << 16; poles([x, y, z, w] == [0.0; 4]));
        $each!(Reduction [] norm(x = [3.0, 4.0]) -> (out = 5.0) = functions::roots::length::Norm, 1 << 17;);
        $each!(Reduction [] rnorm(x = [3.0, 4.0]) -> (out = 0.2) = functions::roots::length::Rnorm, 1 << 17;);

        $each!(Elementwise [] pow, pow_in_place(x = [-2.0, 10.0], y: T = 3.0) -> (out = [-8.0, 1000.0])
            = functions::powers::pow::Pow, 1 << 14; numpy("power") poles(x == 0.0 && y < 0.0) zeros(x == 0.0 && y > 0.0));
        $each!(Elementwise [] powr, powr_in_place(x = [4.0, 9.0], y: T = 1.5) -> (out = [8.0, 27.0])
            = functions::powers::pow::Powr, 1 << 14; poles(x == 0.0 && y < 0.0) zeros(x == 0.0 && y > 0.0));
        $each!(Elementwise [] pown, pown_in_place(x = [-2.0, 0.5], n: i32 = 3) -> (out = [-8.0, 0.125])
            = functions::powers::pow::Pown, 1 << 15; poles(x == 0.0 && n < 0.0) zeros(x == 0.0 && n > 0.0));
        $each!(Elementwise [] rootn, rootn_in_place(x = [243.0, -32.0], n: i32 = -5) -> (out = [1.0 / 3.0, -0.5])
            = functions::powers::pow::Rootn, 1 << 14; poles(x == 0.0 && n < 0.0) zeros(x == 0.0 && n > 0.0));

        $each!(Elementwise ["exp-log"] exp, exp_in_place(x = [0.0, 2.0]) -> (out = [1.0, 7.389056])
            = functions::exp::exponential::Exp, 1 << 16; numpy("exp"));
        $each!(Elementwise ["exp-log"] exp2, exp2_in_place(x = [3.0, -1.0]) -> (out = [8.0, 0.5])
            = functions::exp::exponential::Exp2, 1 << 16; numpy("exp2"));
        $each!(Elementwise ["exp-log"] exp10, exp10_in_place(x = [3.0, -1.0]) -> (out = [1000.0, 0.1])
            = functions::exp::exponential::Exp10, 1 << 16; scipy("exp10"));
        $each!(Elementwise ["exp-log"] expm1, expm1_in_place(x = [1e-10, -50.0]) -> (out = [1e-10, -1.0])
            = functions::exp::expm1::Expm1, 1 << 15; numpy("expm1") zeros(x == 0.0));
        $each!(Elementwise ["exp-log"] log, log_in_place(x = [1.0, 4.0]) -> (out = [0.0, 1.3862944])
            = functions::log::logarithm::Log, 1 << 15; numpy("log") poles(x == 0.0) zeros(x == 1.0));
        $each!(Elementwise ["exp-log"] log2, log2_in_place(x = [8.0, 0.5]) -> (out = [3.0, -1.0])
            = functions::log::logarithm::Log2, 1 << 15; numpy("log2") poles(x == 0.0) zeros(x == 1.0));
        $each!(Elementwise ["exp-log"] log10, log10_in_place(x = [1000.0, 1.0]) -> (out = [3.0, 0.0])
            = functions::log::logarithm::Log10, 1 << 15; numpy("log10") poles(x == 0.0) zeros(x == 1.0));
        $each!(Elementwise ["exp-log"] log1p, log1p_in_place(x = [1e-10, 3.0]) -> (out = [1e-10, 1.3862944])
            = functions::log::log1p::Log1p, 1 << 15; numpy("log1p") poles(x == -1.0) zeros(x == 0.0));

        $each!(Elementwise ["trig"] sin, sin_in_place(x = [0.0, 1.0]) -> (out = [0.0, 0.84147096])
            = functions::trig::sine::Sin, 1 << 15; numpy("sin") zeros(x == 0.0));
        $each!(Elementwise ["trig"] cos, cos_in_place(x = [0.0, 1.0]) -> (out = [1.0, 0.5403023])
            = functions::trig::sine::Cos, 1 << 15; numpy("cos"));
        $each!(Elementwise ["trig"] sincos, sincos_in_place(x = [0.0, 1.0]) -> (sin = [0.0, 0.84147096], cos = [1.0, 0.5403023])
            = functions::trig::sincos::Sincos, 1 << 15; zeros(x == 0.0));
        $each!(Elementwise ["trig"] tan, tan_in_place(x = [0.0, 1.0]) -> (out = [0.0, 1.5574077])
            = functions::trig::tangent::Tan, 1 << 15; numpy("tan") zeros(x == 0.0));
        $each!(Elementwise ["trig"] sinpi, sinpi_in_place(x = [1.0, 1.5]) -> (out = [0.0, -1.0])
            = functions::trig::sinpi::Sinpi, 1 << 15; zeros(is_integer(x)));
        $each!(Elementwise ["trig"] cospi, cospi_in_place(x = [1.0, 1.5]) -> (out = [-1.0, 0.0])
            = functions::trig::sinpi::Cospi, 1 << 15; zeros(is_integer(2.0 * x) && !is_integer(x)));
        $each!(Elementwise ["trig"] asin, asin_in_place(x = [0.0, 0.25]) -> (out = [0.0, 0.25268024])
            = functions::trig::asin::Asin, 1 << 15; numpy("arcsin") zeros(x == 0.0));
        $each!(Elementwise ["trig"] acos, acos_in_place(x = [1.0, 0.25]) -> (out = [0.0, 1.3181161])
            = functions::trig::asin::Acos, 1 << 15; numpy("arccos") zeros(x == 1.0));
        $each!(Elementwise ["trig"] atan, atan_in_place(x = [0.0, 2.0]) -> (out = [0.0, 1.1071488])
            = functions::trig::atan::Atan, 1 << 15; numpy("arctan") zeros(x == 0.0));
        $each!(Elementwise ["trig"] atan2, atan2_in_place(y = [0.0, 4.0], x: T = 2.0) -> (out = [0.0, 1.1071488])
            = functions::trig::atan2::Atan2, 1 << 15; numpy("arctan2") zeros(y == 0.0 && x.is_sign_positive()));

        $each!(Elementwise ["special"] sinh, sinh_in_place(x = [1e-10, -1.0]) -> (out = [1e-10, -1.1752012])
            = functions::hyperbolic::sinh_cosh::Sinh, 1 << 15; numpy("sinh") zeros(x == 0.0));
        $each!(Elementwise ["special"] cosh, cosh_in_place(x = [0.0, -1.0]) -> (out = [1.0, 1.5430807])
            = functions::hyperbolic::sinh_cosh::Cosh, 1 << 15; numpy("cosh"));
        $each!(Elementwise ["special"] tanh, tanh_in_place(x = [0.5, -20.0]) -> (out = [0.46211717, -1.0])
            = functions::hyperbolic::tanh::Tanh, 1 << 15; numpy("tanh") zeros(x == 0.0));
        $each!(Elementwise ["special"] asinh, asinh_in_place(x = [1e-10, -1.0]) -> (out = [1e-10, -0.8813736])
            = functions::hyperbolic::asinh_acosh::Asinh, 1 << 15; numpy("arcsinh") zeros(x == 0.0));
        $each!(Elementwise ["special"] acosh, acosh_in_place(x = [1.0, 2.0]) -> (out = [0.0, 1.316958])
            = functions::hyperbolic::asinh_acosh::Acosh, 1 << 15; numpy("arccosh") zeros(x == 1.0));
        $each!(Elementwise ["special"] atanh, atanh_in_place(x = [1e-10, -0.5]) -> (out = [1e-10, -0.54930615])
            = functions::hyperbolic::atanh::Atanh, 1 << 15; numpy("arctanh") poles(x.abs() == 1.0) zeros(x == 0.0));
        $each!(Elementwise ["special"] erf, erf_in_place(x = [1.0, -5.0]) -> (out = [0.8427008, -1.0])
            = functions::special::erf::Erf, 1 << 15; scipy("erf") zeros(x == 0.0));
        $each!(Elementwise ["special"] erfc, erfc_in_place(x = [0.0, 5.0]) -> (out = [1.0, 1.5374598e-12])
            = functions::special::erfc::Erfc, 1 << 15; scipy("erfc"));
        $each!(Elementwise ["special"] sigmoid, sigmoid_in_place(x = [0.0, 1.0]) -> (out = [0.5, 0.7310586])
            = functions::special::sigmoid::Sigmoid, 1 << 15; scipy("expit"));
        $each!(Elementwise ["special"] softplus, softplus_in_place(x = [1.0, 100.0]) -> (out = [1.3132616, 100.0])
            = functions::special::softplus::Softplus, 1 << 15; scipy("softplus"));
        $each!(Elementwise ["special"] gelu, gelu_in_place(x = [1.0, 10.0]) -> (out = [0.8413448, 10.0])
            = functions::special::gelu::Gelu, 1 << 15; zeros(x == 0.0));
        $each!(Elementwise ["special"] silu, silu_in_place(x = [1.0, 20.0]) -> (out = [0.7310586, 20.0])
            = functions::special::silu::Silu, 1 << 15; zeros(x == 0.0));
        $each!(Elementwise ["special"] gelu_tanh, gelu_tanh_in_place(x = [1.0, 10.0]) -> (out = [0.841192, 10.0])
            = functions::special::gelu_tanh::GeluTanh, 1 << 15; zeros(x == 0.0));

        $each!(Elementwise ["statistics"] erfinv, erfinv_in_place(x = [0.0, 0.5]) -> (out = [0.0, 0.47693628])
            = functions::statistics::erfinv::Erfinv, 1 << 15; scipy("erfinv") poles(x.abs() == 1.0) zeros(x == 0.0));
        $each!(Elementwise ["statistics"] normcdf, normcdf_in_place(x = [0.0, 1.0]) -> (out = [0.5, 0.8413448])
            = functions::statistics::normcdf::Normcdf, 1 << 15; scipy("ndtr"));
        $each!(Elementwise ["statistics"] normcdfinv, normcdfinv_in_place(x = [0.5, 0.975]) -> (out = [0.0, 1.9599644])
            = functions::statistics::normcdfinv::Normcdfinv, 1 << 15; scipy("ndtri") poles(x == 0.0 || x == 1.0) zeros(x == 0.5));

        $each!(Elementwise ["statistics"] lgamma, lgamma_in_place(x = [2.0, 0.5]) -> (out = [0.0, 0.5723649])
            = functions::statistics::lgamma::Lgamma, 1 << 14; scipy("gammaln") poles(x <= 0.0 && is_integer(x)) zeros(x == 1.0 || x == 2.0));
        $each!(Elementwise ["statistics"] tgamma, tgamma_in_place(x = [5.0, 0.5]) -> (out = [24.0, 1.7724539])
            = functions::statistics::tgamma::Tgamma, 1 << 14; scipy("gamma") poles(x == 0.0));

        $each!(Elementwise ["statistics"] logit, logit_in_place(x = [0.5, 0.75]) -> (out = [0.0, 1.0986123])
            = functions::statistics::logit::Logit, 1 << 15; scipy("logit") poles(x == 0.0 || x == 1.0) zeros(x == 0.5));
        $each!(Elementwise ["statistics"] logaddexp, logaddexp_in_place(x = [1.0, 100.0], y: T = 0.0) -> (out = [1.3132616, 100.0])
            = functions::statistics::logaddexp::LogAddExp, 1 << 14; numpy("logaddexp"));

        $each!(Logits ["exp-log"] softmax, softmax_in_place(x = [7.0, 7.0]) -> (out = [0.5, 0.5])
            = logits::passes::SOFTMAX; scipy("softmax"));
        $each!(Logits ["exp-log"] log_softmax, log_softmax_in_place(x = [1000.0, 0.0]) -> (out = [0.0, -1000.0])
            = logits::passes::LOG_SOFTMAX; scipy("log_softmax"));
        $each!(LogitsReduction ["exp-log"] log_sum_exp(x = [1000.0, 0.0]) -> (out = 1000.0)
            = logits::passes::LOG_SUM_EXP; scipy("logsumexp"));
    };
}
