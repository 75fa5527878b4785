#!/usr/bin/env bats
# gpucheck fleet-accept --drained under real Slurm.

load ../common
load ../cli/node
load waiting
load fleet

setup() {
    require_root
    source "$ROOT/scripts/private-slurm/loopback.sh"
    host_is_localhost || skip "srun would listen on the network, since it runs outside private-slurm"
}

teardown() {
    stop_fleet
}

drains() {
    sinfo --noheader --list-reasons --format '%N %T %u %H %E'
}

test_has_ended() {
    ! pgrep -f "fleet-job $PWD/out" >/dev/null
}

@test "drained nodes are tested and stay as they were; one that still has a job is left alone" {
    start_fleet 3
    occupy n3
    scontrol update nodename=n2,n3 state=drain reason="new, see ticket 7"
    sbatch --quiet --nodelist n2 --output /dev/null --wrap true
    before=$(drains)
    run -3 accept --partition qgpu --drained --duration 1s
    assert_equal "$(states)" "n1 reported n2 reported n3 drained"
    assert_equal "$(jq -r .verdict out/n2.json out/n2.burn.json | xargs)" "pass pass"
    assert_equal "$(drains)" "$before"
    assert_equal "$(started)" "n1 n2"
}

@test "a prolog that fails does not cost the node its reason" {
    start_fleet 1 --conf Prolog=/bin/false
    scontrol update nodename=n1 state=drain reason=new
    before=$(drains)
    run -3 accept --nodelist n1 --drained
    assert_regex "$(states) $(detail n1)" "^n1 died srun ended as FAILED"
    assert_equal "$(drains)" "$before"
}

@test "Ctrl-C, kill -9 and a resume each end the load" {
    start_fleet 1
    scontrol update nodename=n1 state=drain reason=new
    for ending in ctrl-c kill resume; do
        rm -rf out
        start_accept --nodelist n1 --drained --level quick --duration 5m
        eventually has_reported n1
        case $ending in
        ctrl-c) press_ctrl_c && assert_ends_with 3 ;;
        kill) kill -KILL "$STARTED" && assert_ends_with 137 ;;
        resume) scontrol update nodename=n1 state=resume && assert_ends_with 3 ;;
        esac
        eventually test_has_ended
    done
    assert_regex "$(states) $(detail n1)" "^n1 died it was resumed"
}

@test "where Slurm confines devices, the test gets a scope of its own" {
    start_fleet 1
    scontrol update nodename=n1 state=drain reason=new
    # A private cluster has no cgroups.
    wrap scontrol <<<'[[ $* != *"show config" ]] || echo "ConstrainDevices        = yes"'
    install /dev/stdin wrappers/systemd-run <<END
#!/bin/bash
echo "\$1 \$2" >'$PWD/scope'
exec "\${@:3}"
END
    sed -i /ask_slurm/d "$NODE/conf"
    run -0 accept --nodelist n1 --drained --level quick
    assert_equal "$(cat scope)" "--scope --quiet"
}

@test "nodes are tested straight after they are resumed into a reservation" {
    start_fleet 2
    scontrol update nodename=n1,n2 state=drain reason=new
    scontrol create reservation reservationname=new nodes=n1,n2 starttime=now duration=1-0 users=root flags=maint
    scontrol update nodename=n1,n2 state=resume
    run -0 accept --reservation new --level quick
    assert_equal "$(states)" "n1 reported n2 reported"
}
