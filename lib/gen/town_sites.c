#include "gen/town_sites.h"

#include "base/arena.h"
#include "base/form.h"
#include "gen/random.h"

#include <stdio.h>

enum {
    LEAST_SPACING = 4,
    LATTICE_SIDE = 320, /* points, roughly, unless that would bring them closer */
    MOST_CANDIDATES = 4096,
    SAMPLES = 4, /* along a radius */
    TOWN_GAP = 8 /* columns between towns */
};

/* The share of a town that may be water. */
#define MOST_WET 0.25

/* The connected components of the lattice's dry points, found by flood fill. */
typedef struct land_mass {
    bool *seen;       /* for each point of the lattice */
    uint32_t *points; /* column keys, one mass after another */
    size_t found;
    size_t first, count; /* the largest mass's run of them */
} land_mass;

static void visit(const town_sites *sites, land_mass *mass, int32_t x, int32_t z)
{
    const land *land = sites->land;
    if (!land_contains(land, x, z) || land_at(land, x, z)->use & (USE_SEA | USE_VOID))
        return;
    int32_t spacing = sites->spacing;
    bool *seen = &mass->seen[z / spacing * (land->width / spacing + 1) + x / spacing];
    if (!*seen)
        mass->points[mass->found++] = column_key(x, z);
    *seen = true;
}

static void flood_fill(const town_sites *sites, land_mass *mass, int32_t x, int32_t z)
{
    size_t first = mass->found;
    visit(sites, mass, x, z);
    for (size_t i = first; i < mass->found; i++)
        for (int side = 0; side < 4; side++)
            visit(sites, mass, key_x(mass->points[i]) + side_dx(side) * sites->spacing,
                  key_z(mass->points[i]) + side_dz(side) * sites->spacing);
    if (mass->found - first > mass->count) {
        mass->first = first;
        mass->count = mass->found - first;
    }
}

/* For roughness and water under a town, whose level it sets. INFINITY if it is too wet. */
static double ground_penalty(const land *land, town *town)
{
    double sum = 0, squares = 0, dry = 0, wet = 0;
    for (int32_t j = -SAMPLES; j <= SAMPLES; j++)
        for (int32_t i = -SAMPLES; i <= SAMPLES; i++) {
            if (i * i + j * j > SAMPLES * SAMPLES)
                continue;
            const land_cell *cell = land_at(land, town->x + town->radius * i / SAMPLES,
                                            town->z + town->radius * j / SAMPLES);
            double height = is_gap(cell) ? 0 : face_centre(cell->top);
            sum += height;
            squares += height * height;
            *(is_gap(cell) ? &wet : &dry) += 1;
        }
    if (wet > MOST_WET * (wet + dry))
        return INFINITY;
    double mean = sum / dry, spread = sqrt(MAX(squares / dry - mean * mean, 0));
    town->level = round(mean * 4) / 4;
    return 8 * spread / (town->radius * land->map->rules->cell) + 2 * wet / (wet + dry);
}

/* For nearness to larger towns, and for the climb to them. INFINITY if they would touch. */
static double neighbour_penalty(const town_sites *sites, const town *site, int32_t rank,
                                double ideal_spacing)
{
    double crowding = 0, climb = 0;
    for (const town *other = sites->towns; other < sites->towns + rank; other++) {
        double apart = length_2d(other->x - site->x, other->z - site->z);
        double between = apart - other->radius - site->radius;
        if (between < TOWN_GAP)
            return INFINITY;
        crowding = MAX(crowding, 1 - apart / ideal_spacing);
        climb = MAX(climb, fabs(other->level - site->level) / between);
    }
    return 2 * crowding + 3 * climb / sites->land->map->rules->cell;
}

/* Moves a town, whose radius is set, to the best site. False if there is none. */
static bool choose_site(const town_sites *sites, const land_mass *mass, int32_t rank)
{
    const land *land = sites->land;
    town *chosen = &sites->towns[rank], site = *chosen;
    double ideal_spacing = sites->spacing * sqrt((double)mass->count / sites->count);
    double best = INFINITY;
    for (size_t i = 0; i < mass->count; i += mass->count / MOST_CANDIDATES + 1) {
        site.x = key_x(mass->points[mass->first + i]);
        site.z = key_z(mass->points[mass->first + i]);
        if (!land_contains(land, site.x - site.radius, site.z - site.radius) ||
            !land_contains(land, site.x + site.radius, site.z + site.radius))
            continue;
        double penalty = ground_penalty(land, &site);
        penalty += neighbour_penalty(sites, &site, rank, ideal_spacing) +
                   0.2 * hash_fraction(lattice_hash(land->seed, site.x, site.z));
        cm_region centre = region_grown((cm_region){site.x, site.z, 1, 1}, site.radius / 2);
        if (penalty < best && land_is_clear(land, centre, 0)) {
            best = penalty;
            *chosen = site;
        }
    }
    return best < INFINITY;
}

