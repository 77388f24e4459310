/* Reads the keys of one file of a template. */
#ifndef STAMP_PARSE_TEMPLATE_H
#define STAMP_PARSE_TEMPLATE_H

#include "stamp/template_file.h"

/* Fills a file from its root node, leaving its includes unloaded. */
cm_status parse_template_file(template_parser *parser);

#endif
