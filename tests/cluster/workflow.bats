#!/usr/bin/env bats
# What `make validate` and `make demo` run. A private cluster plays the site's.

load ../common
load jobs
load waiting

setup() {
    make_checkout
}

@test "validate builds before it submits, and shows the account" {
    run -0 in_cluster env SBATCH_ACCOUNT=physics scripts/validate
    assert_line --regexp 'submitted job [0-9]+: account physics, partition qgpu, time limit 00:10:00'
    assert_equal "${lines[-1]}" "VALIDATED: 1 GPU on n1."
    assert [ ! -s results/*/build.log ]
    refute_output --partial "private one"
}

@test "validate yields to any GPU option or variable" {
    for request in --gres=gpu:2 "-G 2" "--gpus-per-task=1 -n 2" "--gpus-per-socket=2 --sockets-per-node=1"; do
        # shellcheck disable=SC2086
        run -0 in_cluster scripts/validate $request
        assert_line "VALIDATED: 2 GPUs on n1."
    done
    run -0 in_cluster env SBATCH_GPUS_PER_TASK=2 scripts/validate -n 1
    assert_line "VALIDATED: 2 GPUs on n1."
}

@test "validate fails when no GPU was validated" {
    GPUCHECK_ENDS=3 run -3 in_cluster scripts/validate
    assert_line --regexp '^NOT VALIDATED'
}

@test "validate starts a private cluster where the site has none" {
    [[ ! -e /etc/slurm/slurm.conf ]] || skip "this machine has a Slurm of its own"
    # Keeps the real scontrol from looking for a controller in DNS.
    install -D /dev/stdin no-site/scontrol <<END
#!/bin/sh
[ "\$SLURM_CONF" ] && exec "$(type -P scontrol)" "\$@"
END
    PATH=$PWD/no-site:$PATH run -0 scripts/validate
    assert_line --partial "the job runs on a private one"
    assert_line "VALIDATED: 1 GPU on n1."
}

@test "validate passes on Slurm's reason for refusing the job" {
    run -1 in_cluster scripts/validate --partition=nowhere
    assert_output --partial "invalid partition specified: nowhere"
    assert_output --partial SBATCH_PARTITION
}

@test "Ctrl-C cancels a waiting job, whose reason was shown" {
    cat >interrupt <<END
source "$BATS_TEST_DIRNAME/waiting.bash"
start_as_from_terminal scripts/validate --hold
eventually grep -q JobHeldUser log
press_ctrl_c
wait
cat log
squeue --noheader --states=all --format=%T
END
    run -0 in_cluster bash interrupt
    assert_line --regexp 'job [0-9]+ is waiting \(JobHeldUser\)'
    assert_line --regexp 'cancelled job [0-9]+'
    assert_line CANCELLED
}

@test "a job that someone else cancels is a failure" {
    run -1 submit --wrap 'scancel "$SLURM_JOB_ID"; sleep 30'
    assert_line --regexp 'job [0-9]+ ended as CANCELLED'
}

@test "the demo fails when a step that can run here fails" {
    GPUCHECK_ENDS=2 run -2 scripts/demo
    refute_output --partial RECORDED
}

@test "with no GPU, the real demo runs the job, judges the recording and claims nothing" {
    require_no_gpu
    # The real programs, in a scratch checkout.
    rm -r Makefile samples
    mkdir tests && cp -a "$ROOT/tests/recorded" tests
    cp -a "$ROOT/samples" . && cp "$ROOT/bin/gpucheck" bin
    echo 'samples: ; $(MAKE) -C samples' >Makefile
    sed -i 's/^CUDA_MODULE=.*/CUDA_MODULE=/' samples/.toolkit
    run -0 scripts/demo
    refute_output --partial "solve, GPU"
    for sample in samples/*/Makefile; do
        [[ $sample != */solve/* ]] || continue
        assert_line --regexp "$(basename "${sample%/*}"), GPU 0 +(not run|skipped) +[^ ]"
    done
    assert_line --regexp 'gpucheck quick +not run'
    assert_line --regexp '^RECORDED'
    # Only the recording is called one; the job's own report is not.
    assert_regex "${output#*RECORDED}" 'saved report'
    assert_regex "${output%%RECORDED*}" 'GPUCHECK UNKNOWN'
    refute_regex "${output%%RECORDED*}" 'saved report|recorded on'
    assert_output --partial "NVIDIA H100"
    assert_equal "${lines[-1]}" "Nothing here was validated: this machine has no NVIDIA GPU."
    assert_equal "$(jq -r .verdict results/*/gpucheck.json)" undetermined
}

@test "a target that is named with setup sees what set-up fetched" {
    cp -R "$ROOT"/{Makefile,mk} .
    cp "$ROOT"/samples/{toolkit,parallel}.mk samples
    echo 'echo "fetched: ; @echo built after set-up" >>mk/docs.mk' >scripts/setup
    run -0 make -j2 fetched setup
    assert_output "built after set-up"
    echo 'exit 1' >scripts/setup
    run -2 make setup fetched
    refute_output --partial built
}
