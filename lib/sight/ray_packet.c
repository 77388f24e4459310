#include "sight/ray_packet.h"
#include "sight/ray_fans.h"

#if GNU_EXTENSIONS

enum {
    MAX_CANDIDATES = 48, /* in one batch */
    WIDEST = 5           /* columns of a row that a frustum can touch */
};

/* A column that the frustum comes near. */
typedef struct candidate_column {
    int32_t x, z;
    float low, high; /* the rays keep between these heights there */
} candidate_column;

/* The way from the eye to the middle of the packet's column, along one axis. */
typedef struct frustum_axis {
    float length;
    float start;          /* within the eye's column */
    int32_t origin, goal; /* that column, and the packet's */
    ptrdiff_t stride;     /* in the grid */
} frustum_axis;

static unsigned layer_effects(const ray_packet *packet, const cm_map *map, cm_surface at,
                              const cm_layer *layer)
{
    unsigned effects = material_effects(material_of(map, layer));
    if (!packet->filter)
        return effects;
    flight_solid solid = layer_solid(map, at, layer);
    return effects & GIVES_COVER && packet->filter(packet->context, &solid) ? OPAQUE_COVER : 0;
}

static unsigned fixture_effects(const ray_packet *packet, unsigned effects)
{
    return packet->filter ? effects & GIVES_COVER : effects;
}

/* Bounds on the least rise, over its whole length, with which one line clears a face in a column.
 * That is set at a side of the column or at one of its diagonals. */
static void rise_to_clear(cm_point eye, cm_point end, cm_surface at, const float face[4],
                          double rises[2])
{
    double x = eye.x - (at.x + 0.5), z = eye.z - (at.z + 0.5);
    double east = end.x - eye.x, south = end.z - eye.z;
    double half_x = copysign(0.5, east), half_z = copysign(0.5, south);
    double enter = MAX(MAX((-half_x - x) / east, (-half_z - z) / south), TINY_T);
    double leave = MIN(MIN((half_x - x) / east, (half_z - z) / south), 1);
    const double shares[] = {enter, leave, (z - x) / (east - south), -(z + x) / (east + south)};
    rises[0] = rises[1] = -INFINITY;
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        double t = shares[i];
        if (i > 1 && !(t > enter && t < leave))
            continue;
        double above = face_height(face, x + t * east, z + t * south) - eye.y;
        rises[0] = MAX(rises[0], (above - RAY_EPSILON) / t);
        rises[1] = MAX(rises[1], (above + RAY_EPSILON) / t);
    }
}

/* A blast lies on the ground, often too near for a fitted plane to tell which rays go under that.
 */
static void test_shield(packet_state *state, const ray_packet *packet, const fan_transit *transit,
                        cm_surface at, const float bottom[4], const float top[4])
{
    fan_rays rays = rays_between(state, transit, bottom, top);
    int4 in_doubt = transit->surely & rays.maybe & ~rays.surely & ~state->stopped;
    int4 over_bottom =
        bottom ? ~rays_under(state, bands_of(state, transit, bottom).least[1]) : (int4){0} - 1;
    for (int line = 0; line < 4; line++) {
        double rises[2];
        if (in_doubt[line])
            rise_to_clear(state->eye, packet_ray_end(packet, line * BANDS), at, top, rises);
        for (int left = in_doubt[line]; left; left &= left - 1) {
            int band = lowest_bit((unsigned)left);
            double rise = packet_ray_end(packet, line * BANDS + band).y - state->eye.y;
            rays.surely[line] |= (rise < rises[0]) << band & over_bottom[line];
            rays.maybe[line] &= ~((rise > rises[1]) << band);
        }
    }
    note_rays(state, rays.maybe, rays.surely, OPAQUE_COVER);
}

/* A lone packet reads the map's own layers, which are smaller than their occluders and more often
 * in the processor's cache. */
