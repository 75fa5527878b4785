#!/usr/bin/env bats
# The job templates. A stand-in for vector_add says where each task ran.

load ../common
load jobs

setup() {
    make_checkout
    install -D /dev/stdin samples/vector_add/vector_add <<'END'
#!/bin/bash
echo "$SLURMD_NODENAME GPUs=$CUDA_VISIBLE_DEVICES $LOADEDMODULES ($*)"
END
}

# each_template SBATCH_OPTION...: submits all four, and prints each one's name, status and output.
each_template() {
    in_cluster --nodes 2 bash -c 'for name in one-gpu task-per-gpu multi-node array; do
        "$0/scripts/run-job" --array=0 --output=$name.out "$@" "$0/jobs/$name.sbatch" >/dev/null
        echo "$name $? $(tail -n 1 $name.out)"
    done' "$CHECKOUT" "$@"
}

# assert_each_template PATTERN
assert_each_template() {
    for name in one-gpu task-per-gpu multi-node array; do
        assert_line --regexp "^$name $1"
    done
}

@test "one-gpu runs the sample on one GPU, with CUDA loaded" {
    run -0 submit jobs/one-gpu.sbatch
    assert_line "n1 GPUs=0 CUDA/auto ()"
}

@test "a copy of a template runs another program, and fails as it does" {
    mkdir ../home && cp jobs/one-gpu.sbatch ../home && cd ../home
    GPUKIT=$CHECKOUT run -5 submit one-gpu.sbatch sh -c 'echo "a  b"; exit 5'
    assert_line "a  b"
}

@test "the templates work from the jobs folder" {
    cd jobs
    run -0 each_template
    assert_each_template '0 .* CUDA/auto '
}

@test "from any other folder the templates say to set GPUKIT" {
    cd ..
    run -0 each_template
    assert_each_template '1 .*set GPUKIT'
}

@test "from any other folder the templates use the gpucheck module's folder" {
    cd ..
    GPUKIT_SHARE=$CHECKOUT run -0 each_template
    assert_each_template '0 .* CUDA/auto '
}

@test "a template that is run, not submitted, says to use sbatch" {
    for name in one-gpu task-per-gpu multi-node array; do
        run -1 bash jobs/$name.sbatch
        assert_output --partial "This is a Slurm job. Run: sbatch -A PROJECT jobs/$name.sbatch"
    done
}

@test "before make, the templates say to run it" {
    rm samples/vector_add/vector_add
    run -0 each_template
    assert_each_template "1 vector_add is not built. On the login node, run: make -C '.*' samples"
}

@test "a template says why it cannot start a program, and starts all that srun can" {
    printf '#!/bin/sh\r\necho ran\r\n' | install /dev/stdin windows
    printf '#!/bin/sh\necho "ran here"\n' | install /dev/stdin here
    run -0 in_cluster bash -c 'for program in samples/vector_add Makefile ./windows ./absent here "--label here"; do
        scripts/run-job jobs/one-gpu.sbatch $program; done'
    assert_line "samples/vector_add is a folder. Name the program in it."
    assert_line --partial "Makefile is a file, but not a program."
    assert_line --partial "./windows has Windows line ends."
    assert_line "./absent: no such program"
    assert_line "ran here"
    assert_line "0: ran here"
}

@test "the templates run after the edit that their comment asks for" {
    sed -i '/^load_cuda$/d; s/^program=.*/program=(echo mine)/' jobs/*.sbatch
    run -0 each_template
    assert_each_template '0 .*mine'
}

@test "interactive refuses to be submitted" {
    run -64 submit --partition=qgpu jobs/interactive
    assert_output --partial "Run it with no sbatch"
}

@test "the module reaches the tasks of a job that was submitted with --export=NONE" {
    # Where Slurm is unpacked or a library stands in for the host name, srun needs these two.
    export=PATH,LD_PRELOAD
    [[ -d .deps/slurm || $(in_cluster printenv LD_PRELOAD) ]] || export=NONE
    run -0 each_template --export=$export
    assert_each_template '0 .* CUDA/auto '
}

@test "task-per-gpu gives each task its own first GPU, with its peer in sight" {
    run -0 submit jobs/task-per-gpu.sbatch
    assert_line "0: n1 GPUs=0,1 CUDA/auto ()"
    assert_line "1: n1 GPUs=1,0 CUDA/auto ()"
}

@test "more tasks than GPUs is an error, not a shared GPU" {
    run submit --ntasks-per-node=3 jobs/task-per-gpu.sbatch
    assert_failure
    assert_output --partial "no GPU for task 2"
}

@test "multi-node runs a task for each GPU of each node" {
    run -0 in_cluster --nodes 2 scripts/run-job jobs/multi-node.sbatch
    assert_line "0: n1 GPUs=0,1 CUDA/auto ()"
    assert_line "1: n1 GPUs=1,0 CUDA/auto ()"
    assert_line "2: n2 GPUs=0,1 CUDA/auto ()"
    assert_line "3: n2 GPUs=1,0 CUDA/auto ()"
}

@test "array gives each job one GPU, its own input and its own output file" {
    run -0 in_cluster sbatch --wait jobs/array.sbatch
    run cat slurm-*_{0,1,2,3}.out
    assert_equal "${#lines[@]}" 4
    assert_line --index 0 --regexp '^n1 GPUs=[01] CUDA/auto \(1000\)$'
    assert_line --index 3 --regexp '^n1 GPUs=[01] CUDA/auto \(100000000\)$'
}

@test "an array index with no input is an error" {
    run in_cluster sbatch --wait --array=9 jobs/array.sbatch
    assert_failure
    run cat slurm-*_9.out
    assert_output --partial "has no entry for task 9"
}

@test "interactive gives a shell on the node with a GPU, also where salloc alone would not" {
    SHELL=/bin/bash run -0 in_cluster --conf LaunchParameters=disable_send_gids \
        jobs/interactive -A physics <<'END'
echo "$SLURMD_NODENAME GPUs=$CUDA_VISIBLE_DEVICES $SLURM_JOB_ACCOUNT"
srun --immediate=10 printenv CUDA_VISIBLE_DEVICES </dev/null | sed 's/^/step GPUs=/'
END
    assert_line "n1 GPUs=0 physics"
    assert_line "step GPUs=0"
}

@test "interactive works on a terminal, and takes salloc's options" {
    type -P script >/dev/null || skip "no script(1) to make a terminal"
    echo 'tty; echo "GPUs=$CUDA_VISIBLE_DEVICES"' | install /dev/stdin shell
    sed -i '1i #!/bin/sh' shell
    run -0 in_cluster script -qec "SHELL=$PWD/shell jobs/interactive --gpus=2" /dev/null
    assert_output --partial /dev/pts/
    assert_output --partial GPUs=0,1
}

@test "interactive yields to any GPU option or variable, and to no other" {
    cat >requests <<'END'
gpus() { env "$@" <<<'echo "GPUs=$CUDA_VISIBLE_DEVICES"' 2>&1 | grep -E 'GPUs=|error'; }
gpus jobs/interactive --gres=gpu:2
gpus jobs/interactive --gres gpu:2
gpus jobs/interactive --gpus-per-node=2
gpus jobs/interactive --gpus-per-task=2 -n 1
gpus SALLOC_GRES=gpu:2 jobs/interactive
gpus SALLOC_GPUS_PER_NODE=2 jobs/interactive
gpus jobs/interactive --gres-flags=disable-binding -J gpu
END
    SHELL=/bin/bash run -0 in_cluster bash requests
    assert_output "$(printf 'GPUs=%s\n' 0,1 0,1 0,1 0,1 0,1 0,1 0)"
}
