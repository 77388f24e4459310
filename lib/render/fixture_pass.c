/* Draws the records that are fixed to the map: zones, doors, links and improvements. */
#include "base/hash.h"
#include "base/words.h"
#include "map/door_leaf.h"
#include "map/level_cut.h"
#include "map/zone.h"
#include "render/opening_shapes.h"
#include "render/passes.h"

#include <math.h>
#include <stdlib.h>

enum {
    LINK = 0x7FE8E0,
    IMPROVEMENT = 0xF3E6B8,
    PILLAGED = 0x5A4A44,
    HAZARD_ZONE = 0xFF6B4A,
    SMOKE_ZONE = 0xD5DAE2
};

#define REGION_LEAF 0.2 /* columns thick */
#define RUNG 0.3        /* metres between those of a ladder, and half its width */

/* ---- Zones ---- */

static uint32_t zone_colour(const cm_zone *zone)
{
    static const uint32_t colours[] = {0xFFB84D, 0xC58CFF, 0x5CE0B8, 0xFF8FB8, 0x8FC4FF};
    if (zone->hazard || zone->opacity > 0)
        return zone->hazard ? HAZARD_ZONE : SMOKE_ZONE;
    return colours[hash_text(0, zone->type) % COUNT_OF(colours)];
}

/* The highest top in a column that a zone applies to and the cutaway leaves; or NULL. */
static const float *zone_floor(const lod_grid *grid, const cm_zone *zone, stack stack, int32_t x,
                               int32_t z)
{
    for (size_t i = stack.count; i--;) {
        const float *top = stack.layers[i].top;
        double y = face_centre(top);
        bool buried = i + 1 < stack.count && faces_equal(top, stack.layers[i + 1].bottom);
        if (!buried && y * grid->y_scale <= grid->ceiling && zone_holds(zone, x, z, y))
            return top;
    }
    return NULL;
}

static void draw_zone_border(render_scene *scene, const cm_zone *zone, cm_region block,
                             const float *floor)
{
    int32_t stride = scene->grid.stride;
    screen_point corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = scene_project(scene, block.x + (i == CM_NE || i == CM_SE) * block.width,
                                   floor[i], block.z + (i >= CM_SE) * block.height);
    for (int side = 0; side < 4; side++)
        if (!cm_zone_covers(zone, block.x + side_dx(side) * stride,
                            block.z + side_dz(side) * stride))
            paint_line(&scene->canvas, corners[side], corners[(side + 1) & 3],
                       0.6 * scene->canvas.font_size,
                       (ink){colour_of(zone_colour(zone)), 0.95f, 0.25f, 0});
}

static void draw_puffs(render_scene *scene, const cm_zone *zone, cm_region block, double floor)
{
    double top = fmin(fmin(zone->top, floor + 3), scene->grid.ceiling / scene->grid.y_scale);
    double radius = block.width * scene->camera.scale * 0.75;
    uint64_t hash = column_key(block.x, block.z);
    for (int puff = 0; puff < 3; puff++) {
        hash = hash_add(hash, 1);
        screen_point at = scene_project(scene, block.x + block.width * hash_fraction(hash),
                                        floor + (top - floor) * (puff + 0.5) / 3,
                                        block.z + block.height * hash_fraction(hash << 24));
        at.depth += 0.5;
        paint_dot(&scene->canvas, at, radius,
                  (ink){dimmed(colour_of(SMOKE_ZONE), 0.75f + 0.125f * (float)puff),
                        (float)clamped(zone->opacity * 0.6, 0.08, 0.35), 0, (float)radius});
    }
}

