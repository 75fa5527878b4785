# shellcheck shell=bash
# Loaded by every Bats file, with `load ../common`.

bats_require_minimum_version 1.5.0

ROOT=$(cd "${BASH_SOURCE[0]%/*}/.." && pwd -P)
source "$ROOT/jobs/lib/find-lmod.sh"
source "$ROOT/scripts/lib/gpu-devices.sh"

LMOD_INIT=$(find_lmod "$ROOT" || echo /usr/share/lmod/lmod)/init/bash
export ROOT LMOD_INIT

# So that `bats FILE` finds what set-up fetched, as `make test` does.
[[ ! -d $ROOT/.deps/env/bin ]] || PATH=$ROOT/.deps/env/bin:$PATH
BATS_LIB_PATH=${BATS_LIB_PATH:+$BATS_LIB_PATH:}/usr/lib/bats:$ROOT/.deps/env/lib/bats
bats_load_library bats-support
bats_load_library bats-assert

# A make that a test starts is not part of the make that started the tests.
unset MAKEFLAGS MFLAGS MAKELEVEL

require_command() {
    command -v "$1" >/dev/null || skip "this machine has no $1"
}

require_root() {
    ((EUID == 0)) || skip "it takes root"
}

require_gpu() {
    gpu_devices >/dev/null || skip "no NVIDIA GPU on this machine"
}

require_cuda_root() {
    local toolkit
    toolkit=$("$ROOT/samples/tools/find-cuda") || skip "no CUDA toolkit on this machine"
    CUDA_ROOT=$(cut -d ' ' -f 2 <<<"$toolkit")
    export CUDA_ROOT
}

require_no_gpu() {
    ! gpu_devices >/dev/null || skip "this machine has a GPU"
}
