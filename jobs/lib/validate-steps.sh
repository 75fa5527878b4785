# shellcheck shell=bash
# The steps of validate.sbatch. They print the summary, and keep their logs in the current folder.

source "${BASH_SOURCE[0]%/*}/load-cuda.sh"
source "$GPUKIT/jobs/lib/build-missing.sh"
source "$GPUKIT/jobs/lib/results.sh"
source "$GPUKIT/jobs/lib/messages.sh"

# The job exits as gpucheck does, except that a warning is a success.
readonly FAILED=2 NOT_VALIDATED=3
readonly SAMPLE_SECONDS=120 DOCTOR_SECONDS=60
declare -A outcomes=()

# record STEP OUTCOME DETAIL
record() {
    outcomes[$2]=$((${outcomes[$2]:-0} + 1))
    printf '  %-22s %-8s %s\n' "$@"
}

indent() {
    sed 's/^/      /'
}

# ask_doctor [PROGRAM]. Prints nothing if doctor gives no verdict, as when it is too old to exist.
ask_doctor() {
    local said
    said=$(timeout -k 5 $DOCTOR_SECONDS "$gpucheck" doctor "$@" 2>/dev/null) || (($? <= 3)) || return 0
    printf 'gpucheck doctor%s:\n%s\n' "${1:+ $1}" "$said"
}

# explain LOG [PROGRAM DEVICE]: adds what doctor says to the log and the summary.
explain() {
    [[ ${gpucheck:-} ]] || find_gpucheck &>/dev/null || return 0
    # The environment is the same for every step, so the summary has it once.
    if [[ ! -e doctor.log ]]; then
        ask_doctor | tee doctor.log | indent
    fi
    cat doctor.log >>"$1"
    [[ -z ${2:-} ]] || CUDA_VISIBLE_DEVICES=$3 ask_doctor "$2" | tee -a "$1" | indent
}

# record_failure STEP DETAIL LOG [PROGRAM DEVICE]
record_failure() {
    record "$1" FAIL "$2"
    tail -n 15 "$3" | indent
    explain "${@:3}"
}

last_line() {
    grep . "$1" | tail -n 1
}

# An installation is not ours to build in, so the samples are built beside the logs.
leave_installation() {
    is_installation || return 0
    "$GPUKIT/bin/gpukit-copy" gpukit >/dev/null && GPUKIT=$PWD/gpukit
}

prepare() {
    if ((${SLURM_JOB_NUM_NODES:-1} > 1)); then
        record allocation FAIL "this job validates one node; submit one for each, with --nodelist"
        return 1
    fi
    if ! load_cuda &>module.log; then
        record_failure module "no CUDA module could be loaded" module.log
        return 1
    fi
    record module ok "$(loaded_cuda_module || echo "none here; using the toolkit in $CUDA_ROOT")"
    if ! { leave_installation && build_missing; } &>build.log || ! find_gpucheck; then
        record_failure build "this node cannot build what is missing" build.log
        echo "  $(build_advice "scripts/setup build && make")"
        return 1
    fi
    record build ok "using $gpucheck"
}

# run_sample NAME NUMBER DEVICE: NUMBER counts the job's GPUs, DEVICE is CUDA's name for that one.
run_sample() {
    local program=$GPUKIT/samples/$1/$1 step="$1, GPU $2" log=$1-gpu$2.log status=0
    if [[ ! -x $program ]]; then
        record "$step" skipped "$(grep -m 1 "^$1: " build.log || echo "not built")"
        return
    fi
    CUDA_VISIBLE_DEVICES=$3 timeout -k 5 $SAMPLE_SECONDS "$program" &>"$log" || status=$?
    case $status in
    0) record "$step" pass "$(last_line "$log")" && samples_passed=$((samples_passed + 1)) ;;
    3) record "$step" "not run" "$(last_line "$log")" && explain "$log" "$program" "$3" ;;
    124) record_failure "$step" "no answer in $SAMPLE_SECONDS s" "$log" "$program" "$3" ;;
    *) record_failure "$step" "exit status $status" "$log" "$program" "$3" ;;
    esac
}

