#!/usr/bin/env bats
# How the parent looks after several GPUs under a long load. The loads themselves are replayed.

load ../common
load node

setup() {
    make_node 4
    replay_loads
    configure "[node]" "ask_slurm = off" "[limits]" "status_timeout_s = 0.3" "load_timeout_s = 1.5"
}

# The indexes of the GPUs that have a finding.
troubled() {
    findings | cut -d ' ' -f 1 | sort -u | xargs
}

@test "a healthy node burns to the end" {
    run -0 check burn --duration 1s
    assert_equal "$(jq -c '[.gpus[].facts.gemm_finished] | unique' "$REPORT")" "[true]"
}

@test "a GPU near shutdown is stopped, and the others go on" {
    scenario 1:temperature=92
    run -2 check burn --duration 1s
    assert_regex "$(result heat 1)" "^fail: the load was stopped at 92 C"
    assert_equal "$(troubled)" GPU1
}

@test "a GPU that can no longer be watched is stopped, and the others go on" {
    scenario 1:nvmlDeviceGetCurrPcieLinkGeneration=hang
    run -3 check burn --duration 4s
    assert_regex "$(result heat 1)" "^undetermined: .*sensors went silent"
    assert_equal "$(troubled)" GPU1
}

@test "a hung GPU fails alone, even when its sensors hang too" {
    scenario 2:nvmlDeviceGetCurrPcieLinkGeneration=hang
    FAKE_HANG=2 run -2 check burn --duration 4s
    assert_equal "$(troubled)" GPU2
}

@test "a signal, or a lost terminal, leaves a report with the counters compared" {
    for signal in TERM HUP; do
        "$GPUCHECK" burn --config "$NODE/conf" --json --output "$REPORT" 2>"$NODE/$signal.log" 3>&- &
        until grep -qs products "$NODE/$signal.log"; do kill -0 $! && sleep 0.05 || return; done
        kill -s "$signal" $!
        status=0 && wait $! || status=$?
        assert_equal "$status" 3
        assert_equal "$(result run)" "undetermined: interrupted by SIG$signal"
        assert_regex "$(result new-errors 3)" "^pass"
    done
}

@test "under nohup a lost terminal changes nothing" {
    run -0 timeout --preserve-status -s HUP 0.5 nohup "$GPUCHECK" burn --duration 1s --config "$NODE/conf"
}
