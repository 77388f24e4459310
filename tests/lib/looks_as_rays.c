/* Looks and fields of view on random maps, against the single rays that they stand for. */
#include "check.h"
#include "countryside.h"
#include "crags.h"
#include "map/body.h"
#include "map/pieces.h"
#include "plain_ray.h"
#include "random_commit.h"
#include "scene.h"
#include "town.h"

#include <math.h>

static cm_error error;

/* A subject of size 1 or 2 that has room where it is. */
typedef struct party {
    cm_subject subject;
    cm_walker walker;
    float ground[4][4];
    cm_point feet, eye;
} party;

/* A swimmer sinks until its eye is at the surface, or to the bed. Large ones float level, which is
 * left to tests/flyers.bats. */
static bool find_ground(const cm_map *map, const cm_walker *walker, cm_surface at, float ground[4])
{
    const cm_layer *layer = cm_map_layer(map, at);
    bool swims = swims_in(walker, material_of(map, layer), layer);
    memcpy(ground, swims ? layer->bottom : plain_feet(map, walker, at), 4 * sizeof *ground);
    if (!swims || face_highest(ground) >= face_centre(layer->top) - walker->eye)
        return true;
    face_fill(ground, (float)feet_height(map, walker, layer));
    CHECK_NEAR(ground[0] + walker->eye, face_centre(layer->top), 1e-5);
    return walker->size == 1;
}

static bool stand(const cm_map *map, cm_surface at, const cm_token *unit, party *party)
{
    pose pose;
    *party = (struct party){{sizeof(cm_subject), unit ? unit->label : NULL, .at = at},
                            .walker = unit ? *cm_token_walker(unit) : *cm_map_walker(map)};
    int32_t size = party->walker.size = MAX(party->walker.size, 1);
    if (!place_exists(map, at) || pose_resting(map, &party->walker, at, &pose) != CM_REASON_VALID)
        return false;
    party->feet = (cm_point){at.x + size / 2.0, 0, at.z + size / 2.0};
    for (int i = 0; i < size * size; i++) {
        if (is_air(at))
            face_fill(party->ground[i], (float)air_height(at));
        else if (!find_ground(map, &party->walker,
                              (cm_surface){at.x + i % size, at.z + i / size, pose.layers[i]},
                              party->ground[i]))
            return false;
        party->feet.y = fmax(party->feet.y, cm_face_height(party->ground[i], 0.5, 0.5));
    }
    party->eye = party->feet;
    party->eye.y += party->walker.eye;
    return true;
}

/* A bare place, or a unit supposed to be there. */
static bool choose_party(dice *d, const cm_map *map, party *party)
{
    for (int tries = 0; tries < 20; tries++) {
        cm_surface at;
        at.x = dice_int(d, 0, map->header.width - 1);
        at.z = dice_int(d, 0, map->header.height - 1);
        at.layer = dice_int(d, 0, 3);
        if (dice_chance(d, 0.1))
            at = air_at(at.x, at.z, dice_int(d, 0, 8));
        const cm_token *token = cm_map_token(map, dice_bits(d) % 4);
        if (stand(map, at, token && token->kind == CM_TOKEN_UNIT ? token : NULL, party))
            return true;
    }
    return false;
}

static party bare_point(cm_point eye)
{
    return (party){{sizeof(cm_subject), .is_point = true, .point = eye}, .feet = eye, .eye = eye};
}

/* At times a bare point, which may be on a face, in a solid or off the map. */
static bool choose_viewer(dice *d, const cm_map *map, party *viewer)
{
    if (dice_chance(d, 0.7))
        return choose_party(d, map, viewer);
    *viewer = bare_point(crags_ray(d, map).from);
    return true;
}

/* So that what a tracer has cached goes stale. */
static void maybe_change(dice *d, cm_map *map)
{
    bool of_panels = map_has_pieces(map) && dice_chance(d, 0.7);
    const char *commit = dice_chance(d, 0.3)
                             ? (of_panels ? random_panel_text : random_commit_text)(d, map, 4)
                             : NULL;
    if (commit)
        CHECK(scene_try(map, &error, "%s", commit) <= CM_REFUSED);
    if (dice_chance(d, 0.05))
        crags_choose_unit_rules(d, map);
}

static cm_map *some_map(dice *d)
{
    cm_map *map = dice_chance(d, 0.05) ? countryside_bare(d, 45, 40) : crags(d);
    if (dice_chance(d, 0.6))
        crags_furnish(d, map);
    for (int n = map->header.width > 20 ? 4 : 1; n > 0 && dice_chance(d, 0.6); n--)
        crags_add_panels(d, map, 0, map);
    if (dice_chance(d, 0.5))
        crags_crowd(d, map);
    if (dice_chance(d, 0.3))
        scene_apply(map, "{kind: set_rules, walker: {swim: {}, wade_depth: 0.25, eye: %g}}",
                    dice_int(d, 3, 15) / 10.0);
    return map;
}

