/* What an undescribed tile probably is, by the words in the names that people give to classes,
 * terrains and layers. */
#include "tiled.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* In metres. The ground is up to 1. */
#define WALL_TOP 4
#define TOO_DEEP_TO_WADE 1.25

/* Of two words in a name, the higher rank decides: "Dirt Road" is dirt. Of equals the later does,
 * as in "Grassy Pond". */
typedef enum word_rank {
    UNKNOWN,
    LAND, /* firm ground of any kind */
    USE,  /* of a usual material */
    MATTER,
    FEATURE, /* it stands on the ground, or is cut into it */
    ORNAMENT /* the name tells nothing of the ground */
} word_rank;

typedef struct word_meaning {
    word_rank rank;
    const char *material;
    double top;
    const char *words;
} word_meaning;

static const word_meaning meanings[] = {
    {LAND, NULL, 0, "ground floor land island terrain"},
    {USE, "dirt", 0, "path pathway trail farm farmland"},
    {USE, "gravel", 0, "road"},
    {USE, "grass", 0, "field plain hill garden flower"},
    {USE, "planks", 0, "bridge dock pier deck boardwalk"},
    {USE, "masonry", 0, "pavement paved paving sidewalk plaza"},
    {USE, "asphalt", 0, "street"},
    {USE, "sand", 0, "shore coast"},
    {MATTER, "grass", 0, "grass grassland meadow lawn turf moss pasture"},
    {MATTER, "lush_grass", 0, "forest woods woodland jungle swamp marsh bog"},
    {MATTER, "dry_grass", 0, "savanna savannah steppe prairie wheat straw hay"},
    {MATTER, "dirt", 0, "dirt earth soil mud muddy clay tilled"},
    {MATTER, "sand", 0, "sand desert beach dune"},
    {MATTER, "snow", 0, "snow tundra"},
    {MATTER, "ice", 0, "ice icy glacier"},
    {MATTER, "water", 0, "water waterfall sea ocean lake pond river stream creek pool canal moat"},
    {MATTER, "lava", 0, "lava magma"},
    {MATTER, "stone", 0, "stone rock granite marble"},
    {MATTER, "gravel", 0, "gravel pebble scree"},
    {MATTER, "masonry", 0, "masonry cobble cobblestone flagstone"},
    {MATTER, "rubble", 0, "rubble"},
    {MATTER, "wasteland", 0, "wasteland badland barren scorched"},
    {MATTER, "brick", 0, "brick"},
    {MATTER, "planks", 0, "plank wood wooden"},
    {MATTER, "concrete", 0, "concrete cement"},
    {MATTER, "asphalt", 0, "asphalt tarmac"},
    {MATTER, "steel", 0, "steel metal"},
    {FEATURE, "stone", WALL_TOP, "cliff mountain"},
    {FEATURE, "foliage", 3, "tree hedge bush"},
    {FEATURE, "timber", 2, "fence"},
    {FEATURE, "air", 0, "chasm abyss pit"},
    {ORNAMENT, NULL, 0,
     "shadow deco decor decoration decal detail overlay foreground above canopy top"},
};

/* ---- Words ---- */

typedef struct name_word {
    const char *text;
    size_t length;
} name_word;

/* The word after `last`. Anything but a letter ends one, and so does a capital, as in DeepWater. */
static name_word next_word(name_word last)
{
    name_word next = {last.text + last.length, 0};
    while (*next.text && !isalpha((unsigned char)*next.text))
        next.text++;
    for (const char *at = next.text; isalpha((unsigned char)*at); at++, next.length++)
        if (next.length && isupper((unsigned char)*at) && islower((unsigned char)at[-1]))
            break;
    return next;
}

static name_word first_word(const char *name)
{
    return next_word((name_word){name, 0});
}

/* `list` parts its words with spaces. */
static name_word next_listed(name_word last)
{
    const char *text = last.text + last.length + (last.text[last.length] == ' ');
    return (name_word){text, strcspn(text, " ")};
}

static bool is_listed(name_word given, const char *list, bool as_prefix)
{
    for (name_word known = {list, 0}; (known = next_listed(known)).length;)
        if ((as_prefix ? given.length >= known.length : given.length == known.length) &&
            !strncasecmp(given.text, known.text, known.length))
            return true;
    return false;
}

/* Whether `given` is `stem`, or a compound that ends in it, perhaps with -s, -es or -y. */
static bool has_stem(name_word given, name_word stem)
{
    for (size_t cut = 0; cut <= 2 && cut + stem.length <= given.length; cut++) {
        size_t lead = given.length - cut - stem.length;
        if ((!lead || (lead >= 3 && stem.length >= 4)) &&
            !strncasecmp(given.text + lead, stem.text, stem.length) &&
            (!cut || is_listed((name_word){given.text + given.length - cut, cut}, "s es y", false)))
            return true;
    }
    return false;
}

