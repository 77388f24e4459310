#include "gen/default_buildings.h"

/* Wall, floor, doorway and window. */
#define LEGEND(wall, top)                                                                      \
    "legend:\n"                                                                                \
    "  '#': {type: " wall ", bottom: 0, top: " top "}\n"                                       \
    "  '.': &floor {type: planks, bottom: 0, top: 0.25}\n"                                     \
    "  'D': [*floor, &lintel {type: " wall ", bottom: 2.25, top: " top "}]\n"                  \
    "  'o': [{type: " wall ", bottom: 0, top: 1.25}, {type: glass, bottom: 1.25, top: 2.25}, " \
    "*lintel]\n"

/* Rising eastward by a storey. */
#define STAIRS                                                          \
    "  '1': {type: planks, bottom: 0, top: [0.25, 1.25, 1.25, 0.25]}\n" \
    "  '2': {type: planks, bottom: 0, top: [1.25, 2.25, 2.25, 1.25]}\n" \
    "  '3': {type: planks, bottom: 0, top: [2.25, 3.25, 3.25, 2.25]}\n"

#define STOREY(y) "- y: " #y "\n  plan:\n"
#define ROW(glyphs) "  - '" glyphs "'\n"

// clang-format off
const default_building default_buildings[DEFAULT_BUILDINGS] = {
    {"hall", 6, 1,
     LEGEND("masonry", "4.5")
     "  '|': {type: timber, bottom: 0, top: 4.5}\n"
     "roof: {style: gable, ends: masonry, pitch: 1}\n"
     "storeys:\n"
     STOREY(0)
     ROW("####o####")
     ROW("#.......#")
     ROW("o.......o")
     ROW("#.|...|.#")
     ROW("o.......o")
     ROW("#.|...|.#")
     ROW("o.......o")
     ROW("#.......#")
     ROW("###DDD###")},
    {"inn", 4, 2,
     LEGEND("brick", "3")
     STAIRS
     "roof: {style: gable, ends: timber}\n"
     "storeys:\n"
     STOREY(0)
     ROW("########o##")
     ROW("#.123.#...#")
     ROW("#.....D...o")
     ROW("o.....#...#")
     ROW("#.....#...#")
     ROW("##oDo###o##")
     STOREY(3)
     ROW("########o##")
     ROW("#.   .#...#")
     ROW("#.....D...o")
     ROW("o.....#...#")
     ROW("#.....#...#")
     ROW("##o#o###o##")},
    {"tower", 2, 1,
     LEGEND("masonry", "3")
     STAIRS
     "  '4': {type: planks, bottom: 0, top: [1.25, 0.25, 0.25, 1.25]}\n"
     "  '5': {type: planks, bottom: 0, top: [2.25, 1.25, 1.25, 2.25]}\n"
     "  '6': {type: planks, bottom: 0, top: [3.25, 2.25, 2.25, 3.25]}\n"
     "  'm': {type: masonry, bottom: 0, top: 1.5}\n"
     "  'M': {type: masonry, bottom: 0, top: 2}\n"
     "storeys:\n"
     STOREY(0)
     ROW("#######")
     ROW("#.123.#")
     ROW("#.....#")
     ROW("o.....o")
     ROW("#.....#")
     ROW("###D###")
     STOREY(3)
     ROW("#######")
     ROW("#.   .#")
     ROW("o.....o")
     ROW("#.....#")
     ROW("#.654.#")
     ROW("###o###")
     STOREY(6)
     ROW("MmMmMmM")
     ROW("m.....m")
     ROW("M.....M")
     ROW("m.....m")
     ROW("M.   .M")
     ROW("MmMmMmM")},
    {"town house", 4, 0,
     LEGEND("brick", "3")
     STAIRS
     "roof: {style: gable, ends: brick, ridge: z, pitch: 0.75}\n"
     "storeys:\n"
     STOREY(0)
     ROW("#######")
     ROW("#.123.#")
     ROW("#.....#")
     ROW("o.....o")
     ROW("#.....#")
     ROW("#o#D#o#")
     STOREY(3)
     ROW("#######")
     ROW("#.   .#")
     ROW("#.....#")
     ROW("o.....o")
     ROW("#.....#")
     ROW("#o#o#o#")},
    {"shop", 3, 0,
     LEGEND("masonry", "3")
     "roof: {type: concrete}\n"
     "storeys:\n"
     STOREY(0)
     ROW("###o###")
     ROW("#.....#")
     ROW("####D##")
     ROW("#.....#")
     ROW("#.....#")
     ROW("#ooDoo#")},
    {"farmhouse", 4, 0,
     LEGEND("masonry", "3")
     "roof: {style: gable, ends: planks}\n"
     "storeys:\n"
     STOREY(0)
     ROW("##o###o##")
     ROW("#...#...#")
     ROW("o...D...o")
     ROW("#...#...#")
     ROW("##D###o##")},
    {"barn", 2, 0,
     LEGEND("planks", "3")
     "roof: {style: gable, type: planks, pitch: 0.75}\n"
     "storeys:\n"
     STOREY(0)
     ROW("###D##")
     ROW("#....#")
     ROW("#....#")
     ROW("#....#")
     ROW("#....#")
     ROW("#....#")
     ROW("##DD##")},
    {"cottage", 5, 0,
     LEGEND("brick", "2.75")
     "roof: {style: gable, ends: timber, pitch: 0.75}\n"
     "storeys:\n"
     STOREY(0)
     ROW("###o##")
     ROW("#....#")
     ROW("o....o")
     ROW("#....#")
     ROW("#D#o##")},
    {"cabin", 3, 0,
     LEGEND("timber", "2.5")
     "roof: {style: gable, ends: timber, ridge: z}\n"
     "storeys:\n"
     STOREY(0)
     ROW("#####")
     ROW("#...#")
     ROW("#...o")
     ROW("#...#")
     ROW("##D##")},
};
// clang-format on
