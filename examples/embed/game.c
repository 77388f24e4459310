/* A game loop over libcolmap. It reads orders from standard input, one to a line:
 *
 *     range UNIT ALLOWANCE    move UNIT PLACE    cover VIEWER TARGET    blast PLACE    undo
 *
 * After each it meshes again the chunks that changed, as a renderer would. At the end it prints the
 * map's hash, which is the same on every machine. */
#include <colmap.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define TRY(call)                   \
    do {                            \
        cm_status status_ = (call); \
        if (status_ != CM_OK)       \
            return status_;         \
    } while (0)

typedef struct chunk {
    cm_mesh *mesh;
    bool stale;
} chunk;

/* The router and the tracer last the whole game: they notice changes, and get faster with use. */
typedef struct game {
    cm_map *map;
    cm_history *history;
    cm_router *router;
    cm_tracer *tracer;
    cm_builder *builder;
    cm_apply_options applying;
    cm_region grid; /* of chunks */
    chunk *chunks;  /* in rows */
    cm_error error;
} game;

static chunk *chunk_at(const game *game, int32_t x, int32_t z)
{
    return &game->chunks[z * game->grid.width + x];
}

static void mark_stale(const game *game, cm_region chunks)
{
    for (int32_t z = chunks.z; z < chunks.z + chunks.height; z++)
        for (int32_t x = chunks.x; x < chunks.x + chunks.width; x++)
            chunk_at(game, x, z)->stale = true;
}

static void hear_effect(void *context, const cm_effect *effect)
{
    const game *game = context;
    cm_region chunks;
    if (effect->kind == CM_EFFECT_HURT)
        printf("%s loses %g hp\n", effect->name, effect->amount);
    if (effect->remesh &&
        cm_map_mesh_chunks(game->map, NULL, effect->region, &chunks, NULL) == CM_OK)
        mark_stale(game, chunks);
}

static cm_status remesh(game *game)
{
    for (int32_t z = 0; z < game->grid.height; z++)
        for (int32_t x = 0; x < game->grid.width; x++) {
            chunk *chunk = chunk_at(game, x, z);
            if (!chunk->stale)
                continue;
            cm_mesh_free(chunk->mesh);
            chunk->mesh = NULL;
            TRY(cm_map_mesh(game->map, NULL, x, z, &chunk->mesh, &game->error));
            chunk->stale = false;
            printf("chunk %d,%d has %zu triangles\n", x, z, chunk->mesh->index_count / 3);
        }
    return CM_OK;
}

static cm_status start(game *game, const void *bytes, size_t size)
{
    TRY(cm_map_load(bytes, size, &game->map, &game->error));
    TRY(cm_history_new(game->map, NULL, &game->history, &game->error));
    TRY(cm_router_new(game->map, NULL, &game->router, &game->error));
    TRY(cm_tracer_new(game->map, &game->tracer, &game->error));
    TRY(cm_builder_new(&game->builder, &game->error));
    cm_apply_options_init(&game->applying, sizeof game->applying);
    game->applying.report = hear_effect;
    game->applying.report_context = game;

    const cm_header *header = cm_map_header(game->map);
    cm_region whole = {0, 0, header->width, header->height};
    TRY(cm_map_mesh_chunks(game->map, NULL, whole, &game->grid, &game->error));
    game->chunks = calloc((size_t)game->grid.width * (size_t)game->grid.height, sizeof(chunk));
    if (!game->chunks) {
        game->error = (cm_error){CM_NO_MEMORY, .message = "out of memory"};
        return CM_NO_MEMORY;
    }
    mark_stale(game, game->grid);
    return remesh(game);
}

static void finish(game *game)
{
    for (int32_t i = 0; game->chunks && i < game->grid.width * game->grid.height; i++)
        cm_mesh_free(game->chunks[i].mesh);
    free(game->chunks);
    cm_builder_free(game->builder);
    cm_tracer_free(game->tracer);
    cm_router_free(game->router);
    cm_history_free(game->history);
    cm_map_free(game->map);
}

/* Takes over the commit. */
static cm_status apply(game *game, cm_commit *commit)
{
    cm_status status = cm_history_apply(game->history, commit, &game->applying, &game->error);
    cm_commit_free(commit);
    return status;
}

