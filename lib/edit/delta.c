#include "edit/delta.h"
#include "base/number.h"
#include "codec/codec.h"

#include <stdlib.h>

/* The first byte of each item. */
enum {
    ITEM_HEADER = 'H',
    ITEM_STORE = 'S',
    ITEM_REMOVE = 'R',
    ITEM_COLUMNS = 'C'
};

/* The operations of a column's script. */
enum {
    OP_END,
    OP_KEEP,
    OP_DROP,
    OP_ADD
};

enum {
    LONGEST_SCRIPT = 2 + CM_MAX_LAYERS * (2 + LAYER_ENCODED_LIMIT)
};

/* ---- Packing ---- */

/* LEB128. */
static void put_count(out *out, uint64_t count)
{
    for (; count > 0x7F; count >>= 7)
        out_char(out, (char)(count | 0x80));
    out_char(out, (char)count);
}

static void pack_record(const tables *from, const tables *to, const void *touched, out *out)
{
    record_kind kind = record_kind_of(touched);
    record_key key = record_key_of(touched);
    const void *wanted = table_find(to->of[kind], key);
    if (record_hash(wanted) == record_hash(table_find(from->of[kind], key)))
        return;
    out_char(out, wanted ? ITEM_STORE : ITEM_REMOVE);
    out_text(out, record_types[kind].tag);
    if (wanted) {
        record_encode(wanted, out);
    } else {
        put_count(out, (uint64_t)key.number);
        out_text(out, key.name ? key.name : "");
        out_char(out, '\0');
    }
}

static bool pack_records(const edit *edit, const tables *from, const tables *to, out *out)
{
    VEC(const void *) touched = {0};
    if (edit->changes.count && !vec_reserve(&touched, edit->changes.count))
        return false;
    for (size_t i = 0; i < edit->changes.count; i++) {
        record_change change = edit->changes.items[i];
        if (change.before || change.after)
            touched.items[touched.count++] = change.before ? change.before : change.after;
    }
    vec_sort(&touched, compare_records);
    for (size_t i = 0; i < touched.count; i++)
        if (!i || compare_records(&touched.items[i - 1], &touched.items[i]) != 0)
            pack_record(from, to, touched.items[i], out);
    cm_free((void *)touched.items);
    return true;
}

/* Merges the two stacks by height. A script counts from the top and leaves out a bottom that lies
 * on the layer beneath, so that a flood has the same one whatever the ground. Gives its size. */
static size_t make_script(stack from, stack to, uint8_t script[LONGEST_SCRIPT])
{
    size_t was = 0, now, was_end = from.count, now_end = to.count;
    uint8_t *at = script;
    while (was < MIN(from.count, to.count) && layers_equal(&from.layers[was], &to.layers[was]))
        was++;
    for (now = was; was < was_end && now < now_end &&
                    layers_equal(&from.layers[was_end - 1], &to.layers[now_end - 1]);
         now_end--)
        was_end--;
    *at++ = (uint8_t)(from.count - was);
    while (was < was_end || now < now_end) {
        bool both = was < was_end && now < now_end;
        if (both && layers_equal(&from.layers[was], &to.layers[now])) {
            *at++ = OP_KEEP;
            was++, now++;
        } else if (both ? face_centre(from.layers[was].top) <= face_centre(to.layers[now].top)
                        : was < was_end) {
            *at++ = OP_DROP;
            was++;
        } else {
            *at++ = OP_ADD;
            at = layer_encode(&to.layers[now], now ? to.layers[now - 1].top : height_zero, at);
            now++;
        }
    }
    *at++ = OP_END;
    return (size_t)(at - script);
}

/* Columns in a row of the map, or of several, that share a script. */
typedef struct column_run {
    uint64_t done, first, count; /* numbered row by row; `done` is where the last run ended */
    size_t size;
    uint8_t script[LONGEST_SCRIPT];
} column_run;

static void end_run(column_run *run, out *out)
{
    if (!run->count)
        return;
    out_char(out, ITEM_COLUMNS);
    put_count(out, run->first - run->done);
    put_count(out, run->count);
    out_bytes(out, run->script, run->size);
    run->done = run->first + run->count;
}

