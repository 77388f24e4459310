/* Custom properties, as plain JSON values. */
#include "tiled.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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
