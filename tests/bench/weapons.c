/* First hits against Embree's rtcIntersect1, arcs against shots, and areas against fields of view
 * and looks. In the town, with 24 units, one of which moves before each run of questions. Each
 * figure is the least processor time of several rounds. */
#include "../peers/embree_scene.h"
#include "random.h"
#include "text_commits.h"
#include "town.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    SIDE = 256,
    UNITS = 24,
    ROUNDS = 7,
    RUN = 1000, /* questions between two moves */
    SHOTS = 200 * RUN,
    THROWS = 20 * RUN,
    SPHERES = 4 * RUN
};

typedef struct town_fight {
    cm_map *map;
    cm_tracer *tracer;
    RTCScene scene;
    dice d;
    cm_surface places[SHOTS][2];
    cm_point eyes[SHOTS][2];
    cm_area area;
} town_fight;

typedef void question(town_fight *fight, int index);

static void need(bool done, const char *otherwise)
{
    if (!done) {
        (void)fprintf(stderr, "weapons: %s\n", otherwise);
        exit(1);
    }
}

static double nanoseconds(void)
{
    struct timespec now;
    need(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) == 0, "no clock");
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* ---- The scene ---- */

/* One of a column's surfaces that has headroom, on any floor, with the point 1.5 m above it. */
static bool pick_surface(town_fight *fight, int32_t x, int32_t z, cm_surface *place, cm_point *eye)
{
    const cm_layer *layer;
    int32_t found = 0;
    for (cm_surface at = {x, z, 0}; (layer = cm_map_layer(fight->map, at)); at.layer++) {
        const cm_layer *above = cm_map_layer(fight->map, (cm_surface){x, z, at.layer + 1});
        double feet = cm_face_height(layer->top, 0.5, 0.5);
        if ((!above || above->bottom[0] >= feet + 1.75) && dice_int(&fight->d, 0, found++) == 0) {
            *place = at;
            *eye = (cm_point){x + 0.5, feet + 1.5, z + 0.5};
        }
    }
    return found > 0;
}

/* The fight is among the houses, in a square of 24 columns. */
static void place_unit(town_fight *fight, int number)
{
    cm_point eye;
    for (cm_surface place;;)
        if (pick_surface(fight, dice_int(&fight->d, 100, 123), dice_int(&fight->d, 36, 59), &place,
                         &eye) &&
            try_commit(fight->map, "{kind: place_unit, unit: u%d, at: '%d,%d:%d', relocate: true}",
                       number, place.x, place.z, place.layer))
            return;
}

/* Pairs that are from `least` to `most` columns apart, and start within a region. */
static void pick_pairs(town_fight *fight, cm_region within, int32_t least, int32_t most)
{
    for (int i = 0; i < SHOTS;) {
        int32_t x = within.x + dice_int(&fight->d, 0, within.width - 1);
        int32_t z = within.z + dice_int(&fight->d, 0, within.height - 1);
        int32_t east = dice_int(&fight->d, -most, most), south = dice_int(&fight->d, -most, most);
        int32_t square = east * east + south * south;
        i += square >= least * least && square <= most * most &&
             pick_surface(fight, x, z, &fight->places[i][0], &fight->eyes[i][0]) &&
             pick_surface(fight, x + east, z + south, &fight->places[i][1], &fight->eyes[i][1]);
    }
}

/* The time of one question. Each side of a race sees the same moves, whose time is left out. */
static double time_questions(town_fight *fight, question *ask, int count)
{
    double total = 0;
    fight->d = (dice){7};
    for (int number = 0; number < UNITS; number++)
        place_unit(fight, number);
    for (int first = 0; first < count; first += RUN) {
        place_unit(fight, first / RUN % UNITS);
        double start = nanoseconds();
        for (int i = first; i < first + RUN; i++)
            ask(fight, i);
        total += nanoseconds() - start;
    }
    return total / count;
}

static void race(town_fight *fight, const char *title, const char *among, question *ours,
                 question *peer, int count, const char *target)
{
    double times[2] = {INFINITY, INFINITY};
    for (int round = 0; round < 2 * ROUNDS; round++)
        times[round % 2] =
            fmin(times[round % 2], time_questions(fight, round % 2 ? peer : ours, count));
    printf("%s%s\t%f\t%f\tns%s%s\n", title, among, times[0], times[1], *target ? "\t" : "", target);
}

/* ---- The questions ---- */

static void first_hit(town_fight *fight, int i)
{
    cm_hit hit;
    need(cm_tracer_hit(fight->tracer, fight->eyes[i][0], fight->eyes[i][1], NULL, &hit, NULL) ==
             CM_OK,
         "a hit failed");
}

static void embree_hit(town_fight *fight, int i)
{
    (void)embree_share(fight->scene, fight->eyes[i][0], fight->eyes[i][1]);
}

static void fly(town_fight *fight, int i, cm_flight flight)
{
    const cm_shot *shot;
    cm_shot_options options;
    cm_subject from = {sizeof from, .at = fight->places[i][0]},
               to = {sizeof to, .at = fight->places[i][1]};
    cm_shot_options_init(&options, sizeof options);
    options.flight = flight;
    options.arc = 5;
    need(cm_tracer_shot(fight->tracer, &from, &to, &options, &shot, NULL) == CM_OK,
         "a shot failed");
}

