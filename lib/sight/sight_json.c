/* Looks, fields of view, sides, shots, areas and threats as JSON. */
#include "base/words.h"
#include "map/map.h"
#include "text/write.h"

/* `key` is NULL in a list. */
static void put_point(writer *writer, const char *key, cm_point point)
{
    if (key)
        write_key(writer, key);
    write_open(writer, '{');
    put_real(writer, "x", point.x);
    put_real(writer, "y", point.y);
    put_real(writer, "z", point.z);
    write_close(writer, '}');
}

static void put_subject(writer *writer, const char *key, const cm_subject *subject)
{
    open_object(writer, key);
    put_text(writer, "unit", subject->unit);
    if (subject->is_point)
        put_point(writer, "point", subject->point);
    else
        put_surface(writer, subject->at);
    write_close(writer, '}');
}

static void put_obstacle(writer *writer, const cm_obstacle *obstacle)
{
    if (!obstacle->what)
        return;
    open_object(writer, "obstacle");
    put_text(writer, "what", obstacle->what);
    put_text(writer, "name", obstacle->name);
    put_surface(writer, obstacle->at);
    put_point(writer, "point", obstacle->point);
    write_close(writer, '}');
}

cm_status cm_look_write(const cm_map *map, const cm_look *look, cm_sink sink, cm_error *error)
{
    writer writer;
    answer_start(&writer, sink);
    put_text(&writer, "kind", "look");
    put_text(&writer, "sight", cm_sight_name(look->sight));
    put_text(&writer, "cover", cm_cover_name(look->cover));
    put_real(&writer, "distance", look->distance);
    if (map->rules->inch > 0)
        put_real(&writer, "inches", look->distance / map->rules->inch);
    put_real(&writer, "gap", look->gap);
    put_real(&writer, "visible", look->visible);
    put_real(&writer, "covered", look->covered);
    put_subject(&writer, "from", look->viewer);
    put_subject(&writer, "to", look->target);
    put_point(&writer, "eye", look->eye);
    put_point(&writer, "aim", look->aim);
    put_obstacle(&writer, &look->obstacle);
    return answer_finish(&writer, error);
}

cm_status cm_field_write(const cm_subject *viewer, const cm_glimpse *glimpses, size_t count,
                         cm_sink sink, cm_error *error)
{
    writer writer;
    answer_start(&writer, sink);
    put_text(&writer, "kind", "field");
    put_subject(&writer, "from", viewer);
    put_real(&writer, "count", (double)count);
    for (size_t i = 0; i < count; i++) {
        write_close(&writer, '}');
        write_newline(&writer);
        write_open(&writer, '{');
        put_text(&writer, "kind", "glimpse");
        put_surface(&writer, glimpses[i].at);
        put_real(&writer, "visibility", glimpses[i].visibility);
        put_real(&writer, "distance", glimpses[i].distance);
    }
    return answer_finish(&writer, error);
}

cm_status cm_seen_write(const cm_seen *seen, cm_sink sink, cm_error *error)
{
    writer writer;
    answer_start(&writer, sink);
    put_text(&writer, "kind", same_text(seen->what, "floor") ? "glimpse" : "seen");
    put_text(&writer, "what", seen->what);
    put_text(&writer, "name", seen->name);
    put_surface(&writer, seen->at);
    put_real(&writer, "visibility", seen->visibility);
    put_real(&writer, "distance", seen->distance);
    return answer_finish(&writer, error);
}

cm_status cm_sides_write(const cm_subject *subject, const double heights[4], cm_sink sink,
                         cm_error *error)
{
    writer writer;
    answer_start(&writer, sink);
    put_text(&writer, "kind", "sides");
    put_subject(&writer, "at", subject);
    put_real(&writer, "north", heights[CM_NORTH]);
    put_real(&writer, "east", heights[CM_EAST]);
    put_real(&writer, "south", heights[CM_SOUTH]);
    put_real(&writer, "west", heights[CM_WEST]);
    return answer_finish(&writer, error);
}

static void put_hit(writer *writer, const cm_hit *hit)
{
    const cm_obstacle *obstacle = &hit->obstacle;
    put_text(writer, "what", obstacle->what ? obstacle->what : "nothing");
    put_text(writer, "name", obstacle->name);
    if (obstacle->what)
        put_surface(writer, obstacle->at);
    put_point(writer, "point", obstacle->point);
    if (obstacle->what)
        put_point(writer, "normal", hit->normal);
    put_real(writer, "distance", hit->distance);
}

