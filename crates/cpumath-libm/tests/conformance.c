/* conformance WIDTHS [STEP]: compares the drop-in with glibc on special and edge inputs, for errno, the
 * exception flags and the floating-point modes. Each vector form must then agree with the scalar function.
 *
 * WIDTHS has letters of the vector ABI, and s for the comparison with glibc. Only every STEP-th case is run.
 */
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum { WATCHED = FE_ALL_EXCEPT & ~FE_INEXACT, UNTOUCHED = 12345, MOST_CASES = 1 << 17 };

/* The cases of one function. */
static Bits xs[MOST_CASES], ys[MOST_CASES];
static int count, step = 1;
static long checks, failures;

typedef struct {
    Bits results[MOST_LANES];
    int flags, error;
} Outcome;

static Outcome run(const Form *form, const Bits *x, const Bits *y) {
    Outcome outcome;
    if (fetestexcept(WATCHED)) feclearexcept(WATCHED);
    errno = UNTOUCHED;
    call(form, x, y, outcome.results);
    outcome.error = errno;
    outcome.flags = fetestexcept(WATCHED);
    return outcome;
}

static void expect(const Form *form, Bits x, Bits y, const char *what, Bits found, Bits wanted) {
    checks++;
    if (found == wanted || failures++ > 50) return;
    printf("%s(%a", form->name, value_of(form->is_float, x));
    if (form->function.inputs == 2) printf(", %a", value_of(form->is_float, y));
    printf("): %s is %#llx, not %#llx\n", what, (unsigned long long)found, (unsigned long long)wanted);
}

/* The register with the mode, and its bits for flushing subnormals. */
#ifdef __x86_64__
enum { FLUSH = 0x8040 };
static unsigned get_mode(void) { return _mm_getcsr() & ~0x3fu; }
static void set_mode(unsigned mode) { _mm_setcsr(mode); }
#else
enum { FLUSH = 1 << 24 };
static unsigned get_mode(void) { return __builtin_aarch64_get_fpcr(); }
static void set_mode(unsigned mode) { __builtin_aarch64_set_fpcr(mode); }
#endif

static void add(Bits x, Bits y) {
    if (count == MOST_CASES) abort();
    xs[count] = x;
    ys[count++] = y;
}

static void add_signed(bool is_float, Bits x) {
    add(x, x);
    add(x ^ sign_bit(is_float), x);
}

/* Adds the neighbours of each place between `low` and `high` where glibc's result changes its class. */
static void add_thresholds(const Form *system, Bits low, Bits high, Bits y) {
    int first = class_of(system->is_float, run(system, &low, &y).results[0]);
    if (first == class_of(system->is_float, run(system, &high, &y).results[0])) return;
    if (high - low > 1) {
        add_thresholds(system, low, low + (high - low) / 2, y);
        add_thresholds(system, low + (high - low) / 2, high, y);
    } else {
        for (Bits x = low - 1; x <= high + 1; x++) add(x, y);
    }
}

static void make_cases(const Form *system) {
    bool is_float = system->is_float;
    Bits unit = (Bits)1 << fraction_bits(is_float), infinity = infinite_bits(is_float);
    count = 0;
    const Bits edges[] = {0, 1, 2, 3, unit - 1, unit, infinity - 1, infinity, infinity + 1, infinity + unit / 2 + 7};
    for (size_t i = 0; i < sizeof edges / sizeof *edges; i++) add_signed(is_float, edges[i]);
    const double marks[] = {0.5, 1, 1.5, 2, 3, 4, 10, 149, 150, 1074, 1075, 0x1p24, 0x1p53, 1e30, 1e-30};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        for (int near = -1; near <= 1; near++) add_signed(is_float, bits_of(is_float, marks[i]) + near);
    }
    int specials = count;
    for (Bits start = unit; start < infinity; start += unit) {
        add_signed(is_float, start);
        add_signed(is_float, start + random_bits() % unit);
    }
    for (int k = 1; k < 400; k++) {
        add_signed(is_float, bits_of(is_float, k * 0.5));
        add_signed(is_float, bits_of(is_float, k * M_PI_2));
        add_signed(is_float, bits_of(is_float, k * 0.01));
    }
    int values = count;
    if (system->function.inputs == 2) {
        for (int i = 0; i < specials * specials; i++) add(xs[i / specials], xs[i % specials]);
        for (int i = 0; i < 20000; i++) add(xs[random_bits() % values], xs[random_bits() % values]);
    }
    for (Bits start = unit; start + unit < infinity; start += unit) {
        Bits y = bits_of(is_float, 7);
        add_thresholds(system, start + 1, start + unit + 1, y);
        add_thresholds(system, sign_bit(is_float) | (start + 1), sign_bit(is_float) | (start + unit + 1), y);
    }
}

static bool is_signalling(bool is_float, Bits x) {
    return class_of(is_float, x) == FP_NAN && !(x >> (fraction_bits(is_float) - 1) & 1);
}

