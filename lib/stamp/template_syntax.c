#include "stamp/template_syntax.h"
#include "base/words.h"

const thing_kind thing_kinds[THING_KINDS] = {
    [THING_PANEL] = {"panel", "panels", "a panel", &set_panel_kind, NULL,
                     THING_HAS_LINE | THING_HAS_HEIGHTS, RECORD_PIECES},
    [THING_ZONE] = {"zone", "zones", "a zone", &set_zone_kind, NULL,
                    THING_HAS_REGION | THING_HAS_POLYGON | THING_HAS_HEIGHTS, RECORD_ZONE},
    [THING_APERTURE] = {"aperture", "apertures", "an aperture", &set_aperture_kind, NULL,
                        THING_HAS_REGION | THING_HAS_LINE | THING_HAS_SILL, RECORD_APERTURE},
    [THING_LINK] = {"link", "links", "a link", &set_link_kind, NULL, THING_HAS_END, RECORD_LINK},
    [THING_IMPROVEMENT] = {"improvement", "improvements", "an improvement", &set_improvement_kind,
                           NULL, THING_HAS_REGION, RECORD_KINDS},
    [THING_SPAWN] = {"spawn", "spawns", "a spawn", &set_spawn_kind, NULL, 0, RECORD_SPAWN},
    [THING_TOKEN] = {"token", "tokens", "a token", &place_unit_kind, &drop_object_kind, 0,
                     RECORD_TOKEN},
};

const field *name_field(const commit_kind *kind)
{
    static const char *const keys[] = {"name", "label", "unit", "object"};
    for (size_t i = 0; i < kind->form->count; i++)
        for (size_t key = 0; key < COUNT_OF(keys); key++)
            if (same_text(kind->form->fields[i].key, keys[key]))
                return &kind->form->fields[i];
    return NULL;
}

cm_status add_weight(template_parser *parser, const node *cause, uint64_t weight)
{
    parser->file->weight += weight;
    if (parser->file->weight <= MAX_EXPANSION)
        return CM_OK;
    return error_at(&parser->reader, cause, fail(parser->reader.error, CM_LIMIT, TOO_LARGE));
}

void template_file_free(template_file *file)
{
    document_close(file->document);
    cm_buffer_free(&file->text);
    keymap_free(&file->legend);
    cm_free(file->materials.items);
    cm_free(file->layers.items);
    cm_free(file->glyph_things.items);
    cm_free(file->things.items);
    cm_free(file->glyphs.items);
    cm_free(file->storeys.items);
    cm_free(file->runs.items);
    cm_free(file->strokes.items);
    cm_free(file->roofs.items);
    cm_free(file->includes.items);
    cm_free(file->heights.items);
    cm_free(file->line_starts.items);
}
