/* Heights are settled at pegs, the corners that pads share, in whole ticks, so limits hold exactly.
 * If two sets of heights keep to the limits, so do their mean, their greatest and their least. */
#include "gen/earthworks.h"
#include "gen/banks.h"
#include "route/heap.h"

#include <math.h>
#include <stdlib.h>

enum {
    TICKS = 256,            /* to a metre */
    LEVEL_STEP = TICKS / 4, /* level ground is at a multiple of this */
    FAR = 1 << 28           /* ticks beyond any height */
};

#define NO_PAD UINT32_MAX

/* What is known of a peg's height. Those that only fall are kept negated, so all spread alike. */
typedef enum mark {
    HEIGHT,
    TOWN_FLOOR,
    TOWN_CEILING,
    FILLED,
    CUT,
    MARKS
} mark;

typedef struct peg {
    int32_t x, z;
    uint32_t pads[4]; /* by the corner of theirs that it is */
    int32_t marks[MARKS];
    bool level;
} peg;

typedef struct grading {
    earthworks *works;
    VEC(peg) pegs;
    keymap peg_at;
    heap waiting;
} grading;

pad *pad_find(const earthworks *works, int32_t x, int32_t z)
{
    size_t index = land_contains(works->land, x, z) ? keymap_get(&works->pad_at, column_key(x, z))
                                                    : KEYMAP_ABSENT;
    return index == KEYMAP_ABSENT ? NULL : &works->pads.items[index];
}

pad *pad_add(earthworks *works, int32_t x, int32_t z)
{
    pad *known = pad_find(works, x, z);
    if (known)
        return known;
    if (!vec_push(&works->pads, (pad){.x = x, .z = z, .rise = INFINITY, .offset = INFINITY}) ||
        !keymap_put(&works->pad_at, column_key(x, z), works->pads.count - 1))
        return NULL;
    return &works->pads.items[works->pads.count - 1];
}

void earthworks_free(earthworks *works)
{
    free(works->pads.items);
    keymap_free(&works->pad_at);
}

static bool set_peg(grading *grading, uint32_t pad_index, int corner)
{
    pad *pad = &grading->works->pads.items[pad_index];
    int32_t x = pad->x + corner_dx(corner), z = pad->z + corner_dz(corner);
    size_t index = keymap_get(&grading->peg_at, column_key(x, z));
    if (index >= grading->pegs.count) {
        index = grading->pegs.count;
        peg fresh = {.x = x, .z = z, .pads = {NO_PAD, NO_PAD, NO_PAD, NO_PAD}};
        if (!vec_push(&grading->pegs, fresh) ||
            !keymap_put(&grading->peg_at, column_key(x, z), index))
            return false;
    }
    pad->pegs[corner] = (uint32_t)index;
    grading->pegs.items[index].pads[corner] = pad_index;
    grading->pegs.items[index].level |= pad->rise == 0;
    return true;
}

/* A town's level if it is on one, or else the mean of what its pads want. */
static int32_t wanted_at(const grading *grading, const peg *peg)
{
    double sum = 0, count = 0;
    for (int corner = 0; corner < 4; corner++) {
        if (peg->pads[corner] == NO_PAD)
            continue;
        const pad *pad = &grading->works->pads.items[peg->pads[corner]];
        if (pad->rise == 0)
            return (int32_t)(pad->wanted * TICKS);
        sum += pad->wanted;
        count++;
    }
    return (int32_t)(sum / count * TICKS);
}

static bool await_peg(grading *grading, uint32_t index, mark mark)
{
    int32_t value = grading->pegs.items[index].marks[mark];
    return value == -FAR || heap_push(&grading->waiting,
                                      (float)MAX(TICKS * CM_MAX_VERTICAL_BOUNDS - value, 0), index);
}

/* Raises a peg's mark to at least `least`. A town's final height goes up by whole steps. */
static bool lift(peg *peg, mark mark, int32_t least)
{
    if (peg->marks[mark] >= least)
        return false;
    bool stepped = mark == HEIGHT && peg->level;
    peg->marks[mark] = stepped ? (least + LEVEL_STEP - 1) / LEVEL_STEP * LEVEL_STEP : least;
    return true;
}

