#!/usr/bin/env bats
# What a team is not told. tests/lib/leaks.c has hidden units under random play.

load helpers
load support/play

@test "of an enemy that is only heard, a team's copy holds the label, team and place" {
    field 9x9 "$(unit scout 0,0 'team: red')" '{kind: place_unit, unit: spy, at: "5,5", team: blue, hp: 1}'
    play '{kind: set_detection, unit: spy, detection: SOUND_DETECTED}'
    cm-dump map --as red -f map >plain
    play "$(unit spy 5,5 'relocate: true, size: 2, height: 3, facing: 90, data: {orders: north}')" \
        '{kind: apply_status, unit: spy, status: wounded}'
    cm-dump map --as red -f map | cmp - plain
    contains "$(cm-dump map --as blue -f yaml)" orders
}

@test "a team's copy holds no recipe" {
    cm-gen --preset battlefield -o map
    contains "$(cm-dump map -f yaml)" recipe
    run -1 grep recipe <(cm-dump map --as red -f yaml)
}

@test "it keeps the timed events that give nothing away" {
    field 3x1 "$(unit scout 0,0 'team: red')" '{kind: field_event, name: tide, event: rise, by: 0.25, after: 2}' \
        "{kind: field_event, name: relief, after: 2, commits: [$(unit ours 1,0 'team: red, detection: HIDDEN')]}" \
        "{kind: field_event, name: arrival, after: 2, commits: [$(unit theirs 2,0 'team: blue')]}" \
        '{kind: field_event, name: vanishing, after: 2, commits: [{kind: set_detection, unit: theirs, detection: HIDDEN}]}'
    equal "$(cm-dump map --as red -f json | jq -c '[.events[].name] | sort')" '["relief","tide"]'
}

@test "the command that a refusal suggests, given the unit's team, knows only what that does" {
    field 3x3 "$(unit scout 0,1 'team: red')" "$(layer 1,1,1,1 brick 1 4)" "$(unit spy 1,0 'team: blue, detection: HIDDEN')"
    fails 1 "--as TEAM" cm-commit -m map -e '{kind: move_unit, unit: scout, to: "2,1", allowance: 9m}'
    advice=$(sed 's/.*(cm-path/cm-path/; s/ looks.*//; s/LABEL/scout/; s/PLACE/2,1/; s/LENGTH/9m/; s/TEAM/red/' <<<"$stderr")
    read -ra words <<<"$advice"
    cm-commit -m map -e '{kind: remove_token, token: spy}' -o without
    equal "$("${words[@]}" map)" "$("${words[@]}" without)"
}

@test "a recipe stores a heightmap's samples, and an error quotes nothing of another file" {
    printf 'P2\n# SECRET\n2 2\n9\n1 2\n3 4\n' >hill.pgm
    echo 'relief: {heightmap: hill.pgm}' >recipe.yaml
    cm-gen recipe.yaml -o map
    run -1 grep SECRET <(cm-dump map -f yaml)
    cm-gen --remake map | cmp - map
    echo 'SECRET: SECRET' >hill.pgm
    fails 2 hill.pgm cm-gen recipe.yaml
    [[ $stderr != *SECRET* ]]
}
