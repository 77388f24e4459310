/* Damage, craters, zones, doors, links, breaches and improvements. */
#include "allocation.h"
#include "check.h"
#include "scene.h"
#include "world/distance.h"

#include <math.h>

static cm_error error;

static cm_map *ground(int32_t width, int32_t height)
{
    cm_map *map = scene_empty(width, height);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,%d,%d], layer: {type: stone, bottom: 0, top: 1}}",
                width, height);
    return map;
}

static cm_map *walled(void)
{
    cm_map *map = ground(9, 3);
    scene_apply(map, "{kind: set_zone, name: w, type: wall, region: [0,1,9,1], hp: 100}");
    return map;
}

/* As "x,z,width,height y+height width". */
static const char *aperture(const cm_map *map, const char *name)
{
    static char text[100];
    const cm_aperture *a = cm_map_find_aperture(map, name);
    if (!a)
        return "none";
    (void)snprintf(text, sizeof text, "%d,%d,%d,%d %g+%g %g", a->region.x, a->region.z,
                   a->region.width, a->region.height, a->y, a->height, a->width);
    return text;
}

static void weaknesses_count_double(void)
{
    cm_map *map = ground(2, 1);
    scene_apply(map, "{kind: retype_layer, region: [1,0,1,1], type: bedrock}");
    scene_apply(map, "{kind: apply_damage, region: [0,0,2,1], amount: 40, element: BLAST}");
    scene_apply(map, "{kind: apply_damage, region: [0,0,2,1], amount: 19, element: acid}");
    CHECK_TEXT(scene_column(map, 0, 0), "stone:101 0..1");
    scene_apply(map, "{kind: apply_damage, region: [0,0,2,1], amount: 2147483647, element: blast}");
    CHECK_TEXT(scene_column(map, 0, 0), "");
    CHECK_TEXT(scene_column(map, 1, 0), "bedrock 0..1");
    cm_map_free(map);
}

static void a_blast_is_a_ball_in_metres(void)
{
    cm_map *map = ground(4, 4);
    scene_apply(map, "{kind: set_rules, cell: 2}");
    scene_apply(map, "{kind: place_unit, unit: near, at: '2,0', hp: 10}");
    scene_apply(map, "{kind: place_unit, unit: far, at: '3,0', hp: 10}");
    /* 3 m above the corner: the third column is 4 m along, and so exactly 5 m away. */
    scene_apply(map, "{kind: apply_damage, at: [0,4,0], radius: 5, amount: 7}");
    CHECK_TEXT(scene_column(map, 2, 0), "stone:193 0..1");
    CHECK_TEXT(scene_column(map, 1, 1), "stone:193 0..1");
    CHECK_TEXT(scene_column(map, 2, 1), "stone 0..1");
    CHECK_INT(cm_map_find_token(map, "near")->hp, 3);
    CHECK_INT(cm_map_find_token(map, "far")->hp, 10);
    scene_apply(map, "{kind: apply_damage, unit: near, amount: 3}");
    CHECK_FAILS(scene_try(map, &error, "{kind: apply_damage, unit: near, amount: 3}"), CM_REFUSED,
                "a corpse");
    cm_map_free(map);
}

/* The least distance to upright lines through the layer, on a fine grid. */
static double sampled_distance(vector from, const cm_layer *layer, int steps)
{
    double least = INFINITY;
    for (int i = 0; i <= steps; i++)
        for (int j = 0; j <= steps; j++) {
            double x = (double)i / steps, z = (double)j / steps;
            double y = fmin(fmax(from.y, cm_face_height(layer->bottom, x, z)),
                            cm_face_height(layer->top, x, z));
            vector d = {2 * (x + 1) - from.x, y - from.y, 2 * z - from.z};
            least = fmin(least, sqrt(d.x * d.x + d.y * d.y + d.z * d.z));
        }
    return least;
}

static void distances_agree_with_sampling(void)
{
    dice d = {3};
    for (int round = 0; round < 1000; round++) {
        cm_layer layer = {0};
        for (int corner = 0; corner < 4; corner++) {
            layer.bottom[corner] = (float)dice_int(&d, 0, 10) / 10;
            layer.top[corner] = layer.bottom[corner] + (float)dice_int(&d, 0, 2) / 2;
        }
        vector from;
        from.x = dice_real(&d, 1, 5), from.y = dice_real(&d, -1, 3), from.z = dice_real(&d, -1, 3);
        double exact = distance_to_layer(from, &layer, 1, 0, 2),
               sampled = sampled_distance(from, &layer, 100);
        check_context("round %d", round);
        CHECK(exact <= sampled + 1e-9 && sampled <= exact + 0.03);
        for (int power = -30; power <= 2; power += 2) {
            double off = ldexp(1, power);
            CHECK(layer_is_within(from, exact + off, &layer, 1, 0, 2));
            CHECK(!layer_is_within(from, exact - off, &layer, 1, 0, 2));
        }
    }
}

