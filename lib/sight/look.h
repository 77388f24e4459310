/* Looks: grades of sight and cover, from the rays between an eye and 32 points in each column of a
 * body. A viewer who peeks also looks from the columns beside it, and keeps the best. */
#ifndef SIGHT_LOOK_H
#define SIGHT_LOOK_H

extern const char *const sight_names[]; /* by cm_sight; it ends with NULL */

#endif
