/* The kinds of record that a map holds beside its columns. */
#ifndef MAP_RECORDS_H
#define MAP_RECORDS_H

#include "map/table.h"

/* In the order of their sections in a file. */
typedef enum record_kind {
    RECORD_RULES,
    RECORD_MATERIAL,
    RECORD_SPAWN,
    RECORD_TOKEN,
    RECORD_ZONE,
    RECORD_APERTURE,
    RECORD_LINK,
    RECORD_IMPROVEMENT,
    RECORD_CLOCK,
    RECORD_EVENT,
    RECORD_FLAME,
    RECORD_OUTCOME,
    RECORD_PIECES,
    RECORD_LIGHT,
    RECORD_TEAM,
    RECORD_LAST_SEEN,
    RECORD_MEMORY,
    /* The rest only describe: see map/geography.h. */
    RECORD_ORIGIN,
    RECORD_BIOME,
    RECORD_BIOME_ROW,
    RECORD_TOWN,
    RECORD_ROAD,
    RECORD_KINDS,
    RECORD_KINDS_IN_PLAY = RECORD_ORIGIN
} record_kind;

enum {
    MAX_SPAWNS = 65535
};

extern const record_type record_types[RECORD_KINDS]; /* in map/record_kinds.c */
extern const form material_form, spawn_form;
extern const form region_form, column_form, surface_form, position_form, vertex_form, line_form;

/* One that is left out is all zero. */
static inline bool line_is_given(cm_line line)
{
    return line.from.x != 0 || line.from.z != 0 || line.to.x != 0 || line.to.z != 0;
}

/* The keys of records that start with their number, their name, or their column's x and z. */
record_key number_key(const void *value);
record_key name_key(const void *value);
record_key place_key(const void *value);

/* The sections of schema 2 that are not a kind of record. */
#define HEAD_TAG "HEAD"
#define CHUNK_TAG "CHNK"
#define END_TAG "END."

static inline uint32_t section_tag(const char letters[4])
{
    uint32_t tag;
    memcpy(&tag, letters, sizeof tag);
    return tag;
}

bool section_is_known(uint32_t tag);

/* Names a record in messages: "spawn 3". */
typedef struct title {
    char text[300];
} title;

title record_title(const void *record);
/* The columns on which a record bears: all for rules and materials, none for time. NULL has none.
 */
cm_region record_reach(const void *record);
bool record_is_numbered(record_kind kind);
/* Of what teams know, which changes nothing that is on the map. */
static inline bool record_is_knowledge(record_kind kind)
{
    return kind >= RECORD_TEAM && kind <= RECORD_MEMORY;
}

/* True of a map's only record of a kind when it is all defaults, and so is not kept. */
bool record_is_implied(record_kind kind, const void *value);
/* One of the map's records, against the rest of the map; and all of them. */
cm_status check_record(const cm_map *map, const void *record, cm_error *error);
cm_status check_records(const cm_map *map, cm_error *error);
/* For sorting pointers to records: by kind, then by key. */
int compare_records(const void *first, const void *second);

static inline record_kind record_kind_of(const void *record)
{
    return (record_kind)(record_type_of(record) - record_types);
}

static inline record_key numbered(int64_t number)
{
    return (record_key){number, NULL};
}

static inline record_key named(const char *name)
{
    return (record_key){0, name};
}

#endif
