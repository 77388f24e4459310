/* Meshes of panels, against figures worked by hand and against the lines that they were drawn on.
 */
#include "allocation.h"
#include "check.h"
#include "crags.h"
#include "scene.h"
#include "triangles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static cm_error error;

#define PANEL(line, rest) "{kind: set_panel, line: [" line "], " rest "}"
#define BRICK "type: brick, bottom: 1, top: 3"
#define SLAB(region, type, bottom, top)                                               \
    "{kind: set_layer, region: [" region "], layer: {type: " type ", bottom: " bottom \
    ", top: " top "}}"

static cm_mesh_options options_for(cm_region region)
{
    cm_mesh_options options;
    cm_mesh_options_init(&options, sizeof options);
    options.region = region;
    return options;
}

static double area_of(triangles all)
{
    double area = 0, facing[3];
    for (size_t i = 0; i < all.count; i++)
        area += triangle_facing(&all.items[i], facing);
    return area;
}

/* Closed, and with normals that agree with the winding. */
static triangles checked_triangles(const cm_map *map, cm_region region)
{
    cm_mesh_options options = options_for(region);
    triangles all = triangles_of(map, &options);
    triangles_check_closed(all);
    for (const triangle *at = all.items; at != vec_end(&all); at++) {
        double facing[3];
        const float *normal = at->corners[0].normal;
        if (triangle_facing(at, facing) > 1e-3)
            CHECK_NEAR(facing[0] * normal[0] + facing[1] * normal[1] + facing[2] * normal[2], 1,
                       1e-3);
    }
    return all;
}

/* ---- Worked by hand ---- */

typedef struct measures {
    size_t triangles;
    double volume, area, glass;
} measures;

static cm_map *map_of(const char *const *commits)
{
    cm_map *map = scene_empty(60, 30);
    for (; *commits; commits++)
        CHECK_OK(scene_try_afloat(map, &error, "%s", *commits));
    return map;
}

static measures measure(cm_region region, const char *const *commits)
{
    cm_map *map = map_of(commits);
    triangles all = checked_triangles(map, region);
    measures found = {all.count, triangles_volume(all, -1), area_of(all),
                      triangles_volume(all, CM_MATERIAL_GLASS)};
    free(all.items);
    cm_map_free(map);
    return found;
}

#define COMMITS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define MEASURE(...) measure((cm_region){0}, COMMITS(__VA_ARGS__))
#define CHECK_SOLID(found, count, expected)        \
    do {                                           \
        measures solid_ = (found);                 \
        CHECK_INT(solid_.triangles, count);        \
        CHECK_NEAR(solid_.volume, expected, 1e-4); \
    } while (0)

static void a_straight_run_is_one_box_in_each_chunk(void)
{
    CHECK_SOLID(MEASURE(PANEL("[2, 0], [22, 0]", BRICK)), 12, 20 * 0.2 * 2);
    CHECK_SOLID(MEASURE(PANEL("[1, 1], [17, 13]", BRICK ", thickness: 0.5")), 12, 20 * 0.5 * 2);
    CHECK_SOLID(MEASURE(PANEL("[24, 2], [24, 22]", BRICK)), 12, 20 * 0.2 * 2);
    CHECK_SOLID(MEASURE(PANEL("[0, 30], [60, 30]", BRICK)), 36, 60 * 0.2 * 2);
    CHECK_SOLID(MEASURE("{kind: set_rules, cell: 1.5}", PANEL("[2, 2], [2, 6]", BRICK)), 12,
                6 * 0.2 * 2);
    CHECK_SOLID(MEASURE(PANEL("[1, 1], [5, 4]", BRICK ", name: a"),
                        PANEL("[5, 4], [9, 7]", BRICK ", name: b, integrity: 3"),
                        PANEL("[1, 1], [9, 7]", "type: brick, bottom: 3, top: 4")),
                12, 10 * 0.2 * 3);
}

