/* Lays out one town: a square, two main streets that cross there, side streets a block apart, and
 * lots along them all. */
#include "gen/random.h"
#include "gen/stage_towns.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_SETBACK = 3, /* from a street, where a wide road or the square is in the way */
    GARDEN = 3,       /* columns round a building that are kept open */
    TRIES = 3         /* designs for one lot */
};

/* One side of a street. */
typedef struct frontage {
    int32_t x, z;    /* where the street starts */
    int along, away; /* sides */
    int32_t length, used;
} frontage;

typedef struct street_layout {
    settlement *settlement;
    const town *town;
    int32_t kerb;     /* the last column of a street, from its middle */
    size_t first_lot; /* of this town */
    uint64_t random;
    VEC(frontage) frontages;
} street_layout;

static uint32_t random_below(street_layout *layout, uint32_t sides)
{
    layout->random = hash_add(layout->random, 1);
    return (uint32_t)(layout->random >> 32) % sides;
}

static cm_region column_at(const frontage *frontage, int32_t along, int32_t away)
{
    return (cm_region){
        frontage->x + along * side_dx(frontage->along) + away * side_dx(frontage->away),
        frontage->z + along * side_dz(frontage->along) + away * side_dz(frontage->away), 1, 1};
}

/* `length` columns along a street by `depth` away from it. */
static cm_region strip(const frontage *frontage, int32_t along, int32_t away, int32_t length,
                       int32_t depth)
{
    cm_region a = column_at(frontage, along, away);
    cm_region b = column_at(frontage, along + length - 1, away + depth - 1);
    return (cm_region){MIN(a.x, b.x), MIN(a.z, b.z), abs(a.x - b.x) + 1, abs(a.z - b.z) + 1};
}

/* On the map, dry, and put to none of the `uses`. */
static bool is_clear(const land *land, cm_region region, unsigned uses)
{
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++)
            if (!land_contains(land, x, z) || is_gap(land_at(land, x, z)) ||
                land_at(land, x, z)->use & uses)
                return false;
    return true;
}

static void mark_use(const land *land, cm_region region, uint8_t use)
{
    region = region_overlap(region, map_region(land->map));
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++)
            land_at(land, x, z)->use |= use;
}

/* A road that is paved keeps its surface through the town. */
static void pave(const street_layout *layout, const pad *pad)
{
    const land *land = layout->settlement->land;
    land_cell *cell = land_at(land, pad->x, pad->z);
    if (!pad->carriageway || land->map->materials[cell->surface - 1]->natural)
        cell->surface = (uint8_t)(layout->settlement->settings->street_type + 1);
}

/* With USE_ROAD, it is paved too. */
static bool add_level_pads(const street_layout *layout, cm_region region, uint8_t use)
{
    mark_use(layout->settlement->land, region, use | USE_TOWN);
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++) {
            pad *pad = pad_add(&layout->settlement->works, x, z);
            if (!pad)
                return false;
            pad->rise = 0;
            pad->wanted = layout->town->level;
            if (use & USE_ROAD)
                pave(layout, pad);
        }
    return true;
}

/* It runs to the town's edge, unless water stops it. Gives its length, or -1 without memory. */
static int32_t add_street(street_layout *layout, int32_t x, int32_t z, int along)
{
    const town *town = layout->town;
    int32_t kerb = layout->kerb;
    frontage side = {x, z, along, (along + 1) & 3, 0, kerb + 1};
    for (;; side.length++) {
        cm_region middle = column_at(&side, side.length, 0);
        cm_region across = strip(&side, side.length, -kerb, 1, 2 * kerb + 1);
        if (length_2d(middle.x - town->x, middle.z - town->z) > town->radius ||
            !is_clear(layout->settlement->land, region_grown(across, 2), 0))
            break;
        if (!add_level_pads(layout, across, USE_ROAD))
            return -1;
    }
    frontage other = side;
    other.away = side_opposite(side.away);
    return vec_push(&layout->frontages, side) && vec_push(&layout->frontages, other) ? side.length
                                                                                     : -1;
}

static bool add_streets(street_layout *layout)
{
    const town *town = layout->town;
    int32_t block = layout->settlement->settings->block, lengths[4];
    cm_region square = region_grown((cm_region){town->x, town->z, 1, 1}, MIN(town->radius / 7, 6));
    if (!add_level_pads(layout, square, USE_ROAD))
        return false;
    for (int side = 0; side < 4; side++)
        if ((lengths[side] = add_street(layout, town->x, town->z, side)) < 0)
            return false;
    for (int32_t out = block; out + block / 3 <= town->radius; out += block)
        for (int side = 0; side < 4; side++)
            for (int turn = 1; turn < 4 && out < lengths[side]; turn += 2)
                if (add_street(layout, town->x + out * side_dx(side), town->z + out * side_dz(side),
                               (side + turn) & 3) < 0)
                    return false;
    return true;
}

