/* A scene as text dumps, views, a picture and meshes. */
#include "transcript.h"

static void put_dumps(FILE *out, const cm_map *map)
{
    for (cm_format format = CM_FORMAT_YAML; format <= CM_FORMAT_TSV; format++) {
        cm_error error;
        cm_buffer text = {0};
        NEED(cm_map_dump(map, format, NULL, cm_buffer_sink(&text), &error));
        fwrite(text.bytes, 1, text.size, out);
        if (format == CM_FORMAT_YAML) {
            cm_map *rebuilt;
            NEED(cm_map_rebuild(text.bytes, text.size, "dump", &rebuilt, &error));
            if (cm_map_hash(rebuilt) != cm_map_hash(map))
                give_up("a dump", "it reads back as another map");
            cm_map_free(rebuilt);
        }
        cm_buffer_free(&text);
    }
}

static void put_views(FILE *out, const cm_map *map)
{
    cm_error error;
    cm_view_options view;
    cm_view_options_init(&view, sizeof view);
    view.x = view.z = 30;
    view.y = 9.3;
    for (view.kind = CM_VIEW_PLAN; view.kind <= CM_VIEW_COLUMN; view.kind++)
        NEED(cm_map_view(map, &view, cm_file_sink(out), &error));
}

static void put_picture(FILE *out, const scene *in)
{
    cm_error error;
    cm_image *image;
    cm_render_options options;
    cm_render_options_init(&options, sizeof options);
    options.region = (cm_region){16, 16, 24, 24};
    options.width = 320;
    options.bearing = 117.3;
    options.pitch = 4.5;
    if (accepted(in->setting, cm_map_render(in->map, &options, &image, &error), &error))
        give_up("a picture", "its pitch should have been refused");
    options.pitch = 33.7;
    NEED(cm_map_render(in->map, &options, &image, &error));
    fprintf(out, "P6 %d %d 255\n", image->width, image->height);
    fwrite(image->pixels, 3, (size_t)image->width * (size_t)image->height, out);
    cm_image_free(image);
}

static void put_triangles(FILE *out, const cm_mesh *mesh)
{
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const cm_mesh_vertex *vertex = &mesh->vertices[i];
        for (int axis = 0; axis < 3; axis++) {
            put_real(out, vertex->position[axis]);
            put_real(out, vertex->normal[axis]);
            put_real(out, vertex->colour[axis]);
        }
        fputc('\n', out);
    }
    for (size_t i = 0; i < mesh->index_count; i++)
        fprintf(out, "%u\n", (unsigned)mesh->indices[i]);
}

static void put_mesh(FILE *out, const cm_map *map, bool smooth)
{
    cm_error error;
    cm_mesh *mesh;
    cm_mesh_options options;
    cm_mesh_options_init(&options, sizeof options);
    options.smooth = smooth;
    NEED(cm_map_mesh(map, &options, 1, 1, &mesh, &error));
    put_triangles(out, mesh);
    cm_mesh_free(mesh);
}

/* Frees the mesh. */
static void put_textured(FILE *out, cm_mesh *mesh)
{
    put_triangles(out, mesh);
    put_point(out, mesh->origin);
    for (size_t i = 0; i < 2 * mesh->vertex_count; i++)
        put_real(out, mesh->uv[i]);
    cm_mesh_free(mesh);
}

/* On a copy of the scene, so that no other transcript has these panels. */
static void put_panel_meshes(FILE *out, const scene *in)
{
    static const char *const commits[] = {
        "{kind: set_panel, line: [[22,25], [29.3,27.1], [31,33.7], [25,26]], type: brick, bottom: "
        "8, top: 60}",
        "{kind: set_panel, line: [[26,23], [26,31], [33,31]], type: glass, thickness: 0.07}",
        "{kind: set_aperture, name: hatch, line: [[29.3,27.1], [31,33.7]], y: 55, carve: true, "
        "closed: true}"};
    cm_error error;
    cm_map *map;
    NEED(cm_map_clone(in->map, &map, &error));
    for (size_t i = 0; i < sizeof commits / sizeof *commits; i++) {
        cm_commit *commit;
        NEED(cm_commit_parse(commits[i], &commit, &error));
        NEED(cm_map_apply(map, commit, NULL, &error));
        cm_commit_free(commit);
    }
    cm_mesh *mesh;
    cm_mesh_options options;
    cm_mesh_options_init(&options, sizeof options);
    options.region = (cm_region){20, 20, 12, 14};
    options.bottom = 9.3;
    NEED(cm_map_mesh(map, &options, 1, 1, &mesh, &error));
    put_textured(out, mesh);
    NEED(cm_map_mesh_door(map, &options, "hatch", &mesh, &error));
    put_textured(out, mesh);
    double heights[8];
    size_t count;
    NEED(cm_map_mesh_storeys(map, NULL, heights, 8, &count, &error));
    for (size_t i = 0; i < count && i < 8; i++)
        put_real(out, heights[i]);
    cm_map_free(map);
}

void transcribe_exports(const scene *in)
{
    FILE *out = transcript_open(in->setting, "dumps", in->name);
    put_dumps(out, in->map);
    transcript_close(out);

    out = transcript_open(in->setting, "views", in->name);
    put_views(out, in->map);
    transcript_close(out);

    out = transcript_open(in->setting, "picture", in->name);
    put_picture(out, in);
    transcript_close(out);

    out = transcript_open(in->setting, "meshes", in->name);
    put_mesh(out, in->map, false);
    put_mesh(out, in->map, true);
    transcript_close(out);

    out = transcript_open(in->setting, "panel-meshes", in->name);
    put_panel_meshes(out, in);
    transcript_close(out);
}