static void joints_are_filled_once(void)
{
    measures room = MEASURE(PANEL("[2, 2], [8, 2], [8, 6], [2, 6], [2, 2]", BRICK));
    CHECK_SOLID(room, 32, (6.2 * 4.2 - 5.8 * 3.8) * 2);
    CHECK_NEAR(room.area, 2 * 20 * 0.2 + 2 * 20 * 2, 1e-4);
    const char *bar = PANEL("[2, 2], [8, 2]", BRICK);
    CHECK_SOLID(MEASURE(bar, PANEL("[5, 2], [5, 6]", BRICK)), 24, (6 + 3.9) * 0.2 * 2);
    CHECK_SOLID(MEASURE(PANEL("[2, 2], [2, 8]", BRICK), PANEL("[2, 5], [6, 5]", BRICK)), 24,
                (6 + 3.9) * 0.2 * 2);
    CHECK_SOLID(MEASURE(bar, PANEL("[5, 0], [5, 6]", BRICK)), 36, (6 + 5.8) * 0.2 * 2);
    /* The taller one has the corner. */
    CHECK_SOLID(MEASURE(bar, PANEL("[8, 2], [8, 6]", "type: planks, bottom: 1, top: 2")), 24,
                6.1 * 0.2 * 2 + 3.9 * 0.2 * 1);
    /* A low fence that goes on from a corner leaves it square. */
    CHECK_SOLID(MEASURE(PANEL("[2, 2], [8, 2], [8, 6]", BRICK),
                        PANEL("[8, 2], [11, 2]", "type: planks, bottom: 1, top: 2")),
                36, 10 * 0.2 * 2 + 2.9 * 0.2 * 1);
}

static void glass_is_a_body_of_its_own_and_gives_way(void)
{
    measures window = MEASURE(PANEL("[2, 2], [8, 2]", BRICK),
                              PANEL("[4, 2], [6, 2]", "type: glass, bottom: 1.5, top: 2.5"));
    CHECK_SOLID(window, 60, (12 - 2) * 0.2);
    CHECK_NEAR(window.glass, 2 * 0.2, 1e-5);
    measures crossed = MEASURE(PANEL("[2, 2], [8, 2]", BRICK),
                               PANEL("[5, 0], [5, 6]", "type: glass, bottom: 1, top: 4"));
    CHECK_NEAR(crossed.volume, 6 * 0.2 * 2, 1e-5);
    CHECK_NEAR(crossed.glass, 6 * 0.2 * 3 - 0.2 * 0.2 * 2, 1e-5);
}

static void a_region_cuts_walls_at_its_edges_but_not_at_the_maps(void)
{
    const char *const *room = COMMITS(PANEL("[0, 2], [24, 2], [24, 6], [0, 6], [0, 2]", BRICK));
    CHECK_NEAR(measure((cm_region){0, 2, 24, 4}, room).volume, (24.1 * 4 - 23.8 * 3.8) * 2, 1e-4);
    CHECK_SOLID(measure((cm_region){5, 0, 3, 4}, room), 12, 3 * 0.2 * 2);
    CHECK_SOLID(measure((cm_region){5, 3, 3, 2}, room), 0, 0);
}

/* A mitre gives as much as it takes, so these follow from the line's length. */
static void a_ring_has_its_length_times_its_section(void)
{
    for (uint64_t seed = 0; seed < effort(60); seed++) {
        check_context("seed %d", (int)seed);
        dice d = {seed};
        int sides = dice_int(&d, 4, 12);
        double centre = seed % 2 ? 24 : 12, thickness = dice_int(&d, 1, 40) / 97.0, length = 0;
        cm_vertex points[13] = {0};
        char line[600] = "";
        for (int i = 0; i <= sides; i++) {
            double angle = (i + dice_real(&d, 0, 0.3)) * 6.283 / sides, far = dice_real(&d, 7, 9);
            points[i] = i == sides ? points[0]
                                   : (cm_vertex){rint(256 * (centre + far * cos(angle))) / 256,
                                                 rint(256 * (centre + far * sin(angle))) / 256};
            length += i ? hypot(points[i].x - points[i - 1].x, points[i].z - points[i - 1].z) : 0;
            snprintf(line + strlen(line), sizeof line - strlen(line), "[%.8f, %.8f], ", points[i].x,
                     points[i].z);
        }
        cm_map *map = scene_empty(40, 40);
        scene_apply(map, PANEL("%s", BRICK ", thickness: %.17g"), line, thickness);
        triangles all = checked_triangles(map, (cm_region){0});
        CHECK_NEAR(triangles_volume(all, -1), length * thickness * 2, 1e-3);
        if (centre == 12) {
            CHECK_NEAR(area_of(all), 2 * length * (thickness + 2), 1e-3);
            CHECK_INT(all.count, 8 * sides);
        }
        free(all.items);
        cm_map_free(map);
    }
}

