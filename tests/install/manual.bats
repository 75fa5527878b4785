#!/usr/bin/env bats
# The man pages and the completion, against what the programs say of themselves.

load site

setup() {
    require_installation
    PATH=$INSTALLED/bin:$PATH
    # shellcheck source=/dev/null
    source "$INSTALLED/share/bash-completion/completions/gpucheck"
}

# The commands and options that a program's --help lists.
listed_by() {
    "$@" --help | grep -oE '^  (--)?[a-z][a-z-]+ ' | tr -d ' '
}

# The words that have an entry of their own in a page.
entries_of() {
    sed -n '/^\.TP/{n; s/\\-/-/g; s/^\.BI\? \([^ ]*\).*/\1/p}' "$INSTALLED/share/man/man${1##*.}/$1"
}

# offers WORD...: what Tab offers for the last word.
offers() {
    COMP_WORDS=(gpucheck "$@") COMP_CWORD=$#
    _gpucheck gpucheck 2>/dev/null
    printf '%s\n' "${COMPREPLY[@]}"
}

@test "every command and option of --help has an entry in the man page" {
    for program in gpucheck private-slurm; do
        words=$(listed_by $program)
        [[ $words ]]
        run -0 entries_of $program.1
        for word in $words; do
            assert_line -- "$word"
        done
    done
    run -0 entries_of gpulapack.7
    for word in $(gpulapack-run --help | grep -o 'GPULAPACK_[A-Z]*'); do
        assert_line "$word"
    done
}

@test "gpulapack's page names every routine of the header" {
    run -0 grep -oP 'gpulapack_device_[dz]\K\w+(?=\()' "$INSTALLED/include/gpulapack.h"
    for routine in $output; do
        grep -w "$routine" "$INSTALLED/share/man/man7/gpulapack.7"
    done
}

@test "the man pages are sound roff" {
    type -P groff || skip "groff is not installed"
    for page in "$INSTALLED"/share/man/*/*; do
        run -0 groff -man -ww -z -Tutf8 "$page"
        refute_output
    done
}

@test "every command and option of --help is completed" {
    run -0 offers ''
    assert_output "$(listed_by gpucheck | grep -v '^-')"
    for command in $output; do offers "$command" --; done >offered
    offers -- >>offered
    assert_equal "$(sort -u offered)" "$(listed_by gpucheck | grep '^-' | sort)"
}

@test "a command is offered its own options and values" {
    assert_equal "$(offers burn --du)" --duration
    assert_equal "$(offers status --du)" ''
    assert_equal "$(offers --config burn sta)" status
    assert_equal "$(offers --format = pro)" prometheus
    assert_equal "$(offers quick --only ecc,memory-pat)" ecc,memory-pattern
    assert_equal "$(offers --json slurm epi)" epilog
}

@test "the values that are offered are those of --help" {
    run -0 gpucheck --help
    for option in --format --level --precision; do
        for value in $(offers $option ''); do
            assert_line --regexp "^  $option .*[ ]$value([ ,]|\$)"
        done
    done
    for hook in $(offers slurm ''); do
        assert_line --regexp "^  slurm .*[ ]${hook}[ ,;]"
    done
}
