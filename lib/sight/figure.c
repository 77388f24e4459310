#include "sight/figure.h"

cm_status known_unit(const cm_map *map, const char *label, const char *team, const token **unit,
                     cm_error *error)
{
    *unit = map_find(map, RECORD_TOKEN, named(label));
    if (!*unit || (*unit)->token.kind != CM_TOKEN_UNIT || is_hidden_from(&(*unit)->token, team))
        return fail(error, CM_INVALID, "no unit is labelled '%s'", label);
    return CM_OK;
}

static int32_t footprint_of(const cm_map *map, const cm_walker *walker)
{
    int32_t size = walker->size ? walker->size : walker_least_size(map, walker);
    return MIN(size, CM_MAX_FOOTPRINT);
}

cm_walker default_walker(const cm_map *map)
{
    cm_walker walker = *cm_map_walker(map);
    walker.size = footprint_of(map, &walker);
    return walker;
}

void figure_stand(const cm_map *map, figure *figure)
{
    int size = figure->walker.size;
    double y = 0;
    body_on(map, &figure->walker, figure->subject.at, &figure->body);
    for (int south = (size - 1) / 2; south <= size / 2; south++)
        for (int east = (size - 1) / 2; east <= size / 2; east++) {
            double middle = face_centre(figure->body.feet[south * size + east]);
            y = MAX(y, middle);
        }
    figure->eye = figure->feet = (cm_point){figure->body.box.region.x + size / 2.0, y,
                                            figure->body.box.region.z + size / 2.0};
    figure->eye.y += figure->walker.eye;
}

static cm_status choose_walker(const cm_map *map, const token *unit, figure *figure,
                               cm_error *error)
{
    cm_walker *walker = &figure->walker;
    if (!figure->subject.walker) {
        *walker = unit ? unit->walker : *cm_map_walker(map);
        walker->size = footprint_of(map, walker);
        return CM_OK;
    }
    cm_walker_init(walker, sizeof *walker);
    TRY(options_take(walker, figure->subject.walker, error));
    return walker_fit(map, walker, error);
}

static cm_status check_surface(const cm_map *map, int32_t size, cm_surface *at, cm_error *error)
{
    int layer = stack_index(map_column(map, at->x, at->z), at->layer);
    if (layer < 0)
        return fail(error, CM_INVALID, "there is no surface %d,%d:%d", at->x, at->z, at->layer);
    if (!map_contains(map, at->x + size - 1, at->z + size - 1))
        return fail(error, CM_INVALID, "a body of size %d at %d,%d is partly off the %dx%d map",
                    size, at->x, at->z, map->header.width, map->header.height);
    at->layer = layer;
    return CM_OK;
}

static cm_status resolve_subject(const cm_tracer *tracer, figure *figure, cm_error *error)
{
    cm_subject *subject = &figure->subject;
    const token *unit = NULL;
    if (subject->unit)
        TRY(known_unit(tracer->map, subject->unit, tracer->team, &unit, error));
    if (subject->is_point) {
        figure->feet = figure->eye = subject->point;
        return check_point(subject->point, error);
    }
    TRY(choose_walker(tracer->map, unit, figure, error));
    TRY(check_surface(tracer->map, figure->walker.size, &subject->at, error));
    figure_stand(tracer->map, figure);
    return CM_OK;
}

cm_status figure_of(const cm_tracer *tracer, const cm_subject *subject, const char *role,
                    figure *figure, cm_error *error)
{
    if (subject->struct_size == sizeof *subject) {
        figure->subject = *subject;
    } else {
        cm_subject_init(&figure->subject, sizeof *subject);
        TRY(options_take(&figure->subject, subject, error));
    }
    cm_status status = resolve_subject(tracer, figure, error);
    return error_within(error, status, "%s: ", role);
}
