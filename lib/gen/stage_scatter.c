#include "gen/stage_scatter.h"

#include "gen/random.h"
#include "gen/stage_biomes.h"
#include "map/crossing.h"

#define HEADROOM 0.5 /* beneath a crown, above the walker's own height */

enum {
    CROWN_SPAN = 2,  /* steps from the trunk to a corner of its crown */
    TREE_LAYERS = 10 /* a trunk, and a crown over nine columns */
};

typedef enum prop_shape {
    TREE,
    CONIFER,
    ROCK
} prop_shape;

typedef struct biome_share {
    word biome;
    double share;
} biome_share;

typedef struct prop_type {
    prop_shape shape;
    named_material material, trunk;
    double height;
    LIST_OF(biome_share) covers;
    float *shares; /* the same, by the index of each biome */
} prop_type;

typedef LIST_OF(prop_type) prop_list;

typedef struct scatter_state {
    const prop_list *props;
    uint64_t seed;
    double headroom;
} scatter_state;

static const field share_fields[] = {
    FIELD(biome_share, biome, FIELD_WORD, REQUIRED),
    FIELD(biome_share, share, FIELD_REAL, REQUIRED, .max = 1),
};
static const form share_form = {FORM("a biome's cover", biome_share, share_fields)};

static const char *const shape_names[] = {"tree", "conifer", "rock", NULL};
static const field prop_fields[] = {
    FIELD(prop_type, shape, FIELD_ENUM, REQUIRED, .names = shape_names),
    FIELD_AS("type", prop_type, material, FIELD_WORD),
    FIELD(prop_type, trunk, FIELD_WORD),
    FIELD(prop_type, height, FIELD_REAL, IN_METRES, .min = 0.25, .max = 64),
    FIELD_AS("cover", prop_type, covers, FIELD_LIST, REQUIRED | KEYED,
             .item = ITEM(biome_share, FIELD_STRUCT, .form = &share_form)),
};
static const prop_type default_prop = {.height = NAN};
static const form prop_form = {FORM("something to scatter", prop_type, prop_fields),
                               .defaults = &default_prop};

static cm_status prepare_prop(const cm_recipe *recipe, const reader *reader, prop_type *prop)
{
    static const double usual_heights[] = {[TREE] = 5, [CONIFER] = 7, [ROCK] = 1};
    prop->height = isnan(prop->height) ? usual_heights[prop->shape] : prop->height;
    prop->material.type = prop->shape == ROCK ? CM_MATERIAL_STONE : CM_MATERIAL_FOLIAGE;
    prop->trunk.type = CM_MATERIAL_TIMBER;
    prop->shares = arena_zeroed(reader->arena, CM_MAX_BIOMES, sizeof *prop->shares);
    if (!prop->shares)
        return fail_memory(reader->error);
    TRY(recipe_solid(recipe, reader, &prop->material));
    TRY(recipe_solid(recipe, reader, &prop->trunk));
    for (size_t i = 0; i < prop->covers.count; i++) {
        uint8_t biome;
        TRY(biome_named(recipe, reader, &prop->covers.items[i].biome, &biome));
        prop->shares[biome] = (float)prop->covers.items[i].share;
    }
    return CM_OK;
}

static cm_status prepare_scatter(cm_recipe *recipe, const reader *reader, void *settings)
{
    prop_list *props = settings;
    if (props->count > UINT8_MAX)
        return fail(reader->error, CM_LIMIT, "%s: scatter takes %d kinds at most", reader->name,
                    UINT8_MAX);
    prop_type *prepared = arena_copy(reader->arena, props->items, props->count * sizeof *prepared);
    if (!prepared)
        return fail_memory(reader->error);
    props->items = prepared;
    for (size_t i = 0; i < props->count; i++)
        TRY(prepare_prop(recipe, reader, &prepared[i]));
    return CM_OK;
}

/* ---- Where ---- */

static float ring_highest(const land *land, int32_t x, int32_t z)
{
    float highest = 0;
    for (int n = 0; n < 9; n++) {
        float top = face_highest(land_at(land, x + n % 3 - 1, z + n / 3 - 1)->top);
        highest = MAX(highest, top);
    }
    return highest;
}