static void compare_with_glibc(const Form *ours, const Form *system, Bits x, Bits y) {
    bool is_float = ours->is_float, is_binary = ours->function.inputs == 2;
    signgam = 0;
    Outcome found = run(ours, &x, &y);
    int sign = signgam;
    Outcome wanted = run(system, &x, &y);
    expect(ours, x, y, "signgam", sign, signgam);
    Bits result = found.results[0];
    int class = class_of(is_float, result), other_class = class_of(is_float, wanted.results[0]);

    expect(ours, x, y, "the result's being a signalling NaN", is_signalling(is_float, result), false);
    if (class == FP_NAN) {
        expect(ours, x, y, "the class", class, other_class);
    } else if (is_binary && (is_signalling(is_float, x) || is_signalling(is_float, y))) {
        /* C leaves pow(1, x) and hypot(inf, x) open for these. glibc gives NaN, and we give 1 and inf. */
        other_class = class;
    } else {
        /* verify-ulp judges the digits. This catches a wrong function, or a wrong sign of zero. */
        Bits distance = result > wanted.results[0] ? result - wanted.results[0] : wanted.results[0] - result;
        expect(ours, x, y, "the result", distance <= 16 ? wanted.results[0] : result, wanted.results[0]);
    }
    /* At a threshold glibc's rounding error may decide, so only our result tells what to signal. */
    if (class != other_class) {
        wanted.flags = class == FP_INFINITE ? FE_OVERFLOW : class == FP_ZERO ? FE_UNDERFLOW : 0;
        wanted.error = wanted.flags ? ERANGE : UNTOUCHED;
    }
    /* C lets underflow be undeserved, and its errno optional. Ours follow the result, and glibc's mostly do. */
    if (class == FP_SUBNORMAL) {
        wanted.flags = FE_UNDERFLOW;
        wanted.error = UNTOUCHED;
    } else if (class != FP_ZERO) {
        wanted.flags &= ~FE_UNDERFLOW;
    }
    /* glibc's tan takes some NaNs for infinity. */
    if (class_of(is_float, x) == FP_NAN) wanted.error = UNTOUCHED;
    if (ours->function.output && class_of(is_float, x) == FP_SUBNORMAL) wanted.flags = FE_UNDERFLOW;
    expect(ours, x, y, "the set of flags", found.flags, wanted.flags);
    expect(ours, x, y, "errno", found.error, wanted.error);
}

/* The form on the cases from `x` and `y` must act as the scalar function does on each. */
static void compare_lanes(const Form *form, const Form *scalar, const Bits *x, const Bits *y) {
    Outcome found = run(form, x, y);
    int flags = 0;
    for (int i = 0; i < form->lanes; i++) {
        Outcome wanted = run(scalar, x + i, y + i);
        expect(form, x[i], y[i], "the result", found.results[i], wanted.results[0]);
        flags |= wanted.flags;
    }
    expect(form, *x, *y, "the set of flags", found.flags, flags);
    expect(form, *x, *y, "errno", found.error, form->width == 's' ? run(scalar, x, y).error : UNTOUCHED);
}

static void check_modes(const Form *form, const Form *system, const Bits *x, const Bits *y) {
    Outcome usual = run(form, x, y);
    Bits results[MOST_LANES];
    feraiseexcept(WATCHED);
    call(form, x, y, results);
    expect(form, *x, *y, "the set of earlier flags", fetestexcept(WATCHED), WATCHED);

    unsigned mode = get_mode();
    set_mode(mode | FLUSH);
    call(form, x, y, results);
    expect(form, *x, *y, "the flushing mode", get_mode(), mode | FLUSH);
    set_mode(mode);
    for (int i = 0; i < form->lanes; i++) {
        if (class_of(form->is_float, x[i]) == FP_SUBNORMAL) continue;
        if (form->function.inputs == 2 && class_of(form->is_float, y[i]) == FP_SUBNORMAL) continue;
        expect(form, x[i], y[i], "the result with flush-to-zero", results[i], usual.results[i]);
    }

    const int others[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    fesetround(others[random_bits() % 3]);
    unsigned directed = get_mode();
    compare_lanes(form, system, x, y);
    expect(form, *x, *y, "the rounding mode", get_mode(), directed);
    fesetround(FE_TONEAREST);
}

static void check_vectors(const Form *form, const Form *scalar, const Form *system) {
    for (int i = 0; i + form->lanes <= count; i += form->lanes * step) {
        compare_lanes(form, scalar, xs + i, ys + i);
        if (random_bits() % 4 == 0) check_modes(form, system, xs + i, ys + i);

        /* One case among ordinary ones, which would otherwise take the ordinary path. */
        Bits x[MOST_LANES], y[MOST_LANES];
        double least = strcmp(form->function.name, "acosh") ? 0.1 : 1.1;
        for (int lane = 0; lane < form->lanes; lane++) {
            x[lane] = y[lane] = bits_of(form->is_float, least + random_bits() % 4096 / 5000.0);
        }
        int lane = random_bits() % form->lanes;
        x[lane] = xs[i + lane];
        y[lane] = ys[i + lane];
        compare_lanes(form, scalar, x, y);
        if (random_bits() % 4 == 0) check_modes(form, system, x, y);
    }
}

int main(int argument_count, char **arguments) {
    if (argument_count < 2 || (argument_count > 2 && (step = atoi(arguments[2])) < 1)) {
        fputs("usage: conformance WIDTHS [STEP]\n", stderr);
        return 2;
    }
    for (const Function *f = FUNCTIONS; f->name; f++) {
        for (int is_float = 0; is_float < 2; is_float++) {
            Form ours = find(*f, is_float, 's', false), system = find(*f, is_float, 's', true);
            make_cases(&system);
            for (int i = 0; i < count && strchr(arguments[1], 's'); i += step) {
                compare_with_glibc(&ours, &system, xs[i], ys[i]);
                check_modes(&ours, &system, xs + i, ys + i);
            }
            for (const char *width = widths() + 1; *width && f->has_vectors; width++) {
                if (!strchr(arguments[1], *width)) continue;
                Form form = find(*f, is_float, *width, false);
                check_vectors(&form, &ours, &system);
            }
        }
    }
    printf("%ld checks, %ld failed\n", checks, failures);
    return failures > 0 || checks == 0;
}
