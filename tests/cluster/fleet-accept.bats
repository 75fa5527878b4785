#!/usr/bin/env bats
# gpucheck fleet-accept under real Slurm. The loads on the nodes are replayed.

load ../common
load ../cli/node
load waiting
load fleet

teardown() {
    stop_fleet
}

@test "every node is accounted for: healthy, failing, drained and down" {
    start_fleet 4
    quirk n2 FAKE_NVML="$FAKE_NVML 1:remap_failed=1"
    scontrol update nodename=n3 state=drain reason=$'new | rack\t7'
    scontrol update nodename=n4 state=down reason="no power"
    run -2 accept --partition qgpu --duration 1s
    assert_line --index 0 "4 nodes: 2 to test, 0 reported, 0 with a job already, 2 left out."
    assert_line --index 1 --regexp '^4 GPUs at .*: about 0.07 GPU-hours, and at most 1.33.$'
    assert_line "n3 drained: new | rack?7 (idle+drain)"
    assert_line "n4 down: no power (down)"
    refute_output --partial $'\e'
    assert_equal "$(states)" "n1 reported n2 reported n3 drained n4 down"
    assert_equal "$(cd out && echo *.json)" "n1.burn.json n1.json n2.json"
    assert_equal "$(jq -c '[.level, (.gpus | length)]' out/n1.json)" '["accept",2]'
}

@test "nodes that are out for one reason take one line" {
    start_fleet 3
    scontrol update nodename='n[1-3]' state=drain reason=new
    run -0 accept --partition qgpu --dry-run
    assert_line --index 1 "n[1-3] drained: new (idle+drain)"
    assert_line --index 2 "Root can test drained nodes with --drained."
}

@test "the summary is fleet's, with the slow node named, and alone on standard output" {
    start_fleet 6
    jq '.gpus[0].facts.memory_gbs *= 0.94' "$FAKE_RECORDING" >slow.json
    quirk n4 "FAKE_RECORDING=$PWD/slow.json"
    run -1 --separate-stderr accept --partition qgpu --level quick --json --html out/page.html
    assert_equal "$(jq -c '[.outliers[] | [.host, .fact]] | unique' <<<"$output")" '[["n4","memory_gbs"]]'
    assert [ -s out/page.html ]
}

@test "it ends with commands that release what passed, drain what failed, and test the rest again" {
    start_fleet 7
    jq '.gpus[0].facts.memory_gbs *= 0.88' "$FAKE_RECORDING" >slow.json
    quirk n2 "FAKE_RECORDING_1=$PWD/slow.json"
    quirk n4 FAKE_NVML="$FAKE_NVML remap_failed=1"
    scontrol update nodename=n7 state=drain reason=new
    run -2 accept --partition qgpu --level quick
    refute_output --partial "To release"
    scontrol update nodename='n[1-3]' state=drain reason=new
    scontrol update nodename=n5 state=drain reason="gpucheck: GPU0 ecc: later; reset"
    scontrol update nodename=n6 state=drain reason=fan
    run -2 accept --partition qgpu
    assert_equal "$(tail -n 8 <<<"$output")" "Passed: n[1,3,5-6]
To release the 2 that passed and are drained for \"new\":
  scontrol update nodename='n[1,3]' state=resume
To release the 1 that passed and is drained for \"fan\":
  scontrol update nodename='n6' state=resume
To keep jobs off what failed and is still in service:
  scontrol update nodename='n4' state=drain reason='failed acceptance'
To test again, after any remedy, run this command with --rerun 'n[2,4]'"
    grep '^  scontrol' <<<"$output" | sh -e
    assert_equal "$(sinfo -h -t drain -o %N)" "n[2,4-5,7]"
}

