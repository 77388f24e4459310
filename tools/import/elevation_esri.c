/* Heights from an ESRI ASCII grid: lines of KEY VALUE, then the samples from the north-west. */
#include "elevation.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define METRES_IN_A_DEGREE 111195.0 /* of latitude, on a sphere of the Earth's mean radius */
#define BLANKS " \t\r\n\v\f"
#define LEAST_SENTINEL 1e38 /* the ends of a float's range or a double's, however rounded */

enum {
    MANY_SAMPLES = 8
};

typedef enum esri_key {
    NCOLS,
    NROWS,
    XLLCORNER,
    YLLCORNER,
    XLLCENTER,
    YLLCENTER,
    CELLSIZE,
    DX,
    DY,
    NODATA,
    KEYS
} esri_key;

static const char *const key_names[KEYS] = {
    "ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
    "yllcenter", "cellsize", "dx",        "dy",        "NODATA_value",
};

typedef struct esri_header {
    double value[KEYS];
    bool has[KEYS];
} esri_header;

typedef struct esri_reader {
    const char *name, *at; /* `at` is the next word */
    size_t line;
    bool has_commas;
} esri_reader;

static void skip_blanks(esri_reader *in)
{
    for (; isspace((unsigned char)*in->at); in->at++)
        in->line += *in->at == '\n' || (*in->at == '\r' && in->at[1] != '\n');
}

static size_t word_length(const esri_reader *in)
{
    return strcspn(in->at, BLANKS);
}

static _Noreturn void expected(const esri_reader *in, const char *wanted)
{
    size_t length = word_length(in);
    if (!length)
        cli_fail("%s:%zu: expected %s, but the file ends", in->name, in->line, wanted);
    cli_fail("%s:%zu: expected %s, but found '%.*s'", in->name, in->line, wanted,
             length < 40 ? (int)length : 40, in->at);
}

/* Voids as GRASS and R spell them, and as old Microsoft C prints a NaN or an infinity. */
static bool spells_void(const char *word)
{
    return !strcasecmp(word, "null") || !strcmp(word, "NA") ||
           !strncmp(word + (*word == '-'), "1.#", 3);
}

/* Reads a word that strtod does not take whole. False if it is no number. */
static bool read_odd_number(esri_reader *in, double *value)
{
    char word[512] = "", *end; /* room for a double's range, with no exponent */
    if (word_length(in) >= sizeof word)
        return false;
    char *comma = strchr(memcpy(word, in->at, word_length(in)), ',');
    if (comma)
        *comma = '.';
    in->has_commas |= comma != NULL;
    *value = strtod(word, &end);
    if (spells_void(word))
        *value = NAN;
    return spells_void(word) || (end > word && !*end);
}

/* It may be nan, for a void, and if `boundless` it may be past a float's range. */
static double read_number(esri_reader *in, bool boundless)
{
    char *end;
    double value = strtod(in->at, &end);
    bool plain = end > in->at && (!*end || isspace((unsigned char)*end));
    if ((!plain && !read_odd_number(in, &value)) || (!boundless && isinf((float)value)))
        expected(in, "a number such as 2.5");
    in->at = plain ? end : in->at + word_length(in);
    skip_blanks(in);
    return value;
}

/* KEYS if the next word is none. */
static esri_key next_key(const esri_reader *in)
{
    size_t length = word_length(in);
    esri_key found = NCOLS;
    while (found < KEYS && (length != strlen(key_names[found]) ||
                            strncasecmp(in->at, key_names[found], length) != 0))
        found++;
    return found;
}

static void read_setting(esri_reader *in, esri_key key, esri_header *header)
{
    size_t line = in->line;
    if (header->has[key])
        cli_fail("%s:%zu: %s is given twice", in->name, line, key_names[key]);
    in->at += word_length(in);
    skip_blanks(in);
    double value = header->value[key] = read_number(in, key == NODATA);
    header->has[key] = true;
    if (key != NODATA && isnan(value))
        cli_fail("%s:%zu: %s must be a number", in->name, line, key_names[key]);
    if (key <= NROWS && !(value >= 1 && value <= CM_MAX_SIDE && value == floor(value)))
        cli_fail("%s:%zu: %s must be a whole number from 1 to %d", in->name, line, key_names[key],
                 CM_MAX_SIDE);
    if (key >= CELLSIZE && key <= DY && !(value > 0))
        cli_fail("%s:%zu: %s must be above 0", in->name, line, key_names[key]);
}

static esri_header read_header(esri_reader *in)
{
    esri_header header = {0};
    skip_blanks(in);
    for (esri_key key; (key = next_key(in)) != KEYS;)
        read_setting(in, key, &header);
    if (!header.has[NCOLS])
        cli_fail("%s:%zu: expected a PNG, a PGM or an ESRI grid's ncols", in->name, in->line);
    if (!header.has[NROWS])
        expected(in, "nrows");
    if (!header.has[CELLSIZE] && !(header.has[DX] && header.has[DY]))
        expected(in, "cellsize");
    return header;
}

/* ---- Units ---- */

/* The size of a cell, and the grid's south-west corner, in the file's unit. */
typedef struct esri_placement {
    double across, down, west, south;
} esri_placement;

static esri_placement placement_of(const esri_header *header)
{
    const double *value = header->value;
    esri_placement at = {value[header->has[CELLSIZE] ? CELLSIZE : DX],
                         value[header->has[CELLSIZE] ? CELLSIZE : DY], value[XLLCORNER],
                         value[YLLCORNER]};
    if (header->has[XLLCENTER])
        at.west = value[XLLCENTER] - at.across / 2;
    if (header->has[YLLCENTER])
        at.south = value[YLLCENTER] - at.down / 2;
    return at;
}

