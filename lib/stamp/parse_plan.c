/* Turns the glyphs of a storey into runs of columns, and strokes along their sides.
 *
 * `plan` has a character for each column. `walls` has twice the resolution: counting from 0, a
 * character that is odd both ways is a column, one that is even both ways a corner, and any other a
 * side. Since trailing spaces may be gone, its parity is checked glyph by glyph. */
#include "base/words.h"
#include "stamp/plan_text.h"

#define PARITY "in 'walls', corners and sides alternate with columns, both across and down"

/* For "%.*s". */
#define GLYPH(mark) (int)utf8_next((mark)->text, &(uint32_t){0}), (mark)->text

/* ---- Glyphs ---- */

/* What a glyph has that can be drawn along a line, and what needs a column. */
typedef struct glyph_uses {
    bool panel, line, column;
} glyph_uses;

static glyph_uses uses_of(const template_file *file, size_t glyph)
{
    const legend_entry *entry = &file->glyphs.items[glyph];
    glyph_uses uses = {.column = entry->layer_count > 0};
    for (size_t i = 0; i < entry->thing_count; i++) {
        const thing_kind *kind = file->glyph_things.items[entry->first_thing + i].kind;
        uses.panel |= kind == &thing_kinds[THING_PANEL];
        *(kind->shape & THING_HAS_LINE ? &uses.line : &uses.column) = true;
    }
    return uses;
}

static bool is_diagonal(uint32_t code)
{
    return code == '/' || code == '\\';
}

static cm_status refuse_glyph(const template_parser *parser, const plan_mark *mark)
{
    return fail_at(&parser->reader, mark, "the glyph '%.*s' is not in the legend%s", GLYPH(mark),
                   mark->code == '#' ? " (without quotes, # begins a comment there)" : "");
}

static cm_status check_extent(const template_parser *parser, const plan_mark *mark, int32_t scale)
{
    if (mark->east / scale < CM_MAX_SIDE && mark->south / scale < CM_MAX_SIDE)
        return CM_OK;
    return fail_at(&parser->reader, mark, "the plan passes the limit of %d columns a side",
                   CM_MAX_SIDE);
}

/* ---- Runs and strokes ---- */

static size_t latest_storey(const template_file *file)
{
    return file->storeys.count - 1;
}

/* From the latest storey's columns to the file's. */
static cm_column in_file(const template_file *file, int32_t x, int32_t z)
{
    cm_column at = file->storeys.items[latest_storey(file)].at;
    return (cm_column){at.x + x, at.z + z};
}

static cm_status weigh_glyph(template_parser *parser, size_t glyph)
{
    const storey_spec *storey = &parser->file->storeys.items[latest_storey(parser->file)];
    const legend_entry *meaning = &parser->file->glyphs.items[glyph];
    return add_weight(parser, storey->plan ? storey->plan : storey->walls,
                      MAX(meaning->layer_count + meaning->thing_count, 1));
}

static cm_status add_stroke(template_parser *parser, const plan_mark *mark, size_t glyph,
                            cm_column from, cm_column to)
{
    glyph_stroke stroke = {glyph, latest_storey(parser->file), from, to, mark->line, mark->column};
    return vec_push(&parser->file->strokes, stroke) ? CM_OK : fail_memory(parser->reader.error);
}

static bool carries_on_run(const glyph_run *last, const glyph_run *next)
{
    return last->glyph == next->glyph && last->storey == next->storey && last->line == next->line &&
           last->column + (uint32_t)last->region.width == next->column &&
           last->region.z == next->region.z &&
           last->region.x + last->region.width == next->region.x;
}

static cm_status add_column(template_parser *parser, const plan_mark *mark, size_t glyph,
                            cm_column at)
{
    template_file *file = parser->file;
    glyph_run run = {glyph,      latest_storey(file), {at.x, at.z, 1, 1},
                     mark->line, mark->column,        .slants = uses_of(file, glyph).panel};
    glyph_run *last = file->runs.count ? &file->runs.items[file->runs.count - 1] : NULL;
    file->frame = region_union(file->frame, run.region);
    if (last && file->glyphs.items[glyph].thing_count == 0 && carries_on_run(last, &run)) {
        last->region.width++;
        return CM_OK;
    }
    TRY(weigh_glyph(parser, glyph));
    int32_t rises = mark->code == '/';
    if (run.slants)
        TRY(add_stroke(parser, mark, glyph, (cm_column){at.x + rises, at.z},
                       (cm_column){at.x + !rises, at.z + 1}));
    return vec_push(&file->runs, run) ? CM_OK : fail_memory(parser->reader.error);
}

/* ---- `plan` ---- */

static cm_status take_plan_mark(void *context, const plan_mark *mark)
{
    template_parser *parser = context;
    size_t glyph = keymap_get(&parser->file->legend, mark->code);
    if (glyph == KEYMAP_ABSENT)
        return refuse_glyph(parser, mark);
    TRY(check_extent(parser, mark, 1));
    if (uses_of(parser->file, glyph).panel && !is_diagonal(mark->code))
        return fail_at(&parser->reader, mark,
                       "'%.*s' is a panel, so it belongs in the storey's 'walls', not its 'plan'",
                       GLYPH(mark));
    return add_column(parser, mark, glyph, in_file(parser->file, mark->east, mark->south));
}

