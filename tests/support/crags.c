#include "crags.h"

#include "check.h"
#include "countryside.h"
#include "map/body.h"
#include "map/pieces.h"
#include "scene.h"

#include <math.h>
#include <stdlib.h>

static cm_error error;

#define ONE_OF(d, choices) ((choices)[dice_bits(d) % COUNT_OF(choices)])

/* ---- Maps ---- */

typedef struct style {
    double step;    /* metres; every height is a whole number of these */
    double level;   /* the share of faces that are level */
    double clear;   /* the share of layers that are not opaque */
    double touches; /* the share that lie on the one beneath */
    int32_t most;   /* layers in a column */
} style;

/* Raises a face, which is in steps, to a level, to a plane, or anyhow. */
static void raise_face(dice *d, style style, int32_t face[4])
{
    int32_t highest = MAX(MAX(face[0], face[1]), MAX(face[2], face[3]));
    int32_t by = dice_int(d, 1, 2), rising = dice_int(d, 0, 3);
    bool level = dice_chance(d, style.level), ramp = dice_chance(d, 0.5);
    for (int c = 0; c < 4; c++)
        if (level)
            face[c] = highest + by;
        else if (ramp)
            face[c] += c == rising || c == (rising + 1) % 4 ? by : 0;
        else
            face[c] += dice_int(d, c == rising, 2);
}

static void fill_column(dice *d, style style, column *column)
{
    static const int clear[] = {CM_MATERIAL_GLASS, CM_MATERIAL_WATER, CM_MATERIAL_WATER,
                                CM_MATERIAL_FOLIAGE};
    static const int opaque[] = {CM_MATERIAL_SKYSTONE, CM_MATERIAL_SKYSTONE, CM_MATERIAL_SKYSTONE,
                                 CM_MATERIAL_STONE, CM_MATERIAL_LAVA};
    int32_t face[4] = {0};
    column->count = (size_t)dice_int(d, 0, style.most);
    for (size_t i = 0; i < column->count; i++) {
        cm_layer *layer = &column->layers[i];
        int type = dice_chance(d, style.clear) ? ONE_OF(d, clear) : ONE_OF(d, opaque);
        *layer = (cm_layer){0};
        layer_retype(layer, cm_map_material(NULL, type));
        if (!dice_chance(d, style.touches))
            raise_face(d, style, face);
        for (int c = 0; c < 4; c++)
            layer->bottom[c] = (float)(face[c] * style.step);
        raise_face(d, style, face);
        for (int c = 0; c < 4; c++)
            layer->top[c] = (float)(face[c] * style.step);
    }
}

static style random_style(dice *d)
{
    static const double steps[] = {0.25, 0.5, 1, 0.1, 0.3}, shares[] = {0, 0.2, 0.6, 1};
    style style;
    style.step = ONE_OF(d, steps);
    style.level = ONE_OF(d, shares);
    style.clear = ONE_OF(d, shares) * 0.8;
    style.touches = dice_real(d, 0.2, 0.9);
    style.most = dice_int(d, 1, 4);
    return style;
}

cm_map *crags(dice *d)
{
    int32_t longest = dice_chance(d, 0.15) ? 20 : 5;
    int32_t width = dice_int(d, 2, longest), height = dice_int(d, 2, longest);
    if (dice_chance(d, 0.2))
        return countryside_bare(d, width + 2, height + 2);
    cm_map *map = scene_empty(width, height);
    style style = random_style(d);
    column column;
    for (int32_t z = 0; z < height; z++)
        for (int32_t x = 0; x < width; x++) {
            fill_column(d, style, &column);
            if (longest > 5 && dice_chance(d, 0.7))
                column.count = MIN(column.count, 1);
            CHECK_OK(map_put_column(map, x, z, &column, &error));
        }
    return map;
}

static cm_surface any_column(dice *d, const cm_map *map)
{
    int32_t x = dice_int(d, 0, map->header.width - 1);
    return (cm_surface){x, dice_int(d, 0, map->header.height - 1), -1};
}

