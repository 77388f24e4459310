#!/usr/bin/env bats
# The tour of colmap(7), typed into an empty folder beside an install.

load helpers
load support/install
load support/transcript

@test "the tour prints what it shows" {
    if sanitized; then skip "its plain cc cannot link a library with AddressSanitizer in it"; fi
    install_for_file prefix
    mkdir empty
    manual_transcript "$ROOT/man/colmap.7" >transcript
    contains "$(<transcript)" '$ ./units'
    # shellcheck disable=SC2016  # the tour's own bats must not see this one's
    (echo '$ PATH=${PATH//$BATS_LIBEXEC:/}; unset "${!BATS_@}"' && cat transcript) |
        LD_LIBRARY_PATH=$INSTALLED/lib EXAMPLES=$PWD/empty replay colmap.7
}
