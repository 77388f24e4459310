/* Threats, against the single looks that they stand for. */
#include "allocation.h"
#include "check.h"
#include "countryside.h"
#include "crags.h"
#include "random_commit.h"
#include "scene.h"
#include "town.h"

enum {
    MOST_PLACES = 400
};

static cm_error error;

typedef struct place_list {
    cm_reach items[MOST_PLACES];
    size_t count;
} place_list;

/* What the comparisons have met, so that none passes for lack of cases. */
static struct {
    unsigned sights, covers;
    size_t looks, leans;
} met;

static cm_threats *threats_to(cm_tracer *tracer, cm_threat_options options,
                              const place_list *places)
{
    cm_threats *threats;
    options.struct_size = sizeof options;
    CHECK_OK(cm_tracer_threats(tracer, &options, places->items, places->count, &threats, &error));
    CHECK_INT(threats->count, places->count);
    return threats;
}

static const cm_look *compare_look(cm_tracer *single, const cm_subject *viewer,
                                   const cm_subject *target, bool peek, const cm_grades *grades)
{
    const cm_look *look;
    CHECK_OK(cm_tracer_look(single, viewer, target, peek ? CM_LOOK_PEEK : 0, &look, &error));
    if (grades->visible != look->visible || grades->covered != look->covered ||
        grades->sight != look->sight || grades->cover != look->cover)
        FAIL("from %d,%d:%d to %d,%d:%d: %g visible and %g covered, not %g and %g", viewer->at.x,
             viewer->at.z, viewer->at.layer, target->at.x, target->at.z, target->at.layer,
             grades->visible, grades->covered, look->visible, look->covered);
    met.sights |= 1U << look->sight;
    met.covers |= 1U << look->cover;
    met.looks++;
    met.leans += look->viewer->at.x != viewer->at.x || look->viewer->at.z != viewer->at.z;
    return look;
}

static void compare_place(cm_tracer *single, const cm_map *map, const cm_threat_options *options,
                          cm_names enemies, const cm_danger *danger)
{
    cm_subject unit = {sizeof unit, options->unit, options->walker, .at = danger->reach.at};
    size_t sees = 0, seen_by = 0;
    cm_cover least = CM_COVER_TOTAL;
    for (size_t i = 0; i < enemies.count; i++) {
        const cm_threat *threat = &danger->threats[i];
        cm_subject enemy = {.struct_size = sizeof enemy};
        CHECK_OK(cm_map_subject(map, enemies.items[i], NULL, &enemy, &error));
        sees += compare_look(single, &unit, &enemy, options->peek, &threat->outgoing)->visible > 0;
        const cm_look *look = compare_look(single, &enemy, &unit, options->peek, &threat->incoming);
        CHECK_NEAR(threat->distance, look->distance, 0);
        seen_by += look->visible > 0;
        least = look->visible > 0 ? MIN(least, look->cover) : least;
    }
    CHECK(danger->sees == sees && danger->seen_by == seen_by && danger->cover == least);
}

/* Most surfaces of a region on which a body of that size is all on the map, with room or not, and
 * some of the air. */
static void choose_places(dice *d, const cm_map *map, cm_region region, int32_t size,
                          place_list *places)
{
    places->count = 0;
    for (int32_t z = MAX(region.z, 0); z < region.z + region.height; z++)
        for (int32_t x = MAX(region.x, 0); x < region.x + region.width; x++)
            for (cm_surface at = {x, z, 0}; cm_map_layer(map, at); at.layer++)
                if (places->count < MOST_PLACES && map_contains(map, x + size - 1, z + size - 1) &&
                    dice_chance(d, 0.8))
                    places->items[places->count++] = (cm_reach){
                        .at = dice_chance(d, 0.15) ? air_at(x, z, 2 + 3 * at.layer) : at};
}

