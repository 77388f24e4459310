#include "gen/heightmap.h"

#include "base/number.h"
#include "base/out.h"
#include "base/words.h"
#include "gen/recipe.h"

#include <math.h>
#include <stdlib.h>

#define VOID_MARK "-"
#define SEPARATORS " \t\r\n,;#"

typedef struct cursor {
    const char *start, *at, *end;
    const char *name;
    size_t line;
    cm_error *error;
} cursor;

typedef VEC(float) sample_list;

#define fail_in(cursor, ...)                              \
    (error_set((cursor)->error, CM_INVALID, __VA_ARGS__), \
     error_prefix((cursor)->error, "%s:%zu: ", (cursor)->name, (cursor)->line), CM_INVALID)

/* Steps over spaces and a comment, to a word or the end of the line. */
static void skip_spaces(cursor *cursor)
{
    cursor->at += strspn(cursor->at, " \t");
    if (*cursor->at == '#')
        cursor->at += strcspn(cursor->at, "\r\n");
}

static bool skip_line_end(cursor *cursor)
{
    skip_spaces(cursor);
    if (*cursor->at != '\r' && *cursor->at != '\n')
        return false;
    cursor->at += strncmp(cursor->at, "\r\n", 2) == 0 ? 2 : 1;
    cursor->line++;
    return true;
}

static void skip_blanks(cursor *cursor)
{
    while (skip_line_end(cursor))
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

static cm_status fail_sample(const cursor *cursor, const char *word)
{
    if (!is_mostly_numbers(cursor->start))
        return fail(cursor->error, CM_INVALID,
                    "%s is not text of rows of numbers, nor a PGM picture", cursor->name);
    return fail_in(cursor, "expected a number, or " VOID_MARK " for a void, but found '%s'", word);
}

static cm_status read_sample(cursor *cursor, float *sample)
{
    char word[64];
    double value = NAN;
    size_t length = strcspn(cursor->at, SEPARATORS);
    size_t quoted = length >= 2 && cursor->at[0] == '"' && cursor->at[length - 1] == '"';
    (void)snprintf(word, sizeof word, "%.*s", (int)MIN(length - 2 * quoted, sizeof word),
                   cursor->at + quoted);
    if (strcmp(word, VOID_MARK) != 0 &&
        (length >= sizeof word || !parse_real(word, &value) || isinf((float)value)))
        return fail_sample(cursor, word);
    cursor->at += length;
    *sample = (float)value;
    return CM_OK;
}

/* ---- Rows of numbers ---- */

/* A row keeps to one separator, so that a decimal comma cannot pass for one. */
static cm_status skip_separator(cursor *cursor, char *usual)
{
    skip_spaces(cursor);
    if (strchr("\r\n", *cursor->at))
        return CM_OK;
    char found = ' ';
    if (strchr(",;", *cursor->at))
        found = *cursor->at++;
    if (*usual && found != *usual)
        return fail_in(cursor,
                       "numbers are parted by both '%c' and '%c'; keep to one, and write decimals "
                       "with a point",
                       *usual, found);
    *usual = found;
    skip_spaces(cursor);
    return CM_OK;
}

static cm_status read_row(cursor *cursor, sample_list *list)
{
    for (char separator = 0; !strchr("\r\n", *cursor->at);) {
        if (!vec_reserve(list, 1))
            return fail_memory(cursor->error);
        TRY(read_sample(cursor, &list->items[list->count++]));
        TRY(skip_separator(cursor, &separator));
    }
    return CM_OK;
}

static cm_status read_rows(cursor *cursor, sample_list *list, grid *grid)
{
    for (skip_blanks(cursor); *cursor->at; skip_blanks(cursor)) {
        size_t before = list->count;
        TRY(read_row(cursor, list));
        size_t length = list->count - before;
        if (length > CM_MAX_SIDE || ++grid->height > CM_MAX_SIDE)
            return fail_in(cursor, "a side of a heightmap is %d samples at most", CM_MAX_SIDE);
        if (before && length != (size_t)grid->width)
            return fail_in(cursor, "this row has %zu numbers, but the first has %d", length,
                           grid->width);
        grid->width = (int32_t)length;
    }
    return CM_OK;
}

/* ---- PGM ---- */

/* Gives the width, height and greatest value. */
static cm_status read_picture_header(cursor *cursor, int32_t header[3])
{
    cursor->at += 2;
    for (int i = 0; i < 3; i++) {
        float value = 0;
        skip_blanks(cursor);
        if (read_sample(cursor, &value) != CM_OK || !(value >= 1 && value <= 65535) ||
            value != floorf(value))
            return fail_in(
                cursor, "a PGM begins with its width, height and greatest value, each 1 to 65535");
        header[i] = (int32_t)value;
    }
    return CM_OK;
}

static cm_status read_raw_samples(const cursor *cursor, const grid *grid, bool wide,
                                  sample_list *list)
{
    size_t count = grid_count(grid), left = (size_t)(cursor->end - cursor->at);
    if (left < 1 + (count << wide))
        return fail(cursor->error, CM_INVALID, "%s is cut short: it should have %dx%d samples",
                    cursor->name, grid->width, grid->height);
    if (left > 1 + (count << wide) + strlen("\r\n"))
        return fail(cursor->error, CM_INVALID, "%s goes on after its %dx%d samples", cursor->name,
                    grid->width, grid->height);
    if (!vec_reserve(list, count))
        return fail_memory(cursor->error);
    /* One byte of white space ends the header, or two if it was written on Windows. */
    bool crlf = left == 2 + (count << wide) && strncmp(cursor->at, "\r\n", 2) == 0;
    const uint8_t *bytes = (const uint8_t *)cursor->at + 1 + crlf;
    for (size_t i = 0; i < count; i++)
        list->items[list->count++] =
            (float)(wide ? bytes[2 * i] << 8 | bytes[2 * i + 1] : bytes[i]);
    return CM_OK;
}

static cm_status read_plain_samples(cursor *cursor, const grid *grid, sample_list *list)
{
    for (skip_blanks(cursor); *cursor->at; skip_blanks(cursor))
        TRY(read_row(cursor, list));
    if (list->count != grid_count(grid))
        return fail(cursor->error, CM_INVALID, "%s has %zu samples, but %dx%d needs %zu",
                    cursor->name, list->count, grid->width, grid->height, grid_count(grid));
    return CM_OK;
}

static cm_status read_picture(cursor *cursor, sample_list *list, grid *grid)
{
    bool raw = cursor->at[1] == '5';
    int32_t header[3];
    TRY(read_picture_header(cursor, header));
    grid->width = header[0];
    grid->height = header[1];
    TRY(raw ? read_raw_samples(cursor, grid, header[2] > UINT8_MAX, list)
            : read_plain_samples(cursor, grid, list));
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] > (float)header[2])
            return fail(cursor->error, CM_INVALID,
                        "%s: the sample at %zu,%zu is %s, but the header allows %d at most",
                        cursor->name, i % (size_t)grid->width, i / (size_t)grid->width,
                        FLOAT(list->items[i]), header[2]);
    return CM_OK;
}

