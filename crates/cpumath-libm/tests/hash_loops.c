/* Prints a hash of the results of each loop, on ordinary inputs with a few special ones among them. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "loops.h"

/* Odd, so that the last elements go to narrower forms and to the scalar function. */
enum { LENGTH = 4095 };

static union {
    float f32[LENGTH];
    double f64[LENGTH];
    unsigned char bytes[8 * LENGTH];
} arrays[4];

int main(void) {
    const double specials[] = {0.0, -0.0, 1.0, -1.0, 1e-40, 1e-310, 1e30, -1e30, INFINITY, -INFINITY, NAN, -NAN};
    uint32_t state = 1;
    for (const Loop *loop = LOOPS; loop->name; loop++) {
        memset(arrays, 0, sizeof arrays);
        for (int i = 0; i < 2 * LENGTH; i++) {
            const double *range = loop->range + 2 * (i % 2);
            state = state * 1664525 + 1013904223;
            double value = i % 97 ? range[0] + (range[1] - range[0]) * 0x1p-32 * state : specials[(state >> 8) % 12];
            if (loop->is_float) {
                arrays[i % 2].f32[i / 2] = (float)value;
            } else {
                arrays[i % 2].f64[i / 2] = value;
            }
        }
        loop->run(LENGTH, &arrays[0], &arrays[1], &arrays[2], &arrays[3]);
        /* FNV-1a. */
        uint32_t hash = 2166136261u;
        for (int i = 0; i < 16 * LENGTH; i++) hash = (hash ^ arrays[2 + i % 2].bytes[i / 2]) * 16777619;
        printf("%s %08x\n", loop->name, hash);
    }
    return 0;
}
