/* Commits from typed values. The calls make the tree of nodes that a commit's text would, and the
 * forms then read that, so a built commit meets the same checks as a parsed one. */
#include "base/number.h"
#include "base/vec.h"
#include "base/words.h"
#include "commit/kinds.h"

#include <inttypes.h>
#include <math.h>

typedef struct open_collection {
    node *made;
    size_t first;    /* of its children, among those pending */
    uint32_t commit; /* the number of the nested commit that it is in; 0 in the outermost */
} open_collection;

struct cm_builder {
    arena arena;
    VEC(const node *) pending; /* the commit, and then the children of all that is open */
    key_slots keys;
    open_collection open[MAX_DEPTH];
    size_t depth;
    uint32_t nested; /* commits so far */
    cm_error fault;
};

cm_status cm_builder_new(cm_builder **builder, cm_error *error)
{
    *builder = cm_calloc(1, sizeof **builder);
    return *builder ? CM_OK : fail_memory(error);
}

void cm_builder_free(cm_builder *builder)
{
    if (!builder)
        return;
    arena_free(&builder->arena);
    cm_free(builder->pending.items);
    cm_free(builder->keys.items);
    cm_free(builder);
}

static bool is_sound(const cm_builder *builder)
{
    return builder && builder->fault.status == CM_OK;
}

#define refuse_call(builder, ...) fail(&(builder)->fault, CM_INVALID, __VA_ARGS__)

/* For messages. */
static const char *title_of(const char *key)
{
    return key ? key : "item";
}

/* ---- Nodes ---- */

/* A node that a program made has no column, and for its line the number of its commit. */
static node *push_node(cm_builder *builder, node_kind kind, const char *text)
{
    size_t size = strlen(text) + 1;
    node *made = arena_take(&builder->arena, sizeof *made + size);
    if (!made || !vec_push(&builder->pending, made)) {
        (void)fail_memory(&builder->fault);
        return NULL;
    }
    *made = (node){kind, .quoted = true, .weight = 1, .text = memcpy(made + 1, text, size),
                   .line = builder->depth ? builder->open[builder->depth - 1].commit : 0};
    return made;
}

static cm_status check_key(cm_builder *builder, const char *key)
{
    if (!builder->depth)
        return refuse_call(builder, "a value is in no commit: %s",
                           builder->pending.count ? "that has ended" : "none has begun");
    bool in_list = builder->open[builder->depth - 1].made->kind == NODE_LIST;
    if (in_list && key)
        return refuse_call(builder, "'%s' is in a list, whose items have no keys", key);
    if (!in_list && !key)
        return refuse_call(builder, "a value outside a list needs a key");
    return !key || is_utf8(key) ? CM_OK : refuse_call(builder, "the key '%s' is not UTF-8", key);
}

/* Adds a value to what is open. NULL after a fault. */
static node *add(cm_builder *builder, const char *key, node_kind kind, const char *text)
{
    if (!is_sound(builder) || check_key(builder, key) != CM_OK ||
        (key && !push_node(builder, NODE_SCALAR, key)))
        return NULL;
    return push_node(builder, kind, text);
}

/* ---- Collections ---- */

static void open_node(cm_builder *builder, node *made)
{
    if (made && builder->depth == MAX_DEPTH)
        error_set(&builder->fault, CM_LIMIT, "nested past the limit of %d levels", MAX_DEPTH);
    else if (made)
        builder->open[builder->depth++] =
            (open_collection){made, builder->pending.count, made->line};
}

void cm_builder_list(cm_builder *builder, const char *key)
{
    open_node(builder, add(builder, key, NODE_LIST, ""));
}

void cm_builder_mapping(cm_builder *builder, const char *key)
{
    open_node(builder, add(builder, key, NODE_MAPPING, ""));
}

void cm_builder_begin(cm_builder *builder, const char *key, const char *kind)
{
    if (!is_sound(builder))
        return;
    bool outermost = !builder->depth && !key;
    if (outermost && builder->pending.count) {
        (void)refuse_call(builder, "a second commit begins: finish the first, or use a batch");
        return;
    }
    node *made =
        outermost ? push_node(builder, NODE_MAPPING, "") : add(builder, key, NODE_MAPPING, "");
    if (made && !outermost)
        made->line = ++builder->nested;
    open_node(builder, made);
    cm_builder_text(builder, "kind", kind);
}

