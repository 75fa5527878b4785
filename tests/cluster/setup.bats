#!/usr/bin/env bats
# scripts/setup, with a table of the test's own and package managers that only note their calls.

load ../common
load jobs

setup() {
    make_checkout
    rm -f .deps
    # A PATH with no package manager on it.
    mkdir tools
    for name in bash sh env dirname realpath mktemp rm sed grep sort tail mkdir touch cat chmod \
        uname find cp; do
        ln -s "$(type -P $name)" tools
    done
    needs 'build | widget | has_commands widget | apt conda | env | widget-dev | conda-widget'
}

needs() {
    printf '%s\n' "$@" >scripts/setup.d/needs.txt
}

# manager NAME: notes each call, and provides the widget when asked to install.
manager() {
    install /dev/stdin "tools/$1" <<END
#!/bin/sh
echo "$1 \$*" >>"$PWD/calls"
case "\$*" in *install*) [ "\$BROKEN" ] || cp "$(type -P true)" "$PWD/tools/widget" ;; esac
END
}

set_up() {
    env -u MAMBA_EXE -u CONDA_EXE PATH="$PWD/tools" scripts/setup "$@" </dev/null
}

# Bash takes EUID from the environment, so root can play an ordinary user.
as_user() {
    env -u MAMBA_EXE -u CONDA_EXE EUID=1000 PATH="$PWD/tools" "$@"
}

@test "it is silent and installs nothing when nothing is missing" {
    manager apt-get && manager micromamba
    needs 'build | C library | has_commands cat | apt conda | env | a | b' \
        'test | widget | has_commands widget | apt conda | env | c | d'
    run -0 set_up build
    assert_output ""
    assert [ ! -e calls ]
}

@test "apt gets one name for a package that has two" {
    require_root
    manager apt-get
    needs 'build | widget | has_commands widget | apt | env | widget-dev widget1t64/widget1 |'
    run -0 set_up build
    assert_regex "$(tail -n 1 calls)" ' widget-dev widget1$'
}

@test "root installs only what is missing, and says so" {
    require_root
    manager apt-get
    echo 'build | cat | has_commands cat | apt | env | coreutils |' >>scripts/setup.d/needs.txt
    run -0 set_up build
    assert_line "setup: installing system-wide with apt-get: widget-dev"
    assert_regex "$(tail -n 1 calls)" ' install .*--no-remove widget-dev$'
}

@test "without root it takes conda-forge's package into the checkout, and uses no sudo unasked" {
    manager apt-get && manager sudo && manager micromamba
    run -0 as_user scripts/setup build </dev/null
    assert_equal "$(<calls)" \
        "micromamba install --yes --prefix $PWD/.deps/env --override-channels --channel conda-forge conda-widget"
}

@test "on a terminal it asks before sudo, and obeys the answer" {
    script=$(type -P script) || skip "no script(1) to make a terminal"
    manager apt-get && manager sudo
    SHELL=/bin/sh run -1 as_user "$script" -qec "scripts/setup build" /dev/null <<<n
    assert_output --partial "'sudo apt-get'? [y/N]"
    assert [ ! -e calls ]
    SHELL=/bin/sh run -0 as_user "$script" -qec "scripts/setup build" /dev/null <<<y
    assert_regex "$(tail -n 1 calls)" '^sudo .* install .* widget-dev$'
}

@test "with no way to install, it lists what to ask for" {
    run -1 set_up build
    assert_line "  widget (Debian and Ubuntu: widget-dev; conda-forge: conda-widget)"
    assert_output --partial "With micromamba or conda on PATH"
}

@test "it installs what it can before it lists the rest" {
    manager micromamba
    echo 'build | gadget | has_commands gadget | apt | env | gadget-dev |' >>scripts/setup.d/needs.txt
    run -1 set_up build
    assert [ -x tools/widget ]
    assert_equal "${lines[-1]}" "  gadget (Debian and Ubuntu: gadget-dev)"
}

@test "what to ask for is listed, even when a package does not work without it" {
    manager micromamba
    echo 'build | compiler | has_commands compiler | apt | env | gcc |' >>scripts/setup.d/needs.txt
    BROKEN=1 run -1 set_up build
    assert_equal "${lines[-1]}" "  compiler (Debian and Ubuntu: gcc)"
}

@test "a toolkit's size and licence are stated before it is fetched" {
    printf '#!/bin/sh\nexit 1\n' | install /dev/stdin tools/micromamba
    needs 'build | toolkit | has_commands widget | conda | cuda | a | b'
    run -1 set_up build
    assert_line --regexp 'about [0-9.]+ GB.*End User License Agreement'
    assert_line --partial "that failed"
}

@test "oneAPI's size and licence are stated before it is fetched, and only its own group fetches it" {
    printf '#!/bin/sh\nexit 1\n' | install /dev/stdin tools/micromamba
    needs "$(grep dpcpp "$ROOT/scripts/setup.d/needs.txt")"
    run -0 set_up build cluster test lint
    assert_output ""
    run -1 set_up intel
    assert_line --regexp "about [0-9.]+ GB.*Intel's End User License Agreement"
    assert_line --partial "that failed"
}

@test "no toolkit is fetched where the site has one as a module" {
    easybuild_cuda 12.4.0
    needs 'build | toolkit | has_commands widget | conda | cuda | a | b'
    LMOD_PKG=${LMOD_INIT%/init/bash} run -1 scripts/setup --dry-run build
    assert_output --partial "Run 'ml CUDA'"
}

@test "an installation that did not help is an error" {
    manager micromamba
    BROKEN=1 run -1 set_up build
    assert_line "setup: installed, but still not working: widget"
}

@test "--dry-run says what it would do, and does not" {
    manager micromamba
    run -0 set_up --dry-run build
    assert_line "setup: would use conda for env: conda-widget"
    assert [ ! -e calls ]
}

@test "no package with a service can be installed system-wide" {
    run -0 awk -F '|' '!/^#/ && $6 ~ /slurm|munge|prometheus/ { print $4 }' "$ROOT/scripts/setup.d/needs.txt"
    assert_output --partial unpack
    refute_output --partial apt
}

@test "an unknown group is named" {
    run -64 set_up everything
    assert_output --partial "unknown group 'everything'"
}
