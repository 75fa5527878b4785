#!/usr/bin/env bats
# An ordinary user of a read-only installation whose source folder is gone.

load site

setup_file() {
    [[ ! -d $SOURCE ]] || mv "$SOURCE" "$SOURCE.gone"
}

teardown_file() {
    [[ ! -d $SOURCE.gone ]] || mv "$SOURCE.gone" "$SOURCE"
}

setup() {
    require_installation
    MODULES=$INSTALLED/share/gpukit/modulefiles
}

# Stand-in GPUs have no driver, so the job runs every step and validates nothing.
assert_job_ran() {
    assert_line --regexp "^  build +ok +using $INSTALLED/bin/gpucheck\$"
    assert_line --regexp '^  vector_add, GPU 0 +not run '
    assert_line --partial 'NOT VALIDATED on n1'
}

@test "the module's help gives the command that copies the samples, and the copy builds and submits" {
    require_no_gpu
    require_slurm
    run -0 module_shell "$MODULES" 'ml help gpucheck 2>&1'
    assert_line '  gpukit-copy ~/gpukit && cd ~/gpukit'
    module_shell "$MODULES" 'ml gpucheck; gpukit-copy "my copy"'
    cd "my copy"
    as_builder make -j2
    run -3 submit jobs/validate.sbatch
    assert_job_ran
    assert_line --regexp "^  module +ok +none here; using the toolkit in $TOOLKIT\$"
    run -0 cat results/*/build.log
    refute_output --partial vector_add.c
    run -3 submit jobs/one-gpu.sbatch
    assert_output --partial vector_add

    [[ -f $INSTALLED/lib/libgpulapack-cuda.so ]] || return 0
    run -0 as_user ldd samples/solve/solve
    assert_output --partial "$INSTALLED/lib/libgpulapack.so.1"
}

@test "the validation job runs straight from the prefix" {
    require_no_gpu
    require_slurm
    run -3 submit "$INSTALLED/share/gpukit/jobs/validate.sbatch"
    assert_job_ran
}

@test "the acceptance job and fleet-accept run the installed gpucheck" {
    require_no_gpu
    require_slurm
    run -3 submit "$INSTALLED/share/gpukit/jobs/accept.sbatch"
    assert_line --partial 'GPUCHECK UNKNOWN'
    run -3 as_user env PATH="$SLURM_PATH" "$INSTALLED/bin/private-slurm" \
        "$INSTALLED/bin/gpucheck" fleet-accept out --partition qgpu --level quick
    run -0 grep -rl '"verdict": "undetermined"' out
}

@test "a plain copy of samples and jobs uses the site's CUDA module, and builds what it lacks" {
    require_no_gpu
    require_slurm
    as_user cp -R "$INSTALLED"/share/gpukit/{samples,jobs} .
    chmod -R u+w .
    rm -r samples/{device_query,julia,qr,saxpy,solve,syr,transpose}
    mkdir -p site/CUDA
    echo "prepend_path('PATH', '$TOOLKIT/bin')" >site/CUDA/1.2.lua
    run -3 submit --export="ALL,MODULEPATH=$WORK/site" jobs/validate.sbatch
    assert_job_ran
    assert_line --regexp '^  module +ok +CUDA/1.2$'
}

@test "a template from a copy can be submitted from any folder, also once the copy has moved" {
    require_slurm
    name='a b&c|d\e$f'
    as_user "$INSTALLED/bin/gpukit-copy" "$name"
    as_user cp "$name/jobs/one-gpu.sbatch" mine.sbatch
    run -1 submit mine.sbatch
    assert_output "vector_add is not built. On the login node, run: make -C '$WORK/$name' samples"
    mv "$name" moved && cd moved
    run -0 submit jobs/one-gpu.sbatch echo ran
    assert_output ran
}

@test "gpukit-copy overwrites nothing" {
    echo mine >Makefile
    run -1 as_user "$INSTALLED/bin/gpukit-copy" .
    assert_output --partial "exists, and is not an empty folder"
    chmod u-r .
    run -1 as_user "$INSTALLED/bin/gpukit-copy" .
    chmod u+r .
    assert_equal "$(cat ./*)" mine
}

@test "each hook calls the installed gpucheck" {
    for hook in prolog epilog health gpucheck.nhc; do
        run -0 grep -oh '/[^ ]*/gpucheck' "$INSTALLED/share/gpukit/jobs/hooks/$hook"
        assert_equal "$(sort -u <<<"$output")" "$INSTALLED/bin/gpucheck"
    done
}

@test "C and Fortran programs build against gpulapack, and start" {
    require_no_gpu
    cat >one.c <<'END'
#include <gpulapack.h>
int main(void) { double a = 4; return gpulapack_dpotrf('L', 1, &a, 1); }
END
    run -5 module_shell "$MODULES" 'ml gpulapack; gcc one.c $(pkg-config --cflags --libs gpulapack); ./a.out'
    run -0 module_shell "$MODULES" 'ml gpulapack; gpulapack-run printenv LD_PRELOAD'
    assert_output "$INSTALLED/lib/libgpulapack.so.1"

    [[ -f $INSTALLED/include/gpulapack.mod ]] || skip "gpulapack was built without gfortran"
    printf '%s\n' 'use gpulapack' 'real(8) :: a(1, 1) = 4' "print '(i0)', gpulapack_dpotrf('L', 1, a, 1)" end >one.f90
    run -0 module_shell "$MODULES" 'ml gpulapack; gfortran -I$GPULAPACK_ROOT/include one.f90 -lgpulapack; ./a.out'
    assert_output 5
}

@test "the modules bring the man pages without hiding the system's, and unload cleanly" {
    type -P man || skip "man is not installed"
    for setting in 'unset MANPATH' 'export MANPATH=/usr/share/man'; do
        run -0 module_shell "$MODULES" "$setting; ml gpucheck gpulapack; man -w gpucheck gpulapack; manpath -q
            ml -gpucheck -gpulapack; ! env | grep -v '^_\|^MODULEPATH' | grep -F $INSTALLED"
        assert_line "$INSTALLED/share/man/man1/gpucheck.1"
        assert_line "$INSTALLED/share/man/man7/gpulapack.7"
        assert_line --regexp '(^|:)/usr/share/man(:|$)'
    done
}
