/* The records of a team's map: what is common knowledge, the tokens, and all that it remembers. */
#include "knowledge/known_columns.h"
#include "knowledge/known_map.h"
#include "knowledge/team_detection.h"
#include "map/index.h"
#include "map/zone.h"

#include <stdlib.h>

enum {
    NAME_SIZE = 256,
    LONGEST_STEM = 240,
    RECTANGLE_VERTICES = 5
};

/* Two remembered things may have one name, if that was given anew out of sight. */
static const char *free_name(const cm_map *known, record_kind kind, const char *name,
                             char room[NAME_SIZE])
{
    const char *tried = name;
    int stem = (int)MIN(strlen(name), LONGEST_STEM);
    while ((name[stem] & 0xC0) == 0x80)
        stem--;
    for (unsigned number = 2;
         kind == RECORD_SPAWN ? spawn_labelled(known, tried) || cm_map_find_token(known, tried)
                              : map_find(known, kind, named(tried)) != NULL;
         number++, tried = room)
        (void)snprintf(room, NAME_SIZE, "%.*s-%u", stem, name, number);
    return tried;
}

/* ---- Materials ---- */

static cm_status add_material_named(known_map *job, const char *name)
{
    const cm_material *material = name ? cm_map_find_material(job->world, name) : NULL;
    return material ? add_material(job, material, NULL) : CM_OK;
}

cm_status add_material(known_map *job, const cm_material *material, int32_t *type)
{
    const cm_material *had = material->type < CM_FIRST_OWN_MATERIAL
                                 ? material
                                 : cm_map_find_material(job->known, material->name);
    cm_material copy = *material;
    copy.type = CM_FIRST_OWN_MATERIAL + (int32_t)map_record_count(job->known, RECORD_MATERIAL);
    if (type)
        *type = had ? had->type : copy.type;
    if (had)
        return CM_OK;
    if (copy.type > UINT8_MAX)
        return fail(job->error, CM_LIMIT, "a team's map holds %d own materials at most",
                    UINT8_MAX - CM_FIRST_OWN_MATERIAL);
    TRY(map_add_record(job->known, RECORD_MATERIAL, &copy, job->error));
    TRY(add_material_named(job, material->burns_to));
    TRY(add_material_named(job, material->freezes_to));
    return add_material_named(job, material->thaws_to);
}

static cm_status add_materials_of(known_map *job, const cm_walker *walker)
{
    for (size_t i = 0; i < walker->costs.count; i++)
        TRY(add_material_named(job, walker->costs.items[i].material));
    for (size_t i = 0; walker->climb.enabled && i < walker->climb.on.count; i++)
        TRY(add_material_named(job, walker->climb.on.items[i]));
    return CM_OK;
}

cm_status add_common_knowledge(known_map *job)
{
    static const record_kind common[] = {RECORD_RULES, RECORD_CLOCK, RECORD_OUTCOME};
    cm_material unseen = {UNSEEN_MATERIAL, "unseen", .opacity = INFINITY, .anchored = true,
                          .glyph = "?"};
    TRY(map_add_record(job->known, RECORD_MATERIAL, &unseen, job->error));
    for (size_t i = 0; i < COUNT_OF(common); i++)
        if (map_record_count(job->world, common[i]))
            TRY(map_add_record(job->known, common[i], map_record(job->world, common[i], 0),
                               job->error));
    TRY(map_add_record(job->known, RECORD_TEAM, &(team_record){0, job->team->name, true},
                       job->error));
    return add_materials_of(job, cm_map_walker(job->world));
}

/* ---- Tokens ---- */

/* Unless it is seen to hover, it stands on a floor, which is supposed if it was not seen. */
static cm_status add_token(known_map *job, token token)
{
    cm_position *at = &token.token.at;
    column column;
    if (!is_hovering(job->world, &token)) {
        column_copy(&column, map_column(job->known, at->x, at->z));
        at->y = suppose_floor(&column, at->y);
        TRY(map_put_column(job->known, at->x, at->z, &column, job->error));
    }
    TRY(add_materials_of(job, &token.walker));
    return map_add_record(job->known, RECORD_TOKEN, &token, job->error);
}

static cm_status add_detected(known_map *job, const token *found)
{
    const char *label = found->token.label;
    cm_detection state = detection_by(&found->token, job->team->name);
    const cm_light *light;
    if (state == CM_DETECTION_HIDDEN || (!same_text(found->token.team, job->team->name) &&
                                         !entry_for(&found->token, job->team->name)))
        return CM_OK;
    if (!is_seen(state))
        return add_token(job, stand_in_for(&found->token, NULL));
    for (size_t i = 0; (light = light_carried_by(job->world, label, i)); i++)
        TRY(map_add_record(job->known, RECORD_LIGHT, light, job->error));
    return add_token(job, as_seen(found, state));
}

