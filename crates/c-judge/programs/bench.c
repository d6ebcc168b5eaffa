/* Times each call from C beside its Rust form, at 256 elements, and prints Rust's time over C's. */
#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "table.h"

enum { N = 256, ROUNDS = 41 };

/* Aligned, and staggered within a page so that no load seems to wait for a store to another array. */
static double storage[MOST_ARRAYS][N + 40] __attribute__((aligned(64)));
static void *const arrays[MOST_ARRAYS] = {storage[0], storage[1], storage[2], storage[3], storage[4]};

#define KERNEL(name, shape, call) IN_TYPE(name, shape, call, _f64, double) IN_TYPE(name, shape, call, _f32, float)
#define KERNELS                                                       \
    KERNEL(sum, xo, *a1 = kernel(n, a0))                              \
    KERNEL(dot, xxo, *a2 = kernel(n, a0, a1))                         \
    KERNEL(add_scaled, xo, kernel(n, 0.5, a0, a1))                    \
    KERNEL(mul_into, xxo, kernel(n, a0, a1, a2))                      \
    KERNEL(norm, xo, *a1 = kernel(n, a0))                             \
    KERNEL(softmax, xo, kernel(n, a0, a1))                            \
    KERNEL(exact_sum, xo, *a1 = kernel(n, a0))

#define IN_TYPE(name, shape, call, suffix, T)                                             \
    static cpumath_status call_##name##suffix(size_t repeats, size_t n, void *const *a) { \
        NAME_ARRAYS(T);                                                                   \
        __typeof__(cpumath_##name##suffix) *const kernel = cpumath_##name##suffix;        \
        while (repeats--) call;                                                           \
        return CPUMATH_OK;                                                                \
    }
KERNELS
#undef IN_TYPE

#define IN_TYPE(name, shape, call, suffix, T) {#name #suffix, NULL, #shape, sizeof(T), 0, call_##name##suffix, NULL},
static const struct function kernels[] = {KERNELS};

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

/* Between 0.05 and 0.95, which is in every domain but that of acosh. */
static void fill(const struct function *f) {
    double least = strncmp(f->array_symbol, "acosh", 5) ? 0.05 : 1.05;
    for (size_t k = 0; f->shape[k]; k++) {
        for (size_t i = 0; i < N; i++) {
            double x = least + 0.9 * drand48();
            if (f->shape[k] == 'n') {
                ((int *)arrays[k])[i] = 2 + (int)(8 * x);
            } else if (f->size == sizeof(float)) {
                ((float *)arrays[k])[i] = (float)x;
            } else {
                storage[k][i] = x;
            }
        }
    }
}

/* Prints the best times of one call, taken in turn, and returns their ratio. */
static double compare(const struct function *f, int is_single) {
    const char *symbol = is_single ? f->single_symbol : f->array_symbol;
    rust_loop *rust = rust_form(symbol);
    size_t repeats = is_single ? 20 : 400, calls = is_single ? repeats * N : repeats;
    double best_rust = INFINITY, best_c = INFINITY;
    fill(f);
    for (int round = 0; round < ROUNDS; round++) {
        double start = nanoseconds();
        rust(repeats, N, arrays);
        double middle = nanoseconds();
        is_single ? f->on_each_value(repeats, N, arrays) : (void)f->on_arrays(repeats, N, arrays);
        best_c = fmin(best_c, nanoseconds() - middle);
        best_rust = fmin(best_rust, middle - start);
    }
    printf("  %-16s Rust %8.2f ns   C %8.2f ns   %.2f\n", symbol, best_rust / calls, best_c / calls, best_rust / best_c);
    return best_rust / best_c;
}

static void summarise(const char *title, const struct function *all, size_t count, int is_single) {
    double log_sum = 0, least = INFINITY;
    int timed = 0;
    for (size_t i = 0; i < count; i++) {
        if (all[i].size < sizeof(float)) continue;
        double ratio = compare(&all[i], is_single);
        log_sum += log(ratio), least = fmin(least, ratio), timed++;
    }
    printf("%s on %s: mean %.2f, least %.2f\n", title, cpumath_backend(), exp(log_sum / timed), least);
}

int main(void) {
    summarise("Functions of arrays", functions, FUNCTIONS, 0);
    summarise("Single values", functions, FUNCTIONS, 1);
    summarise("Kernels and sums", kernels, sizeof kernels / sizeof kernels[0], 0);
    return 0;
}
