/* Searches for spurious exceptions: flags raised by calls whose results are all normal numbers.
 * It prints the binades of the first input in which it finds any, which gives a row its quiet range.
 *
 *   quiet WIDTHS SAMPLES [FUNCTION]    tries this many inputs in each binade
 *   quiet WIDTHS all [FUNCTION]        tries every float from 2^-40 to 2^40, in the functions of one input
 *
 * WIDTHS has letters of the vector ABI, and s for the scalar functions. Those that the CPU lacks are skipped.
 */
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum { BLOCK = 256, WATCHED = FE_ALL_EXCEPT & ~FE_INEXACT };

/* A fraction with a run of equal bits, as arguments that reduce to nearly nothing have. */
static Bits random_fraction(bool is_float) {
    int digits = fraction_bits(is_float);
    Bits all = ((Bits)1 << digits) - 1, fraction = random_bits() & all;
    Bits run = all >> random_bits() % 8;
    run &= all << random_bits() % digits;
    switch (random_bits() % 4) {
    case 0: return fraction & ~run;
    case 1: return fraction | run;
    default: return fraction;
    }
}

/* A second input: near 1, near the first in size, or anywhere. */
static Bits random_partner(bool is_float, Bits x) {
    Bits unit = (Bits)1 << fraction_bits(is_float), top = infinite_bits(is_float) / unit;
    Bits spread = (Bits)4 << random_bits() % 9;
    Bits centre = random_bits() % 2 ? top / 2 : (x & ~sign_bit(is_float)) / unit;
    Bits field = (centre + 8 * top - spread + random_bits() % (2 * spread)) % top;
    return (random_bits() & sign_bit(is_float)) | field * unit;
}

/* Whether the calls raise a flag although all their results are normal. */
static bool is_spurious(const Form *form, const Bits *x, const Bits *y, int count) {
    Bits results[BLOCK];
    if (fetestexcept(WATCHED)) feclearexcept(WATCHED);
    for (int i = 0; i < count; i += form->lanes) call(form, x + i, y + i, results + i);
    if (!fetestexcept(WATCHED)) return false;
    for (int i = 0; i < count; i++) {
        if (class_of(form->is_float, results[i]) != FP_NORMAL) return false;
    }
    return true;
}

static bool has_normal_result(const Form *form, Bits x) {
    Bits lanes[MOST_LANES], results[MOST_LANES];
    for (int i = 0; i < MOST_LANES; i++) lanes[i] = x;
    call(form, lanes, lanes, results);
    return class_of(form->is_float, results[0]) == FP_NORMAL;
}

/* `start` has the binade's sign and exponent. With no `samples`, every value is tried. */
static bool binade_is_spurious(const Form *form, Bits start, long samples) {
    Bits x[BLOCK], y[BLOCK], size = (Bits)1 << fraction_bits(form->is_float);
    if (!samples) {
        if (!has_normal_result(form, start) && !has_normal_result(form, start + size - 1)) return false;
        for (Bits done = 0; done < size; done += BLOCK) {
            for (int i = 0; i < BLOCK; i++) x[i] = start + done + i;
            if (is_spurious(form, x, x, BLOCK)) return true;
        }
    }
    for (long done = 0; done < samples; done += form->lanes) {
        Bits partner = random_partner(form->is_float, start);
        for (int i = 0; i < form->lanes; i++) {
            x[i] = start | random_fraction(form->is_float);
            y[i] = partner | random_fraction(form->is_float);
        }
        if (is_spurious(form, x, y, form->lanes)) return true;
    }
    return false;
}

/* Prints the runs of binades with spurious flags, and says whether there are any. */
static bool search(const Form *form, long samples) {
    int bias = form->is_float ? 127 : 1023, reach = samples ? bias : 40;
    bool found = false, in_run = false;
    for (int exponent = 1 - reach; exponent <= reach + 1; exponent++) {
        Bits start = (Bits)(exponent + bias) << fraction_bits(form->is_float);
        /* Far from 1, the binades of double are many and alike. */
        long count = abs(exponent) > 128 ? samples / 16 + 1 : samples;
        bool spurious = exponent <= reach && (binade_is_spurious(form, start, count) ||
                                              binade_is_spurious(form, start | sign_bit(form->is_float), count));
        if (spurious && !found) printf("%s: spurious flags in", form->name);
        if (spurious != in_run) printf(spurious ? " [2^%d," : " 2^%d)", exponent);
        found |= spurious;
        in_run = spurious;
    }
    if (found) puts("");
    return found;
}

int main(int count, char **arguments) {
    if (count < 3 || (atol(arguments[2]) <= 0 && strcmp(arguments[2], "all"))) {
        fputs("usage: quiet WIDTHS SAMPLES|all [FUNCTION]\n", stderr);
        return 2;
    }
    long samples = atol(arguments[2]);
#ifdef __x86_64__
    /* Now an exact subnormal raises underflow too, as it would trap if a program asked for that. */
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
    bool found = false;
    for (const Function *f = FUNCTIONS; f->name; f++) {
        if (f->output == 2 || (count > 3 && strcmp(f->name, arguments[3])) || (!samples && f->inputs > 1)) continue;
        for (int is_float = 1; is_float >= (samples ? 0 : 1); is_float--) {
            for (const char *width = widths(); *width; width++) {
                if (!strchr(arguments[1], *width) || (*width != 's' && !f->has_vectors)) continue;
                Form form = find(*f, is_float, *width, false);
                found |= search(&form, f->inputs > 1 ? 8 * samples : samples);
            }
        }
    }
    return found;
}
