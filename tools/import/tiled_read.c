/* Reads a map's header, tilesets and layers. */
#include "tiled.h"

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

/* ---- Files ---- */

static json_node parse(const char *file, const cm_buffer *text)
{
    if (!text->size)
        cli_fail("%s: the file is empty", file);
    size_t lead = strspn(text->bytes, "\xEF\xBB\xBF\xFF\xFE \t\r\n");
    if (!strchr("<{[", text->bytes[lead]))
        cli_fail("%s: it is neither XML nor JSON", file);
    return text->bytes[lead] == '<' ? tiled_parse_xml(file, text) : node_parse(file, text);
}

static char *path_beside(const char *path, const char *name)
{
    const char *slash = *name != '/' ? strrchr(path, '/') : NULL;
    size_t size = (slash ? strlen(path) : 0) + strlen(name) + sizeof "./";
    char *joined = cli_allocate(size, 1);
    if (slash)
        snprintf(joined, size, "%.*s/%s", (int)(slash - path), path, name);
    else
        snprintf(joined, size, "%s%s", cli_is_standard(name) ? "./" : "", name);
    return joined;
}

void tiled_refuse_missing(json_node reference)
{
    node_fail(reference, "cannot read %s: %s", path_beside(reference.file, node_text(reference)),
              strerror(ENOENT));
}

/* A file is read once, however its path is spelt. */
json_node tiled_open(tiled_map *map, json_node reference, bool required)
{
    char *path = path_beside(reference.file, node_text(reference)), identity[48];
    struct stat status;
    if (stat(path, &status)) {
        if (required || errno != ENOENT)
            node_fail(reference, "cannot read %s: %s", path, strerror(errno));
        free(path);
        return (json_node){.file = reference.file};
    }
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

void tiled_require_type(json_node root, const char *wanted)
{
    const char *type = tiled_text(root, "type");
    bool is_tileds =
        !strcasecmp(type, "map") || !strcasecmp(type, "tileset") || !strcasecmp(type, "template");
    if (*type && !is_tileds)
        node_fail(root, "expected a Tiled %s, but this is not one of Tiled's files", wanted);
    if (*type && strcasecmp(type, wanted) != 0)
        node_fail(root, "expected a Tiled %s, but this is a '%s'", wanted, type);
}

/* ---- Layers ---- */

int32_t tiled_side(json_node node, const char *key)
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
    cm_region region = {coordinate(node, "x"), coordinate(node, "y"), tiled_side(node, "width"),
                        tiled_side(node, "height")};
    size_t count = (size_t)region.width * (size_t)region.height;
    if (count > TILED_MAX_CELLS - map->cells)
        node_fail(node, "the layers pass the limit of %d tiles in all", TILED_MAX_CELLS);
    map->cells += count;
    return (tiled_chunk){region, tiled_decode(layer, node_member(node, "data"), count)};
}

bool tiled_is_infinite(const tiled_map *map)
{
    json_node infinite = node_member(map->root, "infinite");
    return infinite.value && node_truth(infinite);
}

static void read_tiles(tiled_map *map, tiled_layer *layer)
{
    json_node chunks = node_member(layer->node, "chunks");
    bool whole = !tiled_is_infinite(map);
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
}

static tiled_layer inherit(tiled_layer *group, json_node node)
{
    const char *class = tiled_text(node, "class");
    tiled_layer layer = {node,
                         group,
                         tiled_text(node, "name"),
                         *class ? class : group->class,
                         json_object(),
                         .y = group->y,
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

static void read_layers(tiled_map *map, tiled_layer *group)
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

void tiled_read(const import_job *job, tiled_map *map)
{
    json_node root = parse(job->name, &job->input);
    *map = (tiled_map){job, root, .files = json_object()};
    tiled_require_type(root, "map");
    tiled_read_projection(map);

    json_node sets = node_member(root, "tilesets");
    map->set_count = node_count(sets);
    map->sets = cli_allocate(map->set_count + 1, sizeof *map->sets);
    for (size_t i = 0; i < map->set_count; i++) {
        const tiled_set *set = &map->sets[i];
        map->sets[i] = tiled_read_set(map, tiled_item(sets, i), i ? set[-1].first : 1);
        if (set->shaped)
            cli_say(
                "%s: dropped the collision shapes of tiles (%zu): give them a class or properties",
                set->node.file, set->shaped);
    }
    map->layers = cli_allocate(count_layers(root) + 1, sizeof *map->layers);
    map->top = (tiled_layer){root, .class = ""};
    read_layers(map, &map->top);
    tiled_lay_out(map);
}

void tiled_free(tiled_map *map)
{
    for (size_t i = 0; i < map->set_count; i++)
        tiled_free_set(&map->sets[i]);
    for (tiled_template *template; (template = map->templates); free(template)) {
        map->templates = template->next;
        tiled_free_set(&template->set);
    }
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
