# Totals the lines of lib/ in `gcov --stdout`, by folder, and lists in the file `missed` those that
# never ran. Fails if fewer than `least` percent did. A header's line may come once for each user.

BEGIN { FS = ":" }

$3 == "Source" && $2 == 0 { file = $4 }

file ~ /^lib\// && $2 > 0 && $1 ~ /[0-9#]/ {
    place = file ":" ($2 + 0)
    if (!(place in text)) {
        places[++count] = place
        text[place] = substr($0, length($1) + length($2) + 3)
    }
    if ($1 !~ /#/)
        ran[place] = 1
}

END {
    printf "" >missed
    for (i = 1; i <= count; i++) {
        split(places[i], parts, "/")
        lines[parts[2]]++
        if (places[i] in ran) {
            run[parts[2]]++
            total++
        } else {
            print places[i] ":" text[places[i]] >missed
        }
    }
    for (folder in lines)
        printf "lib/%-8s %5.1f%% of %d\n", folder, 100 * run[folder] / lines[folder], lines[folder] | "sort"
    close("sort")
    share = count ? 100 * total / count : 0
    printf "%.1f%% of %d lines ran, and %s%% must; %s lists the rest\n", share, count, least, missed
    exit share < least
}
