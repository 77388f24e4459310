/* Schema 2: damage, its one encoding, unknown sections, gzip and streams. */
#include "check.h"
#include "scene.h"

#include <errno.h>
#include <string.h>
#include <zlib.h>

static cm_error error;

enum {
    HEADER = 28,
    AFTER_HEAD = 48,
    FRAME = 16
};

static cm_map *sample(uint64_t seed)
{
    dice d = {seed};
    return scene_random(&d,
                        (scene_recipe){.width = 10, .height = 9, .holes = 0.9, .furnished = true});
}

static cm_buffer saved(const cm_map *map, int schema, bool gzip)
{
    cm_buffer file = {0};
    cm_save_options options = {sizeof options, .schema = schema, .gzip = gzip};
    CHECK_OK(cm_map_write(map, &options, cm_buffer_sink(&file), &error));
    return file;
}

static cm_status try_loading(const char *bytes, size_t size)
{
    cm_map *map;
    cm_status status = cm_map_load(bytes, size, &map, &error);
    CHECK((status == CM_OK) == (map != NULL));
    cm_map_free(map);
    return status;
}

static void flip(cm_buffer *file, size_t bit)
{
    ((uint8_t *)file->bytes)[bit / 8] ^= (uint8_t)(1 << bit % 8);
}

static void every_cut_and_a_byte_too_many_are_refused(void)
{
    cm_map *map = sample(1);
    for (int gzip = 0; gzip < 2; gzip++) {
        cm_buffer file = saved(map, 2, gzip);
        for (size_t size = 2; size < file.size; size++) {
            check_context("%zu bytes%s", size, gzip ? " of gzip" : "");
            CHECK_FAILS(try_loading(file.bytes, size), CM_INVALID, "cut short");
        }
        CHECK(try_loading(file.bytes, 0) == CM_INVALID && try_loading(file.bytes, 1) == CM_INVALID);
        CHECK_OK(try_loading(file.bytes, file.size));
        CHECK_INT(try_loading(file.bytes, file.size + 1), gzip ? CM_OK : CM_INVALID); /* a zero */
        file.bytes[file.size] = 1;
        CHECK_FAILS(try_loading(file.bytes, file.size + 1), CM_INVALID,
                    gzip ? "gzip" : "more follows");
        cm_buffer_free(&file);
    }
    cm_map_free(map);
}

static void every_changed_bit_is_refused(void)
{
    cm_map *maps[] = {sample(2), scene_empty(1, 1), scene_empty(CM_MAX_SIDE, CM_MAX_SIDE)};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        cm_buffer file = scene_bytes(maps[i]);
        for (size_t bit = 0; bit < 8 * file.size; bit++) {
            check_context("map %zu, bit %zu", i, bit);
            flip(&file, bit);
            CHECK(try_loading(file.bytes, file.size) != CM_OK);
            flip(&file, bit);
        }
        cm_buffer_free(&file);
        cm_map_free(maps[i]);
    }
}

static size_t payload_size(const char *section)
{
    uint64_t length;
    memcpy(&length, section + 4, sizeof length);
    return (size_t)length;
}

static void seal(char *section)
{
    size_t covered = 12 + payload_size(section);
    uint32_t crc = (uint32_t)crc32_z(0, (const Bytef *)section, covered);
    memcpy(section + covered, &crc, sizeof crc);
}

/* Counts the changes to one section's payload that still load. */
static size_t reseal_each_bit(cm_buffer *file, size_t section)
{
    size_t first = 8 * (section + 12), end = first + 8 * payload_size(file->bytes + section),
           loaded = 0;
    for (size_t bit = first; bit < end; bit++) {
        cm_map *map;
        check_context("bit %zu", bit);
        flip(file, bit);
        seal(file->bytes + section);
        if (cm_map_load(file->bytes, file->size, &map, &error) == CM_OK) {
            CHECK(scene_saves_as(map, file));
            loaded++;
        }
        cm_map_free(map);
        flip(file, bit);
    }
    seal(file->bytes + section);
    return loaded;
}

static void a_payload_that_loads_is_the_one_that_would_be_written(void)
{
    for (uint64_t seed = 3; seed < 6; seed++) {
        cm_map *map = sample(seed);
        cm_buffer file = scene_bytes(map);
        size_t loaded = 0;
        for (size_t at = HEADER; at < file.size; at += FRAME + payload_size(file.bytes + at))
            loaded += reseal_each_bit(&file, at);
        CHECK(loaded > 100 && loaded < 4 * file.size);
        cm_buffer_free(&file);
        cm_map_free(map);
    }
}

