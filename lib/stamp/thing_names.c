/* Gives each placed thing a name of its own, and makes its commit. */
#include "base/hash.h"
#include "base/words.h"
#include "map/index.h"
#include "stamp/stamper.h"

enum {
    NAME_SIZE = 300
};

const field *name_field(const commit_kind *kind)
{
    static const char *const keys[] = {"name", "label", "unit", "object"};
    for (size_t i = 0; i < kind->form->count; i++)
        for (size_t key = 0; key < COUNT_OF(keys); key++)
            if (same_text(kind->form->fields[i].key, keys[key]))
                return &kind->form->fields[i];
    return NULL;
}

static bool is_label(record_kind names)
{
    return names == RECORD_SPAWN || names == RECORD_TOKEN;
}

static bool in_use(const cm_map *map, record_kind names, const char *name)
{
    if (is_label(names))
        return spawn_labelled(map, name) || cm_map_find_token(map, name) ||
               cm_map_find_town(map, name);
    return map_find(map, names, named(name)) != NULL;
}

/* With `replace`, a name is taken over from the map, but never from the same template. */
static cm_status claim(const stamper *stamper, const placed_thing *placed, const char *name)
{
    const thing_kind *kind = placed->thing->kind;
    const char *noun = is_label(kind->names) ? "label" : kind->key;
    if (!in_use(stamper->draft, kind->names, name))
        return CM_OK;
    if (!in_use(stamper->map, kind->names, name))
        return fail_from(stamper, placed->source, CM_INVALID, "the %s '%s' is placed twice", noun,
                         name);
    if (!stamper->replace)
        return fail_from(stamper, placed->source, CM_REFUSED,
                         "the map already has the %s '%s' (replace moves it here)", noun, name);
    return CM_OK;
}

/* The first that is free of zone1, zone2 and so on. */
static void invent_name(stamper *stamper, const thing_kind *kind, char name[NAME_SIZE])
{
    size_t *count = &stamper->unnamed[kind - thing_kinds];
    do
        (void)snprintf(name, NAME_SIZE, "%s%zu", kind->key, ++*count);
    while (in_use(stamper->draft, kind->names, name));
}

/* A thing that is drawn or included again is guard, guard2, guard3. */
static cm_status number_repeat(stamper *stamper, const thing_spec *thing, const char *typed,
                               char name[NAME_SIZE])
{
    size_t count = keymap_get(&stamper->times_placed, (uintptr_t)thing);
    count = count == KEYMAP_ABSENT ? 1 : count + 1;
    if (count == 1)
        (void)snprintf(name, NAME_SIZE, "%s", typed);
    else
        (void)snprintf(name, NAME_SIZE, "%s%zu", typed, count);
    return keymap_put(&stamper->times_placed, (uintptr_t)thing, count)
               ? CM_OK
               : fail_memory(stamper->error);
}

static void add_serial(const stamper *stamper, char name[NAME_SIZE])
{
    size_t length = strlen(name);
    (void)snprintf(name + length, NAME_SIZE - length, "-%zu", stamper->serial);
}

/* A spawn is known by its number, so is neither named unasked nor numbered as a repeat. */
static cm_status give_name(stamper *stamper, const placed_thing *placed, const char **slot,
                           char name[NAME_SIZE])
{
    const thing_kind *kind = placed->thing->kind;
    if (kind->names == RECORD_SPAWN && !*slot)
        return CM_OK;
    if (kind->names == RECORD_SPAWN)
        (void)snprintf(name, NAME_SIZE, "%s", *slot);
    else if (*slot)
        TRY(number_repeat(stamper, placed->thing, *slot, name));
    else
        invent_name(stamper, kind, name);
    if (stamper->serial && in_use(stamper->map, kind->names, name)) {
        if (!keymap_put(&stamper->renamed, hash_text(0, name) >> 1, 0))
            return fail_memory(stamper->error);
        add_serial(stamper, name);
    }
    *slot = name;
    return claim(stamper, placed, name);
}

cm_status place_thing(stamper *stamper, const placed_thing *placed)
{
    const thing_spec *thing = placed->thing;
    const form *form = thing->commit->form;
    const field *key = name_field(thing->commit);
    char name[NAME_SIZE];
    void *arguments = arena_copy(&stamper->arena, thing->arguments, form->size);
    if (!arguments)
        return fail_memory(stamper->error);
    if (key)
        TRY(give_name(stamper, placed, field_slot(key, arguments), name));
    TRY(thing->kind->place(stamper, placed, arguments));
    cm_status status = form_check(form, arguments, stamper->error);
    if (status != CM_OK) {
        blame_source(stamper, placed->source);
        return status;
    }
    return add_commit(stamper, thing->commit, arguments);
}

static bool may_name_a_thing(const char *key)
{
    static const char *const keys[] = {"name",     "label", "unit", "object", "token", "target",
                                       "aperture", "at",    "from", "via",    "to"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (same_word(key, keys[i]))
            return true;
    return false;
}

const node *rename_things(stamper *stamper, const char *key, const node *given)
{
    if (!stamper->renamed.count || same_word(key, "data"))
        return given;
    bool mapping = given->kind == NODE_MAPPING;
    size_t count = given->count << mapping;
    node *copy = arena_copy(&stamper->arena, given, sizeof *given);
    const node **items = arena_zeroed(&stamper->arena, count, sizeof(const node *));
    char name[NAME_SIZE];
    if (!copy || !items)
        return NULL;
    copy->items = items;
    for (size_t i = 0; i < count; i++) {
        const char *under = !mapping ? key : i % 2 ? given->items[i - 1]->text : "";
        if (!(items[i] = rename_things(stamper, under, given->items[i])))
            return NULL;
    }
    if (!may_name_a_thing(key) ||
        keymap_get(&stamper->renamed, hash_text(0, given->text) >> 1) == KEYMAP_ABSENT)
        return copy;
    (void)snprintf(name, sizeof name, "%s", given->text);
    add_serial(stamper, name);
    copy->text = arena_text(&stamper->arena, name);
    return copy->text ? copy : NULL;
}
