/* How far a noise has to go.
 *
 * It goes from a column of one body to a column of another, at the usual eye's height above the
 * feet whatever their own heights, by straight legs that touch no solid and no panel. What is
 * porous does not count. Each closed door that it meets adds DOOR_MUFFLING.
 *
 * A single leg is measured exactly. Other ways bend only at spots: the middle of each gap between a
 * column's solids, and points just clear of the edges of solids and pieces. Theta* searches those,
 * so the way that it finds is a real one, and may be a little longer than the shortest. */
#ifndef KNOWLEDGE_SOUND_H
#define KNOWLEDGE_SOUND_H

#include "edit/edit.h"

/* In metres. */
#define DOOR_MUFFLING 5
#define MAX_CARRY 1000

/* Whether a noise that a unit makes could reach another if nothing were in the way. */
bool is_in_earshot(const cm_map *map, const token *maker, const token *listener, double carries);
/* Whether it does reach any of some units. No other token has a bearing on the answer. */
cm_status sound_reaches(edit *edit, const token *maker, const token *const *listeners, size_t count,
                        double carries, bool *reaches);

#endif