static token shrunk(const token *unit)
{
    token small = {unit->token, stand_in_for(&unit->token, NULL).walker};
    small.walker.fly = unit->walker.fly;
    return small;
}

/* A large body on ground that is not all known is taken to be level, and so may not fit. */
static cm_status shrink_misfits(known_map *job)
{
    const token *unit;
    for (size_t i = 0; (unit = map_record(job->known, RECORD_TOKEN, i)); i++)
        if (unit->walker.size > 1 && check_token(job->known, unit, NULL) != CM_OK)
            TRY(map_put_value(job->known, RECORD_TOKEN, (token[]){shrunk(unit)}, job->error));
    return CM_OK;
}

static bool is_built_over(const cm_map *known, cm_position at)
{
    stack stack = map_column(known, at.x, at.z);
    for (const cm_layer *layer = stack.layers; stack.count--; layer++)
        if (is_solid(known, layer) && face_centre(layer->bottom) <= at.y + SLACK &&
            face_centre(layer->top) > at.y + SLACK)
            return true;
    return false;
}

cm_status add_known_tokens(known_map *job)
{
    const cm_last_seen *seen;
    for (size_t i = 0; i < map_record_count(job->world, RECORD_TOKEN); i++)
        TRY(add_detected(job, map_record(job->world, RECORD_TOKEN, i)));
    for (size_t i = 0; (seen = cm_map_last_seen(job->world, job->team->name, i)); i++) {
        last_seen last = *(const last_seen *)seen;
        last.by = 0;
        if (last.whole.count && is_built_over(job->known, seen->at))
            continue;
        TRY(map_add_record(job->known, RECORD_LAST_SEEN, &last, job->error));
        if (last.whole.count && !cm_map_find_token(job->known, seen->label))
            TRY(add_token(job, *last.whole.items));
    }
    TRY(shrink_misfits(job));
    return give_stand_ins_bodies(job->known, job->team->name, job->error);
}

/* ---- What is remembered ---- */

/* One column of a fact. */
typedef struct remembered {
    const fact *fact;
    uint64_t hash; /* of its value; the same for both ends of a link */
    cm_column at;
} remembered;

static int compare_remembered(const void *first, const void *second)
{
    const remembered *a = first, *b = second;
    return first_order((int[]){ORDER(a->fact->kind, b->fact->kind), ORDER(a->hash, b->hash),
                               ORDER(a->at.z, b->at.z), ORDER(a->at.x, b->at.x),
                               ORDER(a->fact->y, b->fact->y), ORDER(a->fact->band, b->fact->band)},
                       6);
}

static cm_status add_door(known_map *job, const remembered *first, const remembered *end)
{
    cm_aperture door = first->fact->door;
    const cm_aperture *seen = cm_map_find_aperture(job->known, door.name);
    char name[NAME_SIZE];
    (void)end;
    if (first->fact->kind == FACT_DOOR) {
        door.name = free_name(job->known, RECORD_APERTURE, door.name, name);
    } else if (seen && seen->closed) {
        door = *seen;
        door.locked = true;
    } else {
        return CM_OK;
    }
    return map_put_value(job->known, RECORD_APERTURE, &door, job->error);
}

typedef VEC(cm_region) rectangles_seen;

/* Runs along rows, each joined to a like one in the row before. False when memory runs out. */
static bool cover_with_rectangles(const remembered *next, const remembered *end,
                                  rectangles_seen *all)
{
    while (next < end) {
        cm_region run = {next->at.x, next->at.z, 0, 1};
        for (; next < end && next->at.z == run.z && next->at.x == run.x + run.width; next++)
            run.width++;
        size_t i = all->count;
        while (i && !(all->items[i - 1].x == run.x && region_continues(all->items[i - 1], run)))
            i--;
        if (i)
            all->items[i - 1].height++;
        else if (!vec_push(all, run))
            return false;
    }
    return true;
}

/* By the even-odd rule: the rectangles hang from a line down the side of the first, which is gone
 * over twice and so holds nothing. */
static cm_status add_zone_of(known_map *job, cm_zone zone, const cm_region *parts, size_t count)
{
    cm_vertex *outline = cm_malloc(count * (RECTANGLE_VERTICES + 1) * sizeof *outline),
              *next = outline;
    char name[NAME_SIZE];
    if (!outline)
        return fail_memory(job->error);
    for (const cm_region *part = parts; part < parts + count; part++) {
        double east = part->x + part->width, south = part->z + part->height;
        *next++ = (cm_vertex){parts->x, part->z};
        *next++ = (cm_vertex){east, part->z};
        *next++ = (cm_vertex){east, south};
        *next++ = (cm_vertex){part->x, south};
        if (part->x != parts->x) {
            *next++ = (cm_vertex){part->x, part->z};
            *next++ = (cm_vertex){parts->x, part->z};
        }
    }
    zone.name = free_name(job->known, RECORD_ZONE, zone.name, name);
    zone.polygon.items = outline;
    zone.polygon.count = (size_t)(next - outline);
    cm_status status = map_put_value(job->known, RECORD_ZONE, &zone, job->error);
    cm_free(outline);
    return status;
}

