/* The file of --image: a picture, or a Universal VTT file that holds one. */
#include "export.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Replaces the text with its picture. */
static void unpack(const char *name, export_picture *picture)
{
    cm_buffer text = picture->bytes;
    size_t mark = text.size >= 3 && !memcmp(text.bytes, "\xEF\xBB\xBF", 3) ? 3 : 0;
    const char *start = text.size ? text.bytes + mark : "";
    json_error_t fault;
    picture->original = json_loadb(start, text.size - mark, JSON_DECODE_INT_AS_REAL, &fault);
    if (!picture->original && *start == '{')
        cli_fail("%s:%d:%d: bad JSON", name, fault.line, fault.column);
    if (!json_object_get(picture->original, "resolution"))
        cli_fail("%s: this is not a PNG, JPEG or WebP picture, or a Universal VTT file", name);
    const json_t *image = json_object_get(picture->original, "image");
    if (!json_string_length(image))
        cli_fail("%s: this battle map has no artwork", name);
    size_t bad = cli_from_base64(json_string_value(image), &picture->bytes);
    if (bad)
        cli_fail("%s: image: bad base64 at character %zu", name, bad);
    json_object_del(picture->original, "image");
    cm_buffer_free(&text);
}

static double coordinate(const json_t *pair, const char *axis)
{
    const json_t *value = json_object_get(pair, axis);
    double real =
        json_is_string(value) ? strtod(json_string_value(value), NULL) : json_number_value(value);
    return fabs(real) < 1e9 ? real : 0;
}

/* A battle map may end part of the way through its last columns. `squares` may be NULL. */
static cm_vertex size_shown(const export_job *job, const json_t *squares, int32_t subdivision)
{
    cm_vertex whole = {cm_map_header(job->map)->width, cm_map_header(job->map)->height};
    cm_vertex own = {coordinate(squares, "x") * subdivision,
                     coordinate(squares, "y") * subdivision};
    if (ceil(own.x - RUN_ROUNDING) == whole.x && ceil(own.z - RUN_ROUNDING) == whole.z)
        return (cm_vertex){fmax(own.x, 1), fmax(own.z, 1)};
    if (squares)
        cli_say("%s: this battle map has %gx%g squares, but the map has %gx%g",
                cli_input_name(job->image), own.x / subdivision, own.z / subdivision,
                whole.x / subdivision, whole.z / subdivision);
    return whole;
}

/* It is written afresh, so that nothing else in the file comes with it. */
static void mask_artwork(const export_job *job, const char *name, export_picture *picture)
{
    cm_image image = picture_read(name, picture->bytes.bytes, picture->bytes.size);
    mask_unseen(job, &image, picture->size, INFINITY);
    cm_buffer_free(&picture->bytes);
    picture_append_png(&image, 0, &picture->bytes);
    free(image.pixels);
}

export_picture read_artwork(const export_job *job, int32_t subdivision)
{
    const char *name = cli_input_name(job->image);
    const cm_header *size = cm_map_header(job->map);
    export_picture picture = {.bytes = cli_read_text(job->image)};
    if (cli_picture_format(picture.bytes.bytes, picture.bytes.size) == CLI_UNCHECKED)
        unpack(name, &picture);
    cm_image image = picture_read_size(name, picture.bytes.bytes, picture.bytes.size);
    const json_t *resolution = json_object_get(picture.original, "resolution");
    picture.size = size_shown(job, json_object_get(resolution, "map_size"), subdivision);
    picture.scale = image.width / picture.size.x;
    if (fabs(picture.scale * picture.size.z - image.height) > fmax(1, image.height / 200.0))
        cli_say("%s: a picture of %dx%d is not the shape of the %dx%d map, and will be stretched",
                name, image.width, image.height, size->width, size->height);
    if (cm_map_viewer(job->map))
        mask_artwork(job, name, &picture);
    return picture;
}
