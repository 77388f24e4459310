/* What a blast reaches among panels, against single rays; and that no joint leaks. */
#include "check.h"
#include "crags.h"
#include "panel_site.h"

#include <math.h>

static cm_error error;
static const char *const stuffs[] = {"stone", "brick", "concrete"};

/* ---- Against rays ---- */

typedef struct trial_blast {
    cm_tracer *tracer;
    cm_point at;
    double radius;
} trial_blast;

/* Aims at a grid of points on a piece, and stops just short of each. */
static bool a_ray_reaches(const trial_blast *blast, const cm_piece *piece, int grid, double margin)
{
    cm_line ends = piece->ends;
    for (int i = 0; i < grid * grid; i++) {
        int across = i % grid, up = i / grid;
        double u = margin + (1 - 2 * margin) * across / (grid - 1),
               v = margin + (1 - 2 * margin) * up / (grid - 1), seen;
        cm_point way = {ends.from.x + u * (ends.to.x - ends.from.x) - blast->at.x,
                        piece->bottom + v * (piece->top - piece->bottom) - blast->at.y,
                        ends.from.z + u * (ends.to.z - ends.from.z) - blast->at.z};
        if (sqrt(way.x * way.x + way.y * way.y + way.z * way.z) > blast->radius - margin)
            continue;
        double most = 1 - 1e-5;
        cm_point to = {blast->at.x + most * way.x, blast->at.y + most * way.y,
                       blast->at.z + most * way.z};
        CHECK_OK(cm_tracer_ray(blast->tracer, blast->at, to, &seen, &error));
        if (seen > 0)
            return true;
    }
    return false;
}

static void a_blast_hits_the_pieces_that_rays_reach(void)
{
    static listed_pieces before, after;
    long hit = 0, spared = 0, slivers = 0, missed = 0;
    for (unsigned seed = 0; seed < effort(200); seed++) {
        panel_site site = {{seed}, 0, {stuffs, COUNT_OF(stuffs)}};
        cm_map *map = site_build(&site), *blasted;
        trial_blast blast = {.radius = dice_real(&site.d, 1, 8)};
        blast.at.x = dice_int(&site.d, 1, 64 * SITE_SIDE - 1) / 64.0 + 1 / 1024.0;
        blast.at.z = dice_int(&site.d, 1, 64 * SITE_SIDE - 1) / 64.0 + 1 / 8192.0;
        blast.at.y = dice_int(&site.d, 4, 10) / 2.0 + 0.125;
        CHECK_OK(cm_map_clone(map, &blasted, &error));
        CHECK_OK(cm_tracer_new(map, &blast.tracer, &error));
        scene_apply(blasted, "{kind: apply_damage, at: [%.17g,%g,%.17g], radius: %.17g, amount: 1}",
                    blast.at.x, blast.at.y, blast.at.z, blast.radius);
        list_all_pieces(map, &before);
        list_all_pieces(blasted, &after);
        CHECK_INT(after.count, before.count);
        for (size_t i = 0; i < before.count; i++) {
            const cm_piece *piece = &before.items[i];

            if (after.items[i].integrity == piece->integrity) {
                missed += a_ray_reaches(&blast, piece, 6, 0.01);
                spared++;
            } else {
                slivers += !a_ray_reaches(&blast, piece, 6, 0.01) &&
                           !a_ray_reaches(&blast, piece, 150, 1e-4);
                hit++;
            }
        }
        cm_tracer_free(blast.tracer);
        cm_map_free(blasted);
        cm_map_free(map);
    }
    check_context("%ld hit, %ld of them with no ray found; %ld spared, %ld of them wrongly", hit,
                  slivers, spared, missed);
    /* Both sample: the blast its azimuths, and this test its rays. */
    CHECK(hit > 1000 && spared > 1000 && slivers * 200 < hit && missed * 10000 < spared);
}

/* ---- Closed rooms ---- */

enum {
    YARD = 12,
    CORNERS = 8
};

static bool is_in_room(const cm_vertex room[CORNERS], double x, double z)
{
    bool inside = false;
    for (int i = 0; i < CORNERS; i++) {
        cm_vertex a = room[i], b = room[(i + 1) % CORNERS];
        inside ^= (a.z > z) != (b.z > z) && x < a.x + (z - a.z) * (b.x - a.x) / (b.z - a.z);
    }
    return inside;
}