static void a_crater_spares_the_indestructible(void)
{
    cm_map *map = ground(3, 3);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,3,3], layer: {type: steel, bottom: 1, top: 2}}");
    scene_apply(map,
                "{kind: set_layer, region: [0,0,3,3], layer: {type: brick, bottom: 2, top: 5}}");
    scene_apply(map, "{kind: crater, at: '0,0', radius: 1, bottom: 1.5, top: 3}");
    CHECK_TEXT(scene_column(map, 1, 0), "stone 0..1; steel 1..2; brick 3..5");
    CHECK_TEXT(scene_column(map, 1, 1), "stone 0..1; steel 1..2; brick 2..5");
    scene_apply(map, "{kind: crater, region: [2,2,1,1], bottom: 3, top: 4}");
    CHECK_TEXT(scene_column(map, 2, 2), "stone 0..1; steel 1..2; brick 2..3; brick 4..5");
    cm_map_free(map);
}

static void zones_take_their_defaults_from_their_type(void)
{
    cm_map *map = ground(4, 4);
    scene_apply(map, "{kind: set_zone, name: a, type: Smoke, polygon: [[0,0],[3,0],[0,3]]}");
    scene_apply(map, "{kind: set_zone, name: b, type: wreckage, region: [0,0,1,1], cover: none}");
    const cm_zone *a = cm_map_find_zone(map, "a"), *b = cm_map_find_zone(map, "b");
    CHECK_TEXT(a->type, "SMOKE");
    CHECK(a->opacity == 0.25 && cm_zone_covers(a, 1, 1) && !cm_zone_covers(a, 2, 1));
    CHECK(b->cost == 2 && b->cover == CM_COVER_NONE);
    CHECK_FAILS(scene_try(map, &error, "{kind: set_zone, name: c, polygon: [[5,5],[9,5],[9,9]]}"),
                CM_REFUSED, "no column");
    cm_map_free(map);
}

static void a_wall_follows_the_ground_and_comes_down_again(void)
{
    cm_map *map = ground(2, 1), *bare;
    scene_apply(map, "{kind: resize_layer, region: [1,0,1,1], top: [1,2.1,2.1,1]}");
    bare = scene_reload(map);
    for (int i = 0; i < 2; i++)
        scene_apply(map, "{kind: set_zone, name: w, material: stone, region: [0,0,2,1], top: 4.3}");
    CHECK_TEXT(scene_column(map, 1, 0), "stone 0..1,2.1,2.1,1; stone 1,2.1,2.1,1..4.3");
    scene_apply(map, "{kind: remove_zone, name: w}");
    CHECK(scene_same(map, bare));
    cm_map_free(map);
    cm_map_free(bare);
}

