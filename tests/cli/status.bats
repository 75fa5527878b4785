#!/usr/bin/env bats
# What gpucheck status makes of each GPU's readings, on a stand-in node of eight.

load ../common
load node

setup() {
    make_node 8
}

# expect "WORD..." EXIT PATTERN
expect() {
    scenario "$1"
    expect_only "$2" "$3"
}

passes() {
    scenario "$@"
    run -0 check status
}

@test "a healthy node passes, and judge agrees with what was printed" {
    run -0 check status
    run -0 gpucheck status
    assert_line --index 0 --regexp "^GPUCHECK OK - 8 GPUs passed status on "
    assert_equal "$(gpucheck judge "$REPORT" --json | jq -S .)" "$(jq -S . "$REPORT")"
}

@test "checking starts NVML once, changes no setting, and leaves CUDA alone" {
    FAKE_NVML_LOG=$NODE/calls LD_DEBUG=libs LD_DEBUG_OUTPUT=$NODE/loader run -0 check status
    assert_equal "$(grep -c nvmlInit "$NODE/calls")" 1
    run -1 grep -vE " nvml(Init|DeviceGet|SystemGet)" "$NODE/calls"
    run -1 grep -l libcuda "$NODE"/loader.*
    run -1 grep -aE "nvml(DeviceSet|DeviceReset|DeviceClear)" "$GPUCHECK"
}

@test "all the NVLink counters of a GPU take one call" {
    make_node 1
    FAKE_NVML_LOG=$NODE/with passes
    FAKE_NVML_LOG=$NODE/without passes nvlinks=0
    assert_equal "$(grep -c FieldValues "$NODE/with")" $(($(grep -c FieldValues "$NODE/without") + 1))
}

@test "a finding names the GPU, the evidence and one remedy" {
    scenario 3:remap_failed=1
    run -2 gpucheck status
    assert_line --index 0 "GPUCHECK CRITICAL - GPU3 memory-repair: a row remap has failed; replace"
    assert_line "GPU3 ($(pci_of 3), $(uuid_of 3), serial 1650000000003)"
    assert_line --partial "Remedy: replace"
}

@test "uncorrectable errors since boot fail; those of its lifetime alone do not" {
    expect "3:uncorrected=2 3:uncorrected_lifetime=9" 2 "^GPU3 ecc fail reset: 2 uncorrectable errors since"
    passes 3:uncorrected_lifetime=9 3:corrected=40
    assert_regex "$(result ecc 3)" "9 in its lifetime"
    expect 3:corrected=50000 1 "^GPU3 ecc warn .* 5000 an hour"
    require_nvml_call nvmlDeviceGetSramEccErrorStatus
    expect 3:sram_threshold=1 2 "^GPU3 ecc fail replace"
}

@test "ECC off warns, unless the site says so or the card is a workstation's" {
    make_node 1
    expect ecc=0 1 "ecc warn reset: ECC is off"
    expect ecc_pending=0 1 "ECC will turn off"
    passes ecc=0 device_id=0x2684
    configure "[node]" "ecc = off"
    passes ecc=0
}

@test "a pending remap asks for a reset, and only a failed one for a replacement" {
    passes 3:remapped_rows=7
    expect 3:remap_pending=1 2 "^GPU3 memory-repair fail reset"
    expect "3:remap_pending=1 3:remap_failed=1" 2 "^GPU3 memory-repair fail replace"
    require_nvml_call nvmlDeviceGetRepairStatus
    expect 3:repair_pending=1 2 "fail reset: a memory channel"
}

@test "before Ampere, retired pages are judged" {
    local old="retires_pages=1 retired_single=3 retired_double=1"
    passes "$old"
    expect "$old 2:retirement_pending=1" 2 "^GPU2 memory-repair fail reset"
    expect "$old 2:retired_single=59" 2 "^GPU2 memory-repair fail replace: 60 pages"
}

@test "the driver's recovery action is followed" {
    expect 5:recovery_action=1 2 "^GPU5 recovery fail reset"
    expect 5:recovery_action=2 2 "^GPU5 recovery fail reboot"
    expect 5:recovery_action=4 2 "^GPU5 recovery fail reset"
    expect 5:recovery_action=5 1 "^GPU5 recovery warn"
}

