/* On the plan a bundle is four lines, one in each lane of a quad. Above each line is a fan of eight
 * evenly spaced rays, so those that pass beneath a face follow from one division. Positions count
 * from the eye, and `t` runs along a line from 0 to 1. */
#include "sight/bundle.h"
#include "sight/quad.h"
#include "sight/scenery.h"
#include "sight/wedge.h"

#include <math.h>

/* Metres; a bundle that reaches further up or down is left in doubt. */
#define HIGHEST 0x1p20

typedef struct sieve {
    const cm_map *map;
    cm_point eye;
    quad east, south;         /* the length of each line */
    quad per_east, per_south; /* and 1 over that */
    quad lowest;              /* the rise of its lowest ray, less one spacing */
    float per_spacing;        /* 1 over the height between the ends of two rays */
    float least_rise, most_rise;
    float height_error, place_error;
    whole_quad stopped, glazed, doubtful; /* a bit for each ray of a fan */
} sieve;

/* Where the lines enter and leave some columns. */
typedef struct transit {
    quad t[2], bands_per_metre[2];
    quad east[2], south[2];   /* from the middle of the first column */
    whole_quad maybe, surely; /* all bits for each line that passes through */
} transit;

/* Bounds on how far up its fan a face is, in bands, at the end of a transit where that is least
 * and at the end where it is most. */
typedef struct face_bands {
    quad least[2], most[2]; /* a lower bound and an upper */
} face_bands;

static inline transit transit_through(const sieve *sieve, cm_region region)
{
    float west = (float)(region.x - sieve->eye.x), north = (float)(region.z - sieve->eye.z);
    quad x0 = west * sieve->per_east, z0 = north * sieve->per_south;
    quad x1 = (float)(region.x + region.width - sieve->eye.x) * sieve->per_east;
    quad z1 = (float)(region.z + region.height - sieve->eye.z) * sieve->per_south;
    quad enter = quad_max(quad_max(quad_min(x0, x1), quad_min(z0, z1)), quad_all(START));
    quad leave = quad_min(quad_min(quad_max(x0, x1), quad_max(z0, z1)), quad_all(1));
    transit transit = {.t = {enter, quad_max(leave, quad_all(START))},
                       .maybe = leave - enter > -ROUNDING,
                       .surely = leave - enter > ROUNDING};
    for (int end = 0; end < 2; end++) {
        transit.bands_per_metre[end] = sieve->per_spacing / transit.t[end];
        transit.east[end] = sieve->east * transit.t[end] - (west + 0.5F);
        transit.south[end] = sieve->south * transit.t[end] - (north + 0.5F);
    }
    return transit;
}

/* A face is taken for a plane, and how far it twists from that for one more error. */
static inline face_bands bands_of(const sieve *sieve, const transit *transit, const float face[4])
{
    float down = face[CM_SE] - face[CM_NW], across = face[CM_NE] - face[CM_SW];
    float per_east = (down + across) / 2, per_south = (down - across) / 2;
    float even = face[CM_NW] + face[CM_SE], odd = face[CM_NE] + face[CM_SW];
    float centre = (even + odd) / 4 - (float)sieve->eye.y;
    float error = fabsf(even - odd) * (0.25F + ROUNDING) + sieve->height_error +
                  (fabsf(down) + fabsf(across)) * sieve->place_error;
    quad low[2], high[2];
    for (int end = 0; end < 2; end++) {
        quad y = centre + per_east * transit->east[end] + per_south * transit->south[end];
        low[end] = (y - error) * transit->bands_per_metre[end];
        high[end] = (y + error) * transit->bands_per_metre[end];
    }
    return (face_bands){{quad_min(low[0], low[1]), quad_min(high[0], high[1])},
                        {quad_max(low[0], low[1]), quad_max(high[0], high[1])}};
}

/* The bits of the rays beneath a number of bands. A float's exponent does the shifting. */
static inline whole_quad rays_under(const sieve *sieve, quad bands)
{
    whole_quad count = quad_whole(bands - sieve->lowest * sieve->per_spacing, 0, BANDS);
    return __builtin_convertvector((quad)((count + 127) << 23), whole_quad) - 1;
}

/* A ray that is somewhere under the top and somewhere over the bottom is somewhere inside. Those
 * that surely are go in `inside`, which is NULL if they too must be traced. */
static inline void sift_between(sieve *sieve, const transit *transit, const float bottom[4],
                                const float top[4], whole_quad *inside)
{
    face_bands bands = bands_of(sieve, transit, top);
    whole_quad maybe = transit->maybe & rays_under(sieve, bands.most[1]);
    whole_quad surely = transit->surely & rays_under(sieve, bands.most[0]);
    if (bottom) {
        bands = bands_of(sieve, transit, bottom);
        maybe &= ~rays_under(sieve, bands.least[0]);
        surely &= ~rays_under(sieve, bands.least[1]);
    }
    if (inside) {
        *inside |= surely;
        maybe &= ~surely;
    }
    sieve->doubtful |= maybe;
}

/* All rays stay between the heights `low` and `high` in this column. */
static void sift_column(sieve *sieve, int32_t x, int32_t z, stack stack, float low, float high)
{
    transit transit = transit_through(sieve, (cm_region){x, z, 1, 1});
    for (const cm_layer *layer = stack.layers; stack.count--; layer++) {
        const cm_material *material = material_of(sieve->map, layer);
        bool solid = material->state == CM_STATE_SOLID;
        if (face_lowest(layer->bottom) > high)
            break;
        if (face_highest(layer->top) < low || (!solid && material->opacity == 0))
            continue;
        sift_between(sieve, &transit, face_highest(layer->bottom) < low ? NULL : layer->bottom,
                     layer->top,
                     !solid                          ? NULL
                     : material->opacity == INFINITY ? &sieve->stopped
                     : material->opacity == 0        ? &sieve->glazed
                                                     : NULL);
    }
}

