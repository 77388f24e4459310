#include "gen/heightmap_source.h"

#include "base/buffered_out.h"
#include "base/number.h"
#include "base/words.h"

#define VOID_MARK "-"
#define SEPARATORS " \t\r\n,;#"

typedef struct heightmap_parser {
    const char *start, *at, *end;
    const char *name;
    size_t line;
    cm_error *error;
} heightmap_parser;

typedef VEC(float) sample_list;

#define fail_in(parser, ...)                              \
    (error_set((parser)->error, CM_INVALID, __VA_ARGS__), \
     error_prefix((parser)->error, "%s:%zu: ", (parser)->name, (parser)->line), CM_INVALID)

/* Steps over spaces and a comment, to a word or the end of the line. */
static void skip_spaces(heightmap_parser *parser)
{
    parser->at += strspn(parser->at, " \t");
    if (*parser->at == '#')
        parser->at += strcspn(parser->at, "\r\n");
}

static bool skip_line_end(heightmap_parser *parser)
{
    skip_spaces(parser);
    if (*parser->at != '\r' && *parser->at != '\n')
        return false;
    parser->at += strncmp(parser->at, "\r\n", 2) == 0 ? 2 : 1;
    parser->line++;
    return true;
}

static void skip_blanks(heightmap_parser *parser)
{
    while (skip_line_end(parser))
        continue;
}

/* Otherwise it is some other file, which may be private, and is not to be quoted. */
static bool is_mostly_numbers(const char *text)
{
    size_t words = 0, numbers = 0;
    for (; *(text += strspn(text, SEPARATORS)); words++) {
        size_t length = strcspn(text, SEPARATORS);
        numbers += strspn(text, "0123456789+-.eE\"") == length;
        text += length;
    }
    return 2 * numbers >= words;
}

static cm_status fail_sample(const heightmap_parser *parser, const char *word)
{
    if (!is_mostly_numbers(parser->start))
        return fail(parser->error, CM_INVALID,
                    "%s is not text of rows of numbers, nor a PGM picture", parser->name);
    return fail_in(parser, "expected a number, or " VOID_MARK " for a void, but found '%s'", word);
}

static cm_status read_sample(heightmap_parser *parser, float *sample)
{
    char word[64];
    double value = NAN;
    size_t length = strcspn(parser->at, SEPARATORS);
    size_t quoted = length >= 2 && parser->at[0] == '"' && parser->at[length - 1] == '"';
    (void)snprintf(word, sizeof word, "%.*s", (int)MIN(length - 2 * quoted, sizeof word),
                   parser->at + quoted);
    if (strcmp(word, VOID_MARK) != 0 &&
        (length >= sizeof word || !parse_real(word, &value) || isinf((float)value)))
        return fail_sample(parser, word);
    parser->at += length;
    *sample = (float)value;
    return CM_OK;
}

/* ---- Rows of numbers ---- */

/* A row keeps to one separator, so that a decimal comma cannot pass for one. */
static cm_status skip_separator(heightmap_parser *parser, char *usual)
{
    skip_spaces(parser);
    if (strchr("\r\n", *parser->at))
        return CM_OK;
    char found = ' ';
    if (strchr(",;", *parser->at))
        found = *parser->at++;
    if (*usual && found != *usual)
        return fail_in(parser,
                       "numbers are parted by both '%c' and '%c'; keep to one, and write decimals "
                       "with a point",
                       *usual, found);
    *usual = found;
    skip_spaces(parser);
    return CM_OK;
}

static cm_status read_row(heightmap_parser *parser, sample_list *list)
{
    for (char separator = 0; !strchr("\r\n", *parser->at);) {
        if (!vec_reserve(list, 1))
            return fail_memory(parser->error);
        TRY(read_sample(parser, &list->items[list->count++]));
        TRY(skip_separator(parser, &separator));
    }
    return CM_OK;
}

static cm_status read_rows(heightmap_parser *parser, sample_list *list, float_grid *grid)
{
    for (skip_blanks(parser); *parser->at; skip_blanks(parser)) {
        size_t before = list->count;
        TRY(read_row(parser, list));
        size_t length = list->count - before;
        if (length > CM_MAX_SIDE || ++grid->height > CM_MAX_SIDE)
            return fail_in(parser, "a side of a heightmap is %d samples at most", CM_MAX_SIDE);
        if (before && length != (size_t)grid->width)
            return fail_in(parser, "this row has %zu numbers, but the first has %d", length,
                           grid->width);
        grid->width = (int32_t)length;
    }
    return CM_OK;
}

/* ---- PGM ---- */

/* Gives the width, height and greatest value. */
static cm_status read_picture_header(heightmap_parser *parser, int32_t header[3])
{
    parser->at += 2;
    for (int i = 0; i < 3; i++) {
        float value = 0;
        skip_blanks(parser);
        if (read_sample(parser, &value) != CM_OK || !(value >= 1 && value <= 65535) ||
            value != floorf(value))
            return fail_in(
                parser, "a PGM begins with its width, height and greatest value, each 1 to 65535");
        header[i] = (int32_t)value;
    }
    return CM_OK;
}

