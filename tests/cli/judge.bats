#!/usr/bin/env bats
# The checks of quick, on recorded reports with one thing changed.
# shellcheck disable=SC2030,SC2031 # setup gives each test its own RECORDING

load ../common
load node
load recorded

setup() {
    make_node 0
    RECORDING=$ROOT/tests/recorded/h100-quick.json
}

RATES=(memory_gbs memory_write_gbs fp64_tflops fp32_tflops mma_{fp64,tf32,fp16,bf16}_tflops)

@test "every recording passes, as calibrated and as a saved report" {
    for recording in "$ROOT"/tests/recorded/*.json; do
        run -0 gpucheck judge "$recording"
        assert_line --partial "A saved report, recorded on"
        refute_output --partial "Not calibrated"
    done
}

@test "on a calibrated model a 3% loss passes, 10% warns and 30% fails" {
    for RECORDING in "$ROOT"/tests/recorded/*-quick.json; do
        for rate in "${RATES[@]}"; do
            run -0 judge_with ".$rate *= 0.97"
            expect ".$rate *= 0.9" 1 "^GPU0 .* warn reset: .* is (8[89]|9[01])% of"
            expect ".$rate *= 0.7" 2 "^GPU0 .* fail reset"
        done
    done
}

@test "a PCIe link at half its speed fails, in either direction; a noisy host passes" {
    for RECORDING in "$ROOT"/tests/recorded/*-quick.json; do
        expect '.host_to_device_gbs /= 2' 2 "host-copy fail reseat: to the GPU"
        expect '.device_to_host_gbs /= 2' 2 "host-copy fail reseat: back"
        run -0 judge_with '.host_to_device_gbs = 43 | .device_to_host_gbs = 43'
    done
}

@test "a link that stays trained down fails, and one that was only sampled idle passes" {
    expect '.load_pcie_generation = 4 | .host_to_device_gbs = 26 | .device_to_host_gbs = 26' 2 \
        "PCIe 4 under load, not 5"
    run -0 judge_with '.load_pcie_generation = 1'
}

@test "a slot of an older generation warns, a far older one fails, and the site can state it" {
    local older='.pcie_generation_card = 5 | .pcie_generation_max = 4 | .load_pcie_generation = 4 |
        .host_to_device_gbs = 25 | .device_to_host_gbs = 26'
    expect "$older" 1 "pcie warn reseat: the slot allows PCIe 4, not 5"
    expect "$older | .pcie_generation_max = 3 | .host_to_device_gbs = 12 | .device_to_host_gbs = 12" 2 "pcie fail"
    configure "[node]" "pcie_generation = 4"
    run -0 judge_with "$older"
}

@test "a stated power cap loosens the limits, says so, and does not hide a large loss" {
    configure "[node]" "power_limit_w = 500"
    run -0 judge_with '.power_limit_w = 500 | .fp32_tflops *= 0.85'
    assert_regex "$(result scalar-rate 0)" conservative
    expect '.power_limit_w = 500 | .fp32_tflops *= 0.7' 1 "scalar-rate warn"
}

@test "a figure above the physical peak is not a pass" {
    expect '.memory_gbs = 3500' 3 "above the physical peak of 3352"
    expect '.mma_bf16_tflops = 1200' 3 "above the physical peak"
    expect '.host_to_device_gbs = 70' 3 "above the physical peak"
}

@test "limits follow the device" {
    run -0 judge_with '.memory_bus_bits /= 2 | .memory_gbs /= 2 | .memory_write_gbs /= 2'
    run -0 judge_with '.sms = 66 | .sms_tested = 66 |
        with_entries(if .key | endswith("_tflops") then .value /= 2 else . end)'
}

@test "limits follow caps that the site states" {
    local slower='with_entries(if .key | endswith("_tflops") then .value *= 0.7 else . end)'
    run -2 judge_with "$slower"
    configure "[node]" "sm_clock_mhz = 1386"
    run -0 judge_with "$slower | .sm_clock_set_mhz = 1386"
}

@test "healthy cards of other models pass, and the report says that the limits are conservative" {
    # Id, capability, SMs, SM MHz, memory MHz, bus, PCIe, then rates at the low end of public figures.
    local -a models=(
        "20b0 80 108 1410 1215 5120 4 1380 9.5 19 19 140 290 22"
        "1eb8 75 40 1590 5001 256 3 230 0.2 4.5 0 0 30 11"
        "27b8 89 58 2040 6251 192 4 235 0.4 15 0.4 30 60 22"
        "2329 90 78 1980 2619 6144 5 3600 1 38 1 60 95 50"
        "2901 100 148 1965 3996 7680 5 6800 35 70 36 270 550 52"
        "2684 89 128 3105 10501 384 4 900 1.2 75 1.2 82 165 24"
    )
    for model in "${models[@]}"; do
        read -ra m <<<"$model"
        run -0 judge_with ".device_id = \"${m[0]}\" | .compute_capability = ${m[1]} | .sms = ${m[2]} |
            .sms_tested = ${m[2]} | .sm_clock_max_mhz = ${m[3]} | .sm_clock_rated_mhz = ${m[3]} |
            .memory_clock_rated_mhz = ${m[4]} | .memory_bus_bits = ${m[5]} |
            .pcie_generation_max = ${m[6]} | .load_pcie_generation = ${m[6]} |
            .memory_gbs = ${m[7]} | .memory_write_gbs = ${m[7]} | .fp64_tflops = ${m[8]} |
            .fp32_tflops = ${m[9]} | .mma_fp64_tflops = (${m[10]} + 0.01) | .mma_tf32_tflops = (${m[11]} + 0.01) |
            .mma_fp16_tflops = ${m[12]} | .mma_bf16_tflops = ${m[12]} |
            .host_to_device_gbs = ${m[13]} | .device_to_host_gbs = ${m[13]}"
        run -0 gpucheck judge "$NODE/changed.json"
        assert_output --partial "Not calibrated"
    done
}

@test "an unknown model is still tested" {
    expect '.device_id = "ffff" | .memory_gbs = 900' 2 "memory-bandwidth fail"
    expect '.device_id = "ffff" | .memory_errors = 1' 2 "memory-pattern fail"
    run -0 judge_with '.device_id = "ffff" | .compute_capability = 190'
    assert_regex "$(result scalar-rate 0)" "^skip: .* no limit known"
}

@test "a model is told by its id, not by its name" {
    jq '.gpus[0].name = "NVIDIA GH200 480GB" | .gpus[0].facts |= (.device_id = "2342" |
        .pcie_width = 1 | .host_to_device_gbs = 370 | .device_to_host_gbs = 290)' "$RECORDING" >"$NODE/gh200.json"
    run -0 check judge "$NODE/gh200.json"
    assert_regex "$(result pcie 0)" "^skip"
}

@test "memory errors fail, with the count, the addresses and the bits" {
    expect '.memory_errors = 5000 | .memory_error_bits = "0x0000000000000110" |
        .memory_error_range = "0x1000 to 0x9000"' 2 \
        "memory-pattern fail replace: 5000 wrong words from 0x1000 to 0x9000, in bits 4, 8$"
}

@test "too small a share of memory is not a pass" {
    expect '.memory_tested_percent = 97.9' 3 "only 97.9% of free memory"
    expect '.memory_free_percent = 85' 3 "only 85.0% of memory was free"
}

@test "a wrong SM is named, and an SM that took no part is not a pass" {
    expect '.sms_wrong = [{sm: 77, unit: "FP32"}]' 2 "sm-results fail replace: wrong answer from SM 77 \(FP32\)"
    expect '.sms_tested = 131' 3 "only 131 of 132 SMs"
}

@test "a run that verified no work is never a pass" {
    for fact in "${RATES[@]}" memory_errors memory_tested_percent sms_wrong sms_tested copy_errors \
        host_to_device_gbs remap_pending ecc_uncorrected; do
        expect "del(.$fact)" 3 "undetermined rerun: $fact: not measured"
    done
    jq '.checks = []' "$RECORDING" >"$NODE/empty.json"
    run -3 gpucheck judge "$NODE/empty.json"
    jq '.gpus = []' "$RECORDING" >"$NODE/empty.json"
    run -3 gpucheck judge "$NODE/empty.json"
}

@test "a figure is not judged where the facts behind its limit are missing" {
    for fact in memory_clock_rated_mhz compute_capability; do
        run -3 judge_with "del(.$fact)"
    done
}

@test "a slow figure names heat where there was heat, and does not count if the GPU was shared" {
    expect '.fp32_tflops /= 2 | .load_clock_events = 32' 2 "fail check cooling: .*slowed by heat"
    expect '.fp32_tflops /= 2 | .load_other_processes = 1' 3 "another process"
    run -0 judge_with '.load_clock_events = 4'
}

@test "CUDA's errors: a fabric that is not ready fails, and a busy GPU or an old driver does not" {
    expect '.cuda_error = 802 | .cuda_error_text = "x"' 2 "cuda fail .*Fabric Manager"
    expect '.cuda_error = 214 | .cuda_error_text = "x"' 2 "cuda fail reset"
    expect '.cuda_error = 46 | .cuda_error_text = "x"' 3 "cuda undetermined"
    for code in 35 36 222; do
        expect ".cuda_error = $code | .cuda_error_text = \"x\"" 3 "cuda undetermined"
        jq -e 'any(.results[] | tostring; test("no newer than the driver"))' "$REPORT"
    done
}

@test "stored verdicts and the order of checks change nothing" {
    jq '.verdict = "fail" | .results[].verdict = "fail" | .checks |= reverse' "$RECORDING" >"$NODE/r.json"
    assert_equal "$(gpucheck judge "$NODE/r.json")" "$(gpucheck judge "$RECORDING")"
}

@test "judge applies the site's GPU count" {
    configure "[node]" "gpus = 8"
    expect . 2 "node presence fail reseat: 1 GPU found, but the node should have 8"
}

@test "--only and --skip narrow the checks, and the report says so" {
    run -0 judge_with '.memory_gbs = 1' --skip memory-bandwidth
    run -2 judge_with '.memory_gbs = 1' --only memory-bandwidth
    assert_equal "$(jq -c .checks "$REPORT")" '["memory-bandwidth"]'
    run -2 gpucheck judge "$REPORT"
    assert_line --partial "Not run: driver,"
    run -0 gpucheck judge "$RECORDING" --only driver
    assert_line --index 0 --partial "with only 1 check run"
}

@test "a check that only a later version knows is not passed over" {
    jq '.checks += ["future"]' "$RECORDING" >"$NODE/r.json"
    run -3 gpucheck judge "$NODE/r.json"
    assert_output --partial "lacks: future"
    jq '.checks |= map(ascii_upcase)' "$RECORDING" >"$NODE/r.json"
    run -3 gpucheck judge "$NODE/r.json"
}

@test "the text fits a screen, with eight GPUs too, and has colour only on a terminal" {
    jq '.gpus = [range(8) as $i | .gpus[0] | .index = $i | .uuid += "\($i)"]' "$RECORDING" >"$NODE/r.json"
    run -0 gpucheck judge "$NODE/r.json"
    assert [ "${#lines[@]}" -le 32 ]
    assert_line --regexp "memory-bandwidth .*read 3[0-9]{3}, write 3[0-9]{3} GB/s \(expected 3"
    refute_output --partial $'\e'
    require_command script
    TERM=xterm NO_COLOR='' run -0 script -qec "'$GPUCHECK' judge '$RECORDING'" /dev/null
    assert_output --partial $'\e[32mpass'
}
