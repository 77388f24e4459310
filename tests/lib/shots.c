/* Random shots and throws, against a plain search of everything and against each other. */
#include "allocation.h"
#include "base/vectors.h"
#include "battleground.h"
#include "check.h"
#include "crags.h"
#include "map/body.h"
#include "plain_ray.h"
#include "scene.h"
#include "town.h"

static cm_error error;

static cm_hit hit_between(cm_tracer *tracer, cm_point from, cm_point to)
{
    cm_hit hit;
    CHECK_OK(cm_tracer_hit(tracer, from, to, NULL, &hit, &error));
    return hit;
}

static const cm_shot *shot_between(cm_tracer *tracer, ray_ends ray, cm_shot_options options)
{
    const cm_shot *shot;
    cm_subject from = {sizeof from, .is_point = true, ray.from}, to = from;
    to.point = ray.to;
    options.struct_size = sizeof options;
    options.range = NAN;
    CHECK_OK(cm_tracer_shot(tracer, &from, &to, &options, &shot, &error));
    return shot;
}

/* Along the plan, unless the ray is upright. */
static double share_of(ray_ends ray, cm_point point)
{
    cm_point way = moved(ray.to, ray.from, -1);
    way.y = fabs(way.x) + fabs(way.z) > 1e-6 ? 0 : way.y;
    return dot(way, way) > 0 ? dot(moved(point, ray.from, -1), way) / dot(way, way) : 0;
}

/* ---- Straight shots ---- */

/* False unless the point at a share of a ray needs no rounding. */
static bool point_at(ray_ends ray, double t, cm_point *point)
{
    const double ends[] = {ray.from.x, ray.from.y, ray.from.z, ray.to.x, ray.to.y, ray.to.z};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (ends[i] * 0x1p30 != floor(ends[i] * 0x1p30))
            return false;
    *point = moved(ray.from, moved(ray.to, ray.from, -1), t);
    return true;
}

static void check_named(const cm_map *map, const cm_hit *hit)
{
    const cm_obstacle *met = &hit->obstacle;
    double east = met->point.x - (met->at.x + 0.5), south = met->point.z - (met->at.z + 0.5);
    CHECK(MAX(fabs(east), fabs(south)) < 0.5001);
    CHECK_NEAR(dot(hit->normal, hit->normal), hit->distance > 0 ? 1 : dot(hit->normal, hit->normal),
               1e-9);
    if (met->at.layer < 0)
        return;
    const cm_layer *layer = cm_map_layer(map, met->at);
    CHECK_TEXT(met->name, material_of(map, layer)->name);
    CHECK(met->point.y > face_height(layer->bottom, east, south) - 1e-4);
    CHECK(met->point.y < face_height(layer->top, east, south) + 1e-4);
}

/* The plain ray is stopped just beyond the hit, and not just before it. True if that was tried. */
static bool check_against_plain(const cm_map *bare, ray_ends ray, const cm_hit *hit)
{
    plain_scene scene = {bare, .cover = true};
    cm_point before, beyond;
    CHECK_INT(hit->obstacle.what != NULL, plain_ray(&scene, ray.from, ray.to).stopped);
    if (!hit->obstacle.what)
        return false;
    check_named(bare, hit);
    double t = round(share_of(ray, hit->obstacle.point) * 4096) / 4096;
    if (!point_at(ray, t - 0x1p-12, &before) || !point_at(ray, t + 0x1p-12, &beyond))
        return false;
    CHECK(t <= 0x1p-12 || !plain_ray(&scene, ray.from, before).stopped);
    CHECK(t >= 1 || plain_ray(&scene, ray.from, beyond).stopped);
    return true;
}

/* The share at which a ray is in a unit's box, shrunk by a margin; INFINITY if it never is. */
static double share_in_unit(const cm_map *map, const cm_token *unit, ray_ends ray, double margin)
{
    const cm_walker *walker = cm_token_walker(unit);
    body_box box = unit_body_box(map, (const token *)unit);
    double middle = walker->size / 2.0,
           half = walker->size > 1 ? middle : walker->width / map->rules->cell / 2;
    const double low[] = {unit->at.x + middle - half, box.low, unit->at.z + middle - half};
    const double high[] = {unit->at.x + middle + half, box.high, unit->at.z + middle + half};
    const double from[] = {ray.from.x, ray.from.y, ray.from.z},
                 to[] = {ray.to.x, ray.to.y, ray.to.z};
    double first = 0, last = 1;
    for (int axis = 0; axis < 3; axis++) {
        double way = to[axis] - from[axis];
        if (way == 0 && (from[axis] < low[axis] + margin || from[axis] > high[axis] - margin))
            return INFINITY;
        double a = (low[axis] + margin - from[axis]) / way,
               b = (high[axis] - margin - from[axis]) / way;
        first = way == 0 ? first : MAX(first, MIN(a, b));
        last = way == 0 ? last : MIN(last, MAX(a, b));
    }
    return first <= last ? first : INFINITY;
}

