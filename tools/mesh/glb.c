/* glTF 2.0 in its binary container. The JSON comes first and gives every length, so the map is
 * meshed twice: to describe each object, and then to write it. */
#include "model.h"

#include <stdlib.h>
#include <string.h>

enum {
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963,
    FILE_HEADER = 12, /* bytes */
    CHUNK_HEADER = 8
};

enum gltf_list {
    ROOTS,
    NODES,
    MESHES,
    MATERIALS,
    ACCESSORS,
    VIEWS,
    LISTS
};

/* The JSON so far: the items of its arrays, as text. */
typedef struct gltf_json {
    cm_buffer lists[LISTS];
    size_t counts[LISTS];
    uint64_t binary_size;
} gltf_json;

/* One part of a mesh with only its own vertices, so that no reader copies the others. */
typedef struct gltf_primitive {
    const cm_mesh_vertex **vertices;
    uint32_t *indices;
    size_t vertex_count, index_count;
    size_t stride, index_size; /* bytes */
    bool coloured;
} gltf_primitive;

static gltf_primitive primitive_of(const cm_mesh *mesh, const cm_mesh_part *part)
{
    gltf_primitive made = {cli_allocate(part->count, sizeof(const cm_mesh_vertex *)),
                           cli_allocate(part->count, sizeof *made.indices),
                           .index_count = part->count, .coloured = part->material == CM_MESH_MIXED};
    uint32_t *numbers = cli_allocate(mesh->vertex_count, sizeof *numbers); /* from 1 */
    for (size_t i = 0; i < part->count; i++) {
        uint32_t index = mesh->indices[part->first + i];
        if (!numbers[index]) {
            made.vertices[made.vertex_count++] = &mesh->vertices[index];
            numbers[index] = (uint32_t)made.vertex_count;
        }
        made.indices[i] = numbers[index] - 1;
    }
    free(numbers);
    made.stride = made.coloured ? 44 : 32;
    made.index_size = made.vertex_count <= UINT16_MAX ? 2 : 4; /* no index may be all ones */
    return made;
}

static void primitive_free(gltf_primitive *primitive)
{
    free((void *)primitive->vertices);
    free(primitive->indices);
}

static size_t padded(size_t size)
{
    return (size + 3) / 4 * 4;
}

/* ---- The description ---- */

/* For numbers and fixed words, never a user's text. */
__attribute__((format(printf, 2, 3))) static void append(cm_buffer *text, const char *format, ...)
{
    char piece[512];
    va_list values;
    va_start(values, format);
    vsnprintf(piece, sizeof piece, format, values);
    va_end(values);
    cli_append(text, piece, strlen(piece));
}

/* Starts an item, and gives the text to append it to. */
static cm_buffer *item(gltf_json *document, enum gltf_list list)
{
    if (document->counts[list]++)
        append(&document->lists[list], ",");
    return &document->lists[list];
}

/* No name has a control character. */
static void append_name(cm_buffer *text, const char *name)
{
    append(text, "\"");
    for (; *name; name++)
        append(text, "%s%c", *name == '"' || *name == '\\' ? "\\" : "", *name);
    append(text, "\"");
}

/* Starts an object with its name. */
static cm_buffer *named_item(gltf_json *document, enum gltf_list list, const char *name)
{
    cm_buffer *text = item(document, list);
    append(text, "{\"name\":");
    append_name(text, name);
    return text;
}

/* Gives the view's index. A stride of 0 is for indices. */
static size_t add_view(gltf_json *document, size_t size, size_t stride)
{
    cm_buffer *text = item(document, VIEWS);
    append(text, "{\"buffer\":0,\"byteOffset\":%llu,\"byteLength\":%zu,",
           (unsigned long long)document->binary_size, size);
    if (stride)
        append(text, "\"byteStride\":%zu,", stride);
    append(text, "\"target\":%d}", stride ? ARRAY_BUFFER : ELEMENT_ARRAY_BUFFER);
    document->binary_size += padded(size);
    return document->counts[VIEWS] - 1;
}

static void append_bounds(cm_buffer *text, const gltf_primitive *primitive)
{
    float min[3] = {0}, max[3] = {0};
    for (size_t i = 0; i < primitive->vertex_count; i++)
        for (int axis = 0; axis < 3; axis++) {
            float value = primitive->vertices[i]->position[axis];
            min[axis] = i && min[axis] < value ? min[axis] : value;
            max[axis] = i && max[axis] > value ? max[axis] : value;
        }
    append(text, ",\"min\":[%.17g,%.17g,%.17g],\"max\":[%.17g,%.17g,%.17g]", min[0], min[1], min[2],
           max[0], max[1], max[2]);
}