static cm_status range(game *game, const char *unit, const char *allowance)
{
    cm_route_options options;
    cm_route_options_init(&options, sizeof options);
    options.unit = unit;
    cm_surface from;
    double metres;
    const cm_reach *places;
    size_t count;
    TRY(cm_router_set_options(game->router, &options, &game->error));
    TRY(cm_map_locate(game->map, unit, &from, &game->error));
    TRY(cm_allowance_parse(game->map, allowance, &metres, &game->error));
    TRY(cm_router_range(game->router, from, metres, &places, &count, &game->error));
    printf("%s can reach %zu places\n", unit, count);
    return CM_OK;
}

static cm_status move(game *game, const char *unit, const char *place)
{
    const double metres = 6;
    cm_move move;
    cm_move_init(&move, sizeof move);
    move.unit = unit;
    move.to = place;
    move.allowance_metres = &metres;
    cm_verdict *verdict;
    cm_commit *commit = NULL;
    TRY(cm_map_propose(game->map, &move, &verdict, &game->error));
    printf("%s to %s: %s\n", unit, place, cm_reason_name(verdict->reason));
    cm_status status =
        verdict->commit ? cm_commit_parse(verdict->commit, &commit, &game->error) : CM_OK;
    cm_verdict_free(verdict);
    return commit ? apply(game, commit) : status;
}

static cm_status cover(game *game, const char *from, const char *to)
{
    cm_subject viewer, target;
    cm_subject_init(&viewer, sizeof viewer);
    cm_subject_init(&target, sizeof target);
    const cm_look *look;
    TRY(cm_map_subject(game->map, from, NULL, &viewer, &game->error));
    TRY(cm_map_subject(game->map, to, NULL, &target, &game->error));
    TRY(cm_tracer_look(game->tracer, &viewer, &target, 0, &look, &game->error));
    printf("%s has %s cover from %s\n", to, cm_cover_name(look->cover), from);
    return CM_OK;
}

static cm_status blast(game *game, const char *place)
{
    cm_surface at;
    cm_commit *commit;
    TRY(cm_map_locate(game->map, place, &at, &game->error));
    cm_builder_begin(game->builder, NULL, "apply_damage");
    cm_builder_place(game->builder, "at", at);
    cm_builder_number(game->builder, "radius", 2);
    cm_builder_number(game->builder, "amount", 80);
    cm_builder_text(game->builder, "element", "blast");
    cm_builder_end(game->builder);
    TRY(cm_builder_finish(game->builder, &commit, &game->error));
    return apply(game, commit);
}

static cm_status obey(game *game, const char *line)
{
    char verb[16], first[64], second[64];
    int words = sscanf(line, "%15s %63s %63s", verb, first, second);
    if (words < 1)
        return CM_OK;
    if (words == 3 && strcmp(verb, "range") == 0)
        return range(game, first, second);
    if (words == 3 && strcmp(verb, "move") == 0)
        return move(game, first, second);
    if (words == 3 && strcmp(verb, "cover") == 0)
        return cover(game, first, second);
    if (words == 2 && strcmp(verb, "blast") == 0)
        return blast(game, first);
    if (words == 1 && strcmp(verb, "undo") == 0)
        return cm_history_undo(game->history, &game->applying, &game->error);
    puts("the orders are range, move, cover, blast and undo");
    return CM_OK;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        (void)fputs("usage: game MAP <ORDERS\n", stderr);
        return 2;
    }
    FILE *file = fopen(argv[1], "rb");
    if (!file) {
        perror(argv[1]);
        return 2;
    }
    /* A game would have these bytes from its own archive. */
    game game = {0};
    cm_buffer bytes = {0};
    bool started = cm_buffer_read(&bytes, cm_file_source(file), &game.error) == CM_OK &&
                   start(&game, bytes.bytes, bytes.size) == CM_OK;
    cm_buffer_free(&bytes);
    (void)fclose(file);
    if (!started)
        (void)fprintf(stderr, "game: %s\n", game.error.message);

    /* An order that fails has changed nothing, so the game goes on. */
    for (char line[256]; started && fgets(line, sizeof line, stdin);)
        if (obey(&game, line) != CM_OK || remesh(&game) != CM_OK)
            puts(game.error.message);
    if (started)
        printf("the hash is %016" PRIx64 "\n", cm_map_hash(game.map));
    finish(&game);
    return started ? 0 : 2;
}
