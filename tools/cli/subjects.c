/* Who looks or shoots, and at whom: places with the bodies that --profile and --target-profile
 * give them. */
#include "cli.h"

cm_status cli_fit_profile(cli_profile *profile, const char *unit, cm_error *error)
{
    const cm_map *map = profile->map;
    const cm_walker *base =
        unit ? cm_token_walker(cm_map_find_token(map, unit)) : cm_map_walker(map);
    if (!profile->path || (profile->walker && base == profile->base))
        return CM_OK;
    cm_walker_free(profile->walker);
    profile->walker = NULL;
    profile->base = base;
    return cm_map_parse_walker(map, profile->text.bytes, profile->text.size,
                               cli_input_name(profile->path), base, &profile->walker, error);
}

cli_profile cli_read_profile(const cm_map *map, const char *path)
{
    cli_profile profile = {map, .path = path};
    cm_error error;
    if (path) {
        profile.text = cli_read_text(path);
        cli_check(cli_fit_profile(&profile, NULL, &error), &error);
        cm_walker_free(profile.walker);
        profile.walker = NULL;
    }
    return profile;
}

cm_status cli_find_subject(cli_profile *profile, const char *text, cm_subject *subject,
                           cm_error *error)
{
    subject->struct_size = sizeof *subject;
    cm_status status = cm_map_subject(profile->map, text, NULL, subject, error);
    if (status != CM_OK || !profile->path)
        return status;
    status = cli_fit_profile(profile, subject->unit, error);
    subject->walker = profile->walker;
    return status;
}

cm_subject cli_subject(cli_profile *profile, const char *option, const char *text, size_t spawn)
{
    cm_subject subject;
    cm_error error;
    text = cli_place_or_spawn(profile->map, option, text, spawn);
    if (cli_find_subject(profile, text, &subject, &error) != CM_OK)
        cli_fail("%s: %s", option, error.message);
    if (!subject.is_point)
        cli_mention_floors(profile->map, subject.walker, text, subject.at);
    return subject;
}
