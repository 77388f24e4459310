/* Looks, fields of view, sides and threats as JSON. */
#include "map/map.h"
#include "text/write.h"

static void put_point(writer *writer, const char *key, cm_point point)
{
    open_object(writer, key);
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
