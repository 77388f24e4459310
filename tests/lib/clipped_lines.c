/* The plane geometry of panels, against rationals. */
#include "check.h"
#include "map/clipped_line.h"
#include "random.h"
#include "rational.h"

#include <stdlib.h>
#include <string.h>

/* Near the origin, where lines often meet at corners, or anywhere that a line may go. */
static fixed_point random_point(dice *d, bool far)
{
    static const int32_t steps[] = {256, 256, 128, 64, 1};
    int32_t step = steps[dice_int(d, 0, 4)], most = (far ? CM_MAX_SIDE : 3) * 256 / step;
    int32_t x = dice_int(d, far ? -most : 0, most) * step;
    return (fixed_point){x, dice_int(d, far ? -most : 0, most) * step};
}

/* A long one passes near the origin. */
static clipped_line random_segment(dice *d)
{
    bool far = dice_chance(d, 0.2);
    fixed_point a = random_point(d, far), b = random_point(d, false);
    if (far && abs(a.x) < 65000 * 256 && abs(a.z) < 65000 * 256)
        b = (fixed_point){2 * b.x - a.x, 2 * b.z - a.z};
    return same_fixed_point(a, b) ? random_segment(d) : line_between(a, b);
}

/* Keeps the part of a segment that is in a box. */
static bool keep_in_box(span *part, const clipped_line *segment, fixed_box box)
{
    return keep_between(part, (line){exactly(segment->from.x), exactly(segment->to.x)}, box.least.x,
                        box.most.x) &&
           keep_between(part, (line){exactly(segment->from.z), exactly(segment->to.z)}, box.least.z,
                        box.most.z);
}

static rational side_of(const clipped_line *other, fixed_point at)
{
    return minus(times(exactly(other->to.x - other->from.x), exactly(at.z - other->from.z)),
                 times(exactly(other->to.z - other->from.z), exactly(at.x - other->from.x)));
}

/* Keeps the part that is on another line, and in its box. */
static bool keep_on_line(span *part, const clipped_line *segment, const clipped_line *other)
{
    line side = {side_of(other, segment->from), side_of(other, segment->to)};
    return keep(part, 1, side) && keep(part, -1, side) && keep_in_box(part, segment, other->box);
}

static span whole(void)
{
    return (span){exactly(0), exactly(1)};
}

static double coordinate(int32_t from, int32_t to, rational t)
{
    return mpq_get_d(line_at((line){exactly(from), exactly(to)}, t)) / 256;
}

static void check_part(const clipped_line *segment, const clipped_line *part, span *covered)
{
    span own = whole(), in_column = whole();
    cm_region columns = line_columns(part);
    CHECK(keep_on_line(&own, segment, part) && has_length(own));
    CHECK_INT(columns.width * columns.height, line_on_side(part) ? 2 : 1);
    CHECK(keep_in_box(&in_column, segment, region_box((cm_region){columns.x, columns.z, 1, 1})));
    CHECK(mpq_equal(own.from, in_column.from) && mpq_equal(own.to, in_column.to));
    CHECK(mpq_equal(own.from, covered->to));
    covered->to = own.to;
    cm_line ends = line_ends(part);
    CHECK_NEAR(ends.from.x, coordinate(segment->from.x, segment->to.x, own.from), 1e-12);
    CHECK_NEAR(ends.to.z, coordinate(segment->from.z, segment->to.z, own.to), 1e-12);
}

static void the_parts_of_a_line_tile_it_column_by_column(void)
{
    const cm_region region = {0, 0, 3, 2};
    dice d = {1};
    for (int round = 0; round < 4000; round++) {
        clipped_line given = random_segment(&d), segment = given;
        span wanted = whole();
        check_context("%d,%d to %d,%d", given.from.x, given.from.z, given.to.x, given.to.z);
        CHECK(line_clip(&segment, segment.box));
        bool meets = keep_in_box(&wanted, &segment, region_box(region));
        CHECK_INT(line_meets_box(&given, region_box(region)), meets);
        span covered = {wanted.from, wanted.from};
        for (line_parts walk = parts_of(given, region); next_line_part(&walk);)
            check_part(&segment, &walk.part, &covered);
        CHECK(meets ? mpq_equal(covered.to, wanted.to) : !has_length(covered));
        rational_forget();
    }
}

static void a_part_is_written_alike_however_long_its_line_was(void)
{
    dice d = {2};
    for (int round = 0; round < 4000; round++) {
        fixed_point a = random_point(&d, false), b = random_point(&d, false);
        clipped_line segment = line_between(a, b), joined = {0};
        clipped_line longer = line_between((fixed_point){3 * b.x - 2 * a.x, 3 * b.z - 2 * a.z},
                                           (fixed_point){2 * a.x - b.x, 2 * a.z - b.z});
        if (!line_clip(&segment, segment.box))
            continue;
        for (line_parts walk = parts_of(segment, (cm_region){0, 0, 3, 3}); next_line_part(&walk);) {
            clipped_line again = longer;
            CHECK(line_clip(&again, walk.part.box) && line_order(&again, &walk.part) == 0);
            joined =
                same_fixed_point(joined.from, joined.to) ? again : lines_joined(&joined, &again);
        }
        CHECK(memcmp(&joined, &segment, sizeof joined) == 0);
    }
}

static void lines_touch_just_when_they_share_a_point(void)
{
    dice d = {3};
    int touching = 0, at_an_end = 0;
    for (int round = 0; round < 6000; round++) {
        clipped_line segment = random_segment(&d);
        for (line_parts walk = parts_of(random_segment(&d), (cm_region){0, 0, 3, 3});
             next_line_part(&walk);) {
            span shared = whole();
            bool touch = keep_on_line(&shared, &segment, &walk.part);
            check_context("round %d", round);
            CHECK_INT(lines_touch(&segment, &walk.part), touch);
            CHECK_INT(lines_touch(&walk.part, &segment), touch);
            touching += touch;
            at_an_end += touch && !mpq_sgn(shared.from);
        }
        rational_forget();
    }
    CHECK(touching > 1000 && at_an_end > 50);
}

int main(void)
{
    return RUN_TESTS(TEST(the_parts_of_a_line_tile_it_column_by_column),
                     TEST(a_part_is_written_alike_however_long_its_line_was),
                     TEST(lines_touch_just_when_they_share_a_point));
}
