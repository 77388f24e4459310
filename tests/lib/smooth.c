/* The smooth mesh: its cases, its shape and colours, and its chunks. */
#include "allocation.h"
#include "check.h"
#include "countryside.h"
#include "mesh/cube_cases.h"
#include "mesh/mesh_builder.h"
#include "scene.h"
#include "triangles.h"

#include <stdlib.h>
#include <string.h>

static cm_error error;

/* A side of a triangle, by the positions of its ends. */
typedef struct side {
    float from[3], to[3];
} side;

typedef VEC(side) sides;

/* One material's part of every chunk. */
typedef struct surface {
    sides sides;
    VEC(cm_mesh_vertex) vertices;
    double volume;
} surface;

static bool same_bytes(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

static int by_side(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(side));
}

static int by_position(const void *a, const void *b)
{
    return memcmp(a, b, 3 * sizeof(float));
}

static void add_triangle(surface *all, const float *corners[3])
{
    for (int i = 0; i < 3; i++) {
        side made;
        memcpy(made.from, corners[i], sizeof made.from);
        memcpy(made.to, corners[(i + 1) % 3], sizeof made.to);
        CHECK(by_position(made.from, made.to) != 0 && vec_push(&all->sides, made));
        int j = (i + 1) % 3, k = (i + 2) % 3;
        double cross =
            (double)corners[1][j] * corners[2][k] - (double)corners[1][k] * corners[2][j];
        all->volume += corners[0][i] * cross / 6;
    }
}

/* Each side is walked once each way, and what is enclosed is not inside out. Frees the lists. */
static void check_closed(surface *all)
{
    vec_sort(&all->sides, by_side);
    for (size_t i = 0; i < all->sides.count; i++) {
        const side *own = &all->sides.items[i];
        side back;
        memcpy(back.from, own->to, sizeof back.from);
        memcpy(back.to, own->from, sizeof back.to);
        CHECK(i == 0 || by_side(own - 1, own) != 0);
        CHECK(bsearch(&back, all->sides.items, all->sides.count, sizeof back, by_side));
    }
    CHECK(!all->sides.count || all->volume > 0);
    free(all->sides.items);
    free(all->vertices.items);
}

/* `nodes` has a bit for each node of a block of the given size, which lies in open air. */
static void add_cube(surface *all, unsigned nodes, const int size[3], const int cube[3])
{
    unsigned inside = 0;
    for (int corner = 0; corner < 8; corner++) {
        int bit = 0;
        bool within = true;
        for (int axis = 2; axis >= 0; axis--) {
            int at = cube[axis] + (corner >> axis & 1);
            within = within && at >= 0 && at < size[axis];
            bit = bit * size[axis] + at;
        }
        inside |= within ? (nodes >> bit & 1) << corner : 0;
    }
    cube_case shape = cube_triangles(inside);
    for (int i = 0; i < shape.count; i++) {
        float points[3][3];
        for (int n = 0; n < 9; n++) {
            int edge = shape.edges[i][n / 3], axis = n % 3;
            int doubled = 2 * (cube[axis] + (edge_start(edge) >> axis & 1));
            points[n / 3][axis] = (float)(doubled + (edge_axis(edge) == axis));
        }
        add_triangle(all, (const float *[]){points[0], points[1], points[2]});
    }
}

static void all_cases_join_with_every_neighbour(void)
{
    for (int axis = 0; axis < 3; axis++)
        for (unsigned nodes = 1; nodes < 1 << 12; nodes++) {
            check_context("two cubes along axis %d, nodes %03x", axis, nodes);
            int size[3] = {2, 2, 2};
            size[axis] = 3;
            surface all = {0};
            for (int n = 0; n < 64; n++)
                add_cube(&all, nodes, size, (int[]){n % 4 - 1, n / 4 % 4 - 1, n / 16 - 1});
            CHECK(all.sides.count > 0);
            check_closed(&all);
        }
}

static cm_mesh_options smooth(void)
{
    cm_mesh_options options;
    cm_mesh_options_init(&options, sizeof options);
    options.smooth = true;
    return options;
}

