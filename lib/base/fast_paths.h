/* The switch for the fast paths: code that only makes an answer come sooner. Build with
 * -DCM_SKIP_FAST_PATHS=FAST_ALL, or some of these joined by |, and every answer must be the same.
 * docs/performance.md has what each gains. */
#ifndef BASE_FAST_PATHS_H
#define BASE_FAST_PATHS_H

enum {
    FAST_STANCE_CACHE = 1 << 0,
    FAST_OPEN_LIST = 1 << 1,
    FAST_LANDMARKS = 1 << 2,
    FAST_SUBGOAL_GRAPH = 1 << 3,
    FAST_RAY_BROAD_PHASE = 1 << 4,
    FAST_RAY_NARROW_PHASE = 1 << 5,
    FAST_RAY_PACKETS = 1 << 6, /* always off without GNU_EXTENSIONS */
    FAST_FOV_SWEEP = 1 << 7,
    FAST_SLABS = 1 << 8,
    FAST_EARLY_OUTS = 1 << 9, /* tests of a few lines that skip work */
    FAST_SHAFTS = 1 << 14,
    FAST_MEDIA_RUNS = 1 << 16,
    FAST_HAZE_BANKS = 1 << 17,
    FAST_SAMPLE_CACHE = 1 << 18,
    FAST_BOX_SHADOWS = 1 << 19,
    FAST_ALL = -1
};

#ifndef CM_SKIP_FAST_PATHS
#define CM_SKIP_FAST_PATHS 0
#endif

#define FAST_PATH(path) (!((CM_SKIP_FAST_PATHS) & (path)))

#endif
