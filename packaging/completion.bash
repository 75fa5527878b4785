# shellcheck shell=bash
# Bash completion for gpucheck. It asks the program for its commands, options and checks.

# _gpucheck_values PROGRAM OPTION: fails for an option that takes a file.
_gpucheck_values() {
    case $2 in
    --format) echo text json prometheus junit ;;
    --level) echo quick accept ;;
    --precision) echo fp64 fp32 tf32 fp16 bf16 fp8 int8 ;;
    --only | --skip) "$1" list --config /dev/null --json | sed -n 's/^ *"name": "\([a-z0-9-]*\)".*/\1/p' ;;
    --partition) sinfo --noheader --format %R | grep -x '[[:alnum:]_.-]*' || true ;;
    *) ! "$1" --help | grep -qE -- "^  $2 (FILE|PATH) " ;;
    esac 2>/dev/null
}

_gpucheck() {
    local program=${1/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]} help each option='' operands=() choices=''
    COMPREPLY=()
    help=$("$program" --help 2>/dev/null) || return
    # Bash makes three words of --format=json.
    for each in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $option ]]; then
            [[ $each == = ]] || option=''
        elif [[ $each != -* ]]; then
            operands+=("$each")
        elif [[ $help == *"  $each "[[:upper:]]* ]]; then
            option=$each
        fi
    done
    [[ $word != = ]] || word=''

    if [[ $option ]]; then
        choices=$(_gpucheck_values "$program" "$option") || compopt -o default
    elif [[ $word == -* ]]; then
        choices="--help $("$program" "${operands[0]:-quick}" --help 2>/dev/null | grep -oE '^  --[a-z-]+')"
        ((${#operands[@]})) || choices+=" --version"
    elif ((${#operands[@]} == 0)); then
        choices=$(grep -oE '^  [a-z][a-z-]+' <<<"$help")
    elif [[ ${operands[*]} == slurm ]]; then
        choices="prolog epilog health nhc retest"
    else
        compopt -o default
    fi
    # Only the last item of a list is completed.
    mapfile -t COMPREPLY < <(compgen -P "${word%"${word##*,}"}" -W "$choices" -- "${word##*,}")
}

complete -F _gpucheck gpucheck
