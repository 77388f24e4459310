/* Templates with thin walls: random plans against a commit for each side, and rays at the joints.
 */
#include "allocation.h"
#include "check.h"
#include "crags.h"
#include "random.h"
#include "stamp_text.h"

#include <stdarg.h>
#include <string.h>

enum {
    SIDE = 20,
    MOST_COLUMNS = 6, /* of a random plan, each way */
    ORIGIN = 9
};

static cm_error error;

typedef struct yaml_text {
    char bytes[32768];
    size_t size;
} yaml_text;

__attribute__((format(printf, 2, 3))) static void add(yaml_text *text, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    text->size +=
        (size_t)vsnprintf(text->bytes + text->size, sizeof text->bytes - text->size, format, list);
    va_end(list);
    CHECK(text->size < sizeof text->bytes);
}

#define land(kind, seed) land_to_stamp(kind, seed, SIDE)
#define stamp(map, text, options) stamp_text(map, text, options, &error)

static cm_stamp_options placed_at(int32_t x, int32_t z, int way)
{
    cm_stamp_options options;
    cm_stamp_options_init(&options, sizeof options);
    options.positioned = true;
    options.x = x;
    options.z = z;
    options.rot = way % 4;
    options.mirror = way >= 4;
    return options;
}

/* ---- Random plans ---- */

typedef struct drawn_plan {
    char rows[2 * MOST_COLUMNS + 1][2 * MOST_COLUMNS + 2];
    int width, height; /* in characters */
    double slant[4];   /* the ends of a listed panel */
} drawn_plan;

static drawn_plan roll_plan(dice *d)
{
    static const char *const choices[] = {"+", "   ---==Do", "     /\\"};
    drawn_plan plan = {.width = 2 * dice_int(d, 1, MOST_COLUMNS) + 1};
    plan.height = 2 * dice_int(d, 1, MOST_COLUMNS) + 1;
    for (int row = 0; row < plan.height; row++)
        for (int i = 0; i < plan.width; i++) {
            const char *from = choices[row % 2 + i % 2];
            plan.rows[row][i] = from[dice_int(d, 0, (int32_t)strlen(from) - 1)];
        }
    for (int i = 0; i < 4; i++)
        plan.slant[i] = (i < 2 ? 0 : 3) + dice_real(d, -2, 0.5);
    return plan;
}

static void write_template(const drawn_plan *plan, yaml_text *text)
{
    add(text, "origin: [0, 0]\n"
              "legend:\n"
              "  '-': &wall {panel: {type: brick}}\n"
              "  '=': {panel: {type: planks, height: 1, thickness: 0.1}}\n"
              "  D: {<<: *wall, aperture: {locked: true}}\n"
              "  o: {<<: *wall, aperture: {sill: 1, height: 1.5, pane: glass}}\n");
    add(text, "panels: {name: sign, type: steel, y: 3, top: 1, line: [[%.4f,%.4f],[%.4f,%.4f]]}\n",
        plan->slant[0], plan->slant[1], plan->slant[2], plan->slant[3]);
    add(text, "storeys:\n  walls: |\n");
    for (int row = 0; row < plan->height; row++)
        add(text, "    %s\n", plan->rows[row]);
}

/* About the centre of the origin's column. */
static void add_turned_line(yaml_text *text, int way, const double ends[4])
{
    add(text, "line: [");
    for (size_t end = 0; end < 2; end++) {
        double x = (ends[2 * end] - 0.5) * (way >= 4 ? -1 : 1), z = ends[2 * end + 1] - 0.5;
        for (int turn = 0; turn < way % 4; turn++) {
            double east = -z;
            z = x;
            x = east;
        }
        add(text, "[%.4f,%.4f],", ORIGIN + 0.5 + x, ORIGIN + 0.5 + z);
    }
    add(text, "]},\n");
}

