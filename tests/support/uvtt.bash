# shellcheck shell=bash
# Holds an imported map against the lines in its Universal VTT file, as jq reads them.
# Each function takes FILE MAP SUBDIVISION.

# Lines of "NAME X0 Z0 X1 Z1 WIDTH HEIGHT", in columns. NAME is wall, door-N or window.
uvtt_lines() {
    jq -r --argjson n "$2" '.resolution as $r |
        def line(name; a; b): [name, ((a, b | .x - $r.map_origin.x, .y - $r.map_origin.y),
            $r.map_size.x, $r.map_size.y | . * $n)] | @tsv;
        (.line_of_sight + .objects_line_of_sight | .[] | . as $p | range(1; length) |
            line("wall"; $p[. - 1]; $p[.])),
        (.portals // [] | to_entries[] |
            line(if .value.closed == false then "window" else "door-\(.key + 1)" end;
                .value.bounds[0]; .value.bounds[1]))' "$1"
}

# judged_rays COUNT MARGIN: random rays at eye level, half of them aimed near the end of a line, each with
# what the lines on stdin make of it. One that is too near to call after snapping is left out.
judged_rays() {
    awk -v count="$1" -v margin="$2" '
        function random() { seed = (seed * 16807 + 1) % 2147483647; return seed / 2147483647 }
        function side(x0, z0, x1, z1, x, z) {
            return ((x1 - x0) * (z - z0) - (z1 - z0) * (x - x0)) / sqrt((x1 - x0) ^ 2 + (z1 - z0) ^ 2)
        }
        # 1 if two offsets are clearly on opposite sides, -1 if clearly on one, and otherwise 0.
        function parted(a, b) { return a * a < margin ^ 2 || b * b < margin ^ 2 ? 0 : a * b < 0 ? 1 : -1 }
        function judge(ax, az, bx, bz,    i, one, other, verdict) {
            verdict = "CLEAR"
            for (i = 0; i < n; i++) {
                if ((one = parted(side(ax, az, bx, bz, X0[i], Z0[i]), side(ax, az, bx, bz, X1[i], Z1[i]))) < 0) continue
                if ((other = parted(side(X0[i], Z0[i], X1[i], Z1[i], ax, az), side(X0[i], Z0[i], X1[i], Z1[i], bx, bz))) < 0) continue
                if (one && other) return "BLOCKED"
                verdict = ""
            }
            return verdict
        }
        function inside(x, z) { return x > 0 && z > 0 && x < width && z < height }
        BEGIN { n = 0; seed = 1 }
        { width = $6; height = $7 }
        $1 != "window" && ($2 != $4 || $3 != $5) { X0[n] = $2; Z0[n] = $3; X1[n] = $4; Z1[n++] = $5 }
        END {
            while (made < count) {
                i = int(random() * n); aimed = random() < 0.5; reach = random() ^ 2 * width
                x = aimed ? X1[i] + 20 * margin * (random() - 0.5) : random() * width
                z = aimed ? Z1[i] + 20 * margin * (random() - 0.5) : random() * height
                angle = 6.2832 * random(); dx = reach * cos(angle); dz = reach * sin(angle)
                if (reach < margin || !inside(x - dx, z - dz) || !inside(x + dx, z + dz)) continue
                if (!(verdict = judge(x - dx, z - dz, x + dx, z + dz))) continue
                printf "%.7f,2.5,%.7f %.7f,2.5,%.7f\t%s\n", x - dx, z - dz, x + dx, z + dz, verdict
                made++
            }
        }'
}

# A ray is stopped exactly when it crosses one of the file's walls or closed doors.
stops_rays() {
    uvtt_lines "$1" "$3" | judged_rays "$((${RAYS:-300} * ${TEST_EFFORT:-1}))" "$((12 * $3))e-3" >judged
    equal "$(cut -f 2 judged | sort -u | xargs)" "BLOCKED CLEAR"
    cut -f 1 judged | cm-los -m "$2" --batch - | cut -f 1 | paste judged - | awk '$3 != $4' >wrong
    equal "$(<wrong)" ""
}

