/* Tilesets, and the object templates that bring their own. */
#include "tiled.h"

#include <stdlib.h>
#include <string.h>

/* Before Tiled 1.2, JSON kept tiles in one object by their ids, and their properties in another. */
static void list_old_tiles(json_node set)
{
    json_node tiles = node_member(set, "tiles"), properties = node_member(set, "tileproperties");
    if (json_is_array(tiles.value) || (!json_is_object(tiles.value) && !properties.value))
        return;
    json_t *by_id = json_object(), *list = json_array(), *value;
    const char *id;
    json_object_update(by_id, tiles.value);
    json_object_foreach(properties.value, id, value)
    {
        if (!json_object_get(by_id, id))
            json_object_set_new(by_id, id, json_object());
        json_object_set(json_object_get(by_id, id), "properties", value);
    }
    json_object_foreach(by_id, id, value)
    {
        json_object_set_new(value, "id", json_string(id));
        json_array_append(list, value);
    }
    json_object_set_new(set.value, "tiles", list);
    json_decref(by_id);
}

static void index_tiles(tiled_set *set)
{
    list_old_tiles(set->node);
    json_node tiles = node_member(set->node, "tiles");
    tiled_count_copies(set->reference, node_count(tiles));
    for (size_t i = 0; i < node_count(tiles); i++) {
        json_node tile = tiled_item(tiles, i);
        /* XML's reader lists a tile's object group among its layers. */
        set->shaped += node_member(tile, "objectgroup").value || node_member(tile, "layers").value;
        json_object_set_new(set->indices, tiled_key(node_member(tile, "id")).text,
                            json_integer((json_int_t)i));
    }
}

/* Tiled opens a map without a tileset that has gone, so that is an error only if it is used. */
tiled_set tiled_read_set(tiled_map *map, json_node node, uint32_t least)
{
    tiled_set set = {node, node, .count = TILED_ID_BITS, .indices = json_object(),
                     .terrains = json_object()};
    set.first = (uint32_t)node_integer(node_member(node, "firstgid"), least, TILED_ID_BITS);
    if (node_member(node, "source").value)
        set.node = tiled_open(map, node_member(node, "source"), false);
    tiled_require_type(set.node, "tileset");
    json_node count = node_member(set.node, "tilecount");
    if (count.value)
        set.count = (uint32_t)node_integer(count, 0, TILED_ID_BITS);
    index_tiles(&set);
    tiled_index_terrains(&set);
    return set;
}

void tiled_free_set(tiled_set *set)
{
    json_decref(set->indices);
    json_decref(set->terrains);
}

static tiled_tile find_among(const tiled_set *sets, size_t count, uint32_t gid, json_node user)
{
    gid &= TILED_ID_BITS;
    while (count && sets[count - 1].first > gid)
        count--;
    if (!count)
        node_fail(user, "tile %u is in no tileset", gid);
    const tiled_set *set = &sets[count - 1];
    if (!set->node.value)
        tiled_refuse_missing(node_member(set->reference, "source"));
    tiled_tile tile = {set, gid - set->first, .node = {.file = set->node.file}};
    tiled_id_text key = tiled_key_of(tile.id);
    const json_t *index = json_object_get(set->indices, key.text);
    if (index)
        tile.node = tiled_item(node_member(set->node, "tiles"), (size_t)json_integer_value(index));
    else if (tile.id >= set->count)
        node_fail(user, "tile %u is in no tileset: '%s' ends at %u", gid,
                  tiled_text(set->node, "name"), set->first + set->count - 1);
    tile.terrain = tiled_terrain_of(set, key.text);
    return tile;
}

tiled_tile tiled_find_tile(const tiled_map *map, uint32_t gid, json_node user)
{
    return find_among(map->sets, map->set_count, gid, user);
}

tiled_tile tiled_object_tile(const tiled_map *map, const tiled_template *template, json_node object)
{
    json_node member = node_member(object, "gid");
    uint32_t gid = member.value ? (uint32_t)node_integer(member, 0, UINT32_MAX) : 0;
    if (!(gid & TILED_ID_BITS))
        return (tiled_tile){0};
    if (template && template->set.indices)
        return find_among(&template->set, 1, gid, object);
    return tiled_find_tile(map, gid, object);
}

/* XML's reader lists what JSON has one of. */
static json_node only_one(json_node file, const char *list, const char *key)
{
    return node_member(file, list).value ? tiled_item(node_member(file, list), 0)
                                         : node_member(file, key);
}

const tiled_template *tiled_open_template(tiled_map *map, json_node reference)
{
    json_node file = tiled_open(map, reference, true);
    for (const tiled_template *known = map->templates; known; known = known->next)
        if (known->root == file.value)
            return known;
    tiled_template *template = cli_allocate(1, sizeof *template);
    *template = (tiled_template){map->templates, file.value,
                                 .object = node_required(only_one(file, "objects", "object"))};
    json_node set = only_one(file, "tilesets", "tileset");
    if (set.value)
        template->set = tiled_read_set(map, set, 1);
    return map->templates = template;
}
