/* Breaches: the holes that a substep leaves in named walls. */
#include "base/words.h"
#include "map/fixtures.h"
#include "map/index.h"
#include "world/breach_records.h"
#include "world/settle.h"

#include <math.h>
#include <stdlib.h>

/* Air in one column, where a wall was. Heights are those of the column's centre. */
typedef struct wall_gap {
    const cm_zone *wall;
    int32_t x, z;
    double low, high;
} wall_gap;

typedef struct breach_scan {
    edit *edit;
    keymap new_records; /* the zones and apertures that this substep stored */
    VEC(wall_gap) gaps;
    bool out_of_memory;
} breach_scan;

/* ---- Finding gaps ---- */

static bool is_new(const breach_scan *scan, const void *record)
{
    return keymap_get(&scan->new_records, (uintptr_t)record) != KEYMAP_ABSENT;
}

/* Whether the substep declared an opening there itself. */
static bool is_declared(const breach_scan *scan, wall_gap gap)
{
    const cm_aperture *door;
    for (nearby near =
             nearby_start(scan->edit->map, RECORD_APERTURE, (cm_region){gap.x, gap.z, 1, 1});
         (door = nearby_next(&near));)
        if (is_new(scan, door) && gap.low >= (float)door->y &&
            gap.high <= (float)(door->y + door->height))
            return true;
    return false;
}

static void add_gap(breach_scan *scan, wall_gap gap)
{
    if (gap.high - gap.low >= THINNEST_APERTURE && !is_declared(scan, gap))
        scan->out_of_memory |= !vec_push(&scan->gaps, gap);
}

/* Adds the parts of `lost` that no solid fills now. */
static void add_unfilled(breach_scan *scan, wall_gap lost)
{
    const cm_map *map = scan->edit->map;
    stack now = map_column(map, lost.x, lost.z);
    lost.low = fmax(lost.low, (float)lost.wall->bottom);
    lost.high = fmin(lost.high, (float)lost.wall->top);
    layer_range near = stack_layers_between(now, lost.low, lost.high);
    for (int32_t i = near.first; i < near.end; i++) {
        wall_gap beneath = lost;
        ASSERT(now.layers);
        if (!is_solid(map, &now.layers[i]))
            continue;
        beneath.high = fmin(lost.high, face_centre(now.layers[i].bottom));
        add_gap(scan, beneath);
        lost.low = fmax(lost.low, face_centre(now.layers[i].top));
    }
    add_gap(scan, lost);
}

static void scan_wall(breach_scan *scan, const cm_zone *wall, int32_t x, int32_t z)
{
    stack before = edit_column_before(scan->edit, x, z);
    if (is_new(scan, wall)) { /* it was built in this substep, on or into what was there */
        double ground = 0;
        for (size_t i = 0; i < before.count && face_centre(before.layers[i].top) < wall->top; i++)
            ground = face_centre(before.layers[i].top);
        add_unfilled(scan, (wall_gap){wall, x, z, ground, wall->top});
        return;
    }
    int32_t type = cm_map_find_material(scan->edit->map, wall->material)->type;
    for (size_t i = 0; i < before.count; i++) {
        const cm_layer *layer = &before.layers[i];
        if (layer->type == type)
            add_unfilled(
                scan, (wall_gap){wall, x, z, face_centre(layer->bottom), face_centre(layer->top)});
    }
}

static void find_gaps(breach_scan *scan)
{
    const edit *edit = scan->edit;
    for (size_t i = edit->earlier_changes; i < edit->changes.count; i++) {
        const void *record = edit->changes.items[i].after;
        if (record &&
            (record_kind_of(record) == RECORD_ZONE || record_kind_of(record) == RECORD_APERTURE))
            scan->out_of_memory |= !keymap_put(&scan->new_records, (uintptr_t)record, i);
    }
    for (size_t i = 0; i < edit->substep.columns.count; i++) {
        int32_t x = edit->substep.columns.items[i].x, z = edit->substep.columns.items[i].z;
        const cm_zone *zone;
        for (nearby near = nearby_start(edit->map, RECORD_ZONE, (cm_region){x, z, 1, 1});
             (zone = nearby_next(&near));)
            if (zone->material && cm_zone_covers(zone, x, z))
                scan_wall(scan, zone, x, z);
    }
}

static int compare_gaps(const void *first, const void *second)
{
    const wall_gap *a = first, *b = second;
    if (a->wall != b->wall)
        return strcmp(a->wall->name, b->wall->name);
    int by_column = ORDER(column_key(a->x, a->z), column_key(b->x, b->z));
    return by_column ? by_column : ORDER(a->low, b->low);
}

