#include "transcript.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void give_up(const char *what, const char *why)
{
    fprintf(stderr, "transcribe: %s: %s\n", what, why);
    exit(1);
}

FILE *transcript_open(const setting *with, const char *subject, const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.%s", with->folder, subject, name);
    FILE *out = fopen(path, "wb");
    if (!out)
        give_up(path, "cannot be written");
    return out;
}

void transcript_close(FILE *out)
{
    if (ferror(out) || fclose(out) != 0)
        give_up("a transcript", "cannot be written");
}

void put_real(FILE *out, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    fprintf(out, " %016" PRIx64, bits);
}

void put_point(FILE *out, cm_point point)
{
    put_real(out, point.x);
    put_real(out, point.y);
    put_real(out, point.z);
}

void put_surface(FILE *out, cm_surface surface)
{
    fprintf(out, " %d,%d:%d", surface.x, surface.z, surface.layer);
}

void put_map(FILE *out, const cm_map *map)
{
    cm_error error;
    NEED(cm_map_write(map, NULL, cm_file_sink(out), &error));
}

bool accepted(const setting *with, cm_status status, const cm_error *error)
{
    if (status == CM_OK)
        return true;
    if (status != CM_REFUSED && status != CM_INVALID)
        give_up("a request failed", error->message);
    fprintf(with->messages, "%s\n", error->message);
    return false;
}

static void put_effect(void *out, const cm_effect *effect)
{
    cm_error error;
    if (effect->kind == CM_EFFECT_REFUSED)
        return;
    NEED(cm_effect_write(effect, cm_file_sink(out), &error));
    put_real(out, effect->y);
    put_real(out, effect->amount);
    put_real(out, effect->to.y);
    fputc('\n', out);
}

void put_commit(FILE *out, const scene *in, const cm_commit *commit, bool no_collapse)
{
    cm_error error;
    cm_apply_options options;
    cm_apply_options_init(&options, sizeof options);
    options.no_collapse = no_collapse;
    options.report = put_effect;
    options.report_context = out;
    NEED(cm_commit_write(commit, cm_file_sink(out), &error));
    bool kept = accepted(in->setting, cm_map_apply(in->map, commit, &options, &error), &error);
    fprintf(out, "%s %016" PRIx64 "\n", kept ? "kept" : "refused", cm_map_hash(in->map));
}

void put_commit_text(FILE *out, const scene *in, bool no_collapse, const char *format, ...)
{
    char text[1024];
    va_list list;
    va_start(list, format);
    vsnprintf(text, sizeof text, format, list);
    va_end(list);

    cm_error error;
    cm_commit *commit;
    NEED(cm_commit_parse(text, &commit, &error));
    put_commit(out, in, commit, no_collapse);
    cm_commit_free(commit);
}

cm_surface roll_surface(dice *d, const cm_map *map, int32_t margin)
{
    const cm_header *header = cm_map_header(map);
    for (;;) {
        size_t count;
        int32_t x = dice_int(d, margin, header->width - 1 - margin);
        int32_t z = dice_int(d, margin, header->height - 1 - margin);
        cm_map_column(map, x, z, &count);
        if (count > 0)
            return (cm_surface){x, z, (int32_t)count - 1};
    }
}