/* Lifts the other corners of a pad to within its limits of one. */
static bool lift_pad(grading *grading, const pad *pad, int from, mark mark)
{
    int32_t here = grading->pegs.items[pad->pegs[from]].marks[mark];
    for (int turn = 1; turn < 4; turn++) {
        uint32_t other = pad->pegs[(from + turn) & 3];
        int32_t drop = (int32_t)MIN(pad->rise * TICKS * (turn == 2 ? M_SQRT2 : 1), FAR);
        if (lift(&grading->pegs.items[other], mark, here - drop) &&
            !await_peg(grading, other, mark))
            return false;
    }
    return true;
}

/* Raises one mark of every peg by as little as brings it within the limits. */
static bool spread(grading *grading, mark mark)
{
    for (uint32_t i = 0; i < grading->pegs.count; i++)
        if (!await_peg(grading, i, mark))
            return false;
    while (grading->waiting.count) {
        const peg *peg = &grading->pegs.items[heap_pop(&grading->waiting).item];
        for (int corner = 0; corner < 4; corner++)
            if (peg->pads[corner] != NO_PAD &&
                !lift_pad(grading, &grading->works->pads.items[peg->pads[corner]], corner, mark))
                return false;
    }
    return true;
}

/* Towns have the first say: a road is held to what can be reached from them. */
static bool favour_towns(grading *grading)
{
    peg *end = vec_end(&grading->pegs);
    for (peg *peg = grading->pegs.items; peg < end; peg++) {
        int32_t wanted = peg->marks[HEIGHT] = wanted_at(grading, peg);
        peg->marks[TOWN_FLOOR] = peg->level ? wanted : -FAR;
        peg->marks[TOWN_CEILING] = peg->level ? -wanted : -FAR;
    }
    if (!spread(grading, TOWN_FLOOR) || !spread(grading, TOWN_CEILING))
        return false;
    for (peg *peg = grading->pegs.items; peg < end; peg++) {
        int32_t floor = peg->marks[TOWN_FLOOR], ceiling = -peg->marks[TOWN_CEILING];
        int32_t held = MIN(MAX(peg->marks[HEIGHT], floor), ceiling);
        peg->marks[FILLED] = floor > ceiling ? (floor + ceiling) / 2 : held;
        peg->marks[CUT] = -peg->marks[FILLED];
    }
    return true;
}

/* Half way between filling alone and cutting alone, and then up clear of any water. */
static bool balance(grading *grading)
{
    if (!spread(grading, FILLED) || !spread(grading, CUT))
        return false;
    for (peg *peg = grading->pegs.items; peg < vec_end(&grading->pegs); peg++) {
        double water = water_at_corner(grading->works->land, peg->x, peg->z);
        int32_t lowest = (int32_t)ceil((water + FREEBOARD) * TICKS);
        peg->marks[HEIGHT] = 0;
        lift(peg, HEIGHT, MAX((peg->marks[FILLED] - peg->marks[CUT]) / 2, lowest));
    }
    return spread(grading, HEIGHT);
}

static float peg_height(const peg *peg)
{
    return (float)peg->marks[HEIGHT] / TICKS;
}

static bool move_land(const grading *grading)
{
    earthworks *works = grading->works;
    for (pad *pad = works->pads.items; pad < vec_end(&works->pads); pad++)
        for (int corner = 0; corner < 4; corner++)
            pad->top[corner] = peg_height(&grading->pegs.items[pad->pegs[corner]]);
    banks banks = {.land = works->land, .fixed = &grading->peg_at};
    bool done = true;
    for (size_t i = 0; done && i < grading->pegs.count; i++) {
        const peg *peg = &grading->pegs.items[i];
        done = banks_fix(&banks, peg->x, peg->z, peg_height(peg));
    }
    done = done && banks_raise(&banks);
    banks_free(&banks);
    return done;
}

bool earthworks_grade(earthworks *works)
{
    grading grading = {.works = works};
    bool done = true;
    for (uint32_t i = 0; i < works->pads.count; i++)
        for (int corner = 0; done && corner < 4; corner++)
            done = set_peg(&grading, i, corner);
    if (done && grading.pegs.count)
        done = favour_towns(&grading) && balance(&grading) && move_land(&grading);
    free(grading.pegs.items);
    free(grading.waiting.items);
    keymap_free(&grading.peg_at);
    return done;
}