# Prints "UUID REASON" for each GPU of the report; REASON is why gpucheck did not load it, if so.
# A compute node may lack jq. gpucheck writes a key on each line, indented by its depth.
reported_gpus() {
    awk -F '"' '/^  "/ { inside = $2 == "gpus" }
        inside && /^      "uuid":/ { uuid = $4 == "" ? "unknown" : $4; reason = "" }
        inside && $2 == "not_loaded" { reason = $4 }
        inside && /^    }/ { print uuid, reason }' gpucheck.json
}

run_samples() {
    local number name uuid reason samples_passed=0 devices=("${gpus[@]}") reasons=()
    # A MIG instance is the job's own, though gpucheck does not load it.
    if ((${#gpus[@]})) && grep '"not_loaded":' gpucheck.json | grep -v MIG >/dev/null; then
        # The report's GPUs need not be in CUDA's order, so go by UUID.
        devices=()
        while read -r uuid reason; do
            devices+=("$uuid") reasons+=("$reason")
        done < <(reported_gpus)
    fi
    for number in "${!devices[@]}"; do
        if [[ ${reasons[number]:-} ]]; then
            record "samples, GPU $number" "not run" "${reasons[number]}"
            continue
        fi
        for name in $(sample_names); do
            run_sample "$name" "$number" "${devices[number]}"
        done
    done
    if ((${#gpus[@]} == 0)); then
        record samples "not run" "Slurm gave this job no GPU; submit it with --gpus=1"
    elif ((samples_passed + ${outcomes[FAIL]:-0} + ${outcomes["not run"]:-0} == 0)); then
        record samples FAIL "none was built; see build.log"
        explain build.log
    fi
}

# Fails if there is no report.
run_gpucheck() {
    local step="gpucheck quick" status=0
    "$gpucheck" quick --format json --output gpucheck.json &>gpucheck.log || status=$?
    if ((status > 3)) || [[ ! -s gpucheck.json ]]; then
        record_failure "$step" "exit status $status, without a verdict" gpucheck.log
        return 1
    fi
    case $status in
    0) record "$step" pass "its report is below" ;;
    1) record "$step" warn "usable, but read its report below" ;;
    2) record "$step" FAIL "its report below says what to do" && explain gpucheck.log ;;
    3) record "$step" "not run" "the GPUs could not be tested; its report below says why" ;;
    esac
}

conclude() {
    local node=${SLURMD_NODENAME:-} plural=s
    ((${#gpus[@]} != 1)) || plural=''
    printf '\nSummary, logs and report: %s\n' "$PWD"
    if [[ ${outcomes[FAIL]:-} ]]; then
        echo "FAILED on $node: see the steps marked FAIL."
        return $FAILED
    elif [[ ${outcomes["not run"]:-} ]]; then
        echo "NOT VALIDATED on $node: see the steps marked 'not run'."
        return $NOT_VALIDATED
    fi
    echo "VALIDATED: ${#gpus[@]} GPU$plural on $node${outcomes[warn]:+, with a warning}."
}

run_steps() {
    local gpus=() gpucheck
    # Without SLURM_JOB_GPUS, CUDA_VISIBLE_DEVICES is left over from the submitting shell.
    [[ -z ${SLURM_JOB_GPUS:-} ]] || IFS=, read -ra gpus <<<"${CUDA_VISIBLE_DEVICES:-}"
    export CUDA_DEVICE_ORDER=PCI_BUS_ID # the order in which Slurm counts

    echo "Job $SLURM_JOB_ID on ${SLURMD_NODENAME:-}: partition ${SLURM_JOB_PARTITION:-none}," \
        "account ${SLURM_JOB_ACCOUNT:-none}, GPUs ${SLURM_JOB_GPUS:-none}"
    if prepare; then
        # gpucheck goes first, since it finds out whether a GPU is busy.
        if run_gpucheck; then
            run_samples
            print_report gpucheck.json
        else
            record samples "not run" "gpucheck did not say whether the GPUs are free"
        fi
    fi
    conclude
}

validate() {
    local results
    make_results_folder && cd -- "$results" || return $FAILED
    run_steps 2>&1 | printable | tee summary.txt
}
