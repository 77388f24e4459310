#include "view/plan_geography.h"
#include "map/geography.h"
#include "text/document.h"

#include <math.h>
#include <stdlib.h>

enum {
    TIERS = CM_ROAD_TRAIL + 1,
    TOWNS_NAMED = 20
};

/* A road's tiles run east, south, south-east and south-west. */
static const struct {
    const char *texts[4];
    uint32_t foreground, background;
} road_styles[TIERS] = {
    [CM_ROAD_HIGHWAY] = {{"==", "||", "\\\\", "//"}, 0xFFE060, 0x303338},
    [CM_ROAD_BRANCH] = {{"--", "| ", "\\ ", "/ "}, 0xFFFFFF, 0x6A6660},
    [CM_ROAD_RUGGED] = {{"-,", "|,", "\\,", "/,"}, 0xFFF0D8, 0x7C5A38},
    [CM_ROAD_TRAIL] = {{"''", "''", "''", "''"}, 0x402810, 0xB89868},
};

static text_tile road_tile(cm_road_tier tier, int32_t east, int32_t south)
{
    int way = abs(east) > 2 * abs(south)   ? 0
              : abs(south) > 2 * abs(east) ? 1
                                           : 2 + ((east < 0) != (south < 0));
    const char *text = road_styles[tier].texts[way];
    return (text_tile){
        {text[0], text[1]}, road_styles[tier].foreground, road_styles[tier].background};
}

text_tile town_tile(const cm_town *town)
{
    return (text_tile){{'O', (char)(town->rank < 10 ? '0' + town->rank : 'O')}, 0xFFFFFF, 0xB01860};
}

const cm_town *town_of_spawn(const cm_map *map, const cm_spawn *spawn)
{
    const cm_town *town = spawn->label ? cm_map_find_town(map, spawn->label) : NULL;
    return town && town->x == spawn->at.x && town->z == spawn->at.z ? town : NULL;
}

/* Visits the columns of a centre line.
 *     for (road_iterator along = {road}; next_road_column(&along);) use along.at */
typedef struct road_iterator {
    const cm_road *road;
    cm_column at;
    size_t point; /* that it is heading for */
    int32_t step;
} road_iterator;

static bool next_road_column(road_iterator *along)
{
    const cm_column *line = along->road->line.items;
    for (; along->point < along->road->line.count; along->point++, along->step = 1) {
        cm_column from = line[along->point - (along->point > 0)], to = line[along->point];
        if (along->step <= stretch_steps(from, to)) {
            along->at = stretch_column(from, to, along->step++);
            return true;
        }
    }
    return false;
}

/* ---- The plan ---- */

/* A road's way through one tile. */
typedef struct road_in_tile {
    tile_slot *slot;
    cm_column before;
    int32_t steps;
} road_in_tile;

/* Leaving out the tiles that it only clips keeps a road one tile thick. */
static void draw_road_in_tile(const cm_road *road, const road_in_tile *part, cm_column after,
                              int32_t scale)
{
    if (part->slot && !part->slot->built && 2 * part->steps >= scale)
        part->slot->tile =
            road_tile(road->tier, after.x - part->before.x, after.z - part->before.z);
}

static void draw_road(const cm_road *road, tile_grid *grid)
{
    road_in_tile part = {0};
    cm_column last = road->line.items[0];
    for (road_iterator along = {.road = road}; next_road_column(&along);
         last = along.at, part.steps++) {
        tile_slot *slot = tile_grid_at(grid, along.at.x, along.at.z);
        if (slot != part.slot) {
            draw_road_in_tile(road, &part, along.at, grid->scale);
            part = (road_in_tile){slot, last, 0};
        }
    }
    draw_road_in_tile(road, &part, last, grid->scale);
}

void geography_draw(const cm_map *map, tile_grid *grid)
{
    const cm_road *road;
    for (int tier = CM_ROAD_TRAIL; tier >= CM_ROAD_HIGHWAY; tier--)
        for (size_t i = 0; (road = cm_map_road(map, i)); i++)
            if ((int)road->tier == tier)
                draw_road(road, grid);
    const cm_town *town;
    for (size_t i = 0; (town = cm_map_town(map, i)); i++) {
        tile_slot *slot = tile_grid_at(grid, town->x, town->z);
        if (slot)
            slot->tile = town_tile(town);
    }
}

/* ---- Words ---- */

/* Of each tier, within a region. A stretch that crosses the edge counts by its share of steps. */
static void measure_roads(const cm_map *map, cm_region region, double metres[TIERS])
{
    const cm_road *road;
    for (size_t i = 0; (road = cm_map_road(map, i)); i++)
        for (road_iterator along = {.road = road}; next_road_column(&along);) {
            if (!along.point || !region_holds(region, along.at.x, along.at.z))
                continue;
            cm_road stretch = {.line = {road->line.items + along.point - 1, 2}};
            metres[road->tier] += cm_road_length(map, &stretch) /
                                  stretch_steps(stretch.line.items[0], stretch.line.items[1]);
        }
}

/* Begins a line with its heading, or else goes on after a comma. */
static void print_clause(const char *heading, const char *name, const char *amount,
                         console *console)
{
    console_print(console, "%s", console->position ? "," : heading);
    console_make_room(console, 1, (int32_t)(strlen(name) + strlen(amount)) + 2);
    console_print(console, "%s %s", name, amount);
}

