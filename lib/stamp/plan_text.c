#include "stamp/plan_text.h"
#include "base/words.h"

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

typedef struct plan_reader {
    template_parser *parser;
    const char *key; /* "plan" or "walls" */
    mark_fn *take;
    void *context;
    int32_t rows; /* read so far */
} plan_reader;

static cm_status parse_row(plan_reader *plan, source_row rest)
{
    const reader *reader = &plan->parser->reader;
    const char *end = rest.text + rest.size;
    while (end > rest.text && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    for (int32_t east = 0; rest.text < end; east++, rest.column++) {
        plan_mark mark = {0, rest.text, east, plan->rows, rest.line, rest.column};
        size_t length = utf8_next(rest.text, &mark.code);
        if (length == 0)
            return fail_at(reader, &rest, "the plan is not UTF-8");
        if (mark.code == '\t')
            return fail_at(reader, &rest, "a plan cannot hold a tab; use spaces");
        if (mark.code != ' ')
            TRY(plan->take(plan->context, &mark));
        rest.text += length;
    }
    plan->rows++;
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
static cm_status check_block_end(const plan_reader *plan, const node *text, uint32_t rows)
{
    const template_parser *parser = plan->parser;
    source_row next = source_line(parser->file, text->line + 1 + (text->text[0] ? rows : 0));
    if (!text->block || !looks_like_row(parser->file, next))
        return CM_OK;
    next.column += (uint32_t)strspn(next.text, " ");
    return fail_at(&parser->reader, &next,
                   "this row is indented too little, so YAML takes it for a comment (indent every "
                   "row past '%s'; if the first begins with spaces, write '%s: |2')",
                   plan->key, plan->key);
}

/* With no | after `plan:`, YAML takes the rows that begin with # for comments. */
static bool lacks_bar(const template_file *file, const node *text)
{
    return !text->quoted && !text->block &&
           (looks_like_row(file, source_line(file, text->line + 1)) ||
            (text->line > 1 && looks_like_row(file, source_line(file, text->line - 1))));
}

static cm_status parse_rows(plan_reader *plan, const node *text)
{
    template_parser *parser = plan->parser;
    if (text->kind != NODE_SCALAR || was_folded(parser->file, text) ||
        lacks_bar(parser->file, text))
        return fail_at(&parser->reader, text, HOW_TO_PLAN, plan->key);
    /* An alias repeats a whole plan for the price of one node. */
    TRY(add_weight(parser, text, strlen(text->text) / 16));
    const char *next = text->text;
    uint32_t index = 0;
    do {
        source_row found = {.text = next, .size = strcspn(next, "\n")};
        TRY(parse_row(plan, locate_row(parser->file, text, index++, found)));
        next += found.size + (next[found.size] == '\n');
    } while (*next);
    return check_block_end(plan, text, index);
}

cm_status read_marks(template_parser *parser, const char *key, const node *rows, mark_fn *take,
                     void *context)
{
    plan_reader plan = {parser, key, take, context, 0};
    TRY(index_lines(parser));
    for (size_t i = 0; i < item_count(rows); i++)
        TRY(parse_rows(&plan, item_at(rows, i)));
    return CM_OK;
}
