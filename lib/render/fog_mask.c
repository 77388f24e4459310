#include "render/fog_mask.h"
#include "render/fog_lattice.h"

enum {
    MARGIN = 4,      /* blocks round a region that bear on it */
    WIDEST_POOL = 64 /* blocks from a light */
};

#define WIDE_BLUR 0.8 /* columns each way, twice over */
#define NARROW_BLUR 0.25
#define UNLIT 0.72f /* the brightness of what is in sight in the dark, far from any light */

/* ---- Where artwork may show ---- */

/* The storey that artwork is of: that under a cutaway, or else the lowest that is known. */
static double artwork_floor(const fog_mask *mask)
{
    double lowest = INFINITY;
    if (isfinite(mask->below))
        return mask->below;
    for (store_cursor at = cursor_over(&mask->map->store, map_region(mask->map));
         cursor_next(&at);) {
        double y = height_shown(mask, column_opened(mask->map, at.x, at.z, mask->below));
        lowest = MIN(lowest, y);
    }
    return lowest;
}

static void flag_overhead(fog_mask *mask)
{
    double floor = artwork_floor(mask);
    for (store_cursor at = cursor_over(&mask->map->store, mask->region); cursor_next(&at);) {
        int32_t i = (at.x - mask->region.x) / mask->stride * mask->grain;
        int32_t j = (at.z - mask->region.z) / mask->stride * mask->grain;
        bool overhead = face_lowest(at.stack.layers[0].bottom) > floor + STOREY;
        for (int32_t cell = 0; overhead && cell < mask->grain * mask->grain; cell++)
            flag_cell(mask, i + cell % mask->grain, j + cell / mask->grain, CELL_OVERHEAD);
    }
}

static bool is_withheld(const fog_mask *mask, int32_t i, int32_t j)
{
    const fog_cell *cell = cell_at(mask, i, j);
    bool secret = !cell->level[LEVEL_SEEN] || cell->flags & CELL_OVERHEAD;
    for (int side = 0; cell->flags & CELL_PARTED && side < 4; side++) {
        int32_t next_i = i + side_dx(side), next_j = j + side_dz(side);
        secret |=
            !has_cell(mask, next_i, next_j) || !cell_at(mask, next_i, next_j)->level[LEVEL_SEEN];
    }
    return secret;
}

static uint32_t *withheld_before(const fog_mask *mask, int32_t i, int32_t j)
{
    return &mask->withheld[(size_t)j * ((size_t)mask->across + 1) + (size_t)i];
}

static void sum_withheld(fog_mask *mask)
{
    for (int32_t j = 0; j < mask->along; j++) {
        uint32_t in_row = 0;
        for (int32_t i = 0; i < mask->across; i++) {
            in_row += is_withheld(mask, i, j);
            *withheld_before(mask, i + 1, j + 1) = *withheld_before(mask, i + 1, j) + in_row;
        }
    }
}

/* ---- Softening ---- */

/* A box filter over each stretch of a line between walls. `sums` has room for the line. */
static void blur_line(fog_cell *line, size_t step, int32_t count, int wall, fog_level level,
                      int32_t reach, uint32_t *sums)
{
    for (int32_t first = 0, end = 0; first < count; first = end) {
        sums[first] = 0;
        do
            sums[end + 1] = sums[end] + line[(size_t)end * step].level[level];
        while (++end < count && !(line[(size_t)(end - 1) * step].flags & wall));
        for (int32_t i = first; sums[end] && i < end; i++) {
            int32_t from = MAX(i - reach, first), to = MIN(i + reach + 1, end);
            line[(size_t)i * step].level[level] =
                (uint8_t)((sums[to] - sums[from]) / (uint32_t)(to - from));
        }
    }
}

static void blur(fog_mask *mask, fog_level level, double columns, uint32_t *sums)
{
    int32_t reach = (int32_t)(columns * mask->grain);
    for (int pass = 0; reach && pass < 4; pass++)
        if (pass % 3 == 0)
            for (int32_t j = 0; j < mask->along; j++)
                blur_line(cell_at(mask, 0, j), 1, mask->across, WALL_TO_EAST, level, reach, sums);
        else
            for (int32_t i = 0; i < mask->across; i++)
                blur_line(cell_at(mask, i, 0), (size_t)mask->across, mask->along, WALL_TO_SOUTH,
                          level, reach, sums);
}

