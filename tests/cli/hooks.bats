#!/usr/bin/env bats
# The hooks on one stand-in node. Scripts stand in for Slurm's programs, so that a test chooses what
# they say; tests/cluster/hooks.bats has the real ones.

load ../common
load node
load hook-node

setup() {
    umask 022
    make_node 4
    readings
    cd "$NODE" || return
    mkdir slurm hooks
    write_wrapper hooks/gpucheck "$NODE"
    install_hooks hooks "$NODE/hooks/gpucheck"
    for program in sinfo squeue scontrol; do
        printf '#!/bin/sh\necho "%s $*" >>%s/calls\n. %s/%s\n' "$program" "$NODE" "$NODE" "$program" |
            install /dev/stdin "slurm/$program"
        : >"$program"
    done
    : >calls
    node_is idle
    echo GresTypes=gpu >slurm.conf
    configure "slurm = $NODE/slurm" "[slurm]"
    export SLURM_CONF=$NODE/slurm.conf SLURMD_NODENAME=n1 SLURM_JOB_ID=7 SLURM_JOB_GPUS=0,1,2,3
}

# node_is STATE [REASON [RESOURCES_IN_USE]]
node_is() {
    printf 'echo %q\n' "n1|$1|gpu:4|${3:-gpu:0}|${2:-none}" >sinfo
}

hook() {
    hooks/gpucheck slurm "$@"
}

# recorded FILTER
recorded() {
    gpucheck history --json | jq -cr "$1"
}

assert_slurm_not_told() {
    assert_equal "$(grep -c ^scontrol calls)" 0
}

# Leaves the node drained with the reason that gpucheck gave.
drain_by_hook() {
    run hook "${1:-health}"
    node_is idle+drain "$(recorded .drain.reason)"
    : >calls
}

# would_drain READING...: the reason that the health check would give.
would_drain() {
    readings "$@"
    hook health --dry-run 2>&1 | sed -n 's/.*would drain: //p'
}

# checked_gpus NUMBERS: the indexes that a prolog checks, each with the level.
checked_gpus() {
    rm -f state/history.json
    SLURM_JOB_GPUS=$1 hooks/prolog 2>log
    recorded '[.gpus[] | "\(.index):\(.runs[0].levels | keys[0])"] | join(" ")'
}

@test "a healthy node's hooks say nothing and call none of Slurm's programs" {
    configure "prolog = quick" "resume = on"
    for name in prolog epilog health nhc; do
        run -0 hook "$name"
        assert_output ""
    done
    assert_equal "$(<calls)" ""
    assert_equal "$(recorded ".gpus[\"$(uuid_of 2)\"].runs | map([.verdict, .levels])")" \
        '[["pass",{"quick":1,"status":3}]]'
}

@test "a job with no GPU reads nothing" {
    unset SLURM_JOB_GPUS
    echo broken >conf
    for name in prolog epilog; do
        run -0 "hooks/$name"
        assert_output ""
        run -0 hook "$name"
        assert_output ""
    done
    assert [ ! -e nvml-calls ]
}

@test "the prolog checks and loads only the job's GPUs" {
    configure "prolog = quick"
    log_xid 3 79
    assert_equal "$(checked_gpus 0,2)" "0:quick 2:quick"
    assert_equal "$(<calls)" ""
}

@test "with shuffled minors nothing is loaded, unless the site says how Slurm numbers" {
    configure "prolog = quick"
    readings 0:minor=2 2:minor=0
    assert_equal "$(checked_gpus 0)" "0:status 2:status"
    assert_regex "$(<log)" "no GPU is loaded: device files and PCI addresses"
    assert_equal "$(checked_gpus 1)" 1:quick
    assert_equal "$(checked_gpus 0,2)" "0:quick 2:quick"
    configure "numbering = minor"
    assert_equal "$(checked_gpus 0)" 2:quick
    sed -i 's/= minor/= pci/' conf
    assert_equal "$(checked_gpus 0)" 0:quick
}