/* ---- Thickets of panels, where four chunks meet ---- */

typedef struct drawn_wall {
    cm_vertex from, to;
    double bottom, top, half;
} drawn_wall;

enum {
    WALLS = 10
};

static cm_vertex roll_vertex(dice *d, int steps)
{
    double x = dice_int(d, 21 * steps, 27 * steps), z = dice_int(d, 21 * steps, 27 * steps);
    return (cm_vertex){x / steps, z / steps};
}

/* Many start where another ends, and many run along the grid. */
static drawn_wall roll_wall(dice *d, const drawn_wall *earlier, int count, int steps)
{
    static const double halves[] = {0.1, 0.1, 0.1, 0.1, 0.03, 0.22};
    drawn_wall wall = {.half = halves[dice_int(d, 0, 5)]};
    do {
        wall.from = count && dice_chance(d, 0.6) ? earlier[dice_int(d, 0, count - 1)].to
                                                 : roll_vertex(d, steps);
        wall.to = roll_vertex(d, steps);
        int axis = dice_int(d, 0, 2);
        wall.to.x = axis == 0 ? wall.from.x : wall.to.x;
        wall.to.z = axis == 1 ? wall.from.z : wall.to.z;
    } while (hypot(wall.to.x - wall.from.x, wall.to.z - wall.from.z) < 1);
    wall.bottom = 1 + dice_chance(d, 0.2);
    wall.top = 3 + dice_chance(d, 0.3);
    return wall;
}

static void draw_wall(dice *d, cm_map *map, drawn_wall wall, int number)
{
    static const char *const types[] = {"brick", "brick", "brick", "planks", "glass"};
    CHECK_OK(scene_try_afloat(map, &error,
                              PANEL("[%.8f, %.8f], [%.8f, %.8f]",
                                    "name: w%d, type: %s, bottom: %g, top: %g, thickness: %g"),
                              wall.from.x, wall.from.z, wall.to.x, wall.to.z, number,
                              types[dice_int(d, 0, 4)], wall.bottom, wall.top, 2 * wall.half));
}

static void draw_thicket(dice *d, cm_map *map, drawn_wall walls[WALLS], int steps)
{
    for (int i = 0; i < WALLS; i++) {
        walls[i] = roll_wall(d, walls, i, steps);
        draw_wall(d, map, walls[i], i);
    }
}

/* Whether a point is within `half` of a wall's line, which is `longer` at each end. */
static bool wall_holds(const drawn_wall *wall, cm_point at, double half, double longer)
{
    double dx = wall->to.x - wall->from.x, dz = wall->to.z - wall->from.z, length = hypot(dx, dz);
    double x = at.x - wall->from.x, z = at.z - wall->from.z, along = (x * dx + z * dz) / length;
    return wall->bottom < at.y && at.y < wall->top && fabs(x * dz - z * dx) < half * length &&
           -longer < along && along < length + longer;
}

/* Beside a wall, and often near one of its ends. */
static cm_point roll_point(dice *d, const drawn_wall *wall)
{
    double share = dice_chance(d, 0.5) ? dice_real(d, 0, 1) : dice_int(d, 0, 1);
    cm_point at = {wall->from.x + share * (wall->to.x - wall->from.x), dice_real(d, 0.9, 4.1),
                   wall->from.z + share * (wall->to.z - wall->from.z)};
    at.x += dice_real(d, -2, 2) * wall->half;
    at.z += dice_real(d, -2, 2) * wall->half;
    return at;
}

static void check_point(triangles all, const drawn_wall walls[WALLS], cm_region region, cm_point at)
{
    bool must = false, may = false;
    for (const drawn_wall *wall = walls; wall < walls + WALLS; wall++) {
        must = must || wall_holds(wall, at, wall->half - 1e-4, -1e-4);
        may = may || wall_holds(wall, at, wall->half + 1e-4, fmax(2.5 * wall->half, 0.22) + 1e-4);
    }
    bool shown = region_holds(region, (int32_t)at.x, (int32_t)at.z);
    int solids = triangles_round(all, at);
    if (solids < (must && shown) || solids > (may && shown))
        FAIL("%d solids hold %.4f, %.4f, %.4f", solids, at.x, at.y, at.z);
}

