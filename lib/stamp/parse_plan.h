/* Reads a storey's plan, which is drawn in glyphs, as runs of equal ones. An error names the
 * glyph's own line and column, or the mistake in YAML that lost a row. */
#ifndef STAMP_PARSE_PLAN_H
#define STAMP_PARSE_PLAN_H

#include "stamp/template_file.h"

#define HOW_TO_PLAN "write a plan as lines after 'plan: |', or as a list of rows in quotes"

typedef struct storey_spec {
    double y;
    cm_column at;
    const node *plan;
    int32_t rows; /* read so far */
} storey_spec;

/* Adds to the file's `runs`, by its legend. */
cm_status parse_plan(template_parser *parser, storey_spec *storey);

#endif