/* Number `n` of the 32 points in each column of a body. */
static cm_point aim_point(const party *party, int n)
{
    int column = n / 32, size = party->walker.size, x = column % size, z = column / size;
    double east = n & 8 ? 0.75 : 0.25, south = n & 16 ? 0.75 : 0.25;
    double up = party->walker.height * ((2 * (n % 8) + 1) / 16.0);
    return (cm_point){party->subject.at.x + x + east,
                      cm_face_height(party->ground[column], east, south) + up,
                      party->subject.at.z + z + south};
}

static cm_sight sight_of(double visible)
{
    return (cm_sight)((visible < 0.9) + (visible < 0.4) + (visible == 0));
}

static cm_cover cover_of(double covered)
{
    return (cm_cover)((covered > 0) + (covered > 0.25) + (covered > 0.625) + (covered == 1));
}

static void check_grades(const cm_look *look, double visible, double covered)
{
    CHECK_NEAR(look->visible, visible, 1e-6);
    CHECK_NEAR(look->covered, covered, 0);
    CHECK_INT(look->sight, sight_of(look->visible));
    CHECK_INT(look->cover, cover_of(covered));
}

static const cm_look *compare_plainly(cm_tracer *tracer, const cm_map *map, const party *viewer,
                                      const party *target)
{
    plain_scene sight = {map, .ignored = {viewer->subject.unit, target->subject.unit}};
    plain_scene cover = sight;
    int rays = 32 * target->walker.size * target->walker.size;
    double visible = 0, covered = 0;
    const cm_look *look;
    cover.cover = true;
    for (int n = 0; n < rays; n++) {
        visible += plain_ray(&sight, viewer->eye, aim_point(target, n)).visibility;
        covered += plain_ray(&cover, viewer->eye, aim_point(target, n)).stopped;
    }
    CHECK_OK(cm_tracer_look(tracer, &viewer->subject, &target->subject, 0, &look, &error));
    check_grades(look, visible / rays, covered / rays);
    return look;
}

static void looks_agree_with_the_plain_version(void)
{
    unsigned sights = 0, covers = 0;
    for (uint64_t seed = 0; seed < effort(50); seed++) {
        dice d = {seed};
        cm_map *map = some_map(&d);
        cm_tracer *tracer = tracer_for(map);
        party viewer, target;
        check_context("seed %d", (int)seed);
        if (choose_party(&d, map, &viewer) && choose_party(&d, map, &target)) {
            const cm_look *look = compare_plainly(tracer, map, &viewer, &target);
            sights |= 1U << look->sight;
            covers |= 1U << look->cover;
        }
        cm_tracer_free(tracer);
        cm_map_free(map);
    }
    CHECK(sights == 15 && covers == 31);
}

static const cm_look *look_at_point(cm_tracer *tracer, const cm_subject *viewer, const char *unit,
                                    cm_point point, unsigned flags)
{
    cm_subject target = {sizeof target, unit, .is_point = true, .point = point};
    const cm_look *look;
    CHECK_OK(cm_tracer_look(tracer, viewer, &target, flags, &look, &error));
    return look;
}

static void the_cover_of_grazing_rays_agrees_with_the_plain_version(void)
{
    int only_covered = 0, only_hidden = 0;
    for (uint64_t seed = 0; seed < effort(50); seed++) {
        dice d = {seed};
        cm_map *map = some_map(&d);
        cm_tracer *tracer = tracer_for(map);
        for (int n = 0; n < 50; n++) {
            ray_ends ray = crags_ray(&d, map);
            cm_subject viewer = {sizeof viewer, .is_point = true, .point = ray.from};
            check_context("seed %d, %s", (int)seed, ray_text(ray));
            bool covered =
                plain_ray(&(plain_scene){.map = map, .cover = true}, ray.from, ray.to).stopped;
            double visible = seen_both_ways(tracer, ray);
            unsigned flags = n % 2 ? CM_LOOK_OBSTACLE : 0;
            const cm_look *look = look_at_point(tracer, &viewer, NULL, ray.to, flags);
            check_grades(look, visible, covered);
            if (flags && (covered || visible < 1))
                CHECK(look->obstacle.what);
            only_covered += covered && visible > 0;
            only_hidden += !covered && visible == 0;
        }
        cm_tracer_free(tracer);
        cm_map_free(map);
    }
    CHECK(only_covered > 20 && only_hidden > 20);
}

