/* In strict ISO C, <math.h> leaves the name signgam to the program. With OWN it uses that, and otherwise glibc's. */
#include <math.h>

#ifdef OWN
int signgam = 7;
enum { EXPECTED = 7 };
#else
extern int signgam;
enum { EXPECTED = -1 };
#endif

int main(void) {
    volatile double x = -0.5;
    return !(lgamma(x) > 1 && signgam == EXPECTED);
}
