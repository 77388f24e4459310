/* `t` runs from 0 at the eyes to 1 at the bodies. A point's height over a plane is linear in `t`,
 * so the least heights of the two ends bound those of every ray. Bounds are widened by more than
 * any rounding, so a doubtful occluder is listed, and a doubtful row does not block. */
#include "sight/shaft.h"
#include "sight/ray_fans.h"

/* Four occluders, one in each lane. A lane that is not in use has a `low` of INFINITY. */
typedef struct occluder_quad {
    float4 x, z;                     /* the middle of its column */
    float4 top, per_east, per_south; /* a plane over it, by its height there */
    float4 low;
    float4 core_low, core_high; /* between these it is opaque cover all over its column */
    const occluder *occluders[4];
    uint8_t effects[4];
} occluder_quad;

/* A walk over the rows that lie across the longer axis of a shaft's plan. */
typedef struct shaft_walk {
    shaft *shaft;
    occluder_cache *cache;
    const ray_query *ray;
    const shaft_end *ends[2];
    int along;
    float place_error, height_error;
    /* The least place across and the greatest, then the same of the height. Greatest is negated. */
    float4 base, rate;
    float edges[2],
        per_length[2]; /* where its two sides start along it, and 1 over their lengths */
} shaft_walk;

/* ---- Gathering ---- */

/* The least height of an end over a plane that is at 0 in the middle of a column. */
static inline float height_over(const shaft_end *end, float x, float z, const float slope[2])
{
    return end->floor - slope[0] * (end->middle[0] - x) - slope[1] * (end->middle[1] - z) -
           fabsf(end->slope[0] - slope[0]) * end->half[0] -
           fabsf(end->slope[1] - slope[1]) * end->half[1];
}

static inline void start_quad(occluder_quad *quad)
{
    quad->x = quad->z = quad->top = quad->per_east = quad->per_south = float4_splat(0);
    quad->low = quad->core_low = quad->core_high = float4_splat(INFINITY);
}

/* Lists an occluder unless the shaft passes over it, between `t[0]` and `t[1]`. */
static inline bool list_occluder(const shaft_walk *walk, const occluder *occluder, unsigned effects,
                                 float x, float z, const float t[2])
{
    fitted_plane plane = {.centre = MIN(occluder->high, (float)(4 * HIGHEST))};
    if (!is_box(occluder) && !occluder->level)
        plane = plane_of(occluder->top);
    const float slope[2] = {plane.per_east, plane.per_south};
    float top =
        plane.centre + plane.twist + walk->height_error + plane.steepness * walk->place_error;
    float from = height_over(walk->ends[0], x, z, slope);
    float change = height_over(walk->ends[1], x, z, slope) - from;
    if (from + MIN(change * t[0], change * t[1]) > top)
        return true;
    shaft *shaft = walk->shaft;
    size_t lane = shaft->count++ % 4;
    if (!lane) {
        if (!vec_reserve(&shaft->quads, 1))
            return false;
        start_quad(&shaft->quads.items[shaft->quads.count++]);
    }
    occluder_quad *quad = &shaft->quads.items[shaft->quads.count - 1];
    LANE(quad->x, lane) = x;
    LANE(quad->z, lane) = z;
    LANE(quad->top, lane) = top;
    LANE(quad->per_east, lane) = slope[0];
    LANE(quad->per_south, lane) = slope[1];
    LANE(quad->low, lane) = occluder->low - walk->height_error;
    LANE(quad->core_low, lane) =
        effects == OPAQUE_COVER ? occluder->core_low + walk->height_error : INFINITY;
    LANE(quad->core_high, lane) = occluder->core_high - walk->height_error;
    quad->occluders[lane] = occluder;
    quad->effects[lane] = (uint8_t)effects;
    return true;
}

/* Lists those of a column, from `piece` on, that reach between two heights. */
static bool list_pieces(shaft *shaft, const piece_occluder *piece, float low, float high)
{
    for (; piece; piece = piece_after(piece))
        if (piece->high >= low && piece->low <= high && !vec_push(&shaft->pieces, piece))
            return false;
    return true;
}

