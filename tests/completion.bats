#!/usr/bin/env bats
# Bash completion.

load helpers

setup() {
    common_setup
    # shellcheck disable=SC1091  # linted by itself
    source "$ROOT/packaging/cm-tools.bash"
    TOOLS=$(basename -s .c "$ROOT"/tools/cm-*.c)
}

# The real one works only while readline is completing.
compopt() {
    asked=$*
}

# offers WORD...: what is offered for the last word, or else what is asked of readline.
offers() {
    local COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMPREPLY asked=
    _cm_complete "$1" "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
    echo "${COMPREPLY[*]:-$asked}"
}

# typed STARTUP KEYS: the line that an interactive bash has made of those keys.
typed() {
    printf '%s\n%s\001echo >line \nexit\n' "$1" "$2" |
        HISTFILE='' INPUTRC=/dev/null TERM=dumb timeout 60 bash --norc -i >screen 2>&1
    cat line
}

@test "every tool is completed" {
    equal "$(complete -p | sed -n 's/^complete -F _cm_complete //p' | sort)" "$(sort <<<"$TOOLS")"
}

@test "a tool is offered all its own options, and none that it refuses" {
    for tool in $TOOLS; do
        offered=" $(offers "$tool" -) "
        own=$(sed -nE "s/^ +\{\"([a-z-]+)\", (0|'.'), .*/--\1/p" "$ROOT/tools/$tool.c")
        for option in $own --output --help --version; do
            contains "$tool:$offered" " $option "
        done
        for option in $offered; do
            run "$tool" "$option" </dev/null
            [[ $output != *"unknown option"* ]]
        done
    done
    equal "$(offers cm-path --st)" --straight
    equal "$(offers cm-dump map --re)" "--region --recipe"
}

@test "an option is offered the values that its tool lists on refusing another" {
    local found=0 operand
    cm-gen -o map
    for tool in $TOOLS; do
        for option in $(offers "$tool" --); do
            operand=()
            [[ $tool != cm-import && $tool != cm-stamp ]] || operand=("$EXAMPLES/building.yaml")
            "$tool" "${operand[@]}" "$option=zebra" <map >output 2>refusal || true
            rm -f zebra
            listed=$(sed -nE "s/.*: expected (([a-z0-9.]+, )*[a-z0-9.]+) or ([a-z0-9]+), not 'zebra'$/\1 \3/p" refusal)
            [ -n "$listed" ] || continue
            equal "$tool $option $(offers "$tool" "$option" '')" "$tool $option ${listed//,/}"
            found=$((found + 1))
        done
    done
    ((found >= 12))
}

@test "presets, kinds of commit and lints come from the tools" {
    equal "$(offers cm-gen --preset '')" "$(basename -s .yaml "$EXAMPLES"/presets/*.yaml | xargs)"
    equal "$(offers cm-commit --help '')" "kinds $(cm-commit --help kinds | xargs)"
    equal "$(offers cm-commit -h re)" "$(cm-commit --help kinds | grep ^re | xargs)"
    equal "$(offers cm-check --waive un)" "unreachable unheld"
    equal "$(offers cm-dump -f t)" "text tsv"
}

@test "files are left to readline, as values and as operands" {
    for words in "cm-gen -o" "cm-dump --overlay" "cm-dump --hash" "cm-stamp"; do
        # shellcheck disable=SC2086  # a list of words
        equal "$(offers $words '')" "-o bashdefault -o default"
    done
    equal "$(offers cm-gen -o -)" "-o bashdefault -o default"
    equal "$(offers cm-gen --size '')$(offers cm-path --from '')" ""
    equal "$(offers cm-import -f ti)" tiled
    equal "$(offers cm-stamp --specs '')" "-o dirnames"
}

@test "the tool that is asked is the one that was typed, and a missing one is quiet" {
    mkdir "my tools"
    printf '#!/bin/sh\necho "      --novel  a new option"\n' >"my tools/cm-gen"
    chmod +x "my tools/cm-gen"
    # shellcheck disable=SC2088  # as typed
    equal "$(HOME=$PWD offers "~/my tools/cm-gen" -)" --novel
    equal "$(offers ./cm-gen --pre 2>&1)" ""
}

@test "Tab completes in an interactive shell" {
    local start="source '$ROOT/packaging/cm-tools.bash'"
    mkdir specs
    touch "old keep.cmap" spell isle
    equal "$(typed "$start" $'cm-gen --pre\tis\t--sch\t')" "cm-gen --preset island --schema"
    equal "$(typed "$start" $'cm-dump --format=y\t--section z\t3 ol\t')" \
        "cm-dump --format=yaml --section z=3 old keep.cmap"
    equal "$(typed "$start" $'cm-stamp --specs sp\t --map=sp\tl\t')" "cm-stamp --specs specs/ --map=spell"
    equal "$(typed "$start" $'cm-gen --preset=\td\t')" "cm-gen --preset=dungeon"
}

@test "an install has a file for each tool where bash-completion looks, and uninstall removes them" {
    local make=(env -u MAKEFLAGS -u MAKELEVEL make -s -C "$ROOT" BUILD="${BUILD#"$ROOT"/}" DESTDIR="$PWD" PREFIX=/usr)
    "${make[@]}" install
    for tool in $TOOLS; do
        cmp "usr/share/bash-completion/completions/$tool" "$ROOT/packaging/cm-tools.bash"
    done
    "${make[@]}" uninstall
    equal "$(ls usr/share/bash-completion/completions)" ""
}
