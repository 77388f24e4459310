# Turns the preprocessed header into a line for each function, callback, constant and member.
# A member is listed with its place in its struct, which with the types before it fixes its offset.

BEGIN {
    # The library gives these only singly and by pointer, so they may grow like those with a
    # struct_size. Every other struct gets a line for its end.
    split("aperture biome effect event finding flame image improvement link look material mesh " \
          "origin outcome overlay_mark proposal result road route_details rules spawn spec token town verdict zone",
          lent)
    for (i in lent) grows["cm_" lent[i]] = 1
}

/^#define CM_[A-Z_]* ./ && !/VERSION/ { print "constant", $2, "=", $3 }
/^#/ { next }
{ text = text " " $0 }

function trim(words) {
    gsub(/^ | $/, "", words)
    return words
}

# Parameters may be renamed.
function signature(declaration) {
    gsub(/\(void\)/, "()", declaration)
    gsub(/ ?[a-z_0-9]+(\[[0-9]*\]),/, " *,", declaration)
    gsub(/ ?[a-z_0-9]+,/, ",", declaration)
    sub(/ ?[a-z_0-9]+\)$/, ")", declaration)
    return declaration
}

function list_constants(body,    items, count, i, pair, value) {
    count = split(body, items, ",")
    for (i = 1; i <= count; i++) {
        value = split(trim(items[i]), pair, " = ") == 2 ? pair[2] : i == 1 ? 0 : value + 1
        if (pair[1] != "CM_CATALOG_VERSION") print "constant", pair[1], "=", value
    }
}

function list_members(name, body,    members, count, i) {
    count = split(body, members, ";") - 1
    for (i = 1; i <= count; i++) printf "struct %s %02d %s\n", name, i, trim(members[i])
    if (!(name in grows) && body !~ /struct_size/) printf "struct %s %02d (end)\n", name, i
}

function list(declaration,    body, words, count) {
    if (declaration !~ /\{/) {
        if (declaration ~ /\(/) declaration = signature(declaration)
        print (declaration ~ /^typedef/ ? "" : "function ") declaration
        return
    }
    count = split(declaration, words, " ")
    body = substr(declaration, index(declaration, "{") + 1)
    sub(/\}[^}]*$/, "", body)
    if (declaration ~ /^typedef struct/) list_members(words[count], body)
    else list_constants(body)
}

END {
    gsub(/[ \t]+/, " ", text)
    count = split(text, pieces, ";")
    for (n = 1; n < count; n++) {
        open = open pieces[n]
        depth += gsub(/\{/, "{", pieces[n]) - gsub(/\}/, "}", pieces[n])
        if (depth) {
            open = open ";"
        } else {
            list(trim(open))
            open = ""
        }
    }
}
