/* How plans and pictures show a place in a map of danger: by the least cover that it has from an
 * enemy that sees it. The colours run from red through yellow to teal, which is not taken for
 * water. */
#ifndef VIEW_DANGER_STYLE_H
#define VIEW_DANGER_STYLE_H

#include <colmap.h>

enum {
    DANGER_UNSEEN = CM_COVER_TOTAL + 1, /* the grades before it are those of cover */
    DANGER_GRADES
};

typedef struct danger_style {
    const char *name;
    char letter;
    uint32_t rgb;
} danger_style;

static inline int danger_grade(const cm_overlay_mark *mark)
{
    return mark->value > 0 ? (int)mark->cover : DANGER_UNSEEN;
}

static inline char danger_digit(double seen_by)
{
    return "0123456789+"[seen_by < 10 ? (int)seen_by : 10];
}

static inline danger_style style_of_danger(int grade)
{
    static const danger_style styles[DANGER_GRADES] = {
        {"no cover", 'N', 0xE5432E},      {"light cover", 'L', 0xF88D3C},
        {"partial cover", 'P', 0xFDC65A}, {"heavy cover", 'H', 0xFBF3B0},
        {"total cover", 'T', 0xB5E6DD},   {"unseen", 'U', 0x2FA6A6}};
    return styles[grade];
}

#endif