static void add_to_run(column_run *run, uint64_t number, stack from, stack to, out *out)
{
    uint8_t script[LONGEST_SCRIPT];
    size_t size = make_script(from, to, script);
    if (run->count && number == run->first + run->count && size == run->size &&
        memcmp(script, run->script, size) == 0) {
        run->count++;
        return;
    }
    end_run(run, out);
    run->first = number;
    run->count = 1;
    memcpy(run->script, script, run->size = size);
}

static bool pack_columns(const edit *edit, delta_direction direction, out *out)
{
    const journal *saved = &edit->earlier;
    VEC(uint64_t) order = {0}; /* a column's number above its place in the journal */
    column_run run;
    if (saved->columns.count && !vec_reserve(&order, saved->columns.count))
        return false;
    for (; order.count < saved->columns.count; order.count++) {
        const saved_column *at = &saved->columns.items[order.count];
        order.items[order.count] =
            (uint64_t)region_cell(map_region(edit->map), at->x, at->z) << 32 | order.count;
    }
    vec_sort(&order, compare_uint64);
    run.done = run.first = run.count = 0;
    for (size_t i = 0; i < order.count; i++) {
        const saved_column *at = &saved->columns.items[(uint32_t)order.items[i]];
        stack states[2] = {journal_stack(saved, at), map_column(edit->map, at->x, at->z)};
        if (!stacks_equal(states[0], states[1]))
            add_to_run(&run, order.items[i] >> 32, states[direction], states[!direction], out);
    }
    end_run(&run, out);
    cm_free(order.items);
    return true;
}

cm_status delta_pack(const edit *edit, delta_direction direction, cm_buffer *delta)
{
    ASSERT(!edit->substep.columns.count);
    const tables *records[2] = {&edit->saved_tables, &edit->map->tables};
    const cm_header *headers[2] = {&edit->saved_header, &edit->map->header};
    out out;
    out_start(&out, cm_buffer_sink(delta));
    if (headers[0]->seed != headers[1]->seed ||
        headers[0]->vertical_bounds != headers[1]->vertical_bounds) {
        out_char(&out, ITEM_HEADER);
        put_count(&out, headers[!direction]->seed);
        put_count(&out, (uint64_t)headers[!direction]->vertical_bounds);
    }
    if (!pack_records(edit, records[direction], records[!direction], &out) ||
        !pack_columns(edit, direction, &out))
        return fail_memory(edit->error);
    return out_finish(&out, edit->error);
}

/* ---- Unpacking ---- */

typedef struct unpacker {
    edit *edit;
    decoder bytes;
    uint64_t done; /* the number of the column after the last run */
} unpacker;

static cm_status malformed(const unpacker *unpacker)
{
    return refuse(unpacker->edit, "the packed changes are malformed");
}

static cm_status take_count(unpacker *unpacker, uint64_t most, uint64_t *count)
{
    *count = 0;
    for (int shift = 0; shift < 64 && unpacker->bytes.at < unpacker->bytes.end; shift += 7) {
        uint8_t byte = *unpacker->bytes.at++;
        *count |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return *count <= most ? CM_OK : malformed(unpacker);
    }
    return malformed(unpacker);
}

static cm_status unpack_header(unpacker *unpacker)
{
    cm_header *header = &unpacker->edit->map->header;
    uint64_t seed, bounds;
    TRY(take_count(unpacker, UINT32_MAX, &seed));
    TRY(take_count(unpacker, CM_MAX_VERTICAL_BOUNDS, &bounds));
    header->seed = (uint32_t)seed;
    header->vertical_bounds = (int32_t)bounds;
    return bounds ? CM_OK : malformed(unpacker);
}

static cm_status take_kind(unpacker *unpacker, record_kind *kind)
{
    decoder *bytes = &unpacker->bytes;
    for (*kind = 0; *kind < RECORD_KINDS && bytes->end - bytes->at >= 4; ++*kind)
        if (get_u32(bytes->at) == section_tag(record_types[*kind].tag)) {
            bytes->at += 4;
            return CM_OK;
        }
    return malformed(unpacker);
}

