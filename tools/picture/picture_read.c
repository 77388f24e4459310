/* Reads PNG, JPEG and WebP, with libpng, libjpeg and libwebp. Colour profiles are ignored. */
#include "picture.h"

#include <stdio.h> /* before jpeglib.h, which needs it */

#include <jpeglib.h>

#include <jerror.h> /* after it */
#include <png.h>
#include <string.h>
#include <webp/decode.h>

typedef struct picture_input {
    const char *name, *format;
    const uint8_t *bytes; /* those not yet read */
    size_t size;
    bool header_only;
    cm_image image;
} picture_input;

static _Noreturn void refuse(const picture_input *in, const char *cause)
{
    cli_fail("%s: cannot read this %s picture: %s", in->name, in->format, cause);
}

/* Takes the size from the header. Gives false if the pixels are not wanted. */
static bool make_room(picture_input *in, uint32_t width, uint32_t height, size_t channels)
{
    if ((uint64_t)width * height > PICTURE_MAX_PIXELS)
        cli_fail("%s: a picture of %ux%u pixels is too large: the most is as many as %dx%d",
                 in->name, width, height, CM_MAX_IMAGE_SIDE, CM_MAX_IMAGE_SIDE);
    in->image = (cm_image){(int32_t)width, (int32_t)height, NULL};
    if (!in->header_only)
        in->image.pixels = cli_allocate((size_t)width * height, channels);
    return !in->header_only;
}

/* Turns four bytes to a pixel into three, in place. */
static void lay_over_white(cm_image *image)
{
    uint8_t *pixels = image->pixels;
    for (size_t n = 0; n < (size_t)image->width * (size_t)image->height; n++) {
        unsigned alpha = pixels[4 * n + 3];
        for (size_t c = 0; c < 3; c++)
            pixels[3 * n + c] = (uint8_t)(255 - ((255U - pixels[4 * n + c]) * alpha + 127) / 255);
    }
}

static void png_failed(png_structp png, png_const_charp cause)
{
    refuse(png_get_error_ptr(png), cause);
}

static void png_remarked(png_structp png, png_const_charp remark)
{
    (void)png;
    (void)remark;
}

static void png_supply(png_structp png, png_bytep bytes, size_t size)
{
    picture_input *in = png_get_io_ptr(png);
    if (size > in->size)
        refuse(in, "the file is cut short");
    memcpy(bytes, in->bytes, size);
    in->bytes += size;
    in->size -= size;
}

static void read_png_pixels(png_structp png, png_infop info, cm_image *image)
{
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < (size_t)image->height; row++)
            png_read_row(png, image->pixels + row * 4 * (size_t)image->width, NULL);
    lay_over_white(image);
}

static void read_png(picture_input *in)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, in, png_failed, png_remarked);
    png_infop info = png_create_info_struct(png);
    if (!info)
        cli_fail("out of memory");
    png_set_read_fn(png, in, png_supply);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    if (make_room(in, png_get_image_width(png, info), png_get_image_height(png, info), 4))
        read_png_pixels(png, info, &in->image);
    png_destroy_read_struct(&png, &info, NULL);
}

static void jpeg_failed(j_common_ptr jpeg)
{
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    refuse(jpeg->client_data, cause);
}

/* libjpeg only warns of a file that ends early, and makes up the rest. */
static void jpeg_remarked(j_common_ptr jpeg, int level)
{
    if (level < 0 && jpeg->err->msg_code == JWRN_JPEG_EOF)
        refuse(jpeg->client_data, "the file is cut short");
}

static void read_jpeg(picture_input *in)
{
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = in};
    errors.error_exit = jpeg_failed;
    errors.emit_message = jpeg_remarked;
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, in->bytes, in->size);
    jpeg_read_header(&jpeg, TRUE);
    if (make_room(in, jpeg.image_width, jpeg.image_height, 3)) {
        if (jpeg.out_color_space == JCS_CMYK)
            refuse(in, "it is in CMYK; save it as RGB");
        jpeg.out_color_space = JCS_RGB;
        jpeg.dct_method = JDCT_ISLOW; /* the same on every machine */
        jpeg_start_decompress(&jpeg);
        while (jpeg.output_scanline < jpeg.output_height) {
            JSAMPROW row = in->image.pixels + (size_t)jpeg.output_scanline * 3 * jpeg.output_width;
            jpeg_read_scanlines(&jpeg, &row, 1);
        }
    }
    jpeg_destroy_decompress(&jpeg);
}

static void read_webp(picture_input *in)
{
    WebPBitstreamFeatures header;
    if (WebPGetFeatures(in->bytes, in->size, &header) != VP8_STATUS_OK)
        refuse(in, "its header is damaged or cut short");
    if (!make_room(in, (uint32_t)header.width, (uint32_t)header.height, 4))
        return;
    if (header.has_animation)
        refuse(in, "it is animated; save one frame of it");
    size_t room = 4 * (size_t)header.width * (size_t)header.height;
    if (!WebPDecodeRGBAInto(in->bytes, in->size, in->image.pixels, room, 4 * header.width))
        refuse(in, "the file is damaged or cut short");
    lay_over_white(&in->image);
}

static cm_image decode(const char *name, const void *bytes, size_t size, bool header_only)
{
    picture_input in = {.name = name, .bytes = bytes, .size = size, .header_only = header_only};
    switch (cli_picture_format(bytes, size)) {
    case CLI_PNG:
        in.format = "PNG";
        read_png(&in);
        break;
    case CLI_JPEG:
        in.format = "JPEG";
        read_jpeg(&in);
        break;
    case CLI_WEBP:
        in.format = "WebP";
        read_webp(&in);
        break;
    default:
        cli_fail("%s: not a PNG, JPEG or WebP picture (cm-import --image-out saves a battle map's)",
                 name);
    }
    return in.image;
}

cm_image picture_read(const char *name, const void *bytes, size_t size)
{
    return decode(name, bytes, size, false);
}

cm_image picture_read_size(const char *name, const void *bytes, size_t size)
{
    return decode(name, bytes, size, true);
}
