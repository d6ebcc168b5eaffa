/* What the two test programs share: the check, and the floating-point modes. Needs _GNU_SOURCE. */
#ifndef CHECK_H
#define CHECK_H

#include <fenv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* What is being tested, for the message. */
static const char *subject = "";
static unsigned long checks;

static void check(int holds, const char *text, const char *file, int line) {
    checks++;
    if (holds) return;
    fprintf(stderr, "%s:%d: %s: failed: %s\n", file, line, subject, text);
    exit(1);
}
#define CHECK(...) check(!!(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

/* The control register without its flags, and the bits in it that <fenv.h> does not set on their own. */
#if defined __x86_64__
static const unsigned mode_bits[] = {0x8000 /* flush results */, 0x40 /* flush inputs */, 0x4000 /* upward */};
static unsigned get_mode(void) { return __builtin_ia32_stmxcsr() & ~0x3fu; }
static void set_mode(unsigned mode) { __builtin_ia32_ldmxcsr(mode); }
#else
static const unsigned mode_bits[] = {1u << 24 /* flush */};
static unsigned get_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return (unsigned)mode;
}
static void set_mode(unsigned mode) { __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)mode)); }
#endif

/* The four roundings, all traps, and each of the bits above. */
enum { MODES = 5 + sizeof mode_bits / sizeof mode_bits[0] };

static unsigned entered_mode;

/* Until leave_mode, the program itself must do no arithmetic on floats. */
static void enter_mode(int mode) {
    static const int roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    feclearexcept(FE_ALL_EXCEPT);
    if (mode < 4) {
        fesetround(roundings[mode]);
    } else if (mode == 4) {
        feenableexcept(FE_ALL_EXCEPT);
    } else {
        set_mode(get_mode() | mode_bits[mode - 5]);
    }
    entered_mode = get_mode();
}

static void leave_mode(void) {
    unsigned mode = get_mode();
    fesetenv(FE_DFL_ENV);
    CHECK(mode == entered_mode);
}

/* Marsaglia's xorshift. */
static uint64_t random_bits(void) {
    static uint64_t state = 88172645463325252u;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

#endif
