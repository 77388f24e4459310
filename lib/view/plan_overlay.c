#include "view/plan_overlay.h"
#include "map/body.h"
#include "text/overlay.h"
#include "view/danger_style.h"
#include "view/plan_marks.h"

#include <math.h>

enum {
    SEEN_PRIORITY = -1, /* any other overlay outranks these */
    LINE_PRIORITY = -2,
    SEEN = 'v',
    DIM = '?',
    SEVERAL = '+'
};

/* ---- Fields of view and lines of sight ---- */

static text_tile seen_tile(char how, char floor)
{
    return tile_on((char[]){how, floor, '\0'}, how == SEEN ? 0xF5E98C : 0xB8AE78, 0.6);
}

static text_tile line_tile(void)
{
    return tile_on("--", 0xFFB070, 0.8);
}

/* A digit that counts a column's floors from the lowest, or 0 if it has just one. */
static char floor_digit(const cm_map *map, cm_surface at)
{
    stack stack = map_column(map, at.x, at.z);
    int below = 0, others = 0;
    for (int32_t i = 0; i < (int32_t)stack.count; i++)
        if (i != at.layer &&
            room_on(map, cm_map_walker(map), stack, (size_t)i) == CM_REASON_VALID) {
            others++;
            below += i < at.layer;
        }
    return (char)(others ? '0' + MIN(below, 9) : 0);
}

/* A tile shows the best sight of all that falls on it. */
static void draw_seen(const cm_overlay_mark *mark, const cm_map *map, tile_grid *grid)
{
    tile_slot *slot = tile_grid_at(grid, mark->at.x, mark->at.z);
    if (!slot || slot->priority < SEEN_PRIORITY)
        return;
    const char *old = slot->priority == SEEN_PRIORITY ? slot->tile.text : NULL;
    bool clear = mark->value >= map->rules->sight_clear || (old && old[0] == SEEN);
    char how = clear ? SEEN : DIM, floor = '\0';
    if (grid->scale == 1 && !is_air(mark->at))
        floor = floor_digit(map, mark->at);
    if (!floor)
        floor = how;
    else if (old && old[1] != floor)
        floor = SEVERAL;
    slot->priority = SEEN_PRIORITY;
    slot->tile = seen_tile(how, floor);
    slot->spread = SPREAD_JOINS;
}

static void draw_line_at(tile_grid *grid, double x, double z)
{
    if (!(x >= 0 && x < CM_MAX_SIDE && z >= 0 && z < CM_MAX_SIDE))
        return;
    tile_slot *slot = tile_grid_at(grid, (int32_t)x, (int32_t)z);
    if (slot && slot->priority >= LINE_PRIORITY) {
        slot->priority = LINE_PRIORITY;
        slot->tile = line_tile();
        slot->spread = SPREAD_NONE;
    }
}

/* One tile in each row or line of the picture that it crosses, however far off its ends are. */
static void draw_line(cm_point from, cm_point to, tile_grid *grid)
{
    bool eastward = fabs(to.x - from.x) >= fabs(to.z - from.z);
    double start = eastward ? from.x : from.z, end = eastward ? to.x : to.z;
    int32_t first = eastward ? grid->region.x : grid->region.z;
    for (int32_t i = 0; i < (eastward ? grid->across : grid->down); i++) {
        double along = first + i * grid->scale + 0.5;
        if (along < MIN(start, end) || along >= MAX(start, end))
            continue;
        double part = (along - start) / (end - start);
        draw_line_at(grid, eastward ? along : from.x + part * (to.x - from.x),
                     eastward ? from.z + part * (to.z - from.z) : along);
    }
}

