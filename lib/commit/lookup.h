/* Remarks on what a commit may say, but probably does not mean. One from a log draws none. */
#ifndef COMMIT_LOOKUP_H
#define COMMIT_LOOKUP_H

#include "edit/edit.h"
#include "map/place.h"

void warn_about_place(const edit *edit, const place *place);
/* The same, and place_locate as a commit's refusal. */
cm_status locate_place(edit *edit, const place *place, cm_surface *surface);
/* For a team, which may be NULL, that is new but for its letter case. */
void warn_about_team(const edit *edit, const char *team);

#endif
