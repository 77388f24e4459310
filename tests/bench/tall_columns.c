/* The same work in a tower with 250 layers a column and in one with 25, in processor time. Work
 * that is linear in the layers takes 10 times as long. */
#include "../support/text_commits.h"

#include <colmap.h>

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    SIDE = 17,
    STOREY = 3, /* metres */
    STAIRS = 5, /* the column where they start */
    FEW = 25,
    MANY = 250,
    ROUNDS = 5
};

typedef enum tower_kind {
    ON_PILLARS,
    UNHELD,
    FLOODED /* on pillars, and every other layer is water */
} tower_kind;

typedef struct tower {
    tower_kind kind;
    int layers;
    cm_map *map;
} tower;

static cm_error error;

static void must(bool done)
{
    if (!done) {
        (void)fprintf(stderr, "tall_columns: a wrong answer, or %s\n", error.message);
        exit(2);
    }
}

static cm_layer slab(int type, float bottom, float top)
{
    return (cm_layer){{bottom, bottom, bottom, bottom}, {top, top, top, top}, (uint8_t)type, 2, 0};
}

/* Floors of planks, with a pillar every fourth column and stairs that rise eastward. */
static size_t lay_column(void *context, int32_t x, int32_t z, cm_layer *layers)
{
    const tower *tower = context;
    bool stair = z == 1 && x >= STAIRS && x < STAIRS + STOREY;
    layers[0] = slab(CM_MATERIAL_STONE, 0, 1);
    if (tower->kind != UNHELD && x % 4 == 0 && z % 4 == 0) {
        layers[1] = slab(CM_MATERIAL_BRICK, 1, (float)(STOREY * tower->layers));
        return 2;
    }
    for (int i = 1; i < tower->layers; i++) {
        float top = (float)(1 + STOREY * i - (stair ? STAIRS + STOREY - 1 - x : 0));
        layers[i] = slab(CM_MATERIAL_PLANKS, top - 0.25F, top);
        if (stair) {
            layers[i].top[0] = layers[i].top[3] = top - 1;
            layers[i].bottom[0] = layers[i].bottom[3] = fmaxf(top - 1.25F, 1);
        } else if (tower->kind == FLOODED && i % 2) {
            layers[i] = slab(CM_MATERIAL_WATER, top - STOREY, top - STOREY + 0.5F);
            layers[i].integrity = 0;
        }
    }
    return (size_t)tower->layers;
}

static void build(tower *tower)
{
    cm_header header = {.width = SIDE, .height = SIDE, .vertical_bounds = 1024};
    cm_map *base;
    must(cm_map_new(&header, &base, &error) == CM_OK &&
         cm_map_build(base, lay_column, tower, &tower->map, &error) == CM_OK);
    cm_map_free(base);
}

/* ---- The work ---- */

static void collapse(const tower *tower)
{
    must_commit(tower->map, "{kind: collapse}");
    float roof = cm_map_layer(tower->map, (cm_surface){9, 9, -1})->top[0];
    must((roof < (float)tower->layers) == (tower->kind == UNHELD));
}

static void remove_pillars(const tower *tower)
{
    must_commit(tower->map, "{kind: remove_layer, region: [0,0,17,17], where: {type: brick}}");
    must(cm_map_layer(tower->map, (cm_surface){8, 8, 1}) == NULL);
}

static size_t count_places(const tower *tower, double allowance)
{
    cm_router *router;
    const cm_reach *places;
    size_t count = 0;
    must(cm_router_new(tower->map, NULL, &router, &error) == CM_OK &&
         cm_router_range(router, (cm_surface){9, 9, 12}, allowance, &places, &count, &error) ==
             CM_OK);
    cm_router_free(router);
    return count;
}

static void near_range(const tower *tower)
{
    must(count_places(tower, 12) > 200);
}

static void whole_range(const tower *tower)
{
    must(count_places(tower, INFINITY) > 200 * (size_t)tower->layers);
}