/* Sets `blocked` if every ray crosses the row, and all of it that they may cross is opaque. */
static bool gather_row(const shaft_walk *walk, int32_t row)
{
    float first = ((float)row - walk->edges[0]) * walk->per_length[0];
    float last = ((float)row + 1 - walk->edges[1]) * walk->per_length[1];
    float t[2] = {MIN(first, last), MAX(first, last)};
    bool blocked = t[0] > 0 && t[1] < 1;
    t[0] = MAX(t[0], 0);
    t[1] = walk->per_length[0] != 0 ? MIN(t[1], 1) : 1;
    float4 bounds = float4_add(
        walk->base, float4_min(float4_scale(walk->rate, t[0]), float4_scale(walk->rate, t[1])));
    float low = LANE(bounds, 2), high = -LANE(bounds, 3);
    const occluder_grid *grid = &walk->cache->grid;
    float down = SKY_LEVEL + 1 - low * (float)grid->scale; /* in levels, rounded up */
    for (int32_t across = (int32_t)LANE(bounds, 0); across <= (int32_t)-LANE(bounds, 1); across++) {
        int32_t x = walk->along ? across : row, z = walk->along ? row : across;
        bool opaque = false;
        if (grid->air && down < (float)grid->air[z * grid->row + x]) {
            blocked = false;
            continue;
        }
        const cached_chunk *cached = cached_chunk_at(walk->cache, x, z);
        if (!cached ||
            (cached->pieces && !list_pieces(walk->shaft, cached_pieces(cached, x, z), low, high)))
            return false;
        occluder_span span = cached_column(cached, x, z);
        for (const occluder *occluder = span.first; occluder < span.end; occluder++) {
            if (occluder->high < low || occluder->low > high)
                continue;
            unsigned effects = effects_on_query(walk->ray, occluder);
            opaque |=
                effects == OPAQUE_COVER && occluder->core_low < low && occluder->core_high > high;
            if (effects &&
                !list_occluder(walk, occluder, effects, (float)x + 0.5F, (float)z + 0.5F, t))
                return false;
        }
        blocked &= opaque;
    }
    walk->shaft->blocked = blocked;
    return true;
}

static float4 bounds_of(const shaft_end *end, int across)
{
    return VECTOR(float4, end->middle[across] - end->half[across],
                  -end->middle[across] - end->half[across], end->low, -end->high);
}

/* Ends that overlap along the shaft leave `per_length` 0, and then a row may be at any `t`. */
static void start_walk(shaft_walk *walk)
{
    const shaft_end *from = walk->ends[0], *to = walk->ends[1];
    int along = walk->along =
        fabsf(to->middle[0] - from->middle[0]) < fabsf(to->middle[1] - from->middle[1]);
    float length = to->middle[along] - from->middle[along];
    float widening = to->half[along] - from->half[along];
    float spread = from->half[0] + from->half[1] + to->half[0] + to->half[1];
    float tilt =
        fabsf(from->slope[0]) + fabsf(from->slope[1]) + fabsf(to->slope[0]) + fabsf(to->slope[1]);
    walk->place_error = FLOAT_EPSILON * (2 * fabsf(length) + spread + 2);
    walk->height_error = FLOAT_EPSILON * (from->high + to->high + tilt * spread + 1);
    float across_error = walk->place_error + from->middle[!along] * 0x1p-21F;
    float4 errors =
        VECTOR(float4, across_error, across_error, walk->height_error, walk->height_error);
    walk->rate = float4_subtract(bounds_of(to, !along), bounds_of(from, !along));
    walk->base = float4_subtract(bounds_of(from, !along), errors);
    if (fabsf(length) <= from->half[along] + to->half[along] + 1)
        return;
    walk->edges[0] = from->middle[along] + from->half[along];
    walk->edges[1] = from->middle[along] - from->half[along];
    walk->per_length[0] = 1 / (length + widening);
    walk->per_length[1] = 1 / (length - widening);
}

bool shaft_gather(shaft *shaft, occluder_cache *cache, const shaft_end *eyes,
                  const shaft_end *bodies, const ray_query *ray, int32_t *blocker)
{
    ASSERT(occluder_cache_is_current(cache));
    shaft_walk walk = {shaft, cache, ray, .ends = {eyes, bodies}};
    start_walk(&walk);
    float4 extent = float4_min(bounds_of(eyes, walk.along), bounds_of(bodies, walk.along));
    int32_t first = (int32_t)(LANE(extent, 0) - 0.125F), last = (int32_t)-LANE(extent, 1);
    int32_t start = MIN(MAX(*blocker, first), last), row = start;
    shaft->quads.count = shaft->pieces.count = shaft->count = shaft->first = 0;
    do {
        if (!gather_row(&walk, row))
            return false;
        if (shaft->blocked) {
            *blocker = row - 1;
            break;
        }
        row = row < last ? row + 1 : first;
    } while (row != start);
    return true;
}

void shaft_free(shaft *shaft)
{
    cm_free(shaft->quads.items);
    cm_free((void *)shaft->pieces.items);
}

/* ---- Packets ---- */

#if GNU_EXTENSIONS

/* The way from an eye to the middle of a packet's column, with bounds on its rays. */
typedef struct packet_bounds {
    float x, y, z, east, south;
    float per_east, per_south; /* 1 over those */
    float reach_east,
        reach_south;   /* in `t`, from the middle of a column to the last that meets it */
    fitted_plane ends; /* of the lowest rays, as rises */
    float least_rise, most_rise;
    float spacing, raised; /* metres between bands, and to the lowest that is not yet stopped */
} packet_bounds;