/* True if it hits one. */
static bool check_units(const cm_map *map, const char *team, ray_ends ray, cm_hit hit,
                        cm_hit terrain)
{
    double t = hit.obstacle.what ? share_of(ray, hit.obstacle.point) : 2;
    const cm_token *unit;
    for (size_t i = 0; (unit = cm_map_token(map, i)); i++)
        CHECK(is_hidden_from(unit, team) || share_in_unit(map, unit, ray, 1e-5) >= t - 1e-9);
    if (!same_text(hit.obstacle.what, "unit")) {
        CHECK(same_text(hit.obstacle.name, terrain.obstacle.name) &&
              hit.distance == terrain.distance);
        return false;
    }
    unit = cm_map_find_token(map, hit.obstacle.name);
    CHECK(!is_hidden_from(unit, team) && hit.distance <= terrain.distance + 1e-6);
    CHECK(share_in_unit(map, unit, ray, -1e-7) <= t + 1e-9);
    return true;
}

static void a_first_hit_is_that_of_a_plain_search(void)
{
    size_t located = 0, units = 0, clear = 0;
    for (uint64_t seed = 0; seed < effort(80); seed++) {
        dice d = {seed};
        cm_map *map = battleground(&d), *bare = without_units(map, NULL);
        const char *team = seed % 2 ? "red" : NULL;
        cm_tracer *tracer = tracer_for(map), *terrain = tracer_for(bare);
        CHECK_OK(cm_tracer_set_team(tracer, team, &error));
        for (int n = 0; n < 40; n++) {
            if (n % 10 == 9) /* the tracer must follow them */
                add_soldiers(&d, map, 2);
            ray_ends ray = crags_ray(&d, map);
            check_context("seed %d, %s", (int)seed, ray_text(ray));
            cm_hit hit = hit_between(terrain, ray.from, ray.to);
            located += check_against_plain(bare, ray, &hit);
            units += check_units(map, team, ray, hit_between(tracer, ray.from, ray.to), hit);
            clear += !hit.obstacle.what;
        }
        cm_tracer_free(tracer), cm_tracer_free(terrain);
        cm_map_free(map), cm_map_free(bare);
    }
    CHECK(located > 500 && units > 100 && clear > 500);
}

/* Long ones, between the centres of columns, as a game's are. */
static void shots_across_a_town_stop_where_rays_meet_cover(void)
{
    cm_map *map;
    dice d = {1};
    size_t hits = 0;
    CHECK_OK(town_build_of_panels(96, &map, &error));
    cm_tracer *tracer = tracer_for(map);
    for (uint64_t n = 0; n < effort(3000); n++) {
        cm_subject ends[2];
        for (int i = 0; i < 2; i++) {
            cm_surface at = {dice_int(&d, 0, 95), dice_int(&d, 0, 95), dice_int(&d, 0, 1) - 1};
            ends[i] = (cm_subject){
                sizeof *ends,
                .is_point = true,
                {at.x + 0.5, face_centre(cm_map_layer(map, at)->top) + 1.5, at.z + 0.5}};
        }
        const cm_look *look;
        cm_hit hit = hit_between(tracer, ends[0].point, ends[1].point);
        CHECK_OK(cm_tracer_look(tracer, &ends[0], &ends[1], 0, &look, &error));
        CHECK_INT(hit.obstacle.what != NULL, look->covered);
        hits += hit.obstacle.what != NULL;
    }
    CHECK(hits > 1000 && hits < effort(2900));
    cm_tracer_free(tracer);
    cm_map_free(map);
}

/* ---- Arcs ---- */

/* By the vertex form of the parabola. */
static cm_point arc_point(ray_ends ray, double arc, double t)
{
    double top = MAX(ray.from.y, ray.to.y) + arc, up = sqrt(top - ray.from.y),
           down = sqrt(top - ray.to.y);
    cm_point point = moved(ray.from, moved(ray.to, ray.from, -1), t);
    point.y = top - (t * (up + down) - up) * (t * (up + down) - up);
    return point;
}

enum {
    CHORDS = 256
};

