#include "render/symbols.h"

static struct ink casing_of(ink ink)
{
    ink.colour = colour_of(SHADE_INK);
    return ink;
}

void paint_query(canvas *canvas, screen_point at, double radius, ink ink)
{
    static const double hook[][2] = {{-0.26, -0.26}, {-0.16, -0.44}, {0.02, -0.5}, {0.2, -0.43},
                                     {0.27, -0.26},  {0.19, -0.1},   {0, 0.04},    {0, 0.17}};
    double pen = MAX(radius / 13, 0.6);
    paint_dot(canvas, at, radius, ink);
    paint_dot(canvas, at, radius - 1.6 * pen, casing_of(ink));
    for (size_t i = 1; i < COUNT_OF(hook); i++)
        paint_line(canvas, shifted(at, hook[i - 1][0] * radius, hook[i - 1][1] * radius),
                   shifted(at, hook[i][0] * radius, hook[i][1] * radius), pen, ink);
    paint_dot(canvas, shifted(at, 0, 0.47 * radius), pen * 1.3, ink);
}

void paint_star(canvas *canvas, screen_point at, double radius, ink ink)
{
    for (int coat = 0; coat < 2; coat++)
        for (int ray = 0; ray < 8; ray++) {
            cm_point tip = compass_vector(45.0 * ray);
            double length = ray & 1 ? radius * 0.65 : radius, edge = coat ? 0 : 0.8;
            paint_capsule(canvas, at, radius / 4 + edge,
                          shifted(at, tip.x * length, tip.z * length), edge,
                          coat ? ink : casing_of(ink));
        }
}

void paint_tracks(canvas *canvas, screen_point at, double radius, ink ink)
{
    for (int coat = 0; coat < 2; coat++)
        for (int foot = -1; foot <= 1; foot += 2) {
            screen_point arch = shifted(at, foot * radius * 0.36, foot * radius * 0.2);
            double edge = coat ? 0 : 0.8;
            paint_capsule(canvas, arch, radius * 0.15 + edge,
                          shifted(arch, foot * radius * 0.06, -radius * 0.45), radius * 0.22 + edge,
                          coat ? ink : casing_of(ink));
            paint_dot(canvas, shifted(arch, 0, radius * 0.48), radius * 0.16 + edge,
                      coat ? ink : casing_of(ink));
        }
}