@test "MIG, a number past the last GPU, or a gres.conf with gaps: all are read and none is loaded" {
    local all="0:status 1:status 2:status 3:status"
    configure "prolog = quick"
    assert_equal "$(checked_gpus 4)" "$all"
    readings 0:mig=1
    assert_equal "$(checked_gpus 2)" "$all"
    readings
    echo 'Name=gpu File=/dev/nvidia[1-3]' >gres.conf
    assert_equal "$(checked_gpus 0)" "$all"
}

@test "where shards are in use, nothing is loaded and no process is called a leftover" {
    configure "prolog = quick"
    echo GresTypes=gpu,shard >slurm.conf
    assert_equal "$(checked_gpus 1)" 1:quick
    node_is mixed none 'gpu:0,shard:(null):2(IDX:0-1)'
    assert_equal "$(checked_gpus 1)" 1:status
    readings "1:pid=$$"
    run -0 hooks/epilog
    assert_output ""
}

@test "a GPU that the driver has lost fails the prolog, although it runs for a job" {
    readings gpus=3
    rm dev/nvidia3
    SLURM_JOB_GPUS=0 NVIDIA_VISIBLE_DEVICES=0 run -2 hook prolog
    assert_output --partial "drained: gpucheck: presence: the GPU at $(pci_of 3)"
}

@test "the epilog logs an application's Xid, a leftover process and new errors, and drains for none" {
    run -0 hooks/prolog
    log_xid 1 31
    readings "2:pid=$$" 3:corrected=50
    run -0 hooks/epilog
    assert_line --partial "epilog of job 7 on n1: GPU1 new in the kernel log: Xid 31"
    assert_line --partial "warn: GPU2 processes: in use by $$"
    assert_line --partial "GPU3 error counts are growing: corrected ECC errors +50"
    assert_equal "$(<calls)" ""
    run -0 hooks/epilog
    refute_output --regexp "Xid|growing"
}

@test "the epilog drains for an uncorrectable error, and does not fail" {
    readings 1:uncorrected=1
    run -0 hooks/epilog
    assert_equal "$(grep ^scontrol calls)" \
        "scontrol update NodeName=n1 State=DRAIN Reason=gpucheck: GPU1 ecc: 1 uncorrectable error since the driver loaded; reset"
}

@test "a warning, a crash in the driver or a broken file is only logged" {
    readings 0:persistence=0 1:calls=crash
    run -0 hooks/prolog
    assert_line --partial "warn: GPU0 modes"
    assert_line --partial "undetermined: GPU1 responding"
    log_xid 0 79
    configure "prolgo = quick"
    for name in prolog epilog health nhc; do
        run -0 hook "$name"
        assert_output --regexp 'nothing was checked: .*did you mean "prolog"'
    done
    run -64 hook retest
    assert_equal "$(<calls)" ""
}

@test "gpucheck's own crash, or its absence, fails no hook" {
    log_xid 0 79
    echo 'kill -ABRT $PPID' >sinfo
    ulimit -c 0
    run -0 hook prolog
    assert_line --partial "gpucheck crashed: Aborted"
    rm hooks/gpucheck
    for name in prolog epilog health; do run -0 "hooks/$name"; done
}

@test "a dry run logs the drain and the requeue, and does neither" {
    log_xid 3 79
    run -0 hook prolog --dry-run
    assert_line --regexp "\(dry run\): would drain: gpucheck: GPU3 Xid 79: .*; reboot$"
    assert_line --partial "would requeue job 7"
    configure "dry_run = on"
    run -0 hooks/prolog
    run -0 hook nhc
    assert_slurm_not_told
    assert_equal "$(recorded .drain)" null
}

@test "a controller that does not answer: a hard fault is left to Slurm, and a limit is only logged" {
    configure "timeout_s = 0.2" "[limits]" "temperature_fail_c = 30"
    echo 'exec /bin/sleep 600' >sinfo
    run -0 timeout 60 hooks/prolog
    assert_line --regexp "could not drain: .*sinfo gave no answer"
    log_xid 0 79
    run -1 timeout 60 hooks/prolog
    assert_line --partial "so that Slurm drains the node itself"
    assert_equal "$(grep ^scontrol calls)" "scontrol requeue 7"
}

@test "a node that is down, rebooting, in maintenance or in an unknown state is left alone" {
    log_xid 0 79
    for state in down unknown idle+maintenance mixed+reboot_requested idle+something_new; do
        node_is "$state"
        run -0 hooks/prolog
        assert_line --partial "not drained"
    done
    assert_slurm_not_told
}

