# shellcheck shell=bash disable=SC2034 # the tests use these
# Shared by gpulapack's Bats files.

LIB=$ROOT/lib
CHECK=$ROOT/build/tests/lapack/check
CLIENTS=$ROOT/tests/lapack/clients
SUITES=$ROOT/tests/lapack/debian-suites
OURS=(-I "$ROOT/include" -L "$LIB" "-Wl,-rpath,$LIB" -lgpulapack)
REAL_ROUTINES=(getrf getrs gesv getri potrf potrs posv potri geqrf orgqr ormqr gels syev syevd syevr sygv sygvd gesvd gesdd geev)

unset "${!GPULAPACK_@}" MKL_NUM_THREADS
export OPENBLAS_NUM_THREADS=1

# Prints the path of a file in a folder of Debian's alternatives, such as lapack/liblapack.a.
debian_file() {
    compgen -G "/usr/lib/*/$1"
}

require_debian_file() {
    debian_file "$1" >/dev/null || skip "this machine lacks Debian's $1"
}

use_reference_lapack() {
    require_debian_file lapack/liblapack.so.3
    LD_LIBRARY_PATH=$(debian_file lapack):$(debian_file blas)${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    export LD_LIBRARY_PATH
}

require_lapacke() {
    require_debian_file liblapacke.so.3
}

# Sets PYTHON.
require_scipy() {
    for PYTHON in python3 /usr/bin/python3; do
        ! "$PYTHON" -c 'import scipy.linalg' 2>/dev/null || return 0
    done
    skip "this machine has no SciPy"
}

# Prints a precision's routines, such as zheev.
routines_of() {
    printf '%s\n' "${REAL_ROUTINES[@]/#/$1}" | sed -E 's/^([cz])or/\1un/; s/^([cz])sy/\1he/'
}

assert_checks() {
    run timeout 300 "$CHECK" -q "$@"
    assert_success
    assert_output --regexp '^1\.\.[0-9]+ # 0 failed'
}
