/* Positions count from the eye, and `t` runs along a line from 0 to 1. */
#include "sight/ray_packet.h"

/* Far more than the relative error that the few steps of a packet's sums can gather in floats. */
#define FLOAT_EPSILON 0x1p-18F
/* Stands for no way along a ray, to divide by. */
#define TINY_T 0x1p-24F
/* Metres; a packet that reaches further up or down is left unsure. */
#define HIGHEST 0x1p20

enum {
    MAX_CANDIDATES = 48, /* in one batch */
    WIDEST = 5           /* columns of a row that a frustum can touch */
};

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

/* A column that the frustum comes near. */
typedef struct candidate_column {
    int32_t x, z;
    float low, high; /* the rays keep between these heights there */
    bool uncached;
} candidate_column;

/* The way from the eye to the middle of the packet's column, along one axis. */
typedef struct frustum_axis {
    float length;
    float start;          /* within the eye's column */
    int32_t origin, goal; /* that column, and the packet's */
    ptrdiff_t stride;     /* in the grid */
} frustum_axis;

/* ---- Fans against faces ---- */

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
ALWAYS_INLINE void test_between(packet_state *state, const fan_transit *transit,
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

static void test_column(packet_state *state, const candidate_column *column, stack stack)
{
    fan_transit transit = transit_through(state, (cm_region){column->x, column->z, 1, 1});
    float low = column->low, high = column->high;
    for (const cm_layer *layer = stack.layers; stack.count--; layer++) {
        if (face_lowest(layer->bottom) > high)
            break;
        if (face_highest(layer->top) < low)
            continue;
        unsigned effects = material_effects(material_of(state->map, layer));
        if (effects)
            test_between(state, &transit, face_highest(layer->bottom) < low ? NULL : layer->bottom,
                         layer->top,
                         effects == (STOPS_RAY | GIVES_COVER) ? &state->stopped
                         : effects == GIVES_COVER             ? &state->through_glass
                                                              : NULL);
    }
}

static void test_box(packet_state *state, const obstacle *obstacle)
{
    fan_transit transit = transit_through(state, obstacle->box.region);
    float bottom[4], top[4];
    face_fill(bottom, (float)MAX(obstacle->box.low, -4 * HIGHEST));
    face_fill(top, (float)MIN(obstacle->box.high, 4 * HIGHEST));
    bool stops = ray_effects(obstacle->opacity, obstacle->solid) == (STOPS_RAY | GIVES_COVER);
    test_between(state, &transit, bottom, top,
                 stops && top[0] > bottom[0] ? &state->stopped : NULL);
}

static uint32_t all_lanes(int4 fans)
{
    return (uint32_t)fans[0] | (uint32_t)fans[1] << BANDS | (uint32_t)fans[2] << 2 * BANDS |
           (uint32_t)fans[3] << 3 * BANDS;
}

/* Tests a batch of columns, whose layers are all prefetched first. */
static bool test_candidates(packet_state *state, occluder_cache *cache,
                            const candidate_column *candidates, size_t count)
{
    stack stacks[MAX_CANDIDATES];
    for (size_t i = 0; i < count; i++) {
        occluder_span unused; /* so that the grid can cull it another time */
        if (candidates[i].uncached &&
            !occluders_at(cache, candidates[i].x, candidates[i].z, &unused))
            return false;
        stacks[i] = map_column(state->map, candidates[i].x, candidates[i].z);
        __builtin_prefetch(stacks[i].layers);
    }
    for (size_t i = 0; i < count && all_lanes(state->stopped) != UINT32_MAX; i++)
        test_column(state, &candidates[i], stacks[i]);
    return true;
}

/* ---- Frustum culling ---- */

static inline frustum_axis axis_of(double eye, int32_t goal, ptrdiff_t stride)
{
    int32_t origin = (int32_t)eye;
    return (frustum_axis){(float)(goal + 0.5 - eye), (float)(eye - origin), origin, goal, stride};
}

static inline int4 rounded_down(float4 value)
{
    int4 whole = __builtin_convertvector(value, int4);
    return whole + (__builtin_convertvector(whole, float4) > value);
}

/* Gives a batch of candidates, going back toward the eye; 0 when there are no more, or when the
 * whole frustum passes through opaque ground. Rows lie across the longer axis of the plan, and row
 * 0 has the eye in it. `rows_done` starts from 0. */
static size_t cull_columns(packet_state *state, const ray_packet *packet, const occluder_grid *grid,
                           int32_t *rows_done, candidate_column candidates[MAX_CANDIDATES])
{
    static const uint16_t unknown;
    const uint16_t *air = grid->air ? grid->air : &unknown;
    const uint16_t *ground = grid->air ? grid->ground : &unknown;
    frustum_axis both[2] = {axis_of(state->eye.x, packet->x, grid->air != NULL),
                            axis_of(state->eye.z, packet->z, grid->air ? grid->row : 0)};
    bool southward = fabsf(both[0].length) < fabsf(both[1].length);
    frustum_axis along = both[southward], across = both[!southward];
    int32_t way = along.length < 0 ? -1 : 1, last_row = (along.goal - along.origin) * way;
    float length = fabsf(along.length), start = way < 0 ? 1 - along.start : along.start;
    float per_near = (1 - FLOAT_EPSILON) / (length + 0.25F);
    float per_far = (1 + FLOAT_EPSILON) / MAX(length - 0.25F, TINY_T);

    /* The least place across and the greatest, then the same of the level. Greatest is negated. */
    float y = (float)state->eye.y, scale = (float)grid->scale;
    float4 units = {1, -1, scale, -scale};
    float4 rate = units * (float4){across.length - 0.25F, across.length + 0.25F, state->least_rise,
                                   state->most_rise};
    float4 base =
        units * (float4){across.start - state->place_error, across.start + state->place_error,
                         y - state->height_error, y + state->height_error};
    int32_t row = last_row - *rows_done;
    size_t count = 0;
    for (; row >= 0 && count <= MAX_CANDIDATES - WIDEST; row--) {
        float near = ((float)row - start) * per_near, far = ((float)row + 1 - start) * per_far;
        float4 bounds = base + float4_min(rate * MAX(near, 0), rate * MIN(far, 1));
        int4 whole = rounded_down(bounds);
        int32_t line = along.origin + row * way, down = SKY_LEVEL - whole[2];
        int32_t first = across.origin + whole[0], last = across.origin - whole[1] - 1;
        ptrdiff_t at = line * along.stride,
                  ends[2] = {at + first * across.stride, at + last * across.stride};
        ptrdiff_t middle = at + ((first + last) >> 1) * across.stride;
        if ((down < air[ends[0]]) & (down < air[ends[1]]) & (down < air[middle]) &
            (last - first < 3))
            continue;
        ASSERT(last - first < WIDEST);
        bool buried = row > 0 && whole[2] > 0;
        for (int32_t column = first; column <= last; column++) {
            ptrdiff_t cell = at + column * across.stride;
            candidates[count] =
                (candidate_column){southward ? column : line, southward ? line : column,
                                   bounds[2] / scale, -bounds[3] / scale, grid->air && !air[cell]};
            count += down >= air[cell];
            buried &= -whole[3] < ground[cell];
        }
        if (buried) {
            state->stopped |= (1 << BANDS) - 1;
            return 0;
        }
    }
    *rows_done = last_row - row;
    return count;
}

/* ---- The packet ---- */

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

bool packet_trace(occluder_cache *cache, const obstacle_list *boxes, const ray_packet *packet,
                  packet_result *result)
{
    packet_state state;
    candidate_column candidates[MAX_CANDIDATES];
    int32_t rows_done = 0;
    *result = (packet_result){.unsure = UINT32_MAX};
    if (!FAST_PATH(FAST_RAY_PACKETS) || !can_trace(cache->map, packet))
        return true;
    start_packet(&state, cache->map, packet);
    for (size_t i = 0; i < boxes->count; i++)
        test_box(&state, &boxes->items[i]);
    for (size_t count;
         (count = cull_columns(&state, packet, &cache->grid, &rows_done, candidates));)
        if (!test_candidates(&state, cache, candidates, count))
            return false;
    uint32_t stopped = all_lanes(state.stopped), unsure = all_lanes(state.unsure) & ~stopped;
    *result = (packet_result){stopped, all_lanes(state.through_glass) & ~stopped & ~unsure, unsure};
    return true;
}
