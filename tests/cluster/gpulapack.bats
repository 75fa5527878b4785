#!/usr/bin/env bats
# gpulapack without a GPU: how it finds the host's LAPACK, what it says, and that the host's answers
# come through unchanged.

load ../common
load ../lapack/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export CUDA_VISIBLE_DEVICES=''
}

# program FLAG...: builds ./program, which solves a system for each argument.
program() {
    "${CC:-cc}" -o program "$CLIENTS/steps.c" "$CLIENTS/solve.c" -ldl "$@"
}

# host NAME FLAG...: builds libNAME.so, a LAPACK that prints NAME.
host() {
    "${CC:-cc}" -shared -fPIC -o "lib$1.so" "-DLABEL=\"$1\"" "$CLIENTS/host.c" "${@:2}"
}

# module NAME FLAG...: builds NAME.so, which has a host of its own, and ./loader.
module() {
    host "$@"
    "${CC:-cc}" -shared -fPIC -o "$1.so" "$CLIENTS/solve.c" "$PWD/lib$1.so" "${@:2}"
    "${CC:-cc}" -o loader "$CLIENTS/steps.c" -ldl
}

linked_to_stand_in() {
    host own "$@"
    program "$@" "${OURS[@]}" -Wl,--no-as-needed "$PWD/libown.so"
}

preloaded() {
    GPULAPACK_LOG=calls LD_PRELOAD=$LIB/libgpulapack.so "$@"
}

# The lines of output that are not gpulapack's, on one line.
assert_said() {
    assert_equal "$(grep -v '^gpulapack:' <<<"$output" | xargs)" "$1"
}

# ---- Finding the host

@test "-lgpulapack -llapack keeps that LAPACK, under a linker that drops what is unneeded" {
    require_debian_file liblapack.so
    program -Wl,--as-needed "${OURS[@]}" -llapack
    run -0 readelf -d program
    assert_output --partial liblapack.so
    GPULAPACK_LOG=calls run -0 ./program 3 200
    assert_said "right right"
    assert_line --partial "dgesv 200 x 200: host"
}

@test "so a LAPACK with 64-bit integers under the plain names is not swapped for another" {
    require_debian_file liblapack64.so.3
    program -DINTEGER=int64_t -Wl,--as-needed "${OURS[@]}" -l:liblapack64.so.3
    run -0 ./program 3 200
    assert_said "right right"
}

@test "nor is a static one, which is refused" {
    echo 'long iladiag_(void) { return -1; }' | "${CC:-cc}" -c -x c -o iladiag.o -
    ar rcs libwide.a iladiag.o
    program -DINTEGER=int64_t "${OURS[@]}" libwide.a
    run -127 ./program 3
    assert_output --regexp "64-bit integers, and is static.*GPULAPACK_HOST"
}

@test "syevr's bounds are not read where LAPACK does not read them" {
    require_debian_file liblapack.so
    "${CC:-cc}" -o program "$CLIENTS/bounds.c" "${OURS[@]}" -llapack
    GPULAPACK_GPU=always run -0 ./program
    assert_output "found 2: 1 3"
}

@test "a program linked with no LAPACK gets the system's" {
    require_debian_file liblapack.so.3
    program "${OURS[@]}"
    GPULAPACK_LOG=calls run -0 ./program 3 200
    assert_said "right right"
    assert_line --partial "dgesv 200 x 200: host"
}

@test "a static LAPACK after it gives way to the system's shared one" {
    require_debian_file lapack/liblapack.a
    program "${OURS[@]}" "$(debian_file lapack/liblapack.a)"
    GPULAPACK_LOG=calls run -0 ./program 200
    assert_said right
    assert_line --partial "dgesv 200 x 200: host"
}

@test "a static LAPACK before it keeps its calls" {
    program "$CLIENTS/host.c"
    run -0 preloaded ./program 200
    assert_output $'stand-in\nright'
}

@test "pkg-config's flags keep the program's own LAPACK" {
    require_command pkg-config
    host own
    read -ra flags <<<"$(PKG_CONFIG_PATH=$LIB/pkgconfig pkg-config --cflags --libs gpulapack)"
    program -Wl,--as-needed "${flags[@]}" "$PWD/libown.so"
    LD_LIBRARY_PATH=$LIB GPULAPACK_LOG=calls run -0 ./program 3
    assert_said "own right"
    assert_line --partial "dgesv 3 x 3: host"
}

