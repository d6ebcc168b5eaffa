/* Tests every element-wise function, in each type and form, against its Rust form. */
#define _GNU_SOURCE
#include <errno.h>
#include <string.h>

#include "check.h"
#include "table.h"

/* Long enough for several blocks of the scratch buffer, and no multiple of a vector. */
enum { LONG = 2101, SHORT = 131 };
/* Each array has room past its end, where nothing may be written. */
enum { BYTES = (LONG + 16) * 8, UNWRITTEN = 0x5a };

static void *inputs[MOST_ARRAYS], *expected[MOST_ARRAYS], *work[MOST_ARRAYS];

static size_t size_of(const struct function *f, size_t k) { return f->shape[k] == 'n' ? sizeof(int) : f->size; }

/* Both platforms are little-endian. */
static uint64_t element(const struct function *f, const void *array, size_t i) {
    uint64_t bits = 0;
    memcpy(&bits, (const char *)array + i * f->size, f->size);
    return bits;
}

static uint64_t sign_bit(const struct function *f) { return (uint64_t)1 << (8 * f->size - 1); }
static uint64_t infinity(const struct function *f) { return sign_bit(f) - ((uint64_t)1 << f->fraction_bits); }

/* Mostly between 1/16 and 16, but also any bits, subnormals, zeros and infinities. */
static uint64_t random_element(const struct function *f) {
    uint64_t bits = random_bits(), one = infinity(f) >> 1 & infinity(f);
    uint64_t sign = bits & sign_bit(f), fraction = bits & (((uint64_t)1 << f->fraction_bits) - 1);
    switch (random_bits() % 16) {
    case 0: return bits;
    case 1: return sign | fraction;
    case 2: return sign | (bits & 1 ? infinity(f) : 0);
    default: return (bits & 1 ? sign : 0) | (one + ((random_bits() % 8 - 4) << f->fraction_bits)) | fraction;
    }
}

/* Draws the inputs, and has Rust compute the outputs. */
static void prepare(const struct function *f) {
    void *arrays[MOST_ARRAYS];
    for (size_t k = 0; f->shape[k]; k++) {
        memset(inputs[k], UNWRITTEN, BYTES);
        for (size_t i = 0; i < LONG && f->shape[k] != 'o'; i++) {
            uint64_t bits = f->shape[k] == 'n' ? random_bits() % 13 - 6 : random_element(f);
            memcpy((char *)inputs[k] + i * size_of(f, k), &bits, size_of(f, k));
        }
        arrays[k] = f->shape[k] == 'o' ? expected[k] : inputs[k];
    }
    rust_loop *rust = rust_form(f->array_symbol);
    if (!rust) abort();
    rust(1, LONG, arrays);
}

/* Fresh copies of the inputs, and unwritten outputs. */
static void reset(const struct function *f, void **a) {
    for (size_t k = 0; k < MOST_ARRAYS; k++) a[k] = work[k];
    for (size_t k = 0; f->shape[k]; k++) memcpy(work[k], inputs[k], BYTES);
}

/* The outputs have the expected bits, but for a NaN's, and nothing else has changed. */
static void check_results(const struct function *f, size_t n, void *const *a) {
    size_t written[MOST_ARRAYS] = {0};
    for (size_t k = 0; f->shape[k]; k++) {
        if (f->shape[k] != 'o') continue;
        for (size_t j = 0; f->shape[j]; j++) written[j] += a[k] == work[j] ? n * f->size : 0;
        if (n == 0 || memcmp(a[k], expected[k], n * f->size) == 0) continue;
        for (size_t i = 0; i < n; i++) {
            uint64_t found = element(f, a[k], i), wanted = element(f, expected[k], i);
            CHECK(found == wanted || ((found & ~sign_bit(f)) > infinity(f) && (wanted & ~sign_bit(f)) > infinity(f)));
        }
    }
    for (size_t k = 0; f->shape[k]; k++) {
        CHECK(memcmp((char *)work[k] + written[k], (char *)inputs[k] + written[k], BYTES - written[k]) == 0);
    }
}

static void test_modes(const struct function *f) {
    void *a[MOST_ARRAYS];
    for (int mode = 0; mode < MODES; mode++) {
        reset(f, a);
        enter_mode(mode);
        cpumath_status status = f->on_arrays(1, SHORT, a);
        leave_mode();
        CHECK(status == CPUMATH_OK);
        check_results(f, SHORT, a);

        reset(f, a);
        enter_mode(mode);
        f->on_each_value(1, SHORT, a);
        leave_mode();
        check_results(f, SHORT, a);
    }
}

/* Each output as each input, in the default mode and rounding upward. */
static void test_same_array(const struct function *f) {
    void *a[MOST_ARRAYS];
    for (size_t out = 0; f->shape[out]; out++) {
        for (size_t in = 0; f->shape[out] == 'o' && f->shape[in] == 'x'; in++) {
            for (int mode = 0; mode < 2; mode++) {
                reset(f, a);
                a[out] = a[in];
                enter_mode(mode);
                cpumath_status status = f->on_arrays(1, LONG, a);
                leave_mode();
                CHECK(status == CPUMATH_OK);
                check_results(f, LONG, a);
            }
        }
    }
}

/* All inputs of the function's type and its first output are one array. This changes what is expected. */
static void test_one_array_for_all(const struct function *f) {
    void *a[MOST_ARRAYS] = {0};
    for (size_t k = 0; f->shape[k]; k++) {
        a[k] = f->shape[k] == 'o' ? expected[k] : inputs[f->shape[k] == 'x' ? 0 : k];
    }
    rust_form(f->array_symbol)(1, LONG, a);
    reset(f, a);
    for (size_t k = 0; f->shape[k] != 'o'; k++) a[k] = f->shape[k] == 'x' ? work[0] : work[k];
    a[strcspn(f->shape, "o")] = work[0];
    CHECK(f->on_arrays(1, LONG, a) == CPUMATH_OK);
    check_results(f, LONG, a);
}

