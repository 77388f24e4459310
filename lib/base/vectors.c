#include "base/vectors.h"

#include <float.h>

/* Here, so that it is said once. Wider intermediate results would change every answer. */
#if FLT_EVAL_METHOD != 0
#error "libcolmap needs each operation rounded to its own type: on x86, use -msse2 -mfpmath=sse"
#endif

double sine(double degrees)
{
    degrees = remainder(degrees, 360);
    if (fabs(degrees) > 90)
        degrees = copysign(180, degrees) - degrees;
    if (fabs(degrees) == 90)
        return degrees / 90;
    double angle = degrees * (PI / 180), term = angle, sum = angle;
    for (int power = 3; power < 24; power += 2) {
        term *= -angle * angle / (power * (power - 1));
        sum += term;
    }
    return sum;
}
