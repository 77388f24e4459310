/* The two forms of Final Fantasy Tactics terrain: the game's block, and JSON. */
#include "fft.h"

#include <string.h>

enum {
    HEADER_SIZE = 2,
    TILE_SIZE = 8,
    BLOCK_SIZE = HEADER_SIZE + FFT_LEVELS * FFT_SLOTS * TILE_SIZE
};

static void set_size(const char *name, size_t width, size_t rows, fft_terrain *terrain)
{
    if (!width || !rows || width > FFT_SLOTS / rows)
        cli_fail("%s: the terrain is %zux%zu, but must have 1 to %d tiles", name, width, rows,
                 FFT_SLOTS);
    terrain->width = (int32_t)width;
    terrain->rows = (int32_t)rows;
}

static fft_tile unpack_tile(const uint8_t *bytes)
{
    return (fft_tile){
        .surface = bytes[0] & 0x3F,
        .height = bytes[2],
        .rise = bytes[3] & 0x1F,
        .depth = bytes[3] >> 5,
        .slope = bytes[4],
        .thickness = bytes[5] & 0x1F,
        .unselectable = bytes[6] & 1,
        .impassable = bytes[6] & 2,
        .pass_through_only = bytes[6] & 0x80,
        .has_hints = bytes[0] >> 6 || bytes[1] || bytes[5] >> 5 || bytes[6] & 0x7C || bytes[7],
    };
}

static void read_block(const import_job *job, fft_terrain *terrain)
{
    const uint8_t *bytes = (const uint8_t *)job->input.bytes;
    if (job->input.size != BLOCK_SIZE)
        cli_fail("%s: it ends at byte %zu, but a terrain block has %d", job->name, job->input.size,
                 BLOCK_SIZE);
    set_size(job->name, bytes[0], bytes[1], terrain);
    for (size_t level = 0; level < FFT_LEVELS; level++)
        for (size_t slot = 0; slot < FFT_SLOTS; slot++)
            terrain->tiles[level][slot] =
                unpack_tile(bytes + HEADER_SIZE + (level * FFT_SLOTS + slot) * TILE_SIZE);
}

static uint8_t byte_member(json_node tile, const char *key, int most)
{
    return (uint8_t)node_integer(node_member(tile, key), 0, most);
}

static void check_place(json_node given, size_t place)
{
    if (given.value && node_real(given) != (double)place)
        node_fail(given, "is %g, but the tile is listed at %zu", node_real(given), place);
}

static fft_tile read_tile(json_node tile, size_t x, size_t y)
{
    fft_tile read = {0};
    check_place(node_member(node_required(tile), "x"), x);
    check_place(node_member(tile, "y"), y);
    read.surface = byte_member(tile, "surface_type_numeric", FFT_SURFACES - 1);
    read.height = byte_member(tile, "height", UINT8_MAX);
    read.rise = byte_member(tile, "slope_height", 31);
    read.depth = byte_member(tile, "depth", 7);
    read.slope = byte_member(tile, "slope_type_numeric", UINT8_MAX);
    read.unselectable = node_truth(node_member(tile, "no_cursor"));
    read.impassable = node_truth(node_member(tile, "no_walk"));
    json_node passed = node_member(tile, "pass_through_only");
    read.pass_through_only = passed.value && node_truth(passed);
    return read;
}

static void read_level(json_node level, size_t width, size_t rows, fft_tile *tiles)
{
    if (node_count(level) != rows)
        node_fail(level, "has %zu rows, but the terrain has %zu", node_count(level), rows);
    for (size_t y = 0; y < rows; y++) {
        json_node row = node_item(level, y);
        if (node_count(row) != width)
            node_fail(row, "has %zu tiles, but the terrain is %zu wide", node_count(row), width);
        for (size_t x = 0; x < width; x++)
            tiles[y * width + x] = read_tile(node_item(row, x), x, y);
    }
}

/* Writers disagree on which of `width` and `height` is the length of a row. */
static void read_json(const import_job *job, fft_terrain *terrain)
{
    json_node root = terrain->document = node_parse(job->name, &job->input);
    json_node lower = node_required(node_member(root, "lower"));
    size_t width = (size_t)node_integer(node_member(root, "width"), 1, FFT_SLOTS);
    size_t rows = (size_t)node_integer(node_member(root, "height"), 1, FFT_SLOTS);
    if (node_count(lower) == width && node_count(node_item(lower, 0)) == rows) {
        width = rows;
        rows = node_count(lower);
    }
    set_size(job->name, width, rows, terrain);
    read_level(lower, width, rows, terrain->tiles[0]);
    read_level(node_required(node_member(root, "upper")), width, rows, terrain->tiles[1]);
}

/* JSON has a byte order mark, which is no size for a block, or no NUL. */
void fft_read(const import_job *job, fft_terrain *terrain)
{
    const char *text = job->input.bytes;
    bool marked = !strncmp(text, "\xEF\xBB", 2) || !strncmp(text, "\xFF\xFE", 2) ||
                  !strncmp(text, "\xFE\xFF", 2);
    bool braced = text[strspn(text, " \t\r\n")] == '{';
    bool plain = strlen(text) == job->input.size && (braced || job->input.size != BLOCK_SIZE);
    (marked || plain ? read_json : read_block)(job, terrain);
}