/* ---- Recording them ---- */

static cm_status rename_wall(edit *edit, const cm_zone **wall)
{
    char name[BREACH_NAME_SIZE];
    cm_zone renamed = **wall;
    if (is_breached(renamed.name))
        return CM_OK;
    choose_breach_name(edit->map, RECORD_ZONE, renamed.name, name);
    renamed.name = name;
    TRY(edit_remove_record(edit, *wall));
    TRY(edit_put_record(edit, RECORD_ZONE, &renamed));
    *wall = cm_map_find_zone(edit->map, name);
    return CM_OK;
}

static const cm_aperture *touching_breach(const cm_map *map, const cm_aperture *hole)
{
    const cm_aperture *other;
    for (nearby near = nearby_start(map, RECORD_APERTURE, region_grown(hole->region, 1));
         (other = nearby_next(&near));) {
        bool shares_side =
            regions_meet(other->region, (cm_region){hole->region.x - 1, hole->region.z,
                                                    hole->region.width + 2, hole->region.height}) ||
            regions_meet(other->region, (cm_region){hole->region.x, hole->region.z - 1,
                                                    hole->region.width, hole->region.height + 2});
        if (shares_side && !line_is_given(other->line) && is_breach_beside(hole, other))
            break;
    }
    return other;
}

/* In columns, across the way through: along the wall, where it runs on past the hole one way. */
static int32_t breadth(const cm_zone *wall, cm_region hole)
{
    bool runs_east = cm_zone_covers(wall, hole.x - 1, hole.z) ||
                     cm_zone_covers(wall, hole.x + hole.width, hole.z);
    bool runs_south = cm_zone_covers(wall, hole.x, hole.z - 1) ||
                      cm_zone_covers(wall, hole.x, hole.z + hole.height);
    return runs_east == runs_south ? MAX(hole.width, hole.height)
           : runs_east             ? hole.width
                                   : hole.height;
}

static cm_status record_gap(edit *edit, const cm_zone *wall, const wall_gap *gap)
{
    char name[BREACH_NAME_SIZE];
    cm_aperture hole = {.region = {gap->x, gap->z, 1, 1},
                        .y = gap->low,
                        .height = gap->high - gap->low,
                        .broken = true,
                        .wall = wall->name};
    for (const cm_aperture *other; (other = touching_breach(edit->map, &hole));) {
        join_breach(&hole, other);
        TRY(edit_remove_record(edit, other));
    }
    if (!hole.name) {
        choose_breach_name(edit->map, RECORD_APERTURE, wall->name, name);
        hole.name = name;
    }
    hole.width = breadth(wall, hole.region) * edit->map->rules->cell;
    return edit_put_record(edit, RECORD_APERTURE, &hole);
}

/* Reports each aperture that is new or has grown. */
static cm_status breach(edit *edit, const wall_gap *gaps, size_t count)
{
    const cm_zone *wall = gaps->wall;
    ASSERT(gaps[count - 1].wall == wall); /* and so are those between */
    TRY(rename_wall(edit, &wall));
    size_t first = edit->changes.count;
    for (size_t i = 0; i < count; i++)
        TRY(record_gap(edit, wall, &gaps[i]));
    for (size_t i = first; i < edit->changes.count; i++) {
        const cm_aperture *hole = edit->changes.items[i].after;
        if (hole && hole == cm_map_find_aperture(edit->map, hole->name))
            TRY(edit_report(edit, breach_effect(hole, "zone", gaps->wall->name)));
    }
    return CM_OK;
}

cm_status breach_walls(edit *edit)
{
    if (FAST_PATH(FAST_EARLY_OUTS) &&
        (!edit->substep.columns.count || !map_record_count(edit->map, RECORD_ZONE)))
        return CM_OK;
    breach_scan scan = {.edit = edit};
    find_gaps(&scan);
    cm_status status = scan.out_of_memory ? fail_memory(edit->error) : CM_OK;
    vec_sort(&scan.gaps, compare_gaps);
    for (size_t first = 0, end = 0; status == CM_OK && first < scan.gaps.count; first = end) {
        while (end < scan.gaps.count && scan.gaps.items[end].wall == scan.gaps.items[first].wall)
            end++;
        status = breach(edit, &scan.gaps.items[first], end - first);
    }
    keymap_free(&scan.new_records);
    cm_free(scan.gaps.items);
    return status;
}