@test "slowdowns that last count; the power cap, idling and a flicker do not" {
    passes clock_events=0x115 2:flicker=0x8
    expect 1:clock_events=0x48 2 "^GPU1 slowdown fail check cooling: hardware thermal slowdown$"
    expect 1:clock_events=0x88 2 "^GPU1 slowdown fail reseat: the power brake"
    expect 1:clock_events=0x8 2 "^GPU1 slowdown fail"
    expect 1:clock_events=0x20 1 "^GPU1 slowdown warn check cooling"
    expect 1:power_brake_ns=90000000000 1 "90 s of power brake"
}

@test "temperatures are held to the card's own thresholds" {
    passes 4:temperature=86
    expect 4:temperature=88 1 "^GPU4 temperature warn check cooling: 88 C, with a limit of 87"
    expect 4:temperature=93 2 "^GPU4 temperature fail check cooling"
    expect "4:temperature=80 4:thresholds=75" 2 "limit of 75"
    expect 4:memory_temperature=96 1 "memory at 96 C"
}

@test "an impossible reading is an unreadable sensor, not a hot or a broken GPU" {
    expect 4:temperature=4294967295 3 "^GPU4 temperature undetermined rerun: .*impossible reading"
    expect 4:uncorrected=-1 3 "^GPU4 ecc undetermined .*impossible reading"
    for counter in uncorrected pcie_replays nvlink_crc_errors; do
        expect 4:$counter=0xffffffff 3 "impossible reading 4294967295"
    done
    expect 4:remap_failed=77 3 "impossible reading"
    expect 4:pcie_width=0 3 "impossible reading"
    expect 4:power_limit_mw=0 3 "impossible reading"
    passes thresholds=0 memory_temperature=0
    expect gpus=4000000000 3 "^node driver undetermined"
}

@test "a low power limit or clock warns, unless the site states it" {
    make_node 1
    expect power_limit_mw=500000 1 "caps warn .* 500 W, below the default of 700"
    expect sm_clock_set=1200 1 "SM clock is set to 1200"
    expect memory_clock_set=1593 1 "memory clock is set to 1593"
    configure "[node]" "power_limit_w = 500" "[node h100-sxm]" "sm_clock_mhz = 1200"
    passes power_limit_mw=500000 sm_clock_set=1200
    expect "" 1 "700 W, not the 500 that the site states"
}

@test "modes" {
    make_node 1
    expect persistence=0 1 "modes warn .*persistence mode is off"
    expect compute_mode=2 1 "prohibited"
    expect mig_pending=1 1 "modes warn reset"
    passes compute_mode=3
    configure "[node]" "persistence_mode = any" "mig = on"
    expect persistence=0 1 "MIG is off$"
}

@test "a node may mix MIG and whole GPUs" {
    passes 2:mig=1 2:nvlinks_down_mask=0x3ffff 2:nvmlDeviceGetRemappedRows=3
}

@test "running jobs are shown, and warn only where the site expects none" {
    passes 6:pid=$$ 6:used_mib=70000
    assert_regex "$(result processes 6)" "in use by $$ "
    configure "[node]" "processes = none"
    expect 6:pid=$$ 1 "^GPU6 processes warn"
}

@test "PCIe: lost lanes fail, a narrow slot warns, and an idle link's generation is not judged" {
    passes pcie_generation=1 2:pcie_replays=30
    expect 2:pcie_width=8 2 "^GPU2 pcie fail reseat: the link is x8, not x16"
    expect "2:pcie_width=8 2:pcie_width_max=8" 1 "^GPU2 pcie warn"
    expect 2:pcie_replays=90000 1 "90000 replays"
    passes device_id=0x1eb8 nvlinks=0 pcie_width=8
    configure "[node]" "pcie_width = 8"
    passes pcie_width=8
}

