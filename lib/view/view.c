/* cm_map_view: checks the options and runs one of the text views. */
#include "map/map.h"
#include "view/views.h"

/* In characters. */
enum {
    USUAL_LINE = 80,
    SHORTEST_LINE = 20
};

static view_fn *const views[] = {
    [CM_VIEW_PLAN] = view_plan,         [CM_VIEW_SLICE] = view_slice,
    [CM_VIEW_SECTION_Z] = view_section, [CM_VIEW_SECTION_X] = view_section,
    [CM_VIEW_COLUMN] = view_column,
};

void cm_view_options_init(cm_view_options *view, size_t size)
{
    static const cm_view_options defaults = {.kind = CM_VIEW_PLAN, .line_width = USUAL_LINE};
    options_init(view, size, &defaults, sizeof defaults);
}

cm_status cm_map_view(const cm_map *map, const cm_view_options *view, cm_sink sink, cm_error *error)
{
    cm_view_options chosen;
    cm_view_options_init(&chosen, sizeof chosen);
    TRY(options_take(&chosen, view, error));
    if ((size_t)chosen.kind >= COUNT_OF(views))
        return fail(error, CM_INVALID, "unknown kind of view %d", (int)chosen.kind);
    TRY(map_take_region(map, &chosen.region, CM_INVALID, error));

    int32_t line_width = chosen.line_width > 0 ? chosen.line_width : USUAL_LINE;
    console console;
    console_start(&console, sink, MIN(MAX(line_width, SHORTEST_LINE), LONGEST_LINE), chosen.colour);
    TRY(views[chosen.kind](map, &chosen, &console, error));
    console_fresh_line(&console);
    return out_finish(&console.out, error);
}