/* Never true of two neighbours. */
static bool is_local_minimum(uint64_t seed, int32_t x, int32_t z)
{
    uint64_t roll = lattice_hash(seed, x, z);
    for (int n = 0; n < 9; n++)
        if (n != 4 && lattice_hash(seed, x + n % 3 - 1, z + n / 3 - 1) <= roll)
            return false;
    return true;
}

/* Unlike is_two_way_rise and is_too_steep, this allows no SLACK. Stored recipes' maps depend on
 * that. */
static bool ring_is_open(const land *land, int32_t x, int32_t z)
{
    const cm_walker *walker = cm_map_walker(land->map);
    const land_cell *from = land_at(land, --x, --z);
    for (int step = 0; step < 8; step++) {
        int side = (CM_EAST + step / 2) % 4;
        const land_cell *to = land_at(land, x += side_dx(side), z += side_dz(side));
        uint8_t cover = land->palettes[to->biome].types[0];
        double rise = face_side(to->top, side_opposite(side)) - face_side(from->top, side);
        if (to->use || to->surface || land->map->materials[cover]->cost == 0 ||
            cell_slope(land, to) > walker->max_slope || fabs(rise) > two_way_rise(walker))
            return false;
        from = to;
    }
    return true;
}

static uint8_t choose_prop(const land *land, const scatter_state *state, int32_t x, int32_t z)
{
    const land_cell *cell = land_at(land, x, z);
    if (cell->use || !is_local_minimum(state->seed, x, z))
        return 0;
    double roll = hash_fraction(hash_add(lattice_hash(state->seed, x, z), 0));
    for (size_t i = 0; i < state->props->count; i++) {
        const prop_type *prop = &state->props->items[i];
        if ((roll -= prop->shares[cell->biome]) >= 0)
            continue;
        double top = ring_highest(land, x, z) + state->headroom + 1.5 * prop->height + 1;
        return top <= land->map->header.vertical_bounds && ring_is_open(land, x, z)
                   ? (uint8_t)(i + 1)
                   : 0;
    }
    return 0;
}

/* Only a cell that gets a prop is written. No such cell is in another's ring, which other threads
 * read, perhaps a whole word at a time. */
static void scatter_row(const land *land, void *state, int32_t z)
{
    for (int32_t x = 1; z > 0 && z + 1 < land->height && x + 1 < land->width; x++) {
        uint8_t prop = choose_prop(land, state, x, z);
        if (prop)
            land_at(land, x, z)->prop = prop;
    }
}

static cm_status shape_scatter(land *land, const void *settings, cm_error *error)
{
    scatter_state *state = arena_zeroed(land->arena, 1, sizeof *state);
    if (!state)
        return fail_memory(error);
    *state = (scatter_state){settings, land->seed,
                             ceil(4 * cm_map_walker(land->map)->height) / 4 + HEADROOM};
    land->scatter_state = state;
    land_parallel_for(land, land->height, scatter_row, state);
    return CM_OK;
}

/* As if the most wooded biome were everywhere. One column in nine is a local minimum. */
static double scattered_layers(const void *settings, double area)
{
    const prop_list *props = settings;
    double most = 0;
    for (int biome = 0; biome < CM_MAX_BIOMES; biome++) {
        double layers = 0, left = 1;
        for (size_t i = 0; i < props->count; i++) {
            double share = MIN(props->items[i].shares[biome], left);
            layers += share * (props->items[i].shape == ROCK ? 1 : TREE_LAYERS);
            left -= share;
        }
        most = MAX(most, layers);
    }
    return most * area / 9;
}

const recipe_stage scatter_stage = {
    "scatter",
    ITEM(prop_list, FIELD_LIST, .item = ITEM(prop_type, FIELD_STRUCT, .form = &prop_form)),
    .prepare = prepare_scatter, .layers = scattered_layers, .shape = shape_scatter};

/* ---- What they are made of ---- */

