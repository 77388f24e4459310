/* On the plan a bundle is four lines, one in each lane of a quad. Above each line is a fan of eight
 * evenly spaced rays, so those that pass beneath a face follow from one division. Positions count
 * from the eye, and `t` runs along a line from 0 to 1. */
#include "sight/ray_packet.h"
#include "sight/occluder_cache.h"
#include "sight/packet_cull.h"
#include "sight/simd.h"

#include <math.h>

/* Metres; a bundle that reaches further up or down is left in doubt. */
#define HIGHEST 0x1p20

typedef struct packet_state {
    const cm_map *map;
    cm_point eye;
    float4 east, south;         /* the length of each line */
    float4 per_east, per_south; /* and 1 over that */
    float4 lowest;              /* the rise of its lowest ray, less one spacing */
    float per_spacing;          /* 1 over the height between the ends of two rays */
    float least_rise, most_rise;
    float height_error, place_error;
    int4 stopped, through_glass, unsure; /* a bit for each ray of a fan */
} packet_state;

/* Where the lines enter and leave some columns. */
typedef struct fan_transit {
    float4 t[2], bands_per_metre[2];
    float4 east[2], south[2]; /* from the middle of the first column */
    int4 maybe, surely;       /* all bits for each line that passes through */
} fan_transit;

/* Bounds on how far up its fan a face is, in bands, at the end of a transit where that is least
 * and at the end where it is most. */
typedef struct face_bands {
    float4 least[2], most[2]; /* a lower bound and an upper */
} face_bands;

static inline fan_transit transit_through(const packet_state *state, cm_region region)
{
    float west = (float)(region.x - state->eye.x), north = (float)(region.z - state->eye.z);
    float4 x0 = west * state->per_east, z0 = north * state->per_south;
    float4 x1 = (float)(region.x + region.width - state->eye.x) * state->per_east;
    float4 z1 = (float)(region.z + region.height - state->eye.z) * state->per_south;
    float4 enter =
        float4_max(float4_max(float4_min(x0, x1), float4_min(z0, z1)), float4_splat(TINY_T));
    float4 leave = float4_min(float4_min(float4_max(x0, x1), float4_max(z0, z1)), float4_splat(1));
    fan_transit transit = {.t = {enter, float4_max(leave, float4_splat(TINY_T))},
                           .maybe = leave - enter > -FLOAT_EPSILON,
                           .surely = leave - enter > FLOAT_EPSILON};
    for (int end = 0; end < 2; end++) {
        transit.bands_per_metre[end] = state->per_spacing / transit.t[end];
        transit.east[end] = state->east * transit.t[end] - (west + 0.5F);
        transit.south[end] = state->south * transit.t[end] - (north + 0.5F);
    }
    return transit;
}

/* A face is taken for a plane, and how far it twists from that for one more error. */
static inline face_bands bands_of(const packet_state *state, const fan_transit *transit,
                                  const float face[4])
{
    float down = face[CM_SE] - face[CM_NW], across = face[CM_NE] - face[CM_SW];
    float per_east = (down + across) / 2, per_south = (down - across) / 2;
    float even = face[CM_NW] + face[CM_SE], odd = face[CM_NE] + face[CM_SW];
    float centre = (even + odd) / 4 - (float)state->eye.y;
    float error = fabsf(even - odd) * (0.25F + FLOAT_EPSILON) + state->height_error +
                  (fabsf(down) + fabsf(across)) * state->place_error;
    float4 low[2], high[2];
    for (int end = 0; end < 2; end++) {
        float4 y = centre + per_east * transit->east[end] + per_south * transit->south[end];
        low[end] = (y - error) * transit->bands_per_metre[end];
        high[end] = (y + error) * transit->bands_per_metre[end];
    }
    return (face_bands){{float4_min(low[0], low[1]), float4_min(high[0], high[1])},
                        {float4_max(low[0], low[1]), float4_max(high[0], high[1])}};
}

/* The bits of the rays beneath a number of bands. A float's exponent does the shifting. */
static inline int4 rays_under(const packet_state *state, float4 bands)
{
    int4 count = float4_truncate(bands - state->lowest * state->per_spacing, 0, BANDS);
    return __builtin_convertvector((float4)((count + 127) << 23), int4) - 1;
}

/* A ray that is somewhere under the top and somewhere over the bottom is somewhere inside. Those
 * that surely are go in `inside`, which is NULL if they too must be traced. */
static inline void test_between(packet_state *state, const fan_transit *transit,
                                const float bottom[4], const float top[4], int4 *inside)
{
    face_bands bands = bands_of(state, transit, top);
    int4 maybe = transit->maybe & rays_under(state, bands.most[1]);
    int4 surely = transit->surely & rays_under(state, bands.most[0]);
    if (bottom) {
        bands = bands_of(state, transit, bottom);
        maybe &= ~rays_under(state, bands.least[0]);
        surely &= ~rays_under(state, bands.least[1]);
    }
    if (inside) {
        *inside |= surely;
        maybe &= ~surely;
    }
    state->unsure |= maybe;
}

