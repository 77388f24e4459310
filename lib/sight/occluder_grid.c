#include "sight/occluder_grid.h"
#include "system/huge_pages.h"

enum {
    HUGE_PAGE_MAP = 1024 * 1024, /* columns */
    SMALL_MAP = 2200 * 2200,     /* likewise */
    SPARSEST = 16,               /* columns for each layer, on a larger map that has a grid */
    CLEAR = 1,                   /* the two bits of stratum 0 */
    COVER = 1 << STRATA
};

/* A profile being built from the bottom. */
typedef struct profile_builder {
    const occluder_grid *grid;
    float height;
    int count;
    unsigned kinds, last_kind;
    uint64_t ends[STRATA];
} profile_builder;

static ptrdiff_t margin_of(const occluder_grid *grid)
{
    return GRID_BORDER * (grid->row + 1);
}

/* A ray touches a page of memory in each row that it crosses: too much, on a large sparse map. */
static bool is_worth_a_grid(const cm_map *map)
{
    return FAST_PATH(FAST_RAY_BROAD_PHASE) &&
           MAX(map->header.width, map->header.height) <= GRID_MAX_SIDE &&
           region_area(map_region(map)) <= MAX(SMALL_MAP, SPARSEST * map->store.layer_count);
}

bool occluder_grid_init(occluder_grid *grid, const cm_map *map, bool wanted)
{
    const cm_header *header = &map->header;
    /* A power of two, so that scaling is exact. */
    *grid = (occluder_grid){.scale = 256, .row = header->width + 2 * GRID_BORDER};
    while (header->vertical_bounds * grid->scale > SKY_LEVEL - 2)
        grid->scale /= 2;
    if (!wanted || !is_worth_a_grid(map))
        return true;
    ptrdiff_t count = grid->row * (header->height + 2 * GRID_BORDER);
    size_t size = sizeof(column_profile) + 3 * sizeof(column_media) + 4 * sizeof(uint16_t);
    uint64_t columns = region_area(map_region(map));
    column_profile *block = cm_calloc((size_t)count, size);
    if (!block) /* a large map can do without */
        return columns > SMALL_MAP;
    /* All of the grid may then take memory, but such a map takes more. */
    if (columns >= HUGE_PAGE_MAP && map->store.layer_count >= columns)
        prefer_huge_pages(block, (size_t)count * size);
    column_media *media = (column_media *)(block + count);
    grid->limit = (cm_point){header->width, (SKY_LEVEL - 2) / grid->scale, header->height};
    grid->profiles = block + margin_of(grid);
    grid->media = media + margin_of(grid);
    grid->air = (uint16_t *)(media + 3 * count) + margin_of(grid);
    grid->ground = grid->air + count;
    for (int axis = 0; axis < 2; axis++) {
        grid->media_pairs[axis] = grid->media + (axis + 1) * count;
        grid->pairs[axis] = grid->ground + (axis + 1) * count;
    }
    return true;
}

void occluder_grid_free(occluder_grid *grid)
{
    if (grid->profiles)
        cm_free(grid->profiles - margin_of(grid));
    if (grid->piece_places)
        cm_free(grid->side_profiles[0] - margin_of(grid));
    media_table_free(&grid->media_lists);
    *grid = (occluder_grid){0};
}

bool occluder_grid_is_outgrown(const occluder_grid *grid, const cm_map *map)
{
    return grid->air ? media_table_is_full(&grid->media_lists) : is_worth_a_grid(map);
}

/* Rounds `air` down far enough to make room for MAY_DIM. */
static inline uint16_t flagged(uint16_t air, bool flag)
{
    return (uint16_t)(((MAX(air, 1) - flag) & ~MAY_DIM) | flag);
}

static inline bool dims(column_media media)
{
    return (media & MAY_DIM) | (list_number(media) >= FIRST_MEDIA);
}

static inline void set_pair(occluder_grid *grid, int axis, ptrdiff_t first, ptrdiff_t second)
{
    column_media a = grid->media[first], b = grid->media[second];
    grid->pairs[axis][first] =
        flagged(MIN(grid->air[first], grid->air[second]), dims(a) || dims(b));
    grid->media_pairs[axis][first] =
        list_number(a) == list_number(b) ? MIN(a, b) : MIN(air_of(a), air_of(b));
}

