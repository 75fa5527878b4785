#!/usr/bin/env bats
# gpucheck doctor with no binary. Where it can be done here, its command is run, and must cure.
# shellcheck disable=SC2030,SC2031 # each test has its own environment

load ../common
load doctor

setup() {
    use_toolkit
    login_node
}

nvcc_compiles() {
    nvcc -Wno-deprecated-gpu-targets -E -x cu /dev/null -o /dev/null
}

# compiler_of_version FILE MAJOR: GCC, with another version in its macros.
compiler_of_version() {
    install -D /dev/stdin "$1" <<END
#!/bin/sh
exec $(command -v g++) -U__GNUC__ -D__GNUC__=$2 "\$@"
END
}

@test "a caller that ignores SIGCHLD does not make nvcc look broken" {
    run -0 bash -c 'trap "" CHLD; exec "$@"' - "$GPUCHECK" --config "$NODE/conf" doctor
    assert_output --partial "CUDA $VERSION"
}

@test "a login node is sound, and you can compile there" {
    run gpucheck doctor
    assert_success
    assert_output --partial "CUDA $VERSION"
    assert_output --partial "you can compile here"
    assert_line "Verdict: pass"
}

@test "a GPU node is sound, and doctor asks NVML only what the GPUs are" {
    gpu_node 580.95.05
    FAKE_NVML_LOG=$PWD/calls expect_sound
    assert_equal "$(said gpu)" "2 GPUs, the first: NVIDIA H100 80GB HBM3 (sm_90)"
    run -1 grep -E 'Processes|Ecc|Temperature' calls
}

@test "no nvcc: fails where nothing can be done, and warns where programs may still run" {
    mkdir tools && ln -s "$(command -v jq)" tools
    PATH=$PWD/tools run -2 doctor
    assert_output --regexp '^toolkit fail: no CUDA module'
    assert_equal "$(prescribed)" "ml CUDA"
    gpu_node 580.95.05
    PATH=$PWD/tools run -1 doctor
}

@test "an nvcc that does not run" {
    install -D /bin/false broken/nvcc
    PATH=$PWD/broken:$PATH expect_finding 2 'toolkit fail: .*/broken/nvcc does not run'
}

@test "a link to nvcc is broken, and a wrapper script is not" {
    mkdir mine && ln -s "$TOOLKIT/bin/nvcc" mine
    PATH=$PWD/mine:$PATH
    run ! nvcc_compiles
    expect_finding 2 'toolkit fail: .* is a link'
    take_the_remedy
    expect_sound

    printf '#!/bin/sh\nexec %s "$@"\n' "$TOOLKIT/bin/nvcc" | install -D /dev/stdin wrapper/nvcc
    PATH=$PWD/wrapper:$PATH CUDA_HOME=$TOOLKIT expect_sound
    assert_regex "$(said host-compiler)" 'takes up to [0-9]+$'
}

