// The C names as overloads, and the helpers of kernels.cpp.
#ifndef KERNELS_HPP
#define KERNELS_HPP

#include <cpumath.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <iterator>
#include <vector>

#include "check.h"

// In<T>::dot is cpumath_dot_f32 if T is float, and so on.
template <class T> struct In;

#define FOR_ALL_TYPES(EACH, suffix)                                                                            \
    EACH(sum, suffix) EACH(sum_sq, suffix) EACH(sum_abs, suffix) EACH(sum_sq_diff, suffix)                     \
    EACH(sum_abs_diff, suffix) EACH(dot, suffix) EACH(dist_sq, suffix) EACH(max_abs, suffix)                   \
    EACH(max_abs_diff, suffix) EACH(cosine_similarity, suffix) EACH(mean, suffix) EACH(variance, suffix)       \
    EACH(matvec, suffix) EACH(matvec_transposed, suffix) EACH(dist_sq_rows, suffix) EACH(matmul, suffix)       \
    EACH(matmul_add, suffix) EACH(norm, suffix) EACH(rnorm, suffix) EACH(exact_sum, suffix)                    \
    EACH(exact_dot, suffix) EACH(exact_mean, suffix) EACH(exact_variance, suffix) EACH(exact_std_dev, suffix)  \
    EACH(exact_column_sums, suffix) EACH(exact_column_dots, suffix) EACH(exact_column_means, suffix)           \
    EACH(exact_column_variances, suffix) EACH(exact_column_std_devs, suffix) EACH(accumulator_add, suffix)     \
    EACH(accumulator_add_products, suffix) EACH(accumulator_round, suffix)

#define FOR_FLOATS(EACH, suffix)                                                                               \
    EACH(add_scalar, suffix) EACH(scale, suffix) EACH(scale_into, suffix) EACH(scale_add, suffix)              \
    EACH(add_scaled, suffix) EACH(add_scaled_into, suffix) EACH(add, suffix) EACH(sub, suffix)                 \
    EACH(mul, suffix) EACH(div, suffix) EACH(add_into, suffix) EACH(sub_into, suffix) EACH(mul_into, suffix)   \
    EACH(div_into, suffix) EACH(clamp, suffix) EACH(clamp_into, suffix) EACH(sdca_l1_update, suffix)           \
    EACH(normalize, suffix) EACH(normalize_rows, suffix) EACH(min, suffix) EACH(argmin, suffix)                \
    EACH(max, suffix) EACH(argmax, suffix) EACH(add_sparse, suffix) EACH(add_scaled_sparse, suffix)            \
    EACH(sdca_l1_update_sparse, suffix) EACH(dot_sparse, suffix) EACH(matvec_sparse, suffix)                   \
    EACH(matvec_csr, suffix) EACH(add_scaled_rows, suffix) EACH(zero_items, suffix) EACH(softmax, suffix)      \
    EACH(log_softmax, suffix) EACH(log_sum_exp, suffix) EACH(layer_norm_rows, suffix) EACH(rms_norm_rows, suffix)

#define MEMBER(name, suffix) static constexpr decltype(&cpumath_##name##suffix) name = cpumath_##name##suffix;

// Each also has the type of its sums, and exact conversions.
template <> struct In<double> {
    FOR_ALL_TYPES(MEMBER, _f64) FOR_FLOATS(MEMBER, _f64)
    using Wide = double;
    static double from(double x) { return x; }
    static double value(double x) { return x; }
};

template <> struct In<float> {
    FOR_ALL_TYPES(MEMBER, _f32) FOR_FLOATS(MEMBER, _f32)
    using Wide = float;
    static float from(double x) { return static_cast<float>(x); }
    static double value(float x) { return x; }
};

template <> struct In<cpumath_f16> {
    FOR_ALL_TYPES(MEMBER, _f16)
    using Wide = float;
    static cpumath_f16 from(double x) { return cpumath_f16_from_float(static_cast<float>(x)); }
    static double value(cpumath_f16 x) { return cpumath_f16_to_float(x); }
};

template <> struct In<cpumath_bf16> {
    FOR_ALL_TYPES(MEMBER, _bf16)
    using Wide = float;
    static cpumath_bf16 from(double x) { return cpumath_bf16_from_float(static_cast<float>(x)); }
    static double value(cpumath_bf16 x) { return cpumath_bf16_to_float(x); }
};

template <class T> std::vector<T> array(std::initializer_list<double> values) {
    std::vector<T> all;
    std::transform(values.begin(), values.end(), std::back_inserter(all), In<T>::from);
    return all;
}

// Whole numbers from -8 to 7, whose sums and products are exact in any order.
template <class T> std::vector<T> small_integers(size_t n) {
    std::vector<T> all(n);
    std::generate(all.begin(), all.end(), [] { return In<T>::from(static_cast<double>(random_bits() % 16) - 8); });
    return all;
}

template <class T> bool same_bits(const std::vector<T> &a, const std::vector<T> &b) {
    return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0;
}

template <class T> bool holds(const std::vector<T> &a, std::initializer_list<double> values) {
    return same_bits(a, array<T>(values));
}

#endif
