#!/usr/bin/env bash
# Usage: interface.sh HEADER TOOL...
# Lists what programs and scripts can depend on, a sorted line for each thing. A change that only
# adds to the interface only adds lines.
set -euo pipefail
export LC_ALL=C

{
    "${CC:-cc}" -E -P -dD -x c <(grep -v '^#include' "$1") | awk -f "${0%/*}/interface.awk"
    for tool in "${@:2}"; do
        "$tool" --help | grep -E '^ +-' | grep -oE -- '(-[a-z], )?--[a-z][a-z-]*' |
            awk -v tool="${tool##*/}" '{ print tool, $NF } NF == 2 { print tool, $1, $2 }'
    done
} | sort -u
