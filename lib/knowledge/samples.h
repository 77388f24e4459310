/* Samples: the points at which facts are seen. A fact is seen when any of its samples is. One that
 * is remembered and no longer true has the samples that it would have, and is forgotten when one of
 * those is seen. */
#ifndef KNOWLEDGE_SAMPLES_H
#define KNOWLEDGE_SAMPLES_H

#include "knowledge/chunk_memory.h"

typedef enum sample_shape {
    SAMPLE_FLOOR,   /* over a column's centre, from feet at `low` to an eye at `high` */
    SAMPLE_CENTRE,  /* a point over a column's centre */
    SAMPLE_SIDE,    /* bands that face one way; the next column's centre must be in sight too */
    SAMPLE_UPRIGHT, /* bands, from any direction */
    SAMPLE_POINT,
    SAMPLE_BOX,  /* the nearest point of its column, between the two heights */
    SAMPLE_TOUCH /* any body beside that */
} sample_shape;

enum {
    SAMPLE_BANDS = 32
};

typedef struct fact_sample {
    double x, z, low, high;
    uint32_t bands; /* a bit for each from `first_band`; 1 for a shape that has none */
    int32_t first_band;
    int32_t index;                  /* of its layer or piece, or else among the chunk's `facts` */
    uint8_t kind, shape;            /* a fact_kind, and a sample_shape */
    uint8_t slot, side;             /* its fact's column; the way that it faces */
    uint8_t type, integrity;        /* of its layer */
    bool is_copy : 1, is_false : 1; /* its fact is among the `facts`; and no longer true */
} fact_sample;

/* Start from its square. */
typedef struct chunk_samples {
    cm_region square;
    VEC(fact_sample) samples;
    VEC(const fact *) facts;
    arena arena; /* owns those */
} chunk_samples;

/* The middle of the part of a band that a sample spans. */
static inline double band_middle(const fact_sample *sample, int32_t band)
{
    return (MAX(sample->low, band * BAND_HEIGHT) + MIN(sample->high, (band + 1) * BAND_HEIGHT)) / 2;
}

/* Of the top of a layer. */
fact_sample floor_sample(const cm_map *seen, cm_surface at);
/* Replaces a chunk's samples with those from which a team has something to learn: of the facts that
 * its memory lacks, and of those in it that are false. */
cm_status list_samples(const cm_map *world, const char *team, const chunk_memory *memory,
                       chunk_samples *chunk, cm_error *error);
void samples_free(chunk_samples *chunk);

#endif
