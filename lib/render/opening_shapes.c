#include "render/opening_shapes.h"
#include "map/door_leaf.h"
#include "map/fixtures.h"
#include "map/level_cut.h"
#include "map/opening_kind.h"
#include "map/pieces.h"

/* In metres. */
#define FRAME 0.08       /* the width of a frame's bars */
#define FRAME_PROUD 0.06 /* how much thicker they are than the wall */
#define WIDEST_SINGLE 1.25
#define LONGEST_OPEN_LEAF 1.0

#define PAINT(called, rgb)                                                 \
    {                                                                      \
        PAINT_TYPE, .name = (called), .opacity = INFINITY, .colour = (rgb) \
    }

static const cm_material plain_door = PAINT("door", 0xD9A441);
static const cm_material locked_door = PAINT("locked door", 0xE0433A);
static const cm_material secret_door = PAINT("secret door", 0xA56EF5);
static const cm_material door_frame = PAINT("frame", 0x5C4026);
static const cm_material window_frame = PAINT("window", 0xF2EEE2);
static const cm_material doorway = PAINT("doorway", 0xE0CEAA);
static const cm_material glazing = PAINT("glazed window", 0x7CCBEA);

/* What an aperture looks like, which depends on what is round it. */
typedef struct opening_shape {
    const cm_aperture *aperture;
    cm_point from, to; /* of the part in the picture, from the hinge */
    double length;     /* columns */
    double thickness;  /* of its wall, in metres */
    opening_kind kind;
    bool has_lintel, remembered;
    bool covered; /* a floor or a roof that the cutaway leaves is over it */
} opening_shape;

const cm_material *door_paint(const cm_aperture *door)
{
    return door->secret ? &secret_door : door->locked ? &locked_door : &plain_door;
}

static bool is_window(const opening_shape *shape)
{
    return shape->kind == OPENING_WINDOW || shape->kind == OPENING_GLAZED_WINDOW;
}

/* These two look round one part of its line. */
static void note_wall(const cm_map *map, const clipped_line *part, opening_shape *shape)
{
    const cm_aperture *aperture = shape->aperture;
    double head = aperture->y + aperture->height;
    for (pieces near = pieces_touching(map, line_columns(part), PANEL_PIECES); next_piece(&near);) {
        const piece *found = &near.found;
        if (!lines_collinear(&found->line, part) || !lines_touch(&found->line, part) ||
            !piece_overlaps(found, aperture->y - FRAME, head + FRAME))
            continue;
        if (finish_of(found->material) != FINISH_LATTICE)
            shape->thickness = MAX(shape->thickness, found->thickness);
        shape->has_lintel |=
            lines_overlap(&found->line, part) && piece_overlaps(found, head, head + FRAME);
    }
}

static void note_cover(const lod_grid *grid, const clipped_line *part, opening_shape *shape)
{
    double middle = shape->aperture->y + shape->aperture->height / 2;
    cm_region beside = columns_beside(grid->map, part);
    for (store_cursor at = cursor_over(&grid->map->store, beside); cursor_next(&at);) {
        const cm_layer *over = cut_stack(lod_column(grid, at.x, at.z), middle).above;
        shape->covered |= over && face_centre(over->bottom) * grid->y_scale < grid->ceiling;
    }
}

/* False unless it has a line, and a door or a window there, in the picture. */
static bool shape_opening(const lod_grid *grid, const cm_aperture *aperture, opening_shape *shape)
{
    if (!line_is_given(aperture->line) || aperture->wall || aperture->broken ||
        aperture->y * grid->y_scale >= grid->ceiling)
        return false;
    clipped_line line = aperture_line(aperture);
    if (!line_clip(&line, region_box(grid->region)))
        return false;
    cm_line ends = line_ends(&line), leaf = door_leaf(grid->map, aperture);
    if (leaf.from.x != leaf.to.x ? leaf.from.x > leaf.to.x : leaf.from.z > leaf.to.z)
        ends = line_reversed(ends);
    *shape = (opening_shape){aperture, vertex_point(ends.from), vertex_point(ends.to),
                             .thickness = DOOR_THICKNESS,
                             .remembered = is_door_remembered(grid->map, aperture)};
    cm_point span = moved(shape->to, shape->from, -1);
    shape->length = sqrt(dot(span, span));
    shape->kind = classify_opening_along(grid->map, aperture, line);
    for (line_parts walk = parts_of(line, grid->region); next_line_part(&walk);) {
        note_wall(grid->map, &walk.part, shape);
        note_cover(grid, &walk.part, shape);
    }
    return true;
}

