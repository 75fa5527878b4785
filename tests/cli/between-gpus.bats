#!/usr/bin/env bats
# accept's tests between GPUs, on a simulated node of eight.

load ../common
load node

setup() {
    make_node 8
    replay_loads
    configure "[node]" "ask_slurm = off" "[limits]" "load_timeout_s = 1" "power_reached_percent = 0"
}

# rejudge FILTER [GPU_FILTER]: FILTER changes each copy, which has `from` as well.
rejudge() {
    [[ -f $NODE/healthy.json ]] || gpucheck accept --json --output "$NODE/healthy.json"
    jq ".gpus[] |= (.index as \$from | .facts.peer_copies[] |= (.from = \$from | $1 | del(.from)) | ${2:-.})" \
        "$NODE/healthy.json" >"$NODE/changed.json"
    check judge "$NODE/changed.json"
}

@test "a healthy node copies each way between each pair, and reduces" {
    run -0 check accept
    assert_equal "$(result peer-copy)" "pass: 56 copies, from 390 to 390 GB/s"
    assert_regex "$(result all-reduce)" "^pass: every sum right, over 8 GPUs"
}

@test "a bad link is blamed on the GPU that the bad pairs share" {
    FAKE_LINKS="slow=3" run -1 check accept
    assert_regex "$(findings)" "^GPU3 peer-copy warn reset: 14 bad copies share this GPU; [^;]*234.0 GB/s[^;]*$"
    require_nvml_call nvmlDeviceGetGpuFabricInfo
    FAKE_LINKS="dead=0 wrong=6" run -2 check accept
    assert_equal "$(findings | cut -d ' ' -f 1-3 | xargs)" "GPU0 peer-copy fail GPU6 peer-copy fail"
}

@test "a GPU that is slow to only some is still named, and one slow pair names both" {
    run -1 rejudge 'if .from == 5 and .to < 3 then .gbs = 200 else . end'
    assert_regex "$(findings)" "^GPU5 peer-copy warn[^;]*;[^;]*$"
    run -1 rejudge 'if .from == 5 and .to == 2 then .gbs = 200 else . end'
    assert_regex "$(findings)" "^node peer-copy warn .*no one GPU to blame; GPU5 to GPU2"
}

@test "links that are all slow are held to their peak, and blame no GPU" {
    require_nvml_call nvmlDeviceGetGpuFabricInfo
    run -1 rejudge '.gbs = 100'
    assert_regex "$(findings)" "^node peer-copy warn .*56 bad copies.*peak is 450"
    run -2 rejudge '.gbs = 20'
}

@test "paths are compared only with their like, and no PCIe rate fails" {
    local bridged='if (.from / 2 | floor) == (.to / 2 | floor) then . else .path = "two CPU sockets" | .gbs = 9 + .to end'
    local no_switch='del(.facts.fabric_state) | .unread.fabric_state = "unsupported"'
    run -0 rejudge "$bridged" "$no_switch"
    run -1 rejudge '.path = "a PCIe switch" | .gbs = if .from == 1 then 0.5 else 50 end' "$no_switch"
    assert_regex "$(findings)" "^GPU1 peer-copy warn"
}

@test "copies that go around the NVSwitch warn, however like each other they are" {
    require_nvml_call nvmlDeviceGetGpuFabricInfo
    run -1 rejudge 'if .from == 4 or .to == 4 then .path = "host memory" | .gbs = 35 else . end'
    assert_regex "$(findings)" "^GPU4 peer-copy warn reset: 14 bad .*though an NVSwitch joins them$"
    run -1 rejudge '.path = "a PCIe switch" | .gbs = 50'
    assert_regex "$(findings)" "^node peer-copy warn reset: 56 bad "
}

@test "a slow GPU does not fail for another's wrong data, and wrong data between two slow ones fails" {
    FAKE_LINKS="slow=3 wrong=6" run -2 check accept
    assert_equal "$(findings | cut -d ' ' -f 1-3 | xargs)" "GPU3 peer-copy warn GPU6 peer-copy fail"
    run -2 rejudge 'if .from == 1 or .from == 2 then .gbs = 200 else . end | .errors = if [.from, .to] == [1, 2] then 1 else 0 end'
    assert_equal "$(findings | cut -d ' ' -f 1-3 | xargs)" "node peer-copy fail GPU1 peer-copy warn GPU2 peer-copy warn"
}

@test "a copy that hangs fails, and NCCL that hangs is undetermined" {
    FAKE_LINKS="hang=2" run -2 check accept
    assert_regex "$(result peer-copy)" "^fail: hung in copying from GPU0 to GPU2"
    FAKE_LINKS="hang=node" run -3 check accept
    assert_regex "$(findings)" "^node all-reduce undetermined .*all-reduce: no answer"
}

@test "wrong sums fail, and a lack of NCCL is a hole that warns" {
    FAKE_LINKS="wrong=node" run -2 check accept
    FAKE_LINKS="no-nccl=node" run -1 gpucheck accept
    assert_output --partial "after ml NCCL"
}

@test "one GPU has nothing to test" {
    make_node 1
    configure "[node]" "ask_slurm = off" "[limits]" "power_reached_percent = 0"
    run -0 check accept
    assert_equal "$(result peer-copy), $(result all-reduce)" "skip: one GPU, skip: one GPU"
}
