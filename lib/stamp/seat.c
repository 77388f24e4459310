/* How a template meets the ground: its height, the levelling, and the apron round it.
 *
 * The apron is the least earthwork that keeps walkable ground walkable. Each corner has a
 * `max_offset`, the farthest in metres that it may be from the level: 0 under the template, growing
 * by the steepest walkable rise along each side of a column. These are shortest distances, found by
 * relaxation with a queue (Bellman-Ford). Only corners beyond their offset move, and only they pass
 * it on, so the work ends where the bank meets the land. Cliffs are left as cliffs. */
#include "base/number.h"
#include "map/crossing.h"
#include "map/pieces.h"
#include "stamp/stamper.h"

#include <math.h>

/* The most that the default walker can take. Any gentler bank would chase a hill to its top. */
static const cm_walker apron_walker = DEFAULT_WALKER;
#define APRON_STEP two_way_rise(&apron_walker) /* metres, from one column to the next */

#define THICKEST_PAVING 0.5 /* metres; anything built that is thicker is a structure */
#define DEEPEST_PLINTH 1.0  /* by which paving may be made up to the level */
#define NEAR_A_ROOF 0.25

int ground_index(const cm_map *map, stack layers)
{
    int index = (int)layers.count - 1;
    while (index >= 0 && !material_of(map, &layers.layers[index])->natural)
        index--;
    return index;
}

/* NULL if the column has no ground. */
static const float *ground_top(const cm_map *map, int32_t x, int32_t z)
{
    stack layers = map_column(map, x, z);
    int index = ground_index(map, layers);
    return index < 0 ? NULL : layers.layers[index].top;
}

static bool is_paving(const stamper *stamper, const cm_layer *layer, const float under[4],
                      const float ground[4])
{
    return is_solid(stamper->map, layer) && face_under(layer->bottom, under) &&
           face_centre(layer->top) - face_centre(ground) <= THICKEST_PAVING + SLACK;
}

int floor_nearest(const cm_map *map, stack layers, double y)
{
    int best = -1;
    double least = INFINITY;
    for (size_t i = 0; i < layers.count; i++) {
        const cm_layer *layer = &layers.layers[i], *above = stack_above(layers, i);
        double distance = fabs(face_centre(layer->top) - y);
        bool covered = above && is_solid(map, above) && faces_equal(layer->top, above->bottom);
        if (!covered && distance < least) {
            best = (int)i;
            least = distance;
        }
    }
    return best;
}

int paving_index(const stamper *stamper, stack layers)
{
    int ground = ground_index(stamper->map, layers), base = MAX(ground, 0), top = base;
    if (!stamper->spares_paving || !layers.count ||
        (ground < 0 &&
         (!is_solid(stamper->map, layers.layers) || face_highest(layers.layers->bottom) > 0)))
        return -1;
    while (top + 1 < (int)layers.count &&
           is_paving(stamper, &layers.layers[top + 1], layers.layers[top].top,
                     layers.layers[base].top))
        top++;
    const float *face = layers.layers[top].top;
    bool off_level =
        stamper->has_level && (face_highest(face) > stamper->y + SLACK ||
                               face_lowest(face) < stamper->y - DEEPEST_PLINTH - SLACK);
    return top == ground || off_level ? -1 : top;
}

/* NULL if the column has none. */
static const float *paving_top(const stamper *stamper, int32_t x, int32_t z)
{
    stack layers = map_column(stamper->map, x, z);
    int index = paving_index(stamper, layers);
    return index < 0 ? NULL : layers.layers[index].top;
}

void seat_datum(const stamper *stamper, int32_t x, int32_t z, float datum[4])
{
    const float *ground = stamper->seat == CM_SEAT_FOLLOW ? paving_top(stamper, x, z) : NULL;
    if (stamper->seat == CM_SEAT_FOLLOW && !ground)
        ground = ground_top(stamper->map, x, z);
    for (int corner = 0; corner < 4; corner++)
        datum[corner] = (float)(stamper->y + (ground ? ground[corner] : 0));
}

height_range seat_datum_along(const stamper *stamper, const clipped_line *part)
{
    height_range highest = {-INFINITY, -INFINITY};
    cm_region beside = columns_beside(stamper->map, part);
    for (store_cursor at = cursor_over(&stamper->map->store, beside); cursor_next(&at);) {
        float datum[4];
        seat_datum(stamper, at.x, at.z, datum);
        height_range along = face_along(datum, at.x, at.z, part);
        highest = (height_range){fmax(highest.low, along.low), fmax(highest.high, along.high)};
    }
    return highest;
}

/* Paving is not cut, so its highest point settles the level. Otherwise that is the mean of the
 * ground, or 0 if there is none. */