static cm_mesh *chunk_of(const cm_map *map, cm_mesh_options options, int32_t x, int32_t z)
{
    cm_mesh *mesh;
    CHECK_OK(cm_map_mesh(map, &options, x, z, &mesh, &error));
    return mesh;
}

static void add_part(surface *all, const cm_mesh *mesh, cm_mesh_part part)
{
    for (size_t i = part.first; i < part.first + part.count; i += 3) {
        const float *corners[3];
        for (size_t n = 0; n < 3; n++) {
            corners[n] = mesh->vertices[mesh->indices[i + n]].position;
            CHECK(vec_push(&all->vertices, mesh->vertices[mesh->indices[i + n]]));
        }
        add_triangle(all, corners);
    }
}

static surface surface_of(const cm_map *map, cm_mesh_options options, int32_t material)
{
    surface all = {0};
    cm_region chunks;
    CHECK_OK(cm_map_mesh_chunks(map, &options, map_region(map), &chunks, &error));
    for (int32_t n = 0; n < chunks.width * chunks.height; n++) {
        cm_mesh *mesh =
            chunk_of(map, options, chunks.x + n % chunks.width, chunks.z + n / chunks.width);
        for (size_t i = 0; i < mesh->part_count; i++)
            if (mesh->parts[i].material == material)
                add_part(&all, mesh, mesh->parts[i]);
        cm_mesh_free(mesh);
    }
    return all;
}

static int32_t water_in(const cm_map *map)
{
    return cm_map_find_material(map, "water")->type;
}

static cm_map *any_map(dice *d)
{
    int32_t width = dice_int(d, 1, 32), height = dice_int(d, 1, 32);
    if (dice_chance(d, 0.5))
        return countryside_bare(d, width + 4, height + 4);
    return scene_random(d, (scene_recipe){.width = width, .height = height, .holes = 0.2});
}

static void meshes_are_closed_and_chunks_share_whole_vertices(void)
{
    for (uint64_t seed = 0; seed < 16; seed++) {
        check_context("seed %d", (int)seed);
        dice d = {seed};
        cm_map *map = any_map(&d);
        cm_mesh_options options = smooth();
        if (seed % 4 == 0 && map->header.width > 3)
            options.region = (cm_region){2, 0, map->header.width - 3, map->header.height};
        for (int wet = 0; wet < 2; wet++) {
            surface all = surface_of(map, options, wet ? water_in(map) : CM_MESH_MIXED);
            CHECK(wet || all.vertices.count > 0);
            vec_sort(&all.vertices, by_position);
            for (size_t i = 1; i < all.vertices.count; i++) {
                const cm_mesh_vertex *v = &all.vertices.items[i];
                const float *n = v->normal;
                CHECK_NEAR(n[0] * n[0] + n[1] * n[1] + n[2] * n[2], 1, 1e-6);
                CHECK(by_position(v - 1, v) || same_bytes(v - 1, v, sizeof *v));
            }
            check_closed(&all);
        }
        cm_map_free(map);
    }
}

/* Where the surface folds sharply a normal may lean past a triangle, but only on little of it. */
static void normals_point_the_way_that_triangles_face(void)
{
    for (uint64_t seed = 0; seed < 8; seed++) {
        check_context("seed %d", (int)seed);
        cm_map *map = countryside_bare(&(dice){seed}, 30, 30);
        cm_mesh_options options = smooth();
        triangles all = triangles_of(map, &options);
        double whole = 0, against = 0, facing[3];
        for (size_t i = 0; i < 3 * all.count; i++) {
            const float *normal = all.items[i / 3].corners[i % 3].normal;
            double area = triangle_facing(&all.items[i / 3], facing);
            whole += area;
            if (facing[0] * normal[0] + facing[1] * normal[1] + facing[2] * normal[2] < 0)
                against += area;
        }
        CHECK(against < 0.05 * whole);
        free(all.items);
        cm_map_free(map);
    }
}

static void lay(cm_map *map, cm_region region, const char *type, double bottom, double top)
{
    scene_apply(map,
                "{kind: set_layer, replace: true, region: [%d, %d, %d, %d], "
                "layer: {type: %s, bottom: %g, top: %g}}",
                region.x, region.z, region.width, region.height, type, bottom, top);
}