static void test_layers(packet_state *state, const ray_packet *packet, const cm_map *map,
                        const candidate_column *column, stack stack)
{
    fan_transit transit = transit_through(state, column->x, column->z);
    float low = column->low, high = column->high;
    for (const cm_layer *layer = stack.layers; stack.count--; layer++) {
        if (face_lowest(layer->bottom) > high)
            break;
        if (face_highest(layer->top) < low)
            continue;
        cm_surface at = {column->x, column->z, (int32_t)(layer - stack.layers)};
        unsigned effects = layer_effects(packet, map, at, layer);
        const float *bottom = face_highest(layer->bottom) < low ? NULL : layer->bottom;
        if (effects && packet->filter)
            test_shield(state, packet, &transit, at, bottom, layer->top);
        else if (effects)
            test_between(state, &transit, bottom, layer->top, effects);
    }
}

static void test_boxes(packet_state *state, const ray_packet *packet,
                       const candidate_column *column, occluder_span span)
{
    for (const occluder *box = span.first; box < span.end; box++) {
        if (!is_box(box))
            continue;
        unsigned effects = fixture_effects(packet, effects_on_query(packet->ray, box));
        fan_transit transit = transit_through(state, column->x, column->z);
        if (effects)
            test_occluder(state, &transit, box, effects, column->low);
    }
}

static void test_pieces(packet_state *state, const ray_packet *packet,
                        const candidate_column *column, const piece_occluder *piece)
{
    for (; piece; piece = piece_after(piece)) {
        unsigned effects = fixture_effects(packet, piece->effects);
        if (effects && piece->high >= column->low && piece->low <= column->high)
            test_piece_fans(state, piece, effects);
    }
}

/* Tests a batch of columns, whose layers are all prefetched first. */
static bool test_candidates(packet_state *state, const ray_packet *packet, occluder_cache *cache,
                            const candidate_column *candidates, size_t count)
{
    stack stacks[MAX_CANDIDATES];
    for (size_t i = 0; i < count; i++) {
        stacks[i] = map_column(cache->map, candidates[i].x, candidates[i].z);
        PREFETCH(stacks[i].layers);
    }
    for (size_t i = 0; i < count && all_lanes(state->stopped) != UINT32_MAX; i++) {
        const candidate_column *column = &candidates[i];
        const cached_chunk *cached = cached_chunk_at(cache, column->x, column->z);
        if (!cached)
            return false;
        test_layers(state, packet, cache->map, column, stacks[i]);
        if (cached->has_boxes)
            test_boxes(state, packet, column, cached_column(cached, column->x, column->z));
        if (cached->pieces)
            test_pieces(state, packet, column, cached_pieces(cached, column->x, column->z));
    }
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
    int4 whole = int4_from_float4(value);
    return whole + (float4_from_int4(whole) > value);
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
        bool buried = row > 0 && whole[2] > 0 && !packet->filter;
        for (int32_t column = first; column <= last; column++) {
            ptrdiff_t cell = at + column * across.stride;
            candidates[count] =
                (candidate_column){southward ? column : line, southward ? line : column,
                                   bounds[2] / scale, -bounds[3] / scale};
            count += down >= air[cell];
            buried &= -whole[3] < ground[cell];
        }
        if (buried) {
            state->stopped |= WHOLE_FAN;
            return 0;
        }
    }
    *rows_done = last_row - row;
    return count;
}

/* ---- The packet ---- */

bool packet_trace(occluder_cache *cache, const ray_packet *packet, packet_result *result)
{
    packet_state state;
    candidate_column candidates[MAX_CANDIDATES];
    int32_t rows_done = 0;
    *result = (packet_result){.unsure = UINT32_MAX};
    if (!FAST_PATH(FAST_RAY_PACKETS) || !can_trace(cache->map, packet))
        return true;
    start_packet(&state, packet);
    for (size_t count;
         (count = cull_columns(&state, packet, &cache->grid, &rows_done, candidates));)
        if (!test_candidates(&state, packet, cache, candidates, count))
            return false;
    *result = finish_packet(&state);
    return true;
}

#else

bool packet_trace(occluder_cache *cache, const ray_packet *packet, packet_result *result)
{
    (void)cache, (void)packet;
    *result = (packet_result){.unsure = UINT32_MAX};
    return true;
}

#endif
