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

# put_binary FOLDER FILE: without its debugging information, which names the source folder.
put_binary() {
    local folder run_path
    IFS=: read -ra run_path < <(LC_ALL=C readelf --dynamic "$2" | sed -n 's/.*Library r[un]*path: \[\(.*\)\]/\1/p') || true
    for folder in "${run_path[@]}"; do
        [[ $folder == /* ]] || continue
        case $(realpath -m "$folder")/ in
        "$(pwd -P)"/* | "$(realpath -m .deps)"/*)
            die "$2 loads libraries from $folder, which goes with the source folder." \
                "Build with libraries and a CUDA toolkit that are installed elsewhere (CUDA_ROOT=DIR), then install again."
            ;;
        esac
    done
    put "$1" "$2"
    $STRIP --strip-unneeded "$stage$1/${2##*/}"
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