static void write_commits(const drawn_plan *plan, int way, yaml_text *text)
{
    int apertures = 0;
    add(text, "{kind: batch, commits: [{kind: set_panel, name: sign, type: steel, bottom: 7, "
              "top: 8, ");
    add_turned_line(text, way, plan->slant);
    for (int i = 0; i < plan->width * plan->height; i++) {
        int east = i % plan->width, south = i / plan->width, x = east / 2, z = south / 2;
        char glyph = plan->rows[south][east];
        double ends[4] = {x + (glyph == '/'), z, glyph == '/' ? x : x + east % 2, z + south % 2};
        if (glyph == ' ' || glyph == '+')
            continue;
        add(text, "{kind: set_panel, bottom: 4, %s, ",
            glyph == '=' ? "type: planks, top: 5, thickness: 0.1" : "type: brick, top: 7");
        add_turned_line(text, way, ends);
        if (glyph != 'D' && glyph != 'o')
            continue;
        add(text, "{kind: set_aperture, name: aperture%d, carve: true, %s, ", ++apertures,
            glyph == 'D' ? "y: 4, height: 2.25, locked: true" : "y: 5, height: 1.5");
        add_turned_line(text, way, ends);
        if (glyph != 'o')
            continue;
        add(text, "{kind: set_panel, type: glass, bottom: 5, top: 6.5, thickness: 0.05, ");
        add_turned_line(text, way, ends);
    }
    add(text, "]}");
}

static void check_plan(const drawn_plan *plan, int way, cm_seat seat)
{
    yaml_text drawn = {0}, typed = {0};
    cm_map *stamped = land(CM_LAND_FLAT, 1), *built = land(CM_LAND_FLAT, 1);
    cm_stamp_options options = placed_at(ORIGIN, ORIGIN, way);
    options.seat = seat;
    options.y = seat == CM_SEAT_ABSOLUTE ? 4 : options.y;
    write_template(plan, &drawn);
    CHECK_OK(stamp(stamped, drawn.bytes, &options));
    cm_commit *commit;
    write_commits(plan, way, &typed);
    CHECK_OK(cm_commit_parse(typed.bytes, &commit, &error));
    CHECK_OK(cm_map_apply(built, commit, NULL, &error));
    CHECK(cm_map_hash(stamped) == cm_map_hash(built));
    cm_commit_free(commit);
    cm_map_free(stamped);
    cm_map_free(built);
}

static void a_plan_in_any_turn_is_a_commit_for_each_side(void)
{
    for (uint32_t seed = 1; seed <= effort(12); seed++) {
        dice d = {seed};
        drawn_plan plan = roll_plan(&d);
        for (int way = 0; way < 8; way++) {
            check_context("seed %u, way %d", seed, way);
            check_plan(&plan, way, (cm_seat)(seed % 4));
        }
    }
}

/* ---- A closed house ---- */

static const char house[] = "origin: [1, 1]\n"
                            "legend:\n"
                            "  '-': &wall {panel: {type: brick}}\n"
                            "  D: {<<: *wall, aperture: {name: door, closed: true}}\n"
                            "  o: {<<: *wall, aperture: {sill: 1, height: 1, pane: planks}}\n"
                            "  '.': &floor {type: planks, bottom: 0, top: 0.25}\n"
                            "  '/': [*wall, *floor]\n"
                            "storeys:\n"
                            "  - walls: &plan ['+-+o+-+', '|. . .|', '+     +', '|. . .|',\n"
                            "                  '+     +', '|. . /', '+D+-+']\n"
                            "  - {y: 3, walls: *plan}\n"
                            "roof: {type: planks}\n";

