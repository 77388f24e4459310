# Installs the build under test.

project_make() {
    env -u MAKEFLAGS -u MAKELEVEL make -s -C "$ROOT" BUILD="${BUILD#"$ROOT"/}" LDCONFIG=true "$@"
}

# For setup_file: installs into $INSTALLED, whose name is awkward unless one is given.
install_for_file() {
    export INSTALLED=$BATS_FILE_TMPDIR/${1:-"a game's tools"}
    export PKG_CONFIG_PATH=$INSTALLED/lib/pkgconfig
    (umask 077 && project_make install PREFIX="$INSTALLED")
}
