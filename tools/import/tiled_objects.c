/* Objects become spawns, tokens, zones and doors, each by one commit. */
#include "tiled.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    ELLIPSE_SIDES = 24,
    WALL_HEIGHT = 3 /* metres */
};

typedef struct placer {
    tiled_map *map;
    cm_map *built;
    json_t *uses;   /* how often each name has been tried */
    json_t *spawns; /* the labels of the first `spawn_count` */
    size_t spawn_count;
} placer;

typedef struct object {
    json_node node; /* with what its template gives */
    const tiled_layer *layer;
    json_t *properties;
    const char *class, *alignment;
    bool is_tile;
} object;

typedef struct role {
    const char *noun, *kind, *name_key;
    const char *keys[9]; /* the properties that its commit takes */
    bool has_area, has_data;
} role;

static const role spawn = {"spawn", "set_spawn", "label", .keys = {"team"}};
static const role unit = {"unit",
                          "place_unit",
                          "unit",
                          {"team", "facing", "hp", "detection", "size", "height"},
                          .has_data = true};
static const role item = {"object", "drop_object", "object", {"team"}, .has_data = true};
static const role zone = {"zone",
                          "set_zone",
                          "name",
                          {"bottom", "top", "cost", "cover", "opacity", "hazard", "material", "hp"},
                          .has_area = true};
static const role door = {"door",
                          "set_aperture",
                          "name",
                          {"y", "width", "height", "closed", "hp", "carve"},
                          .has_area = true};

/* ---- Geometry ---- */

/* Clockwise. The series gives the same bits everywhere, as libm would not. */
static cm_vertex turned(cm_vertex point, double degrees)
{
    double quarters = floor(fmod(degrees, 360) / 90);
    double angle = (fmod(degrees, 360) - 90 * quarters) * (M_PI / 180);
    for (int i = 0; i < ((int)quarters + 4) % 4; i++)
        point = (cm_vertex){-point.z, point.x};
    cm_vertex term = point;
    for (int n = 1; n < 24; n++) {
        term = (cm_vertex){-term.z * angle / n, term.x * angle / n};
        point = (cm_vertex){point.x + term.x, point.z + term.z};
    }
    return point;
}

/* An isometric map measures along its two axes, both in the pixels of a tile's height. */
static cm_vertex to_screen(const tiled_map *map, cm_vertex at)
{
    if (!map->isometric)
        return at;
    return (cm_vertex){(at.x - at.z) * map->tile_size.x / map->tile_size.z / 2, (at.x + at.z) / 2};
}

/* The column of a point that is `offset` on the screen from an object's origin, before it turns. */
static cm_vertex on_map(const tiled_map *map, const object *object, cm_vertex offset)
{
    json_node node = object->node;
    cm_vertex origin = to_screen(map, (cm_vertex){tiled_real(node, "x"), tiled_real(node, "y")});
    offset = turned(offset, tiled_real(node, "rotation"));
    cm_vertex at = {(origin.x + offset.x + object->layer->offset.x) / map->tile_size.x,
                    (origin.z + offset.z + object->layer->offset.z) / map->tile_size.z};
    if (map->isometric)
        at = (cm_vertex){at.z + at.x, at.z - at.x};
    if (!(fabs(at.x) < 1e9 && fabs(at.z) < 1e9))
        node_fail(node, "it is too far from the map");
    return (cm_vertex){round((at.x - map->region.x) * 4096) / 4096,
                       round((at.z - map->region.z) * 4096) / 4096};
}

/* The point of an object's box that is the given fractions of the way across and down. */
static cm_vertex box_point(const tiled_map *map, const object *object, cm_vertex part)
{
    cm_vertex size = {tiled_real(object->node, "width"), tiled_real(object->node, "height")};
    if (!object->is_tile)
        return on_map(map, object, to_screen(map, (cm_vertex){part.x * size.x, part.z * size.z}));
    const char *anchor = object->alignment;
    if (!*anchor || !strcmp(anchor, "unspecified"))
        anchor = map->isometric ? "bottom" : "bottomleft";
    part.x -= strstr(anchor, "left") ? 0 : strstr(anchor, "right") ? 1 : 0.5;
    part.z -= strstr(anchor, "top") ? 0 : strstr(anchor, "bottom") ? 1 : 0.5;
    return on_map(map, object, (cm_vertex){part.x * size.x, part.z * size.z});
}