static void insert_section(cm_buffer *file, size_t at, const char tag[4], const char *payload,
                           uint64_t size)
{
    char section[200] = {0};
    cm_buffer longer = {0};
    cm_sink sink = cm_buffer_sink(&longer);
    memcpy(section, tag, 4);
    memcpy(section + 4, &size, sizeof size);
    memcpy(section + 12, payload, size);
    seal(section);
    CHECK(!sink.write(sink.context, file->bytes, at) &&
          !sink.write(sink.context, section, FRAME + size) &&
          !sink.write(sink.context, file->bytes + at, file->size - at));
    cm_buffer_free(file);
    *file = longer;
}

#define BYTES(text) text, sizeof(text) - 1
#define NONE7 "\0\0\0\0\0\0\0"
#define NONE63 NONE7 NONE7 NONE7 NONE7 NONE7 NONE7 NONE7 NONE7 NONE7
#define ONE "\0\0\x80\x3F"
/* A chunk at x, 0 whose first column has one layer of bedrock, up to its form. */
#define CHUNK(x) x "\0\0\0\1" NONE63 "\0\0"

static void a_sound_checksum_does_not_excuse_a_bad_payload(void)
{
    static const struct {
        const char *tag, *payload;
        size_t size;
        const char *words;
    } cases[] = {
        {"HEAD", BYTES("1234"), "one HEAD section"},
        {"END.", BYTES("1"), "not empty"},
        {"CHNK", BYTES("\0\0\0\0\0" NONE63), "no layers"},
        {"CHNK", BYTES(CHUNK("\1") "\x10" ONE), "multiple of 8"},
        {"CHNK", BYTES(CHUNK("\x08") "\x10" ONE), "the chunk at 8,0 is out of order"},
        {"CHNK", BYTES(CHUNK("\x10") "\x10" ONE), "column 16,0 is off the 9x1 map"},
        {"CHNK", BYTES(CHUNK("\0") "\x40" ONE ONE ONE ONE), "shortest form"},
        {"CHNK", BYTES(CHUNK("\0") "\x11\0\0\0\0" ONE), "shortest form"},
        {"CHNK", BYTES(CHUNK("\0") "\x11\0\0\0\x80" ONE), "the bottom, -0,"},
        {"CHNK", BYTES(CHUNK("\0") "\x10" ONE "\0"), "malformed"},
        {"CHNK", BYTES(CHUNK("\0") "\x40" ONE), "malformed"},
        {"CHNK", BYTES(CHUNK("\0") "\x11" ONE ONE), "column 0,0, layer 0: no volume"},
        {"RULE", BYTES("\0"), "all defaults"},
        {"RULE", BYTES("\1\0\0\0\0\0\0\xF0\x3F\0"),
         "'cell' is out of order, or stored at its default"},
        {"RULE", BYTES("\1" NONE7 "\x40\0\1" NONE7 "\x40\0"), "twice"},
        {"SPWN", BYTES(""), "past the end"},
        {"SPWN", BYTES("\0\0"), "repeated"},
        {"SPWN", BYTES("\3\xFF\xFF\xFF\xFF"), "past the end"},
        {"SPWN", BYTES("\3\1\0\0\0\xFF\0"), "'label' is not UTF-8"},
        {"MATL", BYTES("\1\x80\0\0\0\0"), "'name' is missing"},
        {"MATL", BYTES("\2\1\0\0\0z\0"), "'number' is missing"},
        {"MATL", BYTES("\1\x80\0\0\0\2\1\0\0\0z\3\2\0"), "'state' has the unknown code 2"}};
    cm_map *map =
        scene_parse("{size: [9, 1], columns: [{x: 8, z: 0, layers: {type: ice, shape: FULL}}]}");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cm_buffer file = scene_bytes(map);
        check_context("case %zu", i);
        insert_section(&file, AFTER_HEAD, cases[i].tag, cases[i].payload, cases[i].size);
        CHECK_FAILS(try_loading(file.bytes, file.size), CM_INVALID, cases[i].words);
        cm_buffer_free(&file);
    }
    cm_map_free(map);
}

