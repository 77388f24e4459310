/* Random rays through random maps, against the plain version and against each other. */
#include "check.h"
#include "crags.h"
#include "map/pieces.h"
#include "plain_ray.h"
#include "random_commit.h"
#include "scene.h"

#include <float.h>
#include <math.h>

static cm_error error;

/* How often each kind of ray came up. */
typedef struct census {
    size_t clear, dimmed, entered;
    size_t slid;                           /* it touched a solid and got through */
    size_t sealed;                         /* it was stopped, though never inside any one solid */
    size_t slid_by_piece, sealed_by_piece; /* those of the two that touched a piece */
} census;

static void compare(cm_tracer *tracer, const plain_scene *scene, ray_ends ray, census *census)
{
    plain_answer plain = plain_ray(scene, ray.from, ray.to);
    double seen = seen_both_ways(tracer, ray);
    CHECK(plain.stopped || !plain.enters);
    if (fabs(seen - plain.visibility) > (plain.stopped ? 0 : 1e-6))
        FAIL("%s gives %.17g, not %.17g", ray_text(ray), seen, plain.visibility);
    census->clear += plain.visibility == 1 && !plain.touches;
    census->dimmed += plain.visibility < 1 && !plain.stopped;
    census->entered += plain.enters;
    census->slid += plain.touches && !plain.stopped;
    census->sealed += plain.stopped && !plain.enters;
    census->slid_by_piece += plain.touches_piece && !plain.stopped;
    census->sealed_by_piece += plain.touches_piece && plain.stopped && !plain.enters;
}

static census compare_on_maps(uint64_t maps, void (*prepare)(dice *, cm_map *),
                              ray_ends (*draw)(dice *, const cm_map *))
{
    census census = {0};
    for (uint64_t seed = 0; seed < maps; seed++) {
        dice d = {seed};
        cm_map *map = crags(&d);
        if (prepare)
            prepare(&d, map);
        plain_scene scene = {map, .team = seed % 3 ? NULL : "red"};
        cm_tracer *tracer = tracer_for(map);
        CHECK_OK(cm_tracer_set_team(tracer, scene.team, &error));
        check_context("seed %d", (int)seed);
        for (int n = 0; n < 50; n++)
            compare(tracer, &scene, draw(&d, map), &census);
        cm_tracer_free(tracer);
        cm_map_free(map);
    }
    printf("# %zu clear, %zu dimmed, %zu inside a solid, %zu sliding past, %zu stopped by a seam\n",
           census.clear, census.dimmed, census.entered, census.slid, census.sealed);
    CHECK(census.clear > maps && census.entered > maps);
    CHECK(census.slid > maps && census.sealed > maps / 2);
    return census;
}

static void rays_through_layers_agree_with_the_plain_version(void)
{
    CHECK(compare_on_maps(effort(60), NULL, crags_ray).dimmed > 100);
}

static void so_do_rays_among_doors_units_and_smoke(void)
{
    CHECK(compare_on_maps(effort(40), crags_furnish, crags_ray).dimmed > 100);
}

static void so_do_rays_in_a_crowd_under_any_rules(void)
{
    compare_on_maps(effort(30), crags_crowd, crags_ray);
}

static void add_panels(dice *d, cm_map *map)
{
    if (dice_chance(d, 0.25))
        crags_furnish(d, map);
    crags_add_panels(d, map, 0, map);
}

static void so_do_rays_among_panels(void)
{
    census census = compare_on_maps(effort(70), add_panels, crags_ray);
    printf("# of those, %zu and %zu touch a piece\n", census.slid_by_piece, census.sealed_by_piece);
    CHECK(census.slid_by_piece > 300 && census.sealed_by_piece > 50);
}

/* Wedges that taper to one side, or a block, between whole heights. */
static void lay_lattice_column(dice *d, cm_map *map, int32_t x, int32_t z)
{
    column column = {0};
    int side = dice_int(d, 0, 3), form = dice_int(d, 0, 7);
    float y = (float)dice_int(d, 1, 2);
    for (; column.count < (size_t)(form < 2 ? 1 : form < 4 ? 2 : 0); column.count++) {
        cm_layer *layer = &column.layers[column.count];
        layer_retype(layer, cm_map_material(NULL, CM_MATERIAL_SKYSTONE));
        for (int c = 0; c < 4; c++) {
            float spread = form < 2 || c == side || c == (side + 1) % 4 ? 0.5F : 0;
            layer->bottom[c] = form < 2 ? y : y + spread * (3 * (float)column.count - 2);
            layer->top[c] = form < 2 ? y + 1 : layer->bottom[c] + spread;
        }
    }
    CHECK_OK(map_put_column(map, x, z, &column, &error));
}