@test "what a room, a board's wiring or a short deadline does to every node counts against the cap" {
    for events in 0x8 0x40 0x80; do
        assert_regex "$(would_drain "clock_events=$events")" 'slowdown: .*\[limit\]$'
    done
    assert_regex "$(would_drain nvlinks_down_mask=3)" '16 of 18 .*\[limit\]$'
    assert_regex "$(would_drain 2:nvlinks_down_mask=3)" '16 of 18 .*; reset$'
    configure "[limits]" "status_timeout_s = 0.2"
    assert_regex "$(would_drain nvmlInit_v2=hang)" 'hung in .*\[limit\]$'
    assert_regex "$(would_drain 1:calls=hang)" 'hung in .*\[limit\]$'
}

@test "a hang is a hard fault under any deadline, once a worker is left stuck" {
    configure "[limits]" "status_timeout_s = 0.2"
    would_drain nvmlInit_v2=unkillable
    assert_regex "$(would_drain)" 'still stuck there\); reboot$'
}

@test "so is one GPU's hang" {
    configure "[limits]" "status_timeout_s = 0.2"
    assert_regex "$(would_drain 1:nvmlDeviceGetEccMode=unkillable)" 'GPU1 .*\[limit\]$'
    assert_regex "$(would_drain)" 'GPU1 .*still stuck there\); reboot$'
}

@test "just after boot the health check waits with a limit, but a prolog and a hard fault do not" {
    echo "40.00 9.5" >proc/uptime
    configure "[node]" "infiniband_ports = 1"
    run -0 hook health
    assert_line --partial "not drained: a limit does not count so soon after boot"
    run -0 nhc
    assert_equal "$(<calls)" ""
    run -0 hook prolog --dry-run
    assert_line --partial "would drain: gpucheck: infiniband"
    assert_regex "$(would_drain 1:remap_pending=1)" "a row remap is pending"
}

@test "a node that has no GPU in Slurm is not drained for the limits of those that have" {
    configure "[node]" "gpus = 8"
    printf 'echo %q\n' "n1|idle|(null)||none" "n2|idle|gpu:8||none" >sinfo
    run -0 hook health
    assert_line --partial "not drained: Slurm has no GPU on this node"
    assert_slurm_not_told
}

@test "a hard fault replaces gpucheck's own reason for a limit" {
    configure "[limits]" "temperature_fail_c = 30"
    echo 'for last; do :; done; echo "echo \"n1|idle+drain|||${last#*=}\"" >'"$NODE/sinfo" >scontrol
    run -0 hook health
    assert_line --regexp "drained: gpucheck: GPU3 temperature: .* \[limit\]$"
    log_xid 0 48
    run -0 hook health
    assert_line --regexp "drained: gpucheck: GPU0 Xid 48: .*; reset$"
    assert_equal "$(recorded '.drain.failures | map(.check) | unique')" '["kernel-log","temperature"]'
}

@test "a node is resumed only where the site asks, and not in a dry run or while it reboots" {
    readings 1:remap_pending=1
    drain_by_hook
    readings
    run -0 hook health
    assert_output --partial "resume is off"
    assert_equal "$(<calls)" ""
    configure "resume = on"
    run -0 hook health --dry-run
    assert_output --partial "would resume"
    run -0 hooks/prolog
    node_is idle+drain+reboot_requested "$(recorded .drain.reason)"
    run -0 hook health
    assert_slurm_not_told
    node_is idle+drain "$(recorded .drain.reason)"
    run -0 hook health
    assert_equal "$(grep ^scontrol calls)" "scontrol update NodeName=n1 State=UNDRAIN"
}

@test "a check that is unanswered or skipped, or a GPU that has gone, has not passed" {
    configure "resume = on"
    readings 1:remap_pending=1
    drain_by_hook
    readings 1:nvmlDeviceGetRemappedRows=crash
    run -0 hook health
    readings gpus=3
    mv "sys/bus/pci/devices/$(pci_of 3)" gone
    run -0 hook health
    mv gone "sys/bus/pci/devices/$(pci_of 3)"
    readings
    configure "[checks]" "skip = memory-repair"
    run -0 hook health
    assert_equal "$(<calls)" ""
}

