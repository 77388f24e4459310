#include "gen/random.h"

#include <math.h>

/* Level at both ends, so that squares of the lattice meet without a crease. */
static double ease(double t)
{
    return t * t * (3 - 2 * t);
}

static double between(double from, double to, double t)
{
    return from + (to - from) * t;
}

static int32_t round_down(double value)
{
    int32_t whole = (int32_t)value;
    return whole - (value < whole);
}

static double lattice_value(uint64_t seed, int32_t x, int32_t z)
{
    return 2 * hash_fraction(lattice_hash(seed, x, z)) - 1;
}

double noise_at(uint64_t seed, double x, double z)
{
    ASSERT(fabs(x) <= 1e9 && fabs(z) <= 1e9);
    /* Turned by the angle of a 3-4-5 triangle, so that features do not line up with columns. */
    double u = 0.8 * x + 0.6 * z, v = 0.8 * z - 0.6 * x;
    int32_t i = round_down(u), j = round_down(v);
    double along = ease(u - i);
    double near = between(lattice_value(seed, i, j), lattice_value(seed, i + 1, j), along);
    double far = between(lattice_value(seed, i, j + 1), lattice_value(seed, i + 1, j + 1), along);
    return between(near, far, ease(v - j));
}

double noise_fractal(uint64_t seed, double x, double z, int octaves)
{
    ASSERT(octaves > 0);
    double sum = 0, total = 0, strength = 1;
    for (int octave = 0; octave < octaves; octave++) {
        sum += strength * noise_at(seed, x, z);
        total += strength;
        seed = hash_add(seed, 0);
        strength /= 2;
        x *= 2;
        z *= 2;
    }
    return sum / total;
}
