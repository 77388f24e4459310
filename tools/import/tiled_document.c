/* Tiled's documents, in XML or JSON: their members, the files that they name, and their custom
 * properties. */
#include "tiled.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum {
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

double tiled_length(const tiled_map *map, json_node object, const char *key)
{
    json_node member = node_member(object, key);
    double metres;
    cm_error error;
    if (!json_is_string(member.value))
        return tiled_real(object, key);
    if (cm_length_parse(node_text(member), map->cell, map->inch, &metres, &error) != CM_OK)
        node_fail(member, "%s", error.message);
    return metres;
}

/* Tiled 1.9 alone calls it "class". */
const char *tiled_class(json_node object)
{
    return tiled_text(object, *tiled_text(object, "class") ? "class" : "type");
}

int32_t tiled_side(json_node node, const char *key)
{
    return (int32_t)node_integer(node_member(node, key), 1, CM_MAX_SIDE);
}

bool tiled_is_infinite(const tiled_map *map)
{
    json_node infinite = node_member(map->root, "infinite");
    return infinite.value && node_truth(infinite);
}

tiled_id_text tiled_key_of(uint32_t id)
{
    tiled_id_text key;
    snprintf(key.text, sizeof key.text, "%u", id);
    return key;
}

tiled_id_text tiled_key(json_node id)
{
    return tiled_key_of((uint32_t)node_integer(id, 0, TILED_ID_BITS));
}

void tiled_count_copies(json_node user, size_t items)
{
    static size_t nodes;
    if (items > FREE_ITEMS && (nodes += items * NODES_TO_AN_ITEM) > MAX_EXPANSION)
        node_fail(user, "tilesets and properties expand this map past the limit of %d nodes",
                  MAX_EXPANSION);
}

/* ---- Files ---- */

json_node tiled_parse(const char *file, const cm_buffer *text)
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
        json_object_set_new(
            map->files, identity,
            json_pack("[oo]", json_string_nocheck(path), tiled_parse(path, &text).value));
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

/* ---- Custom properties, as plain JSON values ---- */

static json_t *typed_value(json_node typed);

/* JSON gives a class's members bare, but the items of a list with their types. */
static json_t *bare_value(json_node node)
{
    if (!json_is_array(node.value) && !json_is_object(node.value))
        return node.value ? json_incref(node.value) : json_null();
    json_t *copy = json_is_array(node.value) ? json_array() : json_object();
    for (size_t i = 0; i < json_array_size(node.value); i++) {
        json_node item = node_item(node, i);
        json_array_append_new(copy, json_is_object(item.value) ? typed_value(tiled_item(node, i))
                                                               : bare_value(item));
    }
    for (void *at = json_object_iter(node.value); at; at = json_object_iter_next(node.value, at)) {
        const char *name = json_object_iter_key(at);
        json_object_set_new(copy, name, bare_value(node_member(node, name)));
    }
    return copy;
}

/* A new object, from names to values. Before Tiled 1.2, JSON held just that. */
static json_t *own_properties(json_node owner)
{
    json_node list = node_member(owner, "properties");
    if (json_is_object(list.value))
        return bare_value(list);
    json_t *properties = json_object();
    for (size_t i = 0; i < node_count(list); i++) {
        json_node property = tiled_item(list, i);
        json_object_set_new(properties, node_text(node_member(property, "name")),
                            typed_value(property));
    }
    return properties;
}

/* Of a property or of a list's item. One with no value has its type's zero. */
static json_t *typed_value(json_node typed)
{
    const char *type = tiled_text(typed, "type");
    json_node value = node_member(typed, "value");
    bool given = value.value && (!json_is_string(value.value) || json_string_length(value.value));
    if (!strcmp(type, "bool"))
        return json_boolean(given && node_truth(value));
    if (!strcmp(type, "int") || !strcmp(type, "object"))
        return json_integer(given ? node_integer(value, INT32_MIN, UINT32_MAX) : 0);
    if (!strcmp(type, "float"))
        return json_real(given ? node_real(value) : 0);
    if (!strcmp(type, "class") && !json_is_object(value.value))
        return own_properties(typed);
    if (!strcmp(type, "list") && !json_is_array(value.value))
        return json_array();
    return value.value ? bare_value(value) : json_string("");
}

static size_t count_values(json_t *value)
{
    size_t count = json_array_size(value) + json_object_size(value);
    for (size_t i = 0; i < json_array_size(value); i++)
        count += count_values(json_array_get(value, i));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        count += count_values(json_object_iter_value(at));
    return count;
}

void tiled_add_properties(json_t *properties, json_node owner)
{
    json_t *own = own_properties(owner);
    tiled_count_copies(owner, count_values(own));
    for (void *at = json_object_iter(own); at; at = json_object_iter_next(own, at)) {
        const char *typed = json_object_iter_key(at);
        char *name = cli_allocate(strlen(typed) + 1, 1);
        for (size_t i = 0; typed[i]; i++)
            name[i] = (char)tolower((unsigned char)typed[i]);
        json_object_set(properties, name, json_object_iter_value(at));
        free(name);
    }
    json_decref(own);
}