static int leaf_count(const lod_grid *grid, const opening_shape *shape)
{
    if (!aperture_has_door(shape->aperture))
        return 0;
    return shape->length * grid->map->rules->cell > WIDEST_SINGLE ? 2 : 1;
}

/* Of an open door: from the hinge, which is at `from` for the first. */
static void swing_leaf(const lod_grid *grid, const opening_shape *shape, int leaf, cm_point ends[2])
{
    double cell = grid->map->rules->cell, inward = leaf ? -1 : 1;
    double width = leaf_count(grid, shape) == 2 ? shape->length / 2 : shape->length;
    double length = MIN(width, LONGEST_OPEN_LEAF / cell);
    cm_point way = way_between(shape->from, shape->to);
    ends[0] = moved(leaf ? shape->to : shape->from, way, inward * MIN(FRAME / cell, length / 4));
    ends[1] = moved(moved(ends[0], turned_right(way), length * 0.96), way, inward * length * 0.28);
}

/* ---- As prisms ---- */

/* A part in the wall: across, in columns from `from`; up, in metres from the sill. */
typedef struct opening_part {
    double left, right, bottom, top, thickness;
} opening_part;

static void add_part(prism_set *set, const opening_shape *shape, opening_part part,
                     const cm_material *paint)
{
    cm_point way = way_between(shape->from, shape->to);
    double sill = shape->aperture->y;
    add_prism(set, (upright_prism){
                       moved(shape->from, way, part.left), moved(shape->from, way, part.right),
                       half_thickness(set, part.thickness), sill + part.bottom, sill + part.top,
                       .material = paint, .remembered = shape->remembered});
}

static void add_frame(prism_set *set, const opening_shape *shape)
{
    const cm_material *paint = is_window(shape) ? &window_frame : &door_frame;
    double wide = shape->length, tall = shape->aperture->height;
    double bar = MIN(FRAME / set->grid->map->rules->cell, wide / 8), rail = MIN(FRAME, tall / 8);
    double thick = shape->thickness + FRAME_PROUD;
    add_part(set, shape, (opening_part){0, bar, 0, tall, thick}, paint);
    add_part(set, shape, (opening_part){wide - bar, wide, 0, tall, thick}, paint);
    add_part(set, shape, (opening_part){0, wide, 0, is_window(shape) ? rail : rail / 4, thick},
             paint);
    if (shape->has_lintel)
        add_part(set, shape, (opening_part){0, wide, tall - rail, tall, thick}, paint);
}

/* With a handle on each leaf, and a line between two. */
static void add_closed_door(prism_set *set, const opening_shape *shape)
{
    double wide = shape->length, tall = shape->aperture->height;
    double unit = MIN(FRAME / set->grid->map->rules->cell, wide / 12), hand = MIN(1, tall / 2);
    add_part(set, shape, (opening_part){0, wide, 0, tall, DOOR_THICKNESS},
             door_paint(shape->aperture));
    bool pair = leaf_count(set->grid, shape) == 2;
    double edge = pair ? wide / 2 : wide - unit;
    if (pair)
        add_part(set, shape,
                 (opening_part){edge - unit / 4, edge + unit / 4, 0, tall, 1.2 * DOOR_THICKNESS},
                 &door_frame);
    for (int side = -1; side <= (pair ? 1 : -1); side += 2)
        add_part(set, shape,
                 (opening_part){edge + side * unit, edge + side * 2 * unit, hand * 0.9, hand * 1.1,
                                2 * DOOR_THICKNESS},
                 &door_frame);
}