@test "NVLinks that should be up and are down fail, by the model's count" {
    expect 7:nvlinks_down_mask=0x11 2 "^GPU7 nvlink fail reset: 16 of 18 links are up; down: 0,4"
    expect 7:nvlinks_down_mask=0x3ffff 2 "0 of 18"
    expect "virtualization=1 7:nvlinks_down_mask=1" 2 "17 of 18"
    expect 7:nvlinks=0 2 "^GPU7 nvlink fail .*shows no links"
    expect "virtualization=1 fabric_state=0 7:nvlinks=0" 2 "^GPU7 nvlink fail"
    scenario nvlinks=0
    run -1 check status
    passes device_id=0x20b0 nvlinks=12
    passes device_id=0x2324 nvlinks=8
    expect 7:nvlink_crc_errors=100000 1 "^GPU7 nvlink warn reseat"
    expect 7:nvlink_recoveries=1 1 "18 retrainings"
}

@test "a card without its optional bridge, or alone in a virtual machine, is healthy" {
    passes device_id=0x20b5 nvlinks=12 nvlinks_down_mask=0xfff
    passes device_id=0x20b5 nvlinks=12 {6,7}:nvlinks_down_mask=0xfff
    expect "device_id=0x20b5 nvlinks=12 7:nvlinks_down_mask=1" 2 "11 of 12"
    passes virtualization=1 nvlinks=0 fabric_state=0
    passes virtualization=1 fabric_state=0 nvlinks_down_mask=0x3ffff
    configure "[node]" "nvlinks = 18"
    run -2 check status
}

@test "a virtual machine may have a third of its links, but not on a switch" {
    make_node 1
    passes virtualization=1 nvlinks_down_mask=0xfff fabric_state=0
    require_nvml_call nvmlDeviceGetGpuFabricInfo
    expect "virtualization=1 nvlinks_down_mask=0xfff" 2 "6 of 18"
}

@test "an odd number of bridged cards warns, unless a partner may be out of sight" {
    local cards="device_id=0x20b5 nvlinks=12 fabric_state=0"
    expect "$cards 7:nvlinks_down_mask=0xfff" 1 "^GPU7 nvlink warn .*odd number of cards \(7\)"
    run -0 check status --gpu 0,7
    passes "$cards" 7:nvlinks=0 virtualization=1
    passes "$cards" 7:nvlinks=0 7:mig=1
    make_node 3
    passes "$cards" 2:nvlinks=0
}

@test "the fabric is read by the newer call, or else by the older" {
    require_nvml_call nvmlDeviceGetGpuFabricInfoV
    expect "nvmlDeviceGetGpuFabricInfo=13 0:fabric_state=1" 2 "^GPU0 fabric fail"
    expect "nvmlDeviceGetGpuFabricInfoV=25 0:fabric_state=1" 2 "^GPU0 fabric fail"
    expect 0:fabric_health=2 2 "unhealthy"
}

@test "a build whose nvml.h cannot read the fabric passes no GPU that has one" {
    copy_checkout
    sed -i '1i #include <nvml.h>\n#undef NVML_GPU_FABRIC_STATE_COMPLETED' src/gpucheck/probe/nvml_links.c
    use_changed_checkout
    expect 0:nvswitch=1 3 "^GPU0 fabric undetermined .*nvml.h of CUDA 12"
    passes nvswitch=1 capability=80
    passes nvswitch=0
}

@test "a long uptime hides no burst of errors, and old counts never fail" {
    echo "30000000 1" >"$NODE/proc/uptime"
    passes 2:pcie_replays=9000
    expect 2:pcie_replays=240000 1 "240000 replays, 10000 an hour if spread over a day"
    scenario {pcie_replays,corrected,nvlink_crc_errors,nvlink_recoveries}=100000000 power_brake_ns=9000000000000
    run -1 check status
}

@test "a corrupt InfoROM warns, and hides no worse fault" {
    scenario 3:nvmlDeviceGetSerial=14
    expect_only 1 "^GPU3 responding warn replace: the InfoROM is corrupt"
    scenario 3:nvmlDeviceGetEccMode=14 3:nvmlDeviceGetTemperature=16
    run -2 check status
    assert_regex "$(result responding 3)" "^fail: the GPU needs a reset .*InfoROM is corrupt"
}