/* The map may refuse any of these. */
static void offer_records(dice *d, cm_map *map, int n)
{
    cm_surface door = any_column(d, map), unit = any_column(d, map), zone = any_column(d, map);
    double step = dice_chance(d, 0.7) ? 0.25 : 0.1, y = dice_int(d, 0, 10) * step;
    double height = dice_int(d, 1, 8) * step;
    int32_t form = dice_int(d, 0, 11);
    CHECK(scene_try_afloat(
              map, &error,
              "{kind: set_aperture, name: a%d, region: [%d,%d,1,%d], y: %g, height: %g, width: 1, "
              "closed: %s, carve: %s}",
              n, door.x, door.z, 1 + form % 2, y, height, form % 5 ? "true" : "false",
              form > 7 ? "true" : "false") <= CM_REFUSED);
    CHECK(scene_try_afloat(map, &error,
                           "{kind: place_unit, unit: u%d, at: '%d,%d', size: %d, team: %s, "
                           "max_slope: 9, step_ceiling: 1.5, detection: %s}",
                           n, unit.x, unit.z, form % 4 ? 2 : 1, form % 2 ? "red" : "blue",
                           form % 3 ? "VISUAL_CONTACT" : "HIDDEN") <= CM_REFUSED);
    CHECK(scene_try_afloat(map, &error,
                           "{kind: set_zone, name: z%d, polygon: [[%d,%d], [%d,%d], [%d,%d]], "
                           "bottom: %g, top: %g, opacity: %g}",
                           n, zone.x - 1, zone.z, zone.x + 3, zone.z, zone.x, zone.z + 3, y,
                           y + 3 * height, form % 4 * 0.1) <= CM_REFUSED);
}

void crags_furnish(dice *d, cm_map *map)
{
    if (dice_chance(d, 0.3))
        scene_apply(map, "{kind: set_rules, cell: %g}", dice_chance(d, 0.5) ? 0.7 : 2.0);
    for (int n = dice_int(d, 1, 4); n--;)
        offer_records(d, map, n);
}

void crags_choose_unit_rules(dice *d, cm_map *map)
{
    const char *cover = dice_chance(d, 0.7) ? "true" : "false";
    scene_apply(map, "{kind: set_rules, units_cover: %s, units_block: %s}", cover,
                dice_chance(d, 0.5) ? "true" : "false");
}

void crags_crowd(dice *d, cm_map *map)
{
    cm_error error;
    crags_choose_unit_rules(d, map);
    for (int n = 2 + map->header.width * map->header.height / 8; n--;) {
        int x = dice_int(d, 0, map->header.width - 1), z = dice_int(d, 0, map->header.height - 1);
        int layer = dice_int(d, -1, 0), size = dice_chance(d, 0.3) ? 2 : 1;
        CHECK(scene_try_afloat(map, &error,
                               "{kind: place_unit, unit: crowd %d, at: '%d,%d:%d', size: %d, "
                               "height: %g, eye: 0.5, max_slope: 100}",
                               n, x, z, layer, size, dice_int(d, 2, 10) / 4.0) <= CM_REFUSED);
    }
}

/* ---- Panels ---- */

/* Lines that start from few points, and have few heights, meet in every way. */
typedef struct panel_style {
    double grid; /* columns */
    cm_point hubs[3];
    double heights[5];
} panel_style;

/* Mostly on the map, or its edge. */
static cm_point plan_point(dice *d, const cm_map *map, double grid)
{
    double x = cm_snap(dice_real(d, -0.2, map->header.width + 0.2), grid);
    return (cm_point){x, 0, cm_snap(dice_real(d, -0.2, map->header.height + 0.2), grid)};
}

static panel_style random_panel_style(dice *d, const cm_map *map)
{
    static const double grids[] = {1, 1, 1, 0.5, 0.5, 0.25, 1.0 / CM_LINE_GRID};
    panel_style style = {.grid = ONE_OF(d, grids)};
    for (size_t i = 0; i < COUNT_OF(style.hubs); i++)
        style.hubs[i] = plan_point(d, map, style.grid);
    for (size_t i = 0; i < COUNT_OF(style.heights); i++) {
        cm_point hub = ONE_OF(d, style.hubs);
        stack stack = map_column(map, (int32_t)hub.x, (int32_t)hub.z);
        const cm_layer *layer = stack.count ? &stack.layers[dice_bits(d) % stack.count] : NULL;
        const float *face = !layer ? NULL : dice_chance(d, 0.7) ? layer->top : layer->bottom;
        style.heights[i] = face && i > 1 ? face[dice_int(d, 0, 3)] : dice_int(d, 0, 12) / 2.0;
    }
    return style;
}