/* 4 by 4, with a panel along many of the sides and diagonals of its columns. */
static cm_map *lattice_map(dice *d)
{
    cm_map *map = scene_empty(4, 4);
    for (int32_t i = 0; i < 16; i++)
        lay_lattice_column(d, map, i % 4, i / 4);
    for (int n = dice_int(d, 8, 24); n--;) {
        int32_t x = dice_int(d, 1, 3), z = dice_int(d, 1, 3), side = dice_int(d, 0, 3);
        int32_t slant = dice_chance(d, 0.2), bottom = dice_int(d, 0, 2) / 2 * 2;
        CHECK_OK(scene_try_afloat(
            map, &error,
            "{kind: set_panel, line: [[%d,%d], [%d,%d]], type: brick, bottom: %d, top: %d}", x, z,
            x + side_dx(side) + slant * side_dz(side), z + side_dz(side) - slant * side_dx(side),
            bottom, bottom + dice_int(d, 2, 4)));
    }
    return map;
}

/* Through a corner, and mostly along the lattice. */
static ray_ends lattice_ray(dice *d)
{
    double at[3], way[3], half = dice_chance(d, 0.5) ? 0.5 : 0, before = dice_int(d, 1, 4) / 2.0;
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = dice_int(d, 1, 3) - (axis == 1) * half;
        way[axis] = dice_chance(d, axis == 1 ? 0.7 : 0.4) ? 0 : dice_int(d, 0, 1) * 2 - 1;
    }
    way[1] += way[0] == 0 && way[1] == 0 && way[2] == 0;
    return (ray_ends){{at[0] - before * way[0], at[1] - before * way[1], at[2] - before * way[2]},
                      {at[0] + 1.5 * way[0], at[1] + 1.5 * way[1], at[2] + 1.5 * way[2]}};
}

/* They touch many things in a row, so the way by one decides the way by the next. */
static void so_do_rays_that_weave_through_a_lattice(void)
{
    census census = {0};
    for (uint64_t seed = 0; seed < effort(60); seed++) {
        dice d = {seed};
        cm_map *map = lattice_map(&d);
        cm_tracer *tracer = tracer_for(map);
        check_context("seed %d", (int)seed);
        for (int n = 0; n < 25; n++)
            compare(tracer, &(plain_scene){.map = map}, lattice_ray(&d), &census);
        cm_tracer_free(tracer);
        cm_map_free(map);
    }
    printf("# %zu slide by a piece, and %zu are stopped by a seam\n", census.slid_by_piece,
           census.sealed_by_piece);
    CHECK(census.slid_by_piece > 200 && census.sealed_by_piece > 200);
}

static cm_point in_far_corner(dice *d, double grid)
{
    double x = CM_MAX_SIDE - cm_snap(dice_real(d, 0, 3), grid), y = dice_int(d, 2, 6) / 2.0;
    return (cm_point){x, y, CM_MAX_SIDE - cm_snap(dice_real(d, 0, 3), grid)};
}

/* Doubles are coarsest there. */
static void so_do_those_in_the_far_corner_of_the_largest_map(void)
{
    census census = {0};
    for (uint64_t seed = 0; seed < effort(8); seed++) {
        dice d = {seed};
        cm_map *map = scene_empty(CM_MAX_SIDE, CM_MAX_SIDE);
        cm_tracer *tracer = tracer_for(map);
        cm_point from = in_far_corner(&d, 1), to;
        check_context("seed %d", (int)seed);
        for (int n = 0; n < 6; n++, from = to) {
            to = in_far_corner(&d, seed % 2 ? 1 : 0.5);
            CHECK(scene_try_afloat(map, &error,
                                   "{kind: set_panel, line: [[%.1f,%.1f], [%.1f,%.1f]], type: "
                                   "brick, bottom: 1, top: %g}",
                                   from.x, from.z, to.x, to.z, to.y + 1) <= CM_INVALID);
            for (int i = 0; i < 15; i++) {
                ray_ends ray = {.from = in_far_corner(&d, 0.5)};
                ray.to = in_far_corner(&d, 0.5);
                ray.to.x = i % 3 ? ray.to.x : nextafter(ray.to.x, 0);
                compare(tracer, &(plain_scene){.map = map}, ray, &census);
            }
        }
        cm_tracer_free(tracer);
        cm_map_free(map);
    }
    CHECK(census.slid_by_piece > 50 && census.sealed_by_piece > 5);
}

