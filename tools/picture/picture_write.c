/* Writes a picture as PNG. */
#include "picture.h"

#include <png.h>

#define METRES_PER_INCH 0.0254

static void refuse(png_structp png, png_const_charp cause)
{
    (void)png;
    cli_fail("cannot write the picture: %s", cause);
}

static void encode(const cm_image *image, double pixels_per_inch, png_rw_ptr put, void *context)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, refuse, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info)
        cli_fail("out of memory");
    png_set_write_fn(png, context, put, NULL);
    png_set_filter(png, 0, PNG_FILTER_SUB);
    png_set_compression_level(png, 2);
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height, 8,
                 PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_uint_32 per_metre = (png_uint_32)(pixels_per_inch / METRES_PER_INCH + 0.5);
    if (per_metre)
        png_set_pHYs(png, info, per_metre, per_metre, PNG_RESOLUTION_METER);
    png_write_info(png, info);
    for (size_t row = 0; row < (size_t)image->height; row++)
        png_write_row(png, image->pixels + row * 3 * (size_t)image->width);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
}

static void put_in_output(png_structp png, png_bytep bytes, size_t size)
{
    cli_write(png_get_io_ptr(png), bytes, size);
}

static void put_in_buffer(png_structp png, png_bytep bytes, size_t size)
{
    cli_append(png_get_io_ptr(png), bytes, size);
}

void picture_write_png(const cm_image *image, double pixels_per_inch, cli_output *output)
{
    encode(image, pixels_per_inch, put_in_output, output);
}

void picture_append_png(const cm_image *image, double pixels_per_inch, cm_buffer *buffer)
{
    encode(image, pixels_per_inch, put_in_buffer, buffer);
}
