#!/usr/bin/env bats
# Doctor's verdicts beside what really happens on this GPU.

load ../common

setup() {
    require_gpu
    local found
    found=$("$ROOT/samples/tools/find-cuda") || skip "no CUDA toolkit on this machine"
    read -r _ TOOLKIT _ <<<"$found"
    PATH=$TOOLKIT/bin:$PATH
    GPUCHECK=$ROOT/bin/gpucheck
    cd "$BATS_FILE_TMPDIR" || return
    [[ -e built ]] || build_all
}

build() {
    nvcc -Wno-deprecated-gpu-targets "$ROOT/tests/cli/launch.cu" -o "$@" 2>"$1.log" || true
}

# Side by side. What this nvcc cannot build is skipped later.
build_all() {
    local builds=()
    while read -ra options; do
        build "${options[@]}" &
        builds+=($!)
    done <<END
native -arch=native
sm_80 -gencode arch=compute_80,code=sm_80
sm_80_and_ptx -arch=sm_80
sm_90a -gencode arch=compute_90a,code=sm_90a
ptx_90a -gencode arch=compute_90a,code=compute_90a
sm_100_and_ptx -arch=sm_100
ptx_100f -gencode arch=compute_100f,code=compute_100f
rdc_and_ptx -rdc=true -arch=sm_80
rdc -rdc=true -gencode arch=compute_80,code=sm_80
compressed -Xfatbin -compress-all -gencode arch=compute_80,code=[sm_80,compute_80] -gencode arch=compute_90a,code=sm_90a
END
    wait "${builds[@]}"
    touch built
}

# Doctor passes the program if its kernel runs, and otherwise fails it for its GPU code.
assert_predicted() {
    [[ -x $1 ]] || skip "nvcc did not build $1: $(head -n 1 "$1.log")"
    local happened ran=0
    happened=$("./$1") || ran=$?
    echo "# $1 ended with: $happened" >&3
    run "$GPUCHECK" doctor "./$1" --json
    if ((ran == 0)); then
        assert_success
        assert_output --partial "runs on sm_"
    else
        assert_failure 2
        assert_output --partial "no machine code or usable PTX"
        assert_regex "$happened" '^CUDA error [1-9]'
    fi
}

@test "this node's driver is found, and is new enough" {
    run "$GPUCHECK" doctor --json
    echo "$output"
    assert_equal "$(jq -r '[.results[] | select(.check == "gpu" or .check == "driver") | .verdict] | join(" ")' <<<"$output")" "pass pass"
    refute_output --partial '"fail"'
}

@test "a program built for this GPU runs, and is sound" {
    run ./native
    assert_success
    assert_predicted native
}

@test "machine code alone, for sm_80" {
    assert_predicted sm_80
}

@test "machine code and PTX for sm_80" {
    assert_predicted sm_80_and_ptx
}

@test "machine code, or PTX, for sm_90a" {
    assert_predicted sm_90a
    assert_predicted ptx_90a
}

@test "code for a newer GPU, and PTX for a newer family" {
    assert_predicted sm_100_and_ptx
    assert_predicted ptx_100f
}

@test "relocatable code with PTX" {
    assert_predicted rdc_and_ptx
}

@test "relocatable code without PTX" {
    assert_predicted rdc
}

@test "a CUDA_VISIBLE_DEVICES that doctor fails really hides the GPU" {
    CUDA_VISIBLE_DEVICES=99 run ./native
    assert_output "CUDA error 100"
    CUDA_VISIBLE_DEVICES=99 run "$GPUCHECK" doctor --json
    assert_failure 2
    assert_output --partial "hides every GPU"
}

@test "the list of GPU code is cuobjdump's" {
    require_command cuobjdump
    for program in compressed sm_80_and_ptx ptx_100f rdc_and_ptx "$GPUCHECK"; do
        [[ -x $program ]] || continue
        # cuobjdump names a family's cubin without the f.
        ours=$("$GPUCHECK" doctor "$program" --json | jq -r '.binary.gpu_code[] | select(.relocatable | not) |
            "\(.arch).\(.kind)"' | sed 's/f\.cubin/.cubin/')
        theirs=$(cuobjdump --list-elf --list-ptx "$program" 2>/dev/null | grep -oE 'sm_[0-9]+[af]?\.(cubin|ptx)$' |
            sed 's/f\.cubin/.cubin/')
        assert [ -n "$ours" ]
        assert_equal "$ours" "$theirs"
    done
}
