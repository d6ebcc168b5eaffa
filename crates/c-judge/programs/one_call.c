/* The smallest user: linked statically, it must carry no other function. */
#include <cpumath.h>
#include <stdio.h>

int main(void) {
    printf("%a\n", cpumath_sin(1e22));
    return 0;
}
