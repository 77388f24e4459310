#include "map/clock.h"
#include "base/words.h"
#include "map/fuel.h"
#include "map/index.h"

static const field clock_fields[] = {FIELD(clock_record, tick, FIELD_LONG, .max = MAX_TICK)};
const form clock_form = {FORM("the clock", clock_record, clock_fields)};

static const field event_fields[] = {
    FIELD(event, name, FIELD_LABEL, REQUIRED),
    FIELD(event, tick, FIELD_LONG, REQUIRED, .max = MAX_TICK),
    FIELD(event, order, FIELD_INT, REQUIRED, .min = 1, .max = MAX_ORDER),
    FIELD(event, every, FIELD_LONG, .max = MAX_TICK),
    FIELD(event, times, FIELD_INT, .max = INT32_MAX),
    FIELD(event, commit, FIELD_JSON, REQUIRED),
};
const form event_form = {FORM("an event", event, event_fields)};

static const field flame_fields[] = {
    FIELD(flame, x, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(flame, z, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(flame, material, FIELD_LABEL, REQUIRED),
    FIELD(flame, until, FIELD_LONG, REQUIRED, .max = MAX_TICK),
    FIELD(flame, duration, FIELD_INT, REQUIRED, .min = 1, .max = MAX_BURN_TICKS),
    FIELD(flame, chance, FIELD_REAL, REQUIRED, .max = 1),
};
const form flame_form = {FORM("a flame", flame, flame_fields)};

static const field outcome_fields[] = {
    FIELD(cm_outcome, ended, FIELD_BOOL, REQUIRED),
    FIELD(cm_outcome, tick, FIELD_LONG, .max = MAX_TICK),
    FIELD(cm_outcome, winner, FIELD_NAME),
    FIELD(cm_outcome, reason, FIELD_TEXT),
};
const form outcome_form = {FORM("the outcome", cm_outcome, outcome_fields)};

int64_t event_due(const void *value)
{
    const event *event = value;
    return event->tick << ORDER_BITS | event->order;
}

int64_t cm_map_tick(const cm_map *map)
{
    const clock_record *clock = map_record(map, RECORD_CLOCK, 0);
    return clock ? clock->tick : 0;
}

const cm_event *cm_map_event(const cm_map *map, size_t index)
{
    return map_record(map, RECORD_EVENT, index);
}

const cm_event *cm_map_find_event(const cm_map *map, const char *name)
{
    return map_find(map, RECORD_EVENT, named(name));
}

const cm_event *cm_map_next_event(const cm_map *map)
{
    return map_first_due(map, RECORD_EVENT);
}

const cm_flame *cm_map_flame(const cm_map *map, size_t index)
{
    return map_record(map, RECORD_FLAME, index);
}

bool flame_is_fed(const cm_map *map, const flame *flame)
{
    const cm_material *fuel = fuel_in(map, flame->x, flame->z);
    return fuel && same_word(fuel->name, flame->material);
}

bool cm_map_is_burning(const cm_map *map, int32_t x, int32_t z)
{
    const flame *flame =
        map_contains(map, x, z) ? map_find(map, RECORD_FLAME, numbered(column_key(x, z))) : NULL;
    return flame && flame_is_fed(map, flame);
}

bool surface_is_burning(const cm_map *map, cm_surface at)
{
    return !stack_above(map_column(map, at.x, at.z), (size_t)at.layer) &&
           cm_map_is_burning(map, at.x, at.z);
}

const cm_outcome *cm_map_outcome(const cm_map *map)
{
    const cm_outcome *outcome = map_record(map, RECORD_OUTCOME, 0);
    return outcome && outcome->ended ? outcome : NULL;
}
