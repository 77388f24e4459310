#include "route/enclosure.h"

static void keep_first(enclosure *enclosure, size_t count)
{
    while (enclosure->nodes.count > count)
        keymap_remove_last(&enclosure->places, enclosure->nodes.items[--enclosure->nodes.count]);
    enclosure->shut_in = enclosure->next = count;
    enclosure->met = false;
}

void enclosure_clear(enclosure *enclosure)
{
    keep_first(enclosure, 0);
}

void enclosure_free(enclosure *enclosure)
{
    cm_free(enclosure->nodes.items);
    cm_free(enclosure->sources.items);
    keymap_free(&enclosure->places);
}

static bool add_node(enclosure *enclosure, const astar *search, uint32_t node)
{
    enclosure->met |= astar_cost(search, node) < INFINITY;
    return vec_reserve(&enclosure->nodes, 1) &&
           keymap_put(&enclosure->places, node, enclosure->nodes.count) &&
           vec_push(&enclosure->nodes, node);
}

static bool add_sources(enclosure *enclosure, astar *search, uint32_t node)
{
    node_list *sources = &enclosure->sources;
    if (!terrain_graph_sources(search->graph, search->query.mover, node, sources))
        return false;
    for (const uint32_t *from = sources->items; from < vec_end(sources); from++) {
        double cost = INFINITY;
        if (keymap_get(&enclosure->places, *from) == KEYMAP_ABSENT &&
            !astar_edge_cost(search, *from, node, &cost))
            return false;
        if (cost < INFINITY && !add_node(enclosure, search, *from))
            return false;
    }
    return true;
}

bool enclosure_flood(enclosure *enclosure, astar *search, size_t most)
{
    node_list *nodes = &enclosure->nodes;
    if (keymap_get(&enclosure->places, search->query.goal) != enclosure->shut_in) {
        keep_first(enclosure, enclosure->shut_in);
        if (!add_node(enclosure, search, search->query.goal))
            return false;
    }
    while (!enclosure->met && enclosure->next < nodes->count &&
           nodes->count - enclosure->shut_in <= most)
        if (!add_sources(enclosure, search, nodes->items[enclosure->next++]))
            return false;
    if (!enclosure->met && enclosure->next == nodes->count)
        enclosure->shut_in = nodes->count;
    return true;
}