/* A star round the middle of the yard, under a roof, with a unit wherever one can stand. */
static cm_map *build_room(dice *d, int grid, cm_vertex room[CORNERS])
{
    static const int ways[CORNERS + 2] = {1, 1, 0, -1, -1, -1, 0, 1, 1, 1};
    cm_map *map = scene_empty(YARD, YARD);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,%d,%d], layer: {type: steel, bottom: 0, top: 1}}",
                YARD, YARD);
    for (int i = 0; i < CORNERS; i++) {
        room[i].x = YARD / 2.0 + ways[i] * dice_int(d, 3 * grid, 5 * grid) / (double)grid;
        room[i].z = YARD / 2.0 + ways[i + 2] * dice_int(d, 3 * grid, 5 * grid) / (double)grid;
    }
    for (int i = 0; i < CORNERS; i++)
        scene_apply(map, "{kind: set_panel, line: [[%.8f,%.8f], [%.8f,%.8f]], type: steel}",
                    room[i].x, room[i].z, room[(i + 1) % CORNERS].x, room[(i + 1) % CORNERS].z);
    for (int i = 0; i < YARD * YARD; i++)
        (void)scene_try(map, &error, "{kind: place_unit, unit: u%d, at: [%d,%d], hp: 9}", i,
                        i % YARD, i / YARD);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,%d,%d], layer: {type: steel, bottom: 4, top: 5}}",
                YARD, YARD);
    return map;
}

static void no_blast_leaves_a_closed_room(void)
{
    long hurt = 0;
    for (unsigned seed = 0; seed < effort(60); seed++) {
        dice d = {seed};
        cm_vertex room[CORNERS];
        cm_map *map = build_room(&d, (int[]){1, 2, 256}[seed % 3], room);
        double x = YARD / 2.0 + dice_int(&d, -2, 2) / 2.0,
               z = YARD / 2.0 + dice_int(&d, -2, 2) / 2.0;
        scene_apply(map, "{kind: apply_damage, at: [%g,%d,%g], radius: %d, amount: 1}", x,
                    1 + (int)(seed % 4), z, seed % 5 ? 12 : 40);
        const cm_token *unit;
        for (size_t i = 0; (unit = cm_map_token(map, i)); i++) {
            check_context("seed %u, unit at %d,%d", seed, unit->at.x, unit->at.z);
            CHECK(unit->hp == 9 || is_in_room(room, unit->at.x + 0.5, unit->at.z + 0.5));
            hurt += unit->hp < 9;
        }
        cm_map_free(map);
    }
    CHECK(hurt > 2000);
}

/* ---- Far out ---- */

/* From on a wall that halves a long field, with a fence along one edge of that. */
static void a_blast_on_a_wall_reaches_far_to_both_sides(void)
{
    static listed_pieces fence;
    const int32_t length = 200, width = 5;
    cm_map *map = scene_empty(length, width);
    scene_apply(map,
                "{kind: batch, commits: ["
                "{kind: set_layer, region: [0,0,%d,%d], layer: {type: brick, bottom: 0, top: 1}},"
                "{kind: set_panel, line: [[100,0], [100,5]], type: brick, height: 9},"
                "{kind: set_panel, line: [[0,0], [200,0]], type: brick}]}",
                length, width);
    int32_t whole = cm_map_find_material(map, "brick")->hp;
    scene_apply(map, "{kind: apply_damage, at: [100,2,0.5], radius: 150, amount: 1}");
    for (int32_t i = 0; i < length * width; i++) {
        check_context("column %d,%d", i % length, i / length);
        CHECK_INT(cm_map_layer(map, (cm_surface){i % length, i / length, 0})->integrity, whole - 1);
    }
    list_all_pieces(map, &fence);
    CHECK_INT(fence.count, length + width);
    for (size_t i = 0; i < fence.count; i++)
        CHECK_INT(fence.items[i].integrity, whole - 1);
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(a_blast_hits_the_pieces_that_rays_reach),
                     TEST(no_blast_leaves_a_closed_room),
                     TEST(a_blast_on_a_wall_reaches_far_to_both_sides));
}
