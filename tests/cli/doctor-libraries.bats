#!/usr/bin/env bats
# gpucheck doctor BINARY: the file, and its libraries. The real loader is the judge of each case.
# shellcheck disable=SC2016,SC2030,SC2031 # $ORIGIN is the loader's; each test has its own environment

load ../common
load doctor

setup() {
    use_toolkit
    login_node
}

starts_and_is_sound() {
    "$1"
    expect_sound "$1"
}

# does_not_start PROGRAM PATTERN
does_not_start() {
    if "$1" 2>/dev/null; then fail "$1 started"; fi
    expect_finding 2 "$2" "$1"
}

found_at() {
    jq -r --arg name "$1" '.binary.libraries[] | select(.name == $name) | .path' "$REPORT"
}

@test "what is not a whole ELF file gets a plain message" {
    program whole
    printf '#!/bin/sh\ntouch ran\n' | install /dev/stdin script
    head -c 40 whole >header && head -c -100 whole >most && touch empty && mkfifo pipe
    cc -c -x c /dev/null -o object.o && ar rc archive.a object.o
    for case in script:"a script" {header,most}:truncated empty:empty {pipe,.}:"a folder, a pipe" \
        object.o:"an object file" archive.a:"a static library" absent:"No such file"; do
        run -64 gpucheck doctor "${case%%:*}"
        assert_output --regexp "^gpucheck: ${case%%:*}: .*${case#*:}"
    done
    assert [ ! -e ran ]
}

@test "a bare name is a file here, or else a command on PATH" {
    program tools/solver
    PATH=$PWD/tools:$PATH
    examined() {
        expect_sound solver
        assert_equal "$(jq -r .binary.path "$REPORT")" "$1"
    }
    examined "$PWD/tools/solver"
    run -64 gpucheck doctor ./solver
    mkdir solver
    examined "$PWD/tools/solver"
    rmdir solver && program solver
    examined solver
}

# for_risc_v FILE
for_risc_v() {
    printf '\363\0' | dd of="$1" bs=1 seek=18 conv=notrunc status=none
}

@test "a program for another processor" {
    program foreign && for_risc_v foreign
    does_not_start ./foreign 'processor fail: ./foreign is built for RISC-V, but this machine is'
}

@test "a program without permission to execute, which a library does not need" {
    program app && library libmine.so && chmod -x app libmine.so
    expect_sound libmine.so
    does_not_start ./app 'permission fail: you may not execute ./app'
    take_the_remedy
    starts_and_is_sound ./app
}

@test "neither the program nor its libraries are run" {
    cc -shared -fPIC -x c - -o libeager.so <<<'int creat(const char *, int);
        __attribute__((constructor)) static void start(void) { creat("ran", 0600); }'
    program app -L. -leager -Wl,-rpath,'$ORIGIN'
    expect_sound app
    assert [ ! -e ran ]
    ./app
    assert [ -e ran ]
}

@test "the verdict is about the binary alone" {
    program app
    CUDA_HOME=/absent CUDA_VISIBLE_DEVICES=-1 SLURM_JOB_ID=7 NVCC_CCBIN=/absent expect_sound app
    program static -static
    expect_sound static
}

@test "gpucheck does not find in itself the marks that it looks for" {
    expect_sound "$GPUCHECK"
    assert_equal "$(said mkl)" ""
    assert_equal "$(jq .binary.static_runtime "$REPORT")" "${VERSION%.*}"
}

@test "a missing library, with a command that is safe whatever its folder is called" {
    local folder=$'it\'s $(touch ran) \e[2J'
    library "$folder/libmine.so"
    program "$folder/app" -L"$folder" -lmine
    does_not_start "./$folder/app" 'libraries fail: libmine.so will not be found'
    run -2 gpucheck doctor "./$folder/app"
    refute_output --partial $'\e'
    take_the_remedy
    starts_and_is_sound "./$folder/app"
    assert [ ! -e ran ]
}

@test "an RPATH serves a library's own needs, and a RUNPATH does not" {
    library deep/libinner.so
    library deep/libouter.so -Ldeep -linner
    program rpath -Ldeep -louter -Wl,--disable-new-dtags,-rpath,'$ORIGIN/deep'
    program runpath -Ldeep -louter -Wl,--enable-new-dtags,-rpath,'$ORIGIN/deep'
    starts_and_is_sound ./rpath
    does_not_start ./runpath 'libinner.so will not be found; .*libouter.so needs it'
    expect_finding 2 'libinner.so will not be found' deep/libouter.so

    program both -Ldeep -louter -linner -Wl,--enable-new-dtags,-rpath,'${ORIGIN}/deep'
    starts_and_is_sound ./both
    library deep/libouter.so -Ldeep -linner -Wl,--enable-new-dtags,-rpath,/absent
    does_not_start ./rpath 'libinner.so will not be found'
}

