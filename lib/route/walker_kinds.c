#include "route/walker_kinds.h"
#include "base/arena.h"

enum {
    MOST_KINDS = 32,
    NODES_COPIED_A_NODE = 4 /* about how many, in the time that a search reaches one */
};

typedef struct walker_kind {
    struct walker_kind *next; /* which was used less lately */
    arena settings;           /* what `terrain` points to */
    mover terrain;            /* serves only for its settings */
    precompute *precompute;
    size_t reached; /* nodes, by its searches since it last copied that */
    VEC(workspace *) idle;
    size_t lent;
    bool has_completer; /* among its workspaces */
    size_t nodes;       /* of its graphs, when it was last used */
} walker_kind;

typedef struct kind_list {
    map_cache cache;
    mutex *lock; /* for all the kinds, but not for what they lend */
    walker_kind *first;
} kind_list;

/* ---- Kinds ---- */

/* Clears the settings that have no bearing on the terrain's steps. */
static cm_walker walker_on_terrain(cm_walker walker)
{
    walker.length = walker.eye = 0;
    walker.passes_team = walker.stops_near_enemies = false;
    return without_eyes(walker);
}

/* Teams share a kind unless some zone tells them apart. */
static const char *allegiance_on_terrain(const cm_map *map, const cm_route_options *options)
{
    if (!map->tables.team_zones)
        return NULL;
    const char *allegiance = allegiance_of(
        options->unit ? cm_map_find_token(map, options->unit) : NULL, options->as_team);
    return same_text(allegiance, NO_TEAM) ? NULL : allegiance;
}

static void kind_free(walker_kind *kind)
{
    while (kind->idle.count)
        workspace_free(kind->idle.items[--kind->idle.count]);
    cm_free((void *)kind->idle.items);
    precompute_release(kind->precompute);
    arena_free(&kind->settings);
    cm_free(kind);
}

/* With the settings of a mover. It has no precompute yet. NULL when memory runs out. */
static walker_kind *kind_new(const cm_map *map, const mover *like)
{
    walker_kind *kind = cm_calloc(1, sizeof *kind);
    if (!kind)
        return NULL;
    const cm_walker *copy = form_copy_to_arena(&kind->settings, &walker_form, &like->walker);
    kind->terrain = *like;
    kind->terrain.map = map;
    if (!copy || !arena_keep_text(&kind->settings, &kind->terrain.require) ||
        !arena_keep_text(&kind->settings, &kind->terrain.allegiance)) {
        kind_free(kind);
        return NULL;
    }
    kind->terrain.walker = *copy;
    return kind;
}

/* Finds or makes the kind, and puts it first. */
static walker_kind *find_kind(kind_list *list, const cm_map *map, cm_walker walker,
                              const cm_route_options *options, door_keys keys)
{
    walker_kind **link = &list->first, *kind;
    const char *allegiance = allegiance_on_terrain(map, options);
    mode_set modes;
    (void)choose_modes(&walker, options->mode, &modes, NULL);
    while ((kind = *link) &&
           !(kind->terrain.topmost == options->topmost && !kind->terrain.keys.team == !keys.team &&
             kind->terrain.keys.unlocks == keys.unlocks && kind->terrain.modes == modes &&
             same_text(kind->terrain.require, options->require) &&
             same_text(kind->terrain.allegiance, allegiance) &&
             form_equal(&walker_form, &kind->terrain.walker, &walker)))
        link = &kind->next;
    if (kind)
        *link = kind->next;
    else if (!(kind = kind_new(map, &(mover){map, walker, .modes = modes,
                                             .require = options->require, .allegiance = allegiance,
                                             .topmost = options->topmost, .keys = keys})))
        return NULL;
    kind->next = list->first;
    return list->first = kind;
}

/* Those used least lately go, until the rest are few enough and fit the map's limit of memory. */
static void evict_kinds(kind_list *list, uint64_t limit)
{
    uint64_t count = 0, nodes = 0;
    for (walker_kind **link = &list->first, *kind; (kind = *link);) {
        if (!kind->lent && (count >= MOST_KINDS || (nodes + kind->nodes) * BYTES_A_NODE > limit)) {
            *link = kind->next;
            kind_free(kind);
        } else {
            count++;
            nodes += kind->nodes;
            link = &kind->next;
        }
    }
}

/* ---- The list, as a map's cache ---- */

static void list_free(map_cache *cache)
{
    kind_list *list = (kind_list *)cache;
    for (walker_kind *kind; (kind = list->first); kind_free(kind))
        list->first = kind->next;
    mutex_free(list->lock);
    cm_free(list);
}

static map_cache *list_clone(map_cache *cache, const cm_map *clone);