@test "a new card in the same slot brings the node back" {
    configure "resume = on"
    readings 1:remap_failed=1
    drain_by_hook
    readings 1:uuid=GPU-new
    run -0 hook health
    assert_output --partial "resumed after"
}

@test "a failure at quick needs a pass at quick, which only retest gives" {
    configure "resume = on" "prolog = quick"
    readings 1:remap_pending=1
    drain_by_hook prolog
    readings
    run -0 hook health
    assert_equal "$(<calls)" ""
    run -0 gpucheck history
    assert_line "  memory-repair must pass at level quick on $(pci_of 1)"
    configure "[node]" "ask_slurm = off"
    run -0 hook retest
    assert_line --partial "resumed after"
    assert_line --partial "4 GPUs passed quick"
}

@test "retest says where the node stands, and gives the way back only once what failed has passed" {
    local way_back="What failed has passed. To return it: scontrol update nodename=n1 state=resume"
    configure "[node]" "ask_slurm = off"
    run -0 hook retest
    assert_line "n1 is in service."
    readings 1:remap_pending=1
    drain_by_hook
    run -0 gpucheck history
    assert_line --partial "gpucheck slurm retest gives the remedy"
    run -2 hook retest
    assert_line "n1 is still out of service: gpucheck: GPU1 memory-repair: a row remap is pending; reset"
    assert_line --partial "Apply the remedy above"
    assert_line --partial "nvidia-smi --gpu-reset -i with its index"

    readings
    cp conf whole
    configure "[checks]" "skip = memory-repair"
    run -0 hook retest
    assert_line --partial "What failed has not passed yet"
    cp whole conf
    for _ in 1 2; do
        run -0 hook retest
        assert_line "$way_back"
    done

    node_is idle+drain "fan 3"
    run -0 hook retest
    assert_line "n1 is still out of service: fan 3"
    refute_line "$way_back"
    echo "exit 1" >sinfo
    run -0 hook retest
    assert_line --partial "Slurm did not say whether n1 is drained"
    assert_slurm_not_told
}

@test "a node that keeps failing stays out" {
    configure "resume = on"
    for outcome in "resumed after" "resumed after" "it keeps failing"; do
        node_is idle
        readings 1:remap_pending=1
        drain_by_hook
        readings
        run -0 hook health
        assert_output --partial "$outcome"
    done
    run -0 hook health
    assert_equal "$(<calls)" ""
}

@test "a node whose history is lost or damaged stays out" {
    configure "resume = on"
    readings 1:remap_pending=1
    drain_by_hook
    readings
    truncate -s 100 state/history.json
    run -64 gpucheck history
    run -0 hook health
    assert_output --partial "the history starts anew"
    rm -r state
    run -0 hook health
    assert_equal "$(<calls)" ""
}

@test "a history from a newer gpucheck is left as it is, and a hard fault still drains" {
    echo '{"format": 2}' >state/history.json
    log_xid 0 79
    run -0 hook health
    assert_line --partial "is from a newer gpucheck"
    assert_line --partial "drained: "
    assert_equal "$(<state/history.json)" '{"format": 2}'
}

nhc() {
    bash -c 'die() { echo "NHC: $2"; }; source hooks/gpucheck.nhc; check_gpucheck' 2>/dev/null
}

@test "NHC's check fails only on a failure, and until that has passed" {
    readings 0:persistence=0
    run -0 nhc
    readings 1:remap_pending=1
    run -1 nhc
    assert_output "NHC: gpucheck: GPU1 memory-repair: a row remap is pending; reset"
    node_is idle+drain "$output"
    readings nvmlInit_v2=crash
    run -1 nhc
    assert_output --partial "a row remap is pending"
    readings
    configure "prolgo = quick"
    run -1 nhc
    assert_output --partial "a row remap is pending"
    sed -i /prolgo/d conf
    run -0 nhc
    run -0 nhc
    assert_slurm_not_told
}

