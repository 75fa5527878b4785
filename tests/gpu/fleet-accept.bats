#!/usr/bin/env bats
# gpucheck fleet-accept on this machine's real GPUs, as the one node of a private cluster.

load ../common

setup() {
    require_gpu
    source "$ROOT/scripts/lib/our-gpus.sh"
    OURS=$(our_gpus) || skip "$OURS"
    cd "$BATS_TEST_TMPDIR" || return
}

# accept_after COMMAND OPTION...
accept_after() {
    # shellcheck disable=SC2016
    run timeout 120 "$ROOT/bin/private-slurm" bash -c "$1"' && exec "$@"' - \
        "$ROOT/bin/gpucheck" fleet-accept out --partition qgpu --level quick --html page.html "${@:2}"
    assert [ "$status" -le 1 ]
    assert_line --partial GPU-hours
    assert_regex "$(tail -n +2 out/roster.tsv)" $'^n1\treported\t(pass|warn)$'
    assert_equal "$(jq '[.gpus[] | select(.facts.memory_gbs > 0)] | length' out/n1.json)" \
        "$(wc -l <<<"$OURS")"
    assert [ -s page.html ]
}

@test "a job tests every GPU of the node" {
    accept_after true
}

@test "root tests a drained node" {
    require_root
    [[ $OURS != *" GPU-"* ]] || skip "only some of this machine's GPUs are ours"
    accept_after "scontrol update nodename=n1 state=drain reason=new" --drained
    assert_line --partial "stay drained"
}
