#ifndef LOOPS_H
#define LOOPS_H

#include <stdbool.h>

/* The loop of one function in one type. Only sincos has a second output. */
typedef struct {
    const char *name;
    bool is_float;
    void (*run)(int n, const void *x, const void *y, void *first, void *second);
    /* The least and greatest ordinary x, and then y. */
    double range[4];
} Loop;

/* Ends with a null name. */
extern const Loop LOOPS[];

#endif