@test "each variable that leads to another toolkit is named, and its command cures it" {
    require_two_toolkits
    export CUDA_HOME=$TOOLKIT CUDA_PATH=$TOOLKIT CPATH=${LIB%/*}/include LIBRARY_PATH=$LIB
    LD_LIBRARY_PATH+=:$LIB
    expect_sound
    for setting in {CUDA_HOME,CUDA_PATH}="$OTHER_TOOLKIT" "CPATH=${OTHER_LIB%/*}/include:$CPATH" \
        "LIBRARY_PATH=$OTHER_LIB:$LIB" "LD_LIBRARY_PATH=$OTHER_LIB:$LD_LIBRARY_PATH"; do
        export "${setting?}"
        expect_finding 1 "mixed-toolkits warn: nvcc is CUDA $VERSION, but ${setting%%=*} leads to CUDA 12.9"
        take_the_remedy
        expect_sound
    done
}

@test "conda's layout is one toolkit" {
    use_toolkit "$ROOT/.deps/cuda-12.9"
    CUDA_HOME=$TOOLKIT LIBRARY_PATH=$TOOLKIT/lib LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$LIB expect_sound
    assert_regex "$(said host-compiler)" 'CUDA 12.9 takes up to 14$'
}

@test "a CUDA_HOME that holds no toolkit" {
    CUDA_HOME=$PWD/removed expect_finding 1 'CUDA_HOME is .*/removed, which holds no CUDA toolkit'
}

@test "a driver of an older major version is too old, unless a compatibility library covers it" {
    require_cuda_13
    gpu_node 550.54.15
    expect_finding 2 'driver fail: driver 550.54.15 is too old for the toolkit'
    assert_equal "$(prescribed)" "ml CUDA/12"
    driver_files compat 580.65.06
    LD_LIBRARY_PATH=$PWD/compat:$LD_LIBRARY_PATH
    expect_sound
    assert_regex "$(said driver)" 'forward compatibility'
    scenario name=GeForce
    expect_finding 2 'CUDA error 804'
}

@test "a driver of an older minor version is sound, and doctor says to avoid PTX" {
    use_toolkit "$ROOT/.deps/cuda-12.9"
    gpu_node 535.104.05
    expect_sound
    assert_regex "$(said driver)" "is of CUDA 12.2.*not its PTX.*-arch=sm_90"
}

@test "a compatibility library that the driver has overtaken" {
    gpu_node 580.105.08
    driver_files compat 580.65.06
    LD_LIBRARY_PATH=$PWD/compat:$LD_LIBRARY_PATH
    expect_finding 2 "older than the kernel's 580.105.08 .CUDA error 803"
    take_the_remedy
    expect_sound
}

@test "a GPU without libcuda, and a driver upgraded without a reboot" {
    require_no_gpu
    gpu_node 580.95.05
    rm "$NODE/lib/libcuda.so.1"
    expect_finding 2 'finds no usable libcuda.so.1'
    scenario nvmlInit_v2=18
    expect_finding 2 'upgrade without a reboot'
}

@test "a toolkit that has dropped this GPU, or the one asked about" {
    require_cuda_13
    expect_finding 2 'cannot build for sm_70' --arch sm_70
    expect_sound --arch sm_75
    gpu_node 580.95.05 capability=70
    expect_finding 2 'cannot build for sm_70'
    assert_equal "$(prescribed)" "ml CUDA/12"
}

@test "a toolkit that is older than the GPU, as its nvcc agrees" {
    require_two_toolkits
    local arch known archs
    archs=$(nvcc --list-gpu-code)
    expect_sound --arch sm_110
    PATH=$OTHER_TOOLKIT/bin:$PATH
    known=$(nvcc --list-gpu-code)
    for arch in $archs; do
        if grep -qx "$arch" <<<"$known"; then
            expect_sound --arch "$arch"
        else
            expect_finding 1 "CUDA 12.9 is older than $arch" --arch "$arch"
        fi
    done
}

@test "stubs fail where they would be loaded, warn elsewhere on the run-time path, and belong on LIBRARY_PATH" {
    stubs "link time"
    LIBRARY_PATH="$PWD/link time" expect_sound
    LD_LIBRARY_PATH="$PWD/link time:$LD_LIBRARY_PATH"
    expect_finding 2 'stubs fail: .*/libcuda.so.1 is a stub.* through LD_LIBRARY_PATH'
    rm "link time/libcuda.so.1"
    expect_finding 1 'stubs warn: LD_LIBRARY_PATH has a folder of stubs'
    take_the_remedy
    expect_sound
}

@test "a folder that is merely called stubs is sound" {
    library stubs/libmine.so
    LD_LIBRARY_PATH=$PWD/stubs:$LD_LIBRARY_PATH expect_sound
}

@test "a GCC that nvcc refuses, and the one that doctor offers instead" {
    expect_sound
    newest=$(said host-compiler) newest=${newest##* }
    compiler_of_version new/gcc $((newest + 1))
    compiler_of_version "new/g++-$newest" "$(gcc -dumpversion | cut -d . -f 1)"
    PATH=$PWD/new:$PATH
    run ! nvcc_compiles
    assert_output --partial "later than $newest"
    expect_finding 2 "host-compiler fail: gcc is GCC $((newest + 1)), but CUDA $VERSION takes up to $newest"
    take_the_remedy
    expect_sound
    nvcc_compiles
    NVCC_APPEND_FLAGS=-allow-unsupported-compiler expect_sound
    compiler_of_version newest/g++ "$newest"
    NVCC_APPEND_FLAGS="-ccbin $PWD/newest/g++" expect_sound
}

@test "the host compiler is the one that nvcc's variables choose" {
    compiler_of_version new/gcc 99
    for setting in "NVCC_CCBIN=$PWD/new/gcc" "NVCC_PREPEND_FLAGS=-O2 -ccbin=$PWD/new"; do
        export "${setting?}"
        run ! nvcc_compiles
        expect_finding 2 "/new/gcc .from ${setting%%=*}. is GCC 99"
        unset "${setting%%=*}"
    done
    NVCC_CCBIN=$PWD/absent expect_finding 2 'does not compile C\+\+'
}

@test "a job that was given no GPU" {
    export SLURM_JOB_ID=7 SLURMD_NODENAME=n1 CUDA_VISIBLE_DEVICES=NoDevFiles
    expect_finding 2 'allocation fail: job 7 was given no GPU'
    assert_regex "$(prescribed)" --gpus=1
    SLURM_JOB_GPUS=0 expect_finding 2 'gave job 7 a GPU, but the driver shows none'
    gpu_node 580.95.05
    export SLURM_JOB_ID=7
    expect_finding 1 "may be other jobs'"
    SLURM_JOB_GPUS=1 CUDA_VISIBLE_DEVICES=1 expect_sound
    SLURM_SHARDS_ON_NODE=1 expect_sound
}

@test "salloc's shell on the login node is told to use srun" {
    SLURM_JOB_ID=7 expect_finding 1 'salloc leaves you outside'
    assert_regex "$(prescribed)" '^srun '
}

@test "a CUDA_VISIBLE_DEVICES that hides everything, and those that do not" {
    gpu_node 580.95.05
    for list in "" -1 2 2,0 none GPU-ffff MIG-1234; do
        CUDA_VISIBLE_DEVICES=$list expect_finding 2 'visible-devices fail: .* hides every GPU'
    done
    for list in 1 1,0 0,7 "0 1" "$(uuid_of 1)" GPU-a0000001; do
        CUDA_VISIBLE_DEVICES=$list expect_sound
    done
    scenario 1:mig=1
    CUDA_VISIBLE_DEVICES=MIG-1234 expect_sound
    CUDA_VISIBLE_DEVICES=1 expect_sound
}

@test "on a login node, only a CUDA_VISIBLE_DEVICES that no node could meet is a finding" {
    CUDA_VISIBLE_DEVICES=3 expect_sound
    export CUDA_VISIBLE_DEVICES=-1
    expect_finding 1 'would hide every GPU'
    take_the_remedy
    expect_sound
}

@test "a driver that hangs or crashes is undetermined, and the toolkit is still judged" {
    gpu_node 580.95.05 nvmlInit_v2=hang
    configure "[limits]" "status_timeout_s = 0.1"
    expect_finding 3 'driver undetermined: .*nvmlInit_v2: no answer'
    assert_regex "$(said toolkit)" "CUDA $VERSION"
    gpu_node 580.95.05 1:nvmlDeviceGetName=crash
    run -3 doctor
    assert_output --partial "did not say which GPUs"
}

@test "a bad --arch is refused" {
    run -64 gpucheck doctor --arch ampere
    assert_output --partial "such as sm_80"
}
