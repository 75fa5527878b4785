# shellcheck shell=bash
# The parts of bench/lapack that time single calls.

# compare JUDGE SIDES RUNS SECONDS ROUTINE:N...: runs `JUDGE ROUTINE N FIRST SECOND` for each.
compare() {
    local judge=$1 name n first second difference
    limited "$PROGRAMS/time_lapack" "${@:2}" 2>"$WORK/log" | {
        while read -r name n first second difference; do
            if [[ -z $first ]]; then
                figure "$name $n: the host lacks it" "not run"
                continue
            fi
            "$judge" "$name" "$n" "$first" "$second"
            # Single precision may choose other pivots.
            [[ $name != [dz]* || -z $difference ]] || same_answer "$name $n" "$difference"
        done
        exit "$missed"
    } || missed=1
    cat "$WORK/log"
}

# times_of ROUTINE N FIRST SECOND
times_of() {
    echo "$1 $2: $(calculate "1e3 * $3" 1) ms / $(calculate "1e3 * $4" 1) ms"
}

show_ratio() {
    figure "$(times_of "$@")" "$(calculate "$3 / $4" 2)"
}

beats_mkl() {
    local least=3
    [[ $2 != 8192 ]] || least=6
    [[ $1 != dgesdd ]] || least=10
    if [[ $MAKER == MKL ]] && ((THREADS > 1)); then
        h100_target "$(times_of "$@")" "$(calculate "$3 / $4" 2)" ">=" "$least"
    else
        show_ratio "$@"
    fi
}

part_factor() {
    heading "the host's time over the link interface's"
    compare beats_mkl host,link 4 0 {dgesv,dpotrf,dgeqrf}:{8192,4096}
}

part_eigen() {
    heading "the host's time over the link interface's"
    compare beats_mkl host,link 4 0 dsyevd:4096 dgesdd:4096
}

part_eigen8192() {
    heading "the host's time over the link interface's"
    compare beats_mkl host,link 4 0 dsyevd:8192
}

beats_port() {
    local least=2
    [[ $1 != dgeqrf ]] || least=1.7
    h100_target "$(times_of "$@")" "$(calculate "$3 / $4" 2)" ">=" "$least"
}

part_port() {
    heading "a plain hand port's time over the link interface's"
    GPULAPACK_GPU=always compare beats_port port,link 5 0 {dgesv,dpotrf,dgeqrf}:8192
}

matches_cusolver() {
    h100_target "$(times_of "$@")" "$(calculate "$3 / $4" 3)" "<=" 1.05
}

part_device() {
    heading "the device interface's time over bare cuSOLVER's"
    compare matches_cusolver device,cusolver 5 0.03 {dgesv,dpotrf,dgeqrf}:{8192,4096} dsyevd:4096
}

is_not_slower() {
    target "$1 $2: the host takes $(calculate "1e9 * $3" 0) ns" "$(calculate "1e9 * ($4 - $3)" 0)" \
        "<=" "$(calculate "($3 > 5e-7 ? 1e8 * $3 : 50)" 0)"
}

part_small() {
    heading "what the link interface adds to a call (ns)"
    GPULAPACK_LOG=off compare is_not_slower host,link 30 0.02 {dgesv,dpotrf,dgeqrf,dsyevd,dgesdd}:{2,3,8,32,127}
}

part_crossover() {
    heading "what the link interface adds to a call (ns), where the GPU begins to gain"
    compare is_not_slower host,link 21 0.03 {dgesv,dpotrf,dgeqrf}:{128,200,350,500,750,1100,1600} \
        {dsyevd,dgesdd}:{128,200,350,500}
}

# Sets `problems` to each precision of LAPACK_ROUTINES, at a size that nothing was tuned on.
list_problems() {
    local real complex n=${LAPACK_N:-3001}
    problems=()
    while read -r real complex _; do
        [[ " ${LAPACK_ROUTINES:-$real} " != *" $real "* ]] || problems+=({s,d}"$real:$n" {c,z}"$complex:$n")
    done < <(grep '^[a-z]' "$ROOT/src/gpulapack/interfaces/routines.txt")
}

show_time() {
    figure "$1 $2" "$(calculate "1e3 * $3" 1)"
}

part_routines() {
    heading "every routine on the GPU, with its transfers (ms)"
    list_problems
    GPULAPACK_GPU=always compare show_time link 2 0 "${problems[@]}"
}

part_beside() {
    heading "every routine: the host's time over the GPU's"
    list_problems
    GPULAPACK_GPU=always compare show_ratio host,link 2 0 "${problems[@]}"
}
