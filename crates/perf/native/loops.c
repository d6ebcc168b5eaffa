// Applies a vector function of SLEEF or libmvec to whole arrays. Stable Rust cannot pass vectors to
// C, so the benchmarks look the function up and hand its address to one of these loops.
//
// install.sh compiles this file once per instruction set, with VECTOR_BYTES set to match.
#include <stddef.h>
#include <string.h>

// A step of 0 repeats the first vector of y, which serves one exponent for a whole array.
#define DEFINE_LOOPS(T)                                                                            \
    typedef T T##_vector __attribute__((vector_size(VECTOR_BYTES)));                               \
                                                                                                   \
    static inline T##_vector load_##T(const T *from, size_t count) {                               \
        T##_vector vector = (T##_vector){0} + 1;                                                   \
        memcpy(&vector, from, count * sizeof(T));                                                  \
        return vector;                                                                             \
    }                                                                                              \
                                                                                                   \
    void unary_##T(T##_vector (*function)(T##_vector), size_t n, const T *x, T *out) {             \
        const size_t lanes = VECTOR_BYTES / sizeof(T);                                             \
        size_t i = 0;                                                                              \
        for (; i + lanes <= n; i += lanes) {                                                       \
            T##_vector result = function(load_##T(x + i, lanes));                                  \
            memcpy(out + i, &result, sizeof result);                                               \
        }                                                                                          \
        if (i < n) {                                                                               \
            T##_vector result = function(load_##T(x + i, n - i));                                  \
            memcpy(out + i, &result, (n - i) * sizeof(T));                                         \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    void binary_##T(T##_vector (*function)(T##_vector, T##_vector), size_t n, const T *x,          \
                    const T *y, size_t y_step, T *out) {                                           \
        const size_t lanes = VECTOR_BYTES / sizeof(T);                                             \
        size_t i = 0;                                                                              \
        for (; i + lanes <= n; i += lanes, y += lanes * y_step) {                                  \
            T##_vector result = function(load_##T(x + i, lanes), load_##T(y, lanes));              \
            memcpy(out + i, &result, sizeof result);                                               \
        }                                                                                          \
        if (i < n) {                                                                               \
            T##_vector result = function(load_##T(x + i, n - i), load_##T(y, n - i));              \
            memcpy(out + i, &result, (n - i) * sizeof(T));                                         \
        }                                                                                          \
    }

DEFINE_LOOPS(float)
DEFINE_LOOPS(double)