@test "NHC's check forgets a failure that cannot pass, once the node is in service" {
    readings 1:remap_pending=1
    run -1 nhc
    configure "[checks]" "skip = memory-repair"
    node_is idle+drain "$output"
    run -1 nhc
    node_is idle
    run -0 nhc
    assert_equal "$(recorded .nhc)" null
}

@test "NHC's check does not take a node past the cap" {
    configure "[limits]" "temperature_fail_c = 30"
    echo 'echo "n0|idle+drain|gpu:4||gpucheck: hot [limit]"' >>sinfo
    run -0 nhc
    node_is idle+drain "NHC: /scratch is not mounted"
    run -0 nhc
    node_is idle+drain "gpucheck: hot [limit]"
    run -1 nhc
    assert_slurm_not_told
    rm -r slurm
    run -0 nhc
}

@test "a configuration, a state folder or a program that others could replace is not used" {
    log_xid 0 79
    for path in conf state . kernel.log; do
        chmod o+w "$path"
        run -0 hooks/prolog
        assert_line --regexp "nothing was checked: .* others can write"
        chmod o-w "$path"
    done
    chmod g+w slurm/scontrol
    run -0 hook health
    assert_line --regexp "could not drain: .*others can write $NODE/slurm/scontrol"
    assert_equal "$(<calls)" ""
}

@test "a link is followed only in a folder that others cannot write" {
    mkdir -m 1777 shared
    ln -s ../conf shared/conf
    ln -s conf link
    run -0 hook health --config "$NODE/shared/conf"
    assert_output --partial "is a link in a folder that others can write"
    run -0 hook health --config "$NODE/shared/absent"
    assert_output --partial "others can create"
    run -0 hook health --config "$NODE/link"
    refute_output --partial "nothing was checked"
    ln -sf "$NODE/victim" state/history.json
    run -0 hook health
    assert [ ! -e victim ]
}

@test "a file of another user is not used" {
    ((EUID == 0)) || skip "only root can give a file away"
    chown 1234 conf
    run -0 hook health
    assert_output --partial "belongs to user 1234"
}

@test "the environment steers neither the check nor Slurm's programs" {
    configure "prolog = quick"
    CUDA_VISIBLE_DEVICES=3 SLURM_JOB_GPUS=1 run -0 hook prolog
    assert_equal "$(recorded '[.gpus[] | .index, .runs[0].verdict]')" '[1,"pass"]'
    log_xid 0 79
    echo "/usr/bin/env >$NODE/environment" >scontrol
    SLURM_CLUSTERS=other ANYTHING=1 run -2 hook prolog
    assert_equal "$(grep -vE '^(PWD|SHLVL|_)=' environment)" "SLURM_CONF=$SLURM_CONF"
    : >calls
    SLURMD_NODENAME='n[1-4]' run -0 hook prolog
    SLURM_JOB_ID=7,8 run -0 hook prolog
    assert_output --partial "SLURM_JOB_ID is not as slurmd sets it"
    assert_equal "$(<calls)" ""
}

@test "history warns of counts that grow, and not of a reset" {
    run -0 gpucheck history
    assert_output "No hook has recorded a run here."
    for count in 500 504 0 3; do
        readings "2:corrected=$count"
        hook health
    done
    run -0 gpucheck history
    readings 2:corrected=9
    hook health
    run -1 gpucheck history
    assert_line "Warning: error counts are growing on $(uuid_of 2): corrected ECC errors +13 in the last 24 h"
    assert_line --regexp "Z  pass \(health, the last of 5 since "
    assert_equal "$(recorded '.warnings[].gpu')" "$(uuid_of 2)"
}

@test "hooks at the same time lose no run, and kill -9 leaves a whole history and no litter" {
    for _ in {1..8}; do hook prolog & done
    wait
    assert_equal "$(recorded '.node.runs[0].count')" 8
    for delay in {01..30}; do
        timeout -s KILL "0.0$delay" hooks/gpucheck slurm prolog || true
        run -0 gpucheck history
    done
    touch state/.history.json-halfway
    run -0 hook health
    assert_output ""
    assert_equal "$(find state -type f -printf '%f\n' | sort | xargs)" "history.json history.lock"
}

@test "a mistaken hook name is an error" {
    run -64 hook prologue
    assert_output --partial 'did you mean "prolog"'
}
