/* What is said of a fault, and to whom. */
#ifndef ROUTE_FAULT_NAMES_H
#define ROUTE_FAULT_NAMES_H

#include "route/surface_rating.h"

/* The same fault, but a door that is secret from a team becomes the wall that it passes for. */
fault fault_known_to(const cm_map *map, fault fault, const char *team);
/* What is at fault, in the words of cm_verdict; NULL if it is the column's own layers. */
const char *name_fault(const fault *fault, const char **name);

#endif