static void print_roads(const cm_map *map, cm_region region, console *console)
{
    double metres[TIERS] = {0};
    measure_roads(map, region, metres);
    for (int tier = 0; tier < TIERS; tier++) {
        char length[64];
        bool far = metres[tier] >= 1000;
        (void)snprintf(length, sizeof length, "%s %s",
                       REAL(far ? floor(metres[tier] / 100 + 0.5) / 10 : floor(metres[tier] + 0.5)),
                       far ? "km" : "m");
        if (metres[tier] > 0)
            print_clause("Roads:", road_tier_names[tier], length, console);
    }
    console_fresh_line(console);
}

static void count_biomes(const cm_map *map, cm_region region, uint64_t columns[CM_MAX_BIOMES + 1])
{
    const biome_row *row;
    for (size_t i = 0; (row = map_record(map, RECORD_BIOME_ROW, i)); i++)
        for (size_t run = 0; run < row->runs.count; run++) {
            int32_t x = row->runs.items[run].x;
            int32_t end = run + 1 < row->runs.count ? row->runs.items[run + 1].x : CM_MAX_SIDE;
            cm_region shared = region_overlap(region, (cm_region){x, row->z, end - x, 1});
            columns[row->runs.items[run].biome] += region_area(shared);
        }
}

/* The commonest first. */
static void print_biomes(const cm_map *map, cm_region region, console *console)
{
    uint64_t columns[CM_MAX_BIOMES + 1] = {0};
    uint64_t area = region_area(region);
    count_biomes(map, region, columns);
    for (;;) {
        int most = 1;
        for (int number = 2; number <= CM_MAX_BIOMES; number++)
            most = columns[number] > columns[most] ? number : most;
        if (!columns[most])
            break;
        const cm_biome *biome = map_find(map, RECORD_BIOME, numbered(most));
        char share[16] = "<1%";
        if (100 * columns[most] >= area)
            (void)snprintf(share, sizeof share, "%d%%",
                           (int)((100 * columns[most] + area / 2) / area));
        print_clause("Biomes:", biome->name, share, console);
        columns[most] = 0;
    }
    console_fresh_line(console);
}

static cm_status print_origin(const cm_origin *origin, console *console, cm_error *error)
{
    document *document;
    const node *root;
    TRY(document_open(origin->recipe, strlen(origin->recipe), "the recipe", &document, error));
    cm_status status = document_only(document, &root, NULL);
    const node *name = status == CM_OK ? node_find(root, "name") : NULL;
    if (name && *name->text)
        console_print(console, "Made from the recipe '%s'", name->text);
    else
        console_print(console, "Made from a recipe");
    console_print(console, " by generator %d", origin->generator);
    console_end_line(console);
    document_close(document);
    return status == CM_NO_MEMORY ? fail_memory(error) : CM_OK;
}

static size_t count_towns(const cm_map *map, cm_region region)
{
    size_t count = 0;
    const cm_town *town;
    for (size_t i = 0; (town = cm_map_town(map, i)); i++)
        count += region_holds(region, town->x, town->z);
    return count;
}

cm_status geography_summary(const cm_map *map, cm_region region, console *console, cm_error *error)
{
    size_t towns = count_towns(map, region);
    if (cm_map_origin(map))
        TRY(print_origin(cm_map_origin(map), console, error));
    print_biomes(map, region, console);
    if (towns)
        console_print(console, "%zu town%s", towns, plural(towns));
    console_fresh_line(console);
    print_roads(map, region, console);
    return CM_OK;
}

static bool ranks_before(const cm_town *a, const cm_town *b)
{
    return a->rank != b->rank ? a->rank < b->rank : strcmp(a->label, b->label) < 0;
}

/* The largest in a region after `last`, which is NULL at first. */
static const cm_town *next_town(const cm_map *map, cm_region region, const cm_town *last)
{
    const cm_town *town, *next = NULL;
    for (size_t i = 0; (town = cm_map_town(map, i)); i++)
        if (region_holds(region, town->x, town->z) && (!last || ranks_before(last, town)) &&
            (!next || ranks_before(town, next)))
            next = town;
    return next;
}

void geography_legend(const cm_map *map, cm_region region, console *console)
{
    double metres[TIERS] = {0};
    size_t towns = count_towns(map, region);
    const cm_town *town = NULL;
    measure_roads(map, region, metres);
    for (int tier = 0; tier < TIERS; tier++)
        if (metres[tier] > 0)
            console_legend(console, road_tile((cm_road_tier)tier, 1, 0), "%s%s",
                           road_tier_names[tier],
                           tier == CM_ROAD_BRANCH || tier == CM_ROAD_RUGGED ? " road" : "");
    for (size_t i = 0; i < TOWNS_NAMED && (town = next_town(map, region, town)); i++)
        console_legend(console, town_tile(town), "town %s at %d,%d", town->label, town->x, town->z);
    if (towns > TOWNS_NAMED)
        console_legend(console, BLANK_TILE, "%zu more town%s", towns - TOWNS_NAMED,
                       plural(towns - TOWNS_NAMED));
}
