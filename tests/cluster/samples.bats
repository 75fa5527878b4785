#!/usr/bin/env bats
# Building the samples, and what they do before they need a GPU. tests/gpu has the rest.
# shellcheck disable=SC2016,SC2154 # scripts for another shell; `run` sets $stderr

load ../common
load toolkits

ALL_SAMPLES=(device_query vector_add saxpy transpose syr julia)

setup() {
    enter_fresh_copy
}

# Prints a variable of toolkit.mk. Further arguments go to make.
toolkit_variable() {
    printf 'include samples/toolkit.mk\nshow:\n\t@echo $(%s)\n' "$1" >show.mk
    bare_shell "make -f show.mk ${*:2}"
}

# Makes $SANDBOX/new/gcc, which claims to be GCC 99.
install_future_gcc() {
    mkdir "$SANDBOX/new"
    printf '#!/bin/sh\nexec %s -U__GNUC__ -D__GNUC__=99 "$@"\n' "$(type -P gcc)" >"$SANDBOX/new/gcc"
    chmod +x "$SANDBOX/new/gcc"
}

@test "a copied tree builds in parallel with no warning, and then has nothing to do" {
    cp -R samples "$SANDBOX/x"
    run bare_shell "cd $SANDBOX/x; make -j CUDA_ROOT=$TOOLKIT CFLAGS='-O2 -Wconversion -Wpedantic'"
    assert_success
    refute_output --partial warning
    for sample in "${ALL_SAMPLES[@]}"; do
        assert [ -x "$SANDBOX/x/$sample/$sample" ]
        bare_shell "make -q -C $SANDBOX/x/$sample CUDA_ROOT=$TOOLKIT CFLAGS='-O2 -Wconversion -Wpedantic'"
    done
}

@test "make in one sample's folder builds only that one, and clean undoes it" {
    find samples -type f | sort >before
    bare_shell 'cd samples/saxpy; make'
    assert [ -x samples/saxpy/saxpy ]
    assert [ ! -e samples/vector_add/vector_add ]
    bare_shell 'make clean-samples'
    assert_equal "$(find samples -type f | sort)" "$(cat before)"
}

@test "a new sample is a folder with a one-line Makefile" {
    mkdir samples/mine
    echo 'include ../sample.mk' >samples/mine/Makefile
    echo 'int main(void) { return 7; }' >samples/mine/main.c
    run bare_shell 'make -C samples mine; samples/mine/mine'
    assert_failure 7
}

@test "saxpy builds with gcc alone, and with nvcc" {
    run bare_shell 'make -C samples saxpy CC=gcc'
    assert_success
    assert_line --regexp '^gcc .*-std=c99'
    refute_output --partial nvcc
    run bare_shell "make -C samples saxpy CC=$TOOLKIT/bin/nvcc; samples/saxpy/saxpy --help"
    assert_success
    assert_line --regexp '/nvcc .* -o saxpy '
    assert_line 'Usage: saxpy [SIZE]'
}

@test "the run path has the toolkit's libraries and no stubs" {
    bare_shell 'make -C samples saxpy'
    run readelf -d samples/saxpy/saxpy
    assert_line --regexp "R(UN)?PATH.*$TOOLKIT/"
    refute_output --partial stubs
}

@test "a change of toolkit rebuilds every sample, whatever CPATH holds" {
    require_other_toolkit
    # The objects name their headers, which some assemblers would compress.
    bare_shell "make -j2 samples CUDA_ARCHS=80 CFLAGS='-g -gz=none'"
    run bare_shell "CPATH=$HEADERS PATH=$TOOLKIT/bin:\$PATH LOADEDMODULES=CUDA/$VERSION \
        make -j2 samples CUDA_ARCHS=80 CUDA_ROOT=$OTHER_TOOLKIT CFLAGS='-g -gz=none'"
    assert_success
    refute_output --partial warning
    for sample in "${ALL_SAMPLES[@]}"; do
        run grep -caF "$HEADERS" "samples/$sample/$sample.c.o"
        assert_output 0
        grep -qaF "$OTHER_TOOLKIT" "samples/$sample/$sample.c.o"
    done
    assert_equal "$(cat samples/.toolkit)" "CUDA_MODULE="$'\n'"CUDA_ROOT=$OTHER_TOOLKIT"
}

@test "loading a module for the same toolkit is recorded, and rebuilds nothing" {
    bare_shell 'make -C samples device_query'
    run bare_shell "PATH=$TOOLKIT/bin:\$PATH LOADEDMODULES=GCC/12:CUDA/$VERSION make -C samples device_query"
    refute_output --partial device_query.c
    grep -qx "CUDA_MODULE=CUDA/$VERSION" samples/.toolkit
}