/* A turn of some unit, with the tracer as a game would keep it. */
static void compare_turn(dice *d, cm_tracer *tracer, const cm_map *map, int32_t reach)
{
    static place_list places;
    const cm_token *unit =
        cm_map_token(map, dice_bits(d) % MAX(table_count(map->tables.of[RECORD_TOKEN]), 1));
    if (!unit || unit->kind != CM_TOKEN_UNIT)
        return;
    const char *team = dice_chance(d, 0.5) ? unit->team : NULL;
    cm_walker walker = *cm_token_walker(unit);
    cm_threat_options options = {.unit = unit->label, .peek = dice_chance(d, 0.5)};
    if (dice_chance(d, 0.2)) {
        walker.height = dice_int(d, 2, 12) / 4.0;
        walker.eye = walker.height * 0.75;
        options.walker = &walker;
    }
    cm_region near = {unit->at.x - reach, unit->at.z - reach, 2 * reach + 1, 2 * reach + 1};
    choose_places(d, map, near, MAX(walker.size, 1), &places);
    cm_tracer *single = tracer_for(map);
    CHECK_OK(cm_tracer_set_team(tracer, team, &error));
    CHECK_OK(cm_tracer_set_team(single, team, &error));
    cm_threats *threats = threats_to(tracer, options, &places);
    for (size_t i = 0; i < places.count; i++) {
        CHECK(memcmp(&threats->places[i].reach.at, &places.items[i].at, sizeof(cm_surface)) == 0);
        compare_place(single, map, &options, threats->enemies, &threats->places[i]);
    }
    cm_threats_free(threats);
    cm_tracer_free(single);
}

static cm_surface surface_in(dice *d, cm_region region)
{
    cm_surface at = {region.x + dice_int(d, 0, region.width - 1), 0, dice_chance(d, 0.7) ? 0 : -1};
    at.z = region.z + dice_int(d, 0, region.height - 1);
    return at;
}

/* Some are large, and some hidden. The map may refuse any. */
static void offer_units(dice *d, cm_map *map, cm_region region, int count)
{
    for (int i = 0; i < count; i++) {
        cm_surface at = surface_in(d, region);
        int size = dice_chance(d, 0.25) ? dice_int(d, 2, 3) : 1;
        CHECK(scene_try(map, &error,
                        "{kind: place_unit, unit: t%d, team: %s, at: '%d,%d:%d', size: %d, "
                        "detection: %s}",
                        i, i % 2 ? "red" : "blue", at.x, at.z, at.layer, size,
                        dice_chance(d, 0.2) ? "HIDDEN" : "VISUAL_CONTACT") <= CM_INVALID);
        if (i % 4 == 3)
            CHECK(
                scene_try(map, &error,
                          "{kind: place_unit, unit: t%d, at: '%d,%d^%g', relocate: true, fly: {}}",
                          i, at.x, at.z, dice_int(d, 2, 5) * map->rules->cell) <= CM_REFUSED);
    }
}

static void check_variety(void)
{
    check_context("%zu looks, of which %zu lean", met.looks, met.leans);
    CHECK(met.looks > 0);
    if (FAST_PATH(FAST_RAY_NARROW_PHASE))
        CHECK(met.sights == 15 && met.covers == 31 && met.looks > 5000 && met.leans > 200);
    memset(&met, 0, sizeof met);
}

static void threats_are_their_single_looks_as_maps_change(void)
{
    for (uint64_t seed = 0; seed < ray_effort(150); seed++) {
        dice d = {seed};
        cm_map *map = seed % 10 ? crags(&d) : countryside_bare(&d, 45, 40);
        crags_furnish(&d, map);
        for (int n = seed % 10 ? 1 : 4; seed % 4 < 2 && n > 0; n--)
            crags_add_panels(&d, map, 0, map);
        offer_units(&d, map, map_region(map), 8);
        cm_tracer *tracer = tracer_for(map);
        for (int turn = 0; turn < 3; turn++) {
            check_context("seed %d, turn %d", (int)seed, turn);
            compare_turn(&d, tracer, map, 2);
            for (int n = 0; n < 3; n++) {
                const char *commit =
                    (seed % 4 < 2 && n ? random_panel_text : random_commit_text)(&d, map, 4);
                CHECK(scene_try(map, &error, "%s", commit) <= CM_REFUSED);
            }
        }
        cm_tracer_free(tracer);
        cm_map_free(map);
    }
    check_variety();
}