/* The longest stem tells: "cobblestone" is not "stone". */
static word_meaning meaning_of_word(name_word given)
{
    word_meaning found = {UNKNOWN, .words = ""};
    size_t longest = 0;
    for (size_t i = 0; i < sizeof meanings / sizeof *meanings; i++)
        for (name_word stem = {meanings[i].words, 0}; (stem = next_listed(stem)).length;)
            if (stem.length > longest && has_stem(given, stem)) {
                found = meanings[i];
                longest = stem.length;
            }
    return found;
}

/* What follows a preposition is the background: "Water on dirt" is water. */
static word_meaning meaning_of(const char *name)
{
    const cm_material *material = cm_map_find_material(NULL, name);
    word_meaning found = {material ? MATTER : UNKNOWN, material ? material->name : NULL,
                          .words = ""};
    for (name_word at = first_word(name); !material && at.length; at = next_word(at)) {
        if (found.rank && is_listed(at, "on over in to with and", false))
            break;
        word_meaning next = meaning_of_word(at);
        if (next.rank >= found.rank)
            found = next;
    }
    return found;
}

/* 1 if the name says that the way is barred, -1 if it says that it is not, and otherwise 0. */
static int bars_the_way(const char *name)
{
    int sign = 1;
    for (name_word at = first_word(name); at.length; at = next_word(at)) {
        if (is_listed(at, "wall colli obstacle block solid impassable unwalkable", true) ||
            has_stem(at, (name_word){"wall", 4}))
            return sign;
        if (is_listed(at, "walkable passable", false))
            return -sign;
        sign = is_listed(at, "no non not", false) ? -1 : 1;
    }
    return 0;
}

bool tiled_sounds_solid(const char *name)
{
    return bars_the_way(name) > 0;
}

/* ---- Tiles ---- */

/* As bars_the_way, by the properties that are truths. One that bars it is enough. */
static int barred_by_properties(json_t *properties)
{
    int barred = 0;
    for (void *at = json_object_iter(properties); at && barred <= 0;
         at = json_object_iter_next(properties, at)) {
        const json_t *value = json_object_iter_value(at);
        const char *text = json_is_string(value) ? json_string_value(value) : "";
        int truth = (json_is_true(value) || !strcasecmp(text, "true")) -
                    (json_is_false(value) || !strcasecmp(text, "false"));
        int says = truth * bars_the_way(json_object_iter_key(at));
        barred = says ? says : barred;
    }
    return barred;
}

/* People often name a Wang set, and leave its colours unnamed. */
static const char *wang_set_hint(tiled_terrain terrain)
{
    bool alone = node_count(node_member(terrain.wang_set, "colors")) == 1;
    return alone || !*tiled_text(terrain.colour, "name") ? tiled_text(terrain.wang_set, "name")
                                                         : "";
}

/* What a list of names says, the nearest first. */
typedef struct names_meaning {
    word_meaning meaning;
    bool wall;
} names_meaning;

static names_meaning read_names(const char *const *names)
{
    names_meaning found = {.meaning.rank = UNKNOWN};
    for (; *names; names++) {
        word_meaning next = meaning_of(*names);
        if (!found.meaning.material && next.rank != ORNAMENT && next.rank > found.meaning.rank)
            found.meaning = next;
        found.wall |= tiled_sounds_solid(*names);
    }
    return found;
}

static bool is_solid(const char *name)
{
    const cm_material *material = name ? cm_map_find_material(NULL, name) : NULL;
    return material && material->state == CM_STATE_SOLID;
}

/* A layer's name does not flood a tile that says it is land, nor turf over a wall. */
static bool suits(names_meaning own, const char *inherited)
{
    if (own.wall)
        return is_solid(inherited) && !cm_map_find_material(NULL, inherited)->natural;
    return own.meaning.rank == UNKNOWN || is_solid(inherited);
}

tiled_guess tiled_guess_tile(const tiled_tile *tile, const tiled_layer *layer, json_t *properties)
{
    json_node colour = tile->terrain.colour;
    names_meaning own = read_names(
        (const char *[]){tiled_class(tile->node), tiled_text(colour, "class"),
                         tiled_text(colour, "name"), wang_set_hint(tile->terrain), NULL});
    names_meaning outer = read_names(
        (const char *[]){layer->class, layer->name, tiled_text(tile->set->node, "class"), NULL});
    word_meaning found =
        !own.meaning.material && suits(own, outer.meaning.material) ? outer.meaning : own.meaning;
    int barred = barred_by_properties(properties);
    bool wall = own.wall || outer.wall, solid = is_solid(found.material);
    if (barred > 0 && !wall && found.material && !solid)
        return (tiled_guess){found.material, TOO_DEEP_TO_WADE, .barred = true};
    if (barred ? barred > 0 : wall)
        return (tiled_guess){solid && found.rank >= MATTER ? found.material : "masonry", WALL_TOP,
                             .barred = true};
    if (found.material && !(barred && found.top > 0))
        return (tiled_guess){found.material, found.top, .cover = TILED_REPLACES};
    if (found.rank != LAND && own.meaning.rank != LAND)
        return (tiled_guess){"stone", .cover = TILED_FILLS_GAPS};
    return (tiled_guess){"stone", .cover = own.meaning.rank ? TILED_REPLACES : TILED_FILLS_FLUIDS};
}