/* A grazing ray with coordinates of its end moved by one of six amounts, and at times its start
 * moved the other way. */
static ray_ends moved_ray(dice *d, const cm_map *map, const double amounts[6])
{
    ray_ends ray = crags_ray(d, map);
    double *from[] = {&ray.from.x, &ray.from.y, &ray.from.z};
    double *to[] = {&ray.to.x, &ray.to.y, &ray.to.z};
    for (int n = dice_int(d, 1, 2), axis = dice_int(d, 0, 2); n--; axis = (axis + 1) % 3) {
        double amount = amounts[dice_int(d, 0, 5)];
        amount = dice_chance(d, 0.5) ? amount : -amount;
        *to[axis] += amount;
        *from[axis] -= dice_chance(d, 0.2) ? amount : 0;
    }
    return ray;
}

static ray_ends long_or_nudged_ray(dice *d, const cm_map *map)
{
    return moved_ray(d, map, (const double[]){7e4, 1e-7, 1e-12, 1e-40, DBL_MIN, DBL_TRUE_MIN});
}

static ray_ends huge_ray(dice *d, const cm_map *map)
{
    return moved_ray(d, map, (const double[]){3e5, 0x1p19, 777777.7, 999000, 999900.5, 1e-12});
}

static void so_do_rays_with_huge_and_tiny_numbers(void)
{
    compare_on_maps(effort(20), NULL, long_or_nudged_ray);
    compare_on_maps(effort(20), NULL, huge_ray);
    compare_on_maps(effort(10), add_panels, long_or_nudged_ray);
    compare_on_maps(effort(10), add_panels, huge_ray);
}

/* Whether a point can be mirrored without rounding. */
static bool is_round(cm_point point)
{
    return cm_snap(point.x, 0x1p-20) == point.x && cm_snap(point.z, 0x1p-20) == point.z;
}

static void turning_or_mirroring_the_map_changes_nothing(void)
{
    for (uint64_t seed = 0; seed < effort(420); seed++) {
        dice d = {seed};
        int way = 1 + (int)(seed % 7);
        cm_map *map = crags(&d), *turned = turned_map(map, way);
        if (seed % 2) {
            dice same = d;
            crags_add_panels(&same, map, way, turned);
            crags_add_panels(&d, map, 0, map);
        }
        cm_tracer *tracer = tracer_for(map), *other = tracer_for(turned);
        for (int n = 0; n < 100; n++) {
            ray_ends ray = crags_ray(&d, map);
            ray_ends image = {turned_point(map, way, ray.from), turned_point(map, way, ray.to)};
            check_context("seed %d, %s", (int)seed, ray_text(ray));
            if (is_round(ray.from) && is_round(ray.to))
                CHECK_NEAR(seen_both_ways(other, image), seen_both_ways(tracer, ray), 0);
        }
        cm_tracer_free(tracer);
        cm_tracer_free(other);
        cm_map_free(map);
        cm_map_free(turned);
    }
}

/* Gives how many layers it split. */
static int split_layers(dice *d, cm_map *map)
{
    int split = 0;
    for (int n = 0; n < 30; n++) {
        ray_ends ray = crags_ray(d, map);
        int32_t x = (int32_t)fabs(ray.from.x) % map->header.width;
        int32_t z = (int32_t)fabs(ray.from.z) % map->header.height;
        split += scene_try_afloat(map, &error,
                                  "{kind: split_layer, region: [%d,%d,1,1], surface: %d, y: %g}", x,
                                  z, dice_int(d, -1, 1), cm_snap(fabs(ray.to.y), 0.125)) == CM_OK;
    }
    return split;
}