static void draw_zone(render_scene *scene, const cm_zone *zone)
{
    const lod_grid *grid = &scene->grid;
    cm_region area = region_overlap(zone_extent(zone), grid->shown), all = grid->region;
    screen_point middle = {0};
    double count = 0;
    for (int32_t z = area.z; z < area.z + area.height; z += grid->stride)
        for (int32_t x = area.x; x < area.x + area.width; x += grid->stride) {
            int32_t i = (x - all.x) / grid->stride, j = (z - all.z) / grid->stride;
            const float *floor = zone_floor(grid, zone, lod_stack(grid, i, j), x, z);
            if (!floor)
                continue;
            cm_region block = lod_columns(grid, i, j);
            tint_face(scene, block, floor, (ink){colour_of(zone_colour(zone)), 0.25f, 0.06f, 0});
            draw_zone_border(scene, zone, (cm_region){x, z, block.width, block.height}, floor);
            if (zone->opacity > 0)
                draw_puffs(scene, zone, block, face_centre(floor));
            screen_point at = scene_project(scene, x + 0.5, face_centre(floor), z + 0.5);
            middle = shifted(middle, at.u, at.v);
            count++;
        }
    if (count > 0)
        add_label(&scene->labels,
                  (label_anchor){middle.u / count, middle.v / count, middle.v / count, true},
                  zone_colour(zone), "%s", zone->name);
}

/* ---- Doors ---- */

static bool shows_door(const lod_grid *grid, const cm_aperture *door)
{
    return !line_is_given(door->line) && !door->wall && !door->broken &&
           lod_shows(grid, door->region, door->y);
}

/* A closed door is a leaf across its opening, and an open one only a sill. A plan shows either
 * through the wall above. */
static void draw_door(render_scene *scene, const cm_aperture *door)
{
    cm_region at = region_overlap(door->region, scene->grid.shown);
    cm_point low = {at.x, door->y, at.z};
    cm_point high = {at.x + at.width, door->y + (door->closed ? door->height : 0.04),
                     at.z + at.height};
    cm_line leaf = door_leaf(scene->grid.map, door);
    if (leaf.from.z == leaf.to.z) {
        low.z += (at.height - REGION_LEAF) / 2;
        high.z = low.z + REGION_LEAF;
    } else {
        low.x += (at.width - REGION_LEAF) / 2;
        high.x = low.x + REGION_LEAF;
    }
    bool remembered = is_door_remembered(scene->grid.map, door);
    draw_box(scene, low, high, rgb_of(recalled_if(remembered, colour_of(door_paint(door)->colour))),
             scene->options.kind == CM_RENDER_PLAN ? 0.6f : 0);
}

/* ---- Links and improvements ---- */

/* One that is tagged so, climbs to the next column or through a hatch, and has its foot in view. */
static bool shows_ladder(const render_scene *scene, const cm_link *link)
{
    cm_position foot = link->from.y < link->to.y ? link->from : link->to;
    return same_text(link->tag, "ladder") && scene->options.pitch < 90 &&
           abs(link->from.x - link->to.x) + abs(link->from.z - link->to.z) <= 1 &&
           fabs(link->from.y - link->to.y) > 2 * RUNG &&
           lod_shows_column(&scene->grid, foot.x, foot.z, foot.y);
}

/* It stands in the lower column, clear of any wall on the side that it climbs. */
static void draw_ladder(render_scene *scene, const cm_link *link)
{
    const lod_grid *grid = &scene->grid;
    cm_position low = link->from.y < link->to.y ? link->from : link->to;
    cm_position high = link->from.y < link->to.y ? link->to : link->from;
    double cell = grid->map->rules->cell, out = MAX(0.5 - RUNG / cell, 0);
    double top = MIN(high.y + 3 * RUNG, grid->ceiling / grid->y_scale);
    int32_t dx = high.x - low.x, dz = high.z - low.z;
    double x = low.x + 0.5 + dx * out, z = low.z + 0.5 + dz * out;
    double east = dx ? 0 : RUNG / cell, south = dx ? RUNG / cell : 0;
    double radius = MAX(0.025 * scene->camera.scale / cell, 0.5);
    ink ink = {colour_of(LINK), 1, 0.2f, 0};
    for (int hand = -1; hand <= 1; hand += 2)
        paint_line(&scene->canvas, scene_project(scene, x + hand * east, low.y, z + hand * south),
                   scene_project(scene, x + hand * east, top, z + hand * south), radius, ink);
    for (int rung = 1; low.y + rung * RUNG < MIN(top, high.y + RUNG); rung++)
        paint_line(&scene->canvas, scene_project(scene, x - east, low.y + rung * RUNG, z - south),
                   scene_project(scene, x + east, low.y + rung * RUNG, z + south), radius * 0.8,
                   ink);
}

