/* Buildings on the slopes, and then clutter whose measures are not round in binary. */
#include "transcript.h"

enum {
    BUILDINGS = 18,
    CLUTTER = 120
};

static void put_stamp(FILE *out, const scene *in, dice *d, const cm_template *building,
                      const char *name, int number)
{
    cm_surface at = roll_surface(d, in->map, 12);
    cm_stamp_options options;
    cm_stamp_options_init(&options, sizeof options);
    options.x = at.x - 6;
    options.z = at.z - 6;
    options.positioned = true;
    options.rot = dice_int(d, 0, 3);
    options.mirror = dice_int(d, 0, 1);
    options.replace = true;
    options.seat = number % 2 ? CM_SEAT_FOLLOW : CM_SEAT_LEVEL;

    cm_error error;
    cm_commit *commit;
    cm_status status = cm_template_stamp(building, in->map, &options, &commit, &error);
    /* Its messages name the template's path, which differs from one machine to the next. */
    fprintf(out, "stamp %s: status %d\n", name, (int)status);
    if (status == CM_OK) {
        put_commit(out, in, commit, false);
        cm_commit_free(commit);
    }
}

static void put_building(FILE *out, const scene *in, dice *d, int number)
{
    static const char *const files[] = {"building", "tower", "bridge"};
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.yaml", in->setting->examples, files[number % 3]);
    cm_error error;
    cm_template *building;
    NEED(cm_template_load(path, &building, &error));
    put_stamp(out, in, d, building, files[number % 3], number);
    cm_template_free(building);
}

/* Heights are spelled as millimetres with an exponent, which takes the reader's slow path. */
static void put_clutter(FILE *out, const scene *in, dice *d, int number)
{
    static const char *const materials[] = {"rubble", "planks", "foliage", "glass"};
    cm_surface at = roll_surface(d, in->map, 8);
    int32_t ground = (int32_t)(cm_map_layer(in->map, at)->top[CM_NW] * 1000.0), top[4];
    for (int corner = 0; corner < 4; corner++)
        top[corner] = ground + dice_int(d, 100, 1100);

    if (number % 12 == 0)
        put_commit_text(out, in, false,
                        "{kind: set_zone, name: smoke%d, type: SMOKE, opacity: 0.0%d, cost: 1.%d, "
                        "polygon: [[%d.3, %d.1], [%d.7, %d.9], [%d.1, %d.6]], top: %d.0e-3}",
                        number, top[0], top[1], at.x - 6, at.z - 5, at.x + 6, at.z - 3, at.x,
                        at.z + 6, top[2] + 2000);
    else if (number % 12 < 3)
        put_commit_text(out, in, false,
                        "{kind: place_unit, unit: u%d, at: '%d,%d', team: t%d, hp: 20, facing: %d}",
                        number, at.x, at.z, number % 2, top[0] % 360);
    else
        put_commit_text(
            out, in, false,
            "{kind: set_layer, region: [%d, %d, 2, 2], replace: true, layer: {type: %s, "
            "bottom: %d.0e-3, top: [%d.0e-3, %d.0e-3, %d.0e-3, %d.0e-3]}}",
            at.x, at.z, materials[number % 4], ground - 300, top[0], top[1], top[2], top[3]);
}

/* On a copy, which is not left for the other subjects. */
static void transcribe_thin_walls(const scene *from)
{
    static const char text[] =
        "snap: none\n"
        "legend:\n"
        "  '-': &wall {panel: {type: brick, height: 2.7}}\n"
        "  D: {<<: *wall, aperture: {closed: true}}\n"
        "  o: {<<: *wall, aperture: {sill: 0.9, height: 1.3, pane: glass}}\n"
        "  '.': {type: planks, bottom: 0, top: 0.1}\n"
        "storeys: {walls: ['+-+o+-+', '|. . .|', '', '|. . /', '+D+-+']}\n"
        "panels: {type: timber, bottom: 0.3, top: 1.1, line: [[3, 0.3], [7.7, 1.9], [4.1, 5.3]]}\n"
        "roof: {region: [0, 0, 3, 2]}\n";
    dice d = {2};
    cm_error error;
    cm_template *building;
    scene in = *from;
    FILE *out = transcript_open(in.setting, "stamped_panels", in.name);
    NEED(cm_map_clone(from->map, &in.map, &error));
    NEED(cm_template_parse(text, sizeof text - 1, "thin", &building, &error));
    for (int i = 0; i < BUILDINGS; i++)
        put_stamp(out, &in, &d, building, "thin", i);
    put_map(out, in.map);
    transcript_close(out);
    cm_template_free(building);
    cm_map_free(in.map);
}

void transcribe_stamping(const scene *in)
{
    transcribe_thin_walls(in);
    dice d = {1};
    FILE *out = transcript_open(in->setting, "stamping", in->name);
    for (int i = 0; i < BUILDINGS; i++)
        put_building(out, in, &d, i);
    put_commit_text(out, in, false,
                    "{kind: set_rules, cell: 1.1, inch: 1.2345678901234567, "
                    "walker: {climb_cost: 0.7, free_step: 0.1, eye: 1.63, max_slope: 1.3}}");
    for (int i = 0; i < CLUTTER; i++)
        put_clutter(out, in, &d, i);
    put_map(out, in->map);
    transcript_close(out);
}
