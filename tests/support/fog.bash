# Questions about what a team knows of the map of support/play.bash.

export FOG='{kind: set_rules, detection: sight}'

# walk LABEL PLACE [KEYS]
walk() {
    echo "{kind: move_unit, unit: $1, to: \"$2\", allowance: unlimited, ${3-}}"
}

# told TEAM FILTER: jq's answer about the team's map.
told() {
    cm-dump map --as "$1" -f json | jq -cr "$2"
}

# known TEAM: the labels on its map.
known() {
    told "$1" '[.tokens[]?.label] | join(" ")'
}

# known_column TEAM X Z: as `column` gives it.
known_column() {
    told "$1" "[.columns[] | select(.x == $2 and .z == $3) | .layers[] | \"\(.type) \(.bottom)..\(.top)\"] | join(\"; \")"
}

# reported TEAM: what the last play told it, as "spotted orc 3,4; lost orc 5,4".
reported() {
    jq -rs --arg team "$1" \
        '[.[] | select(.team == $team) | "\(.effect) \(.name) \(.region[0]),\(.region[1])"] | join("; ")' report
}