static void check_refused(const struct function *f, size_t n, void **a, cpumath_status status) {
    CHECK(f->on_arrays(1, n, a) == status);
    for (size_t k = 0; k < MOST_ARRAYS; k++) a[k] = work[k];
    check_results(f, 0, a);
}

static void test_errors(const struct function *f) {
    void *a[MOST_ARRAYS] = {0};
    CHECK(f->on_arrays(1, 0, a) == CPUMATH_OK);
    reset(f, a);
    check_refused(f, 0, a, CPUMATH_OK);
    check_refused(f, SIZE_MAX, a, CPUMATH_ERROR_SHAPE);
    check_refused(f, SIZE_MAX / f->size + 2, a, CPUMATH_ERROR_SHAPE);
    for (size_t k = 0; f->shape[k]; k++) {
        a[k] = NULL;
        check_refused(f, 1, a, CPUMATH_ERROR_POINTER);
        a[k] = (char *)a[k] + 1;
        check_refused(f, 1, a, CPUMATH_ERROR_POINTER);
        for (size_t other = 0; other < k && f->shape[k] == 'o'; other++) {
            /* By the least that keeps both aligned, each way round. */
            size_t step = f->size > size_of(f, other) ? f->size : size_of(f, other);
            a[k] = (char *)work[other] + 8 * size_of(f, other) - step;
            check_refused(f, 8, a, CPUMATH_ERROR_OVERLAP);
            a[other] = (char *)work[k] + 8 * f->size - step;
            check_refused(f, 8, a, CPUMATH_ERROR_OVERLAP);
            if (f->shape[other] == 'o' || size_of(f, other) != f->size) {
                a[k] = work[other];
                check_refused(f, 8, a, CPUMATH_ERROR_OVERLAP);
            }
        }
    }
}

/* Well-known values, so that not everything rests on the Rust forms. */
static void test_known_values(void) {
    subject = "known values";
    CHECK(cpumath_exp(1) == 0x1.5bf0a8b145769p+1);
    CHECK(cpumath_expf(1) == 0x1.5bf0a8p+1f);
    CHECK(cpumath_sin(1e22) == -0x1.b453ab76bf397p-1);
    CHECK(cpumath_atan2(0, -1) == 0x1.921fb54442d18p+1);
    CHECK(cpumath_pown(2, -1074) == 0x1p-1074);
    CHECK(cpumath_expf16(cpumath_f16_from_float(1)).bits == 0x4170);
    CHECK(cpumath_expbf16(cpumath_bf16_from_float(1)).bits == 0x402e);
    CHECK(cpumath_f16_to_float(cpumath_f16_from_float(2049)) == 2048);
    CHECK(cpumath_bf16_to_float(cpumath_bf16_from_float(259)) == 260);

    double x[4] = {4, 9, 0, 0}, sine = 5;
    CHECK(cpumath_sqrt_f64(2, x, x + 2) == CPUMATH_OK && x[2] == 2 && x[3] == 3);
    CHECK(cpumath_pow_f64(2, x + 2, x + 2, x) == CPUMATH_OK && x[0] == 4 && x[1] == 27);
    CHECK(cpumath_hypot_f64(2, x, x + 1, x + 2) == CPUMATH_ERROR_OVERLAP);
    CHECK(cpumath_sincos(1, &sine, NULL) == CPUMATH_ERROR_POINTER && sine == 5);
    CHECK(cpumath_sincos(1, &sine, &sine) == CPUMATH_ERROR_OVERLAP && sine == 5);
}

static void test_environment(void) {
    subject = "errno and the flags";
    for (int mode = 0; mode < 2; mode++) {
        enter_mode(mode);
        feraiseexcept(FE_DIVBYZERO);
        errno = 0;
        cpumath_log(-1);
        cpumath_exp(1000);
        int is_kept = errno == 0 && fetestexcept(FE_DIVBYZERO);
        leave_mode();
        CHECK(is_kept);
    }
    subject = "strings";
    CHECK(strcmp(cpumath_version(), CPUMATH_VERSION) == 0);
    CHECK(strcmp(cpumath_status_message(CPUMATH_OK), "no error") == 0);
    CHECK(strstr(cpumath_status_message(CPUMATH_ERROR_OVERLAP), "overlaps"));
    CHECK(strcmp(cpumath_status_message(-1), "unknown status") == 0);
}

int main(void) {
    /* First, so that the library also chooses its back end in another mode. */
    enter_mode(4);
    double cube_root = cpumath_cbrt(27);
    leave_mode();
    CHECK(cube_root == 3);

    test_known_values();
    test_environment();
    CHECK(FUNCTIONS == 4 * rust_function_count());
    for (size_t k = 0; k < MOST_ARRAYS; k++) {
        inputs[k] = malloc(BYTES), expected[k] = malloc(BYTES), work[k] = malloc(BYTES);
    }
    for (const struct function *f = functions; f < functions + FUNCTIONS; f++) {
        subject = f->array_symbol;
        prepare(f);
        test_modes(f);
        test_same_array(f);
        test_errors(f);
        test_one_array_for_all(f);
    }
    printf("%d functions on %s: %lu checks passed\n", FUNCTIONS / 4, cpumath_backend(), checks);
    return 0;
}