static void compare_with_rays(cm_tracer *tracer, const party *viewer, const party *target)
{
    int rays = 32 * target->walker.size * target->walker.size;
    double visible = 0, covered = 0;
    const cm_look *look;
    for (int n = 0; n < rays; n++) {
        look =
            look_at_point(tracer, &viewer->subject, target->subject.unit, aim_point(target, n), 0);
        visible += look->visible;
        covered += look->covered;
    }
    for (unsigned flags = 0; flags <= CM_LOOK_OBSTACLE; flags++) {
        CHECK_OK(cm_tracer_look(tracer, &viewer->subject, &target->subject, flags, &look, &error));
        check_grades(look, visible / rays, covered / rays);
        CHECK((look->visible == 0) == (visible == 0));
    }
}

static void a_look_is_the_mean_of_its_single_rays(void)
{
    for (uint64_t seed = 0; seed < effort(200); seed++) {
        dice d = {seed};
        cm_map *map = some_map(&d);
        cm_tracer *tracer = tracer_for(map);
        party viewer, target;
        for (int n = 0; n < 20; n++) {
            check_context("seed %d, look %d", (int)seed, n);
            if (choose_viewer(&d, map, &viewer) && choose_party(&d, map, &target))
                compare_with_rays(tracer, &viewer, &target);
            maybe_change(&d, map);
        }
        cm_tracer_free(tracer);
        cm_map_free(map);
    }
}

static double metres_between(const cm_map *map, cm_point a, cm_point b)
{
    return hypot(hypot(a.x - b.x, a.z - b.z) * map->rules->cell, a.y - b.y);
}

/* Gives how many surfaces are seen. The radius must not be the distance to any. */
static size_t compare_field(cm_tracer *tracer, const cm_map *map, const party *viewer,
                            double radius)
{
    cm_tracer *single = tracer_for(map);
    const cm_glimpse *glimpses;
    size_t count, next = 0;
    party seen;
    CHECK_OK(cm_tracer_field(tracer, &viewer->subject, radius, &glimpses, &count, &error));
    for (store_cursor cursor = cursor_over(&map->store, map_region(map)); cursor_next(&cursor);)
        for (cm_surface at = {cursor.x, cursor.z, 0}; at.layer < (int32_t)cursor.stack.count;
             at.layer++) {
            if (!stand(map, at, NULL, &seen) ||
                metres_between(map, viewer->feet, seen.feet) > radius)
                continue;
            double visible = look_at_point(single, &viewer->subject, NULL, seen.eye, 0)->visible;
            if (visible == 0)
                continue;
            if (next == count || memcmp(&glimpses[next].at, &at, sizeof at) != 0)
                FAIL("%d,%d:%d is not next in the field", at.x, at.z, at.layer);
            CHECK_NEAR(glimpses[next].visibility, visible, 0);
            CHECK_NEAR(glimpses[next++].distance, metres_between(map, viewer->feet, seen.feet),
                       1e-9);
        }
    CHECK_INT(count, next);
    cm_tracer_free(single);
    return count;
}

static size_t compare_fields(dice *d, cm_map *map, int fields, double reach)
{
    cm_tracer *tracer = tracer_for(map);
    size_t seen = 0;
    party viewer;
    for (int n = 0; n < fields && choose_viewer(d, map, &viewer); n++) {
        seen += compare_field(tracer, map, &viewer, n % 3 ? dice_real(d, 0, reach) : INFINITY);
        maybe_change(d, map);
    }
    cm_tracer_free(tracer);
    return seen;
}

static void a_field_of_view_is_its_single_rays(void)
{
    size_t seen = 0;
    for (uint64_t seed = 0; seed < effort(300); seed++) {
        dice d = {seed};
        cm_map *map = some_map(&d);
        check_context("seed %d", (int)seed);
        seen += compare_fields(&d, map, 6, 15);
        cm_map_free(map);
    }
    CHECK(seen > 5000);
}

/* The ray to 6,6 just clips the wall's corner. */
static void a_field_sees_a_wall_beside_its_diagonal(void)
{
    cm_map *map = scene_empty(8, 8);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,8,8], layer: {type: stone, bottom: 0, top: 1}}");
    scene_apply(map,
                "{kind: set_layer, region: [6,5,1,1], layer: {type: stone, bottom: 1, top: 5}}");
    cm_tracer *tracer = tracer_for(map);
    for (int bits = 1; bits <= 53; bits++) {
        party viewer = bare_point((cm_point){0.5 + ldexp(1, -bits), 2.5, 0.5});
        CHECK(seen_both_ways(tracer, (ray_ends){viewer.eye, {6.5, 2.5, 6.5}}) == 0);
        compare_field(tracer, map, &viewer, INFINITY);
    }
    cm_tracer_free(tracer);
    cm_map_free(map);
}