/* A picture that is taller than a tile stands on the tile at its foot. */
static cm_column foot(const tiled_map *map, const object *object)
{
    double height = tiled_real(object->node, "height");
    bool tall = object->is_tile && height > map->tile_size.z;
    cm_vertex at =
        box_point(map, object, (cm_vertex){0.5, tall ? 1 - map->tile_size.z / height / 2 : 0.5});
    return (cm_column){(int32_t)floor(at.x), (int32_t)floor(at.z)};
}

static bool is_set(const object *object, const char *key)
{
    json_node member = node_member(object->node, key);
    return member.value && !json_is_false(member.value);
}

static size_t corner_count(const object *object)
{
    if (is_set(object, "polygon"))
        return node_count(node_member(object->node, "polygon"));
    return is_set(object, "ellipse") ? ELLIPSE_SIDES : 4;
}

static cm_vertex corner(const tiled_map *map, const object *object, size_t i)
{
    if (is_set(object, "polygon")) {
        json_node point = node_item(node_member(object->node, "polygon"), i);
        cm_vertex at = {node_real(node_member(point, "x")), node_real(node_member(point, "y"))};
        return on_map(map, object, to_screen(map, at));
    }
    if (!is_set(object, "ellipse"))
        return box_point(map, object, (cm_vertex){i == 1 || i == 2, i >= 2});
    cm_vertex rim = turned((cm_vertex){0.5, 0}, 360.0 * (double)i / ELLIPSE_SIDES);
    return box_point(map, object, (cm_vertex){0.5 + rim.x, 0.5 + rim.z});
}

static int32_t nearest_line(double at, int32_t side)
{
    return (int32_t)fmin(fmax(floor(at + 0.5), 0), side);
}

/* The columns whose centres an area holds, and the heights of their topmost layers. */
typedef struct site {
    size_t columns;
    double lowest, highest;
} site;

static site survey(const cm_map *built, const cm_zone *area, cm_region within)
{
    site found = {.lowest = INFINITY};
    for (int32_t z = within.z; z < within.z + within.height; z++)
        for (int32_t x = within.x; x < within.x + within.width; x++) {
            if (area && !cm_zone_covers(area, x, z))
                continue;
            found.columns++;
            const cm_layer *ground = cm_map_layer(built, (cm_surface){x, z, -1});
            for (int n = 0; ground && n < 4; n++) {
                found.lowest = fmin(found.lowest, ground->top[n]);
                found.highest = fmax(found.highest, ground->top[n]);
            }
        }
    found.lowest = fmin(found.lowest, found.highest);
    return found;
}

/* The columns nearest to a rectangle: one at least. */
static cm_region box_of(cm_region all, cm_vertex least, cm_vertex most)
{
    int32_t x = nearest_line(fmin(least.x, (least.x + most.x) / 2 - 0.5), all.width - 1);
    int32_t z = nearest_line(fmin(least.z, (least.z + most.z) / 2 - 0.5), all.height - 1);
    int32_t width = nearest_line(most.x, all.width) - x,
            height = nearest_line(most.z, all.height) - z;
    return (cm_region){x, z, width > 0 ? width : 1, height > 0 ? height : 1};
}

/* The class WALL needs no guess: set_zone knows it. */
static bool seems_a_wall(const object *object)
{
    return strcasecmp(object->class, "wall") != 0 &&
           tiled_sounds_solid(*object->class ? object->class : object->layer->name);
}

/* Such shapes often overlap, and must merge there instead of piling up. */
static void make_wall(const object *object, site site, json_t *commit)
{
    json_object_set_new(commit, "type", json_string("WALL"));
    json_object_set_new(commit, "replace", json_true());
    if (object->layer->y != 0 || json_object_get(object->properties, "bottom"))
        return;
    json_object_set_new(commit, "bottom", json_real(site.lowest));
    json_object_set_new(commit, "top", json_real(fmax(site.highest, site.lowest + WALL_HEIGHT)));
}

/* These add the place to a commit, and give NULL or else why it has none. */

