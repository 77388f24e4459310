/* Picture files, for cm-render and cm-export. As in cli.h, a failure ends the tool. */
#ifndef PICTURE_H
#define PICTURE_H

#include "../cli/cli.h"

enum {
    PICTURE_MAX_PIXELS = CM_MAX_IMAGE_SIDE * CM_MAX_IMAGE_SIDE /* of one that is read */
};

/* The caller frees `pixels`. What is transparent is laid over white. `name` is for messages. */
cm_image picture_read(const char *name, const void *bytes, size_t size);
/* Reads only the header, and leaves `pixels` NULL. */
cm_image picture_read_size(const char *name, const void *bytes, size_t size);

/* `pixels_per_inch` is how large it prints, or 0 to leave that open. */
void picture_write_png(const cm_image *image, double pixels_per_inch, cli_output *output);
/* The same, added to a buffer. */
void picture_append_png(const cm_image *image, double pixels_per_inch, cm_buffer *buffer);

#endif