/* ---- `walls` ---- */

typedef struct wall_plan {
    template_parser *parser;
    VEC(plan_mark) marks;
    keymap codes; /* by mark_key */
} wall_plan;

static uint64_t mark_key(int32_t east, int32_t south)
{
    return (uint64_t)(south + 2) << 32 | (uint32_t)(east + 2);
}

static cm_status keep_mark(void *context, const plan_mark *mark)
{
    wall_plan *plan = context;
    template_file *file = plan->parser->file;
    TRY(check_extent(plan->parser, mark, 2));
    TRY(add_weight(plan->parser, file->storeys.items[latest_storey(file)].walls, 1));
    return vec_push(&plan->marks, *mark) &&
                   keymap_put(&plan->codes, mark_key(mark->east, mark->south), mark->code)
               ? CM_OK
               : fail_memory(plan->parser->reader.error);
}

/* Whether the same character stands so many steps away. */
static bool repeats_at(const wall_plan *plan, const plan_mark *mark, cm_column step, int32_t steps)
{
    return keymap_get(&plan->codes, mark_key(mark->east + steps * step.x,
                                             mark->south + steps * step.z)) == mark->code;
}

/* The four characters that draw lines are one wall, unless the legend tells them apart. */
static size_t wall_glyph(const template_file *file, uint32_t code)
{
    size_t glyph = keymap_get(&file->legend, code);
    if (code != '-' && code != '|' && !is_diagonal(code))
        return glyph;
    for (const char *other = "-|"; glyph == KEYMAP_ABSENT && *other; other++)
        glyph = keymap_get(&file->legend, (uint64_t)*other);
    return glyph;
}

/* A corner builds nothing. It holds +, a box-drawing character, or one that carries on its like. */
static cm_status check_corner(const wall_plan *plan, const plan_mark *mark)
{
    bool fits = mark->code == '+' || (mark->code >= 0x2500 && mark->code < 0x2580);
    for (int32_t i = 0; i < 9; i++)
        fits |= i != 4 && repeats_at(plan, mark, (cm_column){i % 3 - 1, i / 3 - 1}, 1);
    return fits ? CM_OK
                : fail_at(&plan->parser->reader, mark,
                          "'%.*s' is in a corner's place, where + belongs (" PARITY ")",
                          GLYPH(mark));
}

/* Sides whose corners hold their glyph too are one stroke. */
static cm_status take_side(const wall_plan *plan, const plan_mark *mark, size_t glyph)
{
    template_parser *parser = plan->parser;
    cm_column along = {mark->east % 2, mark->south % 2}, across = {along.z, along.x};
    glyph_uses uses = uses_of(parser->file, glyph);
    if (uses.column && (repeats_at(plan, mark, across, -1) || repeats_at(plan, mark, across, 1)))
        return CM_OK;
    if (uses.column || is_diagonal(mark->code))
        return fail_at(&parser->reader, mark,
                       "'%.*s' needs a column, but is in a side's place (" PARITY ")", GLYPH(mark));
    TRY(weigh_glyph(parser, glyph));
    if (repeats_at(plan, mark, along, -1) && repeats_at(plan, mark, along, -2))
        return CM_OK;
    int32_t length = 1;
    while (repeats_at(plan, mark, along, 2 * length - 1) &&
           repeats_at(plan, mark, along, 2 * length))
        length++;
    cm_column from = in_file(parser->file, mark->east / 2, mark->south / 2);
    return add_stroke(parser, mark, glyph, from,
                      (cm_column){from.x + length * along.x, from.z + length * along.z});
}

static cm_status take_wall_mark(const wall_plan *plan, const plan_mark *mark)
{
    template_parser *parser = plan->parser;
    int odd = mark->east % 2 + mark->south % 2;
    size_t glyph = wall_glyph(parser->file, mark->code);
    if (odd == 0)
        return check_corner(plan, mark);
    if (glyph == KEYMAP_ABSENT && mark->code == '+')
        return fail_at(&parser->reader, mark,
                       "'+' is a corner, but is in a %s's place (" PARITY ")",
                       odd == 1 ? "side" : "column");
    if (glyph == KEYMAP_ABSENT)
        return refuse_glyph(parser, mark);
    if (odd == 1)
        return take_side(plan, mark, glyph);
    if (uses_of(parser->file, glyph).panel && !is_diagonal(mark->code))
        return fail_at(&parser->reader, mark,
                       "'%.*s' is a panel, but is in a column's place (" PARITY ")", GLYPH(mark));
    return add_column(parser, mark, glyph, in_file(parser->file, mark->east / 2, mark->south / 2));
}

cm_status parse_plans(template_parser *parser)
{
    const storey_spec *storey = &parser->file->storeys.items[latest_storey(parser->file)];
    TRY(read_marks(parser, "plan", storey->plan, take_plan_mark, parser));
    wall_plan plan = {.parser = parser};
    cm_status status = read_marks(parser, "walls", storey->walls, keep_mark, &plan);
    for (size_t i = 0; status == CM_OK && i < plan.marks.count; i++)
        status = take_wall_mark(&plan, &plan.marks.items[i]);
    cm_free(plan.marks.items);
    keymap_free(&plan.codes);
    return status;
}
