#!/usr/bin/env bats
# The check kernel-log of gpucheck status, and gpucheck ack.

load ../common
load node

setup() {
    make_node 4
    ACKS=$NODE/state/acknowledged.json
    SAVED=$NODE/state/fatal-events.json
}

teardown() {
    [[ -z ${OPEN_FOLDER-} ]] || rm -rf "$OPEN_FOLDER"
}

log() {
    printf '%s\n' "$@" >>"$NODE/kernel.log"
}

clear_log() {
    : >"$NODE/kernel.log"
}

# xid_text GPU CODE
xid_text() {
    local pci
    pci=$(pci_of "$1")
    echo "NVRM: Xid (PCI:${pci%.0}): $2, pid=7, name=solver, text"
}

# log_xid GPU CODE [SECONDS_AFTER_BOOT]
log_xid() {
    log "[${3:-35000}.000000] $(xid_text "$1" "$2")"
}

# expect EXIT [PATTERN...]: the check alone exits so, with exactly these findings.
expect() {
    run "-$1" check status --only kernel-log
    shift
    run findings
    assert_equal "${#lines[@]}" $#
    local at=0 pattern
    for pattern; do assert_line -n $((at++)) --regexp "$pattern"; done
}

# Makes `gpucheck` run as an ordinary user, on a copy of the node that such a user can reach.
become_ordinary_user() {
    ((EUID == 0)) || return 0
    require_command setpriv
    OPEN_FOLDER=$(mktemp -d)
    cp -a "$NODE/." "$GPUCHECK" "$LD_LIBRARY_PATH/libnvidia-ml.so.1" "$OPEN_FOLDER"
    sed -i "s|$NODE|$OPEN_FOLDER|" "$OPEN_FOLDER/conf"
    chmod 777 "$OPEN_FOLDER"
    chmod 666 "$OPEN_FOLDER"/dev/*
    NODE=$OPEN_FOLDER REPORT=$OPEN_FOLDER/user.json
    # shellcheck disable=SC2317 # called through run
    gpucheck() {
        LD_LIBRARY_PATH=$NODE setpriv --reuid 65534 --regid 65534 --clear-groups \
            "$NODE/gpucheck" --config "$NODE/conf" "$@"
    }
}

@test "a clean log passes for each GPU" {
    expect 0
    assert_equal "$(result kernel-log 3)" "pass: no events"
}

@test "a fatal Xid fails its own GPU, however old, with one remedy; judge agrees" {
    echo "9000000.00 1.0" >"$NODE/proc/uptime"
    log_xid 2 48 100
    log_xid 2 48 3600
    expect 2 '^GPU2 kernel-log fail reset: Xid 48: uncorrectable ECC error \(2 lines, the last 2499 h ago\)$'
    run -2 gpucheck judge "$REPORT"
    assert_output --partial "GPU2 ($(pci_of 2), $(uuid_of 2), serial"
    assert_output --partial "gpucheck ack"
}

@test "the most drastic remedy wins" {
    log_xid 1 94
    log_xid 1 119
    log_xid 1 79
    expect 2 '^GPU1 kernel-log fail reboot: Xid 79: .*Xid 119: .*Xid 94: '
}

@test "an application's Xids never count against the node" {
    for code in 13 31 43 45; do log_xid 0 "$code"; done
    expect 0
    assert_equal "$(result kernel-log 0)" "pass: 4 harmless events"
}

@test "every case gives the verdict that xid gives" {
    configure "[limits]" "log_window_hours = 1000000"
    local file verdict count=0
    while IFS=$'\t' read -r file verdict _; do
        rm -f "$SAVED"
        cp "$BATS_TEST_DIRNAME/kernel-logs/$file" "$NODE/kernel.log"
        run check status --only kernel-log
        assert_equal "$file $(jq -r .verdict "$REPORT")" "$file $verdict"
        count=$((count + 1))
    done < <(tail -n +2 "$BATS_TEST_DIRNAME/kernel-logs/expected.tsv")
    assert_equal "$count" 14
}

@test "a warning ages out, by the window in force when it is judged" {
    log_xid 1 94 18000
    expect 1 '^GPU1 kernel-log warn rerun: Xid 94: .*\(5 h ago\)'
    configure "[limits]" "log_window_hours = 4"
    run -0 gpucheck judge "$REPORT"
    assert_output --partial "1 warning older than 4 h"
    log_xid 1 94 35000
    expect 1 '^GPU1 .* warn .*2 lines'
}

@test "a warning ages by the calendar in a syslog, and not at all with no time" {
    log "$(LC_ALL=C date -d '3 days ago' '+%b %e %T') h kernel: $(xid_text 0 94)" \
        "$(date -d '1 hour ago' -Iseconds) h kernel: $(xid_text 1 94)" "$(xid_text 2 94)"
    expect 1 '^GPU1 .* warn' '^GPU2 .* warn'
}

@test "a reboot in a log file ends a fatal event" {
    for boot in "[    0.000000] Linux version 6.8.0-45 (a@b)" "-- Boot 0123abcd --" "-- Reboot --"; do
        log "Mar  4 09:15:27 h kernel: $(xid_text 0 79)"
        expect 2 '^GPU0 '
        log "$boot"
        expect 0
    done
    log_xid 1 79
    expect 2 '^GPU1 '
}

@test "neither a process's name nor another program can fake a reboot" {
    log_xid 0 79
    log "[35001.000000] Linux version 6[77]: segfault at 0" "12,9,35002000000,-;Linux version 6.8.0 (a@b)" \
        "Mar  4 09:15:27 h bot[7]: Linux version 6.8.0 (a@b)" "[35003.000000] " "-- Reboot --"
    expect 2 '^GPU0 '
}

@test "an event of unclear origin is undetermined until it is acknowledged" {
    log "Mar  4 09:15:27 h <warn> kernel: $(xid_text 0 79)"
    expect 3 '^node kernel-log undetermined rerun: .*whether the kernel wrote it'
    run -0 gpucheck ack
    expect 0
}

@test "an event with no GPU in the report is the node's" {
    log "[35000.0] nvidia-nvswitch2: SXid (PCI:0000:c5:00.0): 20034, Fatal, Link 21 LTSSM Fault Up"
    expect 2 '^node kernel-log fail reboot: SXid 20034: .*0000:c5:00.0'
}

@test "a GPU that is still on the bus, but that the driver has dropped, fails the node" {
    add_bus_gpu 4
    log "[9.0] NVRM: GPU $(pci_of 4): RmInitAdapter failed! (0x62:0x40:1860)"
    expect 2 "^node kernel-log fail reboot: .*$(pci_of 4)"
    rm -r "$NODE/proc/driver/nvidia/gpus/$(pci_of 4)" "$NODE/dev/nvidia4"
    rm "$NODE/sys/bus/pci/devices/$(pci_of 4)/driver"
    expect 2 "^node kernel-log fail reboot: .*$(pci_of 4)"
}

@test "the log is judged when the driver does not start" {
    scenario nvmlInit_v2=9
    log_xid 0 79
    expect 2 "^node kernel-log fail reboot: Xid 79.*$(pci_of 0)"
}

@test "events of GPUs that were left out, or are hidden from the job, do not count" {
    add_bus_gpu 4
    rm "$NODE/dev/nvidia4"
    log_xid 4 48
    export SLURM_JOB_ID=1
    expect 0
    log_xid 3 79
    run -0 check status --only kernel-log --gpu 0,1
    run -2 check status --only kernel-log --gpu 3
}

@test "a flood of different events hides no fatal one" {
    local quotes
    printf -v quotes '%300s' ''
    printf "[35000.0] NVRM: Xid (PCI:0000:1a:00): %d, ${quotes// /\"}\\n" {1000..1999} >"$NODE/kernel.log"
    log_xid 2 79
    expect 2 '^node .* warn .*too varied' '^GPU0 .* warn' '^GPU2 .* fail reboot: Xid 79'
}

@test "a configured log that is missing, or is not text, is undetermined" {
    gzip "$NODE/kernel.log"
    expect 3 '^node kernel-log undetermined .*kernel.log: No such file'
    mv "$NODE/kernel.log.gz" "$NODE/kernel.log"
    expect 3 '^node kernel-log undetermined .*gzip'
    run -64 gpucheck ack
    assert_output --partial "cannot read the kernel log"
}

@test "a log that never answers is undetermined, and the rest is still reported" {
    rm "$NODE/kernel.log"
    mkfifo "$NODE/kernel.log"
    configure "[limits]" "status_timeout_s = 0.5"
    run -3 check status --only kernel-log,responding
    assert_regex "$(result kernel-log)" '^undetermined: .*reading the kernel log: no answer'
    assert_regex "$(result responding 3)" '^pass'
}

@test "without permission the check is a skip that says so, or undetermined with --strict" {
    chmod 000 "$NODE/kernel.log"
    become_ordinary_user
    run -0 check status --only kernel-log,responding
    assert_regex "$(result kernel-log)" '^skip: .*no permission: this user may not read'
    assert_equal "$(result kernel-log 0)" ""
    run -3 check status --only kernel-log,responding --strict
}

@test "the log is not read when the check is skipped" {
    log_xid 0 79
    run -0 check status --only responding
    run -0 jq -e '.facts | has("kernel_events") | not' "$REPORT"
}

@test "this machine's /dev/kmsg is read to its end, or said to be closed to us" {
    sed -i /^kernel_log/d "$NODE/conf"
    run check status --only kernel-log
    run -0 jq -e '(.facts.kernel_events | type == "array") or
        (.unread.kernel_events | startswith("no permission"))' "$REPORT"
}

@test "ack covers what is logged, and nothing later" {
    log_xid 1 48
    log_xid 1 13
    run -0 gpucheck ack
    assert_line --partial "$(pci_of 1)  Xid 48"
    refute_output --partial "Xid 13"
    expect 0
    assert_equal "$(result kernel-log 1)" "pass: 1 acknowledged event, 1 harmless event"
    run -0 gpucheck ack
    assert_output "Nothing to acknowledge."
    log_xid 1 48 35001
    expect 2 '^GPU1 .*Xid 48'
}

@test "ack does not cover a repeat with the same time, or with none" {
    for prefix in "Mar  4 09:15:27 h kernel: " ""; do
        log "$prefix$(xid_text 1 48)"
        run -0 gpucheck ack
        expect 0
        log "$prefix$(xid_text 1 48)"
        expect 2 '^GPU1 '
    done
}

@test "ack holds as old records leave the ring, and no new one takes their place" {
    log "4,10,100000000,-;$(xid_text 1 48)" "4,11,200000000,-;$(xid_text 1 48)"
    run -0 gpucheck ack
    sed -i /^4,10,/d "$NODE/kernel.log"
    expect 0
    echo "4,12,300000000,-;$(xid_text 1 48)" >"$NODE/kernel.log"
    expect 2 '^GPU1 '
}

@test "ack --gpu takes indexes, UUIDs and addresses, and adds to earlier ones" {
    for gpu in 0 1 2 9; do log_xid "$gpu" 48; done
    run -0 gpucheck ack --gpu 1
    expect 2 '^node ' '^GPU0 ' '^GPU2 '
    run -0 gpucheck ack --gpu "$(uuid_of 2),$(pci_of 9)"
    expect 2 '^GPU0 '
    run -0 gpucheck ack --gpu 3
    assert_output "Nothing to acknowledge."
}

@test "ack --gpu refuses a GPU that is not there, and an address needs no driver" {
    log_xid 0 48
    run -64 gpucheck ack --gpu 0,7
    assert_output --partial 'no GPU "7"'
    scenario nvmlInit_v2=9
    run -64 gpucheck ack --gpu 0
    assert_output --partial "give a PCI address"
    assert [ ! -e "$ACKS" ]
    run -0 gpucheck ack --gpu "$(pci_of 0)"
    assert_line --partial "Xid 48"
}

@test "an acknowledgement ends with its boot, and needs one" {
    log_xid 0 48
    run -0 gpucheck ack
    echo another-boot >"$NODE/proc/sys/kernel/random/boot_id"
    expect 2 '^GPU0 '
    rm "$NODE/proc/sys/kernel/random/boot_id"
    expect 2 '^node .* undetermined .*cannot tell which boot' '^GPU0 .*cannot tell which boot'
    run -64 gpucheck ack
}

@test "a damaged or newer file hides nothing and is named; ack replaces it" {
    log_xid 0 48
    run -0 gpucheck ack
    local whole damaged
    whole=$(<"$ACKS")
    for damaged in "${whole:0:150}" "" "[]" "$(jq '.events = true' <<<"$whole")"; do
        echo "$damaged" >"$ACKS"
        expect 2 '^GPU0 .*acknowledged.json is damaged'
    done
    jq '.events = [{}, null]' <<<"$whole" >"$ACKS"
    expect 2 '^GPU0 '
    jq '.format = 2' <<<"$whole" >"$ACKS"
    expect 2 '^GPU0 .*from a newer gpucheck'
    run -0 gpucheck ack
    expect 0
}

@test "an ordinary user sees root's acknowledgement, but cannot make one" {
    rmdir "$NODE/state"
    log_xid 0 48
    (umask 077 && gpucheck ack)
    chmod a-w "$NODE/state"
    become_ordinary_user
    expect 0
    log_xid 1 48
    run -64 gpucheck ack
    assert_output --regexp "cannot write .*acknowledged.json: Permission denied"
    chmod u+w "$NODE/state"
}

@test "a fatal event outlasts the log until a reboot, and a warning does not" {
    log_xid 1 79
    log_xid 2 94
    expect 2 '^GPU1 .*min ago\)$' '^GPU2 '
    clear_log
    log_xid 3 48
    expect 2 '^GPU1 kernel-log fail reboot: Xid 79: .*\(17 min ago, saved by an earlier run\)$' '^GPU3 '
    clear_log
    expect 2 '^GPU1 ' '^GPU3 '
    run -2 gpucheck judge "$REPORT"
    echo another-boot >"$NODE/proc/sys/kernel/random/boot_id"
    expect 0
}

@test "ack puts saved events to rest, and one that is logged again counts again" {
    log_xid 1 79
    log_xid 2 48
    expect 2 '^GPU1 ' '^GPU2 '
    clear_log
    run -0 gpucheck ack --gpu "$(pci_of 1)"
    expect 2 '^GPU2 '
    log_xid 2 48 35001
    run -0 gpucheck ack
    clear_log
    expect 0
    log_xid 1 79 35002
    expect 2 '^GPU1 '
    clear_log
    expect 2 '^GPU1 '
}

@test "nothing is written on a healthy node, nor again while nothing changes" {
    rmdir "$NODE/state"
    log_xid 0 13
    log_xid 0 94
    expect 1 '^GPU0 '
    assert [ ! -e "$NODE/state" ]
    log_xid 0 79
    expect 2 '^GPU0 '
    ln "$SAVED" "$NODE/first"
    expect 2 '^GPU0 '
    clear_log
    expect 2 '^GPU0 '
    assert [ "$SAVED" -ef "$NODE/first" ]
}

@test "an event saved before the log showed the reboot is dropped for good" {
    log_xid 0 79
    expect 2 '^GPU0 '
    log "[    0.000000] Linux version 6.8.0-45 (a@b)"
    expect 0
    clear_log
    expect 0
}

@test "a run on another log neither fails this one nor loses its events" {
    log_xid 0 79
    expect 2 '^GPU0 '
    clear_log
    xid_text 1 79 >"$NODE/other.log"
    sed -i s/kernel.log$/other.log/ "$NODE/conf"
    expect 2 '^GPU1 '
    sed -i s/other.log$/kernel.log/ "$NODE/conf"
    expect 2 '^GPU0 '
}

@test "runs at the same time lose no event" {
    local gpu runs=()
    configure "[limits]" "status_timeout_s = 30"
    # Each run opens the same path, and finds a different log there.
    sed -i "s|^kernel_log.*|kernel_log = /dev/stdin|" "$NODE/conf"
    for gpu in {0..7}; do
        xid_text "$gpu" 79 | "$GPUCHECK" --config "$NODE/conf" ack --gpu 99 2>/dev/null 3>&- &
        runs+=($!)
    done
    wait "${runs[@]}" || true
    assert_equal "$(jq '.events | length' "$SAVED")" 8
}

@test "a run that waited for the lock does not undo a later reading" {
    sed "s|^state.*|state = $NODE/later|" "$NODE/conf" >"$NODE/later.conf"
    log_xid 0 79
    local lock waiting
    exec {lock}>"$NODE/state/events.lock"
    flock "$lock"
    "$GPUCHECK" --config "$NODE/conf" status --only kernel-log {lock}<&- 3>&- &
    waiting=$!
    sleep 0.3
    log_xid 0 79 35001
    "$GPUCHECK" --config "$NODE/later.conf" ack
    mv "$NODE"/later/*.json "$NODE/state"
    exec {lock}<&-
    wait "$waiting" || true
    clear_log
    expect 0
}

@test "a lock that is never freed does not hold up the verdict" {
    log_xid 0 79
    run -2 flock -o "$NODE/state/events.lock" "$GPUCHECK" --config "$NODE/conf" status --only kernel-log
    assert [ ! -e "$SAVED" ]
}

@test "the saved events are bounded, and what has no room still fails" {
    local round
    for round in 1 2 3; do
        clear_log
        # shellcheck disable=SC2059
        printf "[35000.0] NVRM: Xid (PCI:000$round:%02x:00): 79, x\\n" {0..199} >>"$NODE/kernel.log"
        expect 2 '^node '
    done
    assert_equal "$(jq -c '[.events | length, last.kind]' "$SAVED")" '[254,"overflow"]'
    run -0 gpucheck ack
    expect 0
    clear_log
    expect 0
}

@test "damaged saved events are undetermined until ack gives them up" {
    local damaged
    for damaged in "" '{"format": 1, "boot_id": "0b5e' \
        '{"format": 2, "boot_id": "0b5e55ed-1111-2222-3333-444444444444"}'; do
        echo "$damaged" >"$SAVED"
        expect 3 '^node kernel-log undetermined .*fatal-events.json is (damaged|from a newer)'
        run -0 gpucheck ack --gpu 0
        expect 3 '^node '
        run -0 gpucheck ack
        assert_output --partial "the saved events are given up"
        expect 0
    done
    echo '{"format": 2, "boot_id": "an-earlier-boot"}' >"$SAVED"
    expect 0
}

@test "no link or pipe in the state folder is followed" {
    echo precious >"$NODE/target"
    ln -s ../target "$SAVED"
    ln -s ../target "$ACKS"
    expect 3 '^node .*fatal-events.json: it is a link'
    log_xid 0 79
    run -0 gpucheck ack
    expect 0
    assert_equal "$(<"$NODE/target")" precious
    rm "$NODE"/state/*
    ln -s ../made "$NODE/state/events.lock"
    mkfifo "$SAVED"
    expect 2 '^node .*is damaged' '^GPU0 '
    assert [ ! -e "$NODE/made" ]
}

@test "an ordinary user sees what root saved, even without the log, and saves nothing" {
    rmdir "$NODE/state"
    become_ordinary_user
    log_xid 0 79
    (umask 077 && "$GPUCHECK" --config "$NODE/conf" status --only kernel-log) || true
    local saved=$NODE/state/fatal-events.json
    chmod a-w "$NODE/state"
    clear_log
    log_xid 1 79
    expect 2 '^GPU0 ' '^GPU1 '
    chmod 000 "$NODE/kernel.log"
    expect 2 '^GPU0 .*saved by an earlier run'
    assert_regex "$(result kernel-log)" '^skip: .*no permission'
    refute_regex "$(result kernel-log 1)" '^pass'
    chmod 000 "$saved"
    run -0 check status --only kernel-log,responding
    chmod u+w "$NODE/state"
}