# Exported either way and imported again, it is the same map, but that Tiled has no lights.
comes_back() {
    local hash
    hash=$(cm-dump --hash "$2")
    cm-export "$2" --scale 4 -o back.uvtt
    equal "$(cm-import back.uvtt --subdivide "$3" | cm-dump --hash)" "$hash"
    hash=$(cm-dump --format json "$2" | jq '{kind: "batch", commits: [.lights[]? | {kind: "remove_light", name}]}' |
        cm-commit -m "$2" | cm-dump --hash)
    cm-export "$2" -o back.tmx
    equal "$(cm-import back.tmx | cm-dump --hash)" "$hash"
}

# Tiled draws what is exported for it, and saves it in both its formats with nothing lost.
opens_in_tiled() {
    command -v tiled >/dev/null || skip "this needs Tiled"
    local format
    export QT_QPA_PLATFORM=offscreen HOME=$PWD XDG_RUNTIME_DIR=$PWD
    cm-export "$1" -o ours.tmx
    tmxrasterizer ours.tmx drawn.png
    for format in tmx json; do
        tiled --export-map "$format" ours.tmx "theirs.$format"
        equal "$(cm-import "theirs.$format" | cm-dump --hash)" "$(cm-import ours.tmx | cm-dump --hash)"
    done
}

doors_of() {
    cm-dump --format json "$1" | jq -r '.apertures[] | select(.hp).name'
}

# Lines of "DOOR FROM TO": the columns on either side of each door on the map.
doorsteps() {
    uvtt_lines "$1" "$2" | awk -v n="$2" '
        function place(side) { return int(x + side * dx - 0.01) "," int(z + side * dz - 0.01) ":0" }
        { x = ($2 + $4) / 2; z = ($3 + $5) / 2 }
        $1 ~ /door/ && x > 0 && z > 0 && x < $6 && z < $7 {
            angle = atan2($5 - $3, $4 - $2); reach = n * (0.5 + 0.7 * sqrt(sin(2 * angle) ^ 2))
            dx = -reach * sin(angle); dz = reach * cos(angle)
            print $1, place(1), place(-1)
        }'
}

# Each door bars the short way across it until it alone is opened.
doors_work() {
    local door from to
    doors_of "$2" | sort >doors
    sed 's/.*/{"kind": "set_aperture", "name": "&", "closed": true}/' doors | cm-commit -m "$2" -o closed.cmap
    doorsteps "$1" "$3" >steps
    equal "$(cut -d ' ' -f 1 steps | sort)" "$(<doors)"
    while read -r door from to; do
        cm-commit -m closed.cmap -e "{kind: set_aperture, name: $door, closed: false}" -o open.cmap
        cm-path open.cmap --from "$from" --to "$to" --allowance 5m >/dev/null
        contains "$door $(cm-path -m closed.cmap --batch - <<<"$from $to" |
            awk '{ print ($1 == "BLOCKED_PATH" || $2 > 5) ? "bars the way" : $0 }')" "bars the way"
    done <steps
}

# breach_comes_out FILE WEST EAST Z: a blast parts the wall between two columns of a row. The file's
# artwork, for which a plan stands in, and its lights come out with all its other walls and doors.
breach_comes_out() {
    cm-import "$1" | cm-render --plan --bare --scale 20 -o art.png
    base64 -w 0 art.png | jq --rawfile art /dev/stdin '.image = $art' "$1" >painted.uvtt
    cm-import painted.uvtt -o whole.cmap
    cm-commit -m whole.cmap -o breached.cmap \
        -e "{kind: apply_damage, at: [$3, 2.5, $4.5], radius: 0.4, amount: 255}"
    cm-export breached.cmap --image painted.uvtt -o after.uvtt
    cm-import after.uvtt --image-out kept.png -o after.cmap
    cmp art.png kept.png
    equal "$(jq -sc '[.[0].resolution.pixels_per_grid, (map(.lights | map(.range)) | .[0] == .[1])]' after.uvtt "$1")" '[20,true]'
    equal "$(cm-path -m after.cmap --batch - <<<"$2,$4 $3,$4" | cut -f 1,2)" $'VALID\t1.52400'
    cm-commit -m whole.cmap -e "{kind: remove_panel, line: [[$3, $4], [$3, $(($4 + 1))]]}" |
        cm-export --format uvtt --image art.png >cut.uvtt
    equal "$(uvtt_lines after.uvtt 1)" "$(uvtt_lines cut.uvtt 1)"
    stops_rays after.uvtt breached.cmap 1
}
