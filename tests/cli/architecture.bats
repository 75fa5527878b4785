#!/usr/bin/env bats
# What docs/architecture.md promises.
# shellcheck disable=SC2016 # the backquotes are Markdown's

load ../common
load node

# example NUMBER: that block of C on the page.
example() {
    awk -v wanted="$1" '/^```/ { inside = /^```c$/ && ++count == wanted; next } inside' "$ROOT/docs/architecture.md"
}

@test "the page's example check takes one file and one line" {
    copy_checkout
    example 1 >src/gpucheck/checks/headless.c
    grep -qxF "$(example 2)" src/gpucheck/checks/registry.def || example 2 >>src/gpucheck/checks/registry.def
    make_node 2
    use_changed_checkout
    run -0 gpucheck list
    assert_line --regexp '^headless +status +No desktop'
    run -0 check status --only headless
    assert_equal "$(result headless 1)" "pass: no graphics process"
    scenario 1:graphics_processes=1
    expect_only 1 '^GPU1 headless warn rerun: graphics processes: 1$'
    run -1 gpucheck judge "$REPORT"
    run -0 gpucheck judge "$ROOT/tests/recorded/h100-quick.json"
    assert_line --regexp "^Not run: .*headless"
}

@test "checks have names of their own, and every key in their limits is a setting" {
    local list
    list=$("$ROOT/bin/gpucheck" list --json)
    assert_equal "$(jq -r '.[].name' <<<"$list" | sort | uniq -d)" ""
    # The table prints the keys as they are written, and list only those that it finds.
    run -0 "$ROOT/build/docgen" - <<<$'BEGIN GENERATED checks\nEND GENERATED'
    assert_equal "$(cut -d '|' -f 5 <<<"$output" | tr -d ',' | tr ' ' '\n' | sed -n 's/^`\(.*\)`$/\1/p' | sort)" \
        "$(jq -r '.[].limits | keys[]' <<<"$list" | sort)"
}

# lint_with FILE HEADER: of a tree that has only this include.
lint_with() {
    rm -rf src && mkdir -p src/{gpucheck,gpulapack} "src/${1%/*}"
    echo "#include \"$2\"" >"src/$1"
    make -f "$ROOT/mk/lint.mk" lint-layers
}

@test "the linter lets includes point down, and no other way" {
    cd "$BATS_TEST_TMPDIR"
    lint_with gpucheck/slurm/a.c util/text.h
    lint_with gpucheck/device/gemm/a.cu device/device.h
    lint_with gpulapack/cuda/a.c model/call.h
    run -2 lint_with gpucheck/model/a.h run/crew.h
    assert_output --partial 'src/gpucheck/model/a.h:1:#include "run/crew.h": not below model'
    run -2 lint_with gpucheck/slurm/a.c fabric/fabric.h
    run -2 lint_with gpucheck/util/a.c ../cli/options.h
    run -2 lint_with gpucheck/unlisted/a.c util/text.h
    run -2 lint_with gpulapack/link/a.c cuda/work.h
    run -2 lint_with gpulapack/interfaces/a.c link/host.h
}
