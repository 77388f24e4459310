#!/bin/sh
# Usage: fetch_arm64.sh FOLDER PACKAGE...
# Unpacks arm64 packages from this machine's apt sources into FOLDER. apt gets a state of its own,
# so this needs no root and leaves the machine's lists and architectures as they are.
set -eu

mkdir -p "$1"
folder=$(cd "$1" && pwd)
shift
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
cd "$state"
mkdir -p lists/partial cache debs
: >status

# Run by root, apt fetches as this user.
if [ "$(id -u)" = 0 ]; then
    chmod 755 .
    chown _apt debs
fi

cat >apt.conf <<CONF
#clear APT::Architectures;
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
APT::Architecture "arm64";
APT::Architectures { "arm64"; };
Acquire::Languages "none";
Dir::Cache "$state/cache";
Dir::State::lists "$state/lists";
Dir::State::status "$state/status";
CONF

# A source with nothing for arm64 fails the update, and does no harm if another has the packages.
apt-get -qq -c "$state/apt.conf" update || echo "$0: not every source could be read" >&2
cd debs
if ! apt-get -qq -c "$state/apt.conf" download "$@"; then
    echo "$0: apt's sources lack these for arm64: $*" >&2
    echo "$0: unpack them into a folder, and name it with: make determinism ARM64_ROOT=FOLDER" >&2
    exit 1
fi
for package in *.deb; do
    dpkg-deb --extract "$package" "$folder"
done