/* All rays stay between the heights `low` and `high` in this column. */
static void test_column(packet_state *state, int32_t x, int32_t z, stack stack, float low,
                        float high)
{
    fan_transit transit = transit_through(state, (cm_region){x, z, 1, 1});
    for (const cm_layer *layer = stack.layers; stack.count--; layer++) {
        const cm_material *material = material_of(state->map, layer);
        bool solid = material->state == CM_STATE_SOLID;
        if (face_lowest(layer->bottom) > high)
            break;
        if (face_highest(layer->top) < low || (!solid && material->opacity == 0))
            continue;
        test_between(state, &transit, face_highest(layer->bottom) < low ? NULL : layer->bottom,
                     layer->top,
                     !solid                          ? NULL
                     : material->opacity == INFINITY ? &state->stopped
                     : material->opacity == 0        ? &state->through_glass
                                                     : NULL);
    }
}

static void test_obstacle(packet_state *state, const hindrance *hindrance)
{
    fan_transit transit = transit_through(state, hindrance->box.region);
    float bottom[4], top[4];
    face_fill(bottom, (float)fmax(hindrance->box.low, -4 * HIGHEST));
    face_fill(top, (float)fmin(hindrance->box.high, 4 * HIGHEST));
    test_between(state, &transit, bottom, top,
                 hindrance->solid && top[0] > bottom[0] ? &state->stopped : NULL);
}

static uint32_t all_lanes(int4 fans)
{
    return (uint32_t)fans[0] | (uint32_t)fans[1] << BANDS | (uint32_t)fans[2] << 2 * BANDS |
           (uint32_t)fans[3] << 3 * BANDS;
}

/* Sifts a batch of columns, whose layers are all sent for first. */
static bool test_candidates(packet_state *state, occluder_cache *cache,
                            const candidate_column *candidates, size_t count)
{
    stack stacks[MAX_CANDIDATES];
    for (size_t i = 0; i < count; i++) {
        occluder_span unused; /* so that the sketch can pass it over another time */
        if (candidates[i].uncached &&
            !occluders_at(cache, candidates[i].x, candidates[i].z, &unused))
            return false;
        stacks[i] = map_column(state->map, candidates[i].x, candidates[i].z);
        __builtin_prefetch(stacks[i].layers);
    }
    for (size_t i = 0; i < count && all_lanes(state->stopped) != UINT32_MAX; i++)
        test_column(state, candidates[i].x, candidates[i].z, stacks[i], candidates[i].low,
                    candidates[i].high);
    return true;
}

/* The eye must be over the map, and no line may run along an axis. */
static bool can_trace(const cm_map *map, const ray_packet *packet)
{
    cm_point eye = packet->eye;
    return eye.x >= 0 && eye.x < map->header.width && eye.z >= 0 && eye.z < map->header.height &&
           fabs(eye.y) + packet->height < HIGHEST &&
           fabs(fabs(packet->x + 0.5 - eye.x) - 0.25) > FLOAT_EPSILON &&
           fabs(fabs(packet->z + 0.5 - eye.z) - 0.25) > FLOAT_EPSILON;
}

static void start_packet(packet_state *state, const cm_map *map, const ray_packet *packet)
{
    cm_point eye = packet->eye;
    float west = (float)(packet->x + 0.25 - eye.x), east = (float)(packet->x + 0.75 - eye.x);
    float north = (float)(packet->z + 0.25 - eye.z), south = (float)(packet->z + 0.75 - eye.z);
    float height = (float)packet->height, spacing = height / BANDS;
    const double *feet = packet->feet;
    float4 rise = {(float)(feet[0] - eye.y), (float)(feet[1] - eye.y), (float)(feet[2] - eye.y),
                   (float)(feet[3] - eye.y)};
    float4 extremes = float4_greatest(rise, -rise);
    state->map = map;
    state->eye = eye;
    state->east = (float4){west, east, east, west};
    state->south = (float4){north, north, south, south};
    state->per_east = 1 / state->east;
    state->per_south = 1 / state->south;
    state->lowest = rise - spacing / 2;
    state->per_spacing = 1 / spacing;
    state->least_rise = spacing / 2 - extremes[1];
    state->most_rise = extremes[0] + height - spacing / 2;
    state->height_error =
        FLOAT_EPSILON * (fabsf((float)eye.y) + MAX(extremes[0], extremes[1]) + height + 1);
    state->place_error = FLOAT_EPSILON * (fabsf(west) + fabsf(north) + 2);
    state->stopped = state->through_glass = state->unsure = (int4){0};
}

bool packet_trace(cm_tracer *tracer, const ray_packet *packet, packet_result *result)
{
    const cm_map *map = tracer->map;
    const hindrance_list *hindrances = &tracer->scratch.hindrances;
    packet_state state;
    candidate_column candidates[MAX_CANDIDATES];
    *result = (packet_result){.unsure = UINT32_MAX};
    if (!can_trace(map, packet))
        return true;
    start_packet(&state, map, packet);
    for (size_t i = 0; i < hindrances->count; i++)
        test_obstacle(&state, &hindrances->items[i]);
    packet_frustum frustum = {packet->eye,
                              packet->x,
                              packet->z,
                              state.least_rise,
                              state.most_rise,
                              state.height_error,
                              state.place_error,
                              0,
                              false};
    for (size_t count; (count = next_candidates(&frustum, &tracer->cache->grid, candidates));)
        if (!test_candidates(&state, tracer->cache, candidates, count))
            return false;
    if (frustum.buried)
        state.stopped |= (1 << BANDS) - 1;
    uint32_t stopped = all_lanes(state.stopped), unsure = all_lanes(state.unsure) & ~stopped;
    *result = (packet_result){stopped, all_lanes(state.through_glass) & ~stopped & ~unsure, unsure};
    return true;
}
