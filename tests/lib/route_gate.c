/* The gate and the router agree, on random maps. */
#include "check.h"
#include "countryside.h"
#include "plain_route.h"
#include "scene.h"

static cm_error error;

/* How many routes had each feature, so that none goes untried. */
static struct {
    int routes, links, topmost, storeys, teammates, large, required, committed;
} met;

enum {
    LONGEST = 200
};

typedef struct request {
    char places[LONGEST][24];
    const char *names[LONGEST];
    cm_move move;
} request;

static void ask_for(request *request, const plain_graph *graph, const cm_route *route)
{
    cm_move *move = &request->move;
    CHECK(route->count <= LONGEST);
    for (size_t i = 0; i < route->count; i++) {
        cm_surface at = route->waypoints[i].at;
        (void)snprintf(request->places[i], sizeof request->places[i], "%d,%d:%d", at.x, at.z,
                       at.layer);
        request->names[i] = request->places[i];
    }
    cm_move_init(move, sizeof *move);
    move->unit = graph->options.unit;
    move->from = request->names[0];
    move->via = (cm_names){request->names + 1, route->count - 2};
    move->to = request->names[route->count - 1];
    move->allowance = "unlimited";
    move->walker = &graph->walker;
    move->require = graph->options.require;
    move->topmost = graph->options.topmost;
}

static void check_judged_alike(const cm_map *map, const cm_move *move, const cm_route *route)
{
    cm_verdict *verdict;
    CHECK_OK(cm_map_judge(map, move, &verdict, &error));
    if (verdict->reason != CM_REASON_VALID)
        FAIL("%s", verdict->message);
    CHECK_NEAR(verdict->route.cost, route->cost, 0);
    cm_verdict_free(verdict);
}

static cm_status try_move(cm_map *map, const cm_move *move, const cm_route *route)
{
    cm_commit *commit;
    CHECK_OK(cm_route_commit(map, move, route, &commit, &error));
    cm_status status = cm_map_apply(
        map, commit, &(cm_apply_options){sizeof(cm_apply_options), .no_collapse = true}, &error);
    cm_commit_free(commit);
    return status;
}

/* It is refused, with no byte changed, for want of a centimetre, and then carried out. */
static void check_committed(const cm_map *original, cm_move move, const cm_route *route)
{
    cm_map *map = scene_reload(original);
    cm_surface end = route->waypoints[route->count - 1].at;
    char allowance[40];
    move.allowance = allowance;
    (void)snprintf(allowance, sizeof allowance, "%.6fm", route->cost - 0.01);
    if (route->cost > 0.01) {
        CHECK_INT(try_move(map, &move, route), CM_REFUSED);
        CHECK_INT(error.reason, CM_REASON_INSUFFICIENT_MOVEMENT);
        CHECK(scene_same(map, original));
    }
    (void)snprintf(allowance, sizeof allowance, "%.6fm", route->cost);
    CHECK_OK(try_move(map, &move, route));
    cm_position at = cm_map_find_token(map, move.unit)->at;
    CHECK(at.x == end.x && at.z == end.z && position_layer(map, at) == end.layer);
    cm_map_free(map);
    met.committed++;
}

static void count_features(const plain_graph *graph, const cm_route *route)
{
    bool link = false, storey = false, teammate = false;
    for (size_t i = 0; i < route->count; i++) {
        cm_surface at = route->waypoints[i].at;
        link |= route->waypoints[i].link != NULL;
        storey |= (size_t)at.layer + 1 < map_column(graph->map, at.x, at.z).count;
        teammate |= plain_at(graph, at)->no_stop;
    }
    met.routes++;
    met.links += link;
    met.storeys += storey;
    met.teammates += teammate;
    met.topmost += graph->options.topmost;
    met.large += graph->walker.size > 1;
    met.required += graph->options.require != NULL;
}

static void check_routes(dice *d, const plain_graph *graph)
{
    static request request;
    const cm_token *unit =
        graph->options.unit ? cm_map_find_token(graph->map, graph->options.unit) : NULL;
    const cm_route *route;
    cm_router *router;
    int found = 0;
    CHECK_OK(cm_router_new(graph->map, &graph->walker, &router, &error));
    CHECK_OK(cm_router_set_options(router, &graph->options, &error));
    for (int tries = 0; tries < 30; tries++) {
        const plain_place *from = &graph->places.items[dice_bits(d) % graph->places.count];
        const plain_place *to = &graph->places.items[dice_bits(d) % graph->places.count];
        if (unit)
            from = plain_at(
                graph, (cm_surface){unit->at.x, unit->at.z, position_layer(graph->map, unit->at)});
        if (!from->stands || !to->stands || from->no_stop || to->no_stop)
            continue;
        CHECK_OK(cm_router_find(router, from->at, to->at, &route, &error));
        if (route->reason != CM_REASON_VALID || route->count < 2)
            continue;
        ask_for(&request, graph, route);
        check_judged_alike(graph->map, &request.move, route);
        if (unit && found < 2 && graph->walker.size == cm_token_walker(unit)->size &&
            graph->walker.height == cm_token_walker(unit)->height)
            check_committed(graph->map, request.move, route);
        found++;
        count_features(graph, route);
    }
    cm_router_free(router);
}

static void every_route_found_passes_the_gate_at_the_same_cost(void)
{
    for (unsigned seed = 0; seed < 700; seed++) {
        dice d = {seed};
        cm_map *map = countryside(&d, 13, 11);
        cm_walker walker = countryside_walker(&d);
        cm_route_options options = countryside_options(&d, map);
        options.as_team = NULL; /* the gate knows of hidden units */
        plain_graph graph = plain_build(map, &walker, &options);
        check_context("seed %u", seed);
        check_routes(&d, &graph);
        plain_free(&graph);
        cm_map_free(map);
    }
    CHECK(met.routes > 1000 && met.links > 100 && met.topmost > 100 && met.storeys > 100);
    CHECK(met.teammates > 5 && met.large > 100 && met.required > 10 && met.committed > 50);
}

int main(void)
{
    return RUN_TESTS(TEST(every_route_found_passes_the_gate_at_the_same_cost));
}
