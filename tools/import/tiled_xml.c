/* Puts Tiled's XML into the shape of its JSON. Every value stays text. */
#include "tiled.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

enum {
    PIECE = 1 << 20 /* bytes parsed at once */
};

typedef struct xml_reader {
    const char *file;
    XML_Parser parser;
    json_t *open[IMPORT_MAX_DEPTH]; /* the object of each open element, with a reference */
    json_t *root;
    size_t depth;
    bool in_data, listed_tiles;
    cm_buffer text; /* of the innermost element */
} xml_reader;

/* The elements that JSON keeps in arrays. */
static const struct {
    const char *element, *list, *type;
} listed[] = {
    {"layer", "layers", "tilelayer"},
    {"objectgroup", "layers", "objectgroup"},
    {"imagelayer", "layers", "imagelayer"},
    {"group", "layers", "group"},
    {"tileset", "tilesets", NULL},
    {"tile", "tiles", NULL},
    {"chunk", "chunks", NULL},
    {"object", "objects", NULL},
    {"property", "properties", NULL},
    {"item", "value", NULL},
    {"terrain", "terrains", NULL},
    {"wangset", "wangsets", NULL},
    {"wangcolor", "colors", NULL},
    {"wangcornercolor", "cornercolors", NULL},
    {"wangedgecolor", "edgecolors", NULL},
    {"wangtile", "wangtiles", NULL},
};

static _Noreturn void fail_here(const xml_reader *in, const char *cause)
{
    cli_fail("%s:%lu:%lu: %s", in->file, XML_GetCurrentLineNumber(in->parser),
             XML_GetCurrentColumnNumber(in->parser) + 1, cause);
}

static void add_text(void *context, const char *text, int length)
{
    xml_reader *in = context;
    cm_sink sink = cm_buffer_sink(&in->text);
    if (length && sink.write(sink.context, text, (size_t)length))
        fail_here(in, "out of memory");
}

static const char *attribute(const char **attributes, const char *name, const char *otherwise)
{
    for (; *attributes; attributes += 2)
        if (!strcmp(*attributes, name))
            return attributes[1];
    return otherwise;
}

/* The tiles of the oldest encoding are gathered as CSV. */
static void add_tile(xml_reader *in, const char **attributes)
{
    const char *gid = attribute(attributes, "gid", "0");
    if (in->listed_tiles)
        add_text(in, ",", 1);
    add_text(in, gid, (int)strlen(gid));
    in->listed_tiles = true;
}

static json_t *split_points(const char *text)
{
    json_t *points = json_array();
    while (*(text += strspn(text, " "))) {
        size_t length = strcspn(text, " "), x = strcspn(text, ", "), y = x + (x < length);
        json_array_append_new(points,
                              json_pack("{ss%ss%}", "x", text, x, "y", text + y, length - y));
        text += length;
    }
    return points;
}

static void attach(json_t *parent, const char *name, json_t *object)
{
    for (size_t i = 0; i < sizeof listed / sizeof *listed; i++) {
        if (strcmp(name, listed[i].element) != 0)
            continue;
        if (!json_object_get(parent, listed[i].list))
            json_object_set_new(parent, listed[i].list, json_array());
        json_array_append(json_object_get(parent, listed[i].list), object);
        if (listed[i].type)
            json_object_set_new(object, "type", json_string(listed[i].type));
        return;
    }
    if (!strcmp(name, "image")) {
        json_object_set(parent, "imagewidth", json_object_get(object, "width"));
        json_object_set(parent, "imageheight", json_object_get(object, "height"));
    }
    const char *points = json_string_value(json_object_get(object, "points"));
    if (!strcmp(name, "ellipse") || !strcmp(name, "point") || !strcmp(name, "capsule"))
        json_object_set_new(parent, name, json_true());
    else
        json_object_set_new(parent, name, points ? split_points(points) : json_incref(object));
}

