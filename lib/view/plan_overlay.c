#include "view/plan_overlay.h"
#include "map/walker.h"

#include <math.h>

enum {
    HIGHEST_COST_SHOWN = 99
};

static const struct overlay_tile_style {
    const char *name, *text; /* with no text, the mark's value is shown */
    uint32_t background;
    bool single; /* the legend says where it is */
} styles[] = {
    [CM_OVERLAY_RANGE] = {"cost to reach", NULL, 0x5A9BE6, false},
    [CM_OVERLAY_PROPOSAL] = {"proposed route", "~~", 0x6FD6C4, false},
    [CM_OVERLAY_ROUTE] = {"route", "**", 0xF08CDC, false},
    [CM_OVERLAY_START] = {"start", "S>", 0xFFFFFF, true},
    [CM_OVERLAY_GOAL] = {"goal", ">G", 0xFFFFFF, true},
    [CM_OVERLAY_HALT] = {"stops short", ">X", 0xFF5A4A, true},
    [CM_OVERLAY_OBSTACLE] = {"in the way", "!!", 0xFF5A4A, true},
    [CM_OVERLAY_TARGET] = {"target", ">T", 0xFFFFFF, true},
    [CM_OVERLAY_VIEWER] = {"viewer", "V>", 0xFFFFFF, true},
};

static int shown_value(const cm_overlay_mark *mark)
{
    return (int)fmin(ceil(mark->value - SLACK), HIGHEST_COST_SHOWN);
}

static text_tile mark_tile(const cm_overlay_mark *mark)
{
    const struct overlay_tile_style *style = &styles[mark->kind];
    char digits[16];
    (void)snprintf(digits, sizeof digits, "%02d", shown_value(mark));
    return tile_on(style->text ? style->text : digits, style->background, 0.8);
}

/* The later kind wins a tile, and then the cheaper mark. These priorities are negative, to tell
 * them from a column's. */
void overlay_draw(const cm_overlay *overlay, cm_overlay_kind first, cm_overlay_kind last,
                  tile_grid *grid)
{
    const cm_overlay_mark *mark;
    for (size_t i = 0; (mark = cm_overlay_at(overlay, i)); i++) {
        tile_slot *slot = tile_grid_at(grid, mark->at.x, mark->at.z);
        int64_t priority = shown_value(mark) - ((int64_t)mark->kind + 1) * (HIGHEST_COST_SHOWN + 1);
        if (slot && mark->kind >= first && mark->kind <= last && priority < slot->priority) {
            slot->priority = priority;
            slot->tile = mark_tile(mark);
        }
    }
}

static void explain_single(const cm_overlay_mark *mark, console *console)
{
    char layer[16] = "", value[64] = "";
    if (mark->at.layer >= 0)
        (void)snprintf(layer, sizeof layer, ":%d", mark->at.layer);
    if (mark->kind == CM_OVERLAY_TARGET)
        (void)snprintf(value, sizeof value, ", %d%% visible", (int)ceil(mark->value * 100 - SLACK));
    else if (mark->joined)
        (void)snprintf(value, sizeof value, ", cost %s", METRES(mark->value));
    console_legend(console, mark_tile(mark), "%s at %d,%d%s%s", styles[mark->kind].name, mark->at.x,
                   mark->at.z, layer, value);
}

void overlay_legend(const cm_overlay *overlay, const tile_grid *grid, console *console)
{
    const cm_overlay_mark *mark, *costliest[COUNT_OF(styles)] = {0};
    size_t counts[COUNT_OF(styles)] = {0};
    for (size_t i = 0; (mark = cm_overlay_at(overlay, i)); i++)
        if (tile_grid_at(grid, mark->at.x, mark->at.z) &&
            (counts[mark->kind]++ == 0 || mark->value > costliest[mark->kind]->value))
            costliest[mark->kind] = mark;
    for (size_t kind = CM_OVERLAY_RANGE; kind < COUNT_OF(styles); kind++)
        if (costliest[kind] && styles[kind].single && counts[kind] == 1)
            explain_single(costliest[kind], console);
        else if (costliest[kind])
            console_legend(console, mark_tile(costliest[kind]), "%s", styles[kind].name);
}
