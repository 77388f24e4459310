#!/usr/bin/env bats
# A package made from the tarball, and a clone. `make distcheck` runs this.

load ../helpers

readonly PACKAGE=colmap-tactics

# Nothing of the outer build reaches these.
fresh_make() {
    env -i PATH="${PATH#"$BUILD/bin:"}" HOME="$HOME" make -s -j"$JOBS" JOBS="$JOBS" "$@"
}

# runs_pipeline PREFIX
runs_pipeline() {
    cp "$1/share/colmap/examples/building.yaml" .
    env -i PATH="$1/bin" "$BASH" -o pipefail -c 'cm-gen | cm-stamp building.yaml | cm-dump' >seen
    # shellcheck disable=SC2016  # the README's own words
    sed -n '/^\$ cm-gen | cm-stamp building.yaml | cm-dump$/,/^```/p' "$ROOT/README.md" |
        sed '1d; /^```/,$d' | diff - seen
}

setup_file() {
    export TARBALL=$BUILD/colmap-$VERSION.tar.gz TREE=$BATS_FILE_TMPDIR/colmap-$VERSION
    tar -xzf "$TARBALL" -C "$BATS_FILE_TMPDIR"
    (umask 077 && fresh_make -C "$TREE" deb BUILD=build-deb)
    DEB=$(echo "$TREE/build-deb/${PACKAGE}_${VERSION}"_*.deb)
    export DEB
}

teardown() {
    [ ! -e "$BATS_TEST_TMPDIR/installed" ] || dpkg --purge $PACKAGE
}

@test "the package names its libraries, and is laid out as Debian's are" {
    local multiarch
    multiarch=$(dpkg-architecture --query DEB_HOST_MULTIARCH)
    for library in libc6 libexpat libjansson libpng libyaml libzstd zlib1g; do
        contains "$(dpkg-deb --field "$DEB" Depends)" "$library"
    done
    dpkg-deb --raw-extract "$DEB" root
    equal "$(<root/DEBIAN/triggers)" "activate-noawait ldconfig"
    (cd root && md5sum --quiet --check DEBIAN/md5sums)
    [ -f "root/usr/lib/$multiarch/libcolmap.so.0" ]
    grep -qx "libdir=/usr/lib/$multiarch" "root/usr/lib/$multiarch/pkgconfig/colmap.pc"
    [ -f root/usr/share/bash-completion/completions/cm-gen ]
    for page in "$TREE"/man/*; do
        zcat "root/usr/share/man/man${page##*.}/${page##*/}.gz" | cmp - "$page"
    done
    equal "$(dpkg-deb --contents "$DEB" | grep -vE '^(drwxr-xr-x|-rwxr-xr-x|-rw-r--r--|lrwxrwxrwx) root/root ')" ""
}

@test "the package, unpacked, runs the main pipeline" {
    dpkg-deb --extract "$DEB" root
    runs_pipeline "$PWD/root/usr"
}

@test "the package installs, runs the main pipeline, and is removed" {
    [ "$(id -u)" = 0 ] || skip "only root can run dpkg --install"
    [ ! -e /usr/bin/cm-gen ] || skip "colmap is installed here, and is left alone"
    touch installed
    dpkg --install "$DEB"
    runs_pipeline /usr
    contains "$(ldconfig -p)" libcolmap.so.0
    equal "$(pkg-config --modversion colmap)" "$VERSION"
    dpkg --purge $PACKAGE
    rm installed
    [ ! -e /usr/bin/cm-gen ]
    [ ! -e /usr/share/colmap/examples ]
}

@test "a clone builds, installs and runs the main pipeline, and makes the same tarball" {
    git clone --quiet "file://$ROOT" clone
    fresh_make -C clone install PREFIX="$PWD/prefix" LDCONFIG=true CFLAGS=-O0
    (umask 077 && fresh_make -C clone dist)
    cmp "clone/build/${TARBALL##*/}" "$TARBALL"
    rm -rf clone
    runs_pipeline "$PWD/prefix"
}
