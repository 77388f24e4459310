/* The runs of a zone are the columns that it covers, asked one by one. */
#include "check.h"
#include "map/zone.h"
#include "random.h"

enum {
    SIDE = 40
};

static void runs_agree_with_each_column(void)
{
    dice d = {1};
    int long_runs = 0;
    for (int round = 0; round < 2000; round++) {
        /* On halves, vertices and edges often lie on the columns' centres. */
        cm_vertex vertices[7];
        cm_zone zone = {.polygon = {vertices, (size_t)dice_int(&d, 3, 7)}};
        int32_t steps = round % 2 ? 2 : 1000, rows = round % 3 ? SIDE : 2;
        for (size_t i = 0; i < zone.polygon.count; i++) {
            vertices[i].x = (double)dice_int(&d, -5 * steps, (SIDE + 5) * steps) / steps;
            vertices[i].z = (double)dice_int(&d, 0, rows * steps) / steps;
        }
        bool visited[SIDE][SIDE] = {{false}};
        for (zone_runs run = zone_runs_start(&zone, (cm_region){0, 0, SIDE, SIDE});
             zone_runs_next(&run);) {
            long_runs += run.end - run.x > 10;
            for (int32_t x = run.x; x < run.end; x++) {
                CHECK(x >= 0 && x < SIDE && !visited[run.z][x]);
                visited[run.z][x] = true;
            }
        }
        check_context("round %d", round);
        for (int32_t z = 0; z < SIDE; z++)
            for (int32_t x = 0; x < SIDE; x++)
                CHECK(visited[z][x] == cm_zone_covers(&zone, x, z));
    }
    CHECK(long_runs > 1000);
}

int main(void)
{
    return RUN_TESTS(TEST(runs_agree_with_each_column));
}