/* Along the sides of columns, a few at a time: with gaps, steps, windows and parts afloat. */
static void draw_ragged_wall(dice *d, cm_map *map)
{
    static const char *const kinds[] = {"brick, bottom: 1", "brick, bottom: 1",
                                        "brick, height: 1", "brick, bottom: 2.5",
                                        "foliage",          "glass"};
    int32_t across = dice_int(d, 0, 20), first = dice_int(d, 0, 8);
    bool east = dice_chance(d, 0.5);
    for (int32_t last; first < 20; first = last + dice_chance(d, 0.3)) {
        last = first + dice_int(d, 1, 6);
        (void)scene_try_afloat(map, &error,
                               "{kind: set_panel, clip: true, line: [[%d,%d], [%d,%d]], type: %s}",
                               east ? first : across, east ? across : first, east ? last : across,
                               east ? across : last, kinds[dice_int(d, 0, COUNT_OF(kinds) - 1)]);
    }
}

/* Holes beside the edges of chunks leave walls standing on one side, and then on neither. */
static void a_field_among_long_thin_walls_is_its_single_rays(void)
{
    static const double offsets[] = {0.5, 0.5, 0.25, 0, 1e-12, 0.99};
    for (uint64_t seed = 0; seed < ray_effort(25); seed++) {
        dice d = {seed};
        cm_map *map = scene_empty(20, 20);
        scene_apply(
            map, "{kind: set_layer, region: [0,0,20,20], layer: {type: dirt, bottom: 0, top: 1}}");
        scene_apply(map, "{kind: set_panel, line: [[8,0], [8,20]], type: brick, height: 0.5}");
        cm_tracer *tracer = tracer_for(map);
        for (int n = 0; n < 8; n++) {
            cm_point eye = {.y = dice_real(&d, 1, 4)};
            eye.x = dice_int(&d, 1, 18);
            eye.x += offsets[dice_int(&d, 0, 5)];
            eye.z = dice_int(&d, 1, 18);
            eye.z += offsets[dice_int(&d, 0, 5)];
            if (n == 3 || n == 5)
                (void)scene_try_afloat(map, &error,
                                       "{kind: resize_layer, region: [%d,0,1,20], top: 0.1}",
                                       n == 3 ? 8 : 7);
            else
                draw_ragged_wall(&d, map);
            check_context("seed %d, field %d", (int)seed, n);
            party viewer = bare_point(n == 5 ? (cm_point){7.5, 0.2, eye.z} : eye);
            compare_field(tracer, map, &viewer, INFINITY);
        }
        cm_tracer_free(tracer);
        cm_map_free(map);
    }
}

static void compare_in_town(cm_map *map)
{
    dice d = {1};
    party viewer, target;
    cm_tracer *tracer = tracer_for(map);
    for (uint64_t n = 0; n < ray_effort(1000); n++) {
        check_context("look %d", (int)n);
        if (!choose_party(&d, map, &viewer) || !choose_party(&d, map, &target))
            continue;
        compare_with_rays(tracer, &viewer, &target);
        if (n % 10 == 0)
            CHECK_NEAR(seen_both_ways(tracer, (ray_ends){viewer.eye, target.eye}),
                       plain_ray(&(plain_scene){.map = map}, viewer.eye, target.eye).visibility,
                       1e-6);
    }
    cm_tracer_free(tracer);
    CHECK(compare_fields(&d, map, (int)ray_effort(12), 40) > 160 * ray_effort(12));
    cm_map_free(map);
}

static void both_hold_across_a_town(void)
{
    cm_map *map;
    CHECK_OK(town_build(96, &map, &error));
    compare_in_town(map);
    CHECK_OK(town_build_of_panels(96, &map, &error));
    compare_in_town(map);
    CHECK_OK(town_build(64, &map, &error));
    crags_crowd(&(dice){1}, map);
    scene_apply(map, "{kind: set_rules, units_cover: true, units_block: false}");
    compare_in_town(map);
}

int main(void)
{
    return RUN_TESTS(
        TEST(looks_agree_with_the_plain_version),
        TEST(the_cover_of_grazing_rays_agrees_with_the_plain_version),
        TEST(a_look_is_the_mean_of_its_single_rays), TEST(a_field_of_view_is_its_single_rays),
        TEST(a_field_sees_a_wall_beside_its_diagonal),
        TEST(a_field_among_long_thin_walls_is_its_single_rays), TEST(both_hold_across_a_town));
}
