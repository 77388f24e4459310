/* A form describes a struct: its keys, types, ranges and defaults. Reading, writing, storing,
 * copying, hashing and help are each written once, over forms.
 *
 * A stored form's fields are numbered by their order, and those at their defaults are left out of
 * files and hashes. So add fields only at the end, and never change a default. */
#ifndef BASE_FORM_H
#define BASE_FORM_H

#include "base/arena.h"
#include "base/base.h"

#include <string.h>

typedef enum field_type {
    FIELD_BOOL,   /* bool */
    FIELD_INT,    /* int32_t, from min to max */
    FIELD_LONG,   /* int64_t, from min to max */
    FIELD_REAL,   /* double, from min to max */
    FIELD_FLOAT,  /* float, likewise */
    FIELD_ENUM,   /* an enumeration; `names` ends with NULL */
    FIELD_COLOUR, /* uint32_t, written #RRGGBB */
    FIELD_TEXT,   /* const char *: any UTF-8 */
    FIELD_NAME,   /* const char *: one short line */
    FIELD_LABEL,  /* const char *: a name that can stand for a place */
    FIELD_JSON,   /* const char *: any document, as compact JSON */
    FIELD_STRUCT, /* a struct that `form` describes */
    FIELD_LIST,   /* a LIST_OF what `item` describes; one value stands for a list of one */
    /* The rest are never stored in a map. */
    FIELD_HEIGHTS, /* float[4], from one number or four */
    FIELD_WORD,    /* a `word` */
    FIELD_NODE,    /* const node *, left unread; it lasts as long as its document */
    FIELD_CUSTOM   /* `custom` reads and writes it (text/read.h) */
} field_type;

enum field_flags {
    REQUIRED = 1,
    INLINE = 2,       /* a struct whose keys are written among its parent's */
    KEYED = 4,        /* a list of two-field structs, written as a mapping from first to second */
    SORTED = 8,       /* a list of names, or a keyed list, kept in order and without repeats */
    MAY_BE_NONE = 16, /* a list of names for which [] is read as [none], and not as left out */
    /* A length, which may be typed with a unit (base/length.h). FIELD_HEIGHTS are always metres. */
    IN_METRES = 32,
    IN_COLUMNS = 64,
    MAY_BE_UNLIMITED = 128 /* a real for which that word is INFINITY */
};

/* The default of an optional FIELD_INT that has no natural one. Reals and heights use NAN. */
#define INT_UNSET INT32_MIN

/* A name that is looked up later, with the position to blame if it is unknown. */
typedef struct word {
    const char *text;
    uint32_t line, column;
} word;

#define LIST_OF(type)      \
    struct {               \
        type const *items; \
        size_t count;      \
    }
typedef LIST_OF(void) any_list;

typedef struct field {
    const char *key;
    size_t offset, size;
    field_type type;
    unsigned flags;
    double min, max;
    const char *const *names;
    const struct form *form;
    const struct field *item;
    const struct custom_field *custom;
    const char *help; /* a few words for --help */
} field;

typedef struct form {
    const char *name; /* for messages: "a layer" */
    size_t size;
    const field *fields;
    size_t count;
    const void *defaults; /* NULL if all zero */
    bool tuple;           /* written [a, b] or "a,b", in place of keys */
    /* Makes it a patch, which knows the keys that were given, even at their defaults: the offset
     * of a uint64_t with a bit for each field. Never stored in a map. */
    size_t given;
    bool sets_scale; /* its keys `cell` and `inch` are the scale of all lengths from there on */
    /* Its first field is a bool that is no key. Giving the struct, even as {} or true, sets that,
     * and giving false clears it. While it is clear, the rest count for nothing. */
    bool is_switch;
    /* Rules between fields. Gives what is wrong, or NULL. */
    const char *(*check)(const void *value);
} form;

/* NOLINTNEXTLINE(bugprone-sizeof-expression): the member may be a pointer */
#define SIZE_OF_MEMBER(owner, member) sizeof(((owner *)0)->member)
/* FIELD(cm_spawn, team, FIELD_NAME, .help = "..."); the key is the member's name. */
#define FIELD(owner, member, ...) FIELD_AS(#member, owner, member, __VA_ARGS__)
#define FIELD_AS(name, owner, member, ...)                                                       \
    {                                                                                            \
        .key = (name), .offset = offsetof(owner, member), .size = SIZE_OF_MEMBER(owner, member), \
        .type = __VA_ARGS__                                                                      \
    }
