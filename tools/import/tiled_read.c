/* Reads a map's header, tilesets and layers. */
#include "tiled.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum {
    MAX_COORDINATE = 1 << 29,
    MAX_EXPANSION = 10000000,
    NODES_TO_AN_ITEM = 10, /* about what a property or a tile costs to copy */
    FREE_ITEMS = 32        /* so that a map is not refused merely for being large */
};

json_node tiled_item(json_node array, size_t index)
{
    json_node item = node_required(node_item(array, index));
    const char *place = tiled_text(item, TILED_PLACE);
    if (*place)
        snprintf(item.path, sizeof item.path, "%s", place);
    return item;
}

const char *tiled_text(json_node object, const char *key)
{
    json_node member = node_member(object, key);
    return member.value ? node_text(member) : "";
}

double tiled_real(json_node object, const char *key)
{
    json_node member = node_member(object, key);
    return member.value ? node_real(member) : 0;
}

/* Tiled 1.9 alone calls it "class". */
const char *tiled_class(json_node object)
{
    return tiled_text(object, *tiled_text(object, "class") ? "class" : "type");
}

void tiled_count_copies(json_node user, size_t items)
{
    static size_t nodes;
    if (items > FREE_ITEMS && (nodes += items * NODES_TO_AN_ITEM) > MAX_EXPANSION)
        node_fail(user, "tilesets and properties expand this map past the limit of %d nodes",
                  MAX_EXPANSION);
}

static json_t *property_value(json_node property)
{
    const char *type = tiled_text(property, "type");
    json_node value = node_member(property, "value");
    if (!strcmp(type, "bool"))
        return json_boolean(node_truth(value));
    if (!strcmp(type, "int") || !strcmp(type, "object"))
        return json_integer(node_integer(value, INT32_MIN, UINT32_MAX));
    if (!strcmp(type, "float"))
        return json_real(node_real(value));
    if (strcmp(type, "class") != 0 || value.value == NULL || json_is_object(value.value))
        return json_incref(value.value);
    json_t *members = json_object();
    tiled_add_properties(members, property);
    return members;
}

void tiled_add_properties(json_t *properties, json_node owner)
{
    json_node list = node_member(owner, "properties");
    tiled_count_copies(owner, node_count(list));
    for (size_t i = 0; i < node_count(list); i++) {
        json_node property = tiled_item(list, i);
        const char *typed = node_text(node_member(property, "name"));
        char *name = cli_allocate(strlen(typed) + 1, 1);
        for (size_t at = 0; typed[at]; at++)
            name[at] = (char)tolower((unsigned char)typed[at]);
        json_object_set_new(properties, name, property_value(property));
        free(name);
    }
}

/* ---- Files ---- */

static json_node parse(const char *file, const cm_buffer *text)
{
    if (!text->size)
        cli_fail("%s: the file is empty", file);
    size_t lead = strspn(text->bytes, "\xEF\xBB\xBF\xFF\xFE \t\r\n");
    return text->bytes[lead] == '<' ? tiled_parse_xml(file, text) : node_parse(file, text);
}

static char *path_beside(const char *path, const char *name)
{
    const char *slash = path && *name != '/' ? strrchr(path, '/') : NULL;
    size_t size = (slash ? strlen(path) : 0) + strlen(name) + sizeof "./";
    char *joined = cli_allocate(size, 1);
    if (slash)
        snprintf(joined, size, "%.*s/%s", (int)(slash - path), path, name);
    else
        snprintf(joined, size, "%s%s", cli_is_standard(name) ? "./" : "", name);
    return joined;
}

