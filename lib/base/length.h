/* Lengths as people type them: 2.5m, 30ft, 6in or 4tiles. */
#ifndef BASE_LENGTH_H
#define BASE_LENGTH_H

#include "base/base.h"
#include "base/number.h"

/* For messages, after "a number". */
#define WITH_A_UNIT "which may end in m, ft, in or tiles"

typedef enum length_unit {
    LENGTH_BARE, /* none was typed */
    LENGTH_METRES,
    LENGTH_FEET,
    LENGTH_INCHES, /* of the table, by the map's `inch` */
    LENGTH_TILES
} length_unit;

typedef struct typed_length {
    double amount;
    length_unit unit;
} typed_length;

/* The metres in a tile and in an inch; 0 for one that is not known. */
typedef struct length_scale {
    double cell, inch;
    /* For text that is read before its map is known. If it turns out to need the scale, its values
     * are only stand-ins, and it must be read again. */
    bool awaited, was_needed;
} length_scale;

static inline length_scale scale_of(const cm_rules *rules)
{
    return (length_scale){.cell = rules->cell, .inch = rules->inch};
}

/* Reads a number at `*cursor` with any unit after it, and steps over them and their spaces. */
bool scan_length(const char **cursor, typed_length *length);
/* True if all of `text` is one. */
bool parse_length(const char *text, typed_length *length);
/* "ft" and so on; "" for LENGTH_BARE. */
const char *length_unit_name(length_unit unit);
/* "2.5m", or "unlimited" for INFINITY. */
number_text length_text(double metres);
/* A bare number is metres. CM_INVALID if the scale lacks what it takes. */
cm_status length_in_metres(typed_length length, length_scale scale, double *metres,
                           cm_error *error);

/* For messages: a length in feet or tiles if `example` was typed in those, and otherwise in metres.
 */
typed_length length_like(const char *example, length_scale scale, double metres);

#endif