static void splitting_layers_changes_nothing(void)
{
    int split = 0;
    for (uint64_t seed = 0; seed < effort(100); seed++) {
        dice d = {seed};
        cm_map *whole = crags(&d), *parted = scene_reload(whole);
        split += split_layers(&d, parted);
        cm_tracer *tracer = tracer_for(whole), *other = tracer_for(parted);
        for (int n = 0; n < 100; n++) {
            ray_ends ray = crags_ray(&d, parted);
            check_context("seed %d, %s", (int)seed, ray_text(ray));
            CHECK_NEAR(seen_both_ways(other, ray), seen_both_ways(tracer, ray), 0);
        }
        cm_tracer_free(tracer);
        cm_tracer_free(other);
        cm_map_free(whole);
        cm_map_free(parted);
    }
    CHECK(split > 200);
}

static void change(dice *d, const cm_map *map, cm_history *history)
{
    cm_commit *commit;
    if (dice_chance(d, 0.3)) {
        CHECK((dice_chance(d, 0.7) ? cm_history_undo : cm_history_redo)(history, NULL, &error) <=
              CM_REFUSED);
        return;
    }
    bool of_panels = map_has_pieces(map) && dice_chance(d, 0.7);
    const char *text = (of_panels ? random_panel_text : random_commit_text)(d, map, 4);
    CHECK_OK(cm_commit_parse(text, &commit, &error));
    CHECK(cm_history_apply(history, commit, NULL, &error) <= CM_REFUSED);
    cm_commit_free(commit);
}

/* Gives how many of the answers differ from those in `last`, which it replaces. */
static int compare_with_fresh(cm_tracer *used, const cm_map *map, const char *team,
                              const ray_ends *rays, double *last, size_t count)
{
    cm_tracer *fresh = tracer_for(map);
    int changed = 0;
    CHECK_OK(cm_tracer_set_team(fresh, team, &error));
    for (size_t i = 0; i < count; i++) {
        double seen = seen_both_ways(used, rays[i]);
        if (seen != seen_both_ways(fresh, rays[i]))
            FAIL("%s is stale", ray_text(rays[i]));
        changed += seen != last[i];
        last[i] = seen;
    }
    cm_tracer_free(fresh);
    return changed;
}

static int follow_changes(uint64_t seed)
{
    dice d = {seed};
    cm_map *map = crags(&d);
    cm_history *history;
    ray_ends rays[60];
    double last[COUNT_OF(rays)] = {0};
    const char *team = NULL;
    int changed = 0;
    crags_furnish(&d, map);
    if (seed % 2)
        crags_add_panels(&d, map, 0, map);
    cm_tracer *tracer = tracer_for(map);
    CHECK_OK(cm_history_new(map, NULL, &history, &error));
    for (size_t i = 0; i < COUNT_OF(rays); i++)
        rays[i] = crags_ray(&d, map);
    compare_with_fresh(tracer, map, team, rays, last, COUNT_OF(rays));
    for (int round = 0; round < 25; round++) {
        check_context("seed %d, round %d", (int)seed, round);
        for (int n = dice_chance(&d, 0.02) ? 100 : dice_int(&d, 1, 3); n--;)
            change(&d, map, history);
        if (dice_chance(&d, 0.1)) {
            team = team ? NULL : "red";
            CHECK_OK(cm_tracer_set_team(tracer, team, &error));
        }
        changed += compare_with_fresh(tracer, map, team, rays, last, COUNT_OF(rays));
    }
    cm_history_free(history);
    cm_tracer_free(tracer);
    cm_map_free(map);
    return changed;
}

static void a_used_tracer_answers_as_a_fresh_one_after_commits_and_undo(void)
{
    int changed = 0;
    for (uint64_t seed = 0; seed < effort(60); seed++)
        changed += follow_changes(seed);
    CHECK(changed > 300);
}

int main(void)
{
    return RUN_TESTS(
        TEST(rays_through_layers_agree_with_the_plain_version),
        TEST(so_do_rays_among_doors_units_and_smoke), TEST(so_do_rays_in_a_crowd_under_any_rules),
        TEST(so_do_rays_among_panels), TEST(so_do_rays_that_weave_through_a_lattice),
        TEST(so_do_those_in_the_far_corner_of_the_largest_map),
        TEST(so_do_rays_with_huge_and_tiny_numbers),
        TEST(turning_or_mirroring_the_map_changes_nothing), TEST(splitting_layers_changes_nothing),
        TEST(a_used_tracer_answers_as_a_fresh_one_after_commits_and_undo));
}
