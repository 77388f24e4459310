#include "view/sightlines.h"
#include "map/body.h"

#include <math.h>

enum {
    SEEN_CLAIM = -1, /* any other overlay outranks these */
    LINE_CLAIM = -2,
    SEEN = 'v',
    DIM = '?',
    SEVERAL = '+'
};

static tile seen_tile(char how, char floor)
{
    return tile_on((char[]){how, floor, '\0'}, how == SEEN ? 0xF5E98C : 0xB8AE78, 0.6);
}

static tile line_tile(void)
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
static void draw_seen(const cm_overlay_mark *mark, const cm_map *map, picture *picture)
{
    spot *spot = picture_spot(picture, mark->at.x, mark->at.z);
    if (!spot || spot->claim < SEEN_CLAIM)
        return;
    const char *old = spot->claim == SEEN_CLAIM ? spot->tile.text : NULL;
    bool clear = mark->value >= map->rules->sight_clear || (old && old[0] == SEEN);
    char how = clear ? SEEN : DIM, floor = '\0';
    if (picture->scale == 1)
        floor = floor_digit(map, mark->at);
    if (!floor)
        floor = how;
    else if (old && old[1] != floor)
        floor = SEVERAL;
    spot->claim = SEEN_CLAIM;
    spot->tile = seen_tile(how, floor);
}

static void draw_line_at(picture *picture, double x, double z)
{
    if (!(x >= 0 && x < CM_MAX_SIDE && z >= 0 && z < CM_MAX_SIDE))
        return;
    spot *spot = picture_spot(picture, (int32_t)x, (int32_t)z);
    if (spot) {
        spot->claim = LINE_CLAIM;
        spot->tile = line_tile();
    }
}

/* One tile in each row or line of the picture that it crosses, however far off its ends are. */
static void draw_line(cm_point from, cm_point to, picture *picture)
{
    bool eastward = fabs(to.x - from.x) >= fabs(to.z - from.z);
    double start = eastward ? from.x : from.z, end = eastward ? to.x : to.z;
    int32_t first = eastward ? picture->region.x : picture->region.z;
    for (int32_t i = 0; i < (eastward ? picture->across : picture->down); i++) {
        double along = first + i * picture->scale + 0.5;
        if (along <= MIN(start, end) || along >= MAX(start, end))
            continue;
        double part = (along - start) / (end - start);
        draw_line_at(picture, eastward ? along : from.x + part * (to.x - from.x),
                     eastward ? from.z + part * (to.z - from.z) : along);
    }
}

void sightlines_draw(const cm_overlay *overlay, const cm_map *map, picture *picture)
{
    const cm_overlay_mark *mark;
    for (size_t i = 0; (mark = cm_overlay_at(overlay, i)); i++)
        if (mark->kind == CM_OVERLAY_SEEN)
            draw_seen(mark, map, picture);
        else if (mark->kind == CM_OVERLAY_TARGET)
            draw_line(cm_overlay_at(overlay, i - 1)->point, mark->point, picture);
}

void sightlines_legend(const picture *picture, sheet *sheet)
{
    bool clear = false, dim = false, one_floor = false, several = false, line = false;
    for (const spot *spot = picture->spots; spot < picture->spots + picture_size(picture); spot++) {
        const char *text = spot->tile.text;
        line |= spot->claim == LINE_CLAIM;
        if (spot->claim != SEEN_CLAIM || (text[0] != SEEN && text[0] != DIM))
            continue;
        clear |= text[0] == SEEN;
        dim |= text[0] == DIM;
        several |= text[1] == SEVERAL;
        one_floor |= text[1] >= '0' && text[1] <= '9';
    }
    if (clear)
        sheet_legend(sheet, seen_tile(SEEN, SEEN), "seen");
    if (dim)
        sheet_legend(sheet, seen_tile(DIM, DIM), "seen dimly");
    if (one_floor)
        sheet_legend(sheet, seen_tile(SEEN, '0'), "seen on one floor: 0 is the lowest");
    if (several)
        sheet_legend(sheet, seen_tile(SEEN, SEVERAL), "seen on several floors");
    if (line)
        sheet_legend(sheet, line_tile(), "line of sight");
}
