# shellcheck shell=bash
# A stand-in node for gpucheck: the stand-in NVML, and folders for sysfs, /proc, /dev and the log.

GPUCHECK=$ROOT/bin/gpucheck

pci_of() {
    printf '0000:%02x:00.0' $((0x1a + 0x10 * $1))
}

uuid_of() {
    printf 'GPU-a%07x-1111-2222-3333-444444444444' "$1"
}

# add_bus_gpu INDEX [DRIVER]
add_bus_gpu() {
    local pci folder
    pci=$(pci_of "$1")
    folder=$NODE/sys/bus/pci/devices/$pci
    mkdir -p "$folder" "$NODE/proc/driver/nvidia/gpus/$pci"
    echo 0x10de >"$folder/vendor"
    echo 0x2330 >"$folder/device"
    echo 0x030200 >"$folder/class"
    ln -sfn "../../drivers/${2:-nvidia}" "$folder/driver"
    printf 'GPU UUID: \t %s\nDevice Minor: \t %d\n' "$(uuid_of "$1")" "$1" \
        >"$NODE/proc/driver/nvidia/gpus/$pci/information"
    : >"$NODE/dev/nvidia$1"
}

# make_node [GPUS]: healthy, and up for ten hours.
make_node() {
    GPUS=${1:-8}
    NODE=$BATS_TEST_TMPDIR/node
    REPORT=$NODE/report.json
    rm -rf "$NODE"
    mkdir -p "$NODE"/{sys/module/nvidia,sys/bus/pci/devices,proc/sys/kernel/random,dev,state}
    echo 580.95.05 >"$NODE/sys/module/nvidia/version"
    echo "36000.12 99.5" >"$NODE/proc/uptime"
    echo 0b5e55ed-1111-2222-3333-444444444444 >"$NODE/proc/sys/kernel/random/boot_id"
    echo "[    9.871530] NVRM: loading NVIDIA UNIX Open Kernel Module" >"$NODE/kernel.log"
    : >"$NODE/dev/nvidiactl"
    for ((gpu = 0; gpu < GPUS; gpu++)); do add_bus_gpu "$gpu"; done
    printf '%s\n' "[paths]" "sysfs = $NODE/sys" "procfs = $NODE/proc" "devices = $NODE/dev" \
        "kernel_log = $NODE/kernel.log" "state = $NODE/state" >"$NODE/conf"
    export LD_LIBRARY_PATH=$ROOT/build/tests/fakes FAKE_NVML="gpus=$GPUS"
    unset "${!SLURM_@}" CUDA_VISIBLE_DEVICES CUDA_DEVICE_ORDER NVIDIA_VISIBLE_DEVICES
}

# From here on, the workers that would load a GPU replay a recording.
replay_loads() {
    GPUCHECK=$ROOT/build/tests/fakes/gpucheck
    export FAKE_RECORDING=$ROOT/tests/recorded/h100-accept.json
}

# Enters a built checkout, with sources and objects of its own.
copy_checkout() {
    local entry
    mkdir "$BATS_TEST_TMPDIR/checkout" && cd "$BATS_TEST_TMPDIR/checkout" || return
    for entry in "$ROOT"/* "$ROOT/.deps"; do
        [[ ${entry##*/} =~ ^(src|build|bin)$ ]] || ln -s "$entry" .
    done
    mkdir bin build
    cp -a "$ROOT/src" .
    cp -a "$ROOT"/build/{src,commands} build
}

# The kernels stay as they were built, whatever the flags were then.
use_changed_checkout() {
    make -j2 --assume-old=build/commands bin/gpucheck >/dev/null
    GPUCHECK=$PWD/bin/gpucheck
}

# gpucheck leaves out a call that its nvml.h lacks, and Debian 12's is of CUDA 11.8.
require_nvml_call() {
    grep -qaw "$1" "$GPUCHECK" || skip "this nvml.h lacks $1"
}

# scenario WORD...: see tests/fakes/nvml_scenario.h.
scenario() {
    FAKE_NVML="gpus=$GPUS $*"
}

# configure LINE...: adds to the node's configuration file.
configure() {
    printf '%s\n' "$@" >>"$NODE/conf"
}

gpucheck() {
    "$GPUCHECK" --config "$NODE/conf" "$@"
}

# check COMMAND...: runs gpucheck, with the report going to $REPORT.
check() {
    gpucheck --json --output "$REPORT" "$@"
}

# A line for each result that is neither a pass nor a skip: "GPU3 ecc fail reset: SUMMARY".
findings() {
    jq -r '.results[] | select(.verdict != "pass" and .verdict != "skip") |
        "\(if .index then "GPU\(.index)" else "node" end) \(.check) \(.verdict) \(.remedy): \(.summary)"' "$REPORT"
}

# result CHECK [INDEX]: "VERDICT: SUMMARY".
result() {
    jq -r --arg check "$1" --argjson index "${2:-null}" '.results[] |
        select(.check == $check and .index == $index) | "\(.verdict): \(.summary)"' "$REPORT"
}

# expect_only EXIT PATTERN: gpucheck status exits so, with one finding, which matches.
expect_only() {
    run "-$1" check status
    run findings
    # shellcheck disable=SC2154 # run sets it
    assert_equal "${#lines[@]}" 1
    assert_output --regexp "$2"
}
