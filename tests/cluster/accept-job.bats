#!/usr/bin/env bats
# jobs/accept.sbatch under real Slurm and Lmod, with a script for gpucheck.

load ../common
load jobs

setup() {
    make_checkout
    export REAL_GPUCHECK=$ROOT/bin/gpucheck
    install /dev/stdin bin/gpucheck <<'END'
#!/bin/bash
case $1 in
--version) exit 0 ;;
judge) exec cat "$2" ;;
esac
[[ $2 != --dry-run ]] || exec "$REAL_GPUCHECK" "$@"
report=${*: -1}
echo "${*:1:$#-4} on GPUs $CUDA_VISIBLE_DEVICES under $LOADEDMODULES" >"$report"
if [[ $1 == burn && ${BURN_ENDS:-} == never ]]; then
    trap 'sleep 0.3; echo "partial burn" >"$report"; exit 3' TERM
    scancel --full --signal=TERM "$SLURM_JOB_ID"
    while :; do sleep 0.1; done
fi
[[ $1 == burn ]] && exit "${BURN_ENDS:-0}"
exit "${ACCEPT_ENDS:-0}"
END
}

@test "it takes the whole node, loads CUDA, and burns only when asked" {
    run -0 submit jobs/accept.sbatch
    assert_line "accept on GPUs 0,1 under CUDA/auto"
    refute_output --partial burn
    run -0 submit jobs/accept.sbatch --duration 5m --precision fp64
    assert_line "burn --duration 5m --precision fp64 on GPUs 0,1 under CUDA/auto"
    assert [ -s results/*/burn.json ]
}

@test "it ends with the worse verdict, and does not burn a node that failed" {
    ACCEPT_ENDS=1 run -1 submit jobs/accept.sbatch --duration 5m
    ACCEPT_ENDS=1 BURN_ENDS=2 run -2 submit jobs/accept.sbatch --duration 5m
    ACCEPT_ENDS=2 run -2 submit jobs/accept.sbatch --duration 5m
    assert_line "No burn: the node was not accepted."
}

@test "a burn that Slurm cuts short still shows its report" {
    BURN_ENDS=never run -3 submit jobs/accept.sbatch --duration 5m
    assert_line "partial burn"
}

@test "a burn that is mistyped, or longer than the job, is refused before accept runs" {
    run -64 submit jobs/accept.sbatch --duration 8x
    assert_output --partial "is not a time"
    run -64 submit jobs/accept.sbatch --duration 8h
    assert_output --partial "--time=483"
    refute_output --partial "accept on GPUs"
}

@test "without a gpucheck it says what to run" {
    rm bin/gpucheck
    run -3 submit jobs/accept.sbatch
    assert_output --partial "make setup gpucheck"
}

@test "outside Slurm, it and the fabric job say to use sbatch, and give no verdict" {
    for name in accept fabric; do
        run -64 bash jobs/$name.sbatch
        assert_output "This is a Slurm job. Run: sbatch -A PROJECT jobs/$name.sbatch"
    done
}