static const char *set_area(const placer *placer, const object *object, bool boxed, json_t *commit)
{
    size_t count = corner_count(object);
    cm_vertex *corners = cli_allocate(count + 1, sizeof *corners);
    json_t *polygon = json_array();
    cm_vertex least = {INFINITY, INFINITY}, most = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        cm_vertex at = corners[i] = corner(placer->map, object, i);
        json_array_append_new(polygon, json_pack("[ff]", at.x, at.z));
        least = (cm_vertex){fmin(least.x, at.x), fmin(least.z, at.z)};
        most = (cm_vertex){fmax(most.x, at.x), fmax(most.z, at.z)};
    }
    cm_region all = placer->map->region, box = box_of(all, least, most);
    bool outside = (most.x <= 0 && least.x < 0) || (most.z <= 0 && least.z < 0) ||
                   least.x >= all.width || least.z >= all.height;
    int32_t x = nearest_line(least.x - 1, all.width), z = nearest_line(least.z - 1, all.height);
    cm_region near = {x, z, nearest_line(most.x, all.width) - x,
                      nearest_line(most.z, all.height) - z};
    site site = survey(placer->built, &(cm_zone){.polygon = {corners, count}}, near);
    bool thin = most.x - least.x <= 1 || most.z - least.z <= 1;
    if (boxed || (thin && !site.columns)) {
        site = survey(placer->built, NULL, box);
        json_object_set_new(commit, "region",
                            json_pack("[iiii]", box.x, box.z, box.width, box.height));
    } else
        json_object_set(commit, "polygon", polygon);
    if (!boxed && seems_a_wall(object))
        make_wall(object, site, commit);
    json_decref(polygon);
    free(corners);
    return outside ? "it is off the map" : site.columns ? NULL : "it holds the centre of no column";
}

static const char *set_place(const placer *placer, const object *object, json_t *commit)
{
    cm_column at = foot(placer->map, object);
    json_node properties = object->node;
    properties.value = object->properties;
    double y = object->layer->y + tiled_real(properties, "y");
    bool has_y = !json_object_del(object->properties, "y") || y != 0;
    json_object_set_new(commit, "at",
                        has_y ? json_sprintf("%d,%d@%.4f", at.x, at.z, y)
                              : json_sprintf("%d,%d", at.x, at.z));
    size_t count;
    cm_map_column(placer->built, at.x, at.z, &count);
    return count ? NULL : "there is no ground under it";
}

/* ---- Commits ---- */

static bool is_taken(const placer *placer, const role *role, const char *name)
{
    if (role == &zone)
        return cm_map_find_zone(placer->built, name);
    return cm_map_find_aperture(placer->built, name) || cm_map_find_token(placer->built, name) ||
           json_object_get(placer->spawns, name);
}

static void note_spawns(placer *placer)
{
    for (const cm_spawn *next; (next = cm_map_spawn(placer->built, placer->spawn_count));
         placer->spawn_count++)
        if (next->label)
            json_object_set_new(placer->spawns, next->label, json_true());
}

/* Tiled allows any text as a name, but these characters part the words of a request. */
static char *as_label(const char *name)
{
    char *label = cli_allocate(strlen(name) + 1, 1);
    for (size_t i = 0; name[i]; i++)
        label[i] = (char)(strchr(" \t\r\n,=:@", name[i]) ? '_' : name[i]);
    return label;
}

/* A name that is in use is numbered: guard, guard2. */
static json_t *free_name(const placer *placer, const role *role, const char *wanted)
{
    for (;;) {
        json_int_t use = json_integer_value(json_object_get(placer->uses, wanted)) + 1;
        json_object_set_new(placer->uses, wanted, json_integer(use));
        json_t *name =
            use > 1 ? json_sprintf("%s%lld", wanted, (long long)use) : json_string(wanted);
        if (!is_taken(placer, role, json_string_value(name)))
            return name;
        json_decref(name);
    }
}

static void say_dropped(const object *object, const char *what, const char *detail)
{
    cli_say("%s: %s: dropped%s%s", object->node.file, object->node.path, what, detail);
}

static void take_properties(const object *object, const role *role, json_t *commit)
{
    for (const char *const *key = role->keys; *key; key++) {
        json_object_set(commit, *key, json_object_get(object->properties, *key));
        json_object_del(object->properties, *key);
    }
    if (role->has_data && json_object_size(object->properties))
        json_object_set(commit, "data", object->properties);
    for (void *at = json_object_iter(object->properties); at && !role->has_data;
         at = json_object_iter_next(object->properties, at))
        say_dropped(object, " the property ", json_object_iter_key(at));
}

/* The heights of a zone or a door count from its layer's. */
static void raise_area(const object *object, const role *role, json_t *commit)
{
    json_node keys = object->node;
    keys.value = commit;
    const char *base = role == &door ? "y" : "bottom";
    json_object_set_new(commit, base, json_real(tiled_real(keys, base) + object->layer->y));
    if (json_object_get(commit, "top"))
        json_object_set_new(commit, "top", json_real(tiled_real(keys, "top") + object->layer->y));
}