@test "LD_PRELOAD, then RPATH, then LD_LIBRARY_PATH, then RUNPATH" {
    for folder in own variable preloaded; do library $folder/libmine.so; done
    program rpath -Lown -lmine -Wl,--disable-new-dtags,-rpath,"$PWD/own"
    program runpath -Lown -lmine -Wl,--enable-new-dtags,-rpath,"$PWD/own"
    LD_LIBRARY_PATH+=";$PWD/variable"
    for app in ./rpath ./runpath; do
        expect_sound $app
        assert_regex "$(LD_TRACE_LOADED_OBJECTS=1 $app)" "libmine.so => $(found_at libmine.so) "
    done
    LD_PRELOAD=$PWD/preloaded/libmine.so expect_sound rpath
    assert_equal "$(jq -r '.binary.libraries[] | select(.name | test("mine")) | .through' "$REPORT")" LD_PRELOAD
}

@test "ORIGIN is where the program really is, and an empty entry is the current folder" {
    library tree/lib/libmine.so
    program tree/bin/app -Ltree/lib -lmine -Wl,-rpath,'$ORIGIN/../lib'
    ln -s tree/bin/app link && cp tree/bin/app copy
    starts_and_is_sound ./link
    does_not_start ./copy 'libmine.so will not be found'
    cp tree/lib/libmine.so .
    LD_LIBRARY_PATH+=:
    starts_and_is_sound ./copy
}

@test "a library for another processor is passed over, and a broken one is not" {
    library first/libmine.so && library second/libmine.so
    program app -Lsecond -lmine -Wl,-rpath,"$PWD/first:$PWD/second"
    for_risc_v first/libmine.so
    starts_and_is_sound ./app
    assert_equal "$(found_at libmine.so)" "$PWD/second/libmine.so"
    echo text >first/libmine.so
    does_not_start ./app 'will stop at .*/first/libmine.so: not an ELF file'
}

@test "a missing loader, and a library that is too old" {
    program lost -Wl,--dynamic-linker=/absent/ld.so
    does_not_start ./lost '/absent/ld.so will not be found'
    for edition in 1 2; do
        mkdir v$edition
        cc -shared -fPIC -x c - -o v$edition/libmine.so -Wl,-soname,libmine.so \
            -Wl,--version-script=<(echo "MINE_$edition { global: *; };") <<<'int answer(void) { return 0; }'
    done
    cc -x c - -o app -Lv2 -lmine <<<'int answer(void); int main(void) { return answer(); }'
    LD_LIBRARY_PATH=v1:$LD_LIBRARY_PATH does_not_start ./app 'needs version MINE_2, which v1/libmine.so lacks'
    LD_LIBRARY_PATH=v2:$LD_LIBRARY_PATH starts_and_is_sound ./app
}

@test "libcuda's absence is normal on a login node, and fails on a GPU node" {
    require_no_gpu
    stubs stubs
    program app -Lstubs -lcuda
    expect_sound app
    assert_regex "$(said libraries)" 'libcuda.so.1, which GPU nodes have'
    gpu_node 580.95.05
    expect_sound app
    rm "$NODE/lib/libcuda.so.1"
    run -2 doctor app
    assert_line --partial "libcuda.so.1 will not be found"
}

@test "a stub in the run path, which the runtime really loads" {
    stubs stubs
    cuda_program app -Xlinker -rpath="$PWD/stubs"
    run ! ./app
    assert_output "CUDA error 34"
    expect_finding 2 'stubs fail: .* through R(UN)?PATH .CUDA error 34' app
    rm stubs/libcuda.so.1
    expect_finding 1 'stubs warn: R(UN)?PATH has a folder of stubs' app
    rm stubs/libcuda.so
    expect_sound app
}

@test "a stub that is named by its path gets no search path as its remedy" {
    stubs stubs
    expect_finding 2 'is a stub' stubs/libcuda.so
    assert_equal "$(prescribed)" ""
}

