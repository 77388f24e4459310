/* What the fuzz targets share. They run in the project's top folder. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "check.h"
#include "scene.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

extern cm_error error;

/* Whether a call that was given `error` succeeded. If not, checks that it gave a proper message. */
bool succeeded(cm_status status);
/* A sink that reads its bytes, so that the sanitizers see them, and keeps nothing. */
cm_sink nowhere(void);
/* A fresh copy of the field in examples/siege, with two spawns. */
cm_map *siege_field(void);
/* Checks that a map obeys the invariants, and comes back from its file with the same bytes. */
void check_sound(const cm_map *map);
/* That too, and for a small map that its dump loses nothing and every query can be asked of it. */
void check_usable(const cm_map *map);
/* Checks that a refusal changes nothing and that an accepted commit can be undone and redone.
 * Tells whether it was accepted. */
bool check_commit(cm_map *map, cm_history *history, const cm_commit *commit);

#endif
