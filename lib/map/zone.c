#include "map/zone.h"
#include "map/catalog.h"
#include "map/clock.h"

#include <math.h>

const char *const cover_names[] = {"NONE", "LIGHT", "PARTIAL", "HEAVY", "TOTAL", NULL};

const char *check_zone_teams(const cm_zone *zone)
{
    if (zone->teams.count && zone->material)
        return "a zone with 'teams' cannot have a material, as a WALL has: it stops everyone";
    if (zone->teams.count && zone->opacity > 0)
        return "a zone with 'teams' cannot have opacity, as SMOKE has: it dims everyone's sight";
    return NULL;
}

static const char *check_shape(const void *value)
{
    const cm_zone *zone = value;
    if (zone->polygon.count < 3 || zone->polygon.count > MAX_ZONE_VERTICES)
        return "a polygon has 3 to 4096 vertices";
    return zone->top > zone->bottom ? check_zone_teams(zone)
                                    : "a zone's top must be above its bottom";
}

static const field zone_fields[] = {
    FIELD(cm_zone, name, FIELD_LABEL, REQUIRED),
    FIELD(cm_zone, type, FIELD_NAME),
    FIELD(cm_zone, polygon, FIELD_LIST, REQUIRED,
          .item = ITEM(cm_vertex, FIELD_STRUCT, .form = &vertex_form)),
    FIELD(cm_zone, bottom, FIELD_REAL, IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS),
    FIELD(cm_zone, top, FIELD_REAL, IN_METRES, .max = 2 * CM_MAX_VERTICAL_BOUNDS),
    FIELD(cm_zone, cost, FIELD_REAL, .min = 0.001, .max = 1000),
    FIELD(cm_zone, cover, FIELD_ENUM, .names = cover_names),
    FIELD(cm_zone, opacity, FIELD_REAL, .max = 1000),
    FIELD(cm_zone, hazard, FIELD_BOOL),
    FIELD(cm_zone, until, FIELD_LONG, .max = MAX_TICK),
    FIELD(cm_zone, material, FIELD_LABEL),
    FIELD(cm_zone, no_stop, FIELD_BOOL),
    FIELD(cm_zone, teams, FIELD_LIST, SORTED, .item = ITEM(char *, FIELD_NAME)),
};
const form zone_form = {
    FORM("a zone", cm_zone, zone_fields), .check = check_shape,
    .defaults = &(const cm_zone){.type = "OPEN", .top = 2 * CM_MAX_VERTICAL_BOUNDS, .cost = 1}};

cm_region zone_extent(const void *value)
{
    const cm_zone *zone = value;
    cm_vertex low = {CM_MAX_SIDE, CM_MAX_SIDE}, high = {0, 0};
    for (size_t i = 0; i < zone->polygon.count; i++) {
        cm_vertex at = zone->polygon.items[i];
        low = (cm_vertex){MIN(low.x, at.x), MIN(low.z, at.z)};
        high = (cm_vertex){MAX(high.x, at.x), MAX(high.z, at.z)};
    }
    int32_t x = (int32_t)ceil(low.x - 0.5), z = (int32_t)ceil(low.z - 0.5);
    return (cm_region){x, z, (int32_t)floor(high.x - 0.5) + 1 - x,
                       (int32_t)floor(high.z - 0.5) + 1 - z};
}

/* By the even-odd rule. A centre on an edge is held, so that turning a zone cannot change it. */
bool cm_zone_covers(const cm_zone *zone, int32_t x, int32_t z)
{
    bool inside = false;
    for (size_t i = 0, last = zone->polygon.count - 1; i < zone->polygon.count; last = i++) {
        cm_vertex from = zone->polygon.items[last], to = zone->polygon.items[i];
        cm_vertex a = {from.x - (x + 0.5), from.z - (z + 0.5)},
                  b = {to.x - (x + 0.5), to.z - (z + 0.5)};
        double cross = a.x * b.z - a.z * b.x;
        if (cross == 0 && a.x * b.x + a.z * b.z <= 0)
            return true;
        if ((a.z > 0) != (b.z > 0) && (cross > 0) == (b.z > 0))
            inside = !inside;
    }
    return inside;
}

