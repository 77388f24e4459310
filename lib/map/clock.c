#include "map/clock.h"
#include "base/words.h"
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

static const char *check_flame(const void *value)
{
    const flame *flame = value;
    return flame->y != 0 && !flame->all_floors ? "'y' goes with 'all_floors'" : NULL;
}

static const field flame_fields[] = {
    FIELD(flame, x, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(flame, z, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(flame, material, FIELD_LABEL, REQUIRED),
    FIELD(flame, until, FIELD_LONG, REQUIRED, .max = MAX_TICK),
    FIELD(flame, duration, FIELD_INT, REQUIRED, .min = 1, .max = MAX_BURN_TICKS),
    FIELD(flame, chance, FIELD_REAL, REQUIRED, .max = 1),
    FIELD(flame, all_floors, FIELD_BOOL),
    FIELD(flame, y, FIELD_REAL, IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS),
};
const form flame_form = {FORM("a flame", flame, flame_fields), .check = check_flame};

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

#define ON_ALL_FLOORS (INT64_C(1) << 62)
#define LEVEL_BITS 30

record_key flame_key(const void *value)
{
    const flame *flame = value;
    int64_t column = column_key(flame->x, flame->z);
    return numbered(flame->all_floors
                        ? ON_ALL_FLOORS | column << LEVEL_BITS | level_of_height(flame->y)
                        : column);
}

flame flame_with_key(record_key key)
{
    bool all_floors = key.number & ON_ALL_FLOORS;
    uint32_t column = (uint32_t)(key.number >> (all_floors ? LEVEL_BITS : 0));
    int64_t level = all_floors ? key.number & ((1 << LEVEL_BITS) - 1) : 0;
    return (flame){key_x(column), key_z(column), .all_floors = all_floors,
                   .y = (double)level / 1000};
}

const flame *next_flame_in(const cm_map *map, cm_region region, const flame *last)
{
    int64_t key = last ? flame_key(last).number + 1 : column_key(region.x, region.z);
    size_t rank;
    for (const flame *next; (next = table_seek(map->tables.of[RECORD_FLAME], key, &rank));) {
        if (region_holds(region, next->x, next->z))
            return next;
        flame row = {region.x, MAX(next->z + (next->x >= region.x), region.z),
                     .all_floors = next->all_floors};
        if (row.z >= region.z + region.height) {
            if (row.all_floors)
                break;
            row = (flame){region.x, region.z, .all_floors = true};
        }
        key = flame_key(&row).number;
    }
    return NULL;
}

bool find_seat_of(const cm_map *map, const flame *flame, fire_seat *seat)
{
    int32_t level = level_of_height(flame->y);
    bool found = flame->all_floors ? find_seat_from(map, flame->x, flame->z, level, seat) &&
                                         level_of_height(seat->base) == level
                                   : find_top_seat(map, flame->x, flame->z, seat);
    return found && same_word(seat->fuel->name, flame->material);
}

bool cm_map_is_burning(const cm_map *map, int32_t x, int32_t z)
{
    for (const flame *at = NULL;
         map_contains(map, x, z) && (at = next_flame_in(map, (cm_region){x, z, 1, 1}, at));)
        if (flame_is_fed(map, at))
            return true;
    return false;
}

bool surface_is_burning(const cm_map *map, cm_surface at)
{
    const double overhead = 2; /* metres; a piece that starts higher does no harm */
    stack stack = map_column(map, at.x, at.z);
    double y = gap_floor(stack, (size_t)at.layer + 1);
    fire_seat seat;
    for (const flame *in = NULL; (in = next_flame_in(map, (cm_region){at.x, at.z, 1, 1}, in));)
        if (find_seat_of(map, in, &seat) &&
            (in->all_floors ? seat.floor == y && seat.base < y + overhead
                            : !stack_above(stack, (size_t)at.layer)))
            return true;
    return false;
}

const cm_outcome *cm_map_outcome(const cm_map *map)
{
    const cm_outcome *outcome = map_record(map, RECORD_OUTCOME, 0);
    return outcome && outcome->ended ? outcome : NULL;
}
