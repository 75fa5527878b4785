#!/usr/bin/env bats
# gpucheck accept, burn and selftest on a real, healthy, idle GPU.

load ../common

setup() {
    require_gpu
    GPUCHECK=$ROOT/bin/gpucheck
    REPORT=$BATS_TEST_TMPDIR/report.json
    cd "$BATS_TEST_TMPDIR" || return
}

summary() {
    jq -r --arg check "$1" 'first(.results[] | select(.check == $check)) | "\(.verdict): \(.summary)"' "$REPORT"
}

@test "the accept job passes, and so does the burn that follows it" {
    ((EUID == 0)) || skip "accept warns without root"
    GPUKIT=$ROOT GPUKIT_RESULTS=$PWD run -0 "$ROOT/bin/private-slurm" "$ROOT/scripts/run-job" \
        "$ROOT/jobs/accept.sbatch" --duration 2s --precision fp64,int8
    assert_line --regexp "^GPUCHECK OK - .* passed accept"
    assert_line --regexp "pass +gemm-results .*: FP64, INT8$"
    assert_line --regexp "^0:00:[0-9]+ memory: "
    refute_output --partial $'\e'
    run -0 jq -e '.gpus[0].facts | (.memory_algorithms | length) == 6 and .power_swings > 4
        and (.timeline | length) > 20 and all(.gemm_results[]; .products > 4)' ./*/accept.json
}

@test "selftest catches every planted fault, and judge refuses its report" {
    run -0 "$GPUCHECK" selftest --seed 1 --json --output "$REPORT"
    run -0 jq -e '[.tested[0].faults[] | select(.planted).right] | add >= 150' "$REPORT"
    run -64 "$GPUCHECK" judge "$REPORT"
}

@test "an interrupted burn reports what it had checked" {
    run -3 timeout --preserve-status 3 "$GPUCHECK" burn --duration 8h --json --output "$REPORT"
    assert_regex "$(summary gemm-results)" "^undetermined: cut short after [1-9][0-9]* products"
    run -1 pgrep -x gpucheck-worker
}

@test "a burn stops loading a GPU that nears its shutdown temperature" {
    "$GPUCHECK" status --json --output "$REPORT" || true
    # As if it shut down six degrees above where it is now, with a margin of one.
    jq -r '.gpus[0].facts | "[limits]\nstop_margin_c = \(.temperature_shutdown_c - .temperature_c - 5)"' "$REPORT" >conf
    run -2 timeout 60 "$GPUCHECK" burn --duration 8h --precision fp16 --config conf --json --output "$REPORT"
    assert_regex "$(summary heat)" "^fail: the load was stopped at"
}

@test "without cuBLAS it is undetermined, and says how to get it" {
    for major in 12 13; do : >"libcublasLt.so.$major"; done
    unshare --mount true 2>/dev/null || skip "hiding the toolkit needs a mount namespace"
    # shellcheck disable=SC2016
    LD_LIBRARY_PATH=$PWD:${LD_LIBRARY_PATH:-} run -3 unshare --mount bash -c \
        '[[ ! -d /usr/local/cuda ]] || mount -t tmpfs none /usr/local/cuda/; "$0" burn --duration 1s' "$GPUCHECK"
    assert_output --partial "after ml CUDA"
}

@test "a terminal gets one live line" {
    require_command script
    run -0 script -qec "'$GPUCHECK' burn --duration 1s --precision fp16" /dev/null
    assert_output --regexp $'\r0:00:0[0-9] products: FP16'
}
