#!/usr/bin/env bats
# The code is laid out as docs/architecture.md says.

load helpers

setup() {
    cd "$BATS_TEST_DIRNAME/.." || return
    FOLDERS=$(sed -n 's/^| .lib\/\([a-z]*\). |.*/\1/p' docs/architecture.md)
}

@test "the table lists every folder" {
    equal "$(sort <<<"$FOLDERS")" "$(printf '%s\n' lib/*/ | cut -d/ -f2)"
}

@test "a folder includes only itself and those above it" {
    local allowed=
    for folder in $FOLDERS; do
        allowed+=${allowed:+|}$folder
        equal "$(grep -r '^#include ".*/' "lib/$folder" | grep -Ev "\"($allowed)/")" ""
        equal "$(grep -rE "^#include <(${FOLDERS//$'\n'/|})/" "lib/$folder")" ""
    done
}

@test "docs and comments name only files that exist" {
    local name
    while read -r name; do
        [[ -e lib/$name || -e $name ]] || equal "$name" "a file"
    done < <(grep -rohE '\b[a-z]+(/[a-z_]+)+\.[ch]\b' docs/*.md lib | grep -vE '^(sys|libtcod)/' | sort -u)
}

@test "each name in the table of rules is in its file" {
    local file name rows=0
    while read -r file name; do
        grep -qw "$name" "lib/$file" || equal "$name" "in $file"
        rows=$((rows + 1))
    done < <(sed -nE 's/^\| [^|]* \| .([a-z]+\/[a-z_]+\.[ch]). \| .([a-z_]+). \|$/\1 \2/p' docs/architecture.md)
    ((rows > 10))
}

@test "no two files of the library share a name" {
    equal "$(printf '%s\n' lib/*/*.[ch] | sed 's/\.[ch]$//' | sort -u | cut -d/ -f3 | sort | uniq -d)" ""
}

@test "no type name is defined twice" {
    local names
    names=$(sed -nE '/^typedef .*\{$/,/^\}/ s/^\} ([a-z_0-9]+);$/\1/p; s/^typedef [^({]*(\(.*\))? ([a-z_0-9]+);.*/\2/p' \
        lib/*/*.[ch] tools/*.c tools/*/*.[ch])
    (($(wc -l <<<"$names") > 400))
    equal "$(sort <<<"$names" | uniq -d)" ""
}

@test "each file, or its header, starts by saying what it is" {
    local file
    for file in lib/*/*.[ch] tools/*.c tools/*/*.[ch]; do
        [[ $(head -c 2 "$file") == '/*' || ($file == *.c && -e ${file%.c}.h) ]] || equal "$file" "commented"
    done
}

@test "extensions to C11 are used only where they have twins" {
    local pattern='\b(__(attribute|builtin|typeof|asm|int128|extension|declspec)|_Pragma\b)|# *pragma'
    equal "$(grep -lE "$pattern" lib/*/*.[ch] | xargs)" "lib/base/compiler.h lib/base/simd.h lib/include/colmap.h"
}

@test "the library calls nothing whose answer is up to the C library" {
    local maths='(a?(sin|cos|tan)h?|atan2|exp2?|expm1|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma)[fl]?'
    local called
    called=$(nm -u "${BUILD:-build}"/obj/lib/*/*.o | awk '{ print $2 }' | sort -u)
    contains "$called" remainder
    equal "$(grep -xE "qsort(_r)?|s?rand|strcoll|sincosf?|$maths" <<<"$called")" ""
}

# Each pair is an object file and one that it uses. A table of kinds may be used by those it lists.
@test "the files of the library depend one way" {
    local file objects=()
    for file in lib/*/*.c; do objects+=("${BUILD:-build}/obj/${file%.c}.o"); done
    nm -A -g "${objects[@]}" | awk -F '[: ]+' '
        $NF ~ /^(record_types|[a-z_]+_kind)$/ { next }
        $(NF - 1) == "U" { uses[$1, $NF] = 1; next }
        { home[$NF] = $1 }
        END { for (pair in uses) { split(pair, p, SUBSEP); if (p[2] in home) print p[1], home[p[2]] } }
    ' >"$BATS_TEST_TMPDIR/pairs"
    (($(wc -l <"$BATS_TEST_TMPDIR/pairs") > 1000))
    tsort "$BATS_TEST_TMPDIR/pairs" >/dev/null
}

@test "only lib/system includes a system's headers" {
    local others='assert|errno|float|inttypes|limits|math|std[a-z]+|string|emmintrin|colmap|yaml|zlib'
    equal "$(grep -E '^#include <' lib/*/*.[ch] | grep -vE "<($others)\.h>" | cut -d/ -f2 | sort -u)" system
}

@test "only the default allocator calls the C library's" {
    local takers='^(malloc|calloc|realloc|free|strn?dup|aligned_alloc|posix_memalign)$'
    equal "$(nm -A -u "${BUILD:-build}"/obj/lib/*/*.o | awk -v takers="$takers" '$NF ~ takers' |
        sed 's/.*obj\///; s/:.*//' | sort -u)" lib/base/allocator.o
}

@test "the library has no variable outside its objects" {
    if sanitized || [[ ${CFLAGS-} == *--coverage* ]]; then skip "this build adds its own"; fi
    # Tables that hold pointers are in .data.rel.ro, which is read-only once loaded.
    objdump -t "${BUILD:-build}"/obj/lib/*/*.o | grep -E ' O \.| \.t(data|bss)' >"$BATS_TEST_TMPDIR/data"
    (($(wc -l <"$BATS_TEST_TMPDIR/data") > 300))
    equal "$(grep -vE ' O \.(rodata|data\.rel\.ro)' "$BATS_TEST_TMPDIR/data")" ""
}
