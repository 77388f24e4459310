/* cm_map_crop. map/crop.h does all but knowledge, and the timed events, whose commits name columns.
 */
#include "commit/kinds.h"
#include "commit/transform.h"
#include "knowledge/team_map.h"
#include "map/crop.h"

/* An event is left out if all that it does is outside the region. */
static cm_status crop_event(cm_event event, length_scale scale, cm_region region, cm_map *cropped,
                            cm_error *error)
{
    cm_commit *action;
    cm_buffer text = {0};
    cm_region within = map_region(cropped);
    cm_status status = commit_parse(event.commit, &scale, &action, error);
    if (status == CM_OK && transform_commit(&(transform){.from = region}, &within, &action->root))
        status = cm_commit_write(action, cm_buffer_sink(&text), error);
    cm_commit_free(action);
    if (status != CM_OK) {
        error_prefix(error, "event '%s': ", event.name);
    } else if (text.size > 0) {
        text.bytes[text.size - 1] = '\0'; /* it was a line */
        event.commit = text.bytes;
        status = map_add_record(cropped, RECORD_EVENT, &event, error);
    }
    cm_buffer_free(&text);
    return status;
}

static cm_status crop_all(const cm_map *map, cm_region region, cm_map *cropped, cm_error *error)
{
    bool whole = region.width == map->header.width && region.height == map->header.height;
    const cm_event *event;
    for (size_t i = 0; (event = cm_map_event(map, i)); i++)
        TRY(whole ? map_add_record(cropped, RECORD_EVENT, event, error)
                  : crop_event(*event, scale_of(map->rules), region, cropped, error));
    TRY(crop_into(map, region, cropped, error));
    return whole ? CM_OK : crop_knowledge(map, region, cropped, error);
}

cm_status cm_map_crop(const cm_map *map, cm_region region, cm_map **cropped, cm_error *error)
{
    cm_header header = map->header;
    header.width = region.width;
    header.height = region.height;
    *cropped = NULL;
    TRY(map_check_region(map, region, CM_INVALID, error));
    TRY(cm_map_new(&header, cropped, error));
    return map_finish(crop_all(map, region, *cropped, error), cropped);
}