static void shot(town_fight *fight, int i)
{
    fly(fight, i, CM_FLIGHT_STRAIGHT);
}

static void arc(town_fight *fight, int i)
{
    fly(fight, i, CM_FLIGHT_ARC);
}

static void lowest_arc(town_fight *fight, int i)
{
    fly(fight, i, CM_FLIGHT_LOWEST_ARC);
}

static void sphere(town_fight *fight, int i)
{
    const cm_area_contents *contents;
    fight->area.to = &(cm_subject){sizeof(cm_subject), .at = fight->places[i][0]};
    need(cm_tracer_area(fight->tracer, &fight->area, &contents, NULL) == CM_OK, "an area failed");
}

/* At each unit whose column is within the radius, as the sphere counts them. */
static void field_and_looks(town_fight *fight, int i)
{
    const cm_subject *from = &(cm_subject){sizeof *from, .at = fight->places[i][0]};
    const cm_glimpse *glimpses;
    const cm_token *unit;
    const cm_look *look;
    size_t count;
    need(cm_tracer_field(fight->tracer, from, 6, &glimpses, &count, NULL) == CM_OK,
         "a field failed");
    for (size_t number = 0; (unit = cm_map_token(fight->map, number)); number++) {
        double east = fmax(abs(unit->at.x - from->at.x) - 0.5, 0),
               south = fmax(abs(unit->at.z - from->at.z) - 0.5, 0);
        double floor = fight->eyes[i][0].y - 1.5,
               up = fmax(fmax(unit->at.y - floor, floor - unit->at.y - 1.75), 0);
        cm_subject target = {.struct_size = sizeof target};
        if (east * east + south * south + up * up > 36)
            continue;
        need(cm_map_subject(fight->map, unit->label, NULL, &target, NULL) == CM_OK &&
                 cm_tracer_look(fight->tracer, from, &target, 0, &look, NULL) == CM_OK,
             "a look failed");
    }
}

/* Embree has no units, and no glass. */
static void compare_with_embree(town_fight *fight)
{
    int differ = 0;
    for (int i = 0; i < SHOTS; i++) {
        cm_point from = fight->eyes[i][0], to = fight->eyes[i][1];
        cm_hit hit;
        need(cm_tracer_hit(fight->tracer, from, to, NULL, &hit, NULL) == CM_OK, "a hit failed");
        const cm_material *material =
            hit.obstacle.what ? cm_map_find_material(fight->map, hit.obstacle.name) : NULL;
        double length = sqrt(pow(to.x - from.x, 2) + pow(to.y - from.y, 2) + pow(to.z - from.z, 2));
        differ += (!hit.obstacle.what || (material && material->opacity == INFINITY)) &&
                  fabs(embree_share(fight->scene, from, to) * length - hit.distance) > 0.001;
    }
    (void)fprintf(stderr, "weapons: Embree's hit is over 1 mm from ours for %d of %d shots\n",
                  differ, SHOTS);
    need(differ < SHOTS / 20, "too many to be grazes");
}

static void fight_in(cm_status (*build)(int32_t, cm_map **, cm_error *), const char *among)
{
    static town_fight fight;
    const cm_region all = {0, 0, SIDE, SIDE}, houses = {100, 36, 24, 24};
    cm_error error;
    need(build(SIDE, &fight.map, &error) == CM_OK &&
             cm_tracer_new(fight.map, &fight.tracer, &error) == CM_OK,
         error.message);
    need((fight.scene = embree_scene(fight.map, RTC_BUILD_QUALITY_HIGH)), "no scene in Embree");
    pick_pairs(&fight, all, 1, 24);
    compare_with_embree(&fight);
    race(&fight, "a first hit within 24 columns : Embree", among, first_hit, embree_hit, SHOTS,
         "0.667");
    pick_pairs(&fight, all, 1, 200);
    race(&fight, "a first hit within 200 columns : Embree", among, first_hit, embree_hit, SHOTS,
         "0.667");
    pick_pairs(&fight, all, 19, 21);
    race(&fight, "an arc of 20 m : a shot", among, arc, shot, THROWS, "10");
    race(&fight, "the lowest arc of 20 m : a shot", among, lowest_arc, shot, THROWS, "10");
    pick_pairs(&fight, houses, 1, 24);
    cm_area_init(&fight.area, sizeof fight.area);
    fight.area.length = 6;
    fight.area.surfaces = false;
    race(&fight, "the units in a sphere of 6 m : a field and looks", among, sphere, field_and_looks,
         SPHERES, "1");
    fight.area.amount = 30;
    race(&fight, "the same with an amount", among, sphere, field_and_looks, SPHERES, "1");
    fight.area.surfaces = true;
    race(&fight, "and with its surfaces", among, sphere, field_and_looks, SPHERES, "1");
    rtcReleaseScene(fight.scene);
    cm_tracer_free(fight.tracer);
    cm_map_free(fight.map);
}

int main(void)
{
    fight_in(town_build, "");
    fight_in(town_build_of_panels, ", among panels");
    return 0;
}
