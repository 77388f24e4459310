/* A viewshed by sweeping horizons out from the eye, like shadowcasting with heights.
 *
 * A ray's slope is metres up for each column along the axis on which it goes further. A horizon
 * holds the four bounds of height_bounds.h as slopes, for all that has been passed in some
 * direction. A ray to the next column is surely stopped if it is under the wall, and surely clear
 * if it is over the floor, and under the ceiling or over the roof. Any other must be traced. Every
 * rounding leans toward that. */
#ifndef SIGHT_FOV_SWEEP_H
#define SIGHT_FOV_SWEEP_H

#include "base/vec.h"
#include "sight/height_bounds.h"

enum {
    STEEPEST = 32000,     /* steps; steeper slopes are not told apart */
    SLOPE_ERROR = 1,      /* steps; more than rounding can put between two equal slopes */
    SWEEP_MAX_SIDE = 4096 /* columns of a region, at most */
};

/* The four bounds, in steps. BOUND_CEILING is negated, so that all grow as things are added. */
typedef struct horizon {
    int16_t bounds[4];
} horizon;

/* Sides of columns that run forward in a line, as far as the sweep has come. */
typedef struct side_run {
    int32_t next_row, sector; /* the last, which they cover only in part */
    horizon horizon;          /* of that part; it has no wall unless that reaches the outer edge */
} side_run;

/* An outcome: bits for what is known of the rays to the floors of a column. */
enum {
    OVER_FLOOR = 1 << BOUND_FLOOR, /* these four are of the ray to the highest */
    UNDER_WALL = 1 << BOUND_WALL,
    UNDER_CEILING = 1 << BOUND_CEILING,
    OVER_ROOF = 1 << BOUND_ROOF,
    HAS_HORIZON = 16,
    OTHERS_UNDER_WALL = UNDER_WALL << 4
};

/* The view from one eye. Start from {0}. */
typedef struct fov_sweep {
    cm_point eye;       /* over the inside of the region, and above 0 */
    cm_region region;   /* of SWEEP_MAX_SIDE at most */
    double reach;       /* in columns */
    double eye_height;  /* how far above a floor its ray ends */
    double slope_steps; /* in a slope of a metre for each column */
    cm_region cells;    /* the region, made wider so that rows do not crowd into a few sets of the
                           processor's cache */
    VEC(uint8_t) outcomes;
    VEC(horizon) horizons; /* both by those */
    VEC(horizon) buffer;
    VEC(side_run) runs;
} fov_sweep;

/* Finds the outcomes from the members before them. `heights` must cover the region. False when
 * memory runs out. */
bool fov_sweep_run(fov_sweep *sweep, const height_bounds *heights);
void fov_sweep_free(fov_sweep *sweep);

/* The outcome of two rays, with slopes in steps: one, and the highest of the others. */
static inline unsigned outcome_of(const horizon *horizon, double2 slopes)
{
    short8 signs = VECTOR(short8, 1, -1, -1, 1, 0, -1, 0, 0);
    short8 flip = VECTOR(short8, 1, -1, 1, 1, 0, -1, 0, 0);
    short8 error =
        VECTOR(short8, SLOPE_ERROR, SLOPE_ERROR, SLOPE_ERROR, SLOPE_ERROR, -1, SLOPE_ERROR, 0, 0);
    short8 rays = short8_multiply(short8_from_double2(slopes, STEEPEST), signs);
    short8 bounds = short8_multiply(short8_load_half(horizon), flip);
    return short8_mask(short8_greater(short8_subtract(rays, error), bounds), short8_splat(0));
}

/* That of the ray to a height over the middle of a column, which has that horizon. */
static inline unsigned outcome_toward(const fov_sweep *sweep, const horizon *horizon, int32_t x,
                                      int32_t z, double y)
{
    double forward = MAX(fabs(x + 0.5 - sweep->eye.x), fabs(z + 0.5 - sweep->eye.z));
    double slope = (y - sweep->eye.y) * sweep->slope_steps / forward;
    return outcome_of(horizon, double2_splat(slope));
}

/* Whether such a ray is surely stopped. */
static inline bool sweep_hides(const fov_sweep *sweep, int32_t x, int32_t z, double y)
{
    size_t cell = region_cell(sweep->cells, x, z);
    return region_holds(sweep->region, x, z) && sweep->outcomes.items[cell] & HAS_HORIZON &&
           outcome_toward(sweep, &sweep->horizons.items[cell], x, z, y) & UNDER_WALL;
}

static inline bool is_clear(unsigned outcome)
{
    return outcome & OVER_FLOOR && outcome & (UNDER_CEILING | OVER_ROOF);
}

#endif