@test "with no host LAPACK, the message says how to name one" {
    program -DGESV=scipy_dgesv_ "${OURS[@]}"
    run -127 ./program 3
    assert_output --regexp '^gpulapack: found no host LAPACK with scipy_dgesv_\. .*GPULAPACK_HOST=.*--no-as-needed'
}

@test "GPULAPACK_HOST names the host, also by a relative path after a chdir" {
    host named
    program "${OURS[@]}"
    GPULAPACK_HOST=./libnamed.so run -0 ./program / 3
    assert_said "named right"
}

@test "GPULAPACK_HOST does not replace a LAPACK that the program has" {
    host named
    linked_to_stand_in
    GPULAPACK_HOST=./libnamed.so run -0 ./program 3
    assert_said "own right"
}

@test "a GPULAPACK_HOST that cannot be loaded is an error" {
    program "${OURS[@]}"
    GPULAPACK_HOST=/absent/liblapack.so run -127 ./program 3
    assert_output --partial "/absent/liblapack.so: cannot open"
}

@test "the 64-bit names and those of the wheels are caught" {
    for name in dgesv_64_:64 dgesv_64:64 scipy_dgesv_64_:64 scipy_dgesv_:32; do
        linked_to_stand_in "-DGESV=${name%:*}" "-DINTEGER=int${name#*:}_t"
        GPULAPACK_LOG=calls run -0 ./program 200
        assert_said "own right"
        assert_line --partial "dgesv 200 x 200: host"
    done
}

@test "an ILP64 host under the plain names gives right answers" {
    require_debian_file liblapack64.so.3
    GPULAPACK_HOST=liblapack64.so.3 assert_checks -H -w fortran-64 square arguments
}

@test "each privately loaded module keeps its own LAPACK" {
    module narrow
    module wide -DINTEGER=int64_t
    module wheel -DGESV=scipy_dgesv_64_ -DINTEGER=int64_t
    run -0 preloaded ./loader ./narrow.so 5 ./wide.so 6 ./wheel.so 7 ./narrow.so 8
    assert_said "narrow right wide right wheel right narrow right"
    assert_line --regexp '^gpulapack: dgesv +0 +0.000 +4 '
}

@test "a caller with no LAPACK of its own gets the process's, unless there are two widths" {
    module narrow
    module wide -DINTEGER=int64_t
    "${CC:-cc}" -shared -fPIC -o bare.so "$CLIENTS/solve.c"
    run -0 preloaded ./loader ./narrow.so ./bare.so 5
    assert_said "narrow right"
    run -127 preloaded ./loader ./wide.so ./narrow.so ./bare.so 5
    assert_output --partial "one with 32-bit and one with 64-bit integers"
}

@test "NumPy and SciPy are caught, and give right answers" {
    require_scipy
    GPULAPACK_GPU=always run -0 preloaded "$PYTHON" "$CLIENTS/arrays.py"
    assert_said right
    for routine in gesv geqrf orgqr potrf syevd syevr gesdd geev; do
        assert_line --partial "d$routine 200 x 200: host"
    done
}

# ---- Decisions and the log

@test "CUDA is looked for only when a call is to go to the GPU" {
    linked_to_stand_in
    LD_DEBUG=libs run -0 ./program 2 127 200
    refute_output --regexp 'libcuda|libgpulapack-cuda|libcusolver'
    LD_DEBUG=libs GPULAPACK_GPU=never run -0 ./program 5000
    refute_output --partial libcuda
    LD_DEBUG=libs GPULAPACK_GPU=always run -0 ./program 2
    assert_output --partial libcuda.so.1
}

@test "with no GPU a forced call runs on the host, and says why only if asked" {
    linked_to_stand_in
    GPULAPACK_GPU=always run -0 ./program 200
    assert_output $'own\nright'
    GPULAPACK_GPU=always GPULAPACK_LOG=calls run -0 ./program 200
    assert_line --regexp '^gpulapack: dgesv 200 x 200: host, [0-9.]+ ms: no (NVIDIA driver|GPU)'
}

@test "the log gives each reason for staying on the host" {
    linked_to_stand_in
    export GPULAPACK_LOG=calls
    run -0 ./program 5 128
    assert_line --regexp '5 x 5: host, .*: it is small$'
    assert_line --regexp '128 x 128: host, .*: (the host is as fast|the gain would not yet pay)'
    GPULAPACK_GPU=NEVER run -0 ./program 200
    assert_line --regexp '200 x 200: host, .*: GPULAPACK_GPU=never$'
    GPULAPACK_THRESHOLD=10 run -0 ./program 9 10
    assert_line --regexp '9 x 9: host, .*: it is under GPULAPACK_THRESHOLD$'
    assert_line --regexp '10 x 10: host, .*: no (NVIDIA driver|GPU)'
}

