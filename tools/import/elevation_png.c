/* Heights from a grey PNG picture. */
#include "elevation.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    GREY_TOLERANCE = 2 /* levels of 255, as dithering and colour conversion leave */
};

typedef struct png_input {
    const import_job *job;
    size_t used;
} png_input;

typedef struct pixel_format {
    size_t channels;
    bool wide;
    png_colorp palette; /* NULL unless the pixels are indices */
    png_bytep alphas;   /* of the palette's first entries */
    int colours, alpha_count;
} pixel_format;

typedef struct rgb_pixel {
    int red, green, blue;
    bool clear;
} rgb_pixel;

static void refuse(png_structp png, png_const_charp cause)
{
    const png_input *in = png_get_error_ptr(png);
    cli_fail("%s: bad PNG at byte %zu: %s", in->job->name, in->used, cause);
}

static void mention(png_structp png, png_const_charp remark)
{
    const png_input *in = png_get_error_ptr(png);
    cli_say("%s: %s", in->job->name, remark);
}

static void supply_bytes(png_structp png, png_bytep bytes, size_t size)
{
    png_input *in = png_get_io_ptr(png);
    if (size > in->job->input.size - in->used) {
        in->used = in->job->input.size;
        png_error(png, "the file is cut short");
    }
    memcpy(bytes, in->job->input.bytes + in->used, size);
    in->used += size;
}

/* Samples are taken as stored, so chunks about gamma and colour are passed over. */
static void read_header(png_structp png, png_infop info, png_input *in)
{
    png_set_read_fn(png, in, supply_bytes);
    png_set_benign_errors(png, 1);
    png_set_check_for_invalid_index(png, 0); /* it would only warn; take_samples refuses */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
}

/* Gives palette indices of a byte, or grey or RGB pixels of 8 or 16 bits, perhaps with alpha. */
static png_bytep read_pixels(png_structp png, png_infop info)
{
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE)
        png_set_packing(png);
    else
        png_set_expand(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t rows = png_get_image_height(png, info), stride = png_get_rowbytes(png, info);
    png_bytep pixels = cli_allocate(rows, stride);
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < rows; row++)
            png_read_row(png, pixels + row * stride, NULL);
    png_read_end(png, NULL);
    return pixels;
}

static pixel_format format_of(png_structp png, png_infop info)
{
    pixel_format format = {png_get_channels(png, info), .wide = png_get_bit_depth(png, info) == 16};
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
        png_get_PLTE(png, info, &format.palette, &format.colours);
        png_get_tRNS(png, info, &format.alphas, &format.alpha_count, NULL);
    }
    return format;
}

static rgb_pixel look_up(const pixel_format *format, int index)
{
    png_color colour = format->palette[index];
    return (rgb_pixel){colour.red, colour.green, colour.blue,
                       index < format->alpha_count && !format->alphas[index]};
}

static rgb_pixel unpack_pixel(const pixel_format *format, png_const_bytep bytes)
{
    int value[4] = {0};
    for (size_t n = 0; n < format->channels; n++)
        value[n] = format->wide ? png_get_uint_16(bytes + 2 * n) : bytes[n];
    size_t step = format->channels >= 3;
    return (rgb_pixel){value[0], value[step], value[2 * step],
                       format->channels % 2 == 0 && !value[format->channels - 1]};
}

/* The median of the channels, or -1 for a colour. */
static int grey_level(rgb_pixel pixel, int tolerance)
{
    int least = pixel.red < pixel.green ? pixel.red : pixel.green;
    int most = pixel.red + pixel.green - least;
    if (pixel.blue < most - tolerance || pixel.blue > least + tolerance || most - least > tolerance)
        return -1;
    return pixel.blue < least ? least : pixel.blue > most ? most : pixel.blue;
}

static _Noreturn void refuse_pixel(const char *name, const elevation *land, size_t index,
                                   const char *cause)
{
    cli_fail("%s: the pixel at %zu,%zu %s", name, index % (size_t)land->width,
             index / (size_t)land->width, cause);
}

static void take_samples(const char *name, png_const_bytep bytes, const pixel_format *format,
                         const elevation *land)
{
    for (size_t i = 0; i < elevation_count(land); i++, bytes += format->channels << format->wide) {
        if (format->palette && *bytes >= format->colours)
            refuse_pixel(name, land, i, "has an index past the end of the palette");
        rgb_pixel pixel = format->palette ? look_up(format, *bytes) : unpack_pixel(format, bytes);
        int level = grey_level(pixel, GREY_TOLERANCE * (format->wide ? UINT16_MAX / UINT8_MAX : 1));
        if (level < 0 && !pixel.clear)
            refuse_pixel(name, land, i, "is in colour, but a heightmap must be grey");
        land->samples[i] = pixel.clear ? NAN : (float)level;
    }
}

elevation read_png_elevation(const import_job *job)
{
    png_input in = {job, 0};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &in, refuse, mention);
    png_infop info = png_create_info_struct(png);
    if (!info)
        cli_fail("out of memory");
    read_header(png, info, &in);
    elevation land =
        elevation_new(job, png_get_image_width(png, info), png_get_image_height(png, info));
    png_bytep pixels = read_pixels(png, info);
    pixel_format format = format_of(png, info);
    take_samples(job->name, pixels, &format, &land);
    free(pixels);
    png_destroy_read_struct(&png, &info, NULL);
    return land;
}