@test "a changed header or CUDA_ARCHS rebuilds" {
    bare_shell 'make -C samples vector_add CUDA_ARCHS=80'
    touch samples/common/check.h
    run bare_shell 'make -n -C samples/vector_add CUDA_ARCHS=80'
    assert_line --partial '-o vector_add.c.o'
    bare_shell 'make -C samples vector_add CUDA_ARCHS=90'
    run grep -aoE -- '-arch sm_[0-9]+' samples/vector_add/vector_add
    assert_line -- '-arch sm_90'
    refute_line -- '-arch sm_80'
}

@test "every GPU that nvcc supports gets machine code that it can run" {
    local archs supported built
    archs=$(toolkit_variable CUDA_ARCHS)
    for supported in $("$TOOLKIT/bin/nvcc" --list-gpu-code | tr -dc '0-9\n'); do
        for built in $archs; do
            ((built / 10 != supported / 10 || built > supported)) || continue 2
        done
        fail "nothing in '$archs' runs on sm_$supported"
    done
    run toolkit_variable CUDA_GENCODE
    assert_equal "$(grep -o 'code=compute_[0-9]*' <<<"$output")" "code=compute_${archs##* }"
}

@test "the architectures come from the nvcc in use" {
    require_other_toolkit
    run toolkit_variable CUDA_ARCHS "CUDA_ROOT=$OTHER_TOOLKIT"
    assert_output '50 60 70 80 90 100 120'
}

@test "CUDA_ARCHS takes the usual spellings" {
    for archs in '90 80' 80,90 '8.0;9.0' 'sm_80 sm_90 80'; do
        run toolkit_variable CUDA_ARCHS "CUDA_ARCHS='$archs'"
        assert_output '80 90'
    done
}

@test "an unsupported architecture is refused with the supported ones" {
    run bare_shell 'make samples CUDA_ARCHS="80 20"'
    assert_failure
    assert_output --regexp 'cannot build for "20"\. It supports: .*80'
}

@test "the toolkit is found through a link to nvcc and through a wrapper" {
    install_toolkit "$SANDBOX/cuda"
    mkdir link wrapper
    ln -s "$SANDBOX/cuda/bin/nvcc" link/nvcc
    printf '#!/bin/sh\nexec %s "$@"\n' "$SANDBOX/cuda/bin/nvcc" >wrapper/nvcc
    chmod +x wrapper/nvcc
    for folder in link wrapper; do
        run bare_shell "PATH=$COPY/$folder:\$PATH samples/tools/find-cuda"
        assert_output --partial "$VERSION $SANDBOX/cuda "
    done
}

@test "CUDA_ROOT in the environment picks the toolkit, unless a module is loaded" {
    install_toolkit "$SANDBOX/cuda"
    run bare_shell "CUDA_ROOT=$SANDBOX/cuda PATH=$TOOLKIT/bin:\$PATH samples/tools/find-cuda"
    assert_output --partial "$VERSION $SANDBOX/cuda "
    run bare_shell "LOADEDMODULES=cuda/1 CUDA_ROOT=$SANDBOX/cuda PATH=$TOOLKIT/bin:\$PATH samples/tools/find-cuda"
    assert_output --partial "$VERSION $TOOLKIT "
}

@test "a CUDA_ROOT that is no toolkit is named" {
    run bare_shell 'make samples CUDA_ROOT=/no/such'
    assert_failure
    assert_output --partial '/no/such is not a CUDA toolkit'
    run bare_shell 'CUDA_ROOT=/no/such samples/tools/find-cuda'
    assert_line 'Ignoring CUDA_ROOT: /no/such is not a CUDA toolkit.'
}

@test "with no toolkit, make samples says what to do, and help and clean still work" {
    hide_all_toolkits
    run bare_shell 'make samples'
    assert_failure
    assert_output --partial 'No CUDA toolkit found. Run "ml CUDA"'
    run bare_shell 'make clean-samples help'
    assert_success
    assert_line --partial 'make samples'
}

@test "without cuBLAS saxpy and syr are skipped with the reason, unless asked for" {
    bare_shell 'make -C samples saxpy'
    install_toolkit "$SANDBOX/minimal" 'cublas*'
    run bare_shell "make -j2 samples CUDA_ARCHS=80 CUDA_ROOT=$SANDBOX/minimal"
    assert_success
    for sample in saxpy syr; do
        assert_line "$sample: skipped: the CUDA toolkit in $SANDBOX/minimal has no cublas_v2.h"
    done
    assert [ -x samples/vector_add/vector_add ]
    assert [ ! -e samples/saxpy/saxpy ]
    run bare_shell "make -C samples saxpy CUDA_ROOT=$SANDBOX/minimal"
    assert_failure
}

