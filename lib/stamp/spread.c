/* Joins the glyphs of a zone or an aperture into rectangles, each of which is one thing. */
#include "stamp/rectangles.h"
#include "stamp/stamper.h"

#include <stdlib.h>

static int compare_things(const void *first, const void *second)
{
    const placed_thing *a = first, *b = second;
    return a->thing != b->thing ? ORDER(a->thing, b->thing) : ORDER(a->y, b->y);
}

static int compare_by_rows(const void *first, const void *second)
{
    const placed_thing *a = first, *b = second;
    int order = compare_things(a, b);
    if (order == 0)
        order = ORDER(a->region.z, b->region.z);
    return order != 0 ? order : ORDER(a->region.x, b->region.x);
}

cm_status merge_drawn_cells(stamper *stamper)
{
    static const joinable type = {sizeof(placed_thing), offsetof(placed_thing, region),
                                  compare_things, compare_by_rows};
    stamper->drawn_cells.count =
        merge_rectangles(&type, stamper->drawn_cells.items, stamper->drawn_cells.count);
    vec_sort(&stamper->drawn_cells, compare_by_rows);
    for (size_t i = 0; i < stamper->drawn_cells.count; i++)
        if (!vec_push(&stamper->things, stamper->drawn_cells.items[i]))
            return fail_memory(stamper->error);
    stamper->drawn_cells.count = 0;
    return CM_OK;
}
