/* The lint of layers and pieces that nothing holds. Layers that touch make one finding, and so do
 * pieces. */
#include "base/number.h"
#include "check/linter.h"
#include "world/contact.h"
#include "world/loose_parts.h"

/* Of the layers, or else of the pieces. */
typedef struct unheld_lint {
    const cm_map *map;
    const uint64_t *keys;
    size_t count;
    bool of_pieces;
    keymap index_of;    /* the place of each in the list */
    uint32_t *parents;  /* union-find, of those that touch */
    uint32_t *findings; /* for each that is a root */
} unheld_lint;

static void merge_if_listed(unheld_lint *unheld, uint32_t index, cm_surface other)
{
    size_t place = keymap_get(&unheld->index_of, surface_key(other));
    if (place != KEYMAP_ABSENT)
        union_find_merge(unheld->parents, (uint32_t)place, index);
}

/* With those that it touches in its own column, and to the west and north. */
static void merge_layer(unheld_lint *unheld, uint32_t index)
{
    cm_surface at = key_surface(unheld->keys[index]);
    for (int way = 0; way < 3; way++) {
        int32_t x = at.x - (way == 1), z = at.z - (way == 2);
        layer_range near = stack_layers_beside(map_column(unheld->map, x, z),
                                               cm_map_layer(unheld->map, at), at.layer);
        for (int32_t i = near.first; i < near.end; i++)
            merge_if_listed(unheld, index, (cm_surface){x, z, i});
    }
}

static void merge_piece(unheld_lint *unheld, uint32_t index)
{
    piece own = piece_with_key(unheld->map, unheld->keys[index]);
    cm_region home = {own.home.x, own.home.z, 1, 1};
    for (pieces near = pieces_touching(unheld->map, home, PANEL_PIECES); next_piece(&near);)
        if (contact_with_piece(&own, &near.found) != CONTACT_NONE)
            merge_if_listed(unheld, index, key_surface(found_key(&near)));
}

/* A piece is placed by the surface of its column that is nearest to its foot. */
static cm_surface place_of_unheld(const unheld_lint *unheld, uint64_t key)
{
    cm_surface at = key_surface(key);
    if (unheld->of_pieces)
        at.layer = stack_nearest(map_column(unheld->map, at.x, at.z),
                                 piece_with_key(unheld->map, key).bottom);
    return at;
}

static cm_status describe_unheld(linter *linter, const unheld_lint *unheld, uint64_t key,
                                 cm_finding *finding)
{
    char more[64] = "";
    if (finding->count > 1)
        (void)snprintf(more, sizeof more, ", or %llu more joined to it",
                       (unsigned long long)finding->count - 1);
    if (!unheld->of_pieces)
        return finding_describe(
            linter, finding, "nothing holds this layer of %s%s",
            material_of(linter->map, cm_map_layer(linter->map, finding->at))->name, more);
    piece first = piece_with_key(linter->map, key);
    return finding_describe(linter, finding,
                            "nothing holds the piece of a panel of %s at height %s%s",
                            first.material->name, FLOAT(first.bottom), more);
}

static cm_status report_unheld(linter *linter, unheld_lint *unheld)
{
    for (uint32_t i = 0; i < unheld->count; i++) {
        unheld->parents[i] = i;
        if (!keymap_put(&unheld->index_of, unheld->keys[i], i))
            return fail_memory(linter->error);
        (unheld->of_pieces ? merge_piece : merge_layer)(unheld, i);
    }
    for (uint32_t i = 0; i < unheld->count; i++) {
        uint32_t root = union_find_root(unheld->parents, i);
        unheld->findings[i] = NO_INDEX;
        TRY(finding_include(linter, CM_LINT_UNHELD, &unheld->findings[root],
                            place_of_unheld(unheld, unheld->keys[i])));
    }
    for (uint32_t i = 0; i < unheld->count; i++)
        if (unheld->findings[i] != NO_INDEX)
            TRY(describe_unheld(linter, unheld, unheld->keys[i],
                                &linter->findings.items[unheld->findings[i]]));
    return CM_OK;
}

static cm_status lint_loose(linter *linter, const uint64_t *keys, size_t count, bool of_pieces)
{
    unheld_lint unheld = {linter->map,
                          keys,
                          count,
                          of_pieces,
                          .parents = cm_calloc(count + 1, sizeof *unheld.parents),
                          .findings = cm_calloc(count + 1, sizeof *unheld.findings)};
    cm_status status = unheld.parents && unheld.findings ? report_unheld(linter, &unheld)
                                                         : fail_memory(linter->error);
    cm_free(unheld.parents);
    cm_free(unheld.findings);
    keymap_free(&unheld.index_of);
    return status;
}

cm_status lint_unheld(linter *linter)
{
    loose_parts loose = {0};
    cm_status status =
        find_unheld(linter->map, map_region(linter->map), false, &loose, linter->error);
    if (status == CM_OK)
        status = lint_loose(linter, loose.layers.items, loose.layers.count, false);
    if (status == CM_OK)
        status = lint_loose(linter, loose.pieces.items, loose.pieces.count, true);
    loose_parts_free(&loose);
    return status;
}