/* Eases from 0 at `from` to 1 at `to`. */
static double ramp(double value, double from, double to)
{
    double share = clamped((value - from) / (to - from), 0, 1);
    return share * share * (3 - 2 * share);
}

/* The wide blur rounds off the steps of the columns, and the narrow one ends at their sides. What
 * is in sight is measured against what was seen, so that it does not turn grey as it fades. */
static void soften(fog_mask *mask, uint32_t *sums)
{
    fog_cell *end = mask->cells + (size_t)mask->across * (size_t)mask->along;
    for (fog_cell *cell = mask->cells; cell < end; cell++) {
        uint8_t seen = cell->level[LEVEL_SEEN];
        *cell = (fog_cell){(uint8_t)(cell->flags | (seen & CELL_SEEN)),
                           {seen, cell->level[LEVEL_SIGHT] ? seen : 0, seen}};
    }
    blur(mask, LEVEL_SEEN, WIDE_BLUR, sums);
    blur(mask, LEVEL_SIGHT, WIDE_BLUR, sums);
    blur(mask, LEVEL_EDGE, NARROW_BLUR, sums);
    for (fog_cell *cell = mask->cells; cell < end; cell++) {
        uint8_t *level = cell->level;
        double sight = (double)level[LEVEL_SIGHT] / MAX(level[LEVEL_SEEN], 1);
        double shown = ramp(level[LEVEL_SEEN], 0.38 * FULL, FULL) *
                       ramp(level[LEVEL_EDGE], 0.5 * FULL, 0.95 * FULL);
        level[LEVEL_SIGHT] = (uint8_t)(FULL * ramp(sight, 0.2, 0.7));
        level[LEVEL_SEEN] = (uint8_t)(cell->flags & CELL_SEEN ? FULL * shown : 0);
    }
}

/* ---- Lights ---- */

static void add_glow(fog_mask *mask, const cm_light *light, cm_point at)
{
    int32_t across = mask->across / mask->grain, along = mask->along / mask->grain;
    double x = (at.x - mask->region.x) / mask->stride, z = (at.z - mask->region.z) / mask->stride;
    double radius = MIN(light->radius / mask->map->rules->cell / mask->stride + 0.5, WIDEST_POOL);
    colour own = dimmed(colour_of(light->colour), 1.0f / FULL);
    for (int32_t j = ceil_within(z - radius - 1, along); j < ceil_within(z + radius, along); j++)
        for (int32_t i = ceil_within(x - radius - 1, across); i < ceil_within(x + radius, across);
             i++) {
            double east = i + 0.5 - x, south = j + 0.5 - z;
            colour *sum = &mask->glows[(size_t)j * (size_t)across + (size_t)i];
            colour more = dimmed(own, (float)ramp(sqrt(east * east + south * south), radius, 0));
            *sum = (colour){sum->r + more.r * (1 - sum->r), sum->g + more.g * (1 - sum->g),
                            sum->b + more.b * (1 - sum->b)};
        }
}

/* ---- The whole ---- */

static void fill(fog_mask *mask, uint32_t *sums)
{
    const cm_light *light;
    cm_point at;
    fog_add_walls(mask);
    fog_flood(mask, LEVEL_SEEN);
    fog_flood(mask, LEVEL_SIGHT);
    flag_overhead(mask);
    sum_withheld(mask);
    soften(mask, sums);
    for (size_t i = 0; mask->glows && (light = cm_map_light(mask->map, i)); i++)
        if (find_light_place(mask->map, light, &at))
            add_glow(mask, light, at);
}

cm_status fog_mask_make(fog_mask *mask, const cm_map *map, cm_region region, double scale,
                        double below, cm_error *error)
{
    int32_t stride = (int32_t)MIN(ceil(1 / scale), CM_MAX_SIDE);
    int32_t grain = ((int32_t)clamped(scale, 1, FINEST_GRAIN) - 1) | 1;
    region = region_overlap(region_grown(region, MARGIN * stride), map_region(map));
    int32_t across = (region.width - 1) / stride + 1, along = (region.height - 1) / stride + 1;
    *mask = (fog_mask){map, region, below, stride, grain, across * grain, .along = along * grain};
    size_t cells = ((size_t)mask->across + 1) * ((size_t)mask->along + 1);
    size_t blocks = map->rules->light == CM_LIGHT_DARK ? (size_t)across * (size_t)along : 0;
    TRY(memory_check(cells * (sizeof(fog_cell) + sizeof(uint32_t)) + blocks * sizeof(colour),
                     map->memory_limit, "the picture", error));
    uint32_t *sums = cm_calloc((size_t)MAX(mask->across, mask->along) + 1, sizeof *sums);
    mask->cells = cm_calloc(cells, sizeof *mask->cells);
    mask->withheld = cm_calloc(cells, sizeof *mask->withheld);
    mask->glows = blocks ? cm_calloc(blocks, sizeof *mask->glows) : NULL;
    bool fine = sums && mask->cells && mask->withheld && (mask->glows || !blocks);
    if (fine)
        fill(mask, sums);
    cm_free(sums);
    return fine ? CM_OK : fail_memory(error);
}

