// Applies a vector function of SLEEF, libmvec or SVML to arrays. Stable Rust cannot pass vectors to
// C, so the benchmarks look the function up and hand its address to one of these loops.
//
// install.sh compiles this file once per instruction set, with VECTOR_BYTES set to match.
#include <stddef.h>
#include <string.h>

#ifndef VECTOR_BYTES
#define VECTOR_BYTES 16
#endif

// Stores RESULT, an expression in `i` and `count`, all over `out`. The last vector overlaps the one
// before it, so only an array shorter than one vector pays for padding.
#define FOR_EACH_VECTOR(T, RESULT)                                                                 \
    const size_t lanes = VECTOR_BYTES / sizeof(T);                                                 \
    if (n < lanes) {                                                                               \
        const size_t i = 0, count = n;                                                             \
        const T##_vector result = RESULT;                                                          \
        memcpy(out, &result, count * sizeof(T));                                                   \
        return;                                                                                    \
    }                                                                                              \
    const size_t count = lanes;                                                                    \
    for (size_t i = 0; i + lanes < n; i += lanes) {                                                \
        const T##_vector result = RESULT;                                                          \
        memcpy(out + i, &result, sizeof result);                                                   \
    }                                                                                              \
    const size_t i = n - lanes;                                                                    \
    const T##_vector result = RESULT;                                                              \
    memcpy(out + i, &result, sizeof result)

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
        FOR_EACH_VECTOR(T, function(load_##T(x + i, count)));                                      \
    }                                                                                              \
                                                                                                   \
    typedef struct {                                                                               \
        T##_vector first, second;                                                                  \
    } T##_both;                                                                                    \
                                                                                                   \
    static inline T##_vector store_second_##T(T##_both both, T *to, size_t count) {                \
        memcpy(to, &both.second, count * sizeof(T));                                               \
        return both.first;                                                                         \
    }                                                                                              \
                                                                                                   \
    void twins_##T(T##_both (*function)(T##_vector), size_t n, const T *x, T *out, T *other) {     \
        FOR_EACH_VECTOR(T, store_second_##T(function(load_##T(x + i, count)), other + i, count));  \
    }                                                                                              \
                                                                                                   \
    void binary_##T(T##_vector (*function)(T##_vector, T##_vector), size_t n, const T *x,          \
                    const T *y, size_t y_step, T *out) {                                           \
        FOR_EACH_VECTOR(T, function(load_##T(x + i, count), load_##T(y + i * y_step, count)));     \
    }

DEFINE_LOOPS(float)
DEFINE_LOOPS(double)
