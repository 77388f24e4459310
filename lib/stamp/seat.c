/* How a template meets the ground: its height, the levelling, and the apron round it.
 *
 * The apron is the least earthwork that keeps walkable ground walkable. Each corner has a leeway,
 * the farthest that it may be from the level: 0 under the template, growing by the steepest
 * walkable rise along each side of a column. Only corners beyond their leeway move, and only they
 * pass it on, so the work ends where the bank meets the land. Cliffs are left as cliffs. */
#include "base/number.h"
#include "stamp/site.h"

#include <math.h>
#include <stdlib.h>

/* The most that the default walker can take. Any gentler bank would chase a hill to its top. */
#define APRON_SLOPE 1.0 /* rise over run */
#define APRON_STEP 1.0  /* metres, from one column to the next */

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

static bool is_paving(const site *site, const cm_layer *layer, const float under[4],
                      const float ground[4])
{
    return is_solid(site->map, layer) && face_under(layer->bottom, under) &&
           face_centre(layer->top) - face_centre(ground) <= THICKEST_PAVING + SLACK;
}

int paving_index(const site *site, stack layers)
{
    int ground = ground_index(site->map, layers), base = MAX(ground, 0), top = base;
    if (!site->spares_paving || !layers.count ||
        (ground < 0 &&
         (!is_solid(site->map, layers.layers) || face_highest(layers.layers->bottom) > 0)))
        return -1;
    while (
        top + 1 < (int)layers.count &&
        is_paving(site, &layers.layers[top + 1], layers.layers[top].top, layers.layers[base].top))
        top++;
    const float *face = layers.layers[top].top;
    bool off_level = site->has_level && (face_highest(face) > site->y + SLACK ||
                                         face_lowest(face) < site->y - DEEPEST_PLINTH - SLACK);
    return top == ground || off_level ? -1 : top;
}

/* NULL if the column has none. */
static const float *paving_top(const site *site, int32_t x, int32_t z)
{
    stack layers = map_column(site->map, x, z);
    int index = paving_index(site, layers);
    return index < 0 ? NULL : layers.layers[index].top;
}

void seat_datum(const site *site, int32_t x, int32_t z, float datum[4])
{
    const float *ground = site->seat == CM_SEAT_FOLLOW ? paving_top(site, x, z) : NULL;
    if (site->seat == CM_SEAT_FOLLOW && !ground)
        ground = ground_top(site->map, x, z);
    for (int corner = 0; corner < 4; corner++)
        datum[corner] = (float)(site->y + (ground ? ground[corner] : 0));
}

/* Paving is not cut, so its highest point settles the level. Otherwise that is the mean of the
 * ground, or 0 if there is none. */
static double usual_level(const site *site, double step)
{
    double sum = 0, count = 0, paved = -INFINITY;
    for (const plot *plot = site->plots.items; plot < vec_end(&site->plots); plot++) {
        const float *top = ground_top(site->map, plot->x, plot->z);
        const float *paving = paving_top(site, plot->x, plot->z);
        sum += top ? face_centre(top) : 0;
        count += top != NULL;
        paved = paving ? fmax(paved, face_highest(paving)) : paved;
    }
    return paved >= 0 ? paved : cm_snap(count > 0 ? sum / count : 0, step);
}

static bool has_roof_at_level(const site *site, const plot *plot)
{
    stack layers = map_column(site->map, plot->x, plot->z);
    int below = MAX(ground_index(site->map, layers), paving_index(site, layers));
    for (const cm_layer *layer = layers.layers + below + 1; layer < layers.layers + layers.count;
         layer++)
        if (is_solid(site->map, layer) && fabs(face_highest(layer->top) - site->y) < NEAR_A_ROOF)
            return true;
    return false;
}

/* Whether the height given is that of a roof or an upper floor. Since `replace` may be meant to
 * clear it away, the whole template must then be on it. */
static bool is_on_roof(const site *site)
{
    size_t roofed = 0;
    for (size_t i = 0; i < site->plots.count; i++)
        roofed += has_roof_at_level(site, &site->plots.items[i]);
    return roofed && (!site->replace || roofed == site->plots.count);
}

/* The apron stops at its limit, at water, and at whatever has been built. */
static bool may_grade(const site *site, const plot *plot)
{
    if (keymap_get(&site->plot_at, column_key(plot->x, plot->z)) != KEYMAP_ABSENT)
        return true;
    stack layers = map_column(site->map, plot->x, plot->z);
    return plot->distance <= site_outermost(site)->settings.apron &&
           ground_index(site->map, layers) == (int)layers.count - 1;
}

static void note_step(site *site, const plot *beside, double step)
{
    if (step <= site->apron_step)
        return;
    site->apron_step = step;
    site->apron_step_at = (offset){beside->x, beside->z};
}

/* Plots whose leeway has shrunk since their neighbours last heard of it. */
typedef VEC(size_t) plot_queue;

static bool must_move(const site *site, float height, double leeway)
{
    return fabs(height - site->y) > leeway;
}

static void spread_along_sides(const site *site, plot *plot, const float top[4])
{
    double rise = APRON_SLOPE * site->draft->rules->cell;
    for (int pass = 0; pass < 3; pass++)
        for (int side = 0; side < 4; side++) {
            int next = (side + 1) & 3;
            if (fabs((double)top[side] - top[next]) > rise)
                continue;
            plot->leeway[side] = fmin(plot->leeway[side], plot->leeway[next] + rise);
            plot->leeway[next] = fmin(plot->leeway[next], plot->leeway[side] + rise);
        }
}