static const role *role_of(const object *object)
{
    static const role *const roles[] = {&spawn, &unit, &item, &zone, &door};
    for (size_t i = 0; i < sizeof roles / sizeof(const role *); i++)
        if (!strcasecmp(object->class, roles[i]->noun))
            return roles[i];
    if (object->is_tile)
        return &item;
    if (is_set(object, "polygon") || tiled_real(object->node, "width") > 0 ||
        tiled_real(object->node, "height") > 0)
        return &zone;
    return *object->class ? &item : &spawn;
}

static void apply(const placer *placer, const object *object, json_t *keys)
{
    char *text = tiled_json_text(json_incref(keys));
    cm_commit *commit;
    cm_error error;
    if (cm_commit_parse(text, &commit, &error) != CM_OK ||
        cm_map_apply(placer->built, commit, NULL, &error) != CM_OK)
        node_fail(object->node, "%s", tiled_cause(&error));
    cm_commit_free(commit);
    free(text);
}

static void place(const placer *placer, const object *object)
{
    const role *role = role_of(object);
    const char *name = tiled_text(object->node, "name"),
               *class = *object->class ? object->class : role->noun;
    json_t *commit = json_pack("{ss}", "kind", role->kind);
    const char *lack = role->has_area ? set_area(placer, object, role == &door, commit)
                                      : set_place(placer, object, commit);
    if (lack && !strcasecmp(object->class, role->noun))
        node_fail(object->node, "the %s cannot be placed: %s", role->noun, lack);
    if (lack)
        say_dropped(object, ": ", lack);
    else {
        char *label = as_label(*name ? name : class);
        if (*name || role != &spawn)
            json_object_set_new(commit, role->name_key, free_name(placer, role, label));
        free(label);
        if (role == &zone && strcasecmp(class, "zone") != 0 && !seems_a_wall(object))
            json_object_set_new(commit, "type", json_string(class));
        take_properties(object, role, commit);
        if (role->has_area && object->layer->y != 0)
            raise_area(object, role, commit);
        apply(placer, object, commit);
    }
    json_decref(commit);
}

/* ---- Reading ---- */

/* Takes the class and properties of the tile that `node` shows, if it shows one. */
static void take_tile(object *object, const tiled_map *owner, json_node node)
{
    json_node gid = node_member(node, "gid");
    if (!gid.value)
        return;
    tiled_tile tile = tiled_find_tile(owner, (uint32_t)node_integer(gid, 1, UINT32_MAX), node);
    object->is_tile = true;
    object->class = tiled_class(tile.node);
    object->alignment = tiled_text(tile.set->node, "objectalignment");
    tiled_add_properties(object->properties, tile.node);
}

/* The object in the template of `node`; absent if it has none. */
static json_node model_of(tiled_map *map, json_node node)
{
    json_node reference = node_member(node, "template");
    if (!reference.value)
        return reference;
    json_node file = tiled_open(map, reference), listed = node_member(file, "objects");
    return listed.value ? tiled_item(listed, 0) : node_required(node_member(file, "object"));
}

static void read_object(const placer *placer, const tiled_layer *layer, json_node node)
{
    object object = {node, layer, json_copy(layer->properties), .class = "", .alignment = ""};
    json_node model = model_of(placer->map, node);
    tiled_count_copies(node, json_object_size(layer->properties) + json_object_size(model.value));
    object.node.value = json_copy(node.value);
    if (model.value)
        json_object_update_missing(object.node.value, model.value);
    object.is_tile = is_set(&object, "gid");
    take_tile(&object, placer->map, node);
    if (object.is_tile && !node_member(node, "gid").value)
        say_dropped(&object, " the class and properties of ", "its template's tile");
    if (*tiled_class(object.node))
        object.class = tiled_class(object.node);
    tiled_add_properties(object.properties, model);
    tiled_add_properties(object.properties, node);
    if (is_set(&object, "polyline") || is_set(&object, "text"))
        say_dropped(&object, is_set(&object, "text") ? " text" : " a polyline", "");
    else
        place(placer, &object);
    json_decref(object.properties);
    json_decref(object.node.value);
}

void tiled_place_objects(tiled_map *map, cm_map *built)
{
    placer placer = {map, built, json_object(), .spawns = json_object()};
    for (const tiled_layer *layer = map->layers; layer < map->layers + map->layer_count; layer++) {
        json_node objects = node_member(layer->node, "objects");
        for (size_t i = 0; i < node_count(objects); i++) {
            note_spawns(&placer);
            read_object(&placer, layer, tiled_item(objects, i));
        }
    }
    json_decref(placer.uses);
    json_decref(placer.spawns);
}
