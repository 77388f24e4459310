/* Collapse, fire and fog of war, each on a clone of the scene. */
#include "transcript.h"

enum {
    BLASTS = 60,
    FIRES = 12,
    SCOUTS = 12
};

static scene clone_scene(const scene *in)
{
    cm_error error;
    scene clone = *in;
    NEED(cm_map_clone(in->map, &clone.map, &error));
    return clone;
}

static void finish(FILE *out, scene *clone)
{
    put_map(out, clone->map);
    transcript_close(out);
    cm_map_free(clone->map);
}

static void put_blast(FILE *out, const scene *in, dice *d, bool no_collapse)
{
    cm_surface at = roll_surface(d, in->map, 8);
    int32_t y = (int32_t)(cm_map_layer(in->map, at)->top[CM_NW] * 1000.0);
    y = y < 5000 ? y : y - dice_int(d, 0, 4000);
    int32_t reach = dice_int(d, 1500, 4500);
    if (dice_int(d, 0, 1))
        put_commit_text(out, in, no_collapse,
                        "{kind: apply_damage, at: [%d.3, %de-3, %d.6], radius: %de-3, amount: 90, "
                        "element: blast}",
                        at.x, y, at.z, reach);
    else
        put_commit_text(out, in, no_collapse,
                        "{kind: crater, at: '%d,%d', radius: %de-3, "
                        "bottom: [%de-3, %de-3, %de-3, %de-3], top: %de-3}",
                        at.x, at.z, reach, y - 900, y - 730, y - 410, y - 570, y + 310);
}

/* What the first blasts undermine falls at once, and the rest in one collapse of the whole map. */
void transcribe_collapse(const scene *in)
{
    dice d = {2};
    scene clone = clone_scene(in);
    FILE *out = transcript_open(in->setting, "collapse", in->name);
    for (int i = 0; i < BLASTS; i++)
        put_blast(out, &clone, &d, i >= BLASTS / 2);

    cm_error error;
    cm_commit *commit;
    NEED(cm_map_plan_collapse(clone.map, NULL, &commit, &error));
    if (!commit)
        give_up(in->name, "the blasts left nothing to fall");
    put_commit(out, &clone, commit, false);
    cm_commit_free(commit);
    finish(out, &clone);
}

void transcribe_fire(const scene *in)
{
    dice d = {3};
    scene clone = clone_scene(in);
    FILE *out = transcript_open(in->setting, "fire", in->name);
    for (int i = 0; i < FIRES; i++) {
        cm_surface at = roll_surface(&d, clone.map, 8);
        put_commit_text(out, &clone, false,
                        "{kind: field_event, event: fire, region: [%d, %d, 4, 4], chance: 0.%d}",
                        at.x, at.z, dice_int(&d, 200, 700));
        put_commit_text(out, &clone, false, "{kind: wait, until: %d}", 2 * i + 2);
    }
    finish(out, &clone);
}

/* Scouts with torches are placed in the dark, among noises and blasts. */
void transcribe_fog(const scene *in)
{
    dice d = {4};
    scene clone = clone_scene(in);
    FILE *out = transcript_open(in->setting, "fog", in->name);
    setting own = *in->setting;
    own.messages = out;
    clone.setting = &own;
    cm_error error;
    cm_map *known;
    put_commit_text(out, &clone, false, "{kind: set_rules, detection: sight, light: dark}");
    for (int i = 0; i < SCOUTS; i++) {
        cm_surface at = roll_surface(&d, clone.map, 8);
        put_commit_text(
            out, &clone, false,
            "{kind: batch, commits: [{kind: place_unit, unit: scout%d, at: '%d,%d', team: t%d, "
            "hp: 999, max_slope: 9, sight_range: 17.3, view_angle: 217, facing: %d}, "
            "{kind: set_light, name: torch%d, unit: scout%d, radius: 9.7}, "
            "{kind: make_noise, unit: scout%d, carries: 23.1}]}",
            i, at.x, at.z, i % 3, 29 * i, i, i, i);
        put_blast(out, &clone, &d, false);
    }
    for (size_t i = 0; cm_map_team(clone.map, i); i++) {
        NEED(cm_map_known_to(clone.map, cm_map_team(clone.map, i), &known, &error));
        put_map(out, known);
        cm_map_free(known);
    }
    finish(out, &clone);
}