static cm_status add_zone(known_map *job, const remembered *first, const remembered *end)
{
    const size_t most = MAX_ZONE_VERTICES / (RECTANGLE_VERTICES + 1);
    rectangles_seen parts = {0};
    cm_status status = cover_with_rectangles(first, end, &parts) ? CM_OK : fail_memory(job->error);
    for (size_t done = 0; status == CM_OK && done < parts.count; done += most)
        status =
            add_zone_of(job, first->fact->zone, parts.items + done, MIN(parts.count - done, most));
    cm_free(parts.items);
    return status;
}

/* It is known once both its ends are. */
static cm_status add_link(known_map *job, const remembered *first, const remembered *end)
{
    cm_link link = first->fact->link;
    char name[NAME_SIZE];
    cm_position *ends[] = {&link.from, &link.to};
    unsigned found = 0;
    for (; first < end; first++) {
        cm_position at = {first->at.x, first->at.z, first->fact->y};
        int which = first->fact->band != 0;
        if (position_layer(job->known, at) >= 0) {
            *ends[which] = at;
            found |= 1U << which;
        }
    }
    link.name = free_name(job->known, RECORD_LINK, link.name, name);
    return found == 3 ? map_put_value(job->known, RECORD_LINK, &link, job->error) : CM_OK;
}

static cm_status add_in_column(known_map *job, const remembered *one)
{
    fact copy = *one->fact;
    cm_surface at = position_surface(job->known, (cm_position){one->at.x, one->at.z, copy.y});
    char name[NAME_SIZE];
    switch (copy.kind) {
    case FACT_SPAWN:
        copy.spawn.number = (int32_t)map_record_count(job->known, RECORD_SPAWN);
        copy.spawn.at = at;
        if (copy.spawn.label)
            copy.spawn.label = free_name(job->known, RECORD_SPAWN, copy.spawn.label, name);
        return at.layer < 0 ? CM_OK
                            : map_put_value(job->known, RECORD_SPAWN, &copy.spawn, job->error);
    case FACT_IMPROVEMENT:
        copy.improvement.x = at.x, copy.improvement.z = at.z;
        return map_put_value(job->known, RECORD_IMPROVEMENT, &copy.improvement, job->error);
    case FACT_FLAME:
        copy.flame.x = at.x, copy.flame.z = at.z;
        return map_put_value(job->known, RECORD_FLAME, &copy.flame, job->error);
    default:
        copy.light.name = free_name(job->known, RECORD_LIGHT, copy.light.name, name);
        return map_put_value(job->known, RECORD_LIGHT, &copy.light, job->error);
    }
}

/* Those of one value. */
static cm_status add_group(known_map *job, const remembered *first, const remembered *end)
{
    fact_kind kind = first->fact->kind;
    if (kind <= FACT_LINK)
        return (kind == FACT_LINK   ? add_link
                : kind == FACT_ZONE ? add_zone
                                    : add_door)(job, first, end);
    for (; first < end; first++)
        TRY(add_in_column(job, first));
    return CM_OK;
}

typedef VEC(remembered) remembered_list;

static bool list_remembered(const memory_record *memory, remembered_list *all)
{
    for (fact_kind kind = MARKED_KINDS; kind < FACT_KINDS; kind++)
        for (size_t i = 0; i < memory->copies[kind].count; i++) {
            const fact *copy = &memory->copies[kind].items[i];
            fact value = *copy;
            value.y = value.band = 0;
            uint64_t hash = fact_hash(&value);
            for (uint64_t left = column_bits(copy->columns); left;)
                if (!vec_push(all,
                              (remembered){copy, hash,
                                           take_column(chunk_square(memory->x, memory->z), &left)}))
                    return false;
        }
    return true;
}

cm_status add_remembered_records(known_map *job)
{
    remembered_list all = {0};
    const memory_record *memory;
    cm_status status = CM_OK;
    for (size_t i = 0; status == CM_OK && (memory = map_record(job->world, RECORD_MEMORY, i)); i++)
        if (memory->by == job->team->number && !list_remembered(memory, &all))
            status = fail_memory(job->error);
    vec_sort(&all, compare_remembered);
    for (size_t first = 0, end = 0; status == CM_OK && first < all.count; first = end) {
        while (end < all.count && all.items[end].hash == all.items[first].hash &&
               all.items[end].fact->kind == all.items[first].fact->kind)
            end++;
        status = add_group(job, all.items + first, all.items + end);
    }
    cm_free(all.items);
    return status;
}
