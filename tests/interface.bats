#!/usr/bin/env bats
# What a release offered to programs and scripts, every later one offers.

load helpers

GOLDEN=$ROOT/tests/golden/interface.txt
HEADER=$ROOT/lib/include/colmap.h

# lost HEADER: the golden lines that it no longer has.
lost() {
    "$ROOT/tests/support/interface.sh" "$1" "$BUILD"/bin/cm-* >now
    LC_ALL=C comm -23 "$GOLDEN" now
}

@test "no function, member, constant or option has changed or gone" {
    equal "$(lost "$HEADER")" ""
}

@test "whatever is new is on the list, where make interface puts it" {
    lost "$HEADER"
    equal "$(LC_ALL=C comm -13 "$GOLDEN" now)" ""
}

@test "the shared library exports exactly the functions on the list" {
    diff <(sed -nE 's/^function .*[ *](cm_[a-z_]+)\(.*/\1/p' "$GOLDEN" | sort) \
        <(nm --defined-only --dynamic "$BUILD/lib/libcolmap.so" | awk '$2 == "T" { print $3 }' |
            grep -v '^_' | sort)
}

@test "a break is noticed, and growth or a parameter's new name is no break" {
    changed() {
        sed "$1" "$HEADER" >changed.h
        cmp -s "$HEADER" changed.h || lost changed.h
    }
    contains "$(changed 's/^    CM_FLOOR_SOLID,/CM_FLOOR_NEW, &/')" "CM_FLOOR_VOID = 1"
    contains "$(changed 's/^uint64_t cm_map_hash/uint32_t cm_map_hash/')" cm_map_hash
    contains "$(changed 's/int32_t chunk_z,/int64_t chunk_z,/')" "cm_map_mesh("
    contains "$(changed 's/^    bool gzip;/int level; &/')" "cm_save_options 04 bool gzip"
    contains "$(changed 's/^} cm_layer;/int more; &/')" "cm_layer 05 (end)"
    equal "$(changed 's/^} cm_\(token\|move\);/int more; &/; s/chunk_z,/row,/; s/ \*error)/ *why)/')" ""
    grep -q 'cm_move .* int more' now
}