@test "a default compiler that is too new is replaced by one that works" {
    install_future_gcc
    run bare_shell "PATH=$SANDBOX/new:\$PATH make -C samples vector_add CUDA_ARCHS=80 CC=$(type -P gcc)"
    assert_success
    assert_line --regexp 'too new .* takes GCC [0-9]+ or older\. Using .*g\+\+.* instead'
    assert_line --regexp 'nvcc -ccbin [^ ]*g\+\+'
}

@test "a chosen compiler that is too new is refused, and the advice works" {
    install_future_gcc
    run bare_shell "make -C samples vector_add CUDA_ARCHS=80 CUDAHOSTCXX=$SANDBOX/new/gcc"
    assert_failure
    assert_output --partial 'too new'
    bare_shell "make -C samples vector_add CUDA_ARCHS=80 $(grep -o 'CUDAHOSTCXX=.*' <<<"$output")"
}

@test "a bad argument exits 64 and is quoted, GPU or not" {
    bare_shell 'make -j2 samples CUDA_ARCHS=80'
    for sample in vector_add saxpy transpose syr julia; do
        for size in 0 -1 '' ' 5' +5 12abc 1.5 1e6 0x10 18446744073709551616; do
            run -64 "samples/$sample/$sample" "$size"
            assert_output --partial "$sample: bad size '$size'"
        done
        run -64 "samples/$sample/$sample" 1 2 3
        assert_output --partial 'too many arguments'
    done
    for sample in vector_add saxpy syr; do
        run -64 "samples/$sample/$sample" 1 2
    done
    for sample in transpose syr julia; do
        run -64 "samples/$sample/$sample" $((2 ** 32))
        assert_output --partial "$((2 ** 32)) x $((2 ** 32)) is too large to count"
    done
    run -64 samples/transpose/transpose 5 0
    assert_output --partial "bad size '0'"
    run -0 samples/julia/julia --help
    assert_line 'Usage: julia [SIZE [PICTURE]]'
    run -64 samples/device_query/device_query 0
    assert_output --partial "unexpected argument '0'"
    run -0 samples/vector_add/vector_add --help
    assert_line --partial $((2048 * 2048))
}

@test "with no GPU each sample exits 3 with one line on stderr" {
    bare_shell 'make -j2 samples CUDA_ARCHS=80'
    for sample in "${ALL_SAMPLES[@]}"; do
        run -3 --separate-stderr bare_shell "CUDA_VISIBLE_DEVICES= samples/$sample/$sample"
        assert_output ''
        assert_equal "${#stderr_lines[@]}" 1
        assert_regex "$stderr" "^$sample: no (NVIDIA driver|GPU) .*--gpus=1"
    done
    assert [ ! -e julia.pgm ]
}

@test "julia's check accepts any fusing of multiplies and adds, yet pins most pixels to one value" {
    cc -O2 -ffp-contract=off -o rounding "$BATS_TEST_DIRNAME/julia_rounding.c" -lm
    run ./rounding
    assert_success
    assert_line --regexp '^fusing changes [1-9][0-9]+ pixels$'
    assert_line --regexp '^9[3-9]\.[0-9]% have one possible value$'
}

@test "make sycl with no SYCL compiler says what to do" {
    run bare_shell 'make -j2 sycl SYCLCXX=no-such-icpx'
    assert_failure
    assert_line --index 0 --partial 'No SYCL compiler: no-such-icpx was not found. Run "ml intel"'
}

@test "each cause of not starting has its own advice and exit code" {
    bare_shell "cc -o explain '$BATS_TEST_DIRNAME/explain_cuda_error.c' \
        $(toolkit_variable CUDA_CPPFLAGS) $(toolkit_variable CUDA_LDFLAGS) -lcudart"
    while read -r error driver code advice; do
        run "-$code" ./explain "$error" "$driver"
        assert_output --regexp "$advice"
    done <<END
35  0     3 no NVIDIA driver.*GPU node
35  11040 3 too old.*driver: CUDA 11\.4, program: CUDA $VERSION.*older CUDA module
222 11040 3 too old
100 12040 3 no GPU is visible.*--gpus=1
34  0     3 stub.*LD_LIBRARY_PATH
46  12040 1 busy
209 12040 1 CUDA_ARCHS
802 12040 1 Fabric Manager
803 12040 1 rebooted
700 12040 1 explain_cuda_error.c:[0-9]+: .*cudaErrorIllegalAddress
END
}

@test "clang compiles the host code, and nvcc keeps gcc" {
    bare_shell 'type -P clang' || skip "no clang"
    run bare_shell 'make -C samples vector_add CUDA_ARCHS=80 CC=clang; samples/vector_add/vector_add --help'
    assert_success
    assert_line --regexp '^clang .* vector_add.c$'
    refute_line --regexp 'warning|-ccbin [^ ]*clang'
}

@test "a C compiler that is not there is named" {
    run bare_shell 'make -C samples saxpy CC=no-such-cc'
    assert_failure
    assert_output --partial 'There is no C compiler "no-such-cc"'
}