static void compare_in_town(cm_map *map)
{
    dice d = {1};
    scene_apply(map,
                "{kind: set_zone, name: smoke, region: [70,20,4,4], opacity: 0.2, cover: LIGHT}");
    offer_units(&d, map, (cm_region){64, 0, 60, 60}, 16);
    cm_tracer *tracer = tracer_for(map);
    for (uint64_t turn = 0; turn < ray_effort(10); turn++) {
        check_context("turn %d", (int)turn);
        compare_turn(&d, tracer, map, 6);
        cm_surface hit = surface_in(&d, (cm_region){64, 0, 60, 60});
        if (cm_map_layer(map, hit))
            scene_apply(map, "{kind: apply_damage, at: [%d,%g,%d], radius: 2, amount: 80}", hit.x,
                        cm_map_layer(map, hit)->top[0] + 1, hit.z);
    }
    cm_tracer_free(tracer);
    cm_map_free(map);
    check_variety();
}

static void they_are_so_across_a_town(void)
{
    cm_map *map;
    CHECK_OK(town_build(128, &map, &error));
    compare_in_town(map);
    CHECK_OK(town_build_of_panels(128, &map, &error));
    compare_in_town(map);
}

/* Floats are coarsest there. */
static void they_are_so_in_the_far_corner_of_the_largest_map(void)
{
    dice d = {1};
    cm_map *map = scene_empty(CM_MAX_SIDE, CM_MAX_SIDE);
    cm_region corner = {CM_MAX_SIDE - 30, CM_MAX_SIDE - 30, 30, 30};
    scene_apply(
        map, "{kind: set_layer, region: [%d,%d,30,30], layer: {type: stone, bottom: 0, top: 200}}",
        corner.x, corner.z);
    for (int i = 0; i < 100; i++) {
        cm_surface at = surface_in(&d, corner);
        scene_apply(map, "{kind: resize_layer, region: [%d,%d,1,1], top: %g}", at.x, at.z,
                    200 + dice_int(&d, 1, 10) / 4.0);
    }
    for (int i = 0; i < 10; i++) {
        cm_surface at = surface_in(&d, corner);
        scene_apply(
            map,
            "{kind: set_panel, line: [[%d,%d], [%d,%d]], clip: true, type: brick, height: 1.5}",
            at.x, at.z, at.x + 3, at.z + i % 3);
    }
    offer_units(&d, map, corner, 10);
    cm_tracer *tracer = tracer_for(map);
    for (uint64_t turn = 0; turn < ray_effort(14); turn++)
        compare_turn(&d, tracer, map, 6);
    cm_tracer_free(tracer);
    cm_map_free(map);
    check_variety();
}

/* ---- By hand ---- */

/* The ogre is between the orc and the yard's east end. The spy is hidden from blue. */
static cm_map *yard(void)
{
    cm_map *map = scene_empty(12, 6);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,12,6], layer: {type: stone, bottom: 0, top: 1}}");
    scene_apply(map, "{kind: place_unit, unit: ogre, team: blue, at: '4,2', size: 2}");
    scene_apply(map, "{kind: place_unit, unit: ann, team: blue, at: '11,0'}");
    scene_apply(map, "{kind: place_unit, unit: orc, team: red, at: '0,2'}");
    scene_apply(map, "{kind: place_unit, unit: cow, at: '0,5'}");
    scene_apply(map,
                "{kind: place_unit, unit: spy, team: red, at: '1,2', size: 2, detection: HIDDEN}");
    return map;
}

static const place_list behind_the_ogre = {{{.at = {8, 2, -1}}, {.at = {8, 2, 0}}}, 2};

static void neither_its_own_body_nor_a_hidden_one_hides_anything(void)
{
    cm_map *map = yard();
    cm_tracer *tracer = tracer_for(map);
    cm_threats *all = threats_to(tracer, (cm_threat_options){.unit = "ogre"}, &behind_the_ogre);
    CHECK_OK(cm_tracer_set_team(tracer, "blue", &error));
    cm_threats *ogre = threats_to(tracer, (cm_threat_options){.unit = "ogre"}, &behind_the_ogre);
    cm_threats *ann = threats_to(tracer, (cm_threat_options){.unit = "ann"}, &behind_the_ogre);
    cm_tracer_free(tracer);
    cm_map_free(map);
    CHECK(all->enemies.count == 2 && ogre->enemies.count == 1);
    CHECK_TEXT(all->enemies.items[1], "spy");
    CHECK_TEXT(ogre->enemies.items[0], "orc");
    CHECK_INT(all->places[0].threats[0].incoming.sight, CM_SIGHT_BLOCKED);
    for (int i = 0; i < 2; i++) {
        CHECK_INT(ogre->places[i].reach.at.layer, 0);
        CHECK(ogre->places[i].sees == 1 && ogre->places[i].cover == CM_COVER_NONE);
        CHECK(ann->places[i].seen_by == 0 && ann->places[i].cover == CM_COVER_TOTAL);
    }
    cm_threats_free(all);
    cm_threats_free(ogre);
    cm_threats_free(ann);
}