/* The end of a run from x whose columns are all covered, or all not. Near an edge, it is one long.
 */
static int32_t run_end(const cm_zone *zone, int32_t x, int32_t z, int32_t limit)
{
    double end = limit;
    for (size_t i = 0, last = zone->polygon.count - 1; i < zone->polygon.count; last = i++) {
        cm_vertex from = zone->polygon.items[last], to = zone->polygon.items[i];
        double a = from.z - (z + 0.5), b = to.z - (z + 0.5);
        if (a != 0 && (b == 0 || (a > 0) == (b > 0)))
            continue;
        double crossing = floor(a == 0 ? from.x : from.x + (to.x - from.x) * (a / (a - b)));
        if (crossing + 1 >= x)
            end = MIN(end, MAX(crossing - 1, x + 1));
    }
    return (int32_t)end;
}

zone_runs zone_runs_start(const cm_zone *zone, cm_region region)
{
    region = region_overlap(zone_extent(zone), region);
    return (zone_runs){zone, region, region.z, region.x, region.x};
}

bool zone_runs_next(zone_runs *run)
{
    int32_t east = run->region.x + run->region.width;
    for (; run->z < run->region.z + run->region.height; run->z++, run->end = run->region.x)
        while (run->end < east) {
            run->x = run->end;
            run->end = run_end(run->zone, run->x, run->z, east);
            if (cm_zone_covers(run->zone, run->x, run->z))
                return true;
        }
    return false;
}

/* The columns of row z whose centres are within `reach` columns of a point. */
static cm_region row_of_disc(const cm_map *map, cm_vertex centre, double reach, int32_t z)
{
    double off = z + 0.5 - centre.z, half = sqrt(MAX(reach * reach - off * off, 0));
    double west = MAX(ceil(centre.x - half - 0.5), 0),
           east = MIN(floor(centre.x + half + 0.5), map->header.width);
    return fabs(off) <= reach && west < east
               ? (cm_region){(int32_t)west, z, (int32_t)(east - west), 1}
               : (cm_region){0};
}

/* An edge that goes on from the last one only lengthens that. */
static bool add_edge(zone_outline *outline, double x, double from_z, double to_z)
{
    cm_vertex *last = outline->count ? &outline->items[outline->count - 1] : NULL;
    if (!last || last->x != x)
        return vec_push(outline, (cm_vertex){x, from_z}) && vec_push(outline, (cm_vertex){x, to_z});
    last->z = to_z;
    return true;
}

/* Down the east ends of the rows, and up the west ends. */
bool outline_disc(const cm_map *map, cm_vertex centre, double radius, zone_outline *outline)
{
    double reach = (radius + SLACK) / map->rules->cell, rows = map->header.height;
    int32_t north = (int32_t)MIN(MAX(centre.z - reach - 1, 0), rows),
            south = (int32_t)MIN(MAX(centre.z + reach + 1, 0), rows);
    for (int32_t z = north; z < south; z++) {
        cm_region row = row_of_disc(map, centre, reach, z);
        if (row.width && !add_edge(outline, row.x + row.width, z, z + 1))
            return false;
    }
    for (int32_t z = south; z-- > north;) {
        cm_region row = row_of_disc(map, centre, reach, z);
        if (row.width && !add_edge(outline, row.x, z + 1, z))
            return false;
    }
    return true;
}

int64_t zone_due(const void *value)
{
    return ((const cm_zone *)value)->until;
}

cm_status check_zone(const cm_map *map, const void *value, cm_error *error)
{
    const cm_zone *zone = value;
    const cm_material *material;
    return zone->material ? material_named(map, zone->material, &material, error) : CM_OK;
}

const cm_zone *cm_map_zone(const cm_map *map, size_t index)
{
    return map_record(map, RECORD_ZONE, index);
}

const cm_zone *cm_map_find_zone(const cm_map *map, const char *name)
{
    return map_find(map, RECORD_ZONE, named(name));
}