/* From 0.75 to 1.25 of the usual, in sixteenths of a metre. */
static float vary(const land *land, int32_t x, int32_t z, uint64_t use, double usual)
{
    double chance = hash_fraction(hash_add(lattice_hash(land->scatter_state->seed, x, z), use));
    return (float)(ceil(usual * (0.75 + chance / 2) * 16) / 16);
}

/* The part of a tree's crown that is `east` and `south` of its trunk. */
static cm_layer crown_part(const land *land, const prop_type *prop, int32_t x, int32_t z, int east,
                           int south)
{
    /* The shares of its height at the corners of the trunk, of its sides, and the outermost. */
    static const float tops[2][3] = {
        [TREE] = {1, 0.625F, 0.375F}, [CONIFER] = {0.625F, 0.0625F, 0}};
    static const float bottoms[2][3] = {[TREE] = {0, 0.125F, 0.25F}};
    float base = ring_highest(land, x, z) + (float)land->scatter_state->headroom;
    float height = vary(land, x, z, 1, MAX(prop->height - land->scatter_state->headroom, 0.5));
    cm_layer layer = fresh_layer(land->map, prop->material.type);
    for (int corner = 0; corner < 4; corner++) {
        int i = east + corner_dx(corner), j = south + corner_dz(corner);
        int out = (i < 0 || i > 1) + (j < 0 || j > 1);
        layer.bottom[corner] = base + height * bottoms[prop->shape][out];
        layer.top[corner] = base + height * (east || south ? tops[prop->shape][out] : 1);
    }
    return layer;
}

static size_t standing_layers(const land *land, const prop_type *prop, int32_t x, int32_t z,
                              cm_layer *layers)
{
    const float *ground = land_at(land, x, z)->top;
    layers[0] =
        fresh_layer(land->map, prop->shape == ROCK ? prop->material.type : prop->trunk.type);
    memcpy(layers[0].bottom, ground, sizeof layers[0].bottom);
    if (prop->shape == ROCK) {
        for (int corner = 0; corner < 4; corner++)
            layers[0].top[corner] =
                ground[corner] + vary(land, x, z, (uint64_t)corner + 1, prop->height);
        return 1;
    }
    layers[1] = crown_part(land, prop, x, z, 0, 0);
    memcpy(layers[0].top, layers[1].bottom, sizeof layers[0].top);
    return 2;
}

static const prop_type *prop_at(const land *land, int32_t x, int32_t z)
{
    uint8_t number = land_contains(land, x, z) ? land_at(land, x, z)->prop : 0;
    return number ? &land->scatter_state->props->items[number - 1] : NULL;
}

static bool has_wide_crown(const land *land, const prop_type *prop)
{
    return prop && prop->shape != ROCK && land->map->rules->spans &&
           land->map->materials[prop->material.type]->span >= CROWN_SPAN;
}

/* Crowns that share a column become one layer, of the material with the longer span. */
static void merge_crown(const cm_map *map, cm_layer *crown, const cm_layer *part)
{
    if (material_of(map, part)->span > material_of(map, crown)->span)
        layer_retype(crown, material_of(map, part));
    for (int corner = 0; corner < 4; corner++) {
        crown->bottom[corner] = MIN(crown->bottom[corner], part->bottom[corner]);
        crown->top[corner] = MAX(crown->top[corner], part->top[corner]);
    }
}

size_t scatter_layers(const land *land, int32_t x, int32_t z, cm_layer layers[MOST_SCATTERED])
{
    ASSERT(land->scatter_state);
    const prop_type *own = prop_at(land, x, z);
    if (own)
        return standing_layers(land, own, x, z, layers);
    size_t count = 0;
    for (int n = 0; n < 9; n++) {
        int east = n % 3 - 1, south = n / 3 - 1;
        const prop_type *tree = prop_at(land, x - east, z - south);
        if (!has_wide_crown(land, tree))
            continue;
        cm_layer part = crown_part(land, tree, x - east, z - south, east, south);
        if (count++)
            merge_crown(land->map, layers, &part);
        else
            layers[0] = part;
    }
    return count > 0;
}