static cm_status read_raw_samples(const heightmap_parser *parser, const float_grid *grid, bool wide,
                                  sample_list *list)
{
    size_t count = grid_count(grid), left = (size_t)(parser->end - parser->at);
    if (left < 1 + (count << wide))
        return fail(parser->error, CM_INVALID, "%s is cut short: it should have %dx%d samples",
                    parser->name, grid->width, grid->height);
    if (left > 1 + (count << wide) + strlen("\r\n"))
        return fail(parser->error, CM_INVALID, "%s goes on after its %dx%d samples", parser->name,
                    grid->width, grid->height);
    if (!vec_reserve(list, count))
        return fail_memory(parser->error);
    /* One byte of white space ends the header, or two if it was written on Windows. */
    bool crlf = left == 2 + (count << wide) && strncmp(parser->at, "\r\n", 2) == 0;
    const uint8_t *bytes = (const uint8_t *)parser->at + 1 + crlf;
    for (size_t i = 0; i < count; i++)
        list->items[list->count++] =
            (float)(wide ? bytes[2 * i] << 8 | bytes[2 * i + 1] : bytes[i]);
    return CM_OK;
}

static cm_status read_plain_samples(heightmap_parser *parser, const float_grid *grid,
                                    sample_list *list)
{
    for (skip_blanks(parser); *parser->at; skip_blanks(parser))
        TRY(read_row(parser, list));
    if (list->count != grid_count(grid))
        return fail(parser->error, CM_INVALID, "%s has %zu samples, but %dx%d needs %zu",
                    parser->name, list->count, grid->width, grid->height, grid_count(grid));
    return CM_OK;
}

static cm_status read_picture(heightmap_parser *parser, sample_list *list, float_grid *grid)
{
    bool raw = parser->at[1] == '5';
    int32_t header[3];
    TRY(read_picture_header(parser, header));
    grid->width = header[0];
    grid->height = header[1];
    TRY(raw ? read_raw_samples(parser, grid, header[2] > UINT8_MAX, list)
            : read_plain_samples(parser, grid, list));
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] > (float)header[2])
            return fail(parser->error, CM_INVALID,
                        "%s: the sample at %zu,%zu is %s, but the header allows %d at most",
                        parser->name, i % (size_t)grid->width, i / (size_t)grid->width,
                        FLOAT(list->items[i]), header[2]);
    return CM_OK;
}

/* ---- Either ---- */

static bool is_picture(const char *text)
{
    return strncmp(text, "P2", 2) == 0 || strncmp(text, "P5", 2) == 0;
}

/* A NUL follows the text. */
static cm_status read_samples(heightmap_parser *parser, sample_list *list, float_grid *grid)
{
    parser->at += byte_order_mark(parser->at, (size_t)(parser->end - parser->at));
    if (strncmp(parser->at, "P5", 2) != 0 && parser->at + strlen(parser->at) < parser->end)
        return fail(parser->error, CM_INVALID, "%s is not text in UTF-8", parser->name);
    TRY((is_picture(parser->at) ? read_picture : read_rows)(parser, list, grid));
    return list->count ? CM_OK : fail(parser->error, CM_INVALID, "%s has no heights", parser->name);
}

cm_status cm_heights_parse(const void *bytes, size_t size, const char *name, cm_heights **heights,
                           cm_error *error)
{
    char *text = cm_calloc(size + 1, 1);
    sample_list list = {0};
    float_grid grid = {0};
    *heights = NULL;
    if (!text)
        return fail_memory(error);
    if (size)
        memcpy(text, bytes, size);
    heightmap_parser parser = {text, text, text + size, name ? name : "heights", 1, error};
    cm_status status = read_samples(&parser, &list, &grid);
    if (status == CM_OK && !(*heights = cm_malloc(sizeof **heights)))
        status = fail_memory(error);
    if (*heights)
        **heights = (cm_heights){grid.width, grid.height, list.items, 0};
    else
        cm_free(list.items);
    cm_free(text);
    return status;
}

void cm_heights_free(cm_heights *heights)
{
    if (heights)
        cm_free((void *)heights->samples);
    cm_free(heights);
}

/* As rows of numbers or, for a picture, as a plain PGM. */
static cm_status keep_samples(cm_recipe *recipe, const char *name, const cm_heights *heights,
                              bool picture, cm_error *error)
{
    cm_buffer text = {0};
    out out;
    out_start(&out, cm_buffer_sink(&text));
    if (picture)
        out_format(&out, "P2 %d %d %d\n", heights->width, heights->height, UINT16_MAX);
    const float *sample = heights->samples;
    for (int32_t z = 0; z < heights->height; z++)
        for (int32_t x = 1; x <= heights->width; x++, sample++) {
            out_text(&out, isfinite(*sample) ? FLOAT(*sample) : VOID_MARK);
            out_char(&out, x < heights->width ? ' ' : '\n');
        }
    cm_status status = out_finish(&out, error);
    if (status == CM_OK)
        status = recipe_keep_file(recipe, name, &text, error);
    cm_buffer_free(&text);
    return status;
}