static void each_point_of_a_wall_is_in_one_solid(void)
{
    for (uint64_t seed = 0; seed < effort(150); seed++) {
        check_context("seed %d", (int)seed);
        dice d = {seed};
        cm_map *map = scene_empty(30, 30);
        drawn_wall walls[WALLS];
        draw_thicket(&d, map, walls, seed % 3 ? 1 : 256);
        cm_region region = map_region(map);
        if (seed % 4 == 0)
            region = (cm_region){22 + (int32_t)seed / 4 % 3, 21, 3, 3 + (int32_t)seed / 4 % 2};
        triangles all = checked_triangles(map, region);
        for (int i = 0; i < 400; i++)
            check_point(all, walls, region, roll_point(&d, &walls[i % WALLS]));
        free(all.items);
        cm_map_free(map);
    }
}

/* ---- Among layers ---- */

static cm_map *thicket_among_layers(dice *d, drawn_wall walls[WALLS])
{
    cm_map *map = scene_empty(30, 30);
    scene_apply(
        map, "{kind: set_layer, region: [20, 20, 8, 8], layer: {type: stone, bottom: 0, top: 1}}");
    for (int i = 0; i < 4; i++) {
        cm_vertex at = roll_vertex(d, 1);
        int bottom = dice_int(d, 1, 3);
        CHECK_OK(scene_try_afloat(map, &error,
                                  "{kind: set_layer, region: [%g, %g, 2, 3], replace: true, "
                                  "layer: {type: concrete, bottom: %d, top: %d}}",
                                  at.x - 1, at.z - 1, bottom, bottom + 1));
    }
    draw_thicket(d, map, walls, 1);
    return map;
}

static bool is_at_joint(const drawn_wall walls[WALLS], cm_point at)
{
    int near = 0;
    for (int i = 0; i < WALLS; i++) {
        drawn_wall wall = {walls[i].from, walls[i].to, 0, INFINITY, 0};
        near += wall_holds(&wall, at, 0.3, 0.6);
    }
    return near > 1;
}

/* The first face that a ray meets has no other in its place, unless that is a layer's at a joint.
 */
static void check_ray(triangles all, const drawn_wall walls[WALLS], cm_point from, cm_point way)
{
    double first = INFINITY, second = INFINITY, layer = INFINITY;
    for (size_t i = 0; i < all.count; i++) {
        bool from_outside = false;
        double distance = triangle_distance(&all.items[i], from, way, &from_outside);
        if (!from_outside)
            continue;
        second = fmin(second, fmax(first, distance));
        first = fmin(first, distance);
        layer = all.items[i].material == CM_MATERIAL_CONCRETE ? fmin(layer, distance) : layer;
    }
    cm_point at = {from.x + first * way.x, from.y + first * way.y, from.z + first * way.z};
    if (second - first < 1e-9 && !triangles_round(all, from) &&
        !(layer <= second && is_at_joint(walls, at)))
        FAIL("two faces show at %.4f, %.4f, %.4f", at.x, at.y, at.z);
}

static void no_two_faces_show_in_one_place(void)
{
    for (uint64_t seed = 0; seed < effort(60); seed++) {
        check_context("seed %d", (int)seed);
        dice d = {seed};
        drawn_wall walls[WALLS];
        cm_map *map = thicket_among_layers(&d, walls);
        triangles all = checked_triangles(map, (cm_region){0});
        for (int i = 0; i < 400; i++) {
            cm_point from = roll_point(&d, &walls[i % WALLS]), way;
            way.x = dice_real(&d, -1, 1);
            way.y = dice_real(&d, -1, 1);
            way.z = dice_real(&d, -1, 1);
            from = (cm_point){from.x - way.x, fmax(from.y - way.y, 1.1), from.z - way.z};
            check_ray(all, walls, from, way);
        }
        free(all.items);
        cm_map_free(map);
    }
}