static void even_steps_become_a_plane_with_its_normal(void)
{
    cm_map *map = scene_empty(30, 8);
    for (int32_t x = 0; x < 30; x++)
        lay(map, (cm_region){x, 0, 1, 8}, "stone", 0, 4 + 0.75 * x);
    surface all = surface_of(map, smooth(), CM_MESH_MIXED);
    size_t seen = 0;
    for (size_t i = 0; i < all.vertices.count; i++) {
        const float *p = all.vertices.items[i].position, *n = all.vertices.items[i].normal;
        if (p[0] < 2 || p[0] > 28 || p[2] < 1 || p[2] > 7 || p[1] == 0)
            continue;
        seen++;
        CHECK_NEAR(p[1], 4 + 0.75 * (p[0] - 0.5), 1e-5);
        CHECK_NEAR(n[0], -0.6, 1e-6);
        CHECK_NEAR(n[1], 0.8, 1e-6);
    }
    CHECK(seen > 100);
    CHECK_NEAR(all.volume, 30 * 8 * (4 + 0.75 * 14.5), 40);
    check_closed(&all);
    cm_map_free(map);
}

/* On the sides of 3 m of stone under 1 m of grass. */
static void strata_fade_through_the_band(void)
{
    cm_map *map = scene_empty(3, 3);
    lay(map, map_region(map), "stone", 0, 3);
    lay(map, map_region(map), "grass", 3, 4);
    colour_cache colours = {0};
    const float *stone = material_colour(&colours, cm_map_find_material(map, "stone"));
    const float *grass = material_colour(&colours, cm_map_find_material(map, "grass"));
    cm_mesh_options options = smooth();
    for (int band = 0; band < 2; band++) {
        options.band = band;
        surface all = surface_of(map, options, CM_MESH_MIXED);
        CHECK(all.vertices.count > 0);
        for (size_t i = 0; i < all.vertices.count; i++) {
            const cm_mesh_vertex *v = &all.vertices.items[i];
            double y = v->position[1], green = y > 3 ? 1 : band ? MAX(y - 2, 0) : 0;
            CHECK_NEAR(v->colour[0], stone[0] + green * (grass[0] - stone[0]), 1e-6);
        }
        check_closed(&all);
    }
    cm_map_free(map);
}

static void shallow_water_is_kept_and_runs_into_its_banks(void)
{
    cm_map *map = scene_empty(5, 5);
    lay(map, map_region(map), "stone", 0, 3);
    lay(map, (cm_region){2, 2, 1, 1}, "water", 2.875, 3);
    surface all = surface_of(map, smooth(), water_in(map));
    float west = 5;
    for (size_t i = 0; i < all.vertices.count; i++) {
        const float *p = all.vertices.items[i].position;
        west = p[1] == 3 ? MIN(west, p[0]) : west;
        CHECK(p[1] == 3 || p[1] < 2.875);
    }
    CHECK_NEAR(west, 1.5, 0);
    check_closed(&all);
    cm_map_free(map);
}

/* Its edge may then lie in a chunk that has no water of its own. */
static void a_pool_beside_a_seam_is_closed(void)
{
    for (int32_t at = CM_MESH_CHUNK - 3; at < CM_MESH_CHUNK + 3; at++) {
        check_context("at %d,%d", at, at);
        cm_map *map = scene_empty(30, 30);
        lay(map, map_region(map), "stone", 0, 3);
        lay(map, (cm_region){at, at, 1, 1}, "water", 2, 3);
        surface all = surface_of(map, smooth(), water_in(map));
        CHECK(all.sides.count > 0);
        check_closed(&all);
        cm_map_free(map);
    }
}

