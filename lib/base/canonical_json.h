/* The one spelling in which a map stores JSON. Dumps copy such text as it is. */
#ifndef BASE_CANONICAL_JSON_H
#define BASE_CANONICAL_JSON_H

#include "base/base.h"

/* Of the number that a text starts with; 0 if there is none. */
size_t json_number_size(const char *text, const char *end);
bool is_json_number(const char *text);
/* Passes one value that a dump or a log can give back: no spaces between its parts, only the
 * escapes that are needed, no key twice, and not null. The message lacks its subject. */
cm_status check_stored_json(const char *text, cm_error *error);
/* Whether a character, other than a line feed, is written as \uXXXX. */
bool json_escapes(unsigned long code);

#endif
