# shellcheck shell=bash disable=SC2154 # install sets stage
# Ways to put a file under $stage. Every destination is a path as it will be when installed.

# put_as FILE DESTINATION
put_as() {
    install -D -m "$([[ -x $1 ]] && echo 755 || echo 644)" "$1" "$stage$2"
}

# put FOLDER FILE...
put() {
    local file
    for file in "${@:2}"; do
        put_as "$file" "$1/${file##*/}"
    done
}

# put_tree FOLDER FILE...: each keeps its path.
put_tree() {
    mkdir -p "$stage$1"
    cp --parents --dereference --no-preserve=ownership -t "$stage$1" "${@:2}"
    chmod -R u+w,go-w,a+rX "$stage$1"
}

# put_link DESTINATION TARGET
put_link() {
    mkdir -p "$stage${1%/*}"
    ln -s "$2" "$stage$1"
}

# rewrite DESTINATION OLD NEW [OLD NEW...]: replaces literal text, which must be there.
rewrite() {
    local file=$stage$1 text
    text=$(<"$file")
    shift
    while (($#)); do
        [[ $text == *"$1"* ]] || die "${file##*/} no longer has the text that parts.sh replaces: $1"
        text=${text//"$1"/"$2"}
        shift 2
    done
    printf '%s\n' "$text" >"$file"
}
