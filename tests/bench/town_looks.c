/* Cover queries and fields of view on the town, in processor time. Their peer is the library's own
 * single ray. Fields are also set beside libtcod's symmetric shadowcasting, which knows no heights,
 * on a flat plan of the same walls. Both are asked again in the town of panels. Each figure is the
 * best of several turns. */
#include "../support/random.h"
#include "../support/town.h"

#include <libtcod/fov.h>

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    SIDE = 256,
    RADIUS = 24,
    PAIRS = 50000,
    VIEWERS = 200,
    MOST_EYES = 8192, /* round one viewer */
    TURNS = 15
};

typedef struct spot {
    cm_surface at;
    cm_point eye;
} spot;

static cm_error error;
static cm_map *map;
static cm_tracer *tracer, *among_panels; /* the second is of the town of panels */
static TCOD_Map *plan;
static spot pairs[PAIRS][2], panel_pairs[PAIRS][2];
static struct {
    cm_point eyes[MOST_EYES];
    size_t count;
} in_reach[VIEWERS];

static void must(bool done, const char *otherwise)
{
    if (!done) {
        (void)fprintf(stderr, "town_looks: %s\n", otherwise);
        exit(2);
    }
}

/* False unless the surface has room for a body. In the town, all but those that are built on do. */
static bool spot_on(cm_surface at, spot *spot)
{
    const cm_layer *layer = cm_map_layer(map, at);
    const cm_layer *above = cm_map_layer(map, (cm_surface){at.x, at.z, at.layer + 1});
    const cm_walker *walker = cm_map_walker(map);
    if (!layer || (above && above->bottom[0] - layer->top[0] < walker->height))
        return false;
    double top = cm_face_height(layer->top, 0.5, 0.5),
           bed = cm_face_height(layer->bottom, 0.5, 0.5);
    bool wades = layer->type == CM_MATERIAL_WATER && top - bed <= walker->wade_depth + CM_SLACK;
    spot->at = at;
    spot->eye = (cm_point){at.x + 0.5, (wades ? bed : top) + walker->eye, at.z + 0.5};
    return true;
}

static spot spot_near(dice *d, int32_t x, int32_t z, int32_t reach)
{
    for (spot spot;;) {
        int32_t east = dice_int(d, -reach, reach), south = dice_int(d, -reach, reach);
        if (hypot(east, south) <= reach &&
            spot_on((cm_surface){x + east, z + south, dice_int(d, 0, 7)}, &spot))
            return spot;
    }
}

static void list_eyes(size_t viewer)
{
    spot from = pairs[viewer][0], to;
    for (int32_t z = from.at.z - RADIUS; z <= from.at.z + RADIUS; z++)
        for (int32_t x = from.at.x - RADIUS; x <= from.at.x + RADIUS; x++)
            for (cm_surface at = {x, z, 0}; cm_map_layer(map, at); at.layer++)
                if (spot_on(at, &to) &&
                    pow(x - from.at.x, 2) + pow(z - from.at.z, 2) + pow(to.eye.y - from.eye.y, 2) <=
                        RADIUS * RADIUS)
                    in_reach[viewer].eyes[in_reach[viewer].count++] = to.eye;
}

static void draw_plan(void)
{
    plan = TCOD_map_new(SIDE, SIDE);
    must(plan, "no memory for the plan");
    for (int32_t z = 0; z < SIDE; z++)
        for (int32_t x = 0; x < SIDE; x++) {
            size_t count;
            const cm_layer *layers = cm_map_column(map, x, z, &count);
            bool wall = count == 2 && layers[1].type == CM_MATERIAL_BRICK &&
                        layers[1].bottom[0] == layers[0].top[0];
            TCOD_map_set_properties(plan, x, z, !wall, !wall);
        }
}

static cm_subject subject_at(spot spot)
{
    return (cm_subject){.struct_size = sizeof(cm_subject), .at = spot.at};
}

static size_t sees(cm_point from, cm_point to)
{
    double visibility;
    must(cm_tracer_ray(tracer, from, to, &visibility, &error) == CM_OK, error.message);
    return visibility > 0;
}

/* Each piece of work gives how much it saw. */
static size_t one_ray(size_t i)
{
    return sees(pairs[i][0].eye, pairs[i][1].eye);
}