static cm_status close_node(cm_builder *builder)
{
    if (!builder->depth)
        return refuse_call(builder, "there is an end with nothing open");
    open_collection closed = builder->open[--builder->depth];
    size_t count = builder->pending.count - closed.first;
    const node **items = builder->pending.items + closed.first;
    bool has_keys = closed.made->kind == NODE_MAPPING;
    bool may_repeat = has_keys && builder->depth; /* a form will check the outermost */
    const node *repeat = NULL;
    builder->pending.count = closed.first;
    closed.made->count = has_keys ? count / 2 : count;
    closed.made->items = arena_copy(&builder->arena, items, count * sizeof(node *));
    if (!closed.made->items ||
        (may_repeat && !find_repeated_key(&builder->keys, items, count, count, &repeat)))
        return fail_memory(&builder->fault);
    return repeat ? refuse_call(builder, "the key '%s' is given twice", repeat->text) : CM_OK;
}

void cm_builder_end(cm_builder *builder)
{
    if (is_sound(builder))
        (void)close_node(builder);
}

/* ---- Values ---- */

void cm_builder_bool(cm_builder *builder, const char *key, bool value)
{
    node *made = add(builder, key, NODE_SCALAR, value ? "true" : "false");
    if (made) {
        made->quoted = false;
        made->never_text = true;
    }
}

static bool check_finite(cm_builder *builder, const char *key, double value)
{
    if (is_sound(builder) && !isfinite(value))
        (void)refuse_call(builder, "'%s' must be a finite number", title_of(key));
    return is_sound(builder);
}

void cm_builder_number(cm_builder *builder, const char *key, double value)
{
    node *made = check_finite(builder, key, value) ? add(builder, key, NODE_SCALAR, "") : NULL;
    if (made) {
        made->never_text = made->is_number = true;
        made->number = value + 0.0; /* -0 is 0 */
    }
}

void cm_builder_metres(cm_builder *builder, const char *key, double metres)
{
    if (metres == INFINITY || check_finite(builder, key, metres))
        (void)add(builder, key, NODE_SCALAR, length_text(metres).text);
}

void cm_builder_text(cm_builder *builder, const char *key, const char *text)
{
    if (is_sound(builder) && text && !is_utf8(text))
        (void)refuse_call(builder, "'%s' is not UTF-8 text", title_of(key));
    (void)add(builder, key, text ? NODE_SCALAR : NODE_NULL, text ? text : "");
}

void cm_builder_colour(cm_builder *builder, const char *key, uint32_t colour)
{
    char text[sizeof "#AARRGGBB"];
    (void)snprintf(text, sizeof text, "#%06" PRIx32, colour);
    (void)add(builder, key, NODE_SCALAR, text);
}

void cm_builder_place(cm_builder *builder, const char *key, cm_surface at)
{
    (void)add(builder, key, NODE_SCALAR, PLACE_TEXT(at));
}

void cm_builder_numbers(cm_builder *builder, const char *key, const double *values, size_t count)
{
    if (is_sound(builder) && count && !values)
        (void)refuse_call(builder, "'%s' has NULL for its numbers", title_of(key));
    cm_builder_list(builder, key);
    for (size_t i = 0; i < count && is_sound(builder) && check_finite(builder, key, values[i]); i++)
        cm_builder_number(builder, NULL, values[i]);
    cm_builder_end(builder);
}

void cm_builder_point(cm_builder *builder, const char *key, cm_point point)
{
    cm_builder_numbers(builder, key, (double[]){point.x, point.y, point.z}, 3);
}

void cm_builder_region(cm_builder *builder, const char *key, cm_region region)
{
    cm_builder_numbers(builder, key, (double[]){region.x, region.z, region.width, region.height},
                       4);
}

/* ---- The commit ---- */

static cm_status read_built(const cm_builder *builder, cm_commit **commit, cm_error *error)
{
    if (builder->fault.status != CM_OK)
        return fail(error, builder->fault.status, "%s", builder->fault.message);
    if (builder->depth)
        return fail(error, CM_INVALID, "the commit lacks %zu end%s", builder->depth,
                    builder->depth == 1 ? "" : "s");
    if (!builder->pending.count)
        return fail(error, CM_INVALID, "no commit has begun");
    return commit_from_node(builder->pending.items[0], NULL, commit, error);
}

cm_status cm_builder_finish(cm_builder *builder, cm_commit **commit, cm_error *error)
{
    *commit = NULL;
    if (!builder)
        return fail(error, CM_INVALID, "the builder is NULL");
    cm_status status = read_built(builder, commit, error);
    arena_clear(&builder->arena);
    builder->pending.count = builder->depth = builder->nested = 0;
    builder->fault.status = CM_OK;
    return status;
}