/* The slab is 4 by 4 by 1. */
static void a_face_that_is_flush_with_a_layers_stands_proud(void)
{
    const char *slab = SLAB("2, 2, 4, 4", "stone", "2", "3");
    CHECK_NEAR(MEASURE(slab, PANEL("[2, 2], [6, 2]", BRICK)).volume, 16 + 4.004 * 0.2 * 2.002,
               1e-5);
    CHECK_NEAR(MEASURE(slab, PANEL("[2, 2.25], [6, 2.25]",
                                   "type: brick, bottom: 2, top: 4, thickness: 0.5"))
                   .volume,
               16 + 4.004 * 0.504 * 2.002, 1e-5);
    CHECK_SOLID(MEASURE(slab, PANEL("[2, 2], [6, 2]", BRICK),
                        PANEL("[2, 2], [6, 2]", "type: planks, bottom: 3, top: 4")),
                36, 16 + 4.004 * 0.2 * 2 + 4 * 0.2);
}

typedef struct kept_meshes {
    const cm_map *map;
    cm_mesh_options options;
    cm_mesh *meshes[2][2];
} kept_meshes;

static void remesh(kept_meshes *kept, cm_region changed)
{
    cm_region chunks;
    CHECK_OK(cm_map_mesh_chunks(kept->map, &kept->options, changed, &chunks, &error));
    for (int32_t z = chunks.z; z < chunks.z + chunks.height; z++)
        for (int32_t x = chunks.x; x < chunks.x + chunks.width; x++) {
            cm_mesh_free(kept->meshes[z][x]);
            CHECK_OK(cm_map_mesh(kept->map, &kept->options, x, z, &kept->meshes[z][x], &error));
        }
}

static void hear(void *context, const cm_effect *effect)
{
    if (effect->remesh)
        remesh(context, effect->region);
}

/* Or a column, so that a change is small. */
static void change_a_side(dice *d, cm_map *map, kept_meshes *kept)
{
    static const char *const changes[] = {
        "set_panel, type: brick, bottom: 1, top: 3", "remove_panel",
        "set_panel, type: glass, bottom: 1, top: 3, thickness: 5"};
    int x = dice_int(d, 20, 28), z = dice_int(d, 20, 28), east = dice_int(d, 0, 1);
    char text[200];
    if (dice_chance(d, 0.3))
        snprintf(text, sizeof text,
                 "{kind: set_layer, region: [%d, %d, 1, 1], replace: true, "
                 "layer: {type: dirt, bottom: 2, top: 3}}",
                 x, z);
    else
        snprintf(text, sizeof text, "{kind: %s, line: [[%d, %d], [%d, %d]]}",
                 changes[dice_int(d, 0, 2)], x, z, x + east, z + 1 - east);
    cm_commit *commit;
    CHECK_OK(cm_commit_parse(text, &commit, &error));
    cm_apply_options options;
    cm_apply_options_init(&options, sizeof options);
    options.no_collapse = true;
    options.report = hear;
    options.report_context = kept;
    CHECK(cm_map_apply(map, commit, &options, &error) <= CM_REFUSED);
    cm_commit_free(commit);
}

static void remeshing_what_changed_equals_remeshing_all(void)
{
    for (uint64_t seed = 0; seed < effort(6); seed++) {
        dice d = {seed};
        drawn_wall walls[WALLS];
        cm_map *map = thicket_among_layers(&d, walls);
        kept_meshes kept = {map,
                            .options = options_for((cm_region){18, 18, seed % 2 ? 8 : 12, 12})};
        kept.options.smooth = seed % 3 == 2;
        kept_meshes fresh = kept;
        remesh(&kept, map_region(map));
        for (int step = 0; step < 60; step++) {
            check_context("seed %d, step %d", (int)seed, step);
            change_a_side(&d, map, &kept);
            remesh(&fresh, map_region(map));
            for (int i = 0; i < 4; i++)
                CHECK(meshes_equal(kept.meshes[i / 2][i % 2], fresh.meshes[i / 2][i % 2]));
        }
        for (int i = 0; i < 4; i++) {
            cm_mesh_free(kept.meshes[i / 2][i % 2]);
            cm_mesh_free(fresh.meshes[i / 2][i % 2]);
        }
        cm_map_free(map);
    }
}