void occluder_grid_pair_up(occluder_grid *grid, cm_region region)
{
    ptrdiff_t row = grid->row;
    for (int axis = 0; grid->air && axis < 2; axis++)
        for (int32_t z = region.z - axis; z < region.z + region.height; z++)
            for (ptrdiff_t at = z * row + region.x - !axis; at < z * row + region.x + region.width;
                 at++)
                set_pair(grid, axis, at, at + (axis ? row : 1));
}

void occluder_grid_clear(occluder_grid *grid, cm_region region)
{
    for (int32_t z = region.z; grid->air && z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++) {
            ptrdiff_t at = z * grid->row + x;
            grid->air[at] = grid->ground[at] = 0;
            grid->media[at] = 0;
            grid->profiles[at] = (column_profile){{0}};
            if (grid->piece_places)
                grid->piece_places[at] = 0;
        }
    occluder_grid_pair_up(grid, region);
}

/* ---- Filling ---- */

static bool only_dims(const occluder *occluder)
{
    return occluder->effects == DIMS_RAY;
}

/* Fills up to a height with one kind of stratum. The last takes all that is left over. */
static void fill_to(profile_builder *builder, float height, unsigned kind)
{
    if (height <= builder->height)
        return;
    builder->height = height;
    if (!builder->count || kind != builder->last_kind) {
        if (builder->count == STRATA)
            builder->kinds &= ~((unsigned)(CLEAR | COVER) << (STRATA - 1));
        else
            builder->kinds |= kind << builder->count++;
    }
    builder->last_kind = kind;
    builder->ends[builder->count - 1] = (uint64_t)(height * builder->grid->scale);
}

static unsigned kind_of(unsigned effects)
{
    return (effects & STOPS_RAY ? 0U : CLEAR) | (effects & GIVES_COVER ? COVER : 0U);
}

static inline column_profile finish_profile(profile_builder *builder)
{
    column_profile made = {{0}};
    fill_to(builder, (float)(SKY_LEVEL / builder->grid->scale), CLEAR);
    for (int i = 0; i < STRATA; i++) {
        uint64_t field = i == STRATA - 1      ? builder->kinds
                         : i < builder->count ? builder->ends[i]
                                              : SKY_LEVEL;
        made.words[i / 4] |= field << 16 * (i % 4);
    }
    return made;
}

static column_profile profile_of(const occluder_grid *grid, occluder_span column)
{
    profile_builder builder = {.grid = grid};
    for (const occluder *occluder = column.first; occluder < column.end; occluder++) {
        if (only_dims(occluder))
            continue;
        if (is_box(occluder))
            return (column_profile){{0}};
        fill_to(&builder, occluder->low, CLEAR);
        fill_to(&builder, occluder->core_low, 0);
        fill_to(&builder, occluder->core_high, kind_of(occluder->effects));
        fill_to(&builder, occluder->high, 0);
    }
    return finish_profile(&builder);
}

static uint16_t air_above(const occluder_grid *grid, float height)
{
    return (uint16_t)MAX(SKY_LEVEL - height * grid->scale - 1, 0);
}

/* Zones are listed, and so is the highest layer if it is a fluid with a level top. That is taken to
 * have no bottom, so that a lake has one list whatever its bed. */
static bool list_media(occluder_grid *grid, occluder_span column, column_media *media)
{
    uint32_t list = NO_MEDIA;
    float others = 0; /* their highest point */
    bool others_dim = false;
    for (const occluder *occluder = column.first; occluder < column.end; occluder++) {
        medium listed = level_medium(occluder);
        bool highest = occluder + 1 == column.end || is_box(occluder + 1);
        bool lists = only_dims(occluder) &&
                     (is_box(occluder) || (highest && occluder->core_high == occluder->high));
        if (!lists || !is_box(occluder)) {
            others = MAX(others, lists ? occluder->core_low : occluder->high);
            others_dim |= occluder->effects & DIMS_RAY;
            listed.bottom = -INFINITY;
        }
        if (lists && !media_prepend(&grid->media_lists, listed, &list))
            return false;
    }
    *media = list << 16 | flagged(air_above(grid, others), others_dim || list == UNLISTED_MEDIA);
    return true;
}