/* A file is read once, however its path is spelt. */
json_node tiled_open(tiled_map *map, json_node reference)
{
    char *path = path_beside(map->job->path, node_text(reference)), identity[48];
    struct stat status;
    if (stat(path, &status))
        node_fail(reference, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        node_fail(reference, "cannot read %s: it is not a plain file", path);
    snprintf(identity, sizeof identity, "%ju:%ju", (uintmax_t)status.st_dev,
             (uintmax_t)status.st_ino);
    if (!json_object_get(map->files, identity)) {
        cm_buffer text = cli_read_text(path);
        json_object_set_new(map->files, identity,
                            json_pack("[oo]", json_string_nocheck(path), parse(path, &text).value));
        cm_buffer_free(&text);
    }
    json_t *kept = json_object_get(map->files, identity);
    free(path);
    return (json_node){json_array_get(kept, 1), .file = json_string_value(json_array_get(kept, 0))};
}

static void require_type(json_node root, const char *wanted)
{
    const char *type = tiled_text(root, "type");
    if (*type && strcasecmp(type, wanted) != 0)
        node_fail(root, "expected a Tiled %s, but this is a '%s'", wanted, type);
}

/* ---- Tilesets ---- */

static tiled_set read_set(tiled_map *map, json_node node, uint32_t least)
{
    tiled_set set = {node, .count = TILED_ID_BITS, .indices = json_object()};
    set.first = (uint32_t)node_integer(node_member(node, "firstgid"), least, TILED_ID_BITS);
    if (node_member(node, "source").value)
        set.node = tiled_open(map, node_member(node, "source"));
    require_type(set.node, "tileset");
    json_node count = node_member(set.node, "tilecount"), tiles = node_member(set.node, "tiles");
    if (count.value)
        set.count = (uint32_t)node_integer(count, 0, TILED_ID_BITS);
    size_t shaped = 0;
    tiled_count_copies(node, node_count(tiles));
    for (size_t i = 0; i < node_count(tiles); i++) {
        json_node tile = tiled_item(tiles, i);
        /* XML's reader lists a tile's object group among its layers. */
        shaped += node_member(tile, "objectgroup").value || node_member(tile, "layers").value;
        char key[16];
        snprintf(key, sizeof key, "%d",
                 (int)node_integer(node_member(tile, "id"), 0, TILED_ID_BITS));
        json_object_set_new(set.indices, key, json_integer((json_int_t)i));
    }
    if (shaped)
        cli_say("%s: dropped the collision shapes of tiles (%zu): give them a class or properties",
                set.node.file, shaped);
    return set;
}

tiled_tile tiled_find_tile(const tiled_map *map, uint32_t gid, json_node user)
{
    gid &= TILED_ID_BITS;
    size_t after = map->set_count;
    while (after && map->sets[after - 1].first > gid)
        after--;
    if (!after)
        node_fail(user, "tile %u is in no tileset", gid);
    const tiled_set *set = &map->sets[after - 1];
    tiled_tile tile = {set, gid - set->first, {.file = set->node.file}};
    char key[16];
    snprintf(key, sizeof key, "%u", tile.id);
    const json_t *index = json_object_get(set->indices, key);
    if (index)
        tile.node = tiled_item(node_member(set->node, "tiles"), (size_t)json_integer_value(index));
    else if (tile.id >= set->count)
        node_fail(user, "tile %u is in no tileset: '%s' ends at %u", gid,
                  tiled_text(set->node, "name"), set->first + set->count - 1);
    return tile;
}

/* ---- Layers ---- */

static int32_t side(json_node node, const char *key)
{
    return (int32_t)node_integer(node_member(node, key), 1, CM_MAX_SIDE);
}

static int32_t coordinate(json_node node, const char *key)
{
    json_node member = node_member(node, key);
    return member.value ? (int32_t)node_integer(member, -MAX_COORDINATE, MAX_COORDINATE) : 0;
}

static tiled_chunk read_chunk(tiled_map *map, json_node layer, json_node node)
{
    cm_region region = {coordinate(node, "x"), coordinate(node, "y"), side(node, "width"),
                        side(node, "height")};
    size_t count = (size_t)region.width * (size_t)region.height;
    if (count > TILED_MAX_CELLS - map->cells)
        node_fail(node, "the layers pass the limit of %d tiles in all", TILED_MAX_CELLS);
    map->cells += count;
    return (tiled_chunk){region, tiled_decode(layer, node_member(node, "data"), count)};
}

static bool is_infinite(const tiled_map *map)
{
    json_node infinite = node_member(map->root, "infinite");
    const char *text = json_string_value(infinite.value);
    if (json_is_number(infinite.value) || (text && isdigit((unsigned char)*text)))
        return node_integer(infinite, 0, 1);
    return infinite.value && node_truth(infinite);
}

static void read_tiles(tiled_map *map, tiled_layer *layer)
{
    json_node chunks = node_member(layer->node, "chunks");
    bool whole = !is_infinite(map);
    if (whole && chunks.value)
        node_fail(layer->node, "only an infinite map has chunks");
    if (!whole && !chunks.value && json_is_array(node_member(layer->node, "data").value))
        whole = true;
    else if (!whole && !chunks.value) {
        const char *data = tiled_text(layer->node, "data");
        whole = data[strspn(data, " \t\r\n")];
    }
    layer->chunk_count = whole ? 1 : node_count(chunks);
    layer->chunks = cli_allocate(layer->chunk_count + 1, sizeof *layer->chunks);
    for (size_t i = 0; i < layer->chunk_count; i++)
        layer->chunks[i] =
            read_chunk(map, layer->node, whole ? layer->node : tiled_item(chunks, i));
    if (layer->offset.x != 0 || layer->offset.z != 0)
        cli_say("%s: dropped the offset in pixels of layer '%s'", map->job->name, layer->name);
}

static tiled_layer inherit(const tiled_layer *group, json_node node)
{
    tiled_layer layer = {node, tiled_text(node, "name"), json_object(), .y = group->y,
                         .offset = {group->offset.x + tiled_real(node, "offsetx"),
                                    group->offset.z + tiled_real(node, "offsety")}};
    tiled_add_properties(layer.properties, node);
    json_node own = node;
    own.value = layer.properties;
    layer.y += tiled_real(own, "y");
    json_object_del(layer.properties, "y");
    if (group->properties && !node_member(node, "objects").value) {
        tiled_count_copies(node, json_object_size(group->properties));
        json_object_update_missing(layer.properties, group->properties);
    }
    return layer;
}

static size_t count_layers(json_node group)
{
    json_node list = node_member(group, "layers");
    size_t count = node_count(list);
    for (size_t i = 0; i < node_count(list); i++)
        count += count_layers(tiled_item(list, i));
    return count;
}

static void read_layers(tiled_map *map, const tiled_layer *group)
{
    json_node list = node_member(group->node, "layers");
    for (size_t i = 0; i < node_count(list); i++) {
        tiled_layer *layer = &map->layers[map->layer_count++];
        *layer = inherit(group, tiled_item(list, i));
        const char *type = node_text(node_member(layer->node, "type"));
        if (!strcasecmp(type, "tilelayer"))
            read_tiles(map, layer);
        else if (!strcasecmp(type, "group"))
            read_layers(map, layer);
        else if (!strcasecmp(type, "imagelayer"))
            cli_say("%s: dropped the image layer '%s'", map->job->name, layer->name);
        else if (strcasecmp(type, "objectgroup") != 0)
            node_fail(layer->node, "unknown type of layer '%s'", type);
    }
}

/* ---- The map ---- */

/* The least rectangle that holds every tile. */
static cm_region extent(const tiled_map *map)
{
    cm_column least = {INT32_MAX, INT32_MAX}, most = {INT32_MIN, INT32_MIN};
    for (const tiled_layer *layer = map->layers; layer < map->layers + map->layer_count; layer++)
        for (size_t i = 0; i < layer->chunk_count; i++) {
            cm_region in = layer->chunks[i].region;
            for (int32_t at = 0; at < in.width * in.height; at++) {
                if (!(layer->chunks[i].tiles[at] & TILED_ID_BITS))
                    continue;
                int32_t x = in.x + at % in.width, z = in.z + at / in.width;
                least = (cm_column){x < least.x ? x : least.x, z < least.z ? z : least.z};
                most = (cm_column){x > most.x ? x : most.x, z > most.z ? z : most.z};
            }
        }
    if (least.x > most.x)
        node_fail(map->root, "the map has no tiles");
    return (cm_region){least.x, least.z, most.x - least.x + 1, most.z - least.z + 1};
}

static cm_region find_region(const tiled_map *map)
{
    cm_region used = extent(map), region = used;
    if (!is_infinite(map))
        region = (cm_region){0, 0, side(map->root, "width"), side(map->root, "height")};
    if (used.x < region.x || used.x + used.width > region.x + region.width || used.z < region.z ||
        used.z + used.height > region.z + region.height)
        node_fail(map->root, "there are tiles outside the map's %dx%d", region.width,
                  region.height);
    if (region.width > CM_MAX_SIDE || region.height > CM_MAX_SIDE ||
        (int64_t)region.width * region.height > TILED_MAX_CELLS)
        node_fail(map->root, "%dx%d is past the limit of %d columns a side and %d in all",
                  region.width, region.height, CM_MAX_SIDE, TILED_MAX_CELLS);
    if (region.x || region.z)
        cli_say("%s: Tiled's %d,%d is column 0,0", map->job->name, region.x, region.z);
    return region;
}

void tiled_read(const import_job *job, tiled_map *map)
{
    json_node root = parse(job->name, &job->input);
    *map = (tiled_map){job, root, .files = json_object()};
    require_type(root, "map");
    const char *orientation = node_text(node_member(root, "orientation"));
    map->isometric = !strcasecmp(orientation, "isometric");
    if (!map->isometric && strcasecmp(orientation, "orthogonal") != 0)
        node_fail(root, "a %s map cannot be imported: only orthogonal and isometric ones can",
                  orientation);
    map->tile_size = (cm_vertex){side(root, "tilewidth"), side(root, "tileheight")};

    json_node sets = node_member(root, "tilesets");
    map->set_count = node_count(sets);
    map->sets = cli_allocate(map->set_count + 1, sizeof *map->sets);
    for (size_t i = 0; i < map->set_count; i++)
        map->sets[i] = read_set(map, tiled_item(sets, i), i ? map->sets[i - 1].first : 1);
    map->layers = cli_allocate(count_layers(root) + 1, sizeof *map->layers);
    read_layers(map, &(tiled_layer){.node = root});
    map->region = find_region(map);
}

void tiled_free(tiled_map *map)
{
    for (size_t i = 0; i < map->set_count; i++)
        json_decref(map->sets[i].indices);
    for (tiled_layer *layer = map->layers; layer < map->layers + map->layer_count; layer++) {
        for (size_t i = 0; i < layer->chunk_count; i++)
            free(layer->chunks[i].tiles);
        free(layer->chunks);
        json_decref(layer->properties);
    }
    free(map->sets);
    free(map->layers);
    json_decref(map->files);
    json_decref(map->root.value);
}
