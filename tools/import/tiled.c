/* The Tiled importer: reads tilesets and layers, builds the columns and places the objects. */
#include "tiled.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_COORDINATE = 1 << 29
};

/* ---- Layers ---- */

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

static tiled_layer inherit(const tiled_map *map, tiled_layer *group, json_node node)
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
    layer.y += tiled_length(map, own, "y");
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
        *layer = inherit(map, group, tiled_item(list, i));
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

/* Rules that are wrong are left for the building of the map to complain of. */
static void read_scale(tiled_map *map, const tiled_legend *legend)
{
    json_t *rules = json_pack("{ss}", "kind", "set_rules");
    json_object_update_missing(rules, json_object_get(legend->setup, "rules"));
    char *text = json_dumps(rules, 0);
    cm_map *scaled = import_empty_map(1, 1, 1);
    cm_commit *commit;
    if (cm_commit_parse(text, &commit, NULL) == CM_OK)
        (void)cm_map_apply(scaled, commit, NULL, NULL);
    map->cell = cm_map_rules(scaled)->cell;
    map->inch = cm_map_rules(scaled)->inch;
    cm_commit_free(commit);
    cm_map_free(scaled);
    free(text);
    json_decref(rules);
}

static void read_map(const import_job *job, tiled_legend *legend, tiled_map *map)
{
    json_node root = tiled_parse(job->name, &job->input);
    *map = (tiled_map){job, root, .files = json_object()};
    tiled_require_type(root, "map");
    tiled_read_projection(map);
    tiled_read_setup(legend, root);
    read_scale(map, legend);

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

static void free_map(tiled_map *map)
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

static const char *legend_path;

static const cli_option options[] = {
    {"legend", 0, "FILE", "tiled: what each tile stands for", .value = &legend_path},
    {0},
};

static cm_map *import_tiled(const import_job *job)
{
    if (legend_path && cli_is_standard(legend_path) && !job->path)
        cli_fail("the map and --legend cannot both come from stdin");
    tiled_legend legend = tiled_read_legend(legend_path);
    tiled_map map;
    read_map(job, &legend, &map);
    cm_map *built = tiled_build(&map, &legend);
    tiled_place_objects(&map, built);
    free_map(&map);
    json_decref(legend.root.value);
    json_decref(legend.setup);
    return built;
}

const importer tiled_importer = {"tiled", {".tmx", ".tmj"}, options, "\"tilewidth\"", import_tiled};
