/* The file of --image: a picture, or a Universal VTT file that holds one. */
#include "export.h"

#include <math.h>
#include <string.h>

/* Replaces the text with its picture. */
static void unpack(const char *name, export_picture *picture)
{
    cm_buffer text = picture->bytes;
    size_t mark = text.size >= 3 && !memcmp(text.bytes, "\xEF\xBB\xBF", 3) ? 3 : 0;
    picture->original =
        text.size ? json_loadb(text.bytes + mark, text.size - mark, JSON_DECODE_INT_AS_REAL, NULL)
                  : NULL;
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

export_picture read_artwork(const export_job *job)
{
    const char *name = cli_input_name(job->image);
    const cm_header *size = cm_map_header(job->map);
    export_picture picture = {.bytes = cli_read_text(job->image)};
    if (picture_format(picture.bytes.bytes, picture.bytes.size) == CLI_UNCHECKED)
        unpack(name, &picture);
    cm_image image = picture_read_size(name, picture.bytes.bytes, picture.bytes.size);
    picture.scale = (double)image.width / size->width;
    if (fabs(picture.scale * size->height - image.height) > fmax(1, image.height / 200.0))
        cli_say("%s: a picture of %dx%d is not the shape of the %dx%d map, and will be stretched",
                name, image.width, image.height, size->width, size->height);
    return picture;
}
