# shellcheck shell=bash disable=SC2034,SC2153 # the pages' commands use these; ROOT is exported
# The site at which a page is followed: a copy of the built tree, Lmod, and a node with eight stand-in GPUs.
# A file in fixtures/ adds what one page takes for granted.

source "$ROOT/tests/cli/node.bash"
source "$ROOT/tests/cli/hook-node.bash"
source "$ROOT/tests/cli/fleet.bash"
source "$ROOT/tests/cluster/jobs.bash"
# The pages call the program.
unset -f gpucheck

copy_tree() {
    mkdir "$1"
    tar -C "$ROOT" -c --format=posix --exclude=./{.git,.deps,.intel-links,dist,results} --exclude='slurm-*.out' \
        --exclude=./modulefiles/{intel,CUDA/.toolkits,'CUDA/[0-9]*'} \
        --exclude=./build/{sanitized,fuzz,portable,arm,tests,docgen,bench} . | tar -C "$1" -x
    [[ ! -d $ROOT/.deps ]] || ln -s "$ROOT/.deps" "$1/.deps"
    # The real program, but for workers that replay a recording. Being newer, it is not linked again.
    cp "$ROOT/build/tests/fakes/gpucheck" "$1/bin/gpucheck"
}

# stand_in NAME: a program, with standard input as its script.
stand_in() {
    { echo '#!/bin/bash' && cat; } | install -D /dev/stdin "$SITE/stand-ins/$1"
}

enter_site() {
    local cluster=$SLURM_CONF
    TREE=$SITE/gpukit
    copy_tree "$TREE"
    cd "$TREE" || return
    forget_site
    make_node 8
    replay_loads
    scenario power_mw=690000
    configure "[node]" "ask_slurm = off"
    with_gpus

    stand_in sudo <<<'exec "$@"'
    stand_in ssh <<<'cd && exec bash -c "${*:2}"'
    stand_in scp <<<'echo "the test reaches no other host" >&2; exit 1'
    site_module NCCL/2 'whatis("The stand-in workers need no NCCL")'
    export SITE SLURM_CONF=$cluster HOME=$SITE/home PATH=$SITE/stand-ins:$TREE/bin:$PATH LMOD_PAGER=cat
    mkdir "$HOME"
    # shellcheck source=/dev/null
    source "$LMOD_INIT"
    module use --append "$TREE/modulefiles"
}

with_gpus() {
    cp "$NODE/conf" /etc/gpucheck.conf
    export LD_LIBRARY_PATH=$ROOT/build/tests/fakes${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

# As on a login node. Doctor needs this: it rightly fails a node that has GPUs and no libcuda.
without_gpus() {
    rm -f /etc/gpucheck.conf
    LD_LIBRARY_PATH=$(tr : '\n' <<<"$LD_LIBRARY_PATH" | sed '\|/tests/fakes$|d' | paste -sd :)
}

# ./program, which makes one small call; and a log that shows it.
build_lapack_program() {
    cat >program.f90 <<'END'
real(8) :: a(1) = 2, b(1) = 4
integer :: pivot(1), info
call dgesv(1, 1, a, 1, pivot, b, 1, info)
if (info /= 0 .or. b(1) /= 2) error stop
end
END
    gfortran -o program program.f90 -llapack
    export GPULAPACK_LOG=calls
}

# A program with a kernel, for an A100.
build_program() {
    (ml CUDA && nvcc -arch=sm_80 -o "$1" "$ROOT/tests/cli/launch.cu")
}