static cm_point panel_end(dice *d, const cm_map *map, const panel_style *style, cm_point from)
{
    cm_point to = dice_chance(d, 0.3) ? ONE_OF(d, style->hubs) : plan_point(d, map, style->grid);
    switch (dice_int(d, 0, 6)) {
    case 3: /* far off the map, so that its numbers are as large as can be */
        to.x = dice_int(d, -15000000, 15000000) / (double)CM_LINE_GRID;
        to.z = dice_int(d, -15000000, 15000000) / (double)CM_LINE_GRID;
        return to;
    case 0:
        return (cm_point){from.x, 0, to.z};
    case 1:
        return (cm_point){to.x, 0, from.z};
    case 2:
        return (cm_point){to.x, 0, from.z + (to.z < from.z ? -1 : 1) * fabs(to.x - from.x)};
    default:
        return to;
    }
}

/* Any of them may be refused. */
static void offer_panel(dice *d, const panel_style *style, cm_point from, cm_point to, cm_map *map)
{
    static const char *const types[] = {"brick", "brick",   "brick", "brick",
                                        "glass", "foliage", "mesh"};
    double one = ONE_OF(d, style->heights), other = ONE_OF(d, style->heights);
    double low = MIN(one, other), high = one == other ? low + 1 : MAX(one, other);
    int32_t form = dice_int(d, 0, 11), name = dice_int(d, 0, 99);
    char keys[200];
    if (form < 2)
        snprintf(keys, sizeof keys, "set_panel, clip: true, type: %s, height: %.17g",
                 ONE_OF(d, types), high - low);
    else if (form < 8)
        snprintf(keys, sizeof keys,
                 "set_panel, clip: true, type: %s, bottom: %.17g, top: %.17g, name: p%d",
                 ONE_OF(d, types), low, high, name);
    else if (form < 11)
        snprintf(
            keys, sizeof keys,
            "set_aperture, clip: true, name: d%d, y: %.17g, height: %.17g, carve: true, closed: %s",
            name, low, high - low, form < 10 ? "true" : "false");
    else
        snprintf(keys, sizeof keys, "remove_panel, bottom: %.17g, top: %.17g", low, high);
    CHECK(scene_try_afloat(map, &error, "{kind: %s, line: [[%.17g, %.17g], [%.17g, %.17g]]}", keys,
                           from.x, from.z, to.x, to.z) <= CM_INVALID);
}

/* Short walls along the sides of columns, so that rays between centres meet many joints. */
static void offer_maze(dice *d, const cm_map *model, panel_style *style, int way, cm_map *map)
{
    style->heights[0] = style->heights[1] = 0;
    for (int32_t n = MIN(model->header.width * model->header.height, 30); n--;) {
        cm_point from = plan_point(d, model, 1), to = from;
        double *moved = dice_chance(d, 0.5) ? &to.x : &to.z;
        *moved += dice_int(d, 1, 3);
        offer_panel(d, style, turned_point(model, way, from), turned_point(model, way, to), map);
    }
}

void crags_add_panels(dice *d, const cm_map *model, int way, cm_map *map)
{
    panel_style style = random_panel_style(d, model);
    cm_point from = style.hubs[0], to = style.hubs[1];
    CHECK(scene_try_afloat(map, &error,
                           "{kind: set_material, name: mesh, porous: true, opacity: 0.5}") <=
          CM_INVALID);
    if (dice_chance(d, 0.25)) {
        offer_maze(d, model, &style, way, map);
        return;
    }
    for (int n = dice_int(d, 2, 8); n--;) {
        offer_panel(d, &style, turned_point(model, way, from), turned_point(model, way, to), map);
        if (dice_chance(d, 0.25))
            continue;
        from = dice_chance(d, 0.5) && fabs(to.x) + fabs(to.z) < 100 ? to : ONE_OF(d, style.hubs);
        to = panel_end(d, model, &style, from);
    }
}

