/* A survey: one watcher's look at every sample in a region. The samples are cached by chunk and
 * team, so a step costs what is in range and still unknown. */
#ifndef KNOWLEDGE_SURVEY_H
#define KNOWLEDGE_SURVEY_H

#include "knowledge/watcher.h"

typedef struct cached_samples {
    chunk_samples chunk;
    int32_t team;
    uint64_t stamp;   /* of the memory that they were listed for; 0 if they are out of date */
    uint64_t columns; /* that the survey in progress looks in */
    bool is_open;     /* they follow the team's draft, whatever the stamp says */
} cached_samples;

/* Start from {0}. */
typedef struct sample_cache {
    keymap places;
    VEC(cached_samples *) all, open, in_view;
    int32_t teams; /* more than any number among them */
    uint64_t terrain_seen;
} sample_cache;

/* Drops what the map's notes of changes have outdated. */
void sample_cache_update(sample_cache *cache, const cm_map *map);
/* Ends a round of surveys. If the drafts were stored, the open ones follow their records. */
void sample_cache_settle(sample_cache *cache, const cm_map *map, bool stored);
void sample_cache_free(sample_cache *cache);

typedef struct surveyor {
    sample_cache *cache;
    const char *team;
    int32_t number; /* of that */
    /* What the team knows, which `visit` adds to. If it is NULL, all that is there is visited. */
    memory_drafts *drafts;
    cm_status (*visit)(const struct surveyor *surveyor, const chunk_samples *chunk,
                       const fact_sample *sample, sample_sight sight);
    void *context;
    cm_error *error;
} surveyor;

/* Visits each sample that a watcher sees, in the columns of a region. */
cm_status survey(const surveyor *surveyor, watcher *watcher, cm_region region);

#endif