/* The map stores what is kept, so that is the samples alone, and no comment or other text. */
static cm_status fetch(cm_recipe *recipe, const char *name, cm_error *error)
{
    cm_buffer file = {0};
    cm_heights *heights = NULL;
    cm_status status = recipe_read_file(recipe, name, &file, error);
    if (status == CM_OK && file.size > 4 && memcmp(file.bytes, "\x89PNG", 4) == 0)
        status = fail(error, CM_INVALID, "%s is a PNG: save it as a PGM picture", name);
    if (status == CM_OK)
        status = cm_heights_parse(file.bytes, file.size, name, &heights, error);
    if (status == CM_OK)
        status =
            keep_samples(recipe, name, heights,
                         is_picture(file.bytes + byte_order_mark(file.bytes, file.size)), error);
    cm_heights_free(heights);
    cm_buffer_free(&file);
    return status;
}

cm_status heightmap_read(cm_recipe *recipe, const char *name, double no_data, heightmap *samples,
                         cm_error *error)
{
    if (!recipe_find_file(recipe, name))
        TRY(fetch(recipe, name, error));
    const char *text = recipe_find_file(recipe, name);
    heightmap_parser parser = {text, text, text + strlen(text), name, 1, error};
    sample_list list = {0};
    samples->is_picture = is_picture(text);
    cm_status status = read_samples(&parser, &list, &samples->grid);
    if (status == CM_OK)
        samples->grid.values = arena_copy(&recipe->arena, list.items, list.count * sizeof(float));
    cm_free(list.items);
    TRY(status);
    if (!samples->grid.values)
        return fail_memory(error);
    for (size_t i = 0; i < list.count; i++)
        if (samples->grid.values[i] == (float)no_data)
            samples->grid.values[i] = NAN;
    grid_extremes(&samples->grid, &samples->least, &samples->most);
    return samples->least <= samples->most ? CM_OK
                                           : fail(error, CM_INVALID, "%s has no heights", name);
}

cm_status heightmap_keep(cm_recipe *recipe, const cm_heights *heights, cm_error *error)
{
    if (MIN(heights->width, heights->height) < 1 ||
        MAX(heights->width, heights->height) > CM_MAX_SIDE)
        return fail(error, CM_LIMIT, "a side of a heightmap is 1 to %d samples, not %dx%d",
                    CM_MAX_SIDE, heights->width, heights->height);
    if (heights->cell != 0) {
        number_text cell = real_text(heights->cell);
        TRY(recipe_keep_file(recipe, GIVEN_CELL, &(cm_buffer){cell.text, strlen(cell.text), 0},
                             error));
    }
    return keep_samples(recipe, GIVEN_HEIGHTS, heights, false, error);
}

/* ---- Onto the land ---- */

typedef struct resampling {
    const heightmap *samples;
    double base, gain;
    const float_grid *corners;
} resampling;

/* Between the centres of four samples, leaving out the voids. NAN if there is nothing else. */
static double bilinear(const float_grid *samples, double u, double v)
{
    double west = floor(u), north = floor(v), sum = 0, total = 0;
    for (int n = 0; n < 4; n++) {
        float sample = grid_near(samples, (int32_t)west + n % 2, (int32_t)north + n / 2);
        double weight = (n % 2 ? u - west : 1 - (u - west)) * (n / 2 ? v - north : 1 - (v - north));
        if (!isnan(sample)) {
            sum += weight * sample;
            total += weight;
        }
    }
    return total > 0 ? sum / total : NAN;
}

static void resample_row(const land *land, void *context, int32_t z)
{
    const resampling *job = context;
    const float_grid *samples = &job->samples->grid;
    double across = (double)samples->width / land->width,
           down = (double)samples->height / land->height;
    double inset = land->terrace > 0 ? 0.5 : 0; /* a terrace takes the sample at its centre */
    for (int32_t x = 0; x <= land->width; x++) {
        double sample = bilinear(samples, (x + inset) * across - 0.5, (z + inset) * down - 0.5);
        double above = isnan(sample) ? 0 : sample - job->samples->least;
        *grid_at(job->corners, x, z) = (float)(job->base + above * job->gain);
        if (land_contains(land, x, z) &&
            isnan(grid_near(samples, (int32_t)((x + 0.5) * across), (int32_t)((z + 0.5) * down))))
            land_at(land, x, z)->use = USE_VOID;
    }
}

void heightmap_resample(const land *land, const heightmap *samples, double base, double height,
                        const float_grid *corners)
{
    double range = (double)samples->most - samples->least;
    resampling job = {samples, base, range > 0 ? height / range : 0, corners};
    land_parallel_for(land, corners->height, resample_row, &job);
}