static size_t look_between(cm_tracer *in, const spot pair[2])
{
    const cm_look *look;
    cm_subject viewer = subject_at(pair[0]), target = subject_at(pair[1]);
    must(cm_tracer_look(in, &viewer, &target, 0, &look, &error) == CM_OK, error.message);
    return look->visible > 0;
}

static size_t field_from(cm_tracer *in, spot from)
{
    const cm_glimpse *glimpses;
    size_t count;
    cm_subject viewer = subject_at(from);
    must(cm_tracer_field(in, &viewer, RADIUS, &glimpses, &count, &error) == CM_OK, error.message);
    return count;
}

static size_t one_look(size_t i)
{
    return look_between(tracer, pairs[i]);
}

static size_t one_field(size_t i)
{
    return field_from(tracer, pairs[i][0]);
}

static size_t one_look_among_panels(size_t i)
{
    return look_between(among_panels, panel_pairs[i]);
}

static size_t one_field_among_panels(size_t i)
{
    return field_from(among_panels, panel_pairs[i][0]);
}

static size_t one_field_by_rays(size_t i)
{
    size_t seen = 0;
    for (size_t j = 0; j < in_reach[i].count; j++)
        seen += sees(pairs[i][0].eye, in_reach[i].eyes[j]);
    return seen;
}

static size_t one_flat_field(size_t i)
{
    cm_surface at = pairs[i][0].at;
    must(TCOD_map_compute_fov(plan, at.x, at.z, RADIUS, true, FOV_SYMMETRIC_SHADOWCAST) >= 0,
         "libtcod failed");
    return 0;
}

typedef struct work {
    size_t (*one)(size_t i);
    size_t count, seen;
    double best; /* microseconds for one */
} work;

static void take_turn(work *work)
{
    clock_t start = clock();
    work->seen = 0;
    for (size_t i = 0; i < work->count; i++)
        work->seen += work->one(i);
    double each = (double)(clock() - start) / CLOCKS_PER_SEC * 1e6 / (double)work->count;
    work->best = work->best > 0 ? fmin(work->best, each) : each;
}

/* Makes a town the map in hand, and picks places in it. */
static cm_tracer *enter_town(cm_status (*build)(int32_t, cm_map **, cm_error *),
                             spot picked[PAIRS][2])
{
    dice d = {5};
    cm_tracer *made = NULL;
    must(build(SIDE, &map, &error) == CM_OK && cm_tracer_new(map, &made, &error) == CM_OK,
         error.message);
    for (size_t i = 0; i < PAIRS; i++) {
        picked[i][0] = spot_near(&d, SIDE / 2, SIDE / 2, SIDE);
        picked[i][1] = spot_near(&d, picked[i][0].at.x, picked[i][0].at.z, RADIUS);
    }
    return made;
}

int main(void)
{
    work works[] = {{.one = one_look, .count = PAIRS},
                    {.one = one_ray, .count = PAIRS},
                    {.one = one_field, .count = VIEWERS},
                    {.one = one_field_by_rays, .count = VIEWERS},
                    {.one = one_flat_field, .count = VIEWERS},
                    {.one = one_look_among_panels, .count = PAIRS},
                    {.one = one_field_among_panels, .count = VIEWERS}};
    among_panels = enter_town(town_build_of_panels, panel_pairs);
    cm_map *of_panels = map;
    tracer = enter_town(town_build, pairs);
    for (size_t i = 0; i < VIEWERS; i++)
        list_eyes(i);
    draw_plan();
    for (size_t turn = 0; turn < TURNS; turn++)
        for (size_t i = 0; i < sizeof works / sizeof *works; i++)
            take_turn(&works[i]);
    must(works[2].seen == works[3].seen, "fields and their rays see different numbers of surfaces");
    printf("cover query, one ray\t%f\t%f\tns\t12\n", works[0].best * 1000, works[1].best * 1000);
    printf("field of view, its rays\t%f\t%f\tus\t%f\n", works[2].best, works[3].best, 1 / 3.0);
    printf("field of view, libtcod's flat one\t%f\t%f\tus\t-\n", works[2].best, works[4].best);
    printf("cover query among panels, among thick walls\t%f\t%f\tns\t-\n", works[5].best * 1000,
           works[0].best * 1000);
    printf("field of view among panels, among thick walls\t%f\t%f\tus\t1.5\n", works[6].best,
           works[2].best);
    TCOD_map_delete(plan);
    cm_tracer_free(among_panels);
    cm_map_free(of_panels);
    cm_tracer_free(tracer);
    cm_map_free(map);
    return 0;
}
