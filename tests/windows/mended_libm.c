/* Prints two results that MinGW-w64's libm would give as 1. Build it without optimisation. */
#include "system/rounding.h"

#include <math.h>
#include <stdio.h>

int main(void)
{
    volatile double under_half = 0.5 - 0x1p-54, under_one = 1 - 0x1p-53;
    printf("%.17g %.17g\n", round(under_half), sqrt(under_one));
    return 0;
}