@test "no release is offered for a fleet that is worse than its baseline" {
    start_fleet 3
    FOLDER=before run -0 accept --partition qgpu --level quick
    jq '.gpus[0].facts.memory_gbs *= 0.96' "$FAKE_RECORDING" >slow.json
    FAKE_RECORDING=$PWD/slow.json run -0 accept --partition qgpu --level quick
    scontrol update nodename='n[1-3]' state=drain reason=new
    run -0 accept --partition qgpu
    assert_line --partial "To release the 3"
    run -1 accept --partition qgpu --baseline before
    refute_output --partial "To release"
}

@test "a job is exclusive and has all GPUs, whatever the caller's variables and the folder's name" {
    start_fleet 2
    # shellcheck disable=SC2016
    FOLDER='a b%j;$(touch x)"'\''é'
    SBATCH_GPUS=1 SBATCH_WAIT=1 SQUEUE_PARTITION=other CUDA_VISIBLE_DEVICES=1 SLURM_JOB_ID=7 \
        run -0 accept --nodelist 'n[1-2]' --nodelist n1 --level quick --account physics
    assert_equal "$(states)" "n1 reported n2 reported"
    assert_equal "$(squeue -h -t all -o '%h %C' | uniq)" "NO 64"
    assert_equal "$(squeue -h -t all -o %a | uniq)" physics
    assert_equal "$(jq '.gpus | length' "$FOLDER/n2.json")" 2
    assert [ -f "$FOLDER/logs/n2.log" ]
}