/* The share at which a chain of short straight shots, shifted a little, is stopped; or 2. They
 * overlap, so that nothing slips between two. */
static double share_by_chords(cm_tracer *tracer, ray_ends ray, double arc, cm_point shift)
{
    for (int i = 0; i < CHORDS; i++) {
        double first = (double)i / CHORDS, last = MIN((i + 1.25) / CHORDS, 1);
        ray_ends chord = {moved(arc_point(ray, arc, first), shift, 1),
                          moved(arc_point(ray, arc, last), shift, 1)};
        cm_hit hit = hit_between(tracer, chord.from, chord.to);
        if (hit.obstacle.what)
            return first + (last - first) * share_of(chord, hit.obstacle.point);
    }
    return 2;
}

/* Where the chords differ it must graze: some that are 1 mm off stop no later, and some no sooner.
 */
static bool agrees_with_chords(cm_tracer *tracer, ray_ends ray, double arc, double t)
{
    double soonest = share_by_chords(tracer, ray, arc, (cm_point){0}), latest = soonest;
    if (fabs(soonest - t) < 0.002)
        return true;
    for (int i = 0; i < 27; i++) {
        cm_point shift = {i % 3 - 1, i / 3 % 3 - 1,
                          i / 9 - 1}; /* NOLINT(bugprone-integer-division) */
        double shifted = share_by_chords(
            tracer, ray, arc, (cm_point){shift.x * 0.0011, shift.y * 0.001, shift.z * 0.0007});
        soonest = MIN(soonest, shifted), latest = MAX(latest, shifted);
    }
    if (t < soonest - 0.004 || t > latest + 0.004)
        FAIL("it stops at %g, and chords from %g to %g", t, soonest, latest);
    return false;
}

/* With its ends in the open, not straight up, and not just a rounding off the grid. */
static bool is_throw(cm_tracer *tracer, ray_ends ray)
{
    for (int i = 0; i < 8; i++) {
        cm_point end = i & 1 ? ray.from : ray.to,
                 by = {i & 2 ? 0.01 : -0.01, i & 4 ? 0.01 : -0.01, 0.013};
        if (hit_between(tracer, moved(end, by, -1), moved(end, by, 1)).obstacle.what)
            return false;
    }
    double off = fabs(ray.from.x - cm_snap(ray.from.x, 0x1p-8)) +
                 fabs(ray.from.z - cm_snap(ray.from.z, 0x1p-8));
    return fabs(ray.to.x - ray.from.x) + fabs(ray.to.z - ray.from.z) > 0.1 &&
           (off == 0 || off > 1e-9);
}

static void an_arc_agrees_with_its_chords_unless_it_grazes(void)
{
    size_t same = 0, grazes = 0, stopped = 0, by_panels = 0;
    for (uint64_t seed = 0; seed < effort(120); seed++) {
        dice d = {seed};
        cm_map *map = battleground(&d);
        cm_tracer *tracer = tracer_for(map);
        for (int n = 0; n < 60; n++) {
            ray_ends ray = crags_ray(&d, map);
            double arc = dice_int(&d, 1, 12) / 4.0;
            if (!is_throw(tracer, ray))
                continue;
            check_context("seed %d, %s, arc %g", (int)seed, ray_text(ray), arc);
            cm_obstacle met =
                shot_between(tracer, ray, (cm_shot_options){.flight = CM_FLIGHT_ARC, arc})
                    ->hit.obstacle;
            double t = met.what ? share_of(ray, met.point) : 2;
            CHECK(!met.what || fabs(arc_point(ray, arc, t).y - met.point.y) < 1e-6);
            ++*(agrees_with_chords(tracer, ray, arc, t) ? &same : &grazes);
            stopped += met.what != NULL;
            by_panels += same_text(met.what, "panel");
        }
        cm_tracer_free(tracer);
        cm_map_free(map);
    }
    printf("# %zu the same, %zu grazing; %zu stopped, %zu by panels\n", same, grazes, stopped,
           by_panels);
    CHECK(same > 20 * grazes && stopped > 200 && by_panels > 30);
}