void fog_mask_free(fog_mask *mask)
{
    cm_free(mask->cells);
    cm_free(mask->withheld);
    cm_free(mask->glows);
}

/* ---- Asking ---- */

/* The two nearest centres along one axis of a lattice, and how far a place is toward the second. */
typedef struct centre_pair {
    int32_t first, second;
    float share;
} centre_pair;

static centre_pair centres_round(double at, int32_t count)
{
    at = clamped(at - 0.5, 0, count - 1);
    return (centre_pair){(int32_t)at, MIN((int32_t)at + 1, count - 1), (float)(at - (int32_t)at)};
}

static const fog_cell *cell_under(const fog_mask *mask, double x, double z)
{
    cm_vertex at = on_lattice(mask, x, z);
    return cell_at(mask, (int32_t)clamped(at.x, 0, mask->across - 1),
                   (int32_t)clamped(at.z, 0, mask->along - 1));
}

static float level_at(const fog_mask *mask, double x, double z, fog_level level)
{
    cm_vertex at = on_lattice(mask, x, z);
    centre_pair i = centres_round(at.x, mask->across), j = centres_round(at.z, mask->along);
    float rows[2];
    for (int row = 0; row < 2; row++) {
        const fog_cell *cells = cell_at(mask, 0, row ? j.second : j.first);
        float west = cells[i.first].level[level], east = cells[i.second].level[level];
        rows[row] = west + (east - west) * i.share;
    }
    return (rows[0] + (rows[1] - rows[0]) * j.share) / FULL;
}

static colour glow_at(const fog_mask *mask, double x, double z)
{
    cm_vertex at = on_lattice(mask, x, z);
    int32_t across = mask->across / mask->grain;
    centre_pair i = centres_round(at.x / mask->grain, across);
    centre_pair j = centres_round(at.z / mask->grain, mask->along / mask->grain);
    const colour *north = mask->glows + (size_t)j.first * (size_t)across;
    const colour *south = mask->glows + (size_t)j.second * (size_t)across;
    return mixed(mixed(north[i.first], north[i.second], i.share),
                 mixed(south[i.first], south[i.second], i.share), j.share);
}

float fog_shown(const fog_mask *mask, double x, double z)
{
    return cell_under(mask, x, z)->flags & CELL_SEEN ? level_at(mask, x, z, LEVEL_SEEN) : 0;
}

colour fog_colour(const fog_mask *mask, double x, double z, colour own)
{
    colour lit = own;
    if (mask->glows) {
        colour glow = dimmed(glow_at(mask, x, z), 1.2f - UNLIT);
        lit =
            (colour){own.r * (UNLIT + glow.r), own.g * (UNLIT + glow.g), own.b * (UNLIT + glow.b)};
    }
    return dimmed(mixed(recalled(own), lit, level_at(mask, x, z, LEVEL_SIGHT)),
                  fog_shown(mask, x, z));
}

bool fog_allows(const fog_mask *mask, cm_vertex least, cm_vertex most)
{
    const double slack = 1e-7;
    least = on_lattice(mask, least.x, least.z);
    most = on_lattice(mask, most.x, most.z);
    if (least.x < -slack || least.z < -slack || most.x > mask->across + slack ||
        most.z > mask->along + slack)
        return false;
    int32_t west = (int32_t)(least.x + slack), east = ceil_within(most.x - slack, mask->across);
    int32_t north = (int32_t)(least.z + slack), south = ceil_within(most.z - slack, mask->along);
    return *withheld_before(mask, east, south) - *withheld_before(mask, west, south) ==
           *withheld_before(mask, east, north) - *withheld_before(mask, west, north);
}

bool fog_is_overhead(const fog_mask *mask, double x, double z)
{
    return cell_under(mask, x, z)->flags & CELL_OVERHEAD;
}
