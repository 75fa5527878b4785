# shellcheck shell=bash
# What the tests of installing share. setup_suite.bash sets SITE, SOURCE, INSTALLED and TOOLKIT.

source "${BASH_SOURCE[0]%/*}/../common.bash"

require_installation() {
    [[ ${TOOLKIT:-} ]] || skip "no CUDA toolkit on this machine"
    WORK=$(as_user mktemp -d "$SITE/work.XXXXXX")
    cd "$WORK" || return
}

# With no more environment than sudo leaves.
bare() {
    env -i HOME="$SITE/home" PATH="/usr/bin:/bin:$ROOT/.deps/env/bin" LANG=C "$@"
}

as_user() {
    local drop=()
    ((EUID != 0)) || drop=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
    bare "${drop[@]}" "$@"
}

# As a user who has chosen a toolkit and flags.
as_builder() {
    as_user env CUDA_ROOT="$TOOLKIT" CUDA_ARCHS=90 CFLAGS='-O0 -g' "$@"
}

# lend_deps SOURCE: in place of a `make setup` there. An ordinary user may be unable to read ROOT.
lend_deps() {
    as_user mkdir -p "$1/.deps/include"
    [[ ! -d $ROOT/.deps/include ]] || cp -R "$ROOT/.deps/include" "$1/.deps"
    [[ ! -f $ROOT/.deps/env/include/jansson.h ]] || ln -s "$ROOT/.deps/env" "$1/.deps"
}

# in_source MAKE_ARGUMENT...
in_source() {
    as_builder make --no-print-directory -C "$SOURCE" "$@"
}

# module_shell TREE SCRIPT: as the user, with Lmod and only that tree.
module_shell() {
    as_user bash -ec "source '$LMOD_INIT'; export LMOD_PAGER=cat MODULEPATH='$1'; $2"
}

# Sets SLURM_PATH, for the installed private-slurm.
require_slurm() {
    SLURM_PATH=/usr/bin:/bin
    [[ -d $ROOT/.deps/slurm ]] || return 0
    as_user test -x "$ROOT/.deps/slurm" || skip "only root can read .deps"
    SLURM_PATH=$ROOT/.deps/slurm/bin:$ROOT/.deps/slurm/sbin:$SLURM_PATH
}

# submit SBATCH_ARGUMENT...: prints the job's output. With no module, and no gpucheck on PATH.
submit() {
    as_user env PATH="$SLURM_PATH" CUDA_ROOT="$TOOLKIT" CUDA_ARCHS=90 timeout 300 \
        "$INSTALLED/bin/private-slurm" --stand-ins 2 sbatch --quiet --wait --output="$WORK/job.out" "$@"
    local status=$?
    cat "$WORK/job.out"
    return $status
}

# state_of FOLDER: changes if anything in it is written.
state_of() {
    find "$1" -printf '%P %y %m %U %s %C@\n' | sort
}

# refute_mention FOLDER TEXT: in no file and no link.
refute_mention() {
    run -1 grep -rlF "$2" "$1"
    run -0 find "$1" -type l -lname "*$2*"
    refute_output
}