/* ---- Rays ---- */

static cm_point on_box(dice *d, cm_region region, double low, double high)
{
    cm_point point;
    point.x = region.x + dice_int(d, 0, 2 * region.width) / 2.0;
    point.z = region.z + dice_int(d, 0, 2 * region.height) / 2.0;
    point.y = dice_chance(d, 0.5) ? low : high;
    return point;
}

/* A corner of a face, or its centre, or the middle of a side or of a ridge. */
static cm_point on_face(dice *d, cm_surface at, const float face[4])
{
    int32_t parts = 1 << dice_int(d, 0, 2);
    double east = dice_int(d, 0, parts) / (double)parts;
    double south = dice_int(d, 0, parts) / (double)parts;
    return (cm_point){at.x + east, cm_face_height(face, east, south), at.z + south};
}

/* A corner of a piece near a column, or the middle of an edge or of the whole. */
static bool on_piece(dice *d, const cm_map *map, cm_surface at, cm_point *point)
{
    static const double shares[] = {0, 0, 1, 1, 0.5};
    int32_t count = 0;
    piece chosen = {0};
    for (pieces near =
             pieces_touching(map, region_grown((cm_region){at.x, at.z, 1, 1}, 1), SOLID_PIECES);
         next_piece(&near);)
        if (dice_int(d, 0, count++) == 0)
            chosen = near.found;
    if (!count)
        return false;
    cm_line ends = line_ends(&chosen.line);
    double along = ONE_OF(d, shares), up = dice_int(d, 0, 2) / 2.0;
    *point = (cm_point){ends.from.x + along * (ends.to.x - ends.from.x),
                        chosen.bottom + up * ((double)chosen.top - chosen.bottom),
                        ends.from.z + along * (ends.to.z - ends.from.z)};
    return true;
}

static cm_point landmark(dice *d, const cm_map *map, cm_surface at)
{
    cm_point point;
    if (map_has_pieces(map) && dice_chance(d, 0.85) && on_piece(d, map, at, &point))
        return point;
    const cm_aperture *door = cm_map_aperture(map, dice_bits(d) % 16);
    const cm_token *unit = cm_map_token(map, dice_bits(d) % 12);
    stack stack = map_column(map, at.x, at.z);
    if (door)
        return on_box(d, door->region, (float)door->y, (float)(door->y + door->height));
    if (unit) {
        body_box box = unit_box(map, (const token *)unit);
        return on_box(d, box.region, box.low, box.high);
    }
    if (!stack.count)
        return on_box(d, (cm_region){at.x, at.z, 1, 1}, 0.5, 1);
    const cm_layer *layer = &stack.layers[dice_bits(d) % stack.count];
    return on_face(d, at, dice_chance(d, 0.65) ? layer->top : layer->bottom);
}

static cm_point eye_over(dice *d, const cm_map *map, cm_surface at)
{
    stack stack = map_column(map, at.x, at.z);
    double y = stack.count ? face_centre(stack.layers[dice_bits(d) % stack.count].top) : 0;
    return (cm_point){at.x + 0.5, y + dice_int(d, 0, 6) / 4.0, at.z + 0.5};
}

static cm_point anywhere(dice *d, const cm_map *map)
{
    cm_point point;
    point.x = dice_real(d, -1, map->header.width + 1);
    point.y = dice_real(d, -0.5, 6);
    point.z = dice_real(d, -1, map->header.height + 1);
    return point;
}

static cm_point beyond(cm_point from, cm_point to, double share)
{
    return (cm_point){to.x + (to.x - from.x) * share, to.y + (to.y - from.y) * share,
                      to.z + (to.z - from.z) * share};
}

static ray_ends lengthened(dice *d, cm_point from, cm_point to)
{
    static const double shares[] = {0, 0, 0.125, 0.5, 1, 2};
    cm_point start = beyond(to, from, ONE_OF(d, shares));
    return (ray_ends){start, beyond(from, to, ONE_OF(d, shares))};
}