static void every_means_breaches_a_wall(void)
{
    static const char *const means[][2] = {
        {"kind: apply_damage, amount: 50, element: blast", "3,1,2,1 1+3 2"},
        {"kind: remove_layer", "3,1,2,1 1+3 2"},
        {"kind: resize_layer, top: 2", "3,1,2,1 2+2 2"},
        {"kind: crater, bottom: 1, top: 3", "3,1,2,1 1+2 2"},
        {"kind: retype_layer, type: water", "3,1,2,1 1+3 2"},
        {"kind: apply_damage, amount: 99", "none"},
        {"kind: split_layer, y: 2", "none"},
        {"kind: retype_layer, type: steel", "none"},
        {"kind: set_aperture, name: door, y: 1, height: 2.1, carve: true", "none"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(means); i++) {
        const char *const *how = means[i / 2];
        cm_map *map = i % 2 ? ground(9, 3) : walled();
        check_context("%s, case %zu", how[0], i);
        scene_apply(map, "{kind: batch, commits: [%s {%s, region: [3,1,2,1]}]}",
                    i % 2 ? "{kind: set_zone, name: w, type: wall, region: [0,1,9,1], hp: 100},"
                          : "",
                    how[0]);
        CHECK_TEXT(aperture(map, "w_breach_1"), how[1]);
        CHECK_TEXT(cm_map_zone(map, 0)->name, strcmp(how[1], "none") ? "w_breached" : "w");
        cm_map_free(map);
    }
}

static void later_breaches_are_numbered_or_joined(void)
{
    cm_map *map = walled();
    for (int x = 1; x < 9; x += 2)
        scene_apply(map, "{kind: remove_layer, region: [%d,1,1,1]}", x);
    CHECK_TEXT(aperture(map, "w_breach_4"), "7,1,1,1 1+3 1");
    scene_apply(map, "{kind: remove_layer, region: [2,1,1,1]}");
    CHECK_TEXT(aperture(map, "w_breach_1"), "1,1,3,1 1+3 3");
    CHECK_TEXT(aperture(map, "w_breach_2"), "none");
    scene_apply(map, "{kind: set_zone, name: w, type: wall, region: [0,0,2,1]}");
    scene_apply(map, "{kind: remove_layer, region: [0,0,1,1]}");
    CHECK_TEXT(cm_map_find_aperture(map, "w_2_breach_1")->wall, "w_2_breached");
    scene_apply(map, "{kind: remove_zone, name: w_breached}");
    CHECK_INT(map_record_count(map, RECORD_APERTURE), 1);
    cm_map_free(map);
}

static void a_tunnel_through_a_thick_wall_is_narrow(void)
{
    cm_map *map = ground(5, 3);
    scene_apply(map, "{kind: set_zone, name: w, type: wall, region: [0,0,5,3]}");
    scene_apply(map, "{kind: crater, region: [2,0,1,3], bottom: 1, top: 3}");
    CHECK_TEXT(aperture(map, "w_breach_1"), "2,0,1,3 1+2 1");
    cm_map_free(map);
}

static void doors_close_break_and_mend(void)
{
    static const char shut[] = "{kind: set_aperture, name: d, closed: true}";
    cm_map *map = walled();
    scene_apply(map,
                "{kind: set_aperture, name: d, region: [4,1,1,1], y: 1, height: 2, carve: true}");
    scene_apply(map, "{kind: set_aperture, name: d, region: [4,1,1,1], width: 0.9, closed: false}");
    CHECK_TEXT(aperture(map, "d"), "4,1,1,1 1+2 0.9");
    scene_apply(map, "{kind: place_unit, unit: u, at: '4,1:0'}");
    CHECK_FAILS(scene_try(map, &error, shut), CM_REFUSED, "cannot close on the unit 'u'");
    CHECK_INT(error.reason, CM_REASON_COLLISION);
    scene_apply(map, "{kind: place_unit, unit: u, at: '4,1', relocate: true}");
    scene_apply(map, shut);
    scene_apply(map, "{kind: apply_damage, aperture: d, amount: 49}");
    CHECK(cm_map_aperture(map, 0)->closed);
    scene_apply(map, "{kind: apply_damage, at: '4.5,2,0.9', radius: 0.1, amount: 1}");
    CHECK(!cm_map_aperture(map, 0)->closed && cm_map_aperture(map, 0)->broken);
    CHECK_FAILS(scene_try(map, &error, shut), CM_REFUSED, "no door left");
    scene_apply(map, "{kind: set_aperture, name: d, hp: 5, closed: true}");
    CHECK_TEXT(aperture(map, "d"), "4,1,1,1 1+2 0.9");
    cm_map_free(map);
}

static void a_link_costs_its_length(void)
{
    cm_map *map = walled();
    scene_apply(map, "{kind: set_link, name: l, from: '0,1:0', to: '4,1'}");
    CHECK_NEAR(cm_map_link(map, 0)->cost, 5, 0);
    CHECK_FAILS(scene_try(map, &error, "{kind: set_link, name: m, from: '4,1', to: '4,1:1'}"),
                CM_REFUSED, "one surface");
    scene_apply(map, "{kind: remove_link, name: l}");
    CHECK(!cm_map_link(map, 0));
    cm_map_free(map);
}

static void pillaging_keeps_to_its_region(void)
{
    cm_map *map = ground(5, 5);
    scene_apply(map, "{kind: set_improvement, id: hut, hp: 1, region: [0,0,5,5]}");
    scene_apply(map, "{kind: set_improvement, id: rail, hp: 1, severable: true, at: '2,2'}");
    scene_apply(map, "{kind: pillage_improvement, region: [1,1,2,3]}");
    for (int32_t i = 0; i < 25; i++)
        CHECK_INT(!cm_map_find_improvement(map, i % 5, i / 5),
                  i != 12 && region_holds((cm_region){1, 1, 2, 3}, i % 5, i / 5));
    CHECK(cm_map_find_improvement(map, 2, 2)->pillaged);
    cm_map_free(map);
}

static void specs_are_added_wholly_or_not_at_all(void)
{
    static const char twice[] = "[{id: b}, {id: a}]";
    cm_specs *specs;
    CHECK_OK(cm_specs_new(&specs, &error));
    CHECK_OK(cm_specs_add(specs, "{mine: [1]}", 11, "some/a.json", &error));
    CHECK_FAILS(cm_specs_add(specs, twice, strlen(twice), "more", &error), CM_INVALID,
                "more:1:11: there is a spec with the id 'a'");
    CHECK(!cm_specs_find(specs, "b") && !cm_specs_at(specs, 1));
    CHECK_TEXT(cm_specs_find(specs, "a")->name, "a");
    CHECK_INT(cm_specs_at(specs, 0)->hp, 1);
    cm_specs_free(specs);
}

static const char everything[] =
    "{kind: batch, commits: [{kind: set_aperture, name: d, region: [0,1,1,1], y: 1, carve: true, "
    "closed: true},"
    "{kind: set_link, name: l, from: '8,0', to: '8,1'},"
    "{kind: set_zone, name: v, type: wall, polygon: [[7,2],[9,2],[9,3]]},"
    "{kind: batch, commits: [{kind: set_improvement, id: rail, region: [0,0,3,1], hp: 7}]},"
    "{kind: pillage_improvement, at: '1,0'}, {kind: remove_improvement, at: '2,0'},"
    "{kind: crater, at: '5,1', radius: 0, bottom: 2},"
    "{kind: apply_damage, at: [1,2,1.5], radius: 0.5, amount: 50, element: blast}]}";

static void ignore(void *context, const cm_effect *effect)
{
    (void)context, (void)effect;
}

static cm_status resolve_and_apply(cm_map *map, cm_commit *commit)
{
    static const char rail[] = "{id: rail, hp: 40, severable: true, flags: [b, a]}";
    cm_specs *specs;
    cm_apply_options options;
    cm_apply_options_init(&options, sizeof options);
    options.report = ignore;
    TRY(cm_specs_new(&specs, &error));
    cm_status status = cm_specs_add(specs, rail, strlen(rail), NULL, &error);
    if (status == CM_OK)
        status = cm_commit_resolve(commit, specs, &error);
    cm_specs_free(specs);
    return status == CM_OK ? cm_map_apply(map, commit, &options, &error) : status;
}

static void a_resolved_commit_survives_failed_allocations_and_writing(void)
{
    cm_map *map = walled(), *again = walled();
    cm_commit *commit;
    cm_buffer text = {0};
    CHECK_OK(cm_commit_parse(everything, &commit, &error));
    for (size_t n = 0;; n++) {
        allocation_fail_after(n);
        cm_status status = resolve_and_apply(map, commit);
        (void)allocation_restore();
        if (status == CM_OK)
            break;
        CHECK_INT(status, CM_NO_MEMORY);
        CHECK(scene_same(map, again));
    }
    const cm_improvement *rail = cm_map_find_improvement(map, 1, 0);
    CHECK(rail->hp == 7 && rail->pillaged && rail->flags.count == 2);
    CHECK_TEXT(aperture(map, "w_breach_2"), "5,1,1,1 2+2 1");
    CHECK_OK(cm_commit_write(commit, cm_buffer_sink(&text), &error));
    scene_apply(again, "%s", text.bytes);
    CHECK(scene_same(map, again));
    cm_buffer_free(&text);
    cm_commit_free(commit);
    cm_map_free(map);
    cm_map_free(again);
}

int main(void)
{
    return RUN_TESTS(
        TEST(weaknesses_count_double), TEST(a_blast_is_a_ball_in_metres),
        TEST(distances_agree_with_sampling), TEST(a_crater_spares_the_indestructible),
        TEST(zones_take_their_defaults_from_their_type),
        TEST(a_wall_follows_the_ground_and_comes_down_again), TEST(every_means_breaches_a_wall),
        TEST(later_breaches_are_numbered_or_joined), TEST(a_tunnel_through_a_thick_wall_is_narrow),
        TEST(doors_close_break_and_mend), TEST(a_link_costs_its_length),
        TEST(pillaging_keeps_to_its_region), TEST(specs_are_added_wholly_or_not_at_all),
        TEST(a_resolved_commit_survives_failed_allocations_and_writing));
}