bool occluder_grid_set(occluder_grid *grid, int32_t x, int32_t z, occluder_span column)
{
    if (!grid->air)
        return true;
    ASSERT(x >= 0 && x < grid->limit.x && z >= 0 && z < grid->limit.z);
    ptrdiff_t at = z * grid->row + x;
    float highest = 0, ground = 0;
    unsigned effects = 0;
    for (const occluder *occluder = column.first; occluder < column.end; occluder++) {
        effects |= occluder->effects;
        highest = MAX(highest, occluder->high);
        if (occluder->core_low == 0 && kind_of(occluder->effects) == COVER && !is_box(occluder))
            ground = occluder->core_high;
    }
    grid->air[at] = air_above(grid, highest);
    grid->ground[at] = (uint16_t)MAX(ground * grid->scale - 1, 0);
    grid->profiles[at] = profile_of(grid, column);
    grid->media[at] = NO_MEDIA << 16 | flagged(grid->air[at], false);
    return !(effects & DIMS_RAY) || list_media(grid, column, &grid->media[at]);
}

/* ---- Pieces ---- */

/* Gives the place of a stack, and makes its side's profile if that is one. */
static unsigned place_stack(occluder_grid *grid, int32_t x, int32_t z, const piece_occluder *stack)
{
    bool north = stack->east == 1;
    if (stack->x != x || stack->z != z || stack->east != north || stack->south != !north)
        return ELSEWHERE;
    profile_builder builder = {.grid = grid};
    for (const piece_occluder *piece = stack; piece != stack + stack->stacked; piece++) {
        if (piece->effects & DIMS_RAY || piece->low < builder.height || piece->high > grid->limit.y)
            return ELSEWHERE;
        fill_to(&builder, piece->low, CLEAR);
        fill_to(&builder, piece->high, kind_of(piece->effects));
    }
    grid->side_profiles[north][z * grid->row + x] = finish_profile(&builder);
    return north ? NORTH_SIDE : WEST_SIDE;
}

static void set_pieces(occluder_grid *grid, int32_t x, int32_t z, const piece_occluder *first)
{
    ptrdiff_t at = z * grid->row + x;
    float highest = 0;
    unsigned places = 0;
    for (const piece_occluder *piece = first; piece; piece = piece_after(piece))
        highest = MAX(highest, piece->high);
    for (const piece_occluder *stack = first; stack; stack = stack_after(stack))
        places |= place_stack(grid, x, z, stack);
    uint16_t air = air_above(grid, highest);
    column_media media = grid->media[at];
    grid->air[at] = MIN(grid->air[at], air);
    grid->media[at] = list_number(media) << 16 | MIN(air_of(media), flagged(air, media & MAY_DIM));
    grid->piece_places[at] = (uint8_t)places;
    grid->pieces[at] = first;
}

static bool make_room_for_pieces(occluder_grid *grid)
{
    ptrdiff_t count = grid->row * ((ptrdiff_t)grid->limit.z + 2 * (ptrdiff_t)GRID_BORDER);
    column_profile *block = cm_calloc((size_t)count, 2 * sizeof *block + sizeof(void *) + 1);
    if (!block)
        return false;
    const piece_occluder **firsts = (const piece_occluder **)(block + 2 * count);
    grid->side_profiles[0] = block + margin_of(grid);
    grid->side_profiles[1] = grid->side_profiles[0] + count;
    grid->pieces = firsts + margin_of(grid);
    grid->piece_places = (uint8_t *)(firsts + count) + margin_of(grid);
    return true;
}

bool occluder_grid_add_pieces(occluder_grid *grid, cm_region square, const chunk_pieces *pieces)
{
    if (!grid->air)
        return true;
    if (!grid->piece_places && !make_room_for_pieces(grid))
        return false;
    for (int32_t z = square.z; z < square.z + square.height; z++)
        for (int32_t x = square.x; x < square.x + square.width; x++)
            if (pieces->first[chunk_slot(x, z)])
                set_pieces(grid, x, z, pieces->first[chunk_slot(x, z)]);
    return true;
}
