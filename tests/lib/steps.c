/* Steps, against the plain rules and against placing. */
#include "check.h"
#include "countryside.h"
#include "map/obstacles.h"
#include "plain_route.h"
#include "route/step.h"
#include "scene.h"

#include <math.h>
#include <stdlib.h>

static cm_error error;

static mover mover_like(const plain_graph *graph)
{
    mover mover;
    CHECK_OK(mover_init(&mover, graph->map, &graph->walker, &error));
    mover_set_options(&mover, &graph->options);
    return mover;
}

static void check_steps(const plain_graph *graph, const plain_place *from, const step_list *steps)
{
    CHECK_INT(steps->count, from->steps.count);
    for (size_t i = 0; i < from->steps.count; i++) {
        const plain_step *plain = &from->steps.items[i];
        const plain_place *to = &graph->places.items[plain->to];
        size_t n = 0;
        while (n < steps->count &&
               (plain_at(graph, steps->items[n].to) != to || steps->items[n].link != plain->link))
            n++;
        CHECK(n < steps->count);
        CHECK_NEAR(steps->items[n].cost, plain->cost, 1e-9);
        CHECK_NEAR(steps->items[n].distance, plain->distance, 1e-9);
        CHECK_INT(steps->items[n].no_stop, to->no_stop);
    }
}

static void steps_are_those_of_the_plain_rules(void)
{
    step_list steps = {0};
    size_t total = 0;
    for (unsigned seed = 0; seed < 400; seed++) {
        dice d = {seed};
        cm_map *map = countryside(&d, 13, 11);
        cm_walker walker = countryside_walker(&d);
        cm_route_options options = countryside_options(&d, map);
        plain_graph graph = plain_build(map, &walker, &options);
        mover mover = mover_like(&graph);
        for (size_t i = 0; i < graph.places.count; i++) {
            const plain_place *from = &graph.places.items[i];
            check_context("seed %u, %d,%d:%d", seed, from->at.x, from->at.z, from->at.layer);
            CHECK(steps_from(&mover, from->at, &steps));
            check_steps(&graph, from, &steps);
            total += steps.count;
        }
        mover_free(&mover);
        plain_free(&graph);
        cm_map_free(map);
    }
    CHECK(total > 100000);
    free(steps.items);
}

static void check_placing_agrees(mover *mover, cm_surface at)
{
    stance stance;
    fault fault;
    pose pose;
    bool placed = pose_standing(mover->map, &mover->walker, at, &pose) == CM_REASON_VALID &&
                  !unit_in_box(mover->map, pose.box, NULL);
    bool stands = stance_take(mover, at, &stance, &fault);
    bool in_doorway = !stands && fault.record && record_kind_of(fault.record) == RECORD_APERTURE;
    CHECK(stands == placed || in_doorway);
}

static void a_walker_stands_just_where_it_can_be_placed(void)
{
    for (unsigned seed = 0; seed < 400; seed++) {
        dice d = {seed};
        cm_map *map = countryside(&d, 12, 12);
        cm_walker walker = countryside_walker(&d);
        mover mover;
        walker.step_ceiling += seed % 2 * 2;
        CHECK_OK(mover_init(&mover, map, &walker, &error));
        CHECK(mover_gather(&mover, map_region(map)));
        for (store_cursor cursor = cursor_over(&map->store, map_region(map)); cursor_next(&cursor);)
            for (int32_t i = 0; i < (int32_t)cursor.stack.count; i++) {
                check_context("seed %u, %d,%d:%d", seed, cursor.x, cursor.z, i);
                check_placing_agrees(&mover, (cm_surface){cursor.x, cursor.z, i});
            }
        mover_free(&mover);
        cm_map_free(map);
    }
}

int main(void)
{
    return RUN_TESTS(TEST(steps_are_those_of_the_plain_rules),
                     TEST(a_walker_stands_just_where_it_can_be_placed));
}