static void refuses(cm_tracer *tracer, cm_threat_options options, cm_surface at, const char *words)
{
    cm_threats *threats;
    options.struct_size = sizeof options;
    CHECK_FAILS(cm_tracer_threats(tracer, &options, &(cm_reach){.at = at}, 1, &threats, &error),
                CM_INVALID, words);
    CHECK(!threats);
}

static void what_is_unknown_is_refused(void)
{
    cm_map *map = yard();
    cm_tracer *tracer = tracer_for(map);
    cm_surface at = {8, 2, 0};
    CHECK_OK(cm_tracer_set_team(tracer, "blue", &error));
    refuses(tracer, (cm_threat_options){0}, at, "the unit has no label");
    refuses(tracer, (cm_threat_options){.unit = "spy"}, at, "no unit is labelled 'spy'");
    refuses(tracer, (cm_threat_options){.unit = "ann", .enemies = {(const char *[]){"spy"}, 1}}, at,
            "an enemy: no unit is labelled 'spy'");
    refuses(tracer, (cm_threat_options){.unit = "ann"}, (cm_surface){8, 2, 1}, "no surface 8,2:1");
    refuses(tracer, (cm_threat_options){.unit = "ogre"}, (cm_surface){11, 2, 0}, "partly off");
    cm_threats_free(threats_to(tracer, (cm_threat_options){.unit = "ann"}, &(place_list){0}));
    cm_tracer_free(tracer);
    cm_map_free(map);
}

static cm_status grade_range(const cm_map *map, const char *text, cm_buffer *answer)
{
    cm_threat_options options;
    cm_tracer *tracer = NULL;
    cm_range *range;
    cm_threats *threats = NULL;
    cm_threat_options_init(&options, sizeof options);
    options.unit = "ogre";
    options.peek = true;
    cm_status status = cm_range_parse(map, text, strlen(text), NULL, &range, &error);
    if (status == CM_OK)
        status = cm_tracer_new(map, &tracer, &error);
    if (status == CM_OK)
        status = cm_tracer_threats(tracer, &options, range->places, range->count, &threats, &error);
    if (status == CM_OK)
        status = cm_threats_write(threats, cm_buffer_sink(answer), &error);
    cm_threats_free(threats);
    cm_tracer_free(tracer);
    cm_range_free(range);
    return status;
}

static void any_allocation_may_fail(void)
{
    const char *text = "{\"x\":8,\"z\":2,\"layer\":0}\n{\"x\":1,\"z\":0,\"layer\":0}\n";
    cm_map *map = yard();
    cm_buffer whole = {0};
    scene_apply(map, "{kind: set_panel, line: [[7,0], [7,2]], type: planks, height: 1}");
    CHECK_OK(grade_range(map, text, &whole));
    size_t n = 0;
    /* Each exact ray allocates, so then only some are tried. */
    for (bool failed = true; failed; n += FAST_PATH(FAST_RAY_NARROW_PHASE) ? 1 : 1 + n / 8) {
        cm_buffer answer = {0};
        allocation_fail_after(n);
        cm_status status = grade_range(map, text, &answer);
        failed = allocation_restore();
        if (status == CM_OK)
            CHECK_TEXT(answer.bytes, whole.bytes);
        else
            CHECK(failed && status == CM_NO_MEMORY);
        cm_buffer_free(&answer);
    }
    CHECK(n > 15);
    cm_buffer_free(&whole);
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(threats_are_their_single_looks_as_maps_change),
                     TEST(they_are_so_across_a_town),
                     TEST(they_are_so_in_the_far_corner_of_the_largest_map),
                     TEST(neither_its_own_body_nor_a_hidden_one_hides_anything),
                     TEST(what_is_unknown_is_refused), TEST(any_allocation_may_fail));
}
