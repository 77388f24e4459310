/* A town on hills, for tests and benchmarks: roads, a river with fords and bridges, and houses of
 * one to three storeys with doors, stairs and windows. It needs only the public interface. */
#ifndef TESTS_TOWN_H
#define TESTS_TOWN_H

#include <colmap.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `side` by `side` columns; 256 is the standard scene. A smaller town is the north-west corner of a
 * larger. No road that runs along a multiple of 32 is ever blocked. */
cm_status town_build(int32_t side, cm_map **map, cm_error *error);
/* The same, but the houses' walls and windows are panels, and some empty plots have a slanting
 * fence. */
cm_status town_build_of_panels(int32_t side, cm_map **map, cm_error *error);

#ifdef __cplusplus
}
#endif
#endif
