#!/usr/bin/env bats
# gpucheck quick on a real, healthy, idle GPU.

load ../common

setup() {
    require_gpu
    GPUCHECK=$ROOT/bin/gpucheck
    PROGRAMS=$ROOT/build/tests/gpu
    REPORT=$BATS_TEST_TMPDIR/report.json
}

# summary CHECK: what the report says for that check of its first GPU.
summary() {
    jq -r --arg check "$1" 'first(.results[] | select(.check == $check)) | "\(.verdict): \(.summary)"' "$REPORT"
}

plant() {
    "$PROGRAMS/plant" "$@" >"$REPORT"
}

@test "quick passes with an empty environment, and judge agrees" {
    run -0 env -i "$GPUCHECK" quick --json --output "$REPORT"
    run -0 jq -e '.gpus[0].facts | .memory_tested_percent >= 98 and .memory_errors == 0
        and .sms_tested == .sms and .copy_errors == 0 and .fp32_tflops > 0' "$REPORT"
    run -0 "$GPUCHECK" judge "$REPORT"
}

@test "no worker and no memory is left when quick exits" {
    run -0 "$GPUCHECK" quick
    run -1 pgrep -x gpucheck-worker
    run -0 nvidia-smi --query-compute-apps=pid --format=csv,noheader
    assert_output ""
}

@test "a planted wrong word is caught, with its address and bit" {
    run -2 plant word 123456789 37
    assert_equal "$(summary memory-pattern)" "fail: 1 wrong word at 0x3ade68a8, in bit 37"
    run -0 jq -r '[.results[] | select(.verdict == "fail") | .check] | unique | join(" ")' "$REPORT"
    assert_output memory-pattern
}

@test "the first and the last word are tested" {
    run -2 plant word 0 0
    assert_equal "$(summary memory-pattern)" "fail: 1 wrong word at 0x0, in bit 0"
    local bytes
    bytes=$(jq '.gpus[0].facts.memory_tested_bytes' "$REPORT")
    run -2 plant word $((bytes / 8 - 1)) 63
    assert_equal "$(summary memory-pattern)" "$(printf 'fail: 1 wrong word at 0x%x, in bit 63' $((bytes - 8)))"
}

@test "a planted wrong SM is caught and named, in each unit" {
    "$GPUCHECK" quick --json --output "$REPORT"
    local sms tested place=0 unit
    sms=$(jq '.gpus[0].facts.sms' "$REPORT")
    tested=$(jq -r '.gpus[0].facts.sm_units' "$REPORT")
    for unit in integer "special functions" "shared memory" FP32 FP64 "tensor "{FP64,TF32,FP16,BF16} registers L2; do
        if [[ $tested == *"$unit"* ]]; then
            local sm=$(((sms - 1) * place / 10))
            run -2 plant sm "$sm" "$place"
            assert_equal "$(summary sm-results)" "fail: wrong answer from SM $sm ($unit)"
        fi
        place=$((place + 1))
    done
}

@test "a word changed in host memory is caught" {
    run -2 plant copy 4321 5
    assert_equal "$(summary host-copy)" "fail: 1 word changed on the way to the host and back"
}

@test "a low figure is measured again before it counts" {
    printf '[limits]\nfp32_tflops = 99999\n' >"$BATS_TEST_TMPDIR/conf"
    run -2 "$GPUCHECK" quick --config "$BATS_TEST_TMPDIR/conf" --json --output "$REPORT"
    run -0 jq -e '.gpus[0].facts.remeasured >= 3' "$REPORT"
}

@test "a GPU in use is reported busy, and is not loaded" {
    coproc HOLDER { "$PROGRAMS/hold"; }
    read -r -t 30 <&"${HOLDER[0]}"
    run "$GPUCHECK" quick --json --output "$REPORT"
    local quick_status=$status
    run "$GPUCHECK" status
    kill "$HOLDER_PID"
    wait "$HOLDER_PID" || true
    assert_equal "$quick_status $status" "3 0"
    assert_regex "$(summary cuda)" "busy"
    run -0 jq -e '.gpus[0].facts | has("memory_gbs") | not' "$REPORT"
}

@test "a job with no GPU loads none" {
    run -3 "$ROOT/bin/private-slurm" srun "$GPUCHECK" quick
    assert_output --partial "this job has no GPU"
}

@test "a GPU that Slurm has given to a job is busy before the job opens it" {
    # shellcheck disable=SC2016
    run -3 "$ROOT/bin/private-slurm" salloc --gpus=1 bash -c 'unset "${!SLURM_JOB@}"; "$0" quick' "$GPUCHECK"
    assert_output --partial "busy: Slurm has given it to a job"
}

@test "an interrupted run leaves a report that is not a pass" {
    run timeout --preserve-status --signal=INT 0.15 "$GPUCHECK" quick
    assert_failure 3
    assert_output --partial "interrupted by SIGINT"
    run -1 pgrep -x gpucheck-worker
}

@test "compute-sanitizer is clean on the kernels" {
    require_command compute-sanitizer
    for tool in memcheck racecheck initcheck synccheck; do
        run compute-sanitizer --tool "$tool" --print-limit 3 --error-exitcode 9 "$PROGRAMS/kernels"
        assert_success
        assert_output --regexp "SUMMARY: 0 (errors|hazards)"
    done
}