/* Often level, upright, or along a side or a diagonal. */
static cm_point a_step_from(dice *d, cm_point point)
{
    static const double steps[] = {0, 0, 0, 0.5, -0.5, 0.5, -0.5, 0.25, -1};
    point.x += ONE_OF(d, steps);
    point.y += ONE_OF(d, steps);
    point.z += ONE_OF(d, steps);
    return point;
}

static ray_ends aimed_ray(dice *d, const cm_map *map)
{
    cm_surface at = any_column(d, map), other = any_column(d, map);
    cm_point mark = landmark(d, map, at), eye = eye_over(d, map, other);
    switch (dice_int(d, 0, 9)) {
    case 0:
        mark = anywhere(d, map);
        return (ray_ends){mark, anywhere(d, map)};
    case 1:
    case 2:
        return (ray_ends){eye, eye_over(d, map, at)};
    case 3:
        return lengthened(d, eye, mark);
    case 4:
        return lengthened(d, mark, landmark(d, map, other));
    case 5:
    case 6:
        return lengthened(d, mark, landmark(d, map, at));
    default:
        return lengthened(d, a_step_from(d, mark), mark);
    }
}

ray_ends crags_ray(dice *d, const cm_map *map)
{
    ray_ends ray = aimed_ray(d, map);
    double *coordinates[] = {&ray.from.x, &ray.from.y, &ray.from.z, &ray.to.y};
    double *nudged = ONE_OF(d, coordinates);
    if (dice_chance(d, 0.15))
        *nudged = nextafter(*nudged, dice_chance(d, 0.5) ? INFINITY : -INFINITY);
    return ray;
}

/* ---- Turning ---- */

cm_point turned_point(const cm_map *map, int way, cm_point point)
{
    int32_t sides[2] = {map->header.height, map->header.width};
    if (way & 1)
        point.x = map->header.width - point.x;
    for (int turn = 0; turn < way / 2; turn++)
        point = (cm_point){sides[turn % 2] - point.z, point.y, point.x};
    return point;
}

cm_map *turned_map(const cm_map *map, int way)
{
    int32_t width = map->header.width, height = map->header.height;
    cm_map *turned = way & 2 ? scene_empty(height, width) : scene_empty(width, height);
    column column;
    for (int32_t z = 0; z < height; z++)
        for (int32_t x = 0; x < width; x++) {
            cm_point to = turned_point(map, way, (cm_point){x + 0.5, 0, z + 0.5});
            column_copy(&column, map_column(map, x, z));
            for (size_t i = 0; i < column.count; i++) {
                if (way & 1)
                    cm_layer_mirror(&column.layers[i]);
                cm_layer_turn(&column.layers[i], way / 2);
            }
            CHECK_OK(map_put_column(turned, (int32_t)to.x, (int32_t)to.z, &column, &error));
        }
    return turned;
}

/* ---- Asking ---- */

const char *ray_text(ray_ends ray)
{
    static char text[200];
    snprintf(text, sizeof text, "%.17g,%.17g,%.17g to %.17g,%.17g,%.17g", ray.from.x, ray.from.y,
             ray.from.z, ray.to.x, ray.to.y, ray.to.z);
    return text;
}

cm_tracer *tracer_for(const cm_map *map)
{
    cm_tracer *tracer;
    CHECK_OK(cm_tracer_new(map, &tracer, &error));
    return tracer;
}

double seen_both_ways(cm_tracer *tracer, ray_ends ray)
{
    double there, back;
    CHECK_OK(cm_tracer_ray(tracer, ray.from, ray.to, &there, &error));
    CHECK_OK(cm_tracer_ray(tracer, ray.to, ray.from, &back, &error));
    if (there != back)
        FAIL("%s gives %.17g, and %.17g the other way", ray_text(ray), there, back);
    return there;
}

uint64_t effort(uint64_t usual)
{
    const char *factor = getenv("TEST_EFFORT");
    return factor ? usual * strtoull(factor, NULL, 10) : usual;
}

uint64_t ray_effort(uint64_t usual)
{
    return effort(FAST_PATH(FAST_RAY_NARROW_PHASE) ? usual : usual / 30 + 1);
}