/* Its weight, or 0 once the town has all that it may. */
static uint32_t weight_left(const street_layout *layout, const building_design *design)
{
    const settlement *settlement = layout->settlement;
    int32_t built = 0;
    for (size_t i = layout->first_lot; design->most && i < settlement->lots.count; i++)
        built += settlement->lots.items[i].design == design;
    return design->most && built >= design->most ? 0 : (uint32_t)design->weight;
}

/* NULL if none is left. */
static const building_design *choose_design(street_layout *layout)
{
    const town_settings *settings = layout->settlement->settings;
    const building_design *chosen = NULL;
    uint32_t total = 0;
    for (size_t i = 0; i < settings->buildings.count; i++) {
        uint32_t weight = weight_left(layout, &settings->buildings.items[i]);
        total += weight;
        if (weight && random_below(layout, total) < weight)
            chosen = &settings->buildings.items[i];
    }
    return chosen;
}

/* The least at which a design fits at the frontage's next column; -1 if there is none. */
static int32_t find_setback(const street_layout *layout, const frontage *frontage,
                            const building_design *design)
{
    const land *land = layout->settlement->land;
    const town *town = layout->town;
    int32_t first = layout->kerb + 1;
    if (frontage->used + design->front > frontage->length)
        return -1;
    for (int32_t back = 0; back <= MOST_SETBACK; back++) {
        cm_region walls =
            strip(frontage, frontage->used, first + back, design->front, design->depth);
        cm_region whole =
            strip(frontage, frontage->used, first, design->front, design->depth + back);
        double out = length_2d(walls.x + walls.width / 2.0 - town->x,
                               walls.z + walls.height / 2.0 - town->z);
        if (out <= town->radius && is_clear(land, walls, USE_ROAD) &&
            is_clear(land, region_grown(walls, 2), 0) &&
            is_clear(land, region_grown(whole, 1), USE_BUILT))
            return back;
    }
    return -1;
}

static bool add_lot(street_layout *layout, frontage *frontage, const building_design *design,
                    int32_t back)
{
    int32_t first = layout->kerb + 1;
    building_lot lot = {design,
                        strip(frontage, frontage->used, first + back, design->front, design->depth),
                        (frontage->away - CM_NORTH) & 3, random_below(layout, 2)};
    if (back > 0 &&
        !add_level_pads(layout, strip(frontage, frontage->used, first, design->front, back),
                        USE_ROAD))
        return false;
    mark_use(layout->settlement->land, lot.region, USE_BUILT);
    mark_use(layout->settlement->land, region_grown(lot.region, GARDEN), USE_KEEP_OPEN);
    /* Houses stand farther apart toward the edge of town. */
    frontage->used +=
        design->front + (int32_t)random_below(layout, 2 + (uint32_t)frontage->used / 10);
    return add_level_pads(layout, region_grown(lot.region, 1), 0) &&
           vec_push(&layout->settlement->lots, lot);
}

static bool try_lot(street_layout *layout, frontage *frontage)
{
    for (int attempt = 0; attempt < TRIES; attempt++) {
        const building_design *design = choose_design(layout);
        int32_t back = design ? find_setback(layout, frontage, design) : -1;
        if (back >= 0)
            return add_lot(layout, frontage, design, back);
    }
    return true;
}

/* All streets fill outward together, so that none takes every corner. */
static bool add_lots(street_layout *layout)
{
    for (int32_t out = 0; out <= layout->town->radius; out++)
        for (size_t i = 0; i < layout->frontages.count; i++) {
            frontage *frontage = &layout->frontages.items[i];
            if (frontage->used != out)
                continue;
            if (!try_lot(layout, frontage))
                return false;
            frontage->used++;
        }
    return true;
}

bool lay_out_town(settlement *settlement, const town *town)
{
    street_layout layout = {
        .settlement = settlement,
        .town = town,
        .kerb = settlement->settings->street_width / 2,
        .first_lot = settlement->lots.count,
        .random = lattice_hash(settlement->land->seed, town->x, town->z),
    };
    bool done = add_streets(&layout) && add_lots(&layout);
    free(layout.frontages.items);
    return done;
}
