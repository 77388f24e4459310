/* The commits that set and remove panels. Fill arguments with form_init first. */
#ifndef COMMIT_PANEL_COMMITS_H
#define COMMIT_PANEL_COMMITS_H

#include "commit/commit.h"
#include "commit/polyline.h"

#define PANEL_HEIGHT 3.0 /* metres, unless it is given */

/* All of a panel but its name and line. What is left out is NAN or INT_UNSET. */
typedef struct panel_spec {
    word type;
    double bottom, top, height, thickness;
    int32_t integrity;
} panel_spec;

extern const form panel_spec_form;

typedef struct set_panel_arguments {
    const char *name; /* or NULL */
    polyline line;
    panel_spec panel;
} set_panel_arguments;

typedef struct remove_panel_arguments {
    const char *name; /* or NULL */
    polyline line;    /* no points for all of the named panel */
    double bottom, top;
} remove_panel_arguments;

#endif
