/* Reads back the JSON Lines of a range. Keys that it has no use for are passed over. */
#include "base/vec.h"
#include "base/words.h"
#include "map/place.h"
#include "text/answer_units.h"

#include <float.h>

typedef struct range_reading {
    const cm_map *map;
    VEC(cm_reach) places;
} range_reading;

#define INDEX_FIELD(owner, name) FIELD(owner, name, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE)

static const field surface_fields[] = {
    INDEX_FIELD(cm_surface, x), INDEX_FIELD(cm_surface, z),
    FIELD(cm_surface, layer, FIELD_INT, REQUIRED, .min = -CM_MAX_LAYERS, .max = CM_MAX_LAYERS)};
static const form range_surface_form = {FORM("a place", cm_surface, surface_fields)};

static const field air_fields[] = {INDEX_FIELD(place, x), INDEX_FIELD(place, z),
                                   FIELD_AS("air", place, y, FIELD_REAL, .max = DBL_MAX)};
static const form range_air_form = {FORM("a place", place, air_fields)};

static const field reach_fields[] = {FIELD(cm_reach, cost, FIELD_REAL, .max = DBL_MAX),
                                     FIELD(cm_reach, can_stop, FIELD_BOOL, .min = 0)};
static const form reach_form = {FORM("a place", cm_reach, reach_fields),
                                .defaults = &(const cm_reach){.can_stop = true}};

static cm_status read_air(const cm_map *map, const reader *reader, const node *given, double metres,
                          cm_surface *at)
{
    place air;
    TRY(read_form_except(reader, given, &range_air_form, "*", &air));
    air.kind = PLACE_AIR;
    air.y *= metres;
    return error_at(reader, given, place_locate_or_air(map, &air, CM_INVALID, at, reader->error));
}

/* `metres` is the unit of its lengths. */
static cm_status read_surface(const cm_map *map, const reader *reader, const node *given,
                              double metres, cm_surface *at)
{
    if (node_find(given, "air"))
        return read_air(map, reader, given, metres, at);
    TRY(read_form_except(reader, given, &range_surface_form, "*", at));
    if (!cm_map_layer(map, *at))
        return fail_at(reader, given, "this map has no surface %d,%d:%d: is the range of another?",
                       at->x, at->z, at->layer);
    return CM_OK;
}

static cm_status add_reach(void *context, const reader *reader, const node *given)
{
    range_reading *reading = context;
    const node *kind = node_find(given, "kind"), *before = node_find(given, "before");
    cm_reach reach;
    if (given->kind != NODE_MAPPING)
        return fail_at(reader, given, "expected a place of a range on each line, in JSON");
    if (kind && !same_word(kind->text, "reach"))
        return fail_at(reader, kind, "expected a place of a range, whose kind is 'reach', not %s",
                       describe(kind).text);
    TRY(read_form_except(reader, given, &reach_form, "*", &reach));
    answer_measure measure;
    TRY(read_measure(reader, given, &measure));
    reach.cost *= measure.metres;
    TRY(read_surface(reading->map, reader, given, measure.metres, &reach.at));
    reach.before = reach.at;
    if (before)
        TRY(read_surface(reading->map, reader, before, measure.metres, &reach.before));
    return vec_push(&reading->places, reach) ? CM_OK : fail_memory(reader->error);
}

cm_status cm_range_parse(const cm_map *map, const char *text, size_t size, const char *name,
                         cm_range **range, cm_error *error)
{
    arena scratch = {0};
    reader reader = {name ? name : "range", &scratch, .error = error};
    range_reading reading = {.map = map};
    *range = NULL;
    cm_status status =
        read_values(&reader, text, size, " is empty: it has no answers", add_reach, &reading);
    arena_free(&scratch);
    if (status == CM_OK && (*range = cm_malloc(sizeof **range))) {
        **range = (cm_range){reading.places.items, reading.places.count};
        return CM_OK;
    }
    cm_free(reading.places.items);
    return status == CM_OK ? fail_memory(error) : status;
}

void cm_range_free(cm_range *range)
{
    if (range)
        cm_free((void *)range->places);
    cm_free(range);
}