static void route_to_roof(const tower *tower)
{
    cm_router *router;
    const cm_route *route;
    must(cm_router_new(tower->map, NULL, &router, &error) == CM_OK &&
         cm_router_find(router, (cm_surface){9, 9, 0}, (cm_surface){9, 9, -1}, &route, &error) ==
             CM_OK &&
         route->reason == CM_REASON_VALID);
    cm_router_free(router);
}

static void move(const tower *tower)
{
    must_commit(tower->map, "{kind: place_unit, unit: u, at: '1,2:-1', size: 2}");
    must_commit(tower->map, "{kind: move_unit, unit: u, to: '14,2:-1', allowance: 30m}");
}

static void blast(const tower *tower)
{
    must_commit(tower->map,
                "{kind: apply_damage, at: [9.5,38.5,9.5], radius: 6, amount: 80, element: blast}");
    must(cm_map_layer(tower->map, (cm_surface){9, 9, tower->layers - 1}) == NULL);
}

static bool is_worn(const tower *tower, int32_t x, int32_t layer)
{
    return cm_map_layer(tower->map, (cm_surface){x, 9, layer})->integrity == 1;
}

/* Every layer is within the radius, and is a shield. The ceiling is hit, and not the next. */
static void blast_among_floors(const tower *tower)
{
    must_commit(tower->map,
                "{kind: apply_damage, at: [9.5,38.5,9.5], radius: 900, amount: 1, element: blast}");
    must(is_worn(tower, 9, 13) && !is_worn(tower, 9, 14));
}

/* From far off, so that the blast goes in between all the floors. */
static void blast_beside_floors(const tower *tower)
{
    must_commit(
        tower->map,
        "{kind: apply_damage, at: [-900,38.5,9.5], radius: 1500, amount: 1, element: blast}");
    must(is_worn(tower, 0, -1) && is_worn(tower, SIDE - 1, 13));
}

/* The search for a place to put it spreads to every floor. */
static void displace(const tower *tower)
{
    must_commit(tower->map, "{kind: place_unit, unit: u, at: '6,3:12', hp: 999}");
    must_commit(
        tower->map,
        "{kind: set_layer, region: [6,3,1,1], layer: {type: stone, bottom: 39, top: 39.5}}");
    must_commit(tower->map, "{kind: collapse, region: [6,3,1,1]}");
    cm_position at = cm_map_find_token(tower->map, "u")->at;
    must(at.x != 6 || at.y != 37 || at.z != 3);
}

static void count_finding(void *count, const cm_finding *finding)
{
    *(uint64_t *)count += finding->count;
}

static void lint(const tower *tower)
{
    uint64_t count = 0;
    must(cm_map_check(tower->map, NULL, count_finding, &count, &error) == CM_OK && count > 0);
}

/* ---- Timing ---- */

/* In milliseconds, on a tower that nothing has been asked of. */
static double time_once(tower tower, void (*work)(const struct tower *))
{
    build(&tower);
    clock_t start = clock();
    work(&tower);
    double taken = (double)(clock() - start) * 1e3 / CLOCKS_PER_SEC;
    cm_map_free(tower.map);
    return taken;
}

static void race(const char *name, tower_kind kind, void (*work)(const tower *))
{
    double many = INFINITY, few = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        many = fmin(many, time_once((tower){kind, .layers = MANY}, work));
        few = fmin(few, time_once((tower){kind, .layers = FEW}, work));
    }
    printf("%s, 250 layers : 25\t%f\t%f\tms\t12\n", name, many, few);
}

int main(void)
{
    race("collapse, all held", ON_PILLARS, collapse);
    race("collapse, with water", FLOODED, collapse);
    race("collapse, all fall", UNHELD, collapse);
    race("pillars removed", ON_PILLARS, remove_pillars);
    race("a 12 m range", ON_PILLARS, near_range);
    race("a range over all floors", ON_PILLARS, whole_range);
    race("a route to the roof", ON_PILLARS, route_to_roof);
    race("a move", ON_PILLARS, move);
    race("a blast", ON_PILLARS, blast);
    race("a blast among all floors", ON_PILLARS, blast_among_floors);
    race("a blast beside all floors", ON_PILLARS, blast_beside_floors);
    race("a unit displaced", ON_PILLARS, displace);
    race("lints", UNHELD, lint);
    return 0;
}