static void no_arc_tunnels_through_a_thin_floor_or_a_panel(void)
{
    cm_map *map = scene_empty(40, 40);
    dice d = {2};
    scene_apply(map, "{kind: set_layer, region: [0,0,40,40], layer: {type: skystone, bottom: 50, "
                     "top: 50.00001}}");
    CHECK_OK(scene_try_afloat(
        map, &error,
        "{kind: set_panel, line: [[0,3], [20,20], [40,31]], type: steel, bottom: 0, top: 50}"));
    cm_tracer *tracer = tracer_for(map);
    for (uint64_t n = 0; n < effort(2000); n++) {
        double grid = n % 2 ? 0.5 : 0, over = dice_real(&d, 0.001, 40);
        cm_point north = {cm_snap(dice_real(&d, 1, 39), grid), 49,
                          cm_snap(dice_real(&d, 0.5, 2.5), grid)};
        cm_point south = {cm_snap(dice_real(&d, 1, 39), grid), 1,
                          cm_snap(dice_real(&d, 32, 39), grid)};
        cm_shot_options options = {.flight = CM_FLIGHT_ARC, dice_real(&d, 0, 0.9)};
        CHECK_TEXT(shot_between(tracer, (ray_ends){north, south}, options)->hit.obstacle.what,
                   "panel");
        south.z = north.z, south.y = 50 + over, options.arc = over;
        CHECK_TEXT(shot_between(tracer, (ray_ends){south, north}, options)->hit.obstacle.name,
                   "skystone");
        CHECK_NEAR(shot_between(tracer, (ray_ends){north, south}, options)->hit.obstacle.point.y,
                   50, 1e-6);
    }
    cm_tracer_free(tracer);
    cm_map_free(map);
}

static void the_lowest_arc_gets_there_and_no_lower_one_does(void)
{
    size_t raised = 0, none = 0;
    for (uint64_t seed = 0; seed < effort(100); seed++) {
        dice d = {seed};
        cm_map *map = battleground(&d);
        cm_tracer *tracer = tracer_for(map);
        for (int n = 0; n < 40; n++) {
            ray_ends ray = crags_ray(&d, map);
            if (!is_throw(tracer, ray) || (ray.from.y == ray.to.y && !point_at(ray, 0, &ray.from)))
                continue;
            check_context("seed %d, %s", (int)seed, ray_text(ray));
            cm_shot lowest = *shot_between(
                tracer, ray, (cm_shot_options){.flight = CM_FLIGHT_LOWEST_ARC, .max_arc = 4});
            CHECK_INT(
                shot_between(tracer, ray, (cm_shot_options){.flight = CM_FLIGHT_ARC, lowest.arc})
                    ->arrives,
                lowest.arrives);
            for (int step = 0; step * 0.0317 < (lowest.arrives ? lowest.arc - 0.002 : 4); step++)
                CHECK(!shot_between(tracer, ray,
                                    (cm_shot_options){.flight = CM_FLIGHT_ARC, step * 0.0317})
                           ->arrives);
            raised += lowest.arc > 0;
            none += !lowest.arrives;
        }
        cm_tracer_free(tracer);
        cm_map_free(map);
    }
    CHECK(raised > 50 && none > 20);
}

/* ---- All that is met ---- */

static bool is_in_solid_layer(const cm_map *map, cm_point point)
{
    int32_t x = (int32_t)floor(point.x), z = (int32_t)floor(point.z);
    stack stack = map_column(map, x, z);
    for (const cm_layer *layer = stack.layers; stack.count--; layer++)
        if (is_solid(map, layer) && !material_of(map, layer)->porous &&
            point.y > cm_face_height(layer->bottom, point.x - x, point.z - z) &&
            point.y < cm_face_height(layer->top, point.x - x, point.z - z))
            return true;
    return false;
}

static void the_metres_inside_layers_are_those_sampled(void)
{
    double all = 0;
    for (uint64_t seed = 0; seed < effort(300); seed++) {
        dice d = {seed};
        cm_map *map = crags(&d);
        cm_tracer *tracer = tracer_for(map);
        ray_ends ray = {{dice_real(&d, -1, 2), dice_real(&d, 0, 3), dice_real(&d, 0, 3)},
                        {dice_real(&d, 2, 7), 0.51, 1.37}};
        cm_shot_options options = {
            .flight = seed % 2 ? CM_FLIGHT_ARC : CM_FLIGHT_STRAIGHT, 0.5, .through = true};
        const cm_shot *shot = shot_between(tracer, ray, options);
        double listed = 0, sampled = 0;
        for (size_t i = 0; i < shot->through.count; i++) {
            listed += shot->through.items[i].inside;
            CHECK(shot->through.items[i].hit.distance >=
                  (i ? shot->through.items[i - 1].hit : shot->hit).distance);
        }
        cm_point last = ray.from;
        for (int i = 1; i <= 2000; i++) {
            cm_point at = seed % 2 ? arc_point(ray, 0.5, i / 2000.0)
                                   : moved(ray.from, moved(ray.to, ray.from, -1), i / 2000.0);
            cm_point step = moved(at, last, -1);
            sampled += is_in_solid_layer(map, at) * sqrt(dot(step, step));
            last = at;
        }
        check_context("seed %d", (int)seed);
        CHECK_NEAR(listed, sampled, 0.03);
        all += listed;
        cm_tracer_free(tracer);
        cm_map_free(map);
    }
    CHECK(all > 100);
}

