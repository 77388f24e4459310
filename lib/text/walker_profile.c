#include "text/walker_profile.h"
#include "map/map.h"
#include "text/read.h"

static cm_status read_profile(const reader *reader, document *document, cm_walker *walker)
{
    const node *root;
    walker_patch patch;
    TRY(document_only(document, &root, reader->error));
    TRY(read_form(reader, root, &walker_patch_form, &patch));
    /* A footprint that was fitted to another body is worked out afresh. */
    if (node_find(root, "width") || node_find(root, "length"))
        walker->size = 0;
    form_overlay(&walker_patch_form, &patch, walker);
    return form_check(&walker_form, walker, reader->error);
}

cm_status walker_parse(length_scale scale, const char *text, size_t size, const char *name,
                       const cm_walker *base, cm_walker **walker, cm_error *error)
{
    *walker = NULL;
    cm_walker merged;
    cm_walker_init(&merged, sizeof merged);
    TRY(options_take(&merged, base, error));
    arena scratch = {0};
    reader reader = {name ? name : "profile", &scratch, error, &scale};
    document *document;
    TRY(document_open(text, size, reader.name, &document, error));
    cm_status status = read_profile(&reader, document, &merged);
    if (status == CM_OK && !(*walker = cm_malloc(form_measure(&walker_form, &merged))))
        status = fail_memory(error);
    if (status == CM_OK) {
        form_copy(&walker_form, &merged, *walker);
        (*walker)->struct_size = sizeof merged;
    }
    document_close(document);
    arena_free(&scratch);
    return status;
}

cm_status cm_walker_parse(const char *text, size_t size, const char *name, const cm_walker *base,
                          cm_walker **walker, cm_error *error)
{
    return walker_parse((length_scale){0}, text, size, name, base, walker, error);
}

cm_status cm_map_parse_walker(const cm_map *map, const char *text, size_t size, const char *name,
                              const cm_walker *base, cm_walker **walker, cm_error *error)
{
    return walker_parse(scale_of(map->rules), text, size, name, base, walker, error);
}

void cm_walker_free(cm_walker *walker)
{
    cm_free(walker);
}
