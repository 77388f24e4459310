/* Subjects, who look or are looked at: read from text, checked, and placed on a map, which gives
 * their feet, eye and body. */
#ifndef SIGHT_SUBJECT_H
#define SIGHT_SUBJECT_H

#include "sight/tracer.h"

typedef struct placed_subject {
    cm_subject subject;     /* its layer counts from the bottom */
    cm_point feet, eye;     /* over the middle of its footprint; a point is both */
    const char *allegiance; /* whose zones cover it; or NULL */
    /* A point has none of the rest. */
    cm_walker walker; /* its size is never 0 */
    body body;
} placed_subject;

/* The map's, with a size even where its columns are too fine for it. */
cm_walker default_walker(const cm_map *map);
/* `role` stands for the subject in messages. The result points into itself, so is not to be
 * copied. */
cm_status place_subject(const cm_tracer *tracer, const cm_subject *subject, const char *role,
                        placed_subject *placed, cm_error *error);
/* The same for a unit, with its own body if `walker` is NULL. */
cm_status place_where_it_is(const cm_tracer *tracer, const char *unit, const cm_walker *walker,
                            const char *role, placed_subject *placed, cm_error *error);
/* Fails unless a footprint on a surface is all on the map. The layer then counts from the bottom.
 */
cm_status check_surface(const cm_map *map, int32_t size, cm_surface *at, cm_error *error);
/* Works out the rest from `subject.at` and `walker`. The footprint must be on the map. */
void stand_subject(const cm_map *map, placed_subject *placed);

/* Places a token with its own body, whoever knows of it. False if it is on no surface. */
bool stand_token(const cm_map *map, const token *token, placed_subject *placed);

/* What is aimed at. */
static inline cm_point subject_middle(const placed_subject *placed)
{
    cm_point middle = placed->feet;
    middle.y += placed->subject.is_point ? 0 : placed->walker.height / 2;
    return middle;
}

/* That of a point has no size. */
static inline hitbox subject_hitbox(const cm_map *map, const placed_subject *placed)
{
    cm_point at = placed->feet;
    hitbox box = placed->subject.is_point ? (hitbox){{at.x, at.z}, .low = at.y, .high = at.y}
                                          : hitbox_of(map, &placed->walker, placed->body.box);
    box.label = placed->subject.unit;
    return box;
}

#endif
