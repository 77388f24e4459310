#include "sight/occluder_grid.h"

#include <stdlib.h>

enum {
    MAX_GRID_COLUMNS = 2200 * 2200, /* with the border */
    CLEAR = 1,                      /* the two bits of stratum 0 */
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

bool occluder_grid_init(occluder_grid *grid, const cm_header *header)
{
    /* A power of two, so that scaling is exact. */
    *grid = (occluder_grid){.scale = 256, .row = header->width + 2 * GRID_BORDER};
    while (header->vertical_bounds * grid->scale > SKY_LEVEL - 2)
        grid->scale /= 2;
    size_t count = (size_t)grid->row * (size_t)(header->height + 2 * GRID_BORDER);
    if (!FAST_PATH(FAST_RAY_BROAD_PHASE) || count > MAX_GRID_COLUMNS ||
        MAX(header->width, header->height) > GRID_MAX_SIDE)
        return true;
    column_profile *block = calloc(count, sizeof(column_profile) + 4 * sizeof(uint16_t));
    if (!block)
        return false;
    grid->limit = (cm_point){header->width, (SKY_LEVEL - 2) / grid->scale, header->height};
    grid->profiles = block + margin_of(grid);
    grid->air = (uint16_t *)(block + count) + margin_of(grid);
    grid->ground = grid->air + count;
    grid->pairs[0] = grid->ground + count;
    grid->pairs[1] = grid->pairs[0] + count;
    return true;
}

void occluder_grid_free(occluder_grid *grid)
{
    if (grid->profiles)
        free(grid->profiles - margin_of(grid));
}

static void set_air(occluder_grid *grid, ptrdiff_t at, uint16_t air)
{
    grid->air[at] = air;
    for (int axis = 0; axis < 2; axis++) {
        ptrdiff_t next = axis ? grid->row : 1;
        grid->pairs[axis][at] = MIN(air, grid->air[at + next]);
        grid->pairs[axis][at - next] = MIN(air, grid->air[at - next]);
    }
}

void occluder_grid_clear(occluder_grid *grid, cm_region region)
{
    for (int32_t z = region.z; grid->air && z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++) {
            ptrdiff_t at = z * grid->row + x;
            set_air(grid, at, 0);
            grid->ground[at] = 0;
            grid->profiles[at] = (column_profile){{0}};
        }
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

static unsigned kind_of(const occluder *occluder)
{
    if (occluder->effects & STOPS_RAY)
        return occluder->effects & GIVES_COVER ? COVER : 0;
    return occluder->effects & DIMS_RAY ? 0 : CLEAR | (occluder->effects & GIVES_COVER ? COVER : 0);
}

static column_profile profile_of(const occluder_grid *grid, occluder_span column)
{
    profile_builder builder = {.grid = grid};
    column_profile made = {{0}};
    for (const occluder *occluder = column.first; occluder < column.end; occluder++) {
        if (is_box(occluder))
            return made;
        fill_to(&builder, occluder->low, CLEAR);
        fill_to(&builder, occluder->core_low, 0);
        fill_to(&builder, occluder->core_high, kind_of(occluder));
        fill_to(&builder, occluder->high, 0);
    }
    fill_to(&builder, (float)(SKY_LEVEL / grid->scale), CLEAR);
    for (int i = 0; i < STRATA; i++) {
        uint64_t field = i == STRATA - 1     ? builder.kinds
                         : i < builder.count ? builder.ends[i]
                                             : SKY_LEVEL;
        made.words[i / 4] |= field << 16 * (i % 4);
    }
    return made;
}

void occluder_grid_set(occluder_grid *grid, int32_t x, int32_t z, occluder_span column)
{
    if (!grid->air)
        return;
    ASSERT(x >= 0 && x < grid->limit.x && z >= 0 && z < grid->limit.z);
    ptrdiff_t at = z * grid->row + x;
    float highest = 0, ground = 0;
    for (const occluder *occluder = column.first; occluder < column.end; occluder++) {
        highest = MAX(highest, occluder->high);
        if (occluder->core_low == 0 && kind_of(occluder) == COVER && !is_box(occluder))
            ground = occluder->core_high;
    }
    set_air(grid, at, (uint16_t)MAX(SKY_LEVEL - highest * grid->scale - 1, 0));
    grid->ground[at] = (uint16_t)MAX(ground * grid->scale - 1, 0);
    grid->profiles[at] = profile_of(grid, column);
}
