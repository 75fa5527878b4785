# shellcheck shell=bash
# Builds what the validation job needs and $GPUKIT lacks. Needs load-cuda.sh.

# Only a checkout can build gpucheck.
is_checkout() {
    [[ -x $GPUKIT/scripts/setup ]]
}

# The installed folder itself, not a copy of it.
is_installation() {
    # shellcheck disable=SC2154 # load-cuda.sh sets it
    [[ $GPUKIT -ef ${our_modules%/*} ]] && ! is_checkout
}

# Not solve: it tests gpulapack, which a node can do without.
sample_names() {
    local makefile
    for makefile in "$GPUKIT"/samples/*/Makefile; do
        [[ ! -f $makefile || $makefile == */solve/Makefile ]] || basename "${makefile%/*}"
    done
}

samples_are_built() {
    local name root
    read -r _ root _ < <("$GPUKIT/samples/tools/find-cuda")
    [[ $(built_with CUDA_ROOT) == "$root" ]] || return
    for name in $(sample_names); do
        [[ -x $GPUKIT/samples/$name/$name ]] || return
    done
}

# Sets gpucheck to the site's program, from PATH or a module, or else to ours.
# Fails if that one does not start here.
find_gpucheck() {
    if ! type -P gpucheck >/dev/null && module is-avail gpucheck 2>/dev/null; then
        module load gpucheck
    fi
    # shellcheck disable=SC2154 # load-cuda.sh sets it
    gpucheck=$(type -P gpucheck) || gpucheck=$our_gpucheck
    "$gpucheck" --version &>/dev/null
}

# build_advice COMMAND: what to do about a missing program. COMMAND is the remedy in a checkout.
build_advice() {
    if is_checkout; then
        echo "On the login node, run: cd ${GPUKIT@Q} && $1"
    elif find_gpucheck &>/dev/null; then
        echo "On the login node, run make in a copy of the samples (see gpukit-copy), and submit from there."
    else
        echo "$gpucheck does not start on this node. Load the gpucheck module, or ask for it to be installed here."
    fi
}

build_in() {
    MAKEFLAGS='' make --no-print-directory -j "$(nproc)" -C "$@"
}

# Jobs that start together take turns, and the later ones find nothing left to build.
build_missing() (
    local targets=()
    if [[ -w $GPUKIT/samples ]]; then
        exec 9>>"$GPUKIT/samples/.lock"
        flock 9 || echo "This file system has no locks: build before you submit several jobs."
    fi
    if ! is_checkout; then
        samples_are_built || build_in "$GPUKIT/samples"
        return
    fi
    samples_are_built || targets+=(samples)
    find_gpucheck || targets+=(gpucheck)
    ((${#targets[@]} == 0)) || build_in "$GPUKIT" "${targets[@]}"
)
