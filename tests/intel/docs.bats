#!/usr/bin/env bats
# The pages whose commands tests/docs runs only in part, for want of oneAPI.

load ../common
load ../docs/markdown
load ../docs/exceptions
load ../docs/pages

@test "the manual's commands that need oneAPI run" {
    [[ -x $ROOT/.deps/intel/bin/icx ]] || skip "no oneAPI in .deps/intel; make test-intel fetches it"
    for page in $(list_pages); do
        read_commands "$ROOT/$page"
        # shellcheck disable=SC2154 # read_commands sets it
        for command in "${commands[@]}"; do
            is_intels "$command" || continue
            WITH_INTEL=yes follow "$page"
            refute_line --partial "left to tests/intel"
            break
        done
    done
}
