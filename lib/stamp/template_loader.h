/* A template: its outermost file, and those that it includes. Each is read once, however often it
 * is included. Also what a generator needs, beyond the public interface, to load and stamp one. */
#ifndef STAMP_TEMPLATE_LOADER_H
#define STAMP_TEMPLATE_LOADER_H

#include "stamp/template_syntax.h"

/* Gives the text of files in place of the disk, by their names from the folder of `path`. `fetch`
 * is also told where each would be read from. */
typedef struct file_provider {
    cm_status (*fetch)(void *context, const char *name, const char *path, const char **text,
                       cm_error *error);
    void *context;
    const char *path, *text; /* of the document that names them */
    bool version_1_rules;
    const cm_files *host; /* that `path` is among, or NULL */
} file_provider;

/* The template that a node of the provider's document spells out, or names as a file. The document
 * must outlive it. */
cm_status template_from_provider(const file_provider *provider, const node *value,
                                 cm_template **made, cm_error *error);

/* Reads again, to a map's scale, a template that needs one. The copy borrows the original's nodes.
 * Free it even after a failure. */
cm_status template_to_scale(const cm_template *original, length_scale scale, cm_template **copy,
                            cm_error *error);

/* stamp.c. cm_template_stamp for one building of many, placed by its corner whatever its origin.
 * Unless `serial` is 0, a name that the map has already is not taken over, but gets a dash and
 * that number. */
cm_status template_stamp(const cm_template *building, const cm_map *map,
                         const cm_stamp_options *options, size_t serial, cm_commit **commit,
                         cm_error *error);
/* The width and height that a template would take on a map with the materials of `map`. */
cm_status template_size(const cm_template *building, const cm_map *map, cm_region *size,
                        cm_error *error);

struct cm_template {
    arena arena;
    const file_provider *provider; /* while it is being read from one */
    const cm_files *host;          /* likewise; NULL for the disk */
    VEC(template_file *) files;    /* the outermost first */
    length_scale scale;
    size_t first_read;  /* 1 if the outermost was given as text */
    keymap by_identity; /* from a file to its place in `files` */
};

#endif
