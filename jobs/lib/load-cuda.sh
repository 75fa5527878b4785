# shellcheck shell=bash
# Loads a CUDA module in a job. Sourcing this file sets GPUKIT to the folder that holds jobs/ and
# samples/: a checkout, an installation's share/gpukit, or a user's copy of that.

GPUKIT=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd -P)
source "$GPUKIT/jobs/lib/find-lmod.sh"

# `make install` points these at the installation, so that a copy of the jobs finds it.
# shellcheck disable=SC2034 # build-missing.sh uses our_gpucheck
our_modules=$GPUKIT/modulefiles our_gpucheck=$GPUKIT/bin/gpucheck

# built_with NAME: prints CUDA_MODULE or CUDA_ROOT as they were when the samples were built.
built_with() {
    [[ ! -r $GPUKIT/samples/.toolkit ]] || sed -n "s/^$1=//p" "$GPUKIT/samples/.toolkit"
}

start_lmod() {
    local lmod
    if lmod=$(find_lmod "$GPUKIT"); then
        # shellcheck source=/dev/null
        source "$lmod/init/bash"
    elif ! declare -F module >/dev/null; then
        echo "Lmod was not found. Set LMOD_PKG to its folder, or run 'make setup'." >&2
        return 1
    fi
}

loaded_cuda_module() {
    [[ :${LOADEDMODULES:-} =~ :((CUDA|cuda)/[^:]*) ]] && echo "${BASH_REMATCH[1]}"
}

# Prints the name of the CUDA module on MODULEPATH. Spack spells it in lower case.
cuda_module_name() {
    local name
    for name in CUDA cuda; do
        module is-avail $name && echo $name && return
    done
    return 1
}

# Prints the module for samples that were built with none loaded, or not built yet.
closest_cuda_module() {
    local name version root
    name=$(cuda_module_name) || name=CUDA
    root=$(built_with CUDA_ROOT)
    if [[ -z $root ]]; then
        loaded_cuda_module || echo "$name"
    elif read -r version _ < <("$GPUKIT/samples/tools/find-cuda" "$root") &&
        module is-avail "$name/$version"; then
        echo "$name/$version"
    else
        echo "$name"
    fi
}

use_toolkit_without_module() {
    local root folders folder
    if ! read -r _ root folders < <("$GPUKIT/samples/tools/find-cuda" "$(built_with CUDA_ROOT)"); then
        echo "$(uname -n) has no CUDA module, and no CUDA toolkit$(built_with CUDA_ROOT | sed 's/^/ in /')." \
            "On the login node, load a CUDA module or set CUDA_ROOT, then run 'make samples'." >&2
        return 1
    fi
    export CUDA_ROOT=$root PATH=$root/bin:$PATH
    for folder in $folders; do
        [[ $folder != lib=* ]] || export LD_LIBRARY_PATH=${folder#*=}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    done
}

# Loads the CUDA module that the samples were built with. Ours is used only where the site has none,
# and an installation has ours only on request.
load_cuda() {
    local wanted root
    if [[ ! -d $our_modules/CUDA ]] && ! { start_lmod 2>/dev/null && cuda_module_name >/dev/null; }; then
        use_toolkit_without_module
        return
    fi
    start_lmod || return
    cuda_module_name >/dev/null || module use "$our_modules"
    wanted=$(built_with CUDA_MODULE)
    [[ -n $wanted ]] || wanted=$(closest_cuda_module)

    # CUDA/auto takes the toolkit that CUDA_ROOT names.
    root=$(built_with CUDA_ROOT)
    [[ ! -d $root ]] || loaded_cuda_module >/dev/null || export CUDA_ROOT=$root

    if ! module load "$wanted"; then
        echo "The module $wanted does not load on $(uname -n)." \
            "On the login node, load a CUDA module that does, then run 'make samples'." >&2
        return 1
    fi
}