/* A bit for each occluder of a quad. */
typedef struct quad_hits {
    unsigned near;   /* the rays that are not yet stopped may meet it */
    unsigned inside; /* it stops every ray that enters its column */
} quad_hits;

static inline packet_bounds bounds_of_packet(const packet_state *state, const ray_packet *packet)
{
    float east = state->east[0] + 0.25F, south = state->south[0] + 0.25F;
    float reach = 0.75F + state->place_error, spacing = (float)packet->height / BANDS;
    float4 lowest = state->lowest + spacing;
    packet_bounds bounds = {(float)state->eye.x,
                            (float)state->eye.y,
                            (float)state->eye.z,
                            east,
                            south,
                            1 / (east != 0 ? east : TINY_T),
                            1 / (south != 0 ? south : TINY_T),
                            .ends = plane_of((float[]){lowest[0], lowest[1], lowest[2], lowest[3]}),
                            state->least_rise,
                            state->most_rise,
                            spacing};
    bounds.reach_east = reach * fabsf(bounds.per_east);
    bounds.reach_south = reach * fabsf(bounds.per_south);
    return bounds;
}

static inline quad_hits cull_quad(const packet_bounds *rays, const occluder_quad *quad)
{
    float4 x = quad->x - rays->x, z = quad->z - rays->z;
    float4 tx = x * rays->per_east, tz = z * rays->per_south;
    float4 enter =
        float4_max(float4_max(tx - rays->reach_east, tz - rays->reach_south), float4_splat(0));
    float4 leave =
        float4_min(float4_min(tx + rays->reach_east, tz + rays->reach_south), float4_splat(1));
    unsigned near = int4_mask(enter <= leave);
    if (!near)
        return (quad_hits){0};
    float4 over = rays->y - quad->top + quad->per_east * x + quad->per_south * z;
    float4 change = rays->ends.centre - rays->ends.twist + rays->raised -
                    quad->per_east * rays->east - quad->per_south * rays->south -
                    float4_abs(quad->per_east * 0.25F - rays->ends.per_east / 2) -
                    float4_abs(quad->per_south * 0.25F - rays->ends.per_south / 2);
    float4 low = rays->y + float4_min(rays->least_rise * enter, rays->least_rise * leave);
    float4 high = rays->y + float4_max(rays->most_rise * enter, rays->most_rise * leave);
    return (quad_hits){near & int4_mask((over + float4_min(change * enter, change * leave) <= 0) &
                                        (high >= quad->low)),
                       int4_mask((low > quad->core_low) & (high < quad->core_high))};
}

/* How many of the lowest bands are stopped in all four fans. */
static inline int bands_stopped(const packet_state *state)
{
    int4 fans = state->stopped;
    return lowest_bit(~(unsigned)(fans[0] & fans[1] & fans[2] & fans[3]));
}

packet_result shaft_trace(shaft *shaft, const cm_map *map, const ray_packet *packet, int enough)
{
    ASSERT(!shaft->blocked);
    packet_state state;
    if (!FAST_PATH(FAST_RAY_PACKETS) || !can_trace(map, packet))
        return (packet_result){.unsure = UINT32_MAX};
    start_packet(&state, packet);
    for (size_t i = 0; i < shaft->pieces.count; i++) {
        test_piece_fans(&state, shaft->pieces.items[i], shaft->pieces.items[i]->effects);
        if (bands_stopped(&state) >= enough)
            return (packet_result){.stopped = UINT32_MAX};
    }
    packet_bounds rays = bounds_of_packet(&state, packet);
    size_t at = shaft->first;
    for (size_t left = shaft->quads.count; left--; at = at + 1 < shaft->quads.count ? at + 1 : 0) {
        const occluder_quad *quad = &shaft->quads.items[at];
        for (quad_hits hits = cull_quad(&rays, quad); hits.near; hits.near &= hits.near - 1) {
            int lane = lowest_bit(hits.near);
            fan_transit transit =
                transit_through(&state, (int32_t)quad->x[lane], (int32_t)quad->z[lane]);
            if (hits.inside >> lane & 1) {
                state.stopped |= transit.surely & WHOLE_FAN;
                state.unsure |= transit.maybe & WHOLE_FAN;
            } else {
                test_occluder(&state, &transit, quad->occluders[lane], quad->effects[lane],
                              rays.y + MIN(state.least_rise, 0) - state.height_error);
            }
            int bands = bands_stopped(&state);
            if (bands >= enough) {
                shaft->first = at;
                return (packet_result){.stopped = UINT32_MAX};
            }
            rays.raised = (float)bands * rays.spacing;
        }
    }
    return finish_packet(&state);
}

#else

packet_result shaft_trace(shaft *shaft, const cm_map *map, const ray_packet *packet, int enough)
{
    (void)shaft, (void)map, (void)packet, (void)enough;
    return (packet_result){.unsure = UINT32_MAX};
}

#endif