/* Rays leave the middle column at every eighth of a metre, so that many run along joints. */
static void check_tight(const cm_map *map, int32_t x, int32_t z, dice *d)
{
    cm_tracer *tracer;
    const cm_layer *roof = cm_map_layer(map, (cm_surface){x, z, -1});
    double eaves = (roof->bottom[0] + roof->bottom[1] + roof->bottom[2] + roof->bottom[3]) / 4;
    CHECK_OK(cm_tracer_new(map, &tracer, &error));
    for (int i = 0; i < 1500; i++) {
        cm_point from = {.x = x + 0.5, .z = z + 0.5}, to = from;
        to.y = from.y = eaves - dice_int(d, 1, 47) / 8.0;
        to.y += i % 2 * dice_int(d, -24, 24) / 4.0;
        *(i % 4 < 2 ? &to.x : &to.z) += dice_chance(d, 0.5) ? 3 : -3;
        *(i % 4 < 2 ? &to.z : &to.x) += dice_int(d, -6, 6) / 2.0;
        double visibility;
        CHECK_OK(cm_tracer_ray(tracer, from, to, &visibility, &error));
        if (visibility > 0)
            FAIL("a ray leaves from height %g to %g,%g,%g", from.y, to.x, to.y, to.z);
    }
    cm_tracer_free(tracer);
}

static void on_any_seat_a_house_stands_and_lets_no_ray_out(void)
{
    for (uint32_t seed = 1; seed <= effort(16); seed++) {
        check_context("seed %u", seed);
        dice d = {seed};
        cm_map *map = land(CM_LAND_GENTLE, seed);
        cm_stamp_options options = placed_at(ORIGIN, ORIGIN, (int)seed / 2 % 8);
        options.seat = seed % 2 ? CM_SEAT_LEVEL : CM_SEAT_FOLLOW;
        CHECK_OK(stamp(map, house, &options));
        check_tight(map, ORIGIN, ORIGIN, &d);
        cm_commit *fall;
        CHECK_OK(cm_map_plan_collapse(map, NULL, &fall, &error));
        CHECK(!fall);
        cm_map_free(map);
    }
}

/* ---- Hard use ---- */

static void with_replace_a_house_goes_over_any_wreck(void)
{
    dice d = {3};
    cm_map *map = land(CM_LAND_GENTLE, 3);
    for (uint32_t round = 0; round < effort(60); round++) {
        check_context("round %u", round);
        int32_t x = dice_int(&d, 7, 11), z = dice_int(&d, 7, 11);
        cm_stamp_options options = placed_at(x, z, dice_int(&d, 0, 7));
        drawn_plan plan = roll_plan(&d);
        yaml_text drawn = {0};
        write_template(&plan, &drawn);
        options.replace = true;
        options.seat =
            round % 2 ? CM_SEAT_LEVEL : (cm_seat)dice_int(&d, CM_SEAT_LEVEL, CM_SEAT_FOLLOW);
        CHECK_OK(stamp(map, round % 2 ? house : drawn.bytes, &options));
        if (round % 2)
            check_tight(map, x, z, &d);
    }
    cm_map_free(map);
}

static void any_failed_allocation_leaves_the_map_alone(void)
{
    static const char hut[] = "replace: true\n"
                              "legend: {o: {panel: {name: wall, type: brick},\n"
                              "             aperture: {sill: 1, pane: glass}}}\n"
                              "ground: {type: asphalt, bottom: -0.25, top: 0}\n"
                              "storeys: {walls: ['+o+', o]}\n";
    cm_map *map = land(CM_LAND_FLAT, 1);
    CHECK_OK(stamp(map, hut, NULL));
    uint64_t hash = cm_map_hash(map);
    for (size_t n = 0;; n++) {
        check_context("allocation %zu", n);
        allocation_fail_after(n);
        cm_status status = stamp(map, hut, NULL);
        if (!allocation_restore()) {
            CHECK_OK(status);
            break;
        }
        CHECK_INT(status, CM_NO_MEMORY);
        CHECK(cm_map_hash(map) == hash);
    }
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(a_plan_in_any_turn_is_a_commit_for_each_side),
                     TEST(on_any_seat_a_house_stands_and_lets_no_ray_out),
                     TEST(with_replace_a_house_goes_over_any_wreck),
                     TEST(any_failed_allocation_leaves_the_map_alone));
}