static cm_status unpack_store(unpacker *unpacker)
{
    record_kind kind;
    const void *value;
    TRY(take_kind(unpacker, &kind));
    cm_status status = as_refusal(unpacker->edit, record_decode(&unpacker->bytes, kind, &value));
    if (status == CM_OK)
        status = edit_put_record(unpacker->edit, kind, value);
    arena_free(&unpacker->bytes.arena);
    return status;
}

static cm_status unpack_remove(unpacker *unpacker)
{
    decoder *bytes = &unpacker->bytes;
    record_kind kind;
    uint64_t number;
    TRY(take_kind(unpacker, &kind));
    TRY(take_count(unpacker, INT64_MAX, &number));
    const char *name = (const char *)bytes->at;
    if (!memchr(name, '\0', (size_t)(bytes->end - bytes->at)))
        return malformed(unpacker);
    bytes->at += strlen(name) + 1;
    const void *record =
        map_find(unpacker->edit->map, kind, (record_key){(int64_t)number, *name ? name : NULL});
    return record ? edit_remove_record(unpacker->edit, record)
                  : refuse(unpacker->edit, "the packed changes remove a %s that is not there",
                           record_types[kind].singular);
}

/* Gives the end of the script, or NULL if it is malformed or does not fit. */
static const uint8_t *run_script(const uint8_t *at, const uint8_t *end, stack from, column *made)
{
    if (at == end || *at > from.count)
        return NULL;
    size_t next = from.count - *at++;
    column_copy(made, (stack){from.layers, next});
    while (at && at < end && *at != OP_END && made->count <= CM_MAX_LAYERS) {
        uint8_t op = *at++;
        cm_layer *added = &made->layers[made->count];
        if (op == OP_ADD)
            at = layer_decode(at, end, made->count ? added[-1].top : height_zero, added);
        else if (op > OP_ADD || next == from.count)
            return NULL;
        else
            *added = from.layers[next++];
        made->count += op != OP_DROP;
    }
    if (!at || at == end || *at != OP_END)
        return NULL;
    while (next < from.count)
        made->layers[made->count++] = from.layers[next++];
    return at + 1;
}

/* Each column must change, so the memory limit bounds the work that a few bytes can ask for. */
static cm_status unpack_columns(unpacker *unpacker)
{
    edit *edit = unpacker->edit;
    uint64_t width = (uint64_t)edit->map->header.width, skipped, count;
    uint64_t left = width * (uint64_t)edit->map->header.height - unpacker->done;
    column column;
    TRY(take_count(unpacker, left, &skipped));
    TRY(take_count(unpacker, left - skipped, &count));
    const uint8_t *script = unpacker->bytes.at;
    for (unpacker->done += skipped; count--; unpacker->done++) {
        int32_t x = (int32_t)(unpacker->done % width), z = (int32_t)(unpacker->done / width);
        stack now = map_column(edit->map, x, z);
        unpacker->bytes.at = run_script(script, unpacker->bytes.end, now, &column);
        if (!unpacker->bytes.at || stacks_equal(now, column_stack(&column)))
            return refuse(edit, "the packed changes do not fit column %d,%d", x, z);
        TRY(edit_store_column(edit, x, z, &column));
    }
    return CM_OK;
}

static cm_status unpack_items(unpacker *unpacker)
{
    while (unpacker->bytes.at < unpacker->bytes.end) {
        uint8_t item = *unpacker->bytes.at++;
        TRY(item == ITEM_COLUMNS  ? unpack_columns(unpacker)
            : item == ITEM_STORE  ? unpack_store(unpacker)
            : item == ITEM_REMOVE ? unpack_remove(unpacker)
            : item == ITEM_HEADER ? unpack_header(unpacker)
                                  : malformed(unpacker));
    }
    return CM_OK;
}

/* Between two states that are each within the memory limit, the map may hold both for a while. */
cm_status delta_write(edit *edit, const uint8_t *delta, size_t size)
{
    cm_map *map = edit->map;
    unpacker unpacker = {
        edit, .bytes = {.at = delta, .end = delta + size, .map = map, .error = edit->error}};
    map->memory_limit *= 2;
    cm_status status = unpack_items(&unpacker);
    map->memory_limit /= 2;
    return status == CM_OK ? map_check_bytes(map, 0, edit->error) : status;
}