/* Describes the items of a list: .item = ITEM(int32_t, FIELD_INT, .max = 9) */
#define ITEM(item_type, ...) (&(const field){.size = sizeof(item_type), .type = __VA_ARGS__})
/* Opens a form's initialiser: {FORM("a spawn", cm_spawn, spawn_fields), .defaults = ...} */
#define FORM(title, owner, field_array) \
    .name = (title), .size = sizeof(owner), .fields = (field_array), .count = COUNT_OF(field_array)

static inline const void *field_in(const field *field, const void *owner)
{
    return (const char *)owner + field->offset;
}

static inline void *field_slot(const field *field, void *owner)
{
    return (char *)owner + field->offset;
}

/* The value of a FIELD_LIST, whatever its items are. */
static inline any_list list_of(const void *value)
{
    any_list list;
    memcpy(&list, value, sizeof list);
    return list;
}

/* The value of a field that holds text or a word. */
static inline const char *text_of(const void *value)
{
    return *(const char *const *)value;
}

static inline const void *list_item(const field *list_field, const any_list *list, size_t index)
{
    return (const char *)list->items + index * list_field->item->size;
}

/* A boolean, number, enumeration or colour. */
static inline bool field_is_scalar(const field *field)
{
    return field->type <= FIELD_COLOUR;
}

/* Of a scalar. */
static inline uint64_t field_bits(const field *field, const void *value)
{
    uint64_t wide;
    uint32_t narrow;
    if (field->type == FIELD_BOOL)
        return *(const bool *)value;
    if (field->size == sizeof wide) {
        memcpy(&wide, value, sizeof wide);
        return wide;
    }
    memcpy(&narrow, value, sizeof narrow);
    return narrow;
}

static inline bool field_holds_text(const field *field)
{
    return field->type >= FIELD_TEXT && field->type <= FIELD_JSON;
}

/* The form of a switch, without its first field. */
static inline form switch_keys(const form *whole)
{
    form keys = *whole;
    keys.fields++;
    keys.count--;
    keys.is_switch = false;
    return keys;
}

static inline bool is_switched_off(const form *form, const void *value)
{
    return form->is_switch && !*(const bool *)field_in(form->fields, value);
}

/* Sets a struct to its defaults. A struct within it takes its own form's defaults. */
void form_init(const form *form, void *value);
/* For one that is no scalar. `usual` is its default, or NULL for zero. */
bool field_at_default(const field *field, const void *value, const void *usual);

/* Whether one field of the struct `owner` is at its default. */
static inline bool form_at_default(const form *form, const field *field, const void *owner)
{
    const void *value = field_in(field, owner);
    const void *usual = form->defaults ? field_in(field, form->defaults) : NULL;
    if (form->given)
        return !(*(const uint64_t *)((const char *)owner + form->given) >> (field - form->fields) &
                 1);
    if (field_is_scalar(field))
        return field_bits(field, value) == (usual ? field_bits(field, usual) : 0);
    return field_at_default(field, value, usual);
}

bool form_all_at_defaults(const form *form, const void *value);
/* Copies the members that a patch gives, shallowly, to a struct that is laid out alike. */
void form_overlay(const form *form, const void *patch, void *value);
/* Checks the range or spelling of one value, not what is nested in it. */
cm_status field_check(const field *field, const void *value, cm_error *error);
/* Checks a whole struct. */
cm_status form_check(const form *form, const void *value, cm_error *error);
uint64_t form_hash(const form *form, const void *value, uint64_t hash);
/* Field by field, and bit for bit. */
bool form_equal(const form *form, const void *a, const void *b);
/* The bytes that form_copy needs. */
size_t form_measure(const form *form, const void *value);
/* Copies a struct, and its text and lists, into one block. Nodes and custom fields are shallow. */
void form_copy(const form *form, const void *value, void *block);
/* The same into an arena; NULL when memory runs out. */
void *form_copy_to_arena(arena *arena, const form *form, const void *value);

#endif