/* One piece with no hole has two more vertices than half its triangles. */
static void a_thin_pitched_roof_stays_in_one_piece(void)
{
    cm_map *map = scene_empty(8, 3);
    for (int32_t n = 0; n < 24; n++) {
        float low = 2.25F + (float)(n % 8), high = low + 1;
        column roof = {1, {{.bottom = {low, high, high, low}}}};
        for (int corner = 0; corner < 4; corner++)
            roof.layers[0].top[corner] = roof.layers[0].bottom[corner] + 0.125F;
        layer_retype(roof.layers, cm_map_find_material(map, "stone"));
        CHECK_OK(map_put_column(map, n % 8, n / 8, &roof, &error));
    }
    cm_mesh *mesh = chunk_of(map, smooth(), 0, 0);
    CHECK_INT(mesh->vertex_count, mesh->index_count / 6 + 2);
    cm_mesh_free(mesh);
    cm_map_free(map);
}

static void remeshing_dirty_chunks_equals_remeshing_all(void)
{
    dice d = {7};
    cm_map *map = countryside_bare(&d, 30, 30);
    cm_mesh_options options = smooth();
    cm_mesh *kept[4];
    for (int n = 0; n < 4; n++)
        kept[n] = chunk_of(map, options, n % 2, n / 2);
    for (int round = 0; round < 150; round++) {
        cm_region changed = {dice_int(&d, 19, 28), dice_int(&d, 19, 28), 1, 1}, dirty;
        check_context("round %d, at %d,%d", round, changed.x, changed.z);
        column fresh;
        scene_random_column(&d, map, (scene_recipe){.max_layers = 4, .steps = 4}, &fresh);
        CHECK_OK(map_put_column(map, changed.x, changed.z, &fresh, &error));
        CHECK_OK(cm_map_mesh_chunks(map, &options, changed, &dirty, &error));
        CHECK_INT(dirty.width, changed.x >= 21 && changed.x <= 26 ? 2 : 1);
        CHECK_INT(dirty.height, changed.z >= 21 && changed.z <= 26 ? 2 : 1);
        for (int n = 0; n < 4; n++) {
            cm_mesh *now = chunk_of(map, options, n % 2, n / 2);
            CHECK(region_holds(dirty, n % 2, n / 2) || meshes_equal(kept[n], now));
            cm_mesh_free(kept[n]);
            kept[n] = now;
        }
    }
    for (int n = 0; n < 4; n++)
        cm_mesh_free(kept[n]);
    cm_map_free(map);
}

/* Unlike the exact mesh, it grows with the height of a wall. */
static void a_chunk_past_the_memory_limit_is_refused(void)
{
    cm_map *map = scene_empty(4, 4);
    cm_mesh_options options = smooth();
    cm_mesh *mesh;
    lay(map, map_region(map), "stone", 0, 50);
    map->memory_limit = 100000;
    CHECK_FAILS(cm_map_mesh(map, &options, 0, 0, &mesh, &error), CM_LIMIT,
                "a chunk's mesh needs 0.1 MiB or more");
    CHECK(!mesh);
    map->memory_limit = 300000;
    cm_mesh_free(chunk_of(map, options, 0, 0));
    cm_map_free(map);
}

static void any_allocation_may_fail(void)
{
    cm_map *map = scene_random(&(dice){3}, (scene_recipe){.width = 8, .height = 8});
    cm_mesh_options options = smooth();
    cm_mesh *mesh;
    size_t n = 0;
    for (;; n++) {
        allocation_fail_after(n);
        cm_status status = cm_map_mesh(map, &options, 0, 0, &mesh, &error);
        if (!allocation_restore())
            break;
        CHECK(status == CM_NO_MEMORY && !mesh);
    }
    CHECK(n > 4 && mesh);
    cm_mesh_free(mesh);
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(
        TEST(all_cases_join_with_every_neighbour),
        TEST(meshes_are_closed_and_chunks_share_whole_vertices),
        TEST(normals_point_the_way_that_triangles_face),
        TEST(even_steps_become_a_plane_with_its_normal), TEST(strata_fade_through_the_band),
        TEST(shallow_water_is_kept_and_runs_into_its_banks), TEST(a_pool_beside_a_seam_is_closed),
        TEST(a_thin_pitched_roof_stays_in_one_piece),
        TEST(remeshing_dirty_chunks_equals_remeshing_all),
        TEST(a_chunk_past_the_memory_limit_is_refused), TEST(any_allocation_may_fail));
}