/* The lists' lengths share no factor, so 19 times 14 ranks have different names. */
static void name_town(town *town, uint64_t seed, int32_t rank)
{
    static const char *const heads[19] = {
        "ash",  "black", "brook", "clay", "cold", "elm",  "fair", "fern",  "glen", "hart",
        "high", "kings", "mill",  "oak",  "red",  "salt", "stan", "thorn", "wil"};
    static const char *const tails[14] = {"bury",   "by",   "combe", "dale", "field",
                                          "ford",   "gate", "ham",   "mere", "stead",
                                          "thorpe", "ton",  "wick",  "worth"};
    uint64_t number = seed % 1000003 + (uint64_t)rank * 5;
    (void)snprintf(town->label, sizeof town->label, "%s%s", heads[number % COUNT_OF(heads)],
                   tails[number % COUNT_OF(tails)]);
}

/* A town that does not fit at its rank's size shrinks, and those after it are no larger. */
static bool site_town(const town_sites *sites, const site_settings *settings, const land_mass *mass,
                      int32_t rank)
{
    town *town = &sites->towns[rank];
    name_town(town, sites->land->seed, rank);
    int32_t later = sites->count - 1 - rank, range = settings->largest - settings->smallest;
    town->radius =
        rank == 0 ? settings->largest
                  : MIN(settings->smallest + range * later / (later + 2 * rank), town[-1].radius);
    while (!choose_site(sites, mass, rank)) {
        if (town->radius == settings->smallest)
            return false;
        town->radius = MAX(town->radius * 7 / 8, settings->smallest);
    }
    return true;
}

/* Towns grow farther apart, as well as more, with the land. */
int32_t towns_wanted(const site_settings *settings, double across)
{
    if (settings->count != INT_UNSET)
        return settings->count;
    return (int32_t)MIN(1 + across / (settings->largest + 8 + across / 64), MOST_TOWNS);
}

static cm_status site_on_mainland(town_sites *sites, const site_settings *settings, land_mass *mass,
                                  cm_error *error)
{
    for (int32_t z = 0; z < sites->land->height; z += sites->spacing)
        for (int32_t x = 0; x < sites->land->width; x += sites->spacing)
            flood_fill(sites, mass, x, z);
    if (mass->count == 0)
        return fail(error, CM_REFUSED, "there is no dry land to put a town on");
    sites->count = towns_wanted(settings, sites->spacing * sqrt((double)mass->count));
    int32_t sited = 0;
    while (sited < sites->count && site_town(sites, settings, mass, sited))
        sited++;
    if (sited < settings->count)
        return fail(error, CM_REFUSED,
                    "only %d of %d towns fit: the largest land mass has no more dry ground for one "
                    "of radius %d (ask for fewer or smaller towns, or more land)",
                    sited, settings->count, settings->smallest);
    sites->count = sited;
    int32_t nodes =
        settings->highway_nodes == INT_UNSET ? MAX(sited / 3, 2) : settings->highway_nodes;
    sites->highway_nodes = MIN(nodes, sited);
    return CM_OK;
}

cm_status site_towns(const land *land, const site_settings *settings, town_sites *sites,
                     cm_error *error)
{
    int32_t spacing = MAX(MAX(land->width, land->height) / LATTICE_SIDE, LEAST_SPACING);
    size_t points = (size_t)(land->width / spacing + 1) * (size_t)(land->height / spacing + 1);
    land_mass mass = {cm_calloc(points, sizeof(bool)),
                      .points = cm_calloc(points, sizeof(uint32_t))};
    *sites =
        (town_sites){land, spacing, .towns = arena_zeroed(land->arena, MOST_TOWNS, sizeof(town))};
    cm_status status = sites->towns && mass.seen && mass.points
                           ? site_on_mainland(sites, settings, &mass, error)
                           : fail_memory(error);
    cm_free(mass.seen);
    cm_free(mass.points);
    return status;
}
