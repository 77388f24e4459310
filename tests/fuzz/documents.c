/* The lesser documents. Each input is tried as a profile, specs, waivers, expectations, an
 * overlay and a range, and used on the siege's field as whichever it is. */
#include "fuzz.h"

static void as_profile(const cm_map *map, const char *text, size_t size)
{
    cm_walker *walker;
    cm_router *router;
    const cm_route *route;
    if (!succeeded(cm_walker_parse(text, size, "profile", NULL, &walker, &error)))
        return;
    if (succeeded(cm_router_new(map, walker, &router, &error))) {
        cm_surface from = {1, 7, -1}, to = {12, 2, -1};
        if (succeeded(cm_router_find(router, from, to, &route, &error)))
            CHECK(route->cost >= 0);
        cm_router_free(router);
    }
    cm_walker_free(walker);
}

static void as_specs(const char *text, size_t size)
{
    cm_specs *specs;
    CHECK_OK(cm_specs_new(&specs, &error));
    if (!succeeded(cm_specs_add(specs, text, size, "specs", &error)))
        CHECK(!cm_specs_at(specs, 0));
    cm_specs_free(specs);
}

static void write_finding(void *context, const cm_finding *finding)
{
    (void)context;
    CHECK_OK(cm_finding_write(finding, nowhere(), NULL));
}

static void as_waivers(const cm_map *map, const char *text, size_t size)
{
    cm_waivers *waivers;
    cm_check_options options;
    char line[80];
    snprintf(line, sizeof line, "%.*s", (int)size, text);
    CHECK_OK(cm_waivers_new(&waivers, &error));
    cm_check_options_init(&options, sizeof options);
    options.waivers = waivers;
    if (succeeded(cm_waivers_add_short(waivers, line, &error)) ||
        succeeded(cm_waivers_add(waivers, text, size, "waivers", &error)))
        succeeded(cm_map_check(map, &options, write_finding, NULL, &error));
    cm_waivers_free(waivers);
}

static void write_result(void *context, const cm_result *result)
{
    (void)context;
    CHECK_OK(cm_result_write(result, nowhere(), NULL));
}

static void as_expectations(const cm_map *map, const char *text, size_t size)
{
    cm_expectations *expected;
    if (!succeeded(cm_expectations_parse(text, size, "examples/new.yaml", &expected, &error)))
        return;
    succeeded(cm_map_expect(map, expected, NULL, write_result, NULL, &error));
    cm_expectations_free(expected);
}

static void as_overlay(const cm_map *map, const char *text, size_t size)
{
    cm_overlay *overlay;
    cm_view_options view;
    cm_render_options options;
    cm_image *image;
    CHECK_OK(cm_overlay_new(&overlay, &error));
    cm_view_options_init(&view, sizeof view);
    cm_render_options_init(&options, sizeof options);
    view.overlay = options.overlay = overlay;
    options.kind = CM_RENDER_PLAN;
    options.scale = 1;
    options.bare = true;
    if (succeeded(cm_overlay_add(overlay, text, size, "overlay", &error)) &&
        cm_overlay_at(overlay, 0)) {
        succeeded(cm_map_view(map, &view, nowhere(), &error));
        if (succeeded(cm_map_render(map, &options, &image, &error)))
            cm_image_free(image);
    }
    cm_overlay_free(overlay);
}

static void as_range(const cm_map *map, const char *text, size_t size)
{
    cm_range *range;
    cm_tracer *tracer;
    cm_threats *threats;
    cm_threat_options options = {sizeof options, "sapper", .peek = true};
    if (!succeeded(cm_range_parse(map, text, size, "range", &range, &error)))
        return;
    CHECK_OK(cm_tracer_new(map, &tracer, &error));
    if (succeeded(
            cm_tracer_threats(tracer, &options, range->places, range->count, &threats, &error)))
        CHECK_OK(cm_threats_write(threats, nowhere(), &error));
    cm_threats_free(threats);
    cm_tracer_free(tracer);
    cm_range_free(range);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    cm_map *map = siege_field();
    succeeded(cm_text_to_json(text, size, "document", nowhere(), &error));
    as_profile(map, text, size);
    as_specs(text, size);
    as_waivers(map, text, size);
    as_expectations(map, text, size);
    as_overlay(map, text, size);
    as_range(map, text, size);
    cm_map_free(map);
    return 0;
}