static void describe_primitive(gltf_json *document, const gltf_primitive *primitive,
                               size_t material)
{
    static const struct {
        const char *name;
        int offset, count;
    } attributes[] = {
        {"POSITION", 0, 3}, {"NORMAL", 12, 3}, {"TEXCOORD_0", 24, 2}, {"COLOR_0", 32, 3}};
    cm_buffer *mesh = &document->lists[MESHES];
    size_t view =
        add_view(document, primitive->vertex_count * primitive->stride, primitive->stride);
    append(mesh, "{\"attributes\":{");
    for (int i = 0; i < 3 + primitive->coloured; i++) {
        append(mesh, "%s\"%s\":%zu", i ? "," : "", attributes[i].name, document->counts[ACCESSORS]);
        cm_buffer *text = item(document, ACCESSORS);
        append(text,
               "{\"bufferView\":%zu,\"byteOffset\":%d,\"componentType\":%d,\"count\":%zu,"
               "\"type\":\"VEC%d\"",
               view, attributes[i].offset, FLOAT, primitive->vertex_count, attributes[i].count);
        if (i == 0)
            append_bounds(text, primitive);
        append(text, "}");
    }
    append(mesh, "},\"indices\":%zu,\"material\":%zu}", document->counts[ACCESSORS], material);
    view = add_view(document, primitive->index_count * primitive->index_size, 0);
    append(item(document, ACCESSORS),
           "{\"bufferView\":%zu,\"componentType\":%d,\"count\":%zu,\"type\":\"SCALAR\"}", view,
           primitive->index_size == 2 ? UNSIGNED_SHORT : UNSIGNED_INT, primitive->index_count);
}

