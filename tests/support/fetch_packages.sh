#!/bin/sh
# Usage: fetch_packages.sh ARCHITECTURE FOLDER PACKAGE...
# Unpacks packages from this machine's apt sources into FOLDER. For the architecture `source`, each
# upstream archive is kept as FOLDER/PACKAGE.tar.* and unpacked in FOLDER/PACKAGE. apt gets a state
# of its own, so this needs no root and leaves the machine's lists and architectures as they are.
set -eu

architecture=$1
mkdir -p "$2"
folder=$(cd "$2" && pwd)
shift 2
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
cd "$state"
mkdir -p lists/partial cache sources fetched
: >status

# Run by root, apt fetches as this user.
if [ "$(id -u)" = 0 ]; then
    chmod 755 .
    chown _apt fetched
fi

cat >apt.conf <<CONF
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
Acquire::Languages "none";
Dir::Cache "$state/cache";
Dir::State::lists "$state/lists";
Dir::State::status "$state/status";
CONF

if [ "$architecture" = source ]; then
    command='source --download-only'
    list='' parts=''
    eval "$(apt-config shell list Dir::Etc::sourcelist/f parts Dir::Etc::sourceparts/d)"
    for file in "$list" "$parts"*.list "$parts"*.sources; do
        [ ! -f "$file" ] || sed -E 's/^deb\s/deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"sources/${file##*/}"
    done
    printf 'Dir::Etc::%s "%s";\n' sourcelist /dev/null sourceparts "$state/sources" >>apt.conf
else
    command=download
    cat >>apt.conf <<CONF
#clear APT::Architectures;
APT::Architecture "$architecture";
APT::Architectures { "$architecture"; };
CONF
fi

# A source with nothing of this kind fails the update, and does no harm if another has the packages.
apt-get -qq -c "$state/apt.conf" update || echo "$0: not every source could be read" >&2
cd fetched
# shellcheck disable=SC2086  # a list of words
if ! apt-get -qq -c "$state/apt.conf" $command "$@"; then
    echo "$0: apt's sources lack these for $architecture: $*" >&2
    echo "$0: docs/testing.md says how to name a folder that has them" >&2
    exit 1
fi
for package; do
    if [ "$architecture" = source ]; then
        archive=$(echo "$package"_*.orig.tar.??*)
        archive=${archive%% *}
        mkdir -p "$folder/$package"
        tar -xf "$archive" -C "$folder/$package" --strip-components 1 --no-same-owner
        cp "$archive" "$folder/$package.tar.${archive##*.}"
    else
        dpkg-deb --extract "$package"_*.deb "$folder"
    fi
done
