#include "world/breach_records.h"
#include "base/words.h"

#include <math.h>

#define BREACHED "_breached"
enum {
    LONGEST_STEM = 225 /* leaves room for any suffix */
};

bool is_breached(const char *name)
{
    size_t length = strlen(name), suffix = strlen(BREACHED);
    return length > suffix && strcmp(name + length - suffix, BREACHED) == 0;
}

/* The bytes of a wall's name that new names start with. */
static int stem_length(const char *name)
{
    size_t length = strlen(name) - (is_breached(name) ? strlen(BREACHED) : 0);
    length = MIN(length, LONGEST_STEM);
    while ((name[length] & 0xC0) == 0x80) /* within a character */
        length--;
    return (int)length;
}

/* Writes the `number`th name for a breached wall or for a gap in it, and tells if it is taken. */
static bool format_name(const cm_map *map, record_kind kind, const char *wall, unsigned number,
                        char name[BREACH_NAME_SIZE])
{
    if (kind == RECORD_APERTURE)
        (void)snprintf(name, BREACH_NAME_SIZE, "%.*s_breach_%u", stem_length(wall), wall, number);
    else if (number > 1)
        (void)snprintf(name, BREACH_NAME_SIZE, "%.*s_%u" BREACHED, stem_length(wall), wall, number);
    else
        (void)snprintf(name, BREACH_NAME_SIZE, "%.*s" BREACHED, stem_length(wall), wall);
    return map_find(map, kind, named(name));
}

/* Finds a free number that follows a taken one, by doubling and halving. */
void choose_breach_name(const cm_map *map, record_kind kind, const char *wall,
                        char name[BREACH_NAME_SIZE])
{
    unsigned taken = 0, vacant = 1;
    for (; format_name(map, kind, wall, vacant, name); vacant *= 2)
        taken = vacant;
    while (vacant - taken > 1) {
        unsigned middle = taken + (vacant - taken) / 2;
        *(format_name(map, kind, wall, middle, name) ? &taken : &vacant) = middle;
    }
    format_name(map, kind, wall, vacant, name);
}

bool is_breach_beside(const cm_aperture *hole, const cm_aperture *other)
{
    return other->broken && same_text(other->wall, hole->wall) &&
           other->y <= hole->y + hole->height + CM_SLACK &&
           hole->y <= other->y + other->height + CM_SLACK;
}

void join_breach(cm_aperture *hole, const cm_aperture *other)
{
    double top = fmax(hole->y + hole->height, other->y + other->height);
    int by_length = hole->name ? ORDER(strlen(other->name), strlen(hole->name)) : -1;
    if ((by_length ? by_length : strcmp(other->name, hole->name)) < 0)
        hole->name = other->name;
    hole->region = region_union(hole->region, other->region);
    hole->y = fmin(hole->y, other->y);
    hole->height = top - hole->y;
}