static void unknown_sections_are_passed_on_after_the_known(void)
{
    cm_map *map = sample(7), *loaded, *clone;
    cm_buffer given = scene_bytes(map), expected = scene_bytes(map);
    size_t unknown = HEADER;
    while (section_is_known(section_tag(expected.bytes + unknown)))
        unknown += FRAME + payload_size(expected.bytes + unknown);
    insert_section(&given, AFTER_HEAD, "zzzz", BYTES("END.\0\xFF"));
    insert_section(&expected, unknown, "zzzz", BYTES("END.\0\xFF"));
    CHECK_OK(cm_map_load(given.bytes, given.size, &loaded, &error));
    CHECK_OK(cm_map_clone(loaded, &clone, &error));
    cm_map_free(loaded);
    CHECK(scene_saves_as(clone, &expected) && cm_map_hash(clone) == cm_map_hash(map));
    cm_buffer_free(&expected);
    cm_buffer_free(&given);
    cm_map_free(clone);
    cm_map_free(map);
}

/* ---- Streams ---- */

typedef struct trickle {
    const cm_buffer *file;
    size_t at, step;
    int failure; /* an errno value to give in place of the end, or 0 */
} trickle;

static ptrdiff_t read_trickle(void *context, void *bytes, size_t size)
{
    trickle *from = context;
    size = MIN(MIN(size, from->step), from->file->size - from->at);
    memcpy(bytes, from->file->bytes + from->at, size);
    from->at += size;
    return size ? (ptrdiff_t)size : -from->failure;
}

static void a_map_may_arrive_in_pieces_of_any_size(void)
{
    dice d = {12};
    cm_map *map = scene_random(&d, (scene_recipe){.width = 270, .height = 30}), *loaded;
    for (int way = 0; way < 4; way++) {
        cm_buffer file = saved(map, 1 + way % 2, way / 2);
        for (size_t step = 1; step < 2 * file.size; step *= 97) {
            check_context("way %d, %zu bytes at a time", way, step);
            CHECK_OK(cm_map_read((cm_source){read_trickle, &(trickle){&file, 0, step, 0}}, &loaded,
                                 &error));
            CHECK(scene_same(loaded, map));
            cm_map_free(loaded);
        }
        CHECK_FAILS(
            cm_map_read((cm_source){read_trickle, &(trickle){&file, 0, 999, EIO}}, &loaded, &error),
            CM_IO, "cannot read");
        cm_buffer_free(&file);
    }
    cm_map_free(map);
}

static void zlib_unpacks_gzip_to_the_plain_bytes(void)
{
    static Bytef unpacked[1 << 13];
    cm_map *map = sample(8);
    cm_buffer file = saved(map, 2, true);
    z_stream stream = {.next_in = (Bytef *)file.bytes,
                       .avail_in = (uInt)file.size,
                       .next_out = unpacked,
                       .avail_out = sizeof unpacked};
    CHECK_INT(inflateInit2(&stream, 16 + MAX_WBITS), Z_OK);
    CHECK_INT(inflate(&stream, Z_FINISH), Z_STREAM_END);
    CHECK(scene_saves_as(map, &(cm_buffer){(char *)unpacked, stream.total_out, 0}));
    inflateEnd(&stream);
    flip(&file, 8 * (file.size - 8));
    CHECK_FAILS(try_loading(file.bytes, file.size), CM_INVALID, "the gzip data is damaged");
    cm_buffer_free(&file);
    cm_map_free(map);
}

static int write_until_full(void *room, const void *bytes, size_t size)
{
    (void)bytes;
    if (size > *(size_t *)room)
        return ENOSPC;
    *(size_t *)room -= size;
    return 0;
}

static void a_sink_that_fills_is_reported(void)
{
    dice d = {13};
    cm_map *map = scene_random(&d, (scene_recipe){.width = 100, .height = 100});
    for (int way = 0; way < 8; way++) {
        cm_save_options options = {sizeof options, .schema = 1 + way % 2, .gzip = way / 2 % 2};
        cm_buffer file = saved(map, options.schema, options.gzip);
        size_t room = way < 4 ? 0 : file.size - 1;
        CHECK_FAILS(cm_map_write(map, &options, (cm_sink){write_until_full, &room}, &error), CM_IO,
                    strerror(ENOSPC));
        cm_buffer_free(&file);
    }
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(
        TEST(every_cut_and_a_byte_too_many_are_refused), TEST(every_changed_bit_is_refused),
        TEST(a_payload_that_loads_is_the_one_that_would_be_written),
        TEST(a_sound_checksum_does_not_excuse_a_bad_payload),
        TEST(unknown_sections_are_passed_on_after_the_known),
        TEST(a_map_may_arrive_in_pieces_of_any_size), TEST(zlib_unpacks_gzip_to_the_plain_bytes),
        TEST(a_sink_that_fills_is_reported));
}
