/* A kind of mark is one function and one row of `kinds`. */
#include "view/marks.h"

#include "map/clock.h"
#include "map/token.h"
#include "map/zone.h"
#include "view/country.h"

#include <math.h>

#define WHITE 0xFFFFFF
#define BLACK 0x101010
#define SLICE_REACH 1.75 /* metres: a slice shows what lies on a floor this far beneath it */

/* The first letter of a name as a number from 0, or that of `otherwise`. */
static int initial(const char *name, char otherwise)
{
    int letter = name ? (unsigned char)name[0] | 0x20 : 0;
    return (letter >= 'a' && letter <= 'z' ? letter : otherwise) - 'a';
}

static void lay_at(mark *mark, tile tile, cm_position at)
{
    *mark = (struct mark){mark->record, tile, {at.x, at.z, 1, 1}, at.y, at.y};
}

static void lay_on(marks *marks, tile tile, cm_surface at)
{
    const cm_layer *floor = cm_map_layer(marks->scope->map, at);
    lay_at(&marks->mark, tile, (cm_position){at.x, at.z, floor ? face_centre(floor->top) : 0});
}

static bool zone_mark(marks *marks)
{
    const cm_zone *zone = marks->mark.record;
    uint32_t tint = zone->hazard ? 0xE8402A : zone->opacity > 0 ? 0xDADDE2 : 0xD98AD0;
    marks->mark = (mark){zone,
                         {{' ', (char)('a' + initial(zone->name, 'z'))}, BLACK, tint},
                         zone_extent(zone),
                         zone->bottom,
                         zone->top};
    return true;
}

static bool improvement_mark(marks *marks)
{
    const cm_improvement *built = marks->mark.record;
    tile tile = {{built->pillaged ? '-' : '+', (char)('a' + initial(built->id, 'i'))},
                 built->pillaged ? 0xFF9080 : WHITE,
                 0x55504A};
    lay_on(marks, tile, (cm_surface){built->x, built->z, -1});
    return true;
}

static bool flame_mark(marks *marks)
{
    const flame *fire = marks->mark.record;
    lay_on(marks, (tile){"!*", 0xFFE860, 0xD83410}, (cm_surface){fire->x, fire->z, -1});
    return flame_is_fed(marks->scope->map, fire);
}

static bool aperture_mark(marks *marks)
{
    const cm_aperture *door = marks->mark.record;
    tile drawn = door->closed   ? (tile){"D#", WHITE, 0x8A4B12}
                 : door->broken ? (tile){"D%", BLACK, 0xE09A60}
                                : (tile){"D/", BLACK, 0xFFD24A};
    marks->mark = (mark){door, drawn, door->region, door->y, door->y + door->height};
    return true;
}

/* The lower end reaches up to the other, as a ladder does. */
static void lay_link_end(mark *mark, cm_position end, cm_position other)
{
    tile tile = {"H-", BLACK, 0x6FE0D0};
    if (other.y != end.y)
        tile.text[1] = other.y > end.y ? '^' : 'v';
    lay_at(mark, tile, end);
    mark->top = fmax(end.y, other.y);
}

static bool link_end_mark(marks *marks)
{
    const cm_link *link = marks->mark.record;
    lay_link_end(&marks->mark, link->to, link->from);
    return true;
}

static bool link_start_mark(marks *marks)
{
    const cm_link *link = marks->mark.record;
    lay_link_end(&marks->mark, link->from, link->to);
    return true;
}

static bool spawn_mark(marks *marks)
{
    const cm_spawn *spawn = marks->mark.record;
    tile tile = {"@@", WHITE, 0x7A35C8};
    if (spawn->number < 10)
        tile.text[1] = (char)('0' + spawn->number);
    /* A town's own spawn would hide the town. */
    const cm_town *town = town_of_spawn(marks->scope->map, spawn);
    lay_on(marks, town ? town_tile(town) : tile, spawn->at);
    return true;
}

static bool remains_mark(marks *marks)
{
    const cm_token *token = marks->mark.record;
    lay_at(&marks->mark,
           token->kind == CM_TOKEN_CORPSE ? (tile){"x_", WHITE, 0x5A1A1A}
                                          : (tile){"()", BLACK, 0xF0F0C8},
           token->at);
    marks->mark.region = token_extent(token);
    return token->kind != CM_TOKEN_UNIT;
}

/* By the team's letter, so that red is red, blue is blue and green is green. */
static uint32_t team_colour(int letter)
{
    static const uint32_t others[] = {0xB8860B, 0x008B8B, 0xC2508F, 0x5B5B66, 0xD2691E};
    switch ('a' + letter) {
    case 'r':
        return 0xD02020;
    case 'b':
        return 0x2048D8;
    case 'g':
        return 0x0E7A2E;
    default:
        return others[(size_t)letter % COUNT_OF(others)];
    }
}

