/* Calls any function of the drop-in or of glibc, in any form, on bit patterns. */
#ifndef HARNESS_H
#define HARNESS_H

#include <stdbool.h>
#include <stdint.h>

/* The bits of a float or of a double. */
typedef uint64_t Bits;

enum { MOST_LANES = 16 };

typedef struct {
    const char *name;
    int inputs;
    /* For sincos, which of its results is returned: 1 or 2. Otherwise 0. */
    int output;
    bool has_vectors;
} Function;

/* Ends with a null name. */
extern const Function FUNCTIONS[];

/* One symbol. */
typedef struct {
    Function function;
    bool is_float;
    /* The letter of the vector ABI, or 's' for the scalar function. */
    char width;
    int lanes;
    void (*address)(void);
    char name[32];
} Form;

/* "s", and the letters of the widths that this CPU can run. */
const char *widths(void);

/* The drop-in's symbol, or with `is_system` glibc's scalar one. Exits if it comes from another library. */
Form find(Function function, bool is_float, char width, bool is_system);

/* Computes `form->lanes` results. It does no arithmetic of its own. */
void call(const Form *form, const Bits *x, const Bits *y, Bits *results);

Bits bits_of(bool is_float, double x);
double value_of(bool is_float, Bits x);
int fraction_bits(bool is_float);
Bits sign_bit(bool is_float);
Bits infinite_bits(bool is_float);

/* As `fpclassify`, but signals nothing. */
int class_of(bool is_float, Bits x);

/* The next of a fixed sequence. */
uint64_t random_bits(void);

#endif
