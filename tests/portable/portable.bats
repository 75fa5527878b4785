#!/usr/bin/env bats
# The file that `make portable` writes, on the loader and libraries of glibc 2.28.
# shellcheck disable=SC2030,SC2031 # each test has its own LD_LIBRARY_PATH

load ../common
load ../cli/node

setup() {
    PORTABLE=$ROOT/dist/gpucheck-linux-$HOSTTYPE
    TOOLS=$ROOT/.deps/rhel8/bin/$HOSTTYPE-conda-linux-gnu
    GLIBC=$ROOT/.deps/rhel8/$HOSTTYPE-conda-linux-gnu/sysroot/lib64
    [[ -x $PORTABLE ]] || skip "run make test-portable"
    make_node 2
    LD_LIBRARY_PATH=$ROOT/build/portable/tests/fakes
    # shellcheck disable=SC2034 # node.bash runs it
    GPUCHECK=on_rhel8
}

# Without its cache, this loader finds none of the libraries in Debian's folders.
on_rhel8() {
    "$GLIBC/ld-2.28.so" --inhibit-cache --library-path "$GLIBC:$LD_LIBRARY_PATH" "$PORTABLE" "$@"
}

section() {
    "$TOOLS-objcopy" --dump-section "$1=$BATS_TEST_TMPDIR/section" "$PORTABLE" "$BATS_TEST_TMPDIR/copy"
    cat "$BATS_TEST_TMPDIR/section"
}

@test "it needs no version of a symbol but glibc's, and none after 2.28" {
    run -0 "$TOOLS-readelf" --version-info --wide "$PORTABLE"
    versions=$(awk '$2 == "Name:" { print $3 }' <<<"$output")
    run -1 grep -v '^GLIBC_2\.' <<<"$versions"
    assert_equal "$(sort -V <<<"$versions"$'\nGLIBC_2.28' | tail -n 1)" GLIBC_2.28
}

@test "it needs no library but glibc's, and names no folder of this machine" {
    run -0 "$TOOLS-readelf" --dynamic --program-headers --wide "$PORTABLE"
    assert_output --regexp 'interpreter: /lib(64)?/ld-linux'
    refute_output --regexp 'RPATH|RUNPATH'
    needed=$(sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' <<<"$output")
    run -1 grep -vE '^(lib(c|m|dl|rt|pthread)|ld-linux-[a-z0-9-]+)\.so\.[0-9]$' <<<"$needed"
}

@test "status passes a healthy node and fails a sick one, with no library but glibc 2.28 and the driver's" {
    LD_DEBUG=libs LD_DEBUG_OUTPUT=$NODE/loader run -0 on_rhel8 --config "$NODE/conf" status
    assert_line --partial "2 GPUs passed status"
    run -0 sed -n 's/.*calling init: //p' "$NODE"/loader.*
    assert_line "$GLIBC/libc.so.6"
    run -1 grep -vF -e "$GLIBC/" -e "$LD_LIBRARY_PATH/" <<<"$output"

    scenario 1:clock_events=0x40
    expect_only 2 "^GPU1 slowdown fail"
}

@test "status needs nothing that came after driver 525" {
    LD_LIBRARY_PATH+=/old
    scenario driver=525.60.13
    echo 525.60.13 >"$NODE/sys/module/nvidia/version"
    run -0 check status
    assert_equal "$(result driver)" "pass: version 525.60.13"
}

# CUDA's runtime gives the same error for a libcuda that is absent as for one that is too old.
@test "quick starts CUDA's runtime, and is undetermined when the driver will not do" {
    require_no_gpu
    LD_LIBRARY_PATH+=/old
    run -3 check quick
    assert_regex "$(result cuda 0)" "^undetermined: CUDA error 35: .*driver version is insufficient"
    run findings
    refute_line --regexp '^[^:]* (fail|warn) '
}

@test "it judges a recorded H100" {
    run -0 check judge "$ROOT/tests/recorded/h100-quick.json"
    assert_regex "$(result memory-pattern 0)" "^pass: no errors"
}

@test "it has machine code for every family from V100 on" {
    for arch in 70 75 80 86 89 90 100 103 120; do
        LD_LIBRARY_PATH='' run "$PORTABLE" doctor "$PORTABLE" --arch "sm_$arch"
        assert_output --partial "has machine code that runs on sm_$arch"
    done
}

# Drivers before 550 cannot unpack what nvcc's --compress-mode makes with Zstandard.
@test "none of its GPU code is compressed with Zstandard" {
    section .nv_fatbin >"$NODE/code"
    assert [ -s "$NODE/code" ]
    LC_ALL=C run -1 grep -qaP '\x28\xb5\x2f\xfd' "$NODE/code"
}

@test "it carries the licences of what is linked in" {
    run -0 section .licenses
    for licence in "$ROOT"/LICENSE "$ROOT"/licenses/{jansson,cuda-runtime}.txt; do
        assert [ -s "$licence" ]
        [[ $output == *"$(<"$licence")"* ]] || fail "it lacks $licence"
    done
}

@test "without libelf, doctor is undetermined and names the package" {
    mkdir "$NODE/lib" && : >"$NODE/lib/libelf.so.1"
    LD_LIBRARY_PATH+=:$NODE/lib
    for binary in "" "$PORTABLE"; do
        run -3 gpucheck doctor ${binary:+"$binary"}
        assert_output --partial elfutils-libelf
    done
    run -0 gpucheck status
}