static kind_list *list_new(void)
{
    kind_list *list = cm_calloc(1, sizeof *list);
    if (!list || !(list->lock = mutex_new())) {
        cm_free(list);
        return NULL;
    }
    list->cache = (map_cache){list_clone, list_free};
    return list;
}

static map_cache *list_clone(map_cache *cache, const cm_map *clone)
{
    kind_list *original = (kind_list *)cache, *list = list_new();
    if (!list)
        return NULL;
    mutex_take(original->lock);
    const walker_kind *kind = original->first;
    for (walker_kind **end = &list->first; kind; kind = kind->next, end = &(*end)->next) {
        if (!(*end = kind_new(clone, &kind->terrain)))
            break;
        (*end)->precompute = kind->precompute ? precompute_share(kind->precompute) : NULL;
        (*end)->nodes = kind->nodes;
    }
    mutex_release(original->lock);
    if (kind)
        list_free(&list->cache);
    return kind ? NULL : &list->cache;
}

static kind_list *list_of_map(const cm_map *map)
{
    kind_list *made = map->cache ? NULL : list_new();
    if (made)
        map_offer_cache(map, &made->cache);
    return (kind_list *)map->cache;
}

/* ---- Lending ---- */

/* A precompute that another map shares cannot be repaired in place. It is copied once this map's
 * searches have cost as much, so a clone that is changed, asked and freed pays for no copy. */
static bool update_precompute(walker_kind *kind, workspace *work)
{
    const cm_map *map = kind->terrain.map;
    if (!kind->precompute && !(kind->precompute = precompute_new(map)))
        return false;
    work->precompute = NULL;
    if (kind->precompute->revision != map->terrain_changes.revision) {
        if (kind->precompute->maps > 1) {
            if (kind->reached * NODES_COPIED_A_NODE < kind->nodes)
                return true;
            precompute *copy = precompute_copy(kind->precompute);
            if (!copy)
                return false;
            precompute_release(kind->precompute);
            kind->precompute = copy;
            kind->reached = 0;
        }
        if (!precompute_follow(kind->precompute, &work->terrain))
            return false;
    }
    work->precompute = kind->precompute;
    return true;
}

/* There is room among the idle. The one that completes the graph is always the next to be lent. */
static void take_back(walker_kind *kind, workspace *work, bool kept)
{
    workspace **idle = kind->idle.items;
    size_t last = kind->idle.count;
    kind->lent--;
    if (!kept) {
        kind->has_completer &= !work->completes;
        workspace_free(work);
        return;
    }
    bool under = last && idle[last - 1]->completes;
    if (under)
        idle[last] = idle[last - 1];
    idle[last - under] = work;
    kind->idle.count++;
}

static workspace *lend(walker_kind *kind)
{
    if (!vec_reserve(&kind->idle, kind->lent + 1))
        return NULL;
    workspace *work =
        kind->idle.count ? kind->idle.items[--kind->idle.count] : workspace_new(&kind->terrain);
    if (!work)
        return NULL;
    work->kind = kind;
    kind->lent++;
    work->completes |= !kind->has_completer;
    kind->has_completer = true;
    if (workspace_follow_map(work) && update_precompute(kind, work))
        return work;
    take_back(kind, work, false);
    return NULL;
}

workspace *workspace_borrow(const cm_map *map, const cm_walker *walker,
                            const cm_route_options *options, door_keys keys)
{
    kind_list *list = list_of_map(map);
    if (!list)
        return NULL;
    mutex_take(list->lock);
    walker_kind *kind = find_kind(list, map, walker_on_terrain(*walker), options, keys);
    workspace *work = kind ? lend(kind) : NULL;
    mutex_release(list->lock);
    if (!work)
        return NULL;
    if (work->precompute)
        precompute_begin_reading(work->precompute);
    cm_route_options own = *options;
    own.require = kind->terrain.require;
    if (workspace_begin_query(work, &own, walker))
        return work;
    workspace_give_back(work, false);
    return NULL;
}

void workspace_give_back(workspace *work, bool kept)
{
    walker_kind *kind = work->kind;
    const cm_map *map = kind->terrain.map;
    kind_list *list = (kind_list *)map->cache;
    size_t nodes = work->lazy_graph.nodes.count;
    if (work->precompute) {
        precompute_earn(work->precompute, work->reached);
        nodes += work->precompute->graph.nodes.count;
        precompute_end_reading(work->precompute);
    }
    mutex_take(list->lock);
    kind->nodes = work->precompute ? nodes : MAX(kind->nodes, nodes);
    kind->reached += work->reached;
    take_back(kind, work, kept);
    evict_kinds(list, map->memory_limit);
    mutex_release(list->lock);
}
