/* Wavefront OBJ, with a colour on each vertex and, beside a named file, a library of materials. */
#include "model.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct obj_writer {
    cli_output *output;
    uint64_t positions, normals; /* lines of each so far */
} obj_writer;

/* The nearest 8-bit sRGB level, from 0 to 1. It compares powers, since pow differs between C
 * libraries: base^2.4 <= light just if base^12 <= light^5. */
static double srgb(double light)
{
    int byte = 0;
    for (int bit = 128; bit; bit /= 2) {
        double level = (byte + bit - 0.5) / 255, base = (level + 0.055) / 1.055;
        double cube = base * base * base, square = light * light;
        if (level <= 0.04045 ? level / 12.92 <= light
                             : cube * cube * cube * cube <= square * square * light)
            byte += bit;
    }
    return byte / 255.0;
}

static char *put_numbers(char *end, double a, double b, double c)
{
    const double values[] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        *end++ = ' ';
        end = cli_put_number(end, values[i]);
    }
    return end;
}

static char *put_colour(char *end, const float colour[3])
{
    return put_numbers(end, srgb(colour[0]), srgb(colour[1]), srgb(colour[2]));
}

static char *put_count(char *end, uint64_t value)
{
    char digits[CLI_NUMBER_SIZE];
    size_t count = 0;
    for (; value; value /= 10)
        digits[count++] = (char)('0' + value % 10);
    while (count)
        *end++ = digits[--count];
    return end;
}

static void write_line(cli_output *output, const char *line, char *end)
{
    *end++ = '\n';
    cli_write(output, line, (size_t)(end - line));
}

/* A space would end a name, a # start a comment and a backslash join lines. No name has an =. */
static void write_name(cli_output *output, const char *keyword, const char *name)
{
    cli_print(output, "%s ", keyword);
    for (; *name; name++)
        cli_print(output, strchr(" #\\", *name) ? "=%02X" : "%c", *name);
    cli_print(output, "\n");
}

/* ---- Geometry ---- */

typedef struct obj_entry {
    float values[6]; /* a position and its colour, or a normal */
    uint32_t vertex;
} obj_entry;

static int compare_entries(const void *a, const void *b)
{
    const float *left = ((const obj_entry *)a)->values, *right = ((const obj_entry *)b)->values;
    for (int i = 0; i < 6; i++)
        if (left[i] != right[i])
            return left[i] < right[i] ? -1 : 1;
    return 0;
}

/* Moves a door's position or normal into place. An open door is turned a quarter clockwise. */
static void place_triple(const model_object *object, const float given[3], cm_point origin,
                         float placed[3])
{
    bool turned = object->door && !object->door->closed;
    placed[0] = (float)(origin.x + (turned ? -given[2] : given[0])); /* never -0 */
    placed[1] = (float)(origin.y + given[1]);
    placed[2] = (float)(origin.z + (turned ? given[0] : given[2]));
}

static void write_entry(cli_output *output, const float values[6], bool normal)
{
    char line[8 * CLI_NUMBER_SIZE] = "vn", *end = line;
    if (normal) {
        end = put_numbers(end + 2, values[0], values[1], values[2]);
    } else {
        end += snprintf(line, sizeof line, "v %.9g %.9g %.9g", values[0], values[1], values[2]);
        end = put_colour(end, values + 3);
    }
    write_line(output, line, end);
}

/* Writes each different position, or normal, once. Gives the number of every vertex's line. */
static uint64_t *write_distinct(obj_writer *writer, const model_object *object, bool normals)
{
    const cm_mesh *mesh = object->mesh;
    obj_entry *list = cli_allocate(mesh->vertex_count, sizeof *list);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const cm_mesh_vertex *vertex = &mesh->vertices[i];
        list[i].vertex = i;
        place_triple(object, normals ? vertex->normal : vertex->position,
                     normals ? (cm_point){0} : mesh->origin, list[i].values);
        if (!normals)
            memcpy(list[i].values + 3, vertex->colour, 3 * sizeof *vertex->colour);
    }
    qsort(list, mesh->vertex_count, sizeof *list, compare_entries);
    uint64_t *numbers = cli_allocate(mesh->vertex_count, sizeof *numbers);
    uint64_t *count = normals ? &writer->normals : &writer->positions;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        if (i == 0 || compare_entries(&list[i - 1], &list[i])) {
            write_entry(writer->output, list[i].values, normals);
            ++*count;
        }
        numbers[list[i].vertex] = *count;
    }
    free(list);
    return numbers;
}

static void write_face(cli_output *output, const uint32_t corners[3], const uint64_t *positions,
                       const uint64_t *normals)
{
    char line[8 * CLI_NUMBER_SIZE] = "f", *end = line + 1;
    for (int i = 0; i < 3; i++) {
        *end++ = ' ';
        end = put_count(end, positions[corners[i]]);
        *end++ = '/';
        *end++ = '/';
        end = put_count(end, normals[corners[i]]);
    }
    write_line(output, line, end);
}

static void write_object(obj_writer *writer, mesh_model *model, const model_object *object)
{
    const cm_mesh *mesh = object->mesh;
    write_name(writer->output, "o", object->name);
    uint64_t *positions = write_distinct(writer, object, false);
    uint64_t *normals = write_distinct(writer, object, true);
    for (const cm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        write_name(writer->output, "usemtl",
                   model->palette[model_add_material(model, mesh, part)].name);
        for (size_t i = 0; i < part->count; i += 3)
            write_face(writer->output, mesh->indices + part->first + i, positions, normals);
    }
    free(positions);
    free(normals);
}

/* ---- Materials ---- */

/* NAME.mtl for NAME.obj, and otherwise NULL. */
static char *library_path(const char *path)
{
    const char *suffix = path ? strrchr(path, '.') : NULL;
    if (!suffix || strcasecmp(suffix, ".obj") != 0)
        return NULL;
    size_t size = strlen(path) + 1;
    char *library = cli_allocate(size, 1);
    snprintf(library, size, "%.*s.mtl", (int)(suffix - path), path);
    return library;
}

static void name_library(cli_output *output, const char *path)
{
    const char *name = cli_base_name(path);
    if (strpbrk(name, "\n\r"))
        cli_fail("an OBJ file cannot name materials whose file's name has a line break");
    cli_print(output, "mtllib %s\n", name);
}

static void write_material(cli_output *output, const model_material *material)
{
    char line[4 * CLI_NUMBER_SIZE] = "Kd";
    write_name(output, "newmtl", material->name);
    write_line(output, line, put_colour(line + 2, material->colour));
    cli_print(output, "d %.5f\nillum 1\n", material->colour[3]);
}

void write_obj(mesh_model *model, const cli_arguments *arguments)
{
    obj_writer writer = {cli_open_answer(arguments), 0, 0};
    char *path = library_path(arguments->output_path);
    cli_output *library = cli_open_beside("the .mtl file", path, CLI_UNCHECKED, arguments, false);
    cli_print(writer.output, "# colmap: metres, with x east, y up and z south\n");
    if (library)
        name_library(writer.output, path);
    for (size_t storey = 0; storey <= model->parting_count; storey++)
        for (model_object object = {.storey = storey}; model_next(model, &object);)
            write_object(&writer, model, &object);
    if (library) {
        for (size_t i = 0; i < model->material_count; i++)
            write_material(library, &model->palette[i]);
        cli_flush(writer.output);
        cli_close(library);
    }
    cli_close(writer.output);
    free(path);
}
