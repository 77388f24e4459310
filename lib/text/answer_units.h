/* Answers in JSON whose lengths are not in metres. */
#ifndef TEXT_ANSWER_UNITS_H
#define TEXT_ANSWER_UNITS_H

#include "text/read.h"

typedef struct answer_measure {
    const char *name; /* static */
    double metres;
} answer_measure;

/* That of an answer's lengths: metres, unless cm_answers_convert has changed them. */
cm_status read_measure(const reader *reader, const node *answer, answer_measure *measure);

#endif
