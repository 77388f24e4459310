/* Reads a storey's plan, which is drawn in glyphs, as runs of equal ones. An error names the
 * glyph's own line and column, or the mistake in YAML that lost a row. */
#include "base/words.h"
#include "stamp/template_syntax.h"

/* ---- Where a row stands in the file ---- */

typedef struct source_row {
    const char *text;
    size_t size; /* bytes */
    uint32_t line, column;
} source_row;

static cm_status index_lines(template_parser *parser)
{
    template_file *file = parser->file;
    if (file->line_starts.count > 0)
        return CM_OK;
    for (size_t i = 0; i < file->text.size; i++)
        if ((i == 0 || file->text.bytes[i - 1] == '\n') && !vec_push(&file->line_starts, i))
            return fail_memory(parser->reader.error);
    return CM_OK;
}

static source_row source_line(const template_file *file, uint32_t line)
{
    if (line == 0 || line > file->line_starts.count)
        return (source_row){.text = ""};
    const char *text = file->text.bytes + file->line_starts.items[line - 1];
    return (source_row){text, strcspn(text, "\r\n"), line, 1};
}

/* YAML drops a block's indentation, so it is measured from the file. */
static source_row locate_row(const template_file *file, const node *text, uint32_t index,
                             source_row found)
{
    found.line = text->line + (text->block ? 1 + index : 0);
    found.column = text->column + text->quoted;
    if (text->block) {
        source_row source = source_line(file, found.line);
        found.column = source.size > found.size ? (uint32_t)(source.size - found.size) + 1 : 1;
    }
    return found;
}

/* Without a |, YAML joins the lines with spaces, which would pass for one long row. */
static bool was_folded(const template_file *file, const node *text)
{
    if (!text->block)
        return !text->quoted && strchr(text->text, ' ');
    source_row header = source_line(file, text->line);
    return text->column > 0 && text->column <= header.size && header.text[text->column - 1] == '>';
}

/* ---- Plans ---- */

/* Adds the glyph that begins `rest`, `east` columns into the storey's latest row. */
static cm_status add_glyph(template_parser *parser, const storey_spec *storey,
                           const source_row *rest, int32_t east)
{
    template_file *file = parser->file;
    uint32_t code;
    int length = (int)utf8_next(rest->text, &code);
    size_t index = keymap_get(&file->legend, code);
    if (code == '\t')
        return fail_at(&parser->reader, rest, "a plan cannot hold a tab; use spaces");
    if (index == KEYMAP_ABSENT)
        return fail_at(&parser->reader, rest, "the glyph '%.*s' is not in the legend%s", length,
                       rest->text,
                       code == '#' ? " (without quotes, # begins a comment there)" : "");
    if (east >= CM_MAX_SIDE || storey->rows >= CM_MAX_SIDE)
        return fail_at(&parser->reader, rest, "the plan passes the limit of %d columns a side",
                       CM_MAX_SIDE);

    cm_region cell = {storey->at.x + east, storey->at.z + storey->rows, 1, 1};
    file->frame = region_union(file->frame, cell);
    const legend_entry *meaning = &file->glyphs.items[index];
    if (east > 0 && file->runs.count > 0 && meaning->thing_count == 0) {
        glyph_run *last = &file->runs.items[file->runs.count - 1];
        if (last->glyph == index && last->y == storey->y && last->line == rest->line &&
            last->region.z == cell.z && last->region.x + last->region.width == cell.x) {
            last->region.width++;
            return CM_OK;
        }
    }
    TRY(add_weight(parser, storey->plan, MAX(meaning->layer_count + meaning->thing_count, 1)));
    glyph_run run = {index, cell, storey->y, rest->line, rest->column};
    return vec_push(&file->runs, run) ? CM_OK : fail_memory(parser->reader.error);
}

static cm_status parse_row(template_parser *parser, storey_spec *storey, source_row rest)
{
    const char *end = rest.text + rest.size;
    while (end > rest.text && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    for (int32_t east = 0; rest.text < end; east++, rest.column++) {
        uint32_t code;
        size_t length = utf8_next(rest.text, &code);
        if (length == 0)
            return fail_at(&parser->reader, &rest, "the plan is not UTF-8");
        if (code != ' ')
            TRY(add_glyph(parser, storey, &rest, east));
        rest.text += length;
    }
    storey->rows++;
    return CM_OK;
}

/* Whether a line that YAML took for a comment is indented, and all walls and other glyphs. */
static bool looks_like_row(const template_file *file, source_row line)
{
    size_t at = strspn(line.text, " "), glyphs = 0;
    if (at == 0 || line.text[at] != '#')
        return false;
    for (size_t length; at < line.size; at += length) {
        uint32_t code;
        length = utf8_next(line.text + at, &code);
        if (length == 0 || (code != ' ' && keymap_get(&file->legend, code) == KEYMAP_ABSENT))
            return false;
        glyphs += code != ' ';
    }
    return glyphs > 1;
}

/* A block ends at the first line that is indented less than its first. If that begins with #, YAML
 * drops it and those like it without a word. */
static cm_status check_block_end(template_parser *parser, const node *text, uint32_t rows)
{
    source_row next = source_line(parser->file, text->line + 1 + (text->text[0] ? rows : 0));
    if (!text->block || !looks_like_row(parser->file, next))
        return CM_OK;
    next.column += (uint32_t)strspn(next.text, " ");
    return fail_at(&parser->reader, &next,
                   "this row is indented too little, so YAML takes it for a comment (indent every "
                   "row past 'plan'; if the first begins with spaces, write 'plan: |2')");
}

/* With no | after `plan:`, YAML takes the rows that begin with # for comments. */
static bool lacks_bar(const template_file *file, const node *text)
{
    return !text->quoted && !text->block &&
           (looks_like_row(file, source_line(file, text->line + 1)) ||
            (text->line > 1 && looks_like_row(file, source_line(file, text->line - 1))));
}

static cm_status parse_rows(template_parser *parser, storey_spec *storey, const node *text)
{
    if (text->kind != NODE_SCALAR || was_folded(parser->file, text) ||
        lacks_bar(parser->file, text))
        return fail_at(&parser->reader, text, HOW_TO_PLAN);
    /* An alias repeats a whole plan for the price of one node. */
    TRY(add_weight(parser, text, strlen(text->text) / 16));
    const char *next = text->text;
    uint32_t index = 0;
    do {
        source_row found = {.text = next, .size = strcspn(next, "\n")};
        TRY(parse_row(parser, storey, locate_row(parser->file, text, index++, found)));
        next += found.size + (next[found.size] == '\n');
    } while (*next);
    return check_block_end(parser, text, index);
}

cm_status parse_plan(template_parser *parser, storey_spec *storey)
{
    TRY(index_lines(parser));
    for (size_t i = 0; i < item_count(storey->plan); i++)
        TRY(parse_rows(parser, storey, item_at(storey->plan, i)));
    return CM_OK;
}
