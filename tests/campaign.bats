#!/usr/bin/env bats
# examples/campaign: what its Makefile builds, rebuilds and leaves behind.

load helpers

# A build that starts afresh, under neither this make nor this bats.
campaign_make() {
    env -i PATH="${FAULTY:+$FAULTY:}$BUILD/bin:${PATH#*"$BATS_LIBEXEC":}" make "$@"
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cp -R "$EXAMPLES/campaign" built
    rm -rf built/out
    campaign_make -s -C built >log
}

# Each test has a copy, in which the sources are older than all that was built.
setup() {
    common_setup
    cp -R "$BATS_FILE_TMPDIR/built/." .
    find . -type f -exec touch -t 200101010000 {} +
    touch -t 200201010000 out/*
}

rebuilt() {
    find out -type f -newer "$BATS_FILE_TMPDIR/built/Makefile" -name "$1" | sort | cut -d/ -f2 | xargs
}

@test "one make builds every mission, and lints and tests each" {
    for mission in crater hamlet outpost; do
        contains "$(cm-dump "out/$mission.cmap")" "Made from the recipe '$mission'"
        grep -qE '(>G|G ) goal at' "out/$mission.txt"
        contains "$(<"out/$mission.check.tap")" 'ok 3 - lint sealed-room'
        equal "$(grep '^ok' "out/$mission.check.tap" | grep -vc ' - lint ')" "$(grep -c '^- ' "missions/$mission/expect.yaml")"
        equal "$(grep -c '^ok' "out/$mission.play.tap")" 3
    done
    run ! grep warden out/outpost.txt
    campaign_make -q
    campaign_make -s clean
    equal "$(ls -A out)" ""
}

@test "make -j gives the same bytes" {
    campaign_make -s -j8 OUT=parallel
    diff -r -x '*.d' out parallel
}

@test "a template rebuilds the missions that include it, from the stage that reads it" {
    sed -i 's/timber/brick/' shared/hut.yaml
    campaign_make -s -j2
    equal "$(rebuilt '*.cmap')" 'hamlet.cmap hamlet.land.cmap hamlet.sites.cmap outpost.cmap outpost.sites.cmap'
    equal "$(rebuilt '*.check.tap')" 'hamlet.check.tap outpost.check.tap'
    contains "$(cm-dump out/outpost.cmap --column 36,12)" brick
    campaign_make -q
}

@test "an expectation reruns its own check alone, and a template may be renamed" {
    touch missions/crater/expect.yaml
    campaign_make -s
    equal "$(rebuilt '*')" crater.check.tap
    mv shared/stockade.yaml shared/fort.yaml
    sed -i 's/stockade.yaml/fort.yaml/' missions/outpost/sites.yaml
    campaign_make -s out/outpost.cmap
    cmp out/outpost.cmap "$BATS_FILE_TMPDIR/built/out/outpost.cmap"
}

@test "a tool that fails after writing some or all of its output leaves no target, and make recovers" {
    mkdir faulty
    for case in cm-gen:land.cmap cm-stamp:sites.cmap cm-commit:cmap cm-collapse:cmap cm-path:txt cm-dump:txt \
        cm-check:check.tap; do
        tool=${case%:*} target=out/crater.${case#*:}
        for cut in cat 'head -c 100'; do
            printf '#!/bin/sh\n"%s" "$@" | %s\nexit 3\n' "$BUILD/bin/$tool" "$cut" >"faulty/$tool"
            chmod +x "faulty/$tool"
            rm -f "$target"
            FAULTY=$PWD/faulty run ! campaign_make -s "$target"
            [ ! -e "$target" ]
        done
        rm "faulty/$tool"
        campaign_make -s "$target"
    done
    campaign_make -s crater
    diff -r out "$BATS_FILE_TMPDIR/built/out"
}

@test "a refused commit keeps the old map whole, and fails each make until it is mended" {
    echo '- {kind: remove_token, token: nobody}' >>missions/crater/forces.yaml
    for _ in first second; do
        run ! campaign_make -s crater
        contains "$output" 'missions/crater/forces.yaml:4'
    done
    cmp out/crater.cmap "$BATS_FILE_TMPDIR/built/out/crater.cmap"
}

# breaks TARGET WORDS: the build fails there, twice.
breaks() {
    for _ in first second; do
        run ! campaign_make -s "$1"
        contains "$output" "$2"
        [ ! -e "$1" ]
    done
}

@test "a lint, an unmet expectation and a failed play test each fail the build" {
    sed -i 's/##D##/#####/' shared/hut.yaml
    breaks out/outpost.check.tap 'not ok 3 - lint sealed-room'
    sed -i 's/at: "30,16"/at: "6,14"/' missions/crater/forces.yaml
    breaks out/crater.check.tap 'not ok 6 - the race'
    sed -i 's/at: "6,14"/at: "4,16"/' missions/crater/forces.yaml
    breaks out/crater.play.tap 'not ok 2'
}
