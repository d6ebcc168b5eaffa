/* The drop-in in a whole process: before main, in threads, after fork, under traps, and by glibc's other
 * names. The program is built against glibc alone and preloaded, and also linked with the drop-in. */
#define _GNU_SOURCE
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))

/* An input that glibc misrounds, and the correctly rounded result. */
static volatile double hard = 2.467;
static const double HARD_EXP = 0x1.792f5f1d61273p+3;

static void check_exp(void) { CHECK(exp(hard) == HARD_EXP); }

/* This runs before the constructors of every library, the drop-in's too. */
static void before_libraries(void) {
    check_exp();
    CHECK(isnan(log(-hard)) && errno == EDOM);
    errno = 0;
}
__attribute__((section(".preinit_array"), used)) static void (*const PREINIT)(void) = before_libraries;

__attribute__((constructor)) static void before_main(void) { check_exp(); }

/* Each thread has its own errno and rounding mode. */
static void *in_thread(void *mode) {
    fesetround(*(int *)mode);
    const int rounds_up = fegetround() == FE_UPWARD;
    volatile double tiny = 1e-30;
    for (int i = 0; i < 20000; i++) {
        errno = 0;
        CHECK(rounds_up ? exp(tiny) > 1 : exp(tiny) == 1);
        CHECK(rounds_up ? isnan(log(-tiny)) && errno == EDOM : exp(1 / tiny) == INFINITY && errno == ERANGE);
    }
    return NULL;
}

/* The wait status of a child that runs `work`. */
static int status_of(void (*work)(void)) {
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        work();
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child);
    return status;
}

#ifdef __x86_64__
static void signal_nothing(void) {
    feenableexcept(FE_ALL_EXCEPT & ~FE_INEXACT);
    volatile double huge = 1e300, infinity = INFINITY, quiet = NAN;
    CHECK(exp(1 / huge) == 1 && hypot(huge, huge) > huge && exp(-infinity) == 0 && isnan(sin(quiet)));
}

static void overflow(void) {
    signal_nothing();
    CHECK(exp(1e9 * hard) > 0);
}

/* Programs built against glibc before 2.29 have the first, and those with -ffinite-math-only the second. */
double old_exp(double), finite_exp(double);
__asm__(".symver old_exp, exp@GLIBC_2.2.5\n.symver finite_exp, __exp_finite@GLIBC_2.15");
#endif

int main(void) {
    CHECK(errno == 0);
    CHECK(expf64(hard) == HARD_EXP && expf32x(hard) == HARD_EXP && expf32(hard) == expf(hard));

    int sign = 0;
    volatile double negative = -0.5;
    CHECK(gamma(negative) == lgamma(negative) && signgam == -1 && lgammaf32(hard) > 0 && signgam == 1);
    fesetround(FE_UPWARD);
    CHECK(lgamma_r(negative, &sign) > 1 && sign == -1 && signgam == 1);
    fesetround(FE_TONEAREST);

    pthread_t threads[4];
    int modes[] = {FE_TONEAREST, FE_UPWARD};
    for (int i = 0; i < 4; i++) CHECK(!pthread_create(&threads[i], NULL, in_thread, &modes[i % 2]));
    for (int i = 0; i < 4; i++) CHECK(status_of(check_exp) == 0);
    for (int i = 0; i < 4; i++) CHECK(!pthread_join(threads[i], NULL));

#ifdef __x86_64__
    CHECK(old_exp(hard) == HARD_EXP && finite_exp(hard) == HARD_EXP);
    CHECK(status_of(signal_nothing) == 0);
    int status = status_of(overflow);
    CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGFPE);
#endif
    return 0;
}
