/* Making a commit with the builder, against parsing its text. The text is ready made, though a game
 * would have to format it too. Times are CPU times. */
#include <colmap.h>

#include <stdlib.h>
#include <time.h>

enum {
    REPEATS = 20000,
    TURNS = 7
};

typedef struct sample {
    const char *name, *json, *yaml;
    void (*build)(cm_builder *builder);
} sample;

static void build_step(cm_builder *builder)
{
    cm_builder_begin(builder, NULL, "move_unit");
    cm_builder_text(builder, "unit", "scout");
    cm_builder_place(builder, "to", (cm_surface){112, 57, 3});
    cm_builder_metres(builder, "allowance", 7.5);
    cm_builder_end(builder);
}

static void build_blast(cm_builder *builder)
{
    cm_builder_begin(builder, NULL, "apply_damage");
    cm_builder_point(builder, "at", (cm_point){11.5, 7.0 / 3, 5.5});
    cm_builder_number(builder, "radius", 2);
    cm_builder_number(builder, "amount", 80);
    cm_builder_text(builder, "element", "blast");
    cm_builder_end(builder);
}

static void build_wall(cm_builder *builder)
{
    cm_builder_begin(builder, NULL, "set_layer");
    cm_builder_region(builder, "region", (cm_region){12, 3, 1, 5});
    cm_builder_mapping(builder, "layer");
    cm_builder_text(builder, "type", "brick");
    cm_builder_number(builder, "bottom", 1);
    cm_builder_number(builder, "top", 2.25);
    cm_builder_end(builder);
    cm_builder_end(builder);
}

static const sample samples[] = {
    {"a step",
     "{\"kind\":\"move_unit\",\"unit\":\"scout\",\"to\":\"112,57:3\",\"allowance\":\"7.5m\"}",
     "{kind: move_unit, unit: scout, to: '112,57:3', allowance: 7.5m}", build_step},
    {"a blast",
     "{\"kind\":\"apply_damage\",\"at\":[11.5,2.3333333333333335,5.5],\"radius\":2,\"amount\":80,"
     "\"element\":\"blast\"}",
     "{kind: apply_damage, at: [11.5,2.3333333333333335,5.5], radius: 2, amount: 80, element: "
     "blast}",
     build_blast},
    {"a wall",
     "{\"kind\":\"set_layer\",\"region\":[12,3,1,5],"
     "\"layer\":{\"type\":\"brick\",\"bottom\":1,\"top\":2.25}}",
     "{kind: set_layer, region: [12,3,1,5], layer: {type: brick, bottom: 1, top: 2.25}}",
     build_wall},
};

/* Nanoseconds to parse `text`, or to build if that is NULL. */
static double time_making(const sample *made, const char *text, cm_builder *builder)
{
    cm_error error;
    clock_t start = clock();
    for (int i = 0; i < REPEATS; i++) {
        cm_commit *commit;
        if (!text)
            made->build(builder);
        if ((text ? cm_commit_parse(text, &commit, &error)
                  : cm_builder_finish(builder, &commit, &error)) != CM_OK) {
            (void)fprintf(stderr, "builder: %s\n", error.message);
            exit(1);
        }
        cm_commit_free(commit);
    }
    return (double)(clock() - start) * 1e9 / CLOCKS_PER_SEC / REPEATS;
}

int main(void)
{
    cm_builder *builder;
    if (cm_builder_new(&builder, NULL) != CM_OK)
        return 1;
    for (const sample *made = samples; made < samples + sizeof samples / sizeof *samples; made++) {
        const char *texts[] = {NULL, made->yaml, made->json};
        double best[] = {1e9, 1e9, 1e9};
        for (int turn = 0; turn < 3 * TURNS; turn++) {
            double taken = time_making(made, texts[turn % 3], builder);
            best[turn % 3] = taken < best[turn % 3] ? taken : best[turn % 3];
        }
        printf("%s, built : parsed from YAML\t%f\t%f\tns\t0.5\n", made->name, best[0], best[1]);
        printf("%s, built : parsed from JSON\t%f\t%f\tns\t0.5\n", made->name, best[0], best[2]);
    }
    cm_builder_free(builder);
    return 0;
}
