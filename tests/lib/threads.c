/* Threads that read one map, or change clones of it, get the answers of a thread that is alone.
 * `make threads` runs this under ThreadSanitizer. */
#include "check.h"
#include "scene.h"
#include "town.h"

#include <pthread.h>
#include <string.h>

enum {
    THREADS = 4,
    SIDE = 48
};

/* A failed check cannot end a test from another thread, so workers only write what they find. */
typedef struct worker {
    const cm_map *map;
    cm_router *router;
    cm_buffer found;
    int answers;
} worker;

static cm_error error;

static void note(worker *worker, const void *bytes, size_t size)
{
    cm_sink sink = cm_buffer_sink(&worker->found);
    (void)sink.write(sink.context, bytes, size);
}

static bool answered(worker *worker, cm_status status)
{
    note(worker, &status, sizeof status);
    worker->answers += status == CM_OK;
    return status == CM_OK;
}

static cm_surface random_top(dice *d)
{
    int32_t x = dice_int(d, 0, SIDE - 1);
    return (cm_surface){x, dice_int(d, 0, SIDE - 1), -1};
}

static void ask_routes(worker *worker, dice *d)
{
    cm_sink sink = cm_buffer_sink(&worker->found);
    const cm_route *route;
    const cm_reach *places;
    size_t count;
    for (int i = 0; i < 300; i++) {
        cm_surface from = random_top(d), to = random_top(d);
        if (answered(worker, cm_router_find(worker->router, from, to, &route, NULL)))
            answered(worker, cm_route_write(route, sink, NULL));
        if (answered(worker, cm_router_range(worker->router, from, 3, &places, &count, NULL)))
            answered(worker, cm_range_write(places, count, sink, NULL));
    }
}

static void ask_sight(worker *worker, dice *d)
{
    cm_sink sink = cm_buffer_sink(&worker->found);
    cm_tracer *tracer;
    cm_subject viewer, target;
    const cm_look *look;
    const cm_glimpse *seen;
    size_t count;
    cm_subject_init(&viewer, sizeof viewer);
    cm_subject_init(&target, sizeof target);
    if (!answered(worker, cm_tracer_new(worker->map, &tracer, NULL)))
        return;
    for (int i = 0; i < 40; i++) {
        viewer.at = random_top(d);
        target.at = random_top(d);
        if (answered(worker, cm_tracer_look(tracer, &viewer, &target, CM_LOOK_PEEK, &look, NULL)))
            answered(worker, cm_look_write(worker->map, look, sink, NULL));
        if (answered(worker, cm_tracer_field(tracer, &viewer, 8, &seen, &count, NULL)))
            answered(worker, cm_field_write(&viewer, seen, count, sink, NULL));
    }
    cm_tracer_free(tracer);
}

static void note_finding(void *context, const cm_finding *finding)
{
    note(context, finding->message, strlen(finding->message));
}

static void read_whole(worker *worker)
{
    cm_sink sink = cm_buffer_sink(&worker->found);
    cm_mesh *mesh;
    cm_verdict *verdict;
    cm_move move;
    cm_move_init(&move, sizeof move);
    move.unit = "scout";
    move.to = "32,20";
    move.allowance = "unlimited";
    move.alternatives = true;
    uint64_t hash = cm_map_hash(worker->map);
    note(worker, &hash, sizeof hash);
    answered(worker, cm_map_write(worker->map, NULL, sink, NULL));
    answered(worker, cm_map_view(worker->map, NULL, sink, NULL));
    answered(worker, cm_map_check(worker->map, NULL, note_finding, worker, NULL));
    if (answered(worker, cm_map_propose(worker->map, &move, &verdict, NULL))) {
        answered(worker, cm_verdict_write(verdict, sink, NULL));
        cm_verdict_free(verdict);
    }
    if (answered(worker, cm_map_mesh(worker->map, NULL, 1, 1, &mesh, NULL))) {
        note(worker, mesh->indices, mesh->index_count * sizeof *mesh->indices);
        cm_mesh_free(mesh);
    }
}

static void change_clone(worker *worker)
{
    cm_map *clone;
    cm_commit *blast;
    if (!answered(worker, cm_map_clone(worker->map, &clone, NULL)))
        return;
    if (answered(worker, cm_commit_parse("{kind: apply_damage, at: '12,12', radius: 9, amount: 90}",
                                         &blast, NULL))) {
        answered(worker, cm_map_apply(clone, blast, NULL, NULL));
        cm_commit_free(blast);
    }
    uint64_t hash = cm_map_hash(clone);
    note(worker, &hash, sizeof hash);
    cm_map_free(clone);
}

static void *work(void *context)
{
    dice d = {5};
    read_whole(context);
    change_clone(context);
    ask_routes(context, &d);
    ask_sight(context, &d);
    return NULL;
}

/* Nothing of it has been hashed or prepared yet, so the threads race to do that too. */
static cm_map *fresh_map(bool flat)
{
    cm_map *map;
    if (flat) {
        map = scene_empty(SIDE, SIDE);
        scene_apply(map,
                    "{kind: set_layer, region: [0,0,48,48], layer: {type: dirt, shape: FULL}}");
        scene_apply(map, "{kind: remove_layer, region: [20,5,2,38]}");
    } else {
        CHECK_OK(town_build(SIDE, &map, &error));
    }
    scene_apply(map, "{kind: place_unit, unit: scout, team: red, at: '0,0'}");
    scene_apply(map, "{kind: place_unit, unit: guard, team: blue, at: '32,32'}");
    return map;
}

static void compare(bool flat)
{
    cm_map *own = fresh_map(flat), *shared = fresh_map(flat);
    worker alone = {.map = own}, team[THREADS] = {{.map = shared}};
    pthread_t threads[THREADS];
    CHECK_OK(cm_router_new(own, NULL, &alone.router, &error));
    work(&alone);
    CHECK(alone.answers > 800);

    CHECK_OK(cm_router_new(shared, NULL, &team[0].router, &error));
    for (int i = 1; i < THREADS; i++) {
        team[i].map = shared;
        CHECK_OK(cm_router_clone(team[0].router, &team[i].router, &error));
    }
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, work, &team[i]) == 0);
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
    for (int i = 0; i < THREADS; i++) {
        CHECK_INT(team[i].found.size, alone.found.size);
        CHECK(memcmp(team[i].found.bytes, alone.found.bytes, alone.found.size) == 0);
        cm_buffer_free(&team[i].found);
        cm_router_free(team[i].router);
    }
    cm_buffer_free(&alone.found);
    cm_router_free(alone.router);
    cm_map_free(shared);
    cm_map_free(own);
}

static void in_a_town(void)
{
    compare(false);
}

static void on_flat_ground(void)
{
    compare(true);
}

int main(void)
{
    return RUN_TESTS(TEST(in_a_town), TEST(on_flat_ground));
}
