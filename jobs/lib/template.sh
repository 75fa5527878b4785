# shellcheck shell=bash
# What the job templates call: load_cuda and require_program.

source "${BASH_SOURCE[0]%/*}/load-cuda.sh"
source "$GPUKIT/jobs/lib/program.sh"

require_program() {
    local reason
    # srun also takes options here, and looks in the current folder.
    [[ $1 != -* ]] || return 0
    reason=$(PATH=$PATH:. why_not_run "$1") || return 0
    if [[ $1 != "$GPUKIT"/samples/* || -e $1 ]]; then
        echo "$reason"
    elif [[ -w $GPUKIT/samples ]]; then
        echo "${1##*/} is not built. On the login node, run: make -C ${GPUKIT@Q} samples"
    else
        echo "${1##*/} is not built. Name a program, or build a copy of the samples: see gpukit-copy."
    fi >&2
    return 1
}
