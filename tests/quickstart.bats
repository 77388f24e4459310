#!/usr/bin/env bats
# ./quickstart on pretend machines, whose package tools only record what they are asked.

load helpers

pretend() {
    printf '#!/bin/sh\n%s\n' "$2" >"machine/$1"
    chmod +x "machine/$1"
}

# pretend_debian USER_ID MISSING_PACKAGE...
pretend_debian() {
    printf '%s\n' "${@:2}" >missing
    pretend id "echo $1"
    pretend apt-get "echo \"apt-get \$*\" >>'$PWD/calls'"
    pretend dpkg-query "! grep -qxe \"\$4\" '$PWD/missing' && echo installed"
}

quickstart() {
    PATH=$PWD/machine "$ROOT/quickstart" "$@"
}

setup() {
    common_setup
    mkdir machine
    for program in cat dirname env grep; do
        ln -s "$(command -v "$program")" machine
    done
    pretend getconf "echo 3"
    pretend make "echo \"make \$*\" >>'$PWD/calls'"
}

@test "nothing is installed that the job does not lack" {
    pretend_debian 0 mandoc
    quickstart test
    equal "$(<calls)" "make -s -j3 test"
}

@test "missing packages are named and installed" {
    pretend_debian 0 bats zlib1g-dev
    run -0 quickstart test
    equal "$output" "quickstart: installing: zlib1g-dev bats"
    equal "$(sed 1d calls)" $'apt-get -qq install --no-install-recommends zlib1g-dev bats\nmake -s -j3 test'
}

@test "a user other than root installs through sudo, or is told what to ask for" {
    pretend_debian 1000 bats
    fails 2 "As root, run: apt-get install bats" quickstart test
    pretend sudo "printf 'sudo ' >>'$PWD/calls'; \"\$@\""
    quickstart test
    equal "$(grep -c '^sudo apt-get' calls)" 2
}

@test "another system gets the list of packages" {
    run -0 quickstart test
    contains "$output" "libyaml-dev zlib1g-dev bats"
    equal "$(<calls)" "make -s -j3 test"
}

@test "Node.js comes from Debian only if there is none" {
    pretend_debian 0 nodejs npm
    run -0 quickstart meshes
    equal "$output" "quickstart: installing: nodejs npm"
    pretend npm true
    run -0 quickstart meshes
    equal "$output" ""
}

@test "ruff comes from micromamba only if there is none, and otherwise is asked for" {
    pretend_debian 0
    cp "$ROOT/quickstart" . # away from any ruff that it has installed
    ROOT=$PWD
    fails 2 "pipx install ruff" quickstart lint
    pretend micromamba "echo \"micromamba \$*\" >>'$PWD/calls'"
    quickstart lint
    contains "$(<calls)" $'conda-forge ruff\nmake -s -j3 lint'
    rm calls
    pretend ruff true
    quickstart lint
    equal "$(<calls)" "make -s -j3 lint"
}

@test "an unknown job is refused" {
    fails 2 Usage: quickstart tset
}
