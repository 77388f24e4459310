/* Waivers: findings that a designer means to keep. */
#ifndef CHECK_WAIVERS_H
#define CHECK_WAIVERS_H

#include "check/linter.h"

/* The index of the finding that a surface is part of; NO_INDEX if there is none. */
typedef uint32_t finding_at_fn(const void *context, cm_surface at);
/* Applies the waivers of one lint to its findings, which are those from `first` on. */
void waive(linter *linter, cm_lint lint, size_t first, finding_at_fn *finding_at,
           const void *context);
size_t waiver_count(const cm_waivers *waivers);
void report_unused_waivers(const linter *linter, cm_notice_fn *notice, void *context);

#endif
