#!/usr/bin/env bats
# The ways to reach gpulapack: gpulapack-run, the module, pkg-config and samples/solve.
# shellcheck disable=SC2016,SC2154 # scripts for another shell; `run` sets $stderr

load ../common
load toolkits

setup() {
    [[ -f $ROOT/lib/libgpulapack.so ]] || skip "gpulapack is not built"
    enter_fresh_copy
    mkdir bin
    cp "$ROOT/bin/gpulapack-run" bin
    cp -R "$ROOT/lib" "$ROOT/include" .
    unset LD_PRELOAD "${!GPULAPACK_@}"
}

# Makes plain.c, which factors a matrix that is large enough for the summary.
write_program() {
    cat >plain.c <<END
void dpotrf_(const char *, int *, double *, int *, int *, long);
static double a[200][200];
int main(void)
{
    int n = 200, info;
    for (int i = 0; i < n; i++)
        a[i][i] = 4;
    dpotrf_("L", &n, *a, &n, &info, 1);
    return info != 0 || a[199][199] != 2;
}
END
    gcc plain.c -o plain -lopenblas || skip "the system has no OpenBLAS"
}

require_solve() {
    [[ -f lib/libgpulapack-cuda.so ]] || skip "gpulapack was built without cuSOLVER"
    write_program
}

require_gfortran() {
    [[ -f include/gpulapack.mod && -x /usr/bin/gfortran ]] || skip "gfortran is not installed"
}

@test "gpulapack-run catches a program's calls, through a link and from another folder" {
    write_program
    ln -s "$COPY/bin/gpulapack-run" "$SANDBOX/home/link"
    cd "$SANDBOX/home"
    run --separate-stderr ./link "$COPY/plain"
    assert_success
    assert_output ''
    assert_regex "$stderr" 'gpulapack: dpotrf '
}

@test "gpulapack-run's summary can be turned off" {
    write_program
    GPULAPACK_LOG=off run bin/gpulapack-run ./plain
    assert_success
    assert_output ''
}

@test "gpulapack-run passes on arguments, input and the exit status, and adds no output" {
    run bin/gpulapack-run -- sh -c 'cat; printf "[%s]" "$@"; exit 7' sh 'a b' '' --help <<<in
    assert_failure 7
    assert_output $'in\n[a b][][--help]'
}

@test "gpulapack-run keeps what is preloaded, and adds itself once" {
    LD_PRELOAD=libm.so.6 run bin/gpulapack-run bin/gpulapack-run printenv LD_PRELOAD
    assert_output "libm.so.6:$COPY/lib/libgpulapack.so.1"
}

@test "gpulapack-run explains a bad command line" {
    run -0 bin/gpulapack-run --help
    assert_line --partial 'usage: gpulapack-run PROGRAM'
    run -64 bin/gpulapack-run
    assert_output --partial 'name a program'
    run -64 bin/gpulapack-run --fast true
    assert_output --partial 'unknown option --fast'
    run -127 bin/gpulapack-run ./absent
    assert_output 'gpulapack-run: ./absent: no such program'
    run -1 bin/gpulapack-run ./Makefile
    assert_output --partial 'is a file, but not a program'
    cp "$(type -P true)" solver
    run -1 bin/gpulapack-run solver
    assert_output 'gpulapack-run: solver is not on PATH. Write ./solver'
}

@test "gpulapack-run warns of a LAPACK that is linked into the program, and runs it" {
    write_program
    run -0 bin/gpulapack-run ./plain
    refute_output --partial 'has its own'
    echo 'void dsygv_(void) {} void dgesv_(void) {} int main(void) { return 7; }' | gcc -x c - -o old
    run -7 bin/gpulapack-run ./old
    assert_output --partial './old has its own dgesv_, dsygv_, which stay on the host.'
    GPULAPACK_LOG=off run -7 bin/gpulapack-run ./old
    assert_output ''
}