static void describe_mesh(gltf_json *document, mesh_model *model, const model_object *object)
{
    cm_buffer *mesh = named_item(document, MESHES, object->name);
    append(mesh, ",\"primitives\":[");
    for (size_t i = 0; i < object->mesh->part_count; i++) {
        const cm_mesh_part *part = &object->mesh->parts[i];
        gltf_primitive primitive = primitive_of(object->mesh, part);
        append(mesh, "%s", i ? "," : "");
        describe_primitive(document, &primitive, model_add_material(model, object->mesh, part));
        primitive_free(&primitive);
    }
    append(mesh, "]}");
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

/* With no rotation it is shut. */
static void describe_door(cm_buffer *node, const cm_aperture *door, cm_point hinge)
{
    append(node, ",\"translation\":[%.9g,%.9g,%.9g]", hinge.x, hinge.y, hinge.z);
    if (!door->closed)
        append(node, ",\"rotation\":[0,-0.707106781,0,0.707106781]");
    append(node, ",\"extras\":{\"door\":");
    append_name(node, door->name);
    append(node, ",\"closed\":%s,\"locked\":%s,\"secret\":%s,\"hp\":%d}", truth(door->closed),
           truth(door->locked), truth(door->secret), door->hp);
}

static void describe_object(gltf_json *document, mesh_model *model, const model_object *object)
{
    cm_buffer *node = named_item(document, NODES, object->name);
    append(node, ",\"mesh\":%zu", document->counts[MESHES]);
    if (object->door)
        describe_door(node, object->door, object->mesh->origin);
    append(node, "}");
    describe_mesh(document, model, object);
}

/* Its children are the nodes from `first` on. */
static void describe_storey(gltf_json *document, const mesh_model *model, size_t storey,
                            size_t first)
{
    size_t end = document->counts[NODES];
    cm_mesh_options options = model_storey(model, storey);
    cm_buffer *node = item(document, NODES);
    append(node, "{\"name\":\"storey_%zu\"", storey);
    for (size_t child = first; child < end; child++)
        append(node, "%s%zu%s", child == first ? ",\"children\":[" : ",", child,
               child + 1 == end ? "]" : "");
    append(node, ",\"extras\":{\"storey\":%zu,\"bottom\":%.9g", storey, options.bottom);
    if (storey < model->parting_count)
        append(node, ",\"top\":%.9g", options.top);
    append(node, "}}");
}

static void describe_material(gltf_json *document, const model_material *material)
{
    bool glossy = material->colour[3] < 0.75f && !material->porous;
    append(named_item(document, MATERIALS, material->name),
           ",\"alphaMode\":\"%s\",\"pbrMetallicRoughness\":{\"baseColorFactor\":"
           "[%.6g,%.6g,%.6g,%.6g],\"metallicFactor\":0,\"roughnessFactor\":%s}%s}",
           material->translucent ? "BLEND" : "OPAQUE", material->colour[0], material->colour[1],
           material->colour[2], material->colour[3], glossy ? "0.2" : "1",
           material->porous ? ",\"extras\":{\"porous\":true}" : "");
}

/* Frees the document's lists. glTF allows no empty array or buffer. */
static cm_buffer finish_json(gltf_json *document)
{
    static const char *const keys[LISTS] = {"nodes",     "nodes",     "meshes",
                                            "materials", "accessors", "bufferViews"};
    cm_buffer json = {0};
    append(&json, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"colmap\"},"
                  "\"scene\":0,\"scenes\":[{\"name\":\"map\"");
    for (int list = 0; list < LISTS; list++) {
        if (document->counts[list]) {
            append(&json, ",\"%s\":[", keys[list]);
            cli_append(&json, document->lists[list].bytes, document->lists[list].size);
            append(&json, "]");
        }
        append(&json, "%s", list == ROOTS ? "}]" : "");
        cm_buffer_free(&document->lists[list]);
    }
    if (document->binary_size)
        append(&json, ",\"buffers\":[{\"byteLength\":%llu}]",
               (unsigned long long)document->binary_size);
    append(&json, "}");
    cli_append(&json, "   ", padded(json.size) - json.size);
    return json;
}

static void check_size(uint64_t size)
{
    if (size > UINT32_MAX)
        cli_fail("the mesh passes 4 GiB, the most that a glTF binary can hold: "
                 "mesh it in pieces with --region, or use --format obj");
}

/* ---- The bytes ---- */

/* Little-endian. Gives the end. */
static uint8_t *put_integer(uint8_t *end, uint32_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *end++ = (uint8_t)(value >> 8 * i);
    return end;
}

static uint8_t *put_floats(uint8_t *end, const float *values, int count)
{
    for (int i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        uint8_t bytes[4] = {(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16),
                            (uint8_t)(bits >> 24)};
        memcpy(end, bytes, sizeof bytes);
        end += sizeof bytes;
    }
    return end;
}

static void write_word(cli_output *output, uint64_t value)
{
    uint8_t bytes[4];
    put_integer(bytes, (uint32_t)value, sizeof bytes);
    cli_write(output, bytes, sizeof bytes);
}

static void write_part(cli_output *output, const cm_mesh *mesh, const cm_mesh_part *part)
{
    gltf_primitive primitive = primitive_of(mesh, part);
    size_t size = primitive.vertex_count * primitive.stride +
                  padded(primitive.index_count * primitive.index_size);
    uint8_t *bytes = cli_allocate(size, 1), *end = bytes;
    for (size_t i = 0; i < primitive.vertex_count; i++) {
        const cm_mesh_vertex *vertex = primitive.vertices[i];
        end = put_floats(end, vertex->position, 3);
        end = put_floats(end, vertex->normal, 3);
        end = put_floats(end, mesh->uv + 2 * (vertex - mesh->vertices), 2);
        if (primitive.coloured)
            end = put_floats(end, vertex->colour, 3);
    }
    for (size_t i = 0; i < primitive.index_count; i++)
        end = put_integer(end, primitive.indices[i], primitive.index_size);
    cli_write(output, bytes, size);
    free(bytes);
    primitive_free(&primitive);
}

static void write_storey(cli_output *output, mesh_model *model, size_t storey)
{
    for (model_object object = {.storey = storey}; model_next(model, &object);)
        for (size_t i = 0; i < object.mesh->part_count; i++)
            write_part(output, object.mesh, &object.mesh->parts[i]);
}

/* Gives the JSON, and the size of the binary that goes with it. */
static cm_buffer describe(mesh_model *model, uint64_t *binary_size)
{
    gltf_json document = {0};
    for (size_t storey = 0; storey <= model->parting_count; storey++) {
        size_t first = document.counts[NODES];
        for (model_object object = {.storey = storey}; model_next(model, &object);
             check_size(document.binary_size))
            describe_object(&document, model, &object);
        if (model->partings) {
            describe_storey(&document, model, storey, first);
            first = document.counts[NODES] - 1;
        }
        for (size_t root = first; root < document.counts[NODES]; root++)
            append(item(&document, ROOTS), "%zu", root);
    }
    for (size_t i = 0; i < model->material_count; i++)
        describe_material(&document, &model->palette[i]);
    *binary_size = document.binary_size;
    return finish_json(&document);
}

void write_glb(mesh_model *model, const cli_arguments *arguments)
{
    cli_output *output = cli_open_answer(arguments);
    uint64_t binary_size;
    cm_buffer json = describe(model, &binary_size);
    uint64_t size =
        FILE_HEADER + CHUNK_HEADER + json.size + (binary_size ? CHUNK_HEADER + binary_size : 0);
    check_size(size);
    cli_print(output, "glTF");
    write_word(output, 2);
    write_word(output, size);
    write_word(output, json.size);
    cli_print(output, "JSON");
    cli_write(output, json.bytes, json.size);
    cm_buffer_free(&json);
    if (binary_size) {
        write_word(output, binary_size);
        cli_write(output, "BIN", sizeof "BIN");
        for (size_t storey = 0; storey <= model->parting_count; storey++)
            write_storey(output, model, storey);
    }
    cli_close(output);
}
