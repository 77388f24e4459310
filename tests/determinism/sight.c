/* Rays, looks, fields of view, shots and areas. */
#include "transcript.h"

#include <math.h>

enum {
    PANELS = 40,
    QUESTIONS = 300,
    RAYS = 10 /* in each */
};

static cm_subject subject_at(cm_surface at)
{
    cm_subject subject;
    cm_subject_init(&subject, sizeof subject);
    subject.at = at;
    return subject;
}

/* A third of these lie on a corner of the surface, where rays graze. */
static cm_point roll_point(dice *d, const cm_map *map, cm_surface over)
{
    cm_point point = {over.x, cm_map_layer(map, over)->top[CM_NW], over.z};
    if (dice_int(d, 0, 2)) {
        point.x += dice_int(d, 0, 999) / 1000.0;
        point.y += dice_int(d, 0, 4000) / 1000.0;
        point.z += dice_int(d, 0, 999) / 1000.0;
    }
    return point;
}

static void put_ray(FILE *out, cm_tracer *tracer, cm_point from, cm_point to)
{
    cm_error error;
    double visibility;
    NEED(cm_tracer_ray(tracer, from, to, &visibility, &error));
    fprintf(out, "ray %s", visibility == 0 ? "stopped" : visibility == 1 ? "clear" : "dimmed");
    put_real(out, visibility);
    fputc('\n', out);
}

static void put_look(FILE *out, const cm_map *map, const cm_look *look)
{
    cm_error error;
    fprintf(out, "look %s %s", cm_sight_name(look->sight), cm_cover_name(look->cover));
    put_real(out, look->visible);
    put_real(out, look->covered);
    put_real(out, look->distance);
    put_point(out, look->eye);
    put_point(out, look->aim);
    if (look->obstacle.what)
        put_point(out, look->obstacle.point);
    fputc('\n', out);
    NEED(cm_look_write(map, look, cm_file_sink(out), &error));
}

static void put_field(FILE *out, cm_tracer *tracer, const cm_subject *viewer)
{
    cm_error error;
    const cm_glimpse *glimpses;
    size_t count;
    NEED(cm_tracer_field(tracer, viewer, 19.3, &glimpses, &count, &error));
    for (size_t i = 0; i < count; i++) {
        fputs("glimpse", out);
        put_surface(out, glimpses[i].at);
        put_real(out, glimpses[i].visibility);
        put_real(out, glimpses[i].distance);
        fputc('\n', out);
    }
}

static void put_weapon(FILE *out, cm_tracer *tracer, const cm_subject *from, const cm_subject *to,
                       int number)
{
    cm_error error;
    const cm_shot *shot;
    const cm_area_contents *contents;
    cm_shot_options options = {sizeof options, (cm_flight)(number % 3), 1.3, 10, NAN, true};
    cm_area area = {sizeof area,
                    (cm_area_shape)(number % 3),
                    from,
                    to,
                    5.3,
                    70,
                    2.1,
                    40,
                    -1,
                    .fades = true,
                    .shielded = true,
                    .surfaces = true};
    NEED(cm_tracer_shot(tracer, from, to, &options, &shot, &error));
    NEED(cm_shot_write(shot, cm_file_sink(out), &error));
    if (from->at.x == to->at.x && from->at.z == to->at.z)
        return;
    NEED(cm_tracer_area(tracer, &area, &contents, &error));
    NEED(cm_area_write(contents, cm_file_sink(out), &error));
}

static void answer(FILE *out, const cm_map *map, void *tracer, int number)
{
    dice d = {(uint64_t)number};
    cm_subject viewer = subject_at(roll_surface(&d, map, 10));
    cm_subject target = subject_at(roll_surface(&d, map, 10));
    for (int i = 0; i < RAYS; i++) {
        cm_point from = roll_point(&d, map, viewer.at);
        put_ray(out, tracer, from, roll_point(&d, map, target.at));
    }

    cm_error error;
    const cm_look *look;
    unsigned flags = CM_LOOK_OBSTACLE | (number % 3 ? 0 : CM_LOOK_PEEK);
    NEED(cm_tracer_look(tracer, &viewer, &target, flags, &look, &error));
    put_look(out, map, look);
    if (number % 10 == 0)
        put_weapon(out, tracer, &viewer, &target, number);
    if (number % 25 == 0)
        put_field(out, tracer, &viewer);
}

static void put_questions(FILE *out, const scene *in)
{
    void *tracers[MOST_THREADS] = {0};
    int threads = in->setting->threads;
    for (int i = 0; i < threads; i++) {
        cm_error error;
        cm_tracer *tracer;
        NEED(cm_tracer_new(in->map, &tracer, &error));
        tracers[i] = tracer;
    }
    put_answers(out, in, tracers, QUESTIONS, answer);
    for (int i = 0; i < threads; i++)
        cm_tracer_free(tracers[i]);
}

/* Walls along sides and slanting, that follow the ground. */
static void put_panels(FILE *out, const scene *in)
{
    static const char *const types[] = {"brick", "planks", "glass", "foliage"};
    dice d = {1};
    for (int i = 0; i < PANELS; i++) {
        cm_surface at = roll_surface(&d, in->map, 10);
        int32_t east = dice_int(&d, 1, 6), south = i % 3 ? 0 : dice_int(&d, -6, 6);
        put_commit_text(
            out, in, true,
            "{kind: set_panel, line: [[%d,%d], [%d,%d], [%d,%d]], type: %s, height: %d}", at.x,
            at.z, at.x + east, at.z + south, at.x + east, at.z + 7, types[i % 4], 1 + i % 5);
    }
}

void transcribe_sight(const scene *in)
{
    cm_error error;
    scene walled = *in;
    FILE *out = transcript_open(in->setting, "sight", in->name);
    put_questions(out, in);
    transcript_close(out);

    NEED(cm_map_clone(in->map, &walled.map, &error));
    out = transcript_open(in->setting, "panel-sight", in->name);
    put_panels(out, &walled);
    put_questions(out, &walled);
    transcript_close(out);
    cm_map_free(walled.map);
}