cm_status cm_shot_write(const cm_shot *shot, cm_sink sink, cm_error *error)
{
    writer writer;
    answer_start(&writer, sink);
    put_text(&writer, "kind", "shot");
    put_hit(&writer, &shot->hit);
    write_key(&writer, "arrives");
    write_literal(&writer, shot->arrives ? "true" : "false");
    put_real(&writer, "arc", shot->arc);
    put_subject(&writer, "from", shot->shooter);
    put_subject(&writer, "to", shot->target);
    put_point(&writer, "eye", shot->eye);
    put_point(&writer, "aim", shot->aim);
    if (shot->rest_on.layer >= 0) {
        open_object(&writer, "rest");
        put_surface(&writer, shot->rest_on);
        put_point(&writer, "point", shot->rest);
        write_close(&writer, '}');
    }
    open_list(&writer, "through");
    for (size_t i = 0; i < shot->through.count; i++) {
        write_open(&writer, '{');
        put_hit(&writer, &shot->through.items[i].hit);
        put_real(&writer, "inside", shot->through.items[i].inside);
        write_close(&writer, '}');
    }
    write_close(&writer, ']');
    open_list(&writer, "path");
    for (size_t i = 0; i < shot->path.count; i++)
        put_point(&writer, NULL, shot->path.items[i]);
    write_close(&writer, ']');
    return answer_finish(&writer, error);
}

cm_status cm_area_write(const cm_area_contents *contents, cm_sink sink, cm_error *error)
{
    static const char *const shapes[] = {"sphere", "cone", "line"};
    writer writer;
    answer_start(&writer, sink);
    put_text(&writer, "kind", "area");
    put_text(&writer, "shape",
             (size_t)contents->shape < COUNT_OF(shapes) ? shapes[contents->shape] : NULL);
    put_point(&writer, "origin", contents->origin);
    put_real(&writer, "length", contents->length);
    open_list(&writer, "units");
    for (size_t i = 0; i < contents->units.count; i++) {
        const cm_unit_in_area *unit = &contents->units.items[i];
        write_open(&writer, '{');
        put_text(&writer, "label", unit->label);
        put_surface(&writer, unit->at);
        put_real(&writer, "exposed", unit->exposed);
        put_real(&writer, "distance", unit->distance);
        if (unit->amount)
            put_real(&writer, "amount", unit->amount);
        write_close(&writer, '}');
    }
    write_close(&writer, ']');
    open_list(&writer, "surfaces");
    for (size_t i = 0; i < contents->surfaces.count; i++) {
        write_open(&writer, '{');
        put_surface(&writer, contents->surfaces.items[i].at);
        put_real(&writer, "distance", contents->surfaces.items[i].distance);
        write_close(&writer, '}');
    }
    write_close(&writer, ']');
    return answer_finish(&writer, error);
}

static void put_grades(writer *writer, const char *key, const cm_grades *grades)
{
    open_object(writer, key);
    put_text(writer, "sight", cm_sight_name(grades->sight));
    put_text(writer, "cover", cm_cover_name(grades->cover));
    put_real(writer, "visible", grades->visible);
    put_real(writer, "covered", grades->covered);
    write_close(writer, '}');
}

static void put_danger(writer *writer, const cm_danger *danger, cm_names enemies)
{
    put_text(writer, "kind", "danger");
    put_surface(writer, danger->reach.at);
    put_real(writer, "cost", danger->reach.cost);
    write_key(writer, "can_stop");
    write_literal(writer, danger->reach.can_stop ? "true" : "false");
    put_real(writer, "sees", (double)danger->sees);
    put_real(writer, "seen_by", (double)danger->seen_by);
    put_text(writer, "cover", cm_cover_name(danger->cover));
    open_list(writer, "threats");
    for (size_t i = 0; i < enemies.count; i++) {
        write_open(writer, '{');
        put_text(writer, "enemy", enemies.items[i]);
        put_real(writer, "distance", danger->threats[i].distance);
        put_grades(writer, "outgoing", &danger->threats[i].outgoing);
        put_grades(writer, "incoming", &danger->threats[i].incoming);
        write_close(writer, '}');
    }
    write_close(writer, ']');
}

cm_status cm_threats_write(const cm_threats *threats, cm_sink sink, cm_error *error)
{
    writer writer;
    writer_start(&writer, sink, false);
    for (size_t i = 0; i < threats->count; i++) {
        write_open(&writer, '{');
        put_danger(&writer, &threats->places[i], threats->enemies);
        write_close(&writer, '}');
        write_newline(&writer);
    }
    return out_finish(&writer.out, error);
}