static double usual_level(const stamper *stamper, double step)
{
    double sum = 0, count = 0, paved = -INFINITY;
    for (const stamp_column *target = stamper->columns.items; target < vec_end(&stamper->columns);
         target++) {
        const float *top = ground_top(stamper->map, target->x, target->z);
        const float *paving = paving_top(stamper, target->x, target->z);
        sum += top ? face_centre(top) : 0;
        count += top != NULL;
        paved = paving ? fmax(paved, face_highest(paving)) : paved;
    }
    return paved >= 0 ? paved : cm_snap(count > 0 ? sum / count : 0, step);
}

static bool has_roof_at_level(const stamper *stamper, const stamp_column *target)
{
    stack layers = map_column(stamper->map, target->x, target->z);
    int below = MAX(ground_index(stamper->map, layers), paving_index(stamper, layers));
    for (const cm_layer *layer = layers.layers + below + 1; layer < layers.layers + layers.count;
         layer++)
        if (is_solid(stamper->map, layer) &&
            fabs(face_highest(layer->top) - stamper->y) < NEAR_A_ROOF)
            return true;
    return false;
}

/* Whether the height given is that of a roof or an upper floor. Since `replace` may be meant to
 * clear it away, the whole template must then be on it. */
static bool is_on_roof(const stamper *stamper)
{
    size_t roofed = 0;
    for (size_t i = 0; i < stamper->columns.count; i++)
        roofed += has_roof_at_level(stamper, &stamper->columns.items[i]);
    return roofed && (!stamper->replace || roofed == stamper->columns.count);
}

static bool bears_panel(const cm_map *map, const stamp_column *target)
{
    pieces near = pieces_touching(map, (cm_region){target->x, target->z, 1, 1}, PANEL_PIECES);
    return next_piece(&near);
}

/* The apron stops at its limit, at water, and at whatever has been built. */
static bool may_grade(const stamper *stamper, const stamp_column *target)
{
    if (keymap_get(&stamper->column_index, column_key(target->x, target->z)) != KEYMAP_ABSENT)
        return true;
    stack layers = map_column(stamper->map, target->x, target->z);
    return target->distance <= outermost_file(stamper)->settings.apron &&
           ground_index(stamper->map, layers) == (int)layers.count - 1 &&
           !bears_panel(stamper->map, target);
}

static void note_step(stamper *stamper, const stamp_column *beside, double step)
{
    if (step <= stamper->apron_step)
        return;
    stamper->apron_step = step;
    stamper->apron_step_at = (cm_column){beside->x, beside->z};
}

/* Columns whose offsets have shrunk since they were last passed on. */
typedef VEC(size_t) column_queue;

static bool must_move(const stamper *stamper, float height, double max_offset)
{
    return fabs(height - stamper->y) > max_offset;
}

static void spread_along_sides(const stamper *stamper, stamp_column *target, const float top[4])
{
    double rise = apron_walker.max_slope * stamper->draft->rules->cell;
    for (int pass = 0; pass < 3; pass++)
        for (int side = 0; side < 4; side++) {
            int next = (side + 1) & 3;
            if (fabs((double)top[side] - top[next]) > rise)
                continue;
            target->max_offset[side] =
                fmin(target->max_offset[side], target->max_offset[next] + rise);
            target->max_offset[next] =
                fmin(target->max_offset[next], target->max_offset[side] + rise);
        }
}

static cm_status tighten_offset(stamper *stamper, column_queue *queue, stamp_column outer,
                                int corner, double max_offset)
{
    size_t index = keymap_get(&stamper->column_index, column_key(outer.x, outer.z));
    if (index == KEYMAP_ABSENT) {
        index = stamper->columns.count;
        for (int i = 0; i < 4; i++)
            outer.max_offset[i] = INFINITY;
        if (!keymap_put(&stamper->column_index, column_key(outer.x, outer.z), index) ||
            !vec_push(&stamper->columns, outer))
            return fail_memory(stamper->error);
    }
    stamp_column *found = &stamper->columns.items[index];
    if (max_offset >= found->max_offset[corner])
        return CM_OK;
    found->max_offset[corner] = max_offset;
    found->distance = MIN(found->distance, outer.distance);
    if (found->queued)
        return CM_OK;
    found->queued = true;
    return vec_push(queue, index) ? CM_OK : fail_memory(stamper->error);
}

/* Takes along the other columns that meet at a corner, so that no step between them grows. */
static cm_status spread_round_corner(stamper *stamper, column_queue *queue,
                                     const stamp_column *inner, int corner, float height)
{
    for (int theirs = 0; theirs < 4; theirs++) {
        stamp_column outer = {.x = inner->x + corner_dx(corner) - corner_dx(theirs),
                              .z = inner->z + corner_dz(corner) - corner_dz(theirs),
                              .distance = inner->distance + 1};
        const float *top = theirs == corner ? NULL : ground_top(stamper->map, outer.x, outer.z);
        if (!top)
            continue;
        double step = fabs((double)top[theirs] - height),
               max_offset = inner->max_offset[corner] + step;
        if (step > APRON_STEP || !must_move(stamper, top[theirs], max_offset))
            continue;
        if (may_grade(stamper, &outer))
            TRY(tighten_offset(stamper, queue, outer, theirs, max_offset));
        else
            note_step(stamper, &outer, fabs(top[theirs] - stamper->y) - max_offset);
    }
    return CM_OK;
}