static void sift_hindrance(sieve *sieve, const hindrance *hindrance)
{
    transit transit = transit_through(sieve, hindrance->box.region);
    float bottom[4], top[4];
    face_fill(bottom, (float)fmax(hindrance->box.low, -4 * HIGHEST));
    face_fill(top, (float)fmin(hindrance->box.high, 4 * HIGHEST));
    sift_between(sieve, &transit, bottom, top,
                 hindrance->solid && top[0] > bottom[0] ? &sieve->stopped : NULL);
}

static uint32_t all_lanes(whole_quad fans)
{
    return (uint32_t)fans[0] | (uint32_t)fans[1] << BANDS | (uint32_t)fans[2] << 2 * BANDS |
           (uint32_t)fans[3] << 3 * BANDS;
}

/* Sifts a batch of columns, whose layers are all sent for first. */
static bool sift_suspects(sieve *sieve, scenery *scenery, const suspect *suspects, size_t count)
{
    stack stacks[MOST_SUSPECTS];
    for (size_t i = 0; i < count; i++) {
        things learnt; /* so that the sketch can pass it over another time */
        if (suspects[i].unsketched &&
            !scenery_column(scenery, suspects[i].x, suspects[i].z, &learnt))
            return false;
        stacks[i] = map_column(sieve->map, suspects[i].x, suspects[i].z);
        __builtin_prefetch(stacks[i].layers);
    }
    for (size_t i = 0; i < count && all_lanes(sieve->stopped) != UINT32_MAX; i++)
        sift_column(sieve, suspects[i].x, suspects[i].z, stacks[i], suspects[i].low,
                    suspects[i].high);
    return true;
}

/* The eye must be over the map, and no line may run along an axis. */
static bool can_sift(const cm_map *map, const bundle *bundle)
{
    cm_point eye = bundle->eye;
    return eye.x >= 0 && eye.x < map->header.width && eye.z >= 0 && eye.z < map->header.height &&
           fabs(eye.y) + bundle->height < HIGHEST &&
           fabs(fabs(bundle->x + 0.5 - eye.x) - 0.25) > ROUNDING &&
           fabs(fabs(bundle->z + 0.5 - eye.z) - 0.25) > ROUNDING;
}

static void sieve_init(sieve *sieve, const cm_map *map, const bundle *bundle)
{
    cm_point eye = bundle->eye;
    float west = (float)(bundle->x + 0.25 - eye.x), east = (float)(bundle->x + 0.75 - eye.x);
    float north = (float)(bundle->z + 0.25 - eye.z), south = (float)(bundle->z + 0.75 - eye.z);
    float height = (float)bundle->height, spacing = height / BANDS;
    const double *feet = bundle->feet;
    quad rise = {(float)(feet[0] - eye.y), (float)(feet[1] - eye.y), (float)(feet[2] - eye.y),
                 (float)(feet[3] - eye.y)};
    quad extremes = quad_greatest(rise, -rise);
    sieve->map = map;
    sieve->eye = eye;
    sieve->east = (quad){west, east, east, west};
    sieve->south = (quad){north, north, south, south};
    sieve->per_east = 1 / sieve->east;
    sieve->per_south = 1 / sieve->south;
    sieve->lowest = rise - spacing / 2;
    sieve->per_spacing = 1 / spacing;
    sieve->least_rise = spacing / 2 - extremes[1];
    sieve->most_rise = extremes[0] + height - spacing / 2;
    sieve->height_error =
        ROUNDING * (fabsf((float)eye.y) + MAX(extremes[0], extremes[1]) + height + 1);
    sieve->place_error = ROUNDING * (fabsf(west) + fabsf(north) + 2);
    sieve->stopped = sieve->glazed = sieve->doubtful = (whole_quad){0};
}

bool bundle_sift(cm_tracer *tracer, const bundle *bundle, sifting *sifted)
{
    const cm_map *map = tracer->map;
    const hindrance_list *hindrances = &tracer->scratch.hindrances;
    sieve sieve;
    suspect suspects[MOST_SUSPECTS];
    *sifted = (sifting){.doubtful = UINT32_MAX};
    if (!can_sift(map, bundle))
        return true;
    sieve_init(&sieve, map, bundle);
    for (size_t i = 0; i < hindrances->count; i++)
        sift_hindrance(&sieve, &hindrances->items[i]);
    wedge wedge = {bundle->eye,
                   bundle->x,
                   bundle->z,
                   sieve.least_rise,
                   sieve.most_rise,
                   sieve.height_error,
                   sieve.place_error,
                   0,
                   false};
    for (size_t count; (count = wedge_next(&wedge, &tracer->scenery->sketch, suspects));)
        if (!sift_suspects(&sieve, tracer->scenery, suspects, count))
            return false;
    if (wedge.buried)
        sieve.stopped |= (1 << BANDS) - 1;
    uint32_t stopped = all_lanes(sieve.stopped), doubtful = all_lanes(sieve.doubtful) & ~stopped;
    *sifted = (sifting){stopped, all_lanes(sieve.glazed) & ~stopped & ~doubtful, doubtful};
    return true;
}
