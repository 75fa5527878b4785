#!/usr/bin/env bats
# gpulapack on a real GPU.

load ../common
load ../lapack/common

setup() {
    require_gpu
    [[ -f $LIB/libgpulapack-cuda.so ]] || skip "this toolkit has no cuSOLVER"
    require_lapacke
    cd "$BATS_TEST_TMPDIR" || return
}

@test "every routine and option, through every interface" {
    assert_checks square oblong shapes
}

@test "sizes on both sides of a staging tile" {
    assert_checks tiles
}

@test "large matrices: every routine at 2048, and the main ones at 8192" {
    # Making and checking the matrices takes the time, on one core.
    local precision routine
    for precision in s d c z; do echo "-p $precision -n 2048"; done >parts
    for routine in gesv getri posv potri geqrf gels syevd gesdd; do echo "-p d -n 8192 -r $routine"; done >>parts
    run -0 xargs -a parts -L 1 -P "$(nproc)" sh -c 'timeout 300 "$0" -q -1 -w fortran "$@" square' "$CHECK"
    assert_equal "$(grep -c '^1\.\.[0-9]* # 0 failed' <<<"$output")" 12
}

@test "NaN, infinity and extreme scales" {
    assert_checks not-finite scales
}

@test "singular, indefinite and low-rank matrices" {
    assert_checks singular ranks
    assert_checks -n 300 -w host ranks
}

@test "bad arguments, queries and empty problems" {
    assert_checks arguments empty
}

@test "64-bit integers" {
    require_debian_file liblapack64.so.3
    GPULAPACK_HOST=liblapack64.so.3 assert_checks -w fortran-64 square arguments
}

@test "threads, a fork, errno and floating-point traps" {
    assert_checks surroundings threads fork
}

@test "an exit while other threads are in calls" {
    # OpenBLAS frees its buffers at exit, under the calls that then reach it.
    use_reference_lapack
    assert_checks -p d exit
}

@test "the program's own CUDA state is left alone, and its resets do no harm" {
    assert_checks cuda-state
}

@test "a full GPU sends the call to the host, and is used again once it has room" {
    assert_checks -p s out-of-memory
}

@test "a rank beyond the number of GPUs shares one" {
    OMPI_COMM_WORLD_LOCAL_RANK=1001 assert_checks -r gesv -w fortran square
}

@test "a relative path to the library still finds its CUDA half after a chdir" {
    "${CC:-cc}" -o program "$CLIENTS/steps.c" "$CLIENTS/solve.c" -ldl -L "$LIB" -lgpulapack
    ln -s "$LIB" lib
    run env LD_LIBRARY_PATH="lib:${LD_LIBRARY_PATH:-}" GPULAPACK_GPU=always GPULAPACK_LOG=calls ./program / 200
    assert_success
    assert_line right
    assert_line --partial "dgesv 200 x 200: GPU"
}

@test "the Fortran module" {
    require_command gfortran
    gfortran -o program "$CLIENTS/explicit.f90" "${OURS[@]}"
    run ./program
    assert_success
    assert_line "found 1: 4.0"
}

@test "NumPy and SciPy, unchanged" {
    require_scipy
    run env LD_PRELOAD="$LIB/libgpulapack.so" GPULAPACK_GPU=always GPULAPACK_LOG=calls "$PYTHON" "$CLIENTS/arrays.py"
    assert_success
    assert_line right
    for routine in gesv geqrf orgqr potrf syevd syevr gesdd geev; do
        assert_line --partial "d$routine 200 x 200: GPU"
    done
}

@test "Debian's suites pass with the GPU forced, and every routine but geev ran there" {
    require_debian_file lapack/xlintstd
    use_reference_lapack
    export SUITE_PRELOAD=$LIB/libgpulapack.so GPULAPACK_GPU=always GPULAPACK_LOG=summary
    for precision in s d c z; do
        run "$SUITES" "$precision" lin sep svd sg ev
        assert_success
        for suite in lin sep svd sg ev; do
            assert_line --regexp "^$precision $suite: [1-9][0-9]+ passed, 0 failed, 0 errors, [0-9]+ error exits\$"
        done
        # The suite asks for left vectors of each matrix first, which keeps geev on the host.
        for routine in $(routines_of "$precision" | grep -v geev); do
            assert_line --regexp "^gpulapack: $routine +[1-9]"
        done
    done
}
