#!/usr/bin/env bats
# From `git clone`, one part at a time.

load site

setup_file() {
    [[ ${TOOLKIT:-} && -e $ROOT/.git ]] || return 0
    export CLONE=$SITE/clone
    git clone --quiet --depth 1 "file://$ROOT" "$CLONE"
    chown -R --reference="$SOURCE" "$CLONE"
    lend_deps "$CLONE"
}

setup() {
    require_installation
    [[ ${CLONE:-} ]] || skip "this is not a git checkout"
}

in_clone() {
    as_builder make --no-print-directory -C "$CLONE" "$@"
}

@test "gpucheck installs without gpulapack, with a copy of any library that set-up fetched" {
    [[ ! -e $CLONE/.deps/env ]] || skip "set-up's own libraries are in use, so the other tests cover them"
    type -P patchelf || skip "patchelf is not installed"
    # As for a user without root: the libraries have no archives, and are in .deps.
    as_user mkdir -p "$CLONE/.deps/env/lib"
    for library in libjansson.so{,.4} libelf.so{,.1}; do
        cp "$(cc -print-file-name="$library")" "$CLONE/.deps/env/lib"
    done
    in_clone install-gpucheck PREFIX="$WORK/prefix" system_archive=
    [[ ! -e $CLONE/lib ]]
    refute_mention prefix "$CLONE"
    run -0 ldd prefix/bin/gpucheck
    assert_output --partial "$WORK/prefix/lib/gpukit/libjansson.so.4"
    run env LD_DEBUG=libs prefix/bin/gpucheck doctor /bin/true
    assert_output --partial "calling init: $WORK/prefix/lib/gpukit/libelf.so.1"
    prefix/bin/gpucheck judge "$ROOT/tests/recorded/h100-quick.json"

    as_user prefix/bin/gpukit-copy copy
    run -0 as_builder make -C copy/samples SAMPLES='vector_add solve'
    assert_line --partial 'solve: skipped: no gpulapack'
    [[ -x copy/samples/vector_add/vector_add ]]
}

@test "gpulapack installs alone, and the clone stays clean" {
    in_clone install-gpulapack PREFIX="$WORK/prefix"
    assert_equal "$(ls prefix/bin)" gpulapack-run
    refute_mention prefix "$CLONE"
    run -0 module_shell "$WORK/prefix/share/gpukit/modulefiles" 'ml gpulapack; gpulapack-run echo ran'
    assert_output ran
    run -0 as_user git -C "$CLONE" status --short
    refute_output
}

@test "a library that needs a toolkit in the source folder is refused, and nothing is installed" {
    type -P patchelf || skip "patchelf is not installed"
    in_clone gpulapack
    patchelf --set-rpath "$CLONE/.deps/cuda/lib" "$CLONE/lib/libgpulapack.so.1"
    run -2 in_clone install-gpulapack PREFIX="$WORK/prefix"
    assert_output --partial "loads libraries from $CLONE/.deps/cuda/lib"
    [[ ! -e prefix ]]
}

@test "install-modules leaves out a toolkit in the source folder" {
    as_user mkdir -p "$CLONE"/.deps/cuda/{bin,include}
    touch "$CLONE"/.deps/cuda/{bin/nvcc.profile,include/cuda_runtime.h}
    printf '#!/bin/sh\necho release 99.9\n' | install /dev/stdin "$CLONE/.deps/cuda/bin/nvcc"
    run -0 in_clone modules
    assert_line --partial CUDA/99.9
    in_source install-gpucheck PREFIX="$WORK/prefix"
    in_clone install-modules PREFIX="$WORK/prefix"
    run -0 cat prefix/share/gpukit/modulefiles/CUDA/.toolkits
    assert_output --partial "$TOOLKIT"
    refute_mention prefix "$CLONE"
}
