#!/usr/bin/env bats
# make compile_commands.json
# shellcheck disable=SC2016 # jq's variables, and a dollar sign for make

load ../common
load toolkits

setup() {
    enter_fresh_copy
}

# Runs, each in its own folder, the commands for files that match a pattern.
run_commands() {
    bare_shell "$(jq -r --arg files "$2" \
        '.[] | select(.file | test($files)) | "cd \(.directory | @sh); \(.command)"' "$1")"
}

@test "it has every .cu file and the samples' .c files, builds nothing, and its commands work" {
    cp -R "$ROOT/src" .
    ln -s "$ROOT/.deps/include" "$ROOT/.deps/env" .deps
    run bare_shell 'make -j2 compile_commands.json CUDA_ARCHS=90'
    assert_success
    assert_output ''
    assert_equal "$(find . -name '*.o')" ''

    run jq -r '.[].file' compile_commands.json
    for file in $(find "$COPY/src" -name '*.cu') "$COPY"/samples/{vector_add,transpose,syr,julia}/*.{c,cu}; do
        [[ $file == *'*'* ]] || assert_line "$file"
    done
    refute_line --regexp '\.(cpp|o)$'
    run_commands compile_commands.json /samples/
    assert [ -s samples/syr/syr.c.o ]
    grep -qa -- '-arch sm_90' samples/julia/kernel.cu.o
}

@test "in a copied tree, the commands are the build's own, whatever the flags hold" {
    cp -R samples "$SANDBOX/a copy"
    cd "$SANDBOX/a copy"
    printf 'CPPFLAGS := -DODD='\''"a\\\\b\t& $$c"'\''\n' | cat - sample.mk >odd.mk
    mv odd.mk sample.mk
    bare_shell 'make compile_commands.json CUDA_ARCHS=90 CFLAGS="-O1 -g3 -gz=none"'
    run bare_shell 'make vector_add CUDA_ARCHS=90 CFLAGS="-O1 -g3 -gz=none"'
    assert_success
    assert_equal "$(jq -r '.[] | select(.file | test("/vector_add/")).command' compile_commands.json)" \
        "$(grep -e ' -c ' <<<"$output")"
    run_commands compile_commands.json syr.c
    grep -qaF $'ODD "a\\\\b\t& $c"' syr/syr.c.o
}

@test "a sample that would be skipped is left out" {
    install_toolkit "$SANDBOX/minimal" 'cublas*'
    bare_shell "make -C samples compile_commands.json CUDA_ROOT=$SANDBOX/minimal"
    run jq -r '.[].file' samples/compile_commands.json
    assert_line "$COPY/samples/julia/kernel.cu"
    refute_line --partial syr
}

@test "with no toolkit it says so, and writes nothing" {
    hide_all_toolkits
    run bare_shell 'make compile_commands.json'
    assert_failure
    assert_output --partial 'No CUDA toolkit found'
    assert [ ! -e compile_commands.json ]
}
