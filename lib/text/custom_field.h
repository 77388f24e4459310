/* How a FIELD_CUSTOM of a form is read and written. */
#ifndef TEXT_CUSTOM_FIELD_H
#define TEXT_CUSTOM_FIELD_H

#include "text/document.h"

struct reader;
struct writer;

typedef struct custom_field {
    cm_status (*read)(const struct reader *reader, const node *node, void *value);
    void (*write)(struct writer *writer, const void *value); /* NULL if it is never written */
} custom_field;

#endif
