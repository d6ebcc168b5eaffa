/* Every element-wise function of the header, behind one signature, and the way to its Rust form. */
#ifndef TABLE_H
#define TABLE_H

#include <cpumath.h>

/* From ../src/lib.rs. */
typedef void rust_loop(size_t repeats, size_t n, void *const *arrays);
rust_loop *rust_form(const char *symbol);
size_t rust_function_count(void);

/* The most inputs and outputs that a function has. */
enum { MOST_ARRAYS = 5 };

/* A function in one type. `a` holds its inputs and then its outputs. */
struct function {
    const char *array_symbol, *single_symbol;
    /* A letter for each array: x for an input, n for an input of integers, o for an output. */
    const char *shape;
    size_t size;
    int fraction_bits;
    cpumath_status (*on_arrays)(size_t repeats, size_t n, void *const *a);
    void (*on_each_value)(size_t repeats, size_t n, void *const *a);
};

#define ARRAYS_xo a0, a1
#define ARRAYS_xxo a0, a1, a2
#define ARRAYS_xno a0, (const int *)(void *)a1, a2
#define ARRAYS_xoo a0, a1, a2
#define ARRAYS_xxxo a0, a1, a2, a3
#define ARRAYS_xxxxo a0, a1, a2, a3, a4

#define VALUE_xo(f) a1[i] = f(a0[i])
#define VALUE_xxo(f) a2[i] = f(a0[i], a1[i])
#define VALUE_xno(f) a2[i] = f(a0[i], ((const int *)(void *)a1)[i])
#define VALUE_xoo(f) f(a0[i], &a1[i], &a2[i])
#define VALUE_xxxo(f) a3[i] = f(a0[i], a1[i], a2[i])
#define VALUE_xxxxo(f) a4[i] = f(a0[i], a1[i], a2[i], a3[i])

#define NAME_ARRAYS(T)                                          \
    T *a0 = a[0], *a1 = a[1], *a2 = a[2], *a3 = a[3], *a4 = a[4]; \
    (void)a1, (void)a2, (void)a3, (void)a4

#define FUNCTION(name, shape)                         \
    IN_TYPE(name##_f64, name, shape, double, 52)      \
    IN_TYPE(name##_f32, name##f, shape, float, 23)    \
    IN_TYPE(name##_f16, name##f16, shape, cpumath_f16, 10) \
    IN_TYPE(name##_bf16, name##bf16, shape, cpumath_bf16, 7)

#define IN_TYPE(array, single, shape, T, fraction_bits)                            \
    static cpumath_status call_##array(size_t repeats, size_t n, void *const *a) { \
        NAME_ARRAYS(T);                                                            \
        cpumath_status status = CPUMATH_OK;                                        \
        while (repeats--) status = cpumath_##array(n, ARRAYS_##shape);             \
        return status;                                                             \
    }                                                                              \
    static void call_##single(size_t repeats, size_t n, void *const *a) {          \
        NAME_ARRAYS(T);                                                            \
        while (repeats--)                                                          \
            for (size_t i = 0; i < n; i++) VALUE_##shape(cpumath_##single);        \
    }
#include "functions.inc"
#undef IN_TYPE

static const struct function functions[] = {
#define IN_TYPE(array, single, shape, T, fraction_bits) \
    {#array, #single, #shape, sizeof(T), fraction_bits, call_##array, call_##single},
#include "functions.inc"
#undef IN_TYPE
};

enum { FUNCTIONS = sizeof functions / sizeof functions[0] };

#endif