/* ---- Either ---- */

static bool is_picture(const char *text)
{
    return strncmp(text, "P2", 2) == 0 || strncmp(text, "P5", 2) == 0;
}

/* A NUL follows the text. */
static cm_status read_samples(cursor *cursor, sample_list *list, grid *grid)
{
    cursor->at += byte_order_mark(cursor->at, (size_t)(cursor->end - cursor->at));
    if (strncmp(cursor->at, "P5", 2) != 0 && cursor->at + strlen(cursor->at) < cursor->end)
        return fail(cursor->error, CM_INVALID, "%s is not text in UTF-8", cursor->name);
    TRY((is_picture(cursor->at) ? read_picture : read_rows)(cursor, list, grid));
    return list->count ? CM_OK : fail(cursor->error, CM_INVALID, "%s has no heights", cursor->name);
}

cm_status cm_heights_parse(const void *bytes, size_t size, const char *name, cm_heights **heights,
                           cm_error *error)
{
    char *text = calloc(size + 1, 1);
    sample_list list = {0};
    grid grid = {0};
    *heights = NULL;
    if (!text)
        return fail_memory(error);
    cursor cursor = {text,        size ? memcpy(text, bytes, size) : text,
                     text + size, name ? name : "heights",
                     1,           error};
    cm_status status = read_samples(&cursor, &list, &grid);
    if (status == CM_OK && !(*heights = malloc(sizeof **heights)))
        status = fail_memory(error);
    if (*heights)
        **heights = (cm_heights){grid.width, grid.height, list.items, 0};
    else
        free(list.items);
    free(text);
    return status;
}

void cm_heights_free(cm_heights *heights)
{
    if (heights)
        free((void *)heights->samples);
    free(heights);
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

static cm_status adopt(cm_recipe *recipe, const cursor *cursor, const sample_list *list,
                       double no_data, heightmap *samples)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == (float)no_data)
            list->items[i] = NAN;
    samples->grid.values = list->items;
    grid_extremes(&samples->grid, &samples->least, &samples->most);
    if (samples->least > samples->most)
        return fail(cursor->error, CM_INVALID, "%s has no heights", cursor->name);
    samples->grid.values = arena_copy(&recipe->arena, list->items, list->count * sizeof(float));
    return samples->grid.values ? CM_OK : fail_memory(cursor->error);
}

cm_status heightmap_read(cm_recipe *recipe, const char *name, double no_data, heightmap *samples,
                         cm_error *error)
{
    if (!recipe_find_file(recipe, name))
        TRY(fetch(recipe, name, error));
    const char *text = recipe_find_file(recipe, name);
    cursor cursor = {text, text, text + strlen(text), name, 1, error};
    sample_list list = {0};
    samples->is_picture = is_picture(text);
    cm_status status = read_samples(&cursor, &list, &samples->grid);
    if (status == CM_OK)
        status = adopt(recipe, &cursor, &list, no_data, samples);
    free(list.items);
    return status;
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

typedef struct spreading {
    const heightmap *samples;
    double base, gain;
    const grid *corners;
} spreading;

/* Between the centres of four samples, leaving out the voids. NAN if there is nothing else. */
static double blend(const grid *samples, double u, double v)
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

static void spread_row(const land *land, void *context, int32_t z)
{
    const spreading *spreading = context;
    const grid *samples = &spreading->samples->grid;
    double across = (double)samples->width / land->width,
           down = (double)samples->height / land->height;
    double inset = land->terrace > 0 ? 0.5 : 0; /* a terrace takes the sample at its centre */
    for (int32_t x = 0; x <= land->width; x++) {
        double sample = blend(samples, (x + inset) * across - 0.5, (z + inset) * down - 0.5);
        double above = isnan(sample) ? 0 : sample - spreading->samples->least;
        *grid_at(spreading->corners, x, z) = (float)(spreading->base + above * spreading->gain);
        if (land_contains(land, x, z) &&
            isnan(grid_near(samples, (int32_t)((x + 0.5) * across), (int32_t)((z + 0.5) * down))))
            land_plot(land, x, z)->use = USE_VOID;
    }
}

void heightmap_spread(const land *land, const heightmap *samples, double base, double height,
                      const grid *corners)
{
    double range = (double)samples->most - samples->least;
    spreading spreading = {samples, base, range > 0 ? height / range : 0, corners};
    land_share(land, corners->height, spread_row, &spreading);
}