@test "gpulapack-run refuses a path that LD_PRELOAD would split" {
    for name in 'a b' 'a:b'; do
        cp -R "$COPY" "$SANDBOX/$name"
        run -1 "$SANDBOX/$name/bin/gpulapack-run" true
        assert_output --partial 'a space or a colon'
    done
}

@test "gpulapack-run and the module say when the library is not built" {
    rm -r lib
    run -1 bin/gpulapack-run true
    assert_output --partial "Run 'make gpulapack' in $COPY"
    require_lmod
    run module_shell 'ml gpulapack'
    assert_failure
    assert_output --partial 'gpulapack is not built'
}

@test "the module gives the library, the header and gpulapack-run" {
    require_lmod
    write_program
    run module_shell 'ml gpulapack; type -P gpulapack-run
        gcc -include gpulapack.h plain.c -o linked -lgpulapack -lopenblas; GPULAPACK_LOG=summary ./linked'
    assert_success
    assert_line -n 0 "$COPY/bin/gpulapack-run"
    assert_line --regexp '^gpulapack: dpotrf '
}

@test "the module gives the Fortran module, through pkg-config" {
    require_lmod
    require_gfortran
    type -P pkg-config || skip "pkg-config is not installed"
    printf 'use gpulapack\nprint "(i0)", gpulapack_info()\nend\n' >uses.f90
    run module_shell 'ml gpulapack; gfortran uses.f90 $(pkg-config --cflags --libs gpulapack); ./a.out'
    assert_success
    assert_output 0
}

@test "the module unloads exactly, even once the library is gone" {
    require_lmod
    for step in : 'export GPULAPACK_ROOT=/old CPATH=/a:/b LD_LIBRARY_PATH=/c' 'ml CUDA'; do
        run module_shell "show() { env | grep -Ev '^(_|_ModuleTable.*|__LMOD_.*)=' | sort; }
            $step; show >before; ml gpulapack; mv lib gone; ml -gpulapack; mv gone lib; show | diff before -"
        assert_success
    done
}

@test "solve builds from C and from Fortran, and with no GPU gets as far as the link interface" {
    require_solve
    require_gfortran
    run bare_shell 'make -C samples solve'
    assert_success
    refute_output --regexp "[Ww]arning"
    for program in solve solve_fortran; do
        CUDA_VISIBLE_DEVICES='' run -3 --separate-stderr "samples/solve/$program"
        assert_output "$program: the link interface is right"
        assert_regex "$stderr" "^$program: dgesv: no "
    done
}

@test "solve passes on a GPU" {
    require_gpu
    require_solve
    bare_shell 'make -C samples solve'
    for program in samples/solve/solve{,_fortran}; do
        [[ -x $program ]] || continue
        run -0 "$program"
        assert_line --partial PASS
    done
}

@test "a copy of the samples finds gpulapack through the module" {
    require_lmod
    require_solve
    cp -R samples "$SANDBOX/home"
    run bare_shell 'make -C ~/samples/solve SKIP_OK=yes'
    assert_success
    assert_line --regexp '^solve: skipped: no gpulapack: .*"ml gpulapack"'
    module_shell 'ml gpulapack; make -C ~/samples solve'
    run -0 bare_shell '$HOME/samples/solve/solve --help'
}

@test "solve says what else it lacks" {
    require_solve
    run -0 bare_shell 'make -C samples solve FC=absent'
    assert_line --regexp '^solve_fortran: skipped: it needs absent'
    assert [ -x samples/solve/solve ]
    run -0 bare_shell 'make -C samples/solve SKIP_OK=yes lapack_libs=-labsent'
    assert_line --regexp '^solve: skipped: no host LAPACK'
    rm lib/libgpulapack-cuda.so
    run -0 bare_shell 'make -C samples/solve SKIP_OK=yes'
    assert_line --regexp '^solve: skipped: .* no cuSOLVER'
}