@test "syev's vectors are worth starting CUDA for, unless the host is MKL, which has threads for them" {
    export OMP_NUM_THREADS=64
    unset OPENBLAS_NUM_THREADS
    "${CC:-cc}" -shared -fPIC -DHOST -o libown.so "$CLIENTS/syev.c"
    "${CC:-cc}" -o program "$CLIENTS/syev.c" "${OURS[@]}" -Wl,--no-as-needed "$PWD/libown.so"
    GPULAPACK_LOG=calls run -0 ./program
    assert_line --regexp 'dsyev 1500 x 1500: host, .*: no (NVIDIA driver|GPU)'
    "${CC:-cc}" -shared -fPIC -DHOST -Wl,--defsym,MKL_Get_Max_Threads=dsyev_ -o libown.so "$CLIENTS/syev.c"
    GPULAPACK_LOG=calls run -0 ./program
    assert_line --regexp 'dsyev 1500 x 1500: host, .*: the host is as fast'
}

assert_not_worth_starting() {
    assert_line --regexp "$1 x $1: host, .*: the gain would not yet pay"
}

@test "a call that was far slower than its forecast counts towards starting CUDA, but not in a child" {
    linked_to_stand_in -DSLOW_ORDER=1500 -DSLOW_MS=1200
    GPULAPACK_LOG=calls run -0 ./program 1000
    assert_not_worth_starting 1000
    GPULAPACK_LOG=calls run -0 ./program 1500 1000
    assert_line --regexp '1000 x 1000: host, .*: no (NVIDIA driver|GPU)'
    GPULAPACK_LOG=calls run -0 ./program 1500 fork 1000
    assert_not_worth_starting 1000
}

@test "a stall in a small call does not start CUDA" {
    linked_to_stand_in -DSLOW_ORDER=200 -DSLOW_MS=1200
    GPULAPACK_LOG=calls run -0 ./program 200 1000
    assert_not_worth_starting 1000
}

@test "time that threads spend side by side counts once towards starting CUDA" {
    host own -DSLOW_ORDER=1000 -DSLOW_MS=200
    "${CC:-cc}" -pthread -o program "$CLIENTS/crowd.c" "$CLIENTS/solve.c" "${OURS[@]}" -Wl,--no-as-needed "$PWD/libown.so"
    GPULAPACK_LOG=calls run -0 ./program 1000 800
    assert_not_worth_starting 800
}

@test "the summary counts the calls that were not small, and is silent if there were none" {
    linked_to_stand_in
    GPULAPACK_LOG=summary run -0 ./program 200 3 201
    assert_line --regexp '^gpulapack: routine +on GPU +seconds +on host +seconds +why the host$'
    assert_line --regexp '^gpulapack: dgesv +0 +0.000 +2 +[0-9.]+  the '
    assert_line "gpulapack: no call ran on a GPU$([[ -e /dev/nvidiactl ]] || echo "; this machine shows none")"
    refute_output --partial "200 x 200"
    GPULAPACK_LOG=summary run -0 ./program 3
    assert_output $'own\nright'
}

@test "a call that the host makes for itself is not logged again" {
    require_debian_file lapack/liblapack.so.3
    program "${OURS[@]}"
    GPULAPACK_HOST=$(debian_file lapack/liblapack.so.3) GPULAPACK_LOG=calls run -0 ./program 200
    assert_line --partial "dgesv 200 x 200"
    refute_output --partial dgetrf
}

@test "a bad value of a variable is reported, and the program goes on" {
    linked_to_stand_in
    GPULAPACK_GPU=yes GPULAPACK_LOG=1 GPULAPACK_THRESHOLD=-5 run -0 ./program 3
    assert_line "gpulapack: GPULAPACK_GPU must be auto, always or never; using auto"
    assert_line "gpulapack: GPULAPACK_LOG must be off, summary or calls; using off"
    assert_line "gpulapack: GPULAPACK_THRESHOLD must be a whole number; ignoring it"
    assert_said "own right"
    GPULAPACK_GPU='' GPULAPACK_LOG='' GPULAPACK_THRESHOLD='' GPULAPACK_HOST='' run -0 ./program 3
    assert_output $'own\nright'
}

# ---- The explicit interfaces, and the library itself