/* ---- Turning ---- */

static void check_turned(const cm_map *model, int way, cm_point point, cm_point turned)
{
    cm_point off = moved(turned_point(model, way, point), turned, -1);
    CHECK_NEAR(sqrt(dot(off, off)), 0, 1e-6);
}

static void a_turned_or_mirrored_map_gives_the_turned_answer(void)
{
    for (uint64_t seed = 0; seed < effort(140); seed++) {
        dice d = {seed};
        int way = 1 + (int)(seed % 7);
        cm_map *model = crags(&d), *map = turned_ground(seed, model, 0),
               *other = turned_ground(seed, model, way);
        cm_tracer *tracer = tracer_for(map), *turned = tracer_for(other);
        for (int n = 0; n < 60; n++) {
            ray_ends ray = crags_ray(&d, map);
            ray_ends image = {turned_point(model, way, ray.from), turned_point(model, way, ray.to)};
            cm_shot_options options = {.flight = (cm_flight)(n % 3), 0.75, 3};
            if (!point_at(ray, 0, &ray.from) || (n % 3 && !is_throw(tracer, ray)))
                continue;
            check_context("seed %d, flight %d, %s", (int)seed, n % 3, ray_text(ray));
            const cm_shot *a = shot_between(tracer, ray, options),
                          *b = shot_between(turned, image, options);
            CHECK_TEXT(a->hit.obstacle.what ? a->hit.obstacle.name : "",
                       b->hit.obstacle.what ? b->hit.obstacle.name : "");
            CHECK(a->arrives == b->arrives && (n % 3 == 0 || a->arc == b->arc));
            check_turned(model, way, a->hit.obstacle.point, b->hit.obstacle.point);
            check_turned(model, way, a->rest, b->rest);
            check_turned(model, way, moved(a->hit.obstacle.point, a->hit.normal, 1),
                         moved(b->hit.obstacle.point, b->hit.normal, 1));
        }
        cm_tracer_free(tracer), cm_tracer_free(turned);
        cm_map_free(model), cm_map_free(map), cm_map_free(other);
    }
}

/* ---- Failing ---- */

static void a_shot_survives_each_failed_allocation(void)
{
    cm_map *map = scene_parse("{size: [9,9]}");
    scene_apply(map,
                "{kind: batch, commits: [{kind: set_layer, region: [0,0,9,9], layer: {type: stone, "
                "bottom: 0, top: 1}},"
                "{kind: place_unit, unit: a, at: '0,0'}, {kind: place_unit, unit: b, at: '8,8'},"
                "{kind: set_panel, line: [[0,4],[9,4]], type: brick, top: 2.1875}]}");
    cm_subject from = {sizeof from, "a", .at = {0, 0, 0}}, to = {sizeof to, "b", .at = {8, 8, 0}};
    cm_shot_options options;
    cm_shot_options_init(&options, sizeof options);
    options.through = true;
    size_t successes = 0;
    for (bool failed = true; failed; successes++) {
        cm_tracer *tracer = tracer_for(map);
        const cm_shot *shot;
        allocation_fail_after(successes);
        cm_status status = cm_tracer_shot(tracer, &from, &to, &options, &shot, &error);
        failed = allocation_restore();
        CHECK(status == CM_OK || (failed && status == CM_NO_MEMORY));
        CHECK_OK(cm_tracer_shot(tracer, &from, &to, &options, &shot, &error));
        CHECK_TEXT(shot->through.items[shot->through.count - 1].hit.obstacle.name, "b");
        cm_tracer_free(tracer);
    }
    CHECK(successes > 4);
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(a_first_hit_is_that_of_a_plain_search),
                     TEST(shots_across_a_town_stop_where_rays_meet_cover),
                     TEST(an_arc_agrees_with_its_chords_unless_it_grazes),
                     TEST(no_arc_tunnels_through_a_thin_floor_or_a_panel),
                     TEST(the_lowest_arc_gets_there_and_no_lower_one_does),
                     TEST(the_metres_inside_layers_are_those_sampled),
                     TEST(a_turned_or_mirrored_map_gives_the_turned_answer),
                     TEST(a_shot_survives_each_failed_allocation));
}