static cm_status spread_from(stamper *stamper, column_queue *queue, size_t index)
{
    stamp_column *found = &stamper->columns.items[index];
    const float *top = ground_top(stamper->map, found->x, found->z);
    if (!top || paving_top(stamper, found->x, found->z))
        return CM_OK;
    found->queued = false;
    spread_along_sides(stamper, found, top);
    stamp_column inner = *found; /* the columns move as they grow */
    for (int corner = 0; corner < 4; corner++)
        if (must_move(stamper, top[corner], inner.max_offset[corner]))
            TRY(spread_round_corner(stamper, queue, &inner, corner, top[corner]));
    return CM_OK;
}

static cm_status spread_apron(stamper *stamper)
{
    column_queue queue = {0};
    cm_status status = CM_OK;
    for (size_t i = 0, built = stamper->columns.count; i < built && status == CM_OK; i++)
        status = spread_from(stamper, &queue, i);
    for (size_t i = 0; i < queue.count && status == CM_OK; i++)
        status = spread_from(stamper, &queue, queue.items[i]);
    cm_free(queue.items);
    return status;
}

cm_status seat_template(stamper *stamper)
{
    const template_file *outermost = outermost_file(stamper);
    double step = snap_step(stamper, outermost);
    stamper->has_level = stamper->seat == CM_SEAT_LEVEL &&
                         !(isnan(stamper->options.y) && isnan(outermost->settings.y));
    stamper->spares_paving = stamper->has_level || !stamper->replace;
    if (!isnan(stamper->options.y))
        stamper->y = stamper->options.y;
    else if (!isnan(outermost->settings.y))
        stamper->y = cm_snap(outermost->settings.y, step);
    else if (stamper->seat == CM_SEAT_LEVEL && stamper->columns.count == 0)
        stamper->seat = CM_SEAT_FOLLOW; /* there is nothing to level for */
    else if (stamper->seat == CM_SEAT_LEVEL)
        stamper->y = usual_level(stamper, step);
    if (stamper->has_level && is_on_roof(stamper))
        stamper->seat = CM_SEAT_ABSOLUTE;
    if (stamper->seat != CM_SEAT_LEVEL)
        return CM_OK;

    stamper->has_level = true;
    if (stamper->y < 0 || stamper->y > stamper->map->header.vertical_bounds)
        return fail(stamper->error, CM_REFUSED, "%s: the ground cannot be levelled outside 0 to %d",
                    outermost->path, stamper->map->header.vertical_bounds);
    TRY(spread_apron(stamper));
    if (stamper->apron_step > APRON_STEP && outermost->settings.apron > 0)
        stamp_notify(stamper, "%s: the apron stops short of %d,%d, and leaves a step of %s m there",
                     outermost->path, stamper->apron_step_at.x, stamper->apron_step_at.z,
                     FLOAT((float)stamper->apron_step));
    return CM_OK;
}

/* Topsoil thickens where the ground is raised, and sinks whole where it is cut. */
static cm_layer graded_soil(const stamper *stamper, const stamp_column *target, cm_layer soil,
                            bool lowest)
{
    for (int corner = 0; corner < 4; corner++) {
        double room = target->max_offset[corner], was = soil.top[corner];
        float top = (float)fmin(fmax(was, stamper->y - room), stamper->y + room);
        if (top < was) {
            double sunk = lowest ? top : fmax(top - (was - soil.bottom[corner]), 0);
            soil.bottom[corner] = MIN(soil.bottom[corner], (float)sunk);
        }
        soil.top[corner] = top;
    }
    return soil;
}

bool grade_ground(const stamper *stamper, const stamp_column *target, column *column)
{
    ASSERT(stamper->seat == CM_SEAT_LEVEL);
    int ground = ground_index(stamper->map, column_stack(column));
    if (ground < 0)
        return true;
    cm_layer soil = graded_soil(stamper, target, column->layers[ground], ground == 0);
    for (int i = 0; i < ground; i++)
        if (!material_of(stamper->map, &column->layers[i])->natural &&
            !face_under(column->layers[i].top, soil.bottom) &&
            !(stamper->replace && target->count > 0))
            return false;

    column->layers[ground] = soil;
    for (int i = ground; i >= 0; i--) {
        cm_layer *layer = &column->layers[i];
        for (int corner = 0; i < ground && corner < 4; corner++) {
            layer->top[corner] = MIN(layer->top[corner], soil.bottom[corner]);
            layer->bottom[corner] = MIN(layer->bottom[corner], soil.bottom[corner]);
        }
        if (!layer_has_volume(layer))
            column_remove(column, (size_t)i);
    }
    return true;
}