/* Explains those of their tiles that nothing has been drawn over. */
static void explain_sight(const tile_grid *grid, bool has_flight, console *console)
{
    bool clear = false, dim = false, one_floor = false, several = false, line = false;
    for (const tile_slot *slot = grid->slots; slot < grid->slots + tile_grid_size(grid); slot++) {
        const char *text = slot->tile.text;
        line |= slot->priority == LINE_PRIORITY;
        if (slot->priority != SEEN_PRIORITY || (text[0] != SEEN && text[0] != DIM))
            continue;
        clear |= text[0] == SEEN;
        dim |= text[0] == DIM;
        several |= text[1] == SEVERAL;
        one_floor |= text[1] >= '0' && text[1] <= '9';
    }
    if (clear)
        console_legend(console, seen_tile(SEEN, SEEN), "seen");
    if (dim)
        console_legend(console, seen_tile(DIM, DIM), "seen dimly");
    if (one_floor)
        console_legend(console, seen_tile(SEEN, '0'), "seen on one floor: 0 is the lowest");
    if (several)
        console_legend(console, seen_tile(SEEN, SEVERAL), "seen on several floors");
    if (line)
        console_legend(console, line_tile(), "%s", has_flight ? "flight" : "line of sight");
}

/* ---- Dangers ---- */

/* They outrank sight. A floor outranks the air, and then the graver outranks the rest. A range
 * outranks them all. */
static int64_t danger_priority(int grade, bool air)
{
    return LINE_PRIORITY - (air ? 1 : 2) * DANGER_GRADES + grade;
}

static text_tile danger_tile_of(int grade, bool air, char count)
{
    danger_style style = style_of_danger(grade);
    return tile_on((char[]){(char)(style.letter | (air ? 0x20 : 0)), count, '\0'},
                   air ? colour_shade(style.rgb, 0.4) : style.rgb, 0.8);
}

static void draw_danger(const cm_overlay_mark *mark, tile_grid *grid)
{
    tile_slot *slot = tile_grid_at(grid, mark->at.x, mark->at.z);
    int grade = danger_grade(mark);
    bool air = is_air(mark->at);
    if (slot && danger_priority(grade, air) < slot->priority) {
        slot->priority = danger_priority(grade, air);
        slot->tile = danger_tile_of(grade, air, danger_digit(mark->value));
        slot->spread = SPREAD_NONE;
    }
}

static void explain_dangers(const tile_grid *grid, bool air, console *console)
{
    for (int grade = 0; grade < DANGER_GRADES; grade++) {
        const tile_slot *slot = grid->slots, *end = slot + tile_grid_size(grid);
        while (slot < end && slot->priority != danger_priority(grade, air))
            slot++;
        if (slot < end)
            console_legend(console, danger_tile_of(grade, air, grade == DANGER_UNSEEN ? '0' : 'n'),
                           "%s%s%s", style_of_danger(grade).name, air ? " in the air" : "",
                           grade == DANGER_UNSEEN ? "" : ", seen by n");
    }
}

/* ---- All of it ---- */

void overlay_draw_areas(const cm_overlay *overlay, const cm_map *map, tile_grid *grid)
{
    const cm_overlay_mark *mark;
    for (size_t i = 0; (mark = cm_overlay_at(overlay, i)); i++)
        if (mark->kind == CM_OVERLAY_SEEN)
            draw_seen(mark, map, grid);
        else if (mark->kind == CM_OVERLAY_DANGER)
            draw_danger(mark, grid);
        else if (mark->joined && mark->kind >= CM_OVERLAY_TARGET)
            draw_line(cm_overlay_at(overlay, i - 1)->point, mark->point, grid);
    marks_draw(overlay, true, grid);
}

void overlay_draw_routes(const cm_overlay *overlay, tile_grid *grid)
{
    marks_draw(overlay, false, grid);
}

static bool has_kind(const cm_overlay *overlay, cm_overlay_kind kind, const tile_grid *grid)
{
    const cm_overlay_mark *mark;
    for (size_t i = 0; (mark = cm_overlay_at(overlay, i)); i++)
        if (mark->kind == kind && tile_grid_at(grid, mark->at.x, mark->at.z))
            return true;
    return false;
}

void overlay_legend(const cm_overlay *overlay, const tile_grid *grid, console *console)
{
    explain_sight(grid,
                  has_kind(overlay, CM_OVERLAY_SHOOTER, grid) &&
                      !has_kind(overlay, CM_OVERLAY_VIEWER, grid),
                  console);
    explain_dangers(grid, false, console);
    explain_dangers(grid, true, console);
    marks_legend(overlay, grid, console);
}
