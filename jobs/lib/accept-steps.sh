# shellcheck shell=bash
# The steps of accept.sbatch and fabric.sbatch.

source "${BASH_SOURCE[0]%/*}/load-cuda.sh"
source "$GPUKIT/jobs/lib/build-missing.sh"
source "$GPUKIT/jobs/lib/results.sh"

readonly FAIL=2 UNDETERMINED=3 BAD_USAGE=64 ACCEPT_S=70

# run_level COMMAND [OPTION...]: keeps the report, prints it, and returns gpucheck's status.
run_level() {
    local status=0
    # In the background, so that at the time limit the shell outlives it and prints the partial report.
    trap : TERM
    "$gpucheck" "$@" --format json --output "$results/$1.json" &
    while kill -0 $! 2>/dev/null; do wait $!; done
    wait $! || status=$?
    [[ ! -s $results/$1.json ]] || print_report "$results/$1.json"
    return $status
}

# Slurm's [[DAYS-]HOURS:]MINUTES:SECONDS. Fails for a job with no limit.
seconds_left() {
    [[ $(squeue --noheader --jobs "$SLURM_JOB_ID" --format %L) =~ ^(([0-9]+)-)?(([0-9]+):)?([0-9]+):([0-9]+)$ ]] || return
    local part=("${BASH_REMATCH[@]}")
    echo $((((10#0${part[2]} * 24 + 10#0${part[4]}) * 60 + 10#${part[5]}) * 60 + 10#${part[6]}))
}

# check_burn OPTION...: before any time is spent.
check_burn() {
    local plan left needed
    plan=$("$gpucheck" burn --dry-run "$@") || return
    needed=$((${plan//[^0-9]/} + ACCEPT_S))
    left=$(seconds_left) && ((left < needed)) || return 0
    echo "The job would end before the burn does. Submit it with --time=$((needed / 60 + 2))."
    return 1
}

# Sets results and gpucheck.
prepare() {
    make_results_folder || return
    # gpucheck says so itself if this leaves it without cuBLAS.
    load_cuda
    find_gpucheck && return
    echo "There is no gpucheck. $(build_advice "make setup gpucheck")"
    return 1
}

# fabric [OPTION...]
fabric() {
    local gpucheck results
    prepare || return $UNDETERMINED
    echo "Report: $results/fabric.json"
    exec "$gpucheck" fabric "$@" --format json --output "$results/fabric.json"
}

# accept [BURN_OPTION...]
accept() {
    local gpucheck results accepted=0 burnt=0
    prepare || return $UNDETERMINED
    (($# == 0)) || check_burn "$@" || return $BAD_USAGE
    run_level accept || accepted=$?
    if (($# > 0 && accepted >= FAIL)); then
        echo "No burn: the node was not accepted."
    elif (($# > 0)); then
        run_level burn "$@" || burnt=$?
    fi
    printf '\nReports: %s\n' "$results"
    # A burn follows only a pass or a warning, so the higher code is the worse.
    return $((burnt > accepted ? burnt : accepted))
}
