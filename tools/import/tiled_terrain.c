/* Which terrain each tile shows, by a tileset's Wang sets or, before Tiled 1.5, its terrain types.
 * A tile on a border takes the terrain of most of its corners and edges. */
#include "tiled.h"

#include <stdlib.h>
#include <string.h>

enum {
    WANG_PLACES = 8 /* clockwise from the top edge, so that the odd ones are corners */
};

/* Reads a list of indices, as JSON or as text with commas. What is left out is -1. */
static void read_indices(json_node list, long indices[WANG_PLACES])
{
    const char *text = json_is_string(list.value) ? node_text(list) : NULL;
    bool packed = text && !strncmp(text, "0x", 2); /* before Tiled 1.5: four bits to each */
    for (size_t i = 0; i < WANG_PLACES; i++) {
        if (packed)
            indices[i] = (long)(strtoul(text, NULL, 16) >> 4 * i & 0xF);
        else if (text) {
            indices[i] = strchr(",", *text) ? -1 : strtol(text, NULL, 10);
            text += strcspn(text, ",");
            text += *text == ',';
        } else
            indices[i] = node_item(list, i).value
                             ? (long)node_integer(node_item(list, i), -1, INT32_MAX)
                             : -1;
    }
}

/* A tile may be in several Wang sets. It keeps the terrain that labels the most of it. */
static void claim(tiled_set *set, json_node id, json_t *colour, json_t *wang_set, int places)
{
    tiled_id_text key = tiled_key(id);
    const json_t *old = json_object_get(set->terrains, key.text);
    if (!old || json_integer_value(json_array_get(old, 2)) < places)
        json_object_set_new(set->terrains, key.text, json_pack("[OO?i]", colour, wang_set, places));
}

/* `colours` has the lists for edges and for corners, which count from `first`. In a tie the later
 * one wins: it is usually painted over the earlier, and a thin wall or river is all ties. */
static void label_tile(tiled_set *set, json_node id, json_node labels, json_t *const colours[2],
                       long first, json_t *wang_set)
{
    long indices[WANG_PLACES], best = -1;
    json_t *at[WANG_PLACES], *chosen = NULL;
    int most = 0;
    read_indices(labels, indices);
    for (size_t i = 0; i < WANG_PLACES; i++)
        at[i] = indices[i] < first ? NULL
                                   : json_array_get(colours[i % 2], (size_t)(indices[i] - first));
    for (size_t i = 0; i < WANG_PLACES; i++) {
        int places = 0;
        for (size_t other = 0; other < WANG_PLACES; other++)
            places += at[i] && at[other] == at[i];
        if (at[i] && (places > most || (places == most && indices[i] > best))) {
            chosen = at[i];
            best = indices[i];
            most = places;
        }
    }
    if (chosen)
        claim(set, id, chosen, wang_set, most);
}

/* The tile that stands for a terrain in the editor shows it too. */
static json_t *read_colours(tiled_set *set, json_node list, json_t *wang_set)
{
    tiled_count_copies(set->reference, node_count(list));
    for (size_t i = 0; i < node_count(list); i++) {
        json_node colour = tiled_item(list, i), sample = node_member(colour, "tile");
        if (sample.value && node_real(sample) >= 0)
            claim(set, sample, colour.value, wang_set, 0);
    }
    return list.value;
}

static void index_wang_set(tiled_set *set, json_node wang_set)
{
    json_t *both = read_colours(set, node_member(wang_set, "colors"), wang_set.value);
    json_t *edges = read_colours(set, node_member(wang_set, "edgecolors"), wang_set.value);
    json_t *corners = read_colours(set, node_member(wang_set, "cornercolors"), wang_set.value);
    json_t *const colours[] = {edges ? edges : both, corners ? corners : both};
    json_node tiles = node_member(wang_set, "wangtiles");
    tiled_count_copies(set->reference, node_count(tiles));
    for (size_t i = 0; i < node_count(tiles); i++) {
        json_node tile = tiled_item(tiles, i);
        label_tile(set, node_member(tile, "tileid"), node_member(tile, "wangid"), colours, 1,
                   wang_set.value);
    }
}

void tiled_index_terrains(tiled_set *set)
{
    json_t *types = read_colours(set, node_member(set->node, "terrains"), NULL);
    json_node tiles = node_member(set->node, "tiles"),
              wang_sets = node_member(set->node, "wangsets");
    for (size_t i = 0; types && i < node_count(tiles); i++) {
        json_node tile = tiled_item(tiles, i);
        label_tile(set, node_member(tile, "id"), node_member(tile, "terrain"),
                   (json_t *[]){types, types}, 0, NULL);
    }
    tiled_count_copies(set->reference, node_count(wang_sets));
    for (size_t i = 0; i < node_count(wang_sets); i++)
        index_wang_set(set, tiled_item(wang_sets, i));
}

tiled_terrain tiled_terrain_of(const tiled_set *set, const char *key)
{
    const json_t *found = json_object_get(set->terrains, key);
    json_t *wang_set = json_array_get(found, 1);
    return (tiled_terrain){
        {json_array_get(found, 0), set->node.file, "a terrain"},
        {json_is_object(wang_set) ? wang_set : NULL, set->node.file, "a Wang set"}};
}
