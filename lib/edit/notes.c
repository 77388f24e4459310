/* Tells the map's caches where an edit has changed it: see map/changes.h. */
#include "edit/edit.h"
#include "map/obstacles.h"
#include "map/zone.h"

/* A region that is yet to be noted. */
typedef struct pending_note {
    change_notes *notes;
    bool sight_only;
    cm_region region;
} pending_note;

static void flush_note(pending_note *pending)
{
    if (!region_is_empty(pending->region))
        note_change(pending->notes, pending->region, pending->sight_only);
    pending->region = (cm_region){0};
}

/* Regions that lie far apart get a note each. */
static void add_to_note(pending_note *pending, cm_region region)
{
    const int32_t near = 8; /* columns */
    if (region_is_empty(region))
        return;
    if (!regions_meet(region_grown(pending->region, near), region))
        flush_note(pending);
    pending->region = region_union(pending->region, region);
}

static void note_columns(const journal *journal, size_t first, pending_note *terrain)
{
    for (size_t i = first; i < journal->columns.count; i++)
        add_to_note(terrain,
                    (cm_region){journal->columns.items[i].x, journal->columns.items[i].z, 1, 1});
}

/* A large unit's body depends on all the ground under it. */
static void note_large_units(const cm_map *map, uint64_t terrain_revision, pending_note *occupancy)
{
    for (cm_region changed; next_change(&map->terrain_changes, &terrain_revision, &changed);) {
        nearby tokens = nearby_start(map, RECORD_TOKEN, changed);
        for (const token *unit; (unit = nearby_next(&tokens));)
            if (is_large_unit(unit))
                add_to_note(occupancy, token_extent(unit));
    }
}

/* A link bears only on the steps from its ends, however far apart they are. */
static void note_record(const void *record, pending_note *terrain, pending_note *sight,
                        pending_note *occupancy)
{
    if (!record)
        return;
    record_kind kind = record_kind_of(record);
    if (kind == RECORD_LINK) {
        const cm_link *link = record;
        add_to_note(terrain, column_region(link->from));
        add_to_note(terrain, column_region(link->to));
    } else if (kind == RECORD_LIGHT || (kind == RECORD_ZONE && !zone_alters_steps(record))) {
        add_to_note(sight, record_reach(record));
    } else {
        add_to_note(kind == RECORD_TOKEN ? occupancy : terrain, record_reach(record));
    }
}

/* The substep's columns that are not yet noted, and the records from `first_change` on. */
static void note_changes(edit *edit, bool with_earlier, size_t first_change)
{
    pending_note terrain = {.notes = &edit->map->terrain_changes},
                 occupancy = {.notes = &edit->map->occupancy_changes};
    pending_note sight = {terrain.notes, .sight_only = true};
    uint64_t revision = edit->map->terrain_changes.revision;
    note_columns(&edit->substep, edit->noted_columns, &terrain);
    if (with_earlier)
        note_columns(&edit->earlier, 0, &terrain);
    for (size_t i = first_change; i < edit->changes.count; i++) {
        note_record(edit->changes.items[i].before, &terrain, &sight, &occupancy);
        note_record(edit->changes.items[i].after, &terrain, &sight, &occupancy);
    }
    flush_note(&terrain);
    flush_note(&sight);
    note_large_units(edit->map, revision, &occupancy);
    flush_note(&occupancy);
}

void edit_note_changes(edit *edit)
{
    note_changes(edit, !edit->notes_early, edit->noted_changes);
    edit->notes_early = true;
    edit->noted_changes = edit->changes.count;
    edit->noted_columns = edit->substep.columns.count;
}

void edit_note_rollback(edit *edit, size_t first_change)
{
    edit->noted_columns = 0;
    note_changes(edit, true, edit->notes_early ? first_change : edit->changes.count);
    edit->noted_changes = MIN(edit->noted_changes, first_change);
}
