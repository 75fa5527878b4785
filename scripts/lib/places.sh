# shellcheck shell=bash

# outside FOLDER: copies those "VERSION ROOT..." lines whose ROOT is not in FOLDER or its .deps.
outside() {
    local version root rest
    while read -r version root rest; do
        [[ -z $root || $root == "$(realpath "$1")"/* || $root == "$(realpath "$1/.deps")"/* ]] ||
            echo "$version $root${rest:+ $rest}"
    done
}

# read_places VARIABLE: sets the array `places` to the folders that it lists, by colons or spaces.
read_places() {
    local place
    IFS=': ' read -ra places <<<"${!1-}"
    for place in "${places[@]}"; do
        if [[ ! -d $place ]]; then
            echo "$1: $place is not a folder." >&2
            exit 1
        fi
    done
}
