# shellcheck shell=bash

# why_not_run NAME: says why exec could not start that program, whose own errors mislead. Fails if it could.
why_not_run() {
    local file line
    if file=$(type -P -- "$1") && [[ -x $file ]]; then
        [[ -r $file ]] && IFS= read -r -n 256 line <"$file" && [[ $line == '#!'*$'\r' ]] || return 1
        printf '%s has Windows line ends. Mend it with: %s %q\n' "$1" "sed -i 's/\\r\$//'" "$file"
    elif [[ -d $1 ]]; then
        echo "$1 is a folder. Name the program in it."
    elif [[ -x $1 ]]; then
        echo "$1 is not on PATH. Write ./$1"
    elif [[ -e $1 ]]; then
        echo "$1 is a file, but not a program. Compile it first or, for a script, run: chmod +x ${1@Q}"
    else
        echo "$1: no such program"
    fi
}
