#define _GNU_SOURCE
#include "harness.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const Function FUNCTIONS[] = {
    {"sqrt", 1, 0, false},  {"cbrt", 1, 0, true},   {"hypot", 2, 0, true}, {"pow", 2, 0, true},
    {"exp", 1, 0, true},    {"exp2", 1, 0, true},   {"exp10", 1, 0, true}, {"expm1", 1, 0, true},
    {"log", 1, 0, true},    {"log2", 1, 0, true},   {"log10", 1, 0, true}, {"log1p", 1, 0, true},
    {"sin", 1, 0, true},    {"cos", 1, 0, true},    {"tan", 1, 0, true},   {"sincos", 1, 1, true},
    {"sincos", 1, 2, true}, {"asin", 1, 0, true},   {"acos", 1, 0, true},  {"atan", 1, 0, true},
    {"atan2", 2, 0, true},  {"sinh", 1, 0, true},   {"cosh", 1, 0, true},  {"tanh", 1, 0, true},
    {"asinh", 1, 0, true},  {"acosh", 1, 0, true},  {"atanh", 1, 0, true}, {"erf", 1, 0, true},
    {"erfc", 1, 0, true},   {"lgamma", 1, 0, false}, {"tgamma", 1, 0, false}, {NULL, 0, 0, false},
};

const char *widths(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) return "sbcde";
    if (__builtin_cpu_supports("avx2")) return "sbcd";
    return __builtin_cpu_supports("avx") ? "sbc" : "sb";
#else
    return "s";
#endif
}

static int register_bytes(char width) { return width == 'b' ? 16 : width == 'e' ? 64 : 32; }

Form find(Function function, bool is_float, char width, bool is_system) {
    Form form = {function, is_float, width, 1, NULL, ""};
    int length = 0;
    if (width != 's') {
        const char *shape = function.output ? "vvv" : function.inputs == 2 ? "vv" : "v";
        form.lanes = register_bytes(width) / (is_float ? 4 : 8);
        length = sprintf(form.name, "_ZGV%cN%d%s_", width, form.lanes, shape);
    }
    sprintf(form.name + length, "%s%s", function.name, is_float ? "f" : "");

    void *address = dlsym(is_system ? dlopen("libm.so.6", RTLD_NOW) : RTLD_DEFAULT, form.name);
    Dl_info owner;
    if (!dladdr(address, &owner) || !strstr(owner.dli_fname, is_system ? "libm.so.6" : "libcpumath-libm")) {
        fprintf(stderr, "%s is missing, or comes from the wrong library\n", form.name);
        exit(1);
    }
    memcpy(&form.address, &address, sizeof address);
    return form;
}

typedef union {
    float f32[16];
    double f64[8];
    uint32_t u32[16];
    uint64_t u64[8];
} Register;

static void set_lane(Register *r, bool is_float, int lane, Bits x) {
    if (is_float) {
        r->u32[lane] = (uint32_t)x;
    } else {
        r->u64[lane] = x;
    }
}

static Bits get_lane(const Register *r, bool is_float, int lane) { return is_float ? r->u32[lane] : r->u64[lane]; }

#define CALL_SCALAR(T, field)                                                                  \
    if (form->function.output) {                                                               \
        ((void (*)(T, T *, T *))form->address)(in[0].field[0], out[0].field, out[1].field);    \
    } else if (form->function.inputs == 2) {                                                   \
        out->field[0] = ((T(*)(T, T))form->address)(in[0].field[0], in[1].field[0]);           \
    } else {                                                                                   \
        out->field[0] = ((T(*)(T))form->address)(in[0].field[0]);                              \
    }

static void call_scalar(const Form *form, const Register *in, Register *out) {
    if (form->is_float) {
        CALL_SCALAR(float, f32)
    } else {
        CALL_SCALAR(double, f64)
    }
}

#ifdef __x86_64__
/* Passes nine registers, the most that a form takes. The ABI lets the others ignore the rest. */
#define VECTOR_CALLER(name, feature, bytes)                                                    \
    __attribute__((target(feature))) static Register name(const Form *form, const Register *in) { \
        typedef float V __attribute__((vector_size(bytes), aligned(bytes)));                   \
        V v[9];                                                                                \
        Register out = {{0}};                                                                  \
        for (int i = 0; i < 9; i++) memcpy(&v[i], &in[i], bytes);                              \
        V result = ((V(*)(V, V, V, V, V, V, V, V, V))form->address)(                           \
            v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8]);                             \
        memcpy(&out, &result, bytes);                                                          \
        return out;                                                                            \
    }

VECTOR_CALLER(call_xmm, "sse2", 16)
VECTOR_CALLER(call_ymm, "avx", 32)
VECTOR_CALLER(call_zmm, "avx512f", 64)

static void call_vector(const Form *form, Register *in, Register *out) {
    if (form->function.output) {
        int each = form->width == 'c' ? 2 : register_bytes(form->width) / 8;
        for (int i = 0; i < 2 * form->lanes; i++) {
            Register *to = &out[i / form->lanes];
            int lane = i % form->lanes;
            in[1 + i / each].u64[i % each] = form->is_float ? (uintptr_t)&to->f32[lane] : (uintptr_t)&to->f64[lane];
        }
    }
    Register result = (form->width == 'b' ? call_xmm : form->width == 'e' ? call_zmm : call_ymm)(form, in);
    if (!form->function.output) *out = result;
}
#else
#define call_vector(form, in, out) abort()
#endif

void call(const Form *form, const Bits *x, const Bits *y, Bits *results) {
    static Register in[9], out[2];
    for (int lane = 0; lane < form->lanes; lane++) {
        set_lane(&in[0], form->is_float, lane, x[lane]);
        set_lane(&in[1], form->is_float, lane, y[lane]);
    }
    if (form->width == 's') {
        call_scalar(form, in, out);
    } else {
        call_vector(form, in, out);
    }
    for (int lane = 0; lane < form->lanes; lane++) {
        results[lane] = get_lane(&out[form->function.output == 2], form->is_float, lane);
    }
}

Bits bits_of(bool is_float, double x) {
    Register r = {{0}};
    if (is_float) {
        r.f32[0] = (float)x;
    } else {
        r.f64[0] = x;
    }
    return get_lane(&r, is_float, 0);
}

double value_of(bool is_float, Bits x) {
    Register r = {{0}};
    set_lane(&r, is_float, 0, x);
    return is_float ? r.f32[0] : r.f64[0];
}

int fraction_bits(bool is_float) { return is_float ? 23 : 52; }

Bits sign_bit(bool is_float) { return (Bits)1 << (is_float ? 31 : 63); }

Bits infinite_bits(bool is_float) { return sign_bit(is_float) - ((Bits)1 << fraction_bits(is_float)); }

int class_of(bool is_float, Bits x) {
    Bits size = x & ~sign_bit(is_float);
    if (size >= infinite_bits(is_float)) return size == infinite_bits(is_float) ? FP_INFINITE : FP_NAN;
    return (size >> fraction_bits(is_float)) ? FP_NORMAL : size ? FP_SUBNORMAL : FP_ZERO;
}

/* Marsaglia's xorshift. */
uint64_t random_bits(void) {
    static uint64_t state = 0x9e3779b97f4a7c15;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}
