/* The units of an ESRI grid, from the .prj file beside it. That holds well-known text (WKT 1,
 * ESRI's dialect of it, or WKT 2), or ArcInfo's lines of KEY VALUE. */
#include "elevation.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define BLANKS " \t\r\n"
#define US_FOOT (1200.0 / 3937) /* metres */

/* Whether the text's first word is, in any letter case, among `words`, which spaces part. */
static bool is_one_of(const char *text, const char *words)
{
    size_t wanted = strcspn(text, "[](),/" BLANKS);
    for (size_t length; *words; words += length + (words[length] == ' '))
        if ((length = strcspn(words, " ")) == wanted && !strncasecmp(text, words, length))
            return true;
    return false;
}

/* ---- Well-known text ---- */

/* What a unit measures, in the node that holds it. */
typedef enum wkt_scope {
    OUTSIDE, /* in no system yet */
    GEOGRAPHIC,
    PLANAR,
    VERTICAL,
    IGNORED /* a datum, a parameter, the system that a projection starts from, and the like */
} wkt_scope;

typedef struct wkt_reader {
    const char *path, *text, *at;
    grid_units units;
} wkt_reader;

static _Noreturn void refuse(const wkt_reader *in, const char *cause)
{
    cli_fail("%s: bad WKT at byte %td: %s", in->path, in->at - in->text, cause);
}

/* Steps over quoted text. A doubled quote reads as two texts, which does no harm. */
static void skip_quoted(wkt_reader *in)
{
    while (*(in->at += strspn(in->at, BLANKS)) == '"') {
        in->at += 1 + strcspn(in->at + 1, "\"");
        in->at += *in->at == '"';
    }
}

/* The number after a unit's name: metres or radians to the unit. */
static double read_factor(wkt_reader *in)
{
    skip_quoted(in);
    double factor = *in->at == ',' ? strtod(in->at + 1, NULL) : 0;
    if (!(factor > 0 && isfinite(factor)))
        refuse(in, "a unit needs a name and a size above 0");
    return factor;
}

static void read_unit(wkt_reader *in, const char *keyword, wkt_scope scope)
{
    double factor = read_factor(in);
    if (scope == VERTICAL || is_one_of(keyword, "LINUNIT"))
        in->units.vertical = factor;
    else if (scope == GEOGRAPHIC)
        in->units.degrees = factor * (180 / M_PI);
    else
        in->units.metres = factor;
}

static wkt_scope scope_within(wkt_reader *in, const char *keyword, wkt_scope outer)
{
    if (outer == IGNORED)
        return IGNORED;
    if (is_one_of(keyword, "VERTCS VERT_CS VERTCRS VERTICALCRS"))
        return VERTICAL;
    if (is_one_of(keyword, "AXIS")) {
        skip_quoted(in);
        return is_one_of(in->at + strspn(in->at, "," BLANKS), "up") ? VERTICAL : outer;
    }
    if (outer != OUTSIDE)
        return IGNORED;
    if (is_one_of(keyword, "GEOGCS GEOGCRS GEOGRAPHICCRS GEODCRS GEODETICCRS"))
        return GEOGRAPHIC;
    if (is_one_of(keyword, "PROJCS PROJCRS PROJECTEDCRS LOCAL_CS ENGCRS ENGINEERINGCRS"))
        return PLANAR;
    return is_one_of(keyword, "COMPD_CS COMPOUNDCRS BOUNDCRS SOURCECRS") ? OUTSIDE : IGNORED;
}

/* Reads up to the bracket that closes a node or, at depth 0, to the end. */
static void read_nodes(wkt_reader *in, wkt_scope scope, int depth)
{
    if (depth > IMPORT_MAX_DEPTH)
        refuse(in, "nested deeper than the limit of 64 levels");
    for (skip_quoted(in); *in->at; skip_quoted(in)) {
        const char *keyword = in->at;
        in->at += strcspn(in->at, "[](),\"");
        if (!*in->at || *in->at == '"')
            continue;
        char mark = *in->at++;
        if (strchr("])", mark) && depth)
            return;
        if (!strchr("[(", mark))
            continue;
        if (scope != OUTSIDE && scope != IGNORED &&
            is_one_of(keyword, "UNIT LENGTHUNIT ANGLEUNIT LINUNIT"))
            read_unit(in, keyword, scope);
        read_nodes(in, scope_within(in, keyword, scope), depth + 1);
    }
    if (depth)
        refuse(in, "the file is cut short");
}

static grid_units read_wkt(const char *path, const char *text)
{
    wkt_reader in = {path, text, .at = text};
    read_nodes(&in, OUTSIDE, 0);
    return in.units;
}

/* ---- ArcInfo ---- */

/* What follows `key` on the line that it begins; "" if there is none. */
static const char *setting(const char *text, const char *key)
{
    for (; *(text += strspn(text, BLANKS)); text += strcspn(text, "\r\n"))
        if (is_one_of(text, key))
            return text + strlen(key) + strspn(text + strlen(key), " \t");
    return "";
}

/* 0 if it is unknown. A number gives the units in a metre. */
static double metres_in(const char *unit)
{
    if (is_one_of(unit, "METERS METER METRES METRE"))
        return 1;
    if (is_one_of(unit, "FEET FOOT"))
        return US_FOOT;
    double count = isdigit((unsigned char)*unit) ? strtod(unit, NULL) : 0;
    return isnormal(count) ? 1 / count : 0;
}

static grid_units read_arcinfo(const char *text)
{
    const char *unit = setting(text, "Units");
    grid_units units = {.vertical = metres_in(setting(text, "Zunits"))};
    if (!is_one_of(setting(text, "Projection"), "GEOGRAPHIC"))
        units.metres = *unit ? metres_in(unit) : 1;
    else if (is_one_of(unit, "RADIANS"))
        units.degrees = 180 / M_PI;
    else
        units.degrees = is_one_of(unit, "DS") ? 1.0 / 3600 : is_one_of(unit, "DM") ? 1.0 / 60 : 1;
    return units;
}

/* ---- The file ---- */

static size_t without_extension(const char *path, size_t length)
{
    for (size_t at = length; at && path[at - 1] != '/'; at--)
        if (path[at - 1] == '.')
            return at - 1;
    return length;
}

/* NULL if there is none. The caller frees the result. */
static char *find_prj(const char *grid)
{
    static const char *const extensions[] = {".prj", ".PRJ", ".Prj", ".prj.gz", ".PRJ.gz", NULL};
    size_t stem = without_extension(grid, strlen(grid));
    if (!strcasecmp(grid + stem, ".gz"))
        stem = without_extension(grid, stem);
    size_t size = stem + sizeof ".prj.gz";
    char *path = cli_allocate(size, 1);
    struct stat status;
    for (const char *const *extension = extensions; *extension; extension++) {
        snprintf(path, size, "%.*s%s", (int)stem, grid, *extension);
        if (!stat(path, &status) && S_ISREG(status.st_mode))
            return path;
    }
    free(path);
    return NULL;
}

grid_units read_grid_units(const import_job *job)
{
    char *path = job->path ? find_prj(job->path) : NULL;
    if (!path)
        return (grid_units){0};
    cm_buffer file = cli_read_text(path);
    const char *text = import_utf8(path, &file);
    grid_units units = isalpha((unsigned char)*setting(text, "Projection")) ? read_arcinfo(text)
                                                                            : read_wkt(path, text);
    if (units.metres == 0 && units.degrees == 0)
        cli_say("%s: found no unit of length or angle in it", path);
    cm_buffer_free(&file);
    free(path);
    return units;
}