static cm_status narrow_leeway(site *site, plot_queue *queue, plot outer, int corner, double leeway)
{
    size_t index = keymap_get(&site->plot_at, column_key(outer.x, outer.z));
    if (index == KEYMAP_ABSENT) {
        index = site->plots.count;
        for (int i = 0; i < 4; i++)
            outer.leeway[i] = INFINITY;
        if (!keymap_put(&site->plot_at, column_key(outer.x, outer.z), index) ||
            !vec_push(&site->plots, outer))
            return fail_memory(site->error);
    }
    plot *found = &site->plots.items[index];
    if (leeway >= found->leeway[corner])
        return CM_OK;
    found->leeway[corner] = leeway;
    found->distance = MIN(found->distance, outer.distance);
    if (found->waiting)
        return CM_OK;
    found->waiting = true;
    return vec_push(queue, index) ? CM_OK : fail_memory(site->error);
}

/* Takes along the other columns that meet at a corner, so that no step between them grows. */
static cm_status spread_round_corner(site *site, plot_queue *queue, const plot *inner, int corner,
                                     float height)
{
    static const offset corners[4] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    for (int theirs = 0; theirs < 4; theirs++) {
        plot outer = {.x = inner->x + corners[corner].x - corners[theirs].x,
                      .z = inner->z + corners[corner].z - corners[theirs].z,
                      .distance = inner->distance + 1};
        const float *top = theirs == corner ? NULL : ground_top(site->map, outer.x, outer.z);
        if (!top)
            continue;
        double step = fabs((double)top[theirs] - height), leeway = inner->leeway[corner] + step;
        if (step > APRON_STEP || !must_move(site, top[theirs], leeway))
            continue;
        if (may_grade(site, &outer))
            TRY(narrow_leeway(site, queue, outer, theirs, leeway));
        else
            note_step(site, &outer, fabs(top[theirs] - site->y) - leeway);
    }
    return CM_OK;
}

static cm_status spread_from(site *site, plot_queue *queue, size_t index)
{
    plot *found = &site->plots.items[index];
    const float *top = ground_top(site->map, found->x, found->z);
    if (!top || paving_top(site, found->x, found->z))
        return CM_OK;
    found->waiting = false;
    spread_along_sides(site, found, top);
    plot inner = *found; /* the plots move as they grow */
    for (int corner = 0; corner < 4; corner++)
        if (must_move(site, top[corner], inner.leeway[corner]))
            TRY(spread_round_corner(site, queue, &inner, corner, top[corner]));
    return CM_OK;
}

static cm_status spread_apron(site *site)
{
    plot_queue queue = {0};
    cm_status status = CM_OK;
    for (size_t i = 0, built = site->plots.count; i < built && status == CM_OK; i++)
        status = spread_from(site, &queue, i);
    for (size_t i = 0; i < queue.count && status == CM_OK; i++)
        status = spread_from(site, &queue, queue.items[i]);
    free(queue.items);
    return status;
}

cm_status seat_site(site *site)
{
    const blueprint *outermost = site_outermost(site);
    double step = snap_step(site, outermost);
    site->has_level =
        site->seat == CM_SEAT_LEVEL && !(isnan(site->options.y) && isnan(outermost->settings.y));
    site->spares_paving = site->has_level || !site->replace;
    if (!isnan(site->options.y))
        site->y = site->options.y;
    else if (!isnan(outermost->settings.y))
        site->y = cm_snap(outermost->settings.y, step);
    else if (site->seat == CM_SEAT_LEVEL && site->plots.count == 0)
        site->seat = CM_SEAT_FOLLOW; /* there is nothing to level for */
    else if (site->seat == CM_SEAT_LEVEL)
        site->y = usual_level(site, step);
    if (site->has_level && is_on_roof(site))
        site->seat = CM_SEAT_ABSOLUTE;
    if (site->seat != CM_SEAT_LEVEL)
        return CM_OK;

    site->has_level = true;
    if (site->y < 0 || site->y > site->map->header.vertical_bounds)
        return fail(site->error, CM_REFUSED, "%s: the ground cannot be levelled outside 0 to %d",
                    outermost->path, site->map->header.vertical_bounds);
    TRY(spread_apron(site));
    if (site->apron_step > APRON_STEP && outermost->settings.apron > 0)
        site_notify(site, "%s: the apron stops short of %d,%d, and leaves a step of %s m there",
                    outermost->path, site->apron_step_at.x, site->apron_step_at.z,
                    FLOAT((float)site->apron_step));
    return CM_OK;
}

/* Topsoil thickens where the ground is raised, and sinks whole where it is cut. */
static cm_layer graded_soil(const site *site, const plot *plot, cm_layer soil, bool lowest)
{
    for (int corner = 0; corner < 4; corner++) {
        double room = plot->leeway[corner], was = soil.top[corner];
        float top = (float)fmin(fmax(was, site->y - room), site->y + room);
        if (top < was) {
            double sunk = lowest ? top : fmax(top - (was - soil.bottom[corner]), 0);
            soil.bottom[corner] = MIN(soil.bottom[corner], (float)sunk);
        }
        soil.top[corner] = top;
    }
    return soil;
}

bool grade_ground(const site *site, const plot *plot, column *column)
{
    int ground = ground_index(site->map, column_stack(column));
    if (ground < 0)
        return true;
    cm_layer soil = graded_soil(site, plot, column->layers[ground], ground == 0);
    for (int i = 0; i < ground; i++)
        if (!material_of(site->map, &column->layers[i])->natural &&
            !face_under(column->layers[i].top, soil.bottom) && !(site->replace && plot->count > 0))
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
