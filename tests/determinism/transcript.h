/* Transcripts: files of what the library makes and answers, with every bit of every number.
 *
 * Nothing here may depend on the build itself. So no statement rolls dice twice, since compilers
 * order arguments differently, and no real number goes through printf or a sum that could fuse. */
#ifndef TESTS_TRANSCRIPT_H
#define TESTS_TRANSCRIPT_H

#include "random.h"

#include <colmap.h>

/* Needs a `cm_error error` in scope, which `call` fills. A failure ends the program. */
#define NEED(call) ((call) == CM_OK ? (void)0 : give_up(#call, error.message))

enum {
    MOST_THREADS = 8
};

typedef struct setting {
    const char *examples, *folder;
    int32_t threads;
    FILE *messages; /* kept apart, so that rewording one changes no other transcript */
} setting;

typedef struct scene {
    const setting *setting;
    const char *name;
    cm_map *map;
} scene;

_Noreturn void give_up(const char *what, const char *why);

/* Opens SUBJECT.CASE in the setting's folder. */
FILE *transcript_open(const setting *with, const char *subject, const char *name);
void transcript_close(FILE *out);

/* Each writes a space and then its value; a real number is its bits, in hexadecimal. */
void put_real(FILE *out, double value);
void put_point(FILE *out, cm_point point);
void put_surface(FILE *out, cm_surface surface);
void put_map(FILE *out, const cm_map *map);

/* Notes a refusal and gives false. Running out of memory and the like end the program. */
bool accepted(const setting *with, cm_status status, const cm_error *error);
/* Applies a commit, which may be refused, and writes it, its effects and the map's new hash. */
void put_commit(FILE *out, const scene *in, const cm_commit *commit, bool no_collapse);
/* The same from YAML. */
void put_commit_text(FILE *out, const scene *in, bool no_collapse, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* The top of a column that has layers, at least `margin` columns from every edge. */
cm_surface roll_surface(dice *d, const cm_map *map, int32_t margin);

/* `worker` is a router or a tracer that no other thread has. */
typedef void answer_fn(FILE *out, const cm_map *map, void *worker, int number);
/* Deals questions out to the setting's threads, and writes the answers in order. */
void put_answers(FILE *out, const scene *in, void *const workers[], int count, answer_fn *answer);

/* The subjects. Stamping leaves its buildings on the scene, for the others to work on. */
void transcribe_generation(const setting *with);
void transcribe_stamping(const scene *in);
void transcribe_collapse(const scene *in);
void transcribe_fire(const scene *in);
void transcribe_fog(const scene *in);
void transcribe_routes(const scene *in);
void transcribe_sight(const scene *in);
void transcribe_exports(const scene *in);

#endif
