# shellcheck shell=bash disable=SC2053 # the patterns are globs
# Reads table.bash, and answers from it.

placeholders=() replacements=() outcome_patterns=() outcome_statuses=() outcome_outputs=() intel_patterns=()
declare -gA reasons=() checks=()

stands_for() {
    placeholders+=("$1") replacements+=("$2")
}

ends() {
    outcome_statuses+=("$1") outcome_patterns+=("$2") outcome_outputs+=("$3")
}

# shellcheck disable=SC2034 # follow-page reads checks
not_run() {
    reasons[$1]=$2 checks[$1]=${3:-}
}

needs_intel() {
    intel_patterns+=("$1")
}

source "${BASH_SOURCE[0]%/*}/table.bash"

# fill_in COMMAND
fill_in() {
    local command=$1 row
    for row in "${!placeholders[@]}"; do
        command=${command//"${placeholders[row]}"/"${replacements[row]}"}
    done
    printf '%s\n' "$command"
}

# outcome_of COMMAND: prints "STATUS REGEX".
outcome_of() {
    local row
    for row in "${!outcome_patterns[@]}"; do
        [[ $1 == ${outcome_patterns[row]} ]] && echo "${outcome_statuses[row]} ${outcome_outputs[row]}" && return
    done
    echo 0
}

is_intels() {
    local pattern
    for pattern in "${intel_patterns[@]}"; do
        [[ $1 != $pattern ]] || return 0
    done
    return 1
}

# matches_any PATTERN COMMAND...
matches_any() {
    local command
    for command in "${@:2}"; do
        [[ $command != $1 ]] || return 0
    done
    return 1
}

# stale_rows COMMAND...: prints each row that none of the commands matches.
stale_rows() {
    local row all
    all=$(printf '\n%s\n' "$@")$'\n'
    for row in "${placeholders[@]}"; do
        [[ $all == *"$row"* ]] || echo "stale: $row"
    done
    for row in "${!reasons[@]}"; do
        [[ $all == *$'\n'"$row"$'\n'* ]] || echo "stale: $row"
    done
    for row in "${outcome_patterns[@]}" "${intel_patterns[@]}"; do
        matches_any "$row" "$@" || echo "stale: $row"
    done
}