@test "cuBLAS's stub is known by its contents" {
    require_two_toolkits
    mkdir copied && cp "$OTHER_LIB/stubs/libcublas.so" copied/libcublas.so.12
    program app copied/libcublas.so.12 -Wl,-rpath,"$PWD/copied"
    expect_finding 2 'libcublas.so.12 is a stub' app
}

@test "a missing CUDA library names the module" {
    library away/libcudart.so.11.0
    program app away/libcudart.so.11.0
    does_not_start ./app 'libcudart.so.11.0 will not be found'
    assert_equal "$(prescribed)" "ml CUDA/11"
}

@test "a missing gpulapack names its module" {
    library away/libgpulapack.so.999
    program app away/libgpulapack.so.999
    does_not_start ./app 'libgpulapack.so.999 will not be found'
    assert_equal "$(prescribed)" "ml gpulapack"
}

@test "a missing cuFFT names the program's toolkit, and cuDNN its own module" {
    library away/libcufft.so.999 && library away/libcudnn.so.999
    program app away/libcufft.so.999 -L"$LIB" -u cudaFree -lcudart_static -ldl -lrt -lpthread
    does_not_start ./app 'libcufft.so.999 will not be found'
    assert_equal "$(prescribed)" "ml CUDA/${VERSION%.*}"
    program app away/libcudnn.so.999
    does_not_start ./app 'libcudnn.so.999 will not be found'
    assert_equal "$(prescribed)" "ml spider cuDNN"
}

@test "a missing library is looked for under the roots that the shell names" {
    library prefix/lib/libsycl.so.999
    program app prefix/lib/libsycl.so.999
    for variable in CUDA_HOME MKLROOT CONDA_PREFIX; do
        (
            export "$variable=$PWD/prefix"
            does_not_start ./app 'libsycl.so.999 will not be found'
            take_the_remedy
            starts_and_is_sound ./app
        )
    done
}

@test "two CUDA runtimes, shared or linked in and stripped" {
    require_two_toolkits
    library libold.so -L"$OTHER_LIB" -lcudart -Wl,-rpath,"$OTHER_LIB"
    library libnew.so -L"$LIB" -lcudart -Wl,-rpath,"$LIB"
    local link=(-L. -L"$LIB" "-Wl,-rpath,$PWD:$LIB") static=(-s -u cudaFree -lcudart_static -ldl -lrt -lpthread)
    program app "${link[@]}" -lcudart -lold
    expect_finding 1 'two CUDA runtimes: libcudart.so.13 .* libcudart.so.12 .*libold.so brings in' app
    program app "${link[@]}" "${static[@]}" -lold
    expect_finding 1 'two CUDA runtimes: the one linked into it .CUDA 13' app
    program app "${link[@]}" "${static[@]}" -lnew
    expect_sound app
    program app -L"$OTHER_LIB" "${link[@]}" "${static[@]}" -lold
    expect_sound app
}

@test "cuBLAS's own runtime and kernels draw no finding" {
    [[ -e $LIB/libcublas.so ]] || skip "this toolkit has no cuBLAS"
    program app -L"$LIB" -lcublas -lcudart -Wl,-rpath,"$LIB"
    gpu_node 580.95.05
    expect_sound app
    expect_sound app --arch sm_35
    expect_sound "$LIB/libcublas.so"
}

@test "a driver that is too old for the program's runtime, whatever toolkit is loaded" {
    require_two_toolkits
    program new -L"$LIB" -s -u cudaFree -lcudart_static -ldl -lrt -lpthread
    program old -L"$OTHER_LIB" -s -u cudaFree -lcudart_static -ldl -lrt -lpthread
    gpu_node 535.104.05
    expect_finding 2 'driver 535.104.05 is too old for this program' new
    expect_sound old
    expect_sound new --arch sm_100
}

@test "two OpenMP runtimes, unless they are one file" {
    local llvm gnu
    llvm=$(/sbin/ldconfig -p | awk '$1 ~ /^libomp\.so/ { print $NF; exit }')
    [[ $llvm ]] || skip "LLVM's OpenMP runtime is not installed"
    gnu=$(cc -print-file-name=libgomp.so)
    library libmine.so "$llvm"
    program app -L. -lmine "$gnu" -Wl,-rpath,"$PWD"
    expect_finding 1 'openmp warn: two OpenMP runtimes: libgomp.so.1, for app, and libomp' app
    LD_PRELOAD=$llvm expect_sound app
    ln -s "$llvm" libgomp.so.1
    expect_sound app
}
