/* Loads a template: its outermost file, and those that it includes. Each is read once, however
 * often it is included. */
#ifndef STAMP_TEMPLATE_H
#define STAMP_TEMPLATE_H

#include "stamp/template_file.h"

/* Gives the text of files in place of the disk, by their names from the folder of `path`. */
typedef struct file_provider {
    cm_status (*fetch)(void *context, const char *name, const char **text, cm_error *error);
    void *context;
    const char *path, *text; /* of the document that names them */
    bool version_1_rules;
} file_provider;

/* The template that a node of the provider's document spells out, or names as a file. The document
 * must outlive it. */
cm_status template_from_provider(const file_provider *provider, const node *value,
                                 cm_template **made, cm_error *error);

struct cm_template {
    arena arena;
    const file_provider *provider; /* while it is being read from one */
    VEC(template_file *) files;    /* the outermost first */
    VEC(const char *) paths;
    keymap by_identity; /* from a file to its place in `files` */
};

#endif
