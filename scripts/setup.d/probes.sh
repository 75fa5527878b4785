# shellcheck shell=bash
# The probes that needs.txt names. They try each thing, since it may not come from a package.

source "$GPUKIT/scripts/private-slurm/daemons.sh"

has_commands() {
    local name
    for name; do
        "$name" --version || return
    done
}

# has_library HEADER LIBRARY
has_library() {
    # cmocka.h needs these before it.
    printf '#include <%s>\n' stdarg.h stddef.h stdint.h setjmp.h "$1" |
        cat - <(echo 'int main(void) { return 0; }') |
        "${CC:-cc}" -x c - -o "$SCRATCH/probe" -isystem "$GPUKIT/.deps/env/include" \
            -L "$GPUKIT/.deps/env/lib" "-l$2"
}

has_toolkit() {
    "$GPUKIT/samples/tools/find-cuda"
}

has_second_toolkit() {
    "$GPUKIT/samples/tools/find-cuda" "$GPUKIT/.deps/cuda-12.9"
}

has_second_cusolver() {
    ls "$GPUKIT"/.deps/cuda-12.9/targets/*/{include/cusolverDn.h,lib/stubs/libcuda.so}
}

has_cuda_13() {
    [[ $(has_toolkit) == 13.* ]] || "$GPUKIT/samples/tools/find-cuda" "$GPUKIT/.deps/cuda-13"
}

has_arm64_libraries() {
    ls "$GPUKIT"/.deps/arm64/lib/{libjansson.a,libcmocka.so,libelf.so.1}
}

has_oneapi() {
    local prefix=$GPUKIT/.deps/intel
    has_commands "$prefix/bin/icx" &&
        [[ -f $prefix/include/mkl.h && -f $prefix/lib/intel-ocl-cpu/libintelocl.so ]]
}

has_nvml_header() {
    local word
    for word in include=/usr/include "include=$GPUKIT/.deps/include" $(has_toolkit); do
        [[ $word == include=* && -s ${word#*=}/nvml.h ]] && return
    done
    return 1
}

has_fetched_nvml_header() {
    [[ -s $GPUKIT/.deps/include/nvml.h ]]
}

has_rhel8_toolchain() {
    has_commands "$GPUKIT"/.deps/rhel8/bin/{gcc,g++}
}

has_rhel8_shell() {
    has_commands "$GPUKIT"/.deps/rhel8-shell/bin/{make,bash}
}

has_archive() {
    [[ -f $("${CC:-cc}" "-print-file-name=lib$1.a") ]]
}

has_lmod() {
    (start_lmod && module --version)
}

has_slurm() {
    (select_slurm "$GPUKIT")
}

# The tests load libraries by name, which came with 1.6, and ask for a version, which came with 1.7.
has_bats() {
    [[ $(bats --version) =~ ([0-9]+)\.([0-9]+) ]] && ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 107))
}

has_bats_libraries() {
    local folders folder
    IFS=: read -ra folders <<<"${BATS_LIB_PATH:-}"
    for folder in "${folders[@]}" /usr/lib/bats "$GPUKIT/.deps/env/lib/bats"; do
        [[ -f $folder/bats-assert/load.bash && -f $folder/bats-support/load.bash ]] && return
    done
    return 1
}

has_lapack_suites() {
    ls /usr/lib/*/{lapack/xlintstd,lapack/liblapack.a,blas/libblas.so.3,liblapacke.so.3,liblapack64.so.3}
}

has_scipy() {
    python3 -c 'import scipy.linalg' || /usr/bin/python3 -c 'import scipy.linalg'
}