static json_t *new_element(xml_reader *in, json_t *parent, const char *name)
{
    json_t *object = json_object();
    json_object_set_new(object, TILED_PLACE,
                        json_sprintf("line %lu: %s", XML_GetCurrentLineNumber(in->parser), name));
    if (!parent) {
        in->root = json_incref(object);
        json_object_set_new(object, "type", json_string(name));
    }
    return object;
}

static void start_element(void *context, const char *name, const char **attributes)
{
    xml_reader *in = context;
    if (in->depth == IMPORT_MAX_DEPTH)
        fail_here(in, "nested deeper than the limit of 64 levels");
    if (in->in_data && !strcmp(name, "tile")) {
        add_tile(in, attributes);
        in->open[in->depth++] = NULL;
        return;
    }
    json_t *parent = in->depth ? in->open[in->depth - 1] : NULL;
    if (in->depth && !parent)
        fail_here(in, "a tile of a layer cannot hold elements");
    bool is_data = !strcmp(name, "data");
    bool merges = parent && (is_data || !strcmp(name, "properties") || !strcmp(name, "wangsets") ||
                             !strcmp(name, "terraintypes"));
    json_t *object = merges ? json_incref(parent) : new_element(in, parent, name);
    for (; *attributes; attributes += 2)
        json_object_set_new(object, attributes[0], json_string(attributes[1]));
    if (parent && !merges)
        attach(parent, name, object);
    in->open[in->depth++] = object;
    in->in_data |= is_data;
    in->listed_tiles = false;
    in->text.size = 0;
}

static void end_element(void *context, const char *name)
{
    xml_reader *in = context;
    json_t *object = in->open[--in->depth];
    bool is_data = !strcmp(name, "data");
    const char *key = is_data || !strcmp(name, "chunk")                    ? "data"
                      : !strcmp(name, "property") || !strcmp(name, "item") ? "value"
                                                                           : NULL;
    if (key && !json_object_get(object, key))
        json_object_set_new(
            object, key, json_stringn_nocheck(in->text.size ? in->text.bytes : "", in->text.size));
    in->in_data &= !is_data;
    json_decref(object);
}

/* Tiled writes none. To refuse them all leaves nothing to load or to expand. */
static void refuse_entity(void *context, const char *name, int parameter, const char *value,
                          int length, const char *base, const char *system, const char *public,
                          const char *notation)
{
    (void)name, (void)parameter, (void)value, (void)length;
    (void)base, (void)system, (void)public, (void)notation;
    fail_here(context, "XML entities are never loaded or expanded: remove the declaration");
}

/* Nor these, which would be copied into every element. */
static void refuse_default(void *context, const char *element, const char *name, const char *type,
                           const char *value, int required)
{
    (void)element, (void)name, (void)type, (void)value, (void)required;
    fail_here(context, "XML attribute lists are never applied: remove the declaration");
}

json_node tiled_parse_xml(const char *file, const cm_buffer *text)
{
    xml_reader in = {.file = file, .parser = XML_ParserCreate(NULL)};
    if (!in.parser)
        cli_fail("out of memory");
    XML_SetUserData(in.parser, &in);
    XML_SetElementHandler(in.parser, start_element, end_element);
    XML_SetCharacterDataHandler(in.parser, add_text);
    XML_SetEntityDeclHandler(in.parser, refuse_entity);
    XML_SetAttlistDeclHandler(in.parser, refuse_default);
    for (size_t at = 0; at < text->size; at += PIECE) {
        bool last = text->size - at <= PIECE;
        if (XML_Parse(in.parser, text->bytes + at, last ? (int)(text->size - at) : PIECE, last))
            continue;
        char cause[128];
        snprintf(cause, sizeof cause, "bad XML: %s", XML_ErrorString(XML_GetErrorCode(in.parser)));
        fail_here(&in, cause);
    }
    XML_ParserFree(in.parser);
    cm_buffer_free(&in.text);
    return (json_node){.value = in.root, .file = file};
}
