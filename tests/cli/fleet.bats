#!/usr/bin/env bats
# gpucheck fleet. Its statistics are tested in tests/unit/test_fleet_statistics.c.

load ../common
load fleet

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    make_fleet now 6 8
}

@test "a card that is slow inside its limits is named, and no other" {
    make_fleet now 25 8
    expect_outliers 0 "" now
    change '.gpus[3].facts.gemm_bf16_tflops = 683' now/n0017.json
    run -0 "$ROOT/bin/gpucheck" judge --config /dev/null now/n0017.json
    expect_outliers 1 "n0017 3 gemm_bf16_tflops" now
    assert_equal "$(jq -r '.verdict, .outliers[0].gpu' fleet.json)" "warn"$'\n'"$(jq -r '.gpus[3].uuid' now/n0017.json)"
    run -1 fleet now/*.json
    assert_line --index 0 "GPUCHECK WARNING - 1 node to look at, 24 nodes passed"
    assert_line --regexp '^  GPU3 \(0000:21:00.0, serial 1650000017003\) fleet: slower than its peers'
    assert_line --partial "Remedy: rerun"
}

@test "where every GPU of a node is slow, the remedy is for the node and not for its cards" {
    make_fleet now 25 8
    change '.gpus[].facts.gemm_bf16_tflops *= 0.85' now/n0002.json
    change '.gpus[1:][].facts.gemm_bf16_tflops *= 0.85' now/n0004.json
    run -1 fleet now --json --output fleet.json
    assert_equal "$(jq -r '.nodes[] | select(any(.findings[]; .advice // "" | test("all its GPUs are slow"))) | .host' fleet.json)" n0002
    assert_equal "$(jq -r '[.outliers[].host] | unique | join(" ")' fleet.json)" "n0002 n0004"
}

@test "NVLink copies and an all-reduce that pass in their node are held to other nodes'" {
    change '.gpus[].facts.peer_copies[].gbs *= 0.85' now/n0002.json
    # shellcheck disable=SC2016
    change '.gpus[] |= (.index as $from | .facts.peer_copies[] |= if $from == 5 or .to == 5 then .gbs *= 0.8 else . end)' now/n0003.json
    change '.facts.all_reduce_gbs *= 0.7' now/n0004.json
    for node in 2 3 4; do run -0 "$ROOT/bin/gpucheck" judge --config /dev/null now/n000$node.json; done
    expect_outliers 1 "$(printf 'n0002 %d peer_copies\n' {0..7})"$'\nn0003 5 peer_copies\nn0004 null all_reduce_gbs' now
    run -1 fleet now
    refute_output --partial riser
}

@test "hot and error-prone cards are named, but not one that a job keeps hot" {
    change '.gpus[0].facts.load_temperature_c = 78 | .gpus[1].facts.remapped_rows_correctable = 6' now/n0002.json
    change '.gpus[0].facts += {temperature_c: 75, processes: [{pid: 7, name: "job", monitor: false}]}' now/n0003.json
    expect_outliers 1 $'n0002 0 load_temperature_c\nn0002 1 remapped_rows_correctable' now
    assert_regex "$(jq -c .caveats fleet.json)" "something else used, on n0003"
}

@test "a driver, VBIOS, power limit or GPU count that differs is named once" {
    change '.facts.driver_version = "575.57.08"' now/n0001.json
    change '.gpus[].facts.vbios = "96.00.74.00.01"' now/n0002.json
    change '.gpus[2].facts.power_limit_w = 650' now/n0003.json
    change 'del(.gpus[7], .facts.bus_gpus[7]) | .facts.driver_gpus = 7' now/n0004.json
    expect_outliers 1 $'n0001 null driver_version\nn0004 null gpu_count\nn0002 null vbios\nn0003 2 power_limit_w' now
}

@test "capped cards are compared with each other, and the site's word outranks the majority" {
    change '.gpus[].facts |= (.power_limit_w = 500 | .gemm_fp16_tflops *= 0.85)' now/n000[12].json
    expect_outliers 1 $'n0001 null power_limit_w\nn0002 null power_limit_w' now
    printf '[node]\npower_limit_w = 500\n' >capped.conf
    rm now/n0006.json
    expect_outliers 1 "$(printf 'n000%d null power_limit_w\n' 3 4 5)" now --config capped.conf
    expect_outliers 0 "" now/n000[12].json --config capped.conf
}

@test "models and levels are not compared with each other" {
    RECORDING=$ROOT/tests/recorded/h200-accept.json make_fleet h200 3 4 1 memory_gbs=1.02
    change '.host = "h200-" + .host' h200/*.json
    RECORDING=$ROOT/tests/recorded/h100-quick.json make_fleet quick 3 8
    expect_outliers 0 "" now h200 quick
    assert_equal "$(jq -c '[.groups[] | [.level, .gpus]]' fleet.json)" '[["accept",48],["quick",24],["accept",12]]'
    assert_equal "$(jq -r .summary fleet.json)" "9 nodes passed"
}

@test "only a host's latest report speaks for its driver" {
    RECORDING=$ROOT/tests/recorded/h100-quick.json make_fleet quick 1 8
    change '.facts.driver_version = "575.57.08" | .time = "2026-01-01T00:00:00Z"' quick/n0001.json
    expect_outliers 0 "" now quick
    change '.time = "2028-01-01T00:00:00Z"' quick/n0001.json
    expect_outliers 1 "n0001 null driver_version" now quick
}

@test "too few peers are not compared, and it says so" {
    run -0 fleet "$ROOT/tests/recorded"
    assert_line --partial "Not compared: any figure, for want of 3 peers"
}

@test "it judges facts under today's configuration, and ignores stored verdicts" {
    change '.verdict = "fail" | .results[].verdict = "fail"' now/n0001.json
    run -0 fleet now
    change '.gpus[0].facts.remap_failed = true' now/n0002.json
    run -2 fleet now
    assert_line "fail  n0002"
    assert_line --partial "Remedy: replace"
    printf '[checks]\nskip = memory-repair\n' >site.conf
    run -1 fleet now --config site.conf
    assert_line --regexp "^Not run: .*memory-repair,.* on all 6 nodes$"
    assert_line "warn  n[0001-0006] (6 nodes)"
}

@test "a host's newest report counts, unless it leaves out what an older one found" {
    cp now/n0001.json now/old.json
    change '.time = "2026-01-01T00:00:00Z" | .gpus[5] |= (.uuid = "GPU-returned" | .facts.remap_failed = true)' now/old.json
    run -0 fleet now
    assert_line "Set aside: an older report of accept (fail), for the newest, on n0001"

    run -2 fleet now/old.json <(jq 'del(.checks[6])' now/n0001.json)
    run -2 fleet now/old.json <("$ROOT/bin/gpucheck" judge --json --gpu 0 now/n0001.json)
    run -2 fleet now/old.json <(jq '.host = "n0001"' now/n0002.json)
    assert_line --partial "Kept several"
}

@test "bad files are listed, and the rest are still compared" {
    change '.gpus[].facts.gemm_bf16_tflops = 650' now/n0001.json
    : >now/empty.json
    head -c 100000 now/n0002.json >now/cut.json
    echo '[1]' >now/other.json
    mkfifo now/pipe.json
    mkdir now/logs nothing && echo junk | tee now/logs/n0001.json >now/notes.txt
    expect_outliers 3 "$(printf 'n0001 %d gemm_bf16_tflops\n' {0..7})" now absent.json nothing
    run -0 jq -r '.unreadable[] | "\(.path): \(.reason)"' fleet.json
    assert_equal "${#lines[@]}" 6
    assert_line "now/empty.json: the file is empty"
    assert_line --partial "now/cut.json: the report is truncated"
    assert_line --partial "now/other.json: not a gpucheck report"
    assert_line "now/pipe.json: not a regular file"
    assert_line "absent.json: No such file or directory"
    assert_line "nothing: the folder has no *.json"
}

@test "with nothing to read or nowhere to write, it is a usage error" {
    run -64 fleet
    run -64 fleet absent
    assert_output --partial "absent: No such file"
    run -64 fleet now --baseline absent
    assert_output --partial "--baseline"
    run -64 fleet now --html nowhere/page.html
    run -64 fleet now --csv - --html -
    run -64 fleet now --format junit
}

@test "a roster names the nodes, and every form lists those that were not tested" {
    change '.host = "same"' now/*.json
    jq '.level = "burn"' now/n0001.json >now/n0001.burn.json
    write_roster now n000{1..5}" reported " "n0006 died in the burn" "lost reported " "sick drained bad DIMM"
    run -3 fleet now --html page.html --csv fleet.csv
    assert_line "Not tested: sick (drained: bad DIMM)"
    assert_line "Not tested: n0006 (died: in the burn)"
    assert_line --partial "Not tested: lost (missing"
    grep -q '<b>sick</b> drained: bad DIMM' page.html
    grep -q '^"sick","not tested","drained: bad DIMM"' fleet.csv
    run -3 fleet now --json --output fleet.json
    assert_equal "$(jq -c '[.not_tested[].host]' fleet.json)" '["lost","n0006","sick"]'
    assert_equal "$(jq -c '[.nodes[:3][].host]' fleet.json)" '["n0001","n0001","n0002"]'
}

@test "a roster with no report, or a damaged one, is undetermined" {
    mkdir none && write_roster none "a1 down " "a2 down "
    run -3 fleet none --html page.html --csv fleet.csv --calibrate site.conf
    assert_line "Not tested: a[1-2] (down)"
    write_roster now "n0001 reported "
    run -0 fleet now
    write_roster now "n0001 asleep " "a3 pending "
    run -3 fleet now
    assert_line "Not read: now/roster.tsv: line 2: there is no such state"
    assert_line "Not tested: a3 (pending)"
}

@test "a baseline shows what an upgrade changed" {
    make_fleet before 7 8 1
    run -0 fleet now --baseline before
    assert_line "As in the baseline: 24 of 24 measures"
    assert_line "Changed: no report now, on n0007"

    make_fleet before 7 8 1 gemm_fp8_tflops=1.05 gemm_int8_tflops=0.95
    change '.facts.driver_version = "575.57.08"' before/*.json
    run -1 fleet now --baseline before
    assert_line --regexp '^Worse: gemm_fp8_tflops is [45]\.[0-9]% lower'
    assert_line --regexp '^Better: gemm_int8_tflops'
    assert_line "Changed: driver_version from 575.57.08 to 580.178.04, on 6 nodes: n[0001-0006]"

    change '.host += "-old"' before/*.json
    expect_outliers 1 "" now --baseline before
    assert_equal "$(jq -c '[.shifts[] | select(.change == "worse") | .fact, .pairs]' fleet.json)" '["gemm_fp8_tflops",0]'
}

@test "the first nodes of an upgrade do not vanish among the rest" {
    cp -r now before
    change '.facts.driver_version = "590.1" | .gpus[].facts.fp32_tflops *= 0.975' now/n000[12].json
    run -1 fleet now --baseline before --json --output fleet.json
    assert_equal "$(jq -c '[.shifts[] | select(.change != "none") | .fact, .upgraded, .pairs]' fleet.json)" \
        '["fp32_tflops",true,16]'
}

@test "a baseline with nothing comparable is undetermined" {
    run -3 fleet now --baseline "$ROOT/tests/recorded/h200-quick.json"
    assert_line --index 0 --partial "nothing in the baseline can be compared"
}

@test "--calibrate makes judge tight for a model with no calibration" {
    change '.gpus[].facts.device_id = "2339"' now/*.json
    jq '.gpus[].facts.mma_bf16_tflops *= 0.88' now/n0001.json >slow.json
    run -0 "$ROOT/bin/gpucheck" judge --config /dev/null slow.json
    run -0 fleet now --calibrate site.conf
    assert_output --partial "Not calibrated"
    run -1 "$ROOT/bin/gpucheck" judge --config site.conf slow.json
    assert_line --index 0 --partial "tensor-rate"
    run -0 fleet now --config site.conf
    refute_output --partial "Not calibrated"
}

@test "--calibrate excuses no fault that the whole fleet has" {
    make_fleet now 6 8 1 memory_gbs=0.6
    change '.gpus[].facts.power_limit_w = 500' now/*.json
    run -2 fleet now --calibrate site.conf
    run -2 fleet now --config site.conf
    assert_output --partial "below the default of 700"
    grep -q '^# memory_gbs = .*left out' site.conf
}

@test "a hostile name is inert in the terminal and in CSV" {
    change '.host = "=cmd|\"/c\",\u001b[2J\n" | .facts.driver_version = "-1"' now/n0001.json
    run -1 fleet now
    assert_line 'warn  =cmd|"/c",?[2J?'
    run -1 fleet now --csv -
    assert_equal "${#lines[@]}" 49
    assert_line --index 1 --regexp "^\"'=cmd\|\"\"/c\"\",\?\[2J\?\",\"warn\",.*,\"'1650000001000\",.*,\"'-1\",8,"
    # shellcheck disable=SC2001
    assert_equal "$(sed 's/"[^"]*"//g' <<<"$output" | awk -F , '{ print NF }' | uniq | wc -l)" 1
}

@test "a chart of a count has one tick for each whole number" {
    jq '.gpus[0].facts.pcie_replays = 1' "$ROOT/tests/recorded/h100-accept.json" >one.json
    run -0 fleet one.json --html -
    assert_equal "$(grep 'Histogram of pcie_replays' <<<"$output" | grep -oP 'class="tick"[^>]*>\K[^<]*' | xargs)" "0 1 2"
}

@test "a long list of findings is cut, but every node is still named" {
    make_fleet now 70 4 1 memory_gbs=0.85
    run -1 fleet now
    assert_equal "$(grep -c '^warn  ' <<<"$output")" 60
    assert_line --partial "Also: warn, with findings in --json and --html: n"
}

@test "fleet-accept refuses two printed outputs before it asks Slurm for anything" {
    run -64 env PATH=/nowhere "$ROOT/bin/gpucheck" fleet-accept "$BATS_TEST_TMPDIR/accepted" \
        --partition qgpu --html - --csv -
    assert_output "gpucheck: only one of --html, --csv and --calibrate can be -"
}