static bool shows_link(const lod_grid *grid, const cm_link *link)
{
    return lod_shows_column(grid, link->from.x, link->from.z, link->from.y) &&
           lod_shows_column(grid, link->to.x, link->to.z, link->to.y);
}

static void draw_link(render_scene *scene, const cm_link *link)
{
    cm_position a = link->from, b = link->to;
    screen_point from = scene_project(scene, a.x + 0.5, a.y + 0.2, a.z + 0.5);
    screen_point to = scene_project(scene, b.x + 0.5, b.y + 0.2, b.z + 0.5);
    ink ink = {colour_of(LINK), 1, 0.35f, 0};
    paint_line(&scene->canvas, from, to, 0.6 * scene->canvas.font_size, ink);
    paint_dot(&scene->canvas, to, 2 * scene->canvas.font_size, ink);
    if (!link->one_way)
        paint_dot(&scene->canvas, from, 2 * scene->canvas.font_size, ink);
}

static void draw_improvement(render_scene *scene, const cm_improvement *built)
{
    double y = top_height(lod_column(&scene->grid, built->x, built->z), 0);
    if (lod_shows_column(&scene->grid, built->x, built->z, y))
        draw_box(scene, (cm_point){built->x + 0.3, y, built->z + 0.3},
                 (cm_point){built->x + 0.7, y + 0.15, built->z + 0.7},
                 built->pillaged ? PILLAGED : IMPROVEMENT, 0);
}

/* A solid zone is there to see as layers. */
static bool shows_zone(const lod_grid *grid, const cm_zone *zone)
{
    return !zone->material && lod_shows(grid, zone_extent(zone), zone->bottom);
}

void list_fixtures(render_scene *scene)
{
    const lod_grid *grid = &scene->grid;
    const cm_zone *zone;
    const cm_aperture *door;
    const cm_link *link;
    const cm_improvement *built;
    for (size_t i = 0; (zone = cm_map_zone(grid->map, i)); i++)
        if (shows_zone(grid, zone))
            legend_add(&scene->legend, SWATCH_LINE, zone_colour(zone), "%s zone", zone->type);
    for (size_t i = 0; (door = cm_map_aperture(grid->map, i)); i++)
        if (shows_door(grid, door))
            legend_add(&scene->legend, SWATCH_LINE, door_paint(door)->colour, "%s",
                       door_paint(door)->name);
    for (size_t i = 0; (link = cm_map_link(grid->map, i)); i++)
        if (shows_link(grid, link) || shows_ladder(scene, link))
            legend_add(&scene->legend, SWATCH_LINE, LINK, "link");
    for (size_t i = 0; (built = cm_map_improvement(grid->map, i)); i++)
        if (region_holds(grid->shown, built->x, built->z))
            legend_add(&scene->legend, SWATCH_SQUARE, built->pillaged ? PILLAGED : IMPROVEMENT,
                       "%s", built->pillaged ? "pillaged" : "improvement");
}

void draw_fixtures(render_scene *scene)
{
    const lod_grid *grid = &scene->grid;
    const cm_zone *zone;
    const cm_aperture *door;
    const cm_link *link;
    const cm_improvement *built;
    for (size_t i = 0; (door = cm_map_aperture(grid->map, i)); i++)
        if (shows_door(grid, door))
            draw_door(scene, door);
    if (scene->options.kind == CM_RENDER_PLAN)
        draw_opening_symbols(scene);
    for (size_t i = 0; (built = cm_map_improvement(grid->map, i)); i++)
        draw_improvement(scene, built);
    for (size_t i = 0; (zone = cm_map_zone(grid->map, i)); i++)
        if (shows_zone(grid, zone))
            draw_zone(scene, zone);
    for (size_t i = 0; (link = cm_map_link(grid->map, i)); i++)
        if (shows_ladder(scene, link))
            draw_ladder(scene, link);
        else if (shows_link(grid, link))
            draw_link(scene, link);
}