@test "a second run repeats only what is missing, damaged or undetermined, and keeps what it replaces" {
    start_fleet 5
    quirk n2 FAKE_NVML="$FAKE_NVML remap_failed=1"
    quirk n3 FAKE_NVML="$FAKE_NVML compute_mode=2"
    run -2 accept --partition qgpu --level quick
    assert_equal "$(started)/$(detail n3)" "n1 n2 n3 n4 n5/undetermined"
    rm quirks/* out/n4.json
    truncate -s 100 out/n5.json
    run -2 accept --partition qgpu
    assert_line --partial "not tested again, unless --rerun names it"
    assert_equal "$(started)" "n3 n4 n5"
    assert_equal "$(stat -c %s out/earlier/n5.1.json)" 100
    mv out/n2.json out/earlier
    run -0 accept --partition qgpu
    assert_equal "$(started)" n2
    run -0 accept --partition qgpu
    assert_equal "$(started)" ""
}

@test "--rerun repeats every test on the nodes that it names, and keeps each earlier report" {
    start_fleet 3
    quirk n2 FAKE_NVML="$FAKE_NVML remap_failed=1"
    run -2 accept --partition qgpu --level quick --duration 1s
    : >started
    run -2 accept --partition qgpu --rerun n2
    assert_equal "$(started)" n2
    rm quirks/n2
    run -0 accept --partition qgpu --rerun 'n[2-3]'
    assert_equal "$(started)" "n2 n3"
    assert_equal "$(cd out/earlier && echo *.json)" "n2.1.json n2.2.json n3.1.burn.json n3.1.json"
    assert_equal "$(cd out && echo n[23]*.json)" "n2.burn.json n2.json n3.burn.json n3.json"

    scontrol update nodename=n3 state=drain reason=fan
    run -3 accept --partition qgpu --rerun n3
    assert_equal "$(states)" "n1 reported n2 reported n3 drained"
}

@test "a folder keeps its nodes and its tests; a burn can be added, and nothing else changed" {
    start_fleet 2
    run -0 accept --nodelist n1,n2 --level quick
    run -3 accept --nodelist n1 --duration 1s --precision fp16
    assert_equal "$(states)" "n1 reported n2 never-ran"
    run -0 accept --nodelist n2
    assert_equal "$(cd out && echo *.json earlier/*.json)" \
        "n1.burn.json n1.json n2.burn.json n2.json earlier/*.json"
    for other in --level=accept --duration=2s; do
        run -64 accept --nodelist n1 "$other"
        assert_output --partial "is for --level quick --duration 1s --precision FP16"
    done
    echo "n3 lost" >>out/roster.tsv
    run -64 accept --nodelist n1
    assert_output --partial "roster.tsv: line 4"
}

@test "after kill -9 the next run adopts the jobs; a run beside it is refused" {
    start_fleet 2
    occupy n2
    hold_back n1
    start_accept --partition qgpu --level quick
    eventually job_on n1
    eventually job_on n2 pending
    run -64 accept --partition qgpu
    assert_output --partial "another fleet-accept is at work"
    kill -KILL "$STARTED"
    assert_ends_with 137
    assert_equal "$(states)" "n1 pending n2 pending"

    start_accept --partition qgpu
    eventually grep -q "0 to test, 0 reported, 2 with a job already" log
    let_go n1
    scancel --name other
    assert_ends_with 0
    assert_equal "$(started)" "n1 n2"
}

@test "Ctrl-C cancels its own jobs and no others, and the next run does the burn again" {
    start_fleet 2
    occupy n2
    start_accept --partition qgpu --level quick --duration 5m
    eventually has_reported n1
    press_ctrl_c
    assert_ends_with 3
    assert_equal "$(states)" "n1 died n2 never-ran"
    assert_equal "$(squeue -h -o %j)" other
    run -0 accept --nodelist n1 --dry-run
    assert_line --partial "1 to test"
}

@test "jobs that are killed, run out of time or lose their node are listed as such" {
    start_fleet 5
    occupy n4
    occupy n5
    for name in n1 n2 n3; do hold_back $name; done
    start_accept --partition qgpu --level quick
    for name in n1 n2 n3; do eventually job_on $name; done
    eventually job_on n5 pending
    scancel "$(job_on n1)" "$(job_on n4 pending)"
    scontrol update "job=$(job_on n2)" endtime=now+1
    scontrol update nodename=n3 state=down reason=smoke
    scontrol update nodename=n5 state=drain reason="bad fan"
    assert_ends_with 3
    assert_equal "$(states)" "n1 died n2 timed-out n3 died n4 never-ran n5 drained"
    assert_regex "$(detail n3)" NODE_FAIL
    assert_equal "$(squeue -h -t pending)" ""
}

@test "a job that does not start within --wait, or never could, is cancelled with Slurm's reason" {
    start_fleet 1 --conf "PartitionName=short Nodes=n1 MaxTime=1"
    occupy n1
    run -3 accept --nodelist n1 --wait 1s
    assert_regex "$(states) $(detail n1)" "^n1 never-ran job [0-9]+ did not start within --wait"
    run -3 accept --partition short
    assert_regex "$(detail n1)" "cannot start: PartitionTimeLimit"
    assert_equal "$(squeue -h -o %j)" other
}

@test "a node that tests fewer GPUs than Slurm counts has not reported" {
    start_fleet 1
    quirk n1 CUDA_VISIBLE_DEVICES=0
    run -3 accept --nodelist n1 --level quick
    assert_regex "$(states) $(detail n1)" "^n1 died .*Slurm counts 2 GPUs on it, but quick tested 1"
}

@test "a program or a folder that the node cannot see is diagnosed" {
    start_fleet 1
    cp "$GPUCHECK" copy
    wrap sbatch <<<"rm -f copy; [[ ! -f unshare ]] || rmdir out/logs"
    GPUCHECK=$PWD/copy run -3 accept --nodelist n1
    assert_regex "$(states) $(detail n1)" "^n1 died .*cannot see gpucheck"
    touch unshare
    run -3 accept --nodelist n1
    assert_regex "$(states) $(detail n1)" "^n1 died .*no log: is the folder on a file system"
}

@test "a limit on submissions, a lost answer and a silent controller cost no node and make no twin" {
    start_fleet 4
    hold_back n2
    wrap squeue <<<'[[ ! -f silent ]] || { rm silent quirks/n2; exit 1; }'
    wrap sbatch <<'END'
case $* in
*nodelist=n1*) mkdir limit 2>/dev/null && echo "sbatch: error: QOSMaxSubmitJobPerUserLimit" >&2 && exit 1 ;;
*nodelist=n2*) PATH=${PATH#*:} sbatch "$@" >/dev/null; echo "Socket timed out" >&2; exit 1 ;;
*nodelist=n3*) touch silent ;;
*nodelist=n4*) echo "sbatch: error: Invalid account" >&2 && exit 1 ;;
esac
END
    run -3 accept --partition qgpu --level quick
    assert_equal "$(states)" "n1 reported n2 reported n3 reported n4 never-ran"
    assert_equal "$(detail n4)" "sbatch failed: Invalid account"
    assert_equal "$(started)" "n1 n2 n3"
}

@test "a reservation's nodes are tested within it" {
    start_fleet 3
    scontrol create reservation reservationname=new nodes='n[2-3]' starttime=now duration=60 \
        "users=$(id -un)" flags=maint
    run -0 accept --reservation new --level quick
    assert_equal "$(states)" "n2 reported n3 reported"
    run -64 accept --reservation new --nodelist n1
    assert_output --partial "n1 is not in the reservation"
}

@test "a dry run and a mistake submit nothing" {
    start_fleet 1
    run -0 accept --partition qgpu --dry-run --duration 1h
    assert_line --partial "about 2.03 GPU-hours"
    assert [ ! -e out ]
    while IFS='|' read -r options message; do
        # shellcheck disable=SC2086
        run -64 accept $options
        assert_output --partial -- "$message"
    done <<'END'
|needs --partition, --reservation or --nodelist
--partition gpu|did you mean "qgpu"
--nodelist n1,n9|no partition has a node "n9"
--reservation none|no reservation "none"
--nodelist n1 --level burn|--level is quick or accept
--nodelist n1 --precision fp16|needs --duration
--nodelist n1 --html nowhere/page.html|cannot write nowhere/page.html
--nodelist n1 --baseline nowhere|--baseline:
--nodelist n1 --baseline nowhere --dry-run|--baseline:
--nodelist n1 --baseline quirks|--baseline:
--nodelist n1 --rerun n9|--rerun: the other options do not choose "n9"
--nodelist n1 --wait soon|--wait: "soon" is not a time
END
    FOLDER=nowhere/out run -64 accept --nodelist n1
    assert_output --partial "cannot make the folder"
    assert_equal "$(squeue -h -t all)" ""
}

@test "a folder on a local disk, and a missing cuBLAS or NCCL, are warned of before anything starts" {
    [[ $(stat -f -c %T "$BATS_TEST_TMPDIR") =~ ^(ext|xfs|btrfs|tmpfs|overlay) ]] || skip "no local disk"
    unshare --mount true 2>/dev/null || skip "hiding the toolkit needs a mount namespace"
    ! ldconfig -p | grep libcublasLt | grep -qv " $(realpath -m /usr/local/cuda)/" || skip "cuBLAS is among the system's libraries"
    # A cloud node has no address until it is powered up, and a dry run leaves it down.
    start_fleet 1 --conf "NodeName=far State=CLOUD" --conf PrivateData=cloud \
        --conf ResumeProgram=/bin/true --conf SuspendProgram=/bin/true --conf SuspendTime=9999
    # shellcheck disable=SC2016
    run -0 unshare --mount bash -c '[[ ! -d /usr/local/cuda ]] || mount -t tmpfs none /usr/local/cuda/
        exec "$0" fleet-accept out --nodelist far --dry-run' "$GPUCHECK"
    assert_line --regexp "^Warning: .*/out is on this machine's own disk"
    assert_line --regexp "^Warning: .*no cuBLAS"
    ldconfig -p | grep libnccl | grep -qv " $(realpath -m /usr/local/cuda)/" || assert_line --regexp "^Warning: .*no NCCL"
    run -0 accept --nodelist n1 --level quick --dry-run
    refute_output --partial Warning
}

@test "a terminal gets one live line" {
    require_command script
    start_fleet 1
    run -0 script -qec "'$GPUCHECK' --config '$NODE/conf' fleet-accept out --nodelist n1" /dev/null
    assert_output --regexp $'\r0:00:[0-9]+ 0 of 1 reported'
}
