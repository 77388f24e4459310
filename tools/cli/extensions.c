/* File extensions: which format a name asks for, and which names each format may have. */
#include "cli.h"

#include <string.h>
#include <strings.h>

static bool ends_with(const char *text, size_t length, const char *end)
{
    return length >= strlen(end) && !strncasecmp(text + length - strlen(end), end, strlen(end));
}

bool cli_has_extension(const char *path, const char *extension)
{
    if (!path)
        return false;
    size_t length = strlen(path);
    return ends_with(path, length, extension) ||
           (ends_with(path, length, ".gz") && ends_with(path, length - strlen(".gz"), extension));
}

bool cli_choose_json(cli_arguments *arguments, bool asked)
{
    bool json = asked || cli_has_extension(arguments->output_path, ".json") ||
                cli_has_extension(arguments->output_path, ".jsonl");
    arguments->answer = json ? CLI_JSON : CLI_TEXT;
    return json;
}

enum {
    EXTENSION_SIZE = 16
};

#define AS(content) (1U << CLI_##content)

/* A name with none of these may hold anything. */
static const struct {
    const char *extensions; /* with a space after each */
    unsigned contents;      /* that may bear them */
} known_extensions[] = {
    {".cmap ", AS(MAP)},
    {".txt ", AS(TEXT) | AS(YAML) | AS(JSON) | AS(ANY_TEXT) | AS(OBJ)},
    {".tsv ", AS(TEXT) | AS(ANY_TEXT)},
    {".yaml .yml ", AS(YAML) | AS(JSON) | AS(ANY_TEXT)},
    {".json ", AS(JSON) | AS(ANY_TEXT) | AS(UVTT)},
    {".jsonl .ndjson ", AS(JSON) | AS(ANY_TEXT)},
    {".png ", AS(PNG)},
    {".webp ", AS(WEBP)},
    {".jpg .jpeg ", AS(JPEG)},
    {".glb ", AS(GLB)},
    {".obj ", AS(OBJ)},
    {".uvtt .dd2vtt .df2vtt ", AS(UVTT)},
    {".tmx .xml ", AS(TMX)},
    {".tmj .tsx .tsj .tx .tj .fft .asc .prj .scen .ldtk .tscn "
     ".gif .bmp .tga .tif .tiff .pbm .pgm .ppm .avif .exr .psd .svg .pdf "
     ".gltf .mtl .fbx .stl .ply .dae .usd .usdz .blend .3mf .vox "
     ".csv .html .toml .xlsx .ods .zip .tar .tgz .7z .bz2 .xz .zst ",
     0},
};

static const struct {
    const char *noun, *advice;
} contents[] = {
    [CLI_TEXT] = {"plain text", ".txt (cm-render draws pictures, and cm-mesh makes meshes)"},
    [CLI_YAML] = {"YAML", ".yaml"},
    [CLI_JSON] = {"JSON", ".json or .jsonl"},
    [CLI_ANY_TEXT] = {"text", ".txt, .tsv, .yaml or .json"},
    [CLI_PNG] = {"a PNG picture", ".png"},
    [CLI_WEBP] = {"a WebP picture", ".webp"},
    [CLI_JPEG] = {"a JPEG picture", ".jpg"},
    [CLI_GLB] = {"a mesh", ".glb or .obj"},
    [CLI_OBJ] = {"a mesh", ".glb or .obj"},
    [CLI_UVTT] = {"a Universal VTT map", ".uvtt or .dd2vtt"},
    [CLI_TMX] = {"a Tiled map in XML", ".tmx"},
};

/* Fills in the extension of `path` that `content` may not bear, if it has one. */
static bool has_wrong_extension(const char *path, cli_content content,
                                char extension[EXTENSION_SIZE])
{
    for (size_t i = 0; i < sizeof known_extensions / sizeof *known_extensions; i++)
        for (const char *next = known_extensions[i].extensions; *next;
             next += strlen(extension) + 1) {
            snprintf(extension, EXTENSION_SIZE, "%.*s", (int)strcspn(next, " "), next);
            if (cli_has_extension(path, extension))
                return !(known_extensions[i].contents >> content & 1);
        }
    return false;
}

cli_content cli_picture_format(const void *bytes, size_t size)
{
    const char *start = bytes;
    if (size >= 8 && !memcmp(start, "\x89PNG\r\n\x1A\n", 8))
        return CLI_PNG;
    if (size >= 3 && !memcmp(start, "\xFF\xD8\xFF", 3))
        return CLI_JPEG;
    if (size >= 12 && !memcmp(start, "RIFF", 4) && !memcmp(start + 8, "WEBP", 4))
        return CLI_WEBP;
    return CLI_UNCHECKED;
}

void cli_check_name(const char *path, cli_content content)
{
    char extension[EXTENSION_SIZE];
    if (content == CLI_UNCHECKED || !has_wrong_extension(path, content, extension))
        return;
    if (content == CLI_MAP)
        cli_fail("a map is binary, not a %s file: end the name in .cmap, or pipe it to cm-dump, "
                 "cm-render, cm-mesh or cm-export",
                 extension);
    cli_fail("cannot write a %s file: %s would be %s; end the name in %s", extension, path,
             contents[content].noun, contents[content].advice);
}