static void the_smooth_mesh_has_the_same_panels(void)
{
    cm_map *map = map_of(COMMITS(PANEL("[2, 2], [30, 9], [30, 20]", BRICK)));
    cm_mesh_options options = options_for((cm_region){0});
    cm_mesh *exact, *smooth;
    CHECK_OK(cm_map_mesh(map, &options, 1, 0, &exact, &error));
    options.smooth = true;
    CHECK_OK(cm_map_mesh(map, &options, 1, 0, &smooth, &error));
    CHECK(exact->index_count && meshes_equal(exact, smooth));
    cm_mesh_free(exact);
    cm_mesh_free(smooth);
    cm_map_free(map);
}

/* ---- Texture coordinates ---- */

/* Gives the length of an edge in the texture, over its length in space. */
static double texture_scale(const triangle *at, int edge)
{
    const float *a = at->corners[edge].position, *b = at->corners[(edge + 1) % 3].position;
    const float *u = at->uv[edge], *v = at->uv[(edge + 1) % 3];
    return hypotf(u[0] - v[0], u[1] - v[1]) / hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static void textures_are_in_metres_and_run_on_along_a_wall(void)
{
    cm_map *map =
        map_of(COMMITS("{kind: set_rules, cell: 1.5}", PANEL("[8, 6], [36, 27]", BRICK),
                       "{kind: remove_panel, line: [[12, 9], [16, 12]], bottom: 2, top: 2.5}",
                       "{kind: set_layer, region: [1, 1, 1, 1], layer: {type: roof, bottom: 0, "
                       "top: [1, 2, 4, 3]}}"));
    triangles all = checked_triangles(map, (cm_region){0});
    int on_front = 0;
    for (const triangle *at = all.items; at != vec_end(&all); at++)
        for (int i = 0; i < 3; i++) {
            CHECK_NEAR(texture_scale(at, i), 1, 1e-4);
            const cm_mesh_vertex *corner = &at->corners[i];
            if (at->material != CM_MATERIAL_BRICK || corner->normal[2] < 0.7)
                continue;
            CHECK_NEAR(at->uv[i][0], 0.8 * corner->position[0] + 0.6 * corner->position[2], 1e-4);
            CHECK_NEAR(at->uv[i][1], -corner->position[1], 0);
            on_front++;
        }
    CHECK_INT(on_front, 6 * 6);
    free(all.items);
    cm_map_free(map);
}

/* ---- Doors ---- */

/* As "material volume from hinge to the middle of its far edge"; "" for no triangles. */
static const char *door_text(const cm_map *map, const cm_mesh_options *options, const char *name)
{
    static char text[200];
    cm_mesh *mesh;
    triangles all = {0};
    CHECK_OK(cm_map_mesh_door(map, options, name, &mesh, &error));
    triangles_add(&all, mesh);
    triangles_check_closed(all);
    double far[3] = {mesh->origin.x, mesh->origin.y, mesh->origin.z};
    for (size_t i = 0; i < 3 * mesh->vertex_count; i++)
        far[i % 3] += 2.0 * mesh->vertices[i / 3].position[i % 3] / (double)mesh->vertex_count;
    text[0] = '\0';
    if (all.count)
        snprintf(text, sizeof text, "%s %.3f from %g,%g,%g to %.2f,%.2f,%.2f",
                 cm_map_material(map, all.items[0].material)->name, triangles_volume(all, -1),
                 mesh->origin.x, mesh->origin.y, mesh->origin.z, far[0], far[1], far[2]);
    free(all.items);
    cm_mesh_free(mesh);
    return text;
}

#define DOOR(rest) "{kind: set_aperture, y: 1, height: 1.5, carve: true, " rest "}"

static cm_map *map_of_doors(void)
{
    return map_of(COMMITS(
        "{kind: set_rules, cell: 2}",
        "{kind: set_layer, region: [0, 0, 20, 20], layer: {type: stone, bottom: 0, top: 1}}",
        "{kind: set_layer, region: [15, 0, 1, 9], layer: {type: masonry, bottom: 1, top: 3}}",
        PANEL("[0, 0], [12, 9]", BRICK ", thickness: 0.3"),
        DOOR("name: back, line: [[4, 3], [2, 1.5]], closed: true"),
        DOOR("name: hidden, line: [[6, 4.5], [8, 6]], secret: true"),
        DOOR("name: gap, line: [[9, 6.75], [10, 7.5]]"),
        DOOR("name: gate, region: [15, 2, 1, 1], closed: false"),
        DOOR("name: vault, region: [15, 5, 1, 2], secret: true")));
}

static void a_door_is_a_leaf_about_its_hinge(void)
{
    cm_map *map = map_of_doors();
    CHECK_TEXT(door_text(map, NULL, "back"), "timber 0.601 from 8,1,6 to 4.00,2.50,3.00");
    CHECK_TEXT(door_text(map, NULL, "hidden"), "brick 2.250 from 12,1,9 to 16.00,2.50,12.00");
    CHECK_TEXT(door_text(map, NULL, "gate"), "timber 0.240 from 31,1,4 to 31.00,2.50,6.00");
    CHECK_TEXT(door_text(map, NULL, "vault"), "masonry 12.000 from 31,1,10 to 31.00,2.50,14.00");
    CHECK_TEXT(door_text(map, NULL, "gap"), "");
    cm_mesh_options options = options_for((cm_region){10, 0, 9, 9});
    CHECK(*door_text(map, &options, "gate") && !*door_text(map, &options, "back"));
    options.top = 1;
    CHECK_TEXT(door_text(map, &options, "gate"), "");
    scene_apply(map, "{kind: apply_damage, aperture: back, amount: 255}");
    CHECK_TEXT(door_text(map, NULL, "back"), "");
    cm_mesh *mesh;
    CHECK_FAILS(cm_map_mesh_door(map, NULL, "front", &mesh, &error), CM_INVALID, "'front'");
    cm_map_free(map);
}

static void opening_a_door_changes_no_mesh(void)
{
    cm_map *map = map_of_doors();
    cm_mesh *chunks[2], *doors[2];
    for (int i = 0; i < 2; i++) {
        scene_apply(map, "{kind: set_aperture, name: back, closed: %s}", i ? "false" : "true");
        scene_apply(map, "{kind: set_aperture, name: vault, closed: %s}", i ? "false" : "true");
        CHECK_OK(cm_map_mesh(map, NULL, 0, 0, &chunks[i], &error));
        CHECK_OK(cm_map_mesh_door(map, NULL, "back", &doors[i], &error));
    }
    CHECK(meshes_equal(chunks[0], chunks[1]) && meshes_equal(doors[0], doors[1]));
    for (int i = 0; i < 2; i++) {
        cm_mesh_free(chunks[i]);
        cm_mesh_free(doors[i]);
    }
    cm_map_free(map);
}

/* ---- Storeys ---- */

static void storeys_are_closed_and_part_each_point(void)
{
    static const double cuts[] = {0, 1.5, 3, INFINITY};
    for (uint64_t seed = 0; seed < effort(25); seed++) {
        check_context("seed %d", (int)seed);
        dice d = {seed};
        cm_map *map = scene_random(&d, (scene_recipe){27, 2, .holes = 0.1});
        triangles whole = triangles_of(map, NULL), parts = {0};
        cm_mesh_options options = options_for((cm_region){0});
        for (int i = 0; i < 3; i++) {
            options.bottom = cuts[i];
            options.top = cuts[i + 1];
            triangles storey = triangles_of(map, &options);
            triangles_check_closed(storey);
            for (size_t j = 0; j < storey.count; j++)
                CHECK(vec_push(&parts, storey.items[j]));
            free(storey.items);
        }
        for (int i = 0; i < 100; i++) {
            cm_point at = {.x = dice_real(&d, 0, 27)};
            at.y = dice_real(&d, 0, 5);
            at.z = dice_real(&d, 0, 2);
            CHECK_INT(triangles_round(parts, at), triangles_round(whole, at));
        }
        free(whole.items);
        free(parts.items);
        cm_map_free(map);
    }
}

static void a_storey_has_what_is_between_its_heights(void)
{
    cm_map *map = map_of(
        COMMITS("{kind: set_layer, region: [20, 0, 6, 1], layer: {type: stone, bottom: 0, top: 2}}",
                PANEL("[2, 5], [7, 5]", BRICK)));
    cm_mesh_options options = options_for((cm_region){0});
    options.bottom = 1.5;
    options.top = 2.75;
    triangles all = triangles_of(map, &options);
    CHECK_NEAR(triangles_volume(all, -1), 6 * 0.5 + 5 * 0.2 * 1.25, 1e-5);
    free(all.items);
    cm_mesh *mesh;
    options.smooth = true;
    CHECK_FAILS(cm_map_mesh(map, &options, 0, 0, &mesh, &error), CM_INVALID, "smooth");
    options.top = NAN;
    CHECK_FAILS(cm_map_mesh(map, &options, 0, 0, &mesh, &error), CM_INVALID, "below top");
    cm_map_free(map);
}

static void storeys_part_under_floors_and_at_eaves(void)
{
    cm_map *map = map_of(
        COMMITS(SLAB("0, 0, 20, 20", "stone", "0", "1"), SLAB("0, 9, 9, 9", "foliage", "3", "5"),
                SLAB("5, 0, 1, 1", "brick", "3.25", "4"), SLAB("0, 0, 4, 4", "planks", "4", "4.25"),
                SLAB("0, 0, 1, 4", "brick", "4.25", "7"),
                SLAB("0, 0, 1, 4", "roof", "[7, 8, 8, 7]", "[7.25, 8.25, 8.25, 7.25]"),
                SLAB("1, 0, 1, 4", "roof", "[8, 9, 9, 8]", "[8.25, 9.25, 9.25, 8.25]"),
                SLAB("2, 0, 1, 4", "roof", "[9, 10, 10, 9]", "[9.25, 10.25, 10.25, 9.25]"),
                SLAB("3, 0, 1, 4", "roof", "[10, 11, 11, 10]", "[10.25, 11.25, 11.25, 10.25]")));
    double heights[3] = {0};
    size_t count;
    CHECK_OK(cm_map_mesh_storeys(map, NULL, heights, 1, &count, &error));
    CHECK(count == 2 && heights[0] == 4 && heights[1] == 0);
    CHECK_OK(cm_map_mesh_storeys(map, NULL, heights, 3, &count, &error));
    CHECK(count == 2 && heights[1] == 7);
    cm_mesh_options options = options_for((cm_region){0, 9, 20, 9});
    CHECK_OK(cm_map_mesh_storeys(map, &options, NULL, 0, &count, &error));
    CHECK_INT(count, 0);
    cm_map_free(map);
}

/* ---- Failure ---- */

static cm_status try_call(const cm_map *map, int call)
{
    cm_mesh_options options = options_for((cm_region){0});
    options.top = 2.5;
    cm_mesh *mesh = NULL;
    size_t count;
    cm_status status = call == 0   ? cm_map_mesh(map, &options, 0, 0, &mesh, &error)
                       : call == 1 ? cm_map_mesh_door(map, &options, "back", &mesh, &error)
                                   : cm_map_mesh_storeys(map, NULL, NULL, 0, &count, &error);
    cm_mesh_free(mesh);
    return status;
}

static void any_allocation_may_fail(void)
{
    cm_map *map = map_of_doors();
    CHECK_OK(scene_try_afloat(map, &error, PANEL("[1, 5], [5, 0], [9, 9]", BRICK)));
    for (int call = 0; call < 3; call++)
        for (size_t failures = 0;; failures++) {
            allocation_fail_after(failures);
            cm_status status = try_call(map, call);
            bool failed = allocation_restore();
            CHECK_INT(status, failed ? CM_NO_MEMORY : CM_OK);
            CHECK(failed || failures);
            if (!failed)
                break;
        }
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(
        TEST(a_straight_run_is_one_box_in_each_chunk), TEST(joints_are_filled_once),
        TEST(glass_is_a_body_of_its_own_and_gives_way),
        TEST(a_region_cuts_walls_at_its_edges_but_not_at_the_maps),
        TEST(a_ring_has_its_length_times_its_section), TEST(each_point_of_a_wall_is_in_one_solid),
        TEST(no_two_faces_show_in_one_place), TEST(a_face_that_is_flush_with_a_layers_stands_proud),
        TEST(remeshing_what_changed_equals_remeshing_all),
        TEST(the_smooth_mesh_has_the_same_panels),
        TEST(textures_are_in_metres_and_run_on_along_a_wall),
        TEST(a_door_is_a_leaf_about_its_hinge), TEST(opening_a_door_changes_no_mesh),
        TEST(storeys_are_closed_and_part_each_point),
        TEST(a_storey_has_what_is_between_its_heights),
        TEST(storeys_part_under_floors_and_at_eaves), TEST(any_allocation_may_fail));
}
