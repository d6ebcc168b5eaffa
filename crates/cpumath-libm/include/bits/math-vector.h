/* Tells GCC that libcpumath-libm has vector forms of these functions.
 *
 * Do not include this file. glibc's <math.h> includes <bits/math-vector.h> to learn which functions have
 * vector forms, and `pkg-config --cflags cpumath-libm` puts this one before glibc's own, which names them
 * only under -ffast-math. So it serves <cmath> too, and declares no name that the program has not asked for.
 */
#pragma GCC system_header
#include_next <bits/math-vector.h>

/* The vector forms set no errno. Clang has no such attribute, and takes -fveclib=libmvec instead. */
#if defined __x86_64__ && defined __NO_MATH_ERRNO__ && !defined __ROUNDING_MATH__ && __GNUC__ >= 6 && !defined __clang__

/* GCC vectorises only calls without side effects, and knows that only of the functions that it has built in. */
#define __CPUMATH_VECTORS __attribute__((__simd__("notinbranch"), __const__))
#define __CPUMATH_VECTORS_THAT_STORE __attribute__((__simd__("notinbranch")))

#undef __DECL_SIMD_acos
#define __DECL_SIMD_acos __CPUMATH_VECTORS
#undef __DECL_SIMD_acosf
#define __DECL_SIMD_acosf __CPUMATH_VECTORS
#undef __DECL_SIMD_acosh
#define __DECL_SIMD_acosh __CPUMATH_VECTORS
#undef __DECL_SIMD_acoshf
#define __DECL_SIMD_acoshf __CPUMATH_VECTORS
#undef __DECL_SIMD_asin
#define __DECL_SIMD_asin __CPUMATH_VECTORS
#undef __DECL_SIMD_asinf
#define __DECL_SIMD_asinf __CPUMATH_VECTORS
#undef __DECL_SIMD_asinh
#define __DECL_SIMD_asinh __CPUMATH_VECTORS
#undef __DECL_SIMD_asinhf
#define __DECL_SIMD_asinhf __CPUMATH_VECTORS
#undef __DECL_SIMD_atan
#define __DECL_SIMD_atan __CPUMATH_VECTORS
#undef __DECL_SIMD_atanf
#define __DECL_SIMD_atanf __CPUMATH_VECTORS
#undef __DECL_SIMD_atan2
#define __DECL_SIMD_atan2 __CPUMATH_VECTORS
#undef __DECL_SIMD_atan2f
#define __DECL_SIMD_atan2f __CPUMATH_VECTORS
#undef __DECL_SIMD_atanh
#define __DECL_SIMD_atanh __CPUMATH_VECTORS
#undef __DECL_SIMD_atanhf
#define __DECL_SIMD_atanhf __CPUMATH_VECTORS
#undef __DECL_SIMD_cbrt
#define __DECL_SIMD_cbrt __CPUMATH_VECTORS
#undef __DECL_SIMD_cbrtf
#define __DECL_SIMD_cbrtf __CPUMATH_VECTORS
#undef __DECL_SIMD_cos
#define __DECL_SIMD_cos __CPUMATH_VECTORS
#undef __DECL_SIMD_cosf
#define __DECL_SIMD_cosf __CPUMATH_VECTORS
#undef __DECL_SIMD_cosh
#define __DECL_SIMD_cosh __CPUMATH_VECTORS
#undef __DECL_SIMD_coshf
#define __DECL_SIMD_coshf __CPUMATH_VECTORS
#undef __DECL_SIMD_erf
#define __DECL_SIMD_erf __CPUMATH_VECTORS
#undef __DECL_SIMD_erff
#define __DECL_SIMD_erff __CPUMATH_VECTORS
#undef __DECL_SIMD_erfc
#define __DECL_SIMD_erfc __CPUMATH_VECTORS
#undef __DECL_SIMD_erfcf
#define __DECL_SIMD_erfcf __CPUMATH_VECTORS
#undef __DECL_SIMD_exp
#define __DECL_SIMD_exp __CPUMATH_VECTORS
#undef __DECL_SIMD_expf
#define __DECL_SIMD_expf __CPUMATH_VECTORS
#undef __DECL_SIMD_exp10
#define __DECL_SIMD_exp10 __CPUMATH_VECTORS
#undef __DECL_SIMD_exp10f
#define __DECL_SIMD_exp10f __CPUMATH_VECTORS
#undef __DECL_SIMD_exp2
#define __DECL_SIMD_exp2 __CPUMATH_VECTORS
#undef __DECL_SIMD_exp2f
#define __DECL_SIMD_exp2f __CPUMATH_VECTORS
#undef __DECL_SIMD_expm1
#define __DECL_SIMD_expm1 __CPUMATH_VECTORS
#undef __DECL_SIMD_expm1f
#define __DECL_SIMD_expm1f __CPUMATH_VECTORS
#undef __DECL_SIMD_hypot
#define __DECL_SIMD_hypot __CPUMATH_VECTORS
#undef __DECL_SIMD_hypotf
#define __DECL_SIMD_hypotf __CPUMATH_VECTORS
#undef __DECL_SIMD_log
#define __DECL_SIMD_log __CPUMATH_VECTORS
#undef __DECL_SIMD_logf
#define __DECL_SIMD_logf __CPUMATH_VECTORS
#undef __DECL_SIMD_log10
#define __DECL_SIMD_log10 __CPUMATH_VECTORS
#undef __DECL_SIMD_log10f
#define __DECL_SIMD_log10f __CPUMATH_VECTORS
#undef __DECL_SIMD_log1p
#define __DECL_SIMD_log1p __CPUMATH_VECTORS
#undef __DECL_SIMD_log1pf
#define __DECL_SIMD_log1pf __CPUMATH_VECTORS
#undef __DECL_SIMD_log2
#define __DECL_SIMD_log2 __CPUMATH_VECTORS
#undef __DECL_SIMD_log2f
#define __DECL_SIMD_log2f __CPUMATH_VECTORS
#undef __DECL_SIMD_pow
#define __DECL_SIMD_pow __CPUMATH_VECTORS
#undef __DECL_SIMD_powf
#define __DECL_SIMD_powf __CPUMATH_VECTORS
#undef __DECL_SIMD_sin
#define __DECL_SIMD_sin __CPUMATH_VECTORS
#undef __DECL_SIMD_sinf
#define __DECL_SIMD_sinf __CPUMATH_VECTORS
#undef __DECL_SIMD_sincos
#define __DECL_SIMD_sincos __CPUMATH_VECTORS_THAT_STORE
#undef __DECL_SIMD_sincosf
#define __DECL_SIMD_sincosf __CPUMATH_VECTORS_THAT_STORE
#undef __DECL_SIMD_sinh
#define __DECL_SIMD_sinh __CPUMATH_VECTORS
#undef __DECL_SIMD_sinhf
#define __DECL_SIMD_sinhf __CPUMATH_VECTORS
#undef __DECL_SIMD_tan
#define __DECL_SIMD_tan __CPUMATH_VECTORS
#undef __DECL_SIMD_tanf
#define __DECL_SIMD_tanf __CPUMATH_VECTORS
#undef __DECL_SIMD_tanh
#define __DECL_SIMD_tanh __CPUMATH_VECTORS
#undef __DECL_SIMD_tanhf
#define __DECL_SIMD_tanhf __CPUMATH_VECTORS

#endif