@test "the header serves C and C++" {
    for compiler in "${CC:-cc} -std=c99 -x c" "${CXX:-c++} -std=c++11 -x c++"; do
        $compiler -Wall -Wextra -pedantic -Werror -o program "$CLIENTS/explicit.c" "${OURS[@]}"
        run -0 ./program
        assert_line --index 0 "1 zgesv: lda has an illegal value"
        assert_line --index 1 "1 dpotrf: uplo has an illegal value"
        assert_line --index 2 --regexp '^5 x=4 zgesv: no (NVIDIA driver|GPU)'
    done
}

@test "the Fortran module passes its arguments as C expects" {
    require_command gfortran
    gfortran -std=f2008 -Wall -Werror -o program "$CLIENTS/explicit.f90" "${OURS[@]}"
    run -0 ./program
    assert_line --index 0 "1 ssyevr: vu has an illegal value"
    assert_line --index 1 "1 dpotrf: lda has an illegal value"
    assert_line --index 2 --regexp '^5 ssyevr: no (NVIDIA driver|GPU)'
}

@test "the library exports every name and no other, and needs neither CUDA nor LAPACK" {
    for name in $(routines_of s && routines_of d && routines_of c && routines_of z); do
        printf '%s\n' "$name"{_,_64_,_64} "scipy_$name"{_,_64_} "LAPACKE_$name"{,_work}{,_64,64_} gpulapack_{,device_}"$name"
    done >expected
    printf '%s\n' gpulapack_{message,copy_message,info} >>expected
    nm -D --defined-only "$LIB/libgpulapack.so" | awk '{ print $3 }' | sort | diff - <(sort expected)
    run -0 readelf -d "$LIB/libgpulapack.so"
    refute_line --regexp 'NEEDED.*(libcu|liblapack|blas)'
}

# ---- The contract, through the fallback

@test "every routine and option gives right answers" {
    require_lapacke
    assert_checks -H square oblong shapes ranks
}

@test "bad arguments, queries, and empty or doubtful matrices get the host's very answer" {
    require_lapacke
    assert_checks -H arguments empty singular not-finite scales
}

@test "threads, a fork, errno and floating-point traps" {
    require_lapacke
    assert_checks -H surroundings threads fork
}

@test "the checks fail where a call that must run on the GPU does not" {
    require_lapacke
    run -1 "$CHECK" -p d -w fortran -r getrf square
    assert_line --regexp '^not ok 1 - dgetrf fortran .* it must run on the GPU'
}

@test "the checks fail on a wrong answer" {
    host diagonal
    GPULAPACK_HOST=./libdiagonal.so run -1 "$CHECK" -H1 -p d -w fortran -r gesv square
    assert_line --regexp '^not ok 1 - dgesv fortran .* A X - B has ratio'
}

assert_suites_match_host() {
    require_debian_file lapack/xlintstd
    use_reference_lapack
    "$SUITES" "$1" lin sep svd sg ev >host &
    SUITE_PRELOAD=$LIB/libgpulapack.so GPULAPACK_GPU=always GPULAPACK_LOG=summary \
        "$SUITES" "$1" lin sep svd sg ev >ours 2>log
    wait $!
    diff host ours
    run -0 grep -cE ': [0-9]{3,} passed, .* error exits$' ours
    assert_output 5
    grep -E ' lin: .* [1-9][0-9]+ error exits$' ours
    for routine in $(routines_of "$1"); do
        grep -E "^gpulapack: $routine +0 +0.000 +[1-9]" log
    done
}

@test "Debian's suites do as well as on the host alone: s" {
    assert_suites_match_host s
}

@test "Debian's suites do as well as on the host alone: d" {
    assert_suites_match_host d
}

@test "Debian's suites do as well as on the host alone: c" {
    assert_suites_match_host c
}

@test "Debian's suites do as well as on the host alone: z" {
    assert_suites_match_host z
}

@test "the totals of Debian's suites show failures, and a suite that dies" {
    require_debian_file lapack/xlintstd
    run -0 "$SUITES" --brief --threshold 0.01 d lin sep svd sg ev
    for suite in lin sep svd sg ev; do
        assert_line --regexp "^d $suite: [0-9]+ passed, [1-9][0-9]+ failed"
    done
    cp "$(debian_file lapack/dtest.in)" .
    printf '#!/bin/sh\ncat\nexit 1\n' >xlintstd
    chmod +x xlintstd
    SUITE_FOLDER=. run -0 "$SUITES" d lin
    assert_line --regexp '^d lin: 0 passed, .*UNFINISHED$'
}