/* A grid with no place on the Earth has its first cell at the origin. */
static bool is_placed(esri_placement at)
{
    return fabs(at.west) > 0.75 * at.across || fabs(at.south) > 0.75 * at.down;
}

/* For a grid with no .prj. Degrees are small, and lie on the globe. */
static grid_units guess_units(const char *name, esri_placement at)
{
    if (at.down >= (is_placed(at) ? 0.5 : 0.01) || fabs(at.west) > 360.5 || fabs(at.south) > 90.5)
        return (grid_units){.metres = 1};
    cli_say("%s: took the cell size, %g, for degrees; --cell gives it in metres", name, at.down);
    return (grid_units){.degrees = 1};
}

/* The spacing of the rows, in metres. */
static double cell_of(const char *name, esri_placement at, double rows, grid_units units)
{
    if (units.metres == 0 && units.degrees == 0)
        units = guess_units(name, at);
    double across = at.across * units.metres, down = at.down * units.metres;
    if (units.degrees > 0) {
        double metres = units.degrees * METRES_IN_A_DEGREE;
        double latitude = (at.south + at.down * rows / 2) * units.degrees;
        /* The cosine reaches only a message, so it cannot change the map's bytes. */
        across = at.across * metres * cos(latitude * M_PI / 180);
        down = round(at.down * metres * 1000) / 1000;
    }
    if (down < LEAST_CELL || down > MOST_CELL)
        cli_fail("%s: a cell of %g m is not from %g to %g m: give --cell", name, down, LEAST_CELL,
                 MOST_CELL);
    if (fabs(across - down) > down / 100)
        cli_say("%s: cells are %.4g m from west to east, but became squares of %.4g m", name,
                across, down);
    return down;
}

/* Few .prj files name the unit of height. A survey in feet measures its heights in feet too. */
static double unit_of_height(const char *name, grid_units units)
{
    if (units.vertical > 0)
        return units.vertical;
    if (units.metres == 0 || units.metres >= 1)
        return 1;
    cli_say("%s: took heights to be in the cells' unit, %g m; if they are metres, give "
            "--height-scale 1",
            name, units.metres);
    return units.metres;
}

/* ---- Samples ---- */

static bool is_void(const esri_header *header, double sample)
{
    if (header->has[NODATA])
        return (float)sample == (float)header->value[NODATA];
    return sample == -9999 || sample == -32768;
}

static void read_samples(esri_reader *in, const esri_header *header, const elevation *land)
{
    /* Writers round such a value in one way for the header and in another for the samples. */
    bool sentinels = !header->has[NODATA] || !(fabs(header->value[NODATA]) < LEAST_SENTINEL);
    for (size_t i = 0; i < elevation_count(land); i++) {
        if (!*in->at)
            cli_fail("%s:%zu: the grid ends after %zu samples, but %dx%d needs %zu", in->name,
                     in->line, i, land->width, land->height, elevation_count(land));
        double sample = read_number(in, sentinels);
        bool empty = (sentinels && fabs(sample) >= LEAST_SENTINEL) || is_void(header, sample);
        land->samples[i] = empty ? NAN : (float)sample;
    }
    if (*in->at && *in->at != '\x1A') /* DOS ends a file with Ctrl-Z */
        cli_fail("%s:%zu: the grid goes on after its %dx%d samples", in->name, in->line,
                 land->width, land->height);
}

/* For a file with no final line end, which may have been cut inside its last sample. That shows if
 * the sample is shorter than all of many others, or has fewer decimals. */
static void check_last_sample(esri_reader in, const elevation *land)
{
    size_t count = elevation_count(land), least_length = SIZE_MAX, least_decimals = SIZE_MAX;
    bool shorter = false;
    for (size_t i = 0; i < count; i++) {
        skip_blanks(&in);
        size_t length = word_length(&in), decimals = length - strcspn(in.at, ".," BLANKS);
        in.at += length;
        if (isnan(land->samples[i])) {
            shorter = false;
            continue;
        }
        shorter = least_length < SIZE_MAX && (length < least_length || decimals < least_decimals);
        least_length = length < least_length ? length : least_length;
        least_decimals = decimals < least_decimals ? decimals : least_decimals;
    }
    if (shorter && count > MANY_SAMPLES)
        cli_fail("%s:%zu: the last sample seems to be cut short; if it is whole, end its line",
                 in.name, in.line);
    cli_say("%s:%zu: the last line has no end, so its last sample may be cut short", in.name,
            in.line);
}

elevation read_esri_elevation(const import_job *job, double cell, double unit)
{
    esri_reader in = {job->name, import_utf8(job->name, &job->input), .line = 1};
    size_t length = strlen(job->input.bytes);
    if (length < job->input.size)
        cli_fail("%s: not a PNG, a PGM or an ESRI grid in ASCII: byte %zu is NUL", job->name,
                 length);
    esri_header header = read_header(&in);
    elevation land = elevation_new(job, (int64_t)header.value[NCOLS], (int64_t)header.value[NROWS]);
    esri_reader first_sample = in;
    read_samples(&in, &header, &land);
    if (!*in.at && !isspace((unsigned char)in.at[-1]))
        check_last_sample(first_sample, &land);
    if (in.has_commas)
        cli_say("%s: took commas for decimal points", job->name);
    esri_placement at = placement_of(&header);
    grid_units units = cell > 0 && unit > 0 ? (grid_units){0} : read_grid_units(job);
    land.cell = cell > 0 ? cell : cell_of(job->name, at, land.height, units);
    land.unit = unit > 0 ? unit : unit_of_height(job->name, units);
    if (is_placed(at))
        cli_say("%s: dropped the grid's position on the Earth", job->name);
    return land;
}
