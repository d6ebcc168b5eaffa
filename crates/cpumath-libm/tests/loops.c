/* A plain loop for each function, in both types, for `hash_loops.c` and the benchmark.
 * Only sincos needs the pragma, which a build without -fopenmp-simd ignores. */
#define _GNU_SOURCE
#include <math.h>

#include "loops.h"

#define LOOP(name, T, body)                                                                                \
    static void loop_##name(int n, const void *in, const void *other, void *out, void *more) {            \
        const T *restrict x = in, *restrict y = other;                                                     \
        T *restrict first = out, *restrict second = more;                                                  \
        (void)y, (void)second;                                                                             \
        _Pragma("omp simd") for (int i = 0; i < n; i++) body;                                              \
    }
#define UNARY(name, ...) \
    LOOP(name##f, float, first[i] = name##f(x[i])) LOOP(name, double, first[i] = name(x[i]))
#define BINARY(name, ...) \
    LOOP(name##f, float, first[i] = name##f(x[i], y[i])) LOOP(name, double, first[i] = name(x[i], y[i]))
#define SINCOS(name, ...)                                     \
    LOOP(name##f, float, name##f(x[i], first + i, second + i)) \
    LOOP(name, double, name(x[i], first + i, second + i))
#include "functions.def"

#undef UNARY
#undef BINARY
#undef SINCOS
#define UNARY(name, low, high) BINARY(name, low, high, low, high)
#define SINCOS UNARY
#define BINARY(name, ...) {#name "f", true, loop_##name##f, {__VA_ARGS__}}, {#name, false, loop_##name, {__VA_ARGS__}},

const Loop LOOPS[] = {
#include "functions.def"
    {0, false, 0, {0}},
};
