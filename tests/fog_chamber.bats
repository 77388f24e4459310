#!/usr/bin/env bats
# examples/chamber/fog.yaml, played through the tools alone, against answers worked by hand.

load helpers
load support/play
load support/fog

TORCH='{kind: set_light, name: torch, unit: hero, radius: 3m}'

setup() {
    common_setup
    field 16x10
    cm-commit -m map -o map "$EXAMPLES/chamber/fog.yaml"
}

door_is() {
    echo "{kind: set_aperture, name: door, closed: $1}"
}

# Through the door, which it closes behind it.
go_indoors() {
    play "$(door_is false)" "$(walk hero 9,4@1)" "$(door_is true)"
}

@test "1. in the dark a team knows its own square, and what the candle lights" {
    equal "$(known red), $(known blue), $(known green)" "hero, orc sentry, rat"
    # The candle's 1.2 m holds its own column and the four beside it.
    equal "$(told red '[.columns[] | "\(.x),\(.z)"] | join(" ")')" "6,3 1,4 5,4 6,4 7,4 6,5"
    equal "$(told red '[.lights[].name, .events, .seed]')" '["candle",null,0]'
}

@test "2. a patrol is seen only as it passes the light" {
    play '{kind: wait}'
    equal "$(reported red)" "spotted sentry 6,3; lost sentry 6,5"
    equal "$(known red)" hero
    equal "$(told red '.last_seen[] | [.label, .x, .z, .tick]')" '["sentry",6,5,1]'
    play '{kind: wait}'
    equal "$(told red '.last_seen[] | [.label, .x, .z, .tick]')" '["sentry",6,3,2]'
}

@test "3. a torch shows 3 m round its bearer, and shows its bearer to all" {
    play "$TORCH"
    equal "$(reported blue)" "spotted hero 1,4"
    equal "$(known red), $(known blue), $(known green)" "hero, hero orc sentry, rat"
    equal "$(known_column red 4 4), $(known_column red 4 5)" "stone 0..1, "
    equal "$(told blue '[.lights[].name]')" '["candle","torch"]'
    play '{kind: remove_light, name: torch}'
    equal "$(reported blue)" "lost hero 1,4"
    equal "$(known_column red 4 4)" "stone 0..1"
}

@test "4. a noise comes down the stairs, and not through the floor" {
    go_indoors
    play "$(walk hero 14,7@1)"
    # The rat is 3 m straight up. By the stairs it is over 2 m there, 3 m down and as far back.
    play '{kind: make_noise, unit: rat, carries: 5m}'
    equal "$(known red)" hero
    play '{kind: make_noise, unit: rat, carries: 9m}'
    equal "$(reported red)" "heard rat 14,7"
    equal "$(told red '.tokens[] | select(.label == "rat") | [.detection, .y, .walker.dark_sight]')" \
        '["SOUND_DETECTED",4,null]'
    equal "$(known_column red 14 7)" "stone 0..1; unseen 3.9375..4"
    play "$(walk rat 14,6@4)"
    equal "$(known red)" hero
}

@test "5. an ambush halts a move, though the orc stands in its way" {
    go_indoors
    play "$(walk hero 9,1@1)" "$TORCH"
    run -1 play "$(walk hero 15,1@1)"
    contains "$output" "COLLISION: something unseen is in the way"
    play "$(walk hero 15,1@1 'halt: true')"
    equal "$(reported red)" "spotted orc 14,1"
    equal "$(jq -c 'select(.effect == "halted") | [.name, .to.x, .amount, .stopped_by]' report)" \
        '["hero",11,2,"orc"]'
    equal "$(token hero .x), $(known red)" "11, hero orc"
}

@test "6. a wall destroyed out of sight stands until it is seen gone" {
    play "$TORCH"
    go_indoors
    cm-dump map --as red -o before.cmap
    play '{kind: apply_damage, region: [3,2,1,1], amount: 1000}'
    equal "$(column 3 2)" "stone 0..1"
    cm-dump map --as red -f map | cmp - before.cmap
    contains "$(known_column red 3 2)" "brick 1..3"
    play "$(door_is false)" "$(walk hero 3,4)"
    equal "$(known_column red 3 2)" "stone 0..1"
}

@test "7. the night replays from its log, and undoes" {
    cp map start.cmap
    printf -- '- %s\n' "$TORCH" '{kind: wait, ticks: 3}' "$(door_is false)" "$(walk hero 10,4@1)" \
        '{kind: make_noise, unit: orc, carries: 9m}' | cm-commit -m map -o map --log log -
    cm-commit -m start.cmap log | cmp - map
    for _ in 1 2 3 4 5; do cm-commit -m map -o map --log log -e '{kind: undo}'; done
    cmp map start.cmap
}