@test "in a virtual machine a narrow link only warns, unless its width is stated or the model calibrated" {
    make_node 1
    local a100="device_id=0x20b0 nvlinks=12 pcie_width=8"
    expect "$a100" 2 "pcie fail"
    expect "$a100 virtualization=1 pcie_generation_max=1" 1 "pcie warn"
    expect "virtualization=1 pcie_width=8" 2 "pcie fail"
    configure "[node]" "pcie_width = 16"
    expect "$a100 virtualization=1" 2 "pcie fail"
}

@test "a card that gives no thresholds warns from 90 C and fails from 100" {
    expect "nvmlDeviceGetTemperatureThreshold=3 4:temperature=99" 1 "limit of 90"
    expect "nvmlDeviceGetTemperatureThreshold=3 4:temperature=100" 2 "limit of 100"
}

@test "the first line has the earliest check's finding, and counts the others" {
    scenario 2:uncorrected=1 5:temperature=99 6:pcie_replays=90000
    run -2 gpucheck status
    assert_line --index 0 --regexp "^GPUCHECK CRITICAL - GPU2 ecc: .*; reset \(and 2 more\)$"
}

@test "the first line names the cause of an Xid 154, and keeps its remedy" {
    for gpu in {0..7}; do
        echo "[35000.0] NVRM: Xid (PCI:$(pci_of "$gpu" | cut -d. -f1)): 154, GPU recovery action changed from 0x0 (None) to 0x2 (Node Reboot Required)"
    done >>"$NODE/kernel.log"
    echo "[35000.1] NVRM: Xid (PCI:$(pci_of 5 | cut -d. -f1)): 48, pid=7, name=solver, text" >>"$NODE/kernel.log"
    run -2 gpucheck status
    assert_line --index 0 --regexp "^GPUCHECK CRITICAL - GPU5 kernel-log: Xid 48.*Xid 154.*; reboot \(and 7 more\)$"
}

@test "a fabric that is not ready fails and names Fabric Manager, but not just after boot" {
    require_nvml_call nvmlDeviceGetGpuFabricInfo
    expect 0:fabric_state=1 2 "^GPU0 fabric fail .*Fabric Manager"
    expect 0:fabric_status=999 2 "fabric fail reboot"
    echo "40.5 1" >"$NODE/proc/uptime"
    expect 0:fabric_state=2 3 "fabric undetermined .*40 s after boot"
}

@test "cards of one model should be the same, and a node may mix models" {
    expect 0:vbios=96.00.00.00.01 1 "^GPU0 sameness warn .*VBIOS is 96.00.00.00.01, and GPU1's is"
    expect 5:compute_mode=3 1 "^GPU5 sameness warn .*compute mode is exclusive"
    passes 7:device_id=0x27b8 7:vbios=95.04 7:nvlinks=0 7:power_limit_mw=72000 7:default_power_limit_mw=72000
}

@test "a GPU with unified memory and no memory figures works" {
    make_node 1
    passes device_id=0x2e12 nvmlDeviceGetMemoryInfo_v2=3 nvmlDeviceGetEccMode=3 nvmlDeviceGetTotalEccErrors=3 \
        nvmlDeviceGetEnforcedPowerLimit=3 pcie_width=1 pcie_generation_max=1 nvlinks=0 fabric_state=0
    run check quick
    assert_equal "$(jq '.gpus[0].facts | has("cuda_error") or (.not_loaded | test("Slurm"))' "$REPORT")" true
}

@test "an unsupported reading is not zero, and each skip gives its reason" {
    passes nvmlDeviceGetRemappedRows=3
    run -0 jq -r '.gpus[0] | (.facts | has("remap_pending")), .unread.remap_pending' "$REPORT"
    assert_output $'false\nunsupported'
    assert_regex "$(result memory-repair 0)" "^skip: .*unsupported"
    run -0 jq -e 'all(.results[]; .summary != "")' "$REPORT"
}

@test "the site can override a limit for all, or for one model" {
    configure "[limits]" "temperature_warn_c = 60" "[limits t4]" "temperature_warn_c = 80"
    expect "temperature=50 0:temperature=70 7:temperature=70 7:device_id=0x1eb8 7:nvlinks=0" 1 "^GPU0 temperature warn"
}