static void add_opening(prism_set *set, const opening_shape *shape)
{
    const cm_aperture *door = shape->aperture;
    add_frame(set, shape);
    if (door->closed)
        add_closed_door(set, shape);
    for (int leaf = 0; !door->closed && leaf < leaf_count(set->grid, shape); leaf++) {
        cm_point ends[2];
        swing_leaf(set->grid, shape, leaf, ends);
        add_prism(set,
                  (upright_prism){ends[0], ends[1], half_thickness(set, DOOR_THICKNESS), door->y,
                                  door->y + door->height * 0.96, .material = door_paint(door),
                                  .remembered = shape->remembered});
    }
}

/* ---- As symbols ---- */

/* Under a roof it is faint. A cutaway is of one storey, and leaves out those of the others. */
static float symbol_opacity(const render_scene *scene, const opening_shape *shape)
{
    return !shape->covered ? 1 : isfinite(scene->grid.ceiling) ? 0 : 0.6f;
}

static const cm_material *symbol_paint(const opening_shape *shape)
{
    if (is_window(shape))
        return shape->kind == OPENING_GLAZED_WINDOW ? &glazing : &window_frame;
    return aperture_has_door(shape->aperture) ? door_paint(shape->aperture) : &doorway;
}

static void draw_outlined_bar(render_scene *scene, const cm_point ends[2], double half, ink ink)
{
    screen_point from = camera_project(&scene->camera, ends[0]);
    screen_point to = camera_project(&scene->camera, ends[1]);
    double edge = MIN(half / 2, 1);
    paint_bar(&scene->canvas, from, to, half + edge, 0,
              (struct ink){colour_of(SHADE_INK), ink.shown, ink.hidden, 0});
    paint_bar(&scene->canvas, from, to, half, -edge, ink);
}

/* An open door has a sill that is nearly clear. */
static void draw_symbol(render_scene *scene, const opening_shape *shape)
{
    double pixels = scene->camera.scale / scene->grid.map->rules->cell;
    double half = MAX(MAX(shape->thickness, PANEL_THICKNESS) * pixels * 0.4, 0.7);
    float opacity = symbol_opacity(scene, shape);
    ink paint = {recalled_if(shape->remembered, colour_of(symbol_paint(shape)->colour)), opacity,
                 opacity, 0};
    cm_point ends[2] = {shape->from, shape->to};
    if (is_window(shape) || shape->aperture->closed) {
        draw_outlined_bar(scene, ends, is_window(shape) ? half * 0.8 : half * 1.2, paint);
        return;
    }
    ink sill = {mixed(paint.colour, recalled_if(shape->remembered, colour_of(INK)), 0.6f),
                opacity * 0.8f, opacity * 0.8f, 0};
    paint_bar(&scene->canvas, camera_project(&scene->camera, ends[0]),
              camera_project(&scene->camera, ends[1]), half * 1.3, 0, sill);
    for (int leaf = 0; leaf < leaf_count(&scene->grid, shape); leaf++) {
        swing_leaf(&scene->grid, shape, leaf, ends);
        draw_outlined_bar(scene, ends, half * 0.55, paint);
    }
}

void draw_opening_symbols(render_scene *scene)
{
    const cm_aperture *aperture;
    opening_shape shape;
    for (size_t i = 0; (aperture = cm_map_aperture(scene->grid.map, i)); i++)
        if (shape_opening(&scene->grid, aperture, &shape) && symbol_opacity(scene, &shape) > 0)
            draw_symbol(scene, &shape);
}

void list_openings(render_scene *scene)
{
    bool plan = scene->options.kind == CM_RENDER_PLAN;
    const cm_aperture *aperture;
    opening_shape shape;
    for (size_t i = 0; (aperture = cm_map_aperture(scene->grid.map, i)); i++) {
        if (!shape_opening(&scene->grid, aperture, &shape))
            continue;
        const cm_material *paint = plan ? symbol_paint(&shape) : door_paint(aperture);
        if (plan ? symbol_opacity(scene, &shape) > 0 : aperture_has_door(aperture))
            legend_add(&scene->legend, SWATCH_LINE, paint->colour, "%s", paint->name);
        if (!plan)
            add_opening(&scene->prisms, &shape);
    }
}
