# shellcheck shell=bash
# The parts of bench/lapack that time whole programs, with and without gpulapack-run.

# run_alone COMMAND...: sets `without` to its seconds from exec to exit.
run_alone() {
    : >"$WORK/statuses"
    without=$(seconds limited "$@")
    grep -v '^gpulapack:' "$WORK/output" >"$WORK/without" || true
}

# run_under COMMAND...: after run_alone, sets `with` to its seconds under gpulapack-run, and
# compares the answers of the two runs' steps, which are left in $WORK/steps.
run_under() {
    local step answer other
    with=$(GPULAPACK_LOG=summary seconds limited "$ROOT/bin/gpulapack-run" "$@")
    if grep -qvx 0 "$WORK/statuses"; then
        cat "$WORK/without" "$WORK/output"
        # shellcheck disable=SC2034 # common.sh reads it
        missed=1
        return 1
    fi
    grep -v '^gpulapack:' "$WORK/output" | paste "$WORK/without" - >"$WORK/steps"
    while read -r step _ answer _ _ other; do
        same_answer "$step" "$(calculate "sqrt(($other / $answer - 1) ^ 2)" 17)"
    done <"$WORK/steps"
}

# show_steps LABEL
show_steps() {
    local step before after
    while read -r step before _ _ after _; do
        show_ratio "$step" "$1" "$before" "$after"
    done <"$WORK/steps"
}

routines_on_gpu() {
    grep -cE '^gpulapack: [a-z]+ +[1-9]' "$WORK/output"
}

# A run that never left the host would be level with the other, and pass by chance.
judge_whole_run() {
    h100_target "exec to exit: $without s / $with s" "$(calculate "$without / $with" 2)" ">" 1
    target "routines on the GPU" "$(routines_on_gpu)" ">" 0
}

# gains N COMMAND...
gains() {
    run_alone "${@:2}" "$1"
    run_under "${@:2}" "$1" || return 0
    show_steps "$1"
    judge_whole_run
    grep '^gpulapack:' "$WORK/output" || true
}

# gains_of_each N COMMAND...: left to itself gpulapack keeps the first calls on the host, so the
# steps' times are from a further run.
gains_of_each() {
    run_alone "${@:2}" "$1"
    run_under "${@:2}" "$1" || return 0
    judge_whole_run
    GPULAPACK_GPU=always run_under "${@:2}" "$1" || return 0
    show_steps "with the GPU forced"
    target "routines on the GPU, forced" "$(routines_on_gpu)" "==" "$(wc -l <"$WORK/steps")"
    figure "exec to exit, forced: $without s / $with s" "$(calculate "$without / $with" 2)"
}

# find_fortran [PROGRAM]: sets `plain` to a command that runs it on the host's LAPACK.
find_fortran() {
    if [[ ! -x $PROGRAMS/plain || $HOST_PATH == *scipy_openblas* ]]; then
        figure "it needs gfortran, -llapack, and a host with plain names" "not run"
        return 1
    fi
    mkdir -p "$WORK/host"
    ln -sf "$HOST_PATH" "$WORK/host/liblapack.so.3"
    plain=(env "LD_LIBRARY_PATH=$WORK/host:${HOST_PATH%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "$PROGRAMS/${1:-plain}")
}

part_fortran() {
    heading "an unmodified Fortran program's time over that under gpulapack-run"
    find_fortran || return 0
    gains "${LAPACK_N:-4001}" "${plain[@]}"
}

part_fortranall() {
    heading "the same for every routine and precision, each called once"
    local letter
    if ! nm -D --defined-only "$HOST_PATH" | grep -w dsygvd_ >/dev/null; then
        figure "the host lacks some of the routines" "not run"
        return
    fi
    for letter in s d c z; do
        find_fortran "every-$letter" || return 0
        gains_of_each "${LAPACK_N:-1601}" "${plain[@]}"
    done
}

part_short() {
    heading "what gpulapack-run adds to a short program (s); starting CUDA takes 0.4"
    find_fortran || return 0
    local n alone under
    for n in 500 1500 2500; do
        alone='' under=''
        for _ in {1..5}; do
            run_alone "${plain[@]}" "$n"
            run_under "${plain[@]}" "$n" || return 0
            alone+=$without$'\n' under+=$with$'\n'
        done
        without=$(printf %s "$alone" | median) with=$(printf %s "$under" | median)
        target "n = $n: alone it takes $without s" "$(calculate "$with - $without")" \
            "<=" "$(calculate "($without > 1 ? $without / 10 : 0.1)")"
    done
}

# with_python GAINS N SCRIPT
with_python() {
    local python
    for python in ${PYTHON:-python3 /usr/bin/python3}; do
        # This also brings their files into memory, for both runs alike.
        if "$python" -c 'import numpy, scipy.linalg' 2>/dev/null; then
            "$1" "${LAPACK_N:-$2}" env -u GPULAPACK_HOST "$python" "$ROOT/bench/lapack.d/$3"
            return
        fi
    done
    figure "no Python has NumPy and SciPy; PYTHON names one" "not run"
}

part_numpy() {
    heading "an unmodified NumPy and SciPy script's time over that under gpulapack-run, on their own LAPACK"
    with_python gains 2501 plain.py
}

part_numpyall() {
    heading "the same for every routine and precision, each called once"
    with_python gains_of_each 1601 every.py
}
