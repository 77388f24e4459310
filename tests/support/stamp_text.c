#include "stamp_text.h"
#include "check.h"

#include <string.h>

cm_map *land_to_stamp(cm_land kind, uint32_t seed, int32_t side)
{
    cm_generate_options options;
    cm_error error;
    cm_map *map;
    cm_generate_options_init(&options, sizeof options);
    options.land = kind;
    options.seed = seed;
    options.flat_top = 4;
    options.width = options.height = side;
    CHECK_OK(cm_map_generate(&options, &map, &error));
    return map;
}

cm_status stamp_text(cm_map *map, const char *text, const cm_stamp_options *options,
                     cm_error *error)
{
    cm_template *building;
    cm_commit *commit = NULL;
    cm_status status = cm_template_parse(text, strlen(text), "text", &building, error);
    if (status == CM_OK)
        status = cm_template_stamp(building, map, options, &commit, error);
    cm_template_free(building);
    if (status == CM_OK)
        status = cm_map_apply(map, commit, NULL, error);
    cm_commit_free(commit);
    return status;
}