/* Units are numbered over the whole map, so that each is called the same in every view. */
static bool unit_mark(marks *marks)
{
    static const char numerals[] = "123456789abcdefghijklmnopqrstu*";
    const cm_token *unit = marks->mark.record;
    if (unit->kind != CM_TOKEN_UNIT)
        return false;
    int letter = initial(unit->team, 'u');
    size_t number = marks->numbered[letter]++;
    tile tile = {{(char)('A' + letter), numerals[MIN(number, sizeof numerals - 2)]},
                 WHITE,
                 team_colour(letter)};
    marks->mark = (mark){unit, tile, token_extent(unit), unit->at.y,
                         unit->at.y + cm_token_walker(unit)->height};
    return true;
}

/* Later kinds are drawn over earlier ones. `make` gives false to pass a record over. */
static const struct {
    record_kind records;
    bool (*make)(marks *marks);
} kinds[] = {
    {RECORD_ZONE, zone_mark},       {RECORD_IMPROVEMENT, improvement_mark},
    {RECORD_SPAWN, spawn_mark},     {RECORD_LINK, link_end_mark},
    {RECORD_LINK, link_start_mark}, {RECORD_APERTURE, aperture_mark},
    {RECORD_FLAME, flame_mark},     {RECORD_TOKEN, remains_mark},
    {RECORD_TOKEN, unit_mark},
};

bool mark_covers(const mark *mark, int32_t x, int32_t z)
{
    return region_holds(mark->region, x, z) &&
           (!mark_is_zone(mark) || cm_zone_covers(mark->record, x, z));
}

/* For a zone and a region that is wide both ways, its bounds are answer enough. */
static bool in_scope(const scope *scope, const mark *mark)
{
    cm_region shared = region_overlap(scope->region, mark->region);
    double top = mark->top > mark->bottom ? mark->top : mark->bottom + SLICE_REACH;
    if (region_is_empty(shared) || scope->y < mark->bottom || scope->y >= top)
        return false;
    if (shared.width > 1 && shared.height > 1)
        return true;
    for (int32_t i = 0; i < MAX(shared.width, shared.height); i++)
        if (mark_covers(mark, shared.x + i % shared.width, shared.z + i / shared.width))
            return true;
    return false;
}

/* Every picture, legend and count gets its marks here. So a record that a view must keep secret
 * need only be passed over before `make`, which numbers it. */
bool marks_next(marks *marks)
{
    const scope *scope = marks->scope;
    for (; marks->kind < COUNT_OF(kinds); marks->kind++, marks->index = 0)
        while ((marks->mark.record =
                    map_record(scope->map, kinds[marks->kind].records, marks->index++)))
            if (kinds[marks->kind].make(marks) && in_scope(scope, &marks->mark))
                return true;
    return false;
}

bool mark_repeats(const marks *marks)
{
    if (kinds[marks->kind].make != link_end_mark)
        return false;
    const cm_link *link = marks->mark.record;
    mark start = marks->mark;
    lay_link_end(&start, link->from, link->to);
    return in_scope(marks->scope, &start);
}

/* A zone leaves half of the tile, so that what is in it can still be made out. */
static void draw_over(tile *under, const mark *mark)
{
    if (!mark_is_zone(mark)) {
        *under = mark->tile;
        return;
    }
    uint32_t tint = mark->tile.paper;
    *under = tile_on((char[]){under->text[0], mark->tile.text[1]},
                     under->paper == NO_COLOUR ? tint : colour_mix(under->paper, tint, 0.45), 0.6);
}

static void draw_mark(const mark *mark, picture *picture)
{
    cm_region all = picture->region, shared = region_overlap(all, mark->region);
    int32_t scale = picture->scale;
    for (int32_t z = shared.z - (shared.z - all.z) % scale; z < shared.z + shared.height;
         z += scale)
        for (int32_t x = shared.x - (shared.x - all.x) % scale; x < shared.x + shared.width;
             x += scale) {
            cm_region part = region_overlap(shared, (cm_region){x, z, scale, scale});
            if (mark_covers(mark, part.x + part.width / 2, part.z + part.height / 2))
                draw_over(&picture_spot(picture, x, z)->tile, mark);
        }
}

void marks_draw(const scope *scope, picture *picture)
{
    for (marks all = {.scope = scope}; marks_next(&all);)
        draw_mark(&all.mark, picture);
}
