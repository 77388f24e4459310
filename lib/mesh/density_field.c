#include "mesh/density_field.h"

#define LEAST_STEP (1.0 / 16) /* metres; floats can still tell such levels apart at any height */
#define CLIFF_STEPS 6

static line_boundary boundary_at(const density_field *field, double height)
{
    int32_t level = (int32_t)(height / field->step);
    return (line_boundary){height, level_height(field, level) >= height ? level : level + 1};
}

/* Adds to the newest line, from the bottom up. A gap that holds no level closes. */
static bool add_solid(density_field *field, sample_line *line, double bottom, double top)
{
    line_boundary low = boundary_at(field, bottom), high = boundary_at(field, top);
    /* What holds no level grows down to one, or up from the floor, and so is never lost. */
    if (high.level == 0)
        high = (line_boundary){level_height(field, 0) + EDGE_MARGIN * field->step, 1};
    else if (low.level == high.level)
        low = (line_boundary){(high.level - 1) * field->step, high.level - 1};
    if (!vec_reserve(&field->boundaries, 2))
        return false;
    line_boundary *own = field->boundaries.items + line->first;
    if (!line->count || own[line->count - 1].level < low.level) {
        own[line->count] = low;
        line->count += 2;
    }
    own[line->count - 1] = high;
    field->boundaries.count = line->first + line->count;
    return true;
}

/* The next unbroken interval of a volume in a column, from layer *next up. Gives its lowest layer,
 * or NULL past the last. */
static const cm_layer *next_solid(const cm_map *map, stack layers, int volume, size_t *next,
                                  line_interval *solid)
{
    const cm_layer *lowest = NULL;
    for (; *next < layers.count; ++*next) {
        const cm_layer *layer = &layers.layers[*next];
        bool belongs = volume_of(map, layer) == volume;
        if (lowest && (!belongs || face_centre(layer->bottom) > solid->top))
            break;
        if (!belongs)
            continue;
        lowest = lowest ? lowest : layer;
        *solid = (line_interval){face_centre(lowest->bottom), face_centre(layer->top), true};
    }
    return lowest;
}

/* The highest interval of the volume, in the columns round x, z, whose top lies within `bank`. */
static line_interval water_beside(const density_field *field, int32_t x, int32_t z,
                                  line_interval bank)
{
    line_interval highest = {0}, water = {0};
    for (int i = 0; i < 9; i++) {
        stack layers = job_column(field->job, x + i % 3 - 1, z + i / 3 - 1);
        for (size_t next = 0; next_solid(field->job->map, layers, field->volume, &next, &water);)
            if (water.top > MAX(bank.bottom, highest.top) && water.top <= bank.top)
                highest = (line_interval){MAX(water.bottom, bank.bottom), water.top, true};
    }
    return highest;
}

/* The bottom of an interval of these layers, lowered where it is hidden or too thin. */
static double underside(const density_field *field, stack layers, const cm_layer *lowest,
                        line_interval solid)
{
    double bottom = solid.bottom;
    /* Water that lay exactly on its bed would flicker with it. */
    if (lowest > layers.layers && volume_of(field->job->map, lowest - 1) == OPAQUE_VOLUME &&
        face_centre(lowest[-1].top) == bottom)
        bottom -= field->step / 2;
    /* A pitched roof must share a level with its next column down, or it falls into strips. */
    double rise = (double)face_highest(lowest->bottom) - face_lowest(lowest->bottom);
    if (rise > 0)
        bottom = MIN(bottom, solid.top - MIN(rise, field->limit) - field->step);
    return MAX(bottom, 0);
}

/* A smoothed bank leans back from its water, which must run on into it to leave no gap. */
static bool load_line(density_field *field, int32_t x, int32_t z, sample_line *line)
{
    const cm_map *map = field->job->map;
    stack layers = job_column(field->job, x, z);
    line_interval solid = {0};
    const cm_layer *lowest;
    *line = (sample_line){.first = field->boundaries.count};
    for (size_t next = 0; (lowest = next_solid(map, layers, field->volume, &next, &solid));)
        if (!add_solid(field, line, underside(field, layers, lowest, solid), solid.top))
            return false;
    if (line->count || field->volume == OPAQUE_VOLUME)
        return true;
    line->borrowed = true;
    for (size_t next = 0; next_solid(map, layers, OPAQUE_VOLUME, &next, &solid);) {
        line_interval water = water_beside(field, x, z, solid);
        if (water.inside && !add_solid(field, line, water.bottom, water.top))
            return false;
    }
    return true;
}

bool density_load(density_field *field, const mesh_job *job, int volume)
{
    field->job = job;
    field->volume = volume;
    field->cell = job->map->rules->cell;
    field->step = MAX(field->cell / 2, LEAST_STEP);
    field->limit = CLIFF_STEPS * field->step;
    field->boundaries.count = 0;
    cm_region padded = region_grown(job->columns, DENSITY_PADDING);
    for (int32_t z = 0; z < padded.height; z++)
        for (int32_t x = 0; x < padded.width; x++)
            if (!load_line(field, padded.x + x, padded.z + z, &field->lines[z][x]))
                return false;
    return true;
}

line_interval density_interval(const density_field *field, int32_t x, int32_t z, double y)
{
    const sample_line *line = density_line(field, x, z);
    line_interval around = {-INFINITY, INFINITY, false};
    for (size_t i = 0; i < line->count; i++) {
        double height = field->boundaries.items[line->first + i].height;
        if (height >= y) {
            around.top = height;
            break;
        }
        around.bottom = height;
        around.inside = !around.inside;
    }
    return around;
}

static double density_at(const density_field *field, int32_t x, int32_t z, double y)
{
    line_interval around = density_interval(field, x, z, y);
    double distance = MIN(y - around.bottom, around.top - y);
    return (around.inside ? -1 : 1) * MIN(distance, field->limit);
}

void density_gradient(const density_field *field, int32_t x, int32_t z, double y,
                      double gradient[3])
{
    line_interval around = density_interval(field, x, z, y);
    double below = y - around.bottom, above = around.top - y, across = 2 * field->cell;
    gradient[0] = (density_at(field, x + 1, z, y) - density_at(field, x - 1, z, y)) / across;
    gradient[1] = MIN(below, above) >= field->limit   ? 0
                  : (above <= below) == around.inside ? 1
                                                      : -1;
    gradient[2] = (density_at(field, x, z + 1, y) - density_at(field, x, z - 1, y)) / across;
}
