/* The entries of a commit's report: making them, and writing them as JSON. */
#include "edit/edit.h"
#include "text/write.h"

cm_effect layer_effect(const cm_map *map, int32_t x, int32_t z, const cm_layer *layer,
                       cm_effect_kind kind, const char *cause)
{
    return (cm_effect){.kind = kind,
                       .what = "layer",
                       .name = material_of(map, layer)->name,
                       .region = {x, z, 1, 1},
                       .y = face_centre(layer->top),
                       .detail = cause};
}

cm_effect piece_effect(const cm_map *map, const piece *piece, cm_effect_kind kind,
                       const char *cause)
{
    return (cm_effect){.kind = kind,
                       .what = "panel",
                       .name = piece_title(piece),
                       .region = columns_beside(map, &piece->line),
                       .y = piece->top,
                       .detail = cause};
}

cm_effect door_effect(const cm_aperture *door, cm_effect_kind kind, const char *cause)
{
    return (cm_effect){.kind = kind,
                       .what = "door",
                       .name = door->name,
                       .region = door->region,
                       .y = door->y + door->height,
                       .detail = cause};
}

cm_effect breach_effect(const cm_aperture *hole, const char *what, const char *wall)
{
    return (cm_effect){.kind = CM_EFFECT_BREACHED,
                       .what = what,
                       .name = wall,
                       .region = hole->region,
                       .y = hole->y + hole->height,
                       .detail = hole->name};
}

cm_effect token_effect(const token *token, cm_effect_kind kind, const char *cause)
{
    return (cm_effect){.kind = kind,
                       .what = token_kind_names[token->token.kind],
                       .name = token->token.label,
                       .region = token_extent(token),
                       .y = token->token.at.y,
                       .detail = cause};
}

/* ---- As JSON ---- */

static const char *const effect_names[] = {
    "refused", "changed",  "destroyed", "dropped", "hurt",    "displaced",
    "killed",  "breached", "pillaged",  "ignited", "expired", "pushed",
    "healed",  "spotted",  "heard",     "lost",    "halted"};

static void write_measures(writer *writer, const cm_effect *effect)
{
    if (!region_is_empty(effect->region)) {
        write_key(writer, "region");
        write_form(writer, &region_form, &effect->region);
    }
    if (effect->y != 0) {
        write_key(writer, "y");
        write_real(writer, effect->y);
    }
    if (effect->amount != 0) {
        write_key(writer, "amount");
        write_real(writer, effect->amount);
    }
    if (effect->kind == CM_EFFECT_DISPLACED || effect->kind == CM_EFFECT_PUSHED ||
        effect->kind == CM_EFFECT_HALTED) {
        write_key(writer, "to");
        write_form(writer, &position_form, &effect->to);
    }
}

cm_status cm_effect_write(const cm_effect *effect, cm_sink sink, cm_error *error)
{
    writer writer;
    if ((size_t)effect->kind >= COUNT_OF(effect_names))
        return fail(error, CM_INVALID, "unknown kind of effect %d", (int)effect->kind);
    answer_start(&writer, sink);
    if (effect->commit) {
        write_key(&writer, "commit");
        write_int(&writer, (int64_t)effect->commit);
    }
    put_text(&writer, "effect", effect_names[effect->kind]);
    put_text(&writer, "what", effect->what);
    put_text(&writer, "name", effect->name);
    put_text(&writer, "team", effect->team);
    write_measures(&writer, effect);
    put_text(&writer, "detail", effect->detail);
    put_text(&writer, "stopped_by", effect->stopped_by);
    if (effect->remesh) {
        write_key(&writer, "remesh");
        write_literal(&writer, "true");
    }
    return answer_finish(&writer, error);
}
