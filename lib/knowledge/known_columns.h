/* Builds the layers of a team's map from the facts that it knows, and from nothing else. */
#ifndef KNOWLEDGE_KNOWN_COLUMNS_H
#define KNOWLEDGE_KNOWN_COLUMNS_H

#include "knowledge/facts.h"

/* Reorders the facts, which are of the layers of one column, with the types of `known`. */
void build_known_column(const cm_map *known, fact *facts, size_t count, column *built);
/* Makes a surface of the unseen material near height `y`, if there is none at that height, and
 * gives its height. */
double suppose_floor(column *column, double y);

#endif
