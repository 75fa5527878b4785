# shellcheck shell=bash disable=SC2154 # install sets stage, and destination.sh the folders
# Programs and libraries, which must go on working when the source folder is gone.

fetched=$(realpath -m .deps/env/lib)

run_path_of() {
    LC_ALL=C readelf --dynamic "$1" | sed -n 's/.*Library r[un]*path: \[\(.*\)\]/\1/p' | tr : '\n'
}

# Prints those of the libraries that set-up fetched which FILE loads.
fetched_libraries_of() {
    local name path
    # gpucheck opens libelf by name, so no list of needs has it.
    { LD_LIBRARY_PATH=$fetched ldd "$1" "$fetched/libelf.so.1" 2>/dev/null || true; } |
        while read -r name _ path; do
            [[ $path != "$fetched"/* ]] || echo "$fetched/$name"
        done
    [[ ! -e $fetched/libelf.so.1 ]] || echo "$fetched/libelf.so.1"
}

# bundle_fetched FILE INSTALLED: gives it copies of those libraries, in a folder on no search path.
bundle_fetched() {
    local library private=$libdir/gpukit others
    # Under sudo, set-up would leave root's files in the source folder.
    [[ ! -O $1 ]] || scripts/setup relocate
    type -P patchelf >/dev/null ||
        die "$1 uses libraries that set-up fetched. To install it, first run: scripts/setup relocate"
    while read -r library; do
        put "$private" "$library"
        patchelf --set-rpath '$ORIGIN' "$stage$private/${library##*/}"
    done < <(fetched_libraries_of "$1")
    others=$(run_path_of "$1" | sed '\|/\.deps/env/lib$|d' | paste -s -d :)
    # Blanked first, since patchelf leaves the text of a run path that it has to move.
    patchelf --set-rpath '' "$stage$2"
    patchelf --set-rpath "$private${others:+:$others}" "$stage$2"
}

# put_binary FOLDER FILE: without its debugging information, which names the source folder.
put_binary() {
    local folder installed=$1/${2##*/} needs_bundle=''
    put "$1" "$2"
    $STRIP --strip-unneeded "$stage$installed"
    while read -r folder; do
        [[ $folder == /* ]] || continue
        case $(realpath -m "$folder")/ in
        "$fetched"/) needs_bundle=yes ;;
        "$(pwd -P)"/* | "$(realpath -m .deps)"/*)
            die "$2 loads libraries from $folder, which goes with the source folder." \
                "Build with a CUDA toolkit that is installed elsewhere (CUDA_ROOT=DIR), or run 'make install-gpucheck'."
            ;;
        esac
    done < <(run_path_of "$2")
    [[ -z $needs_bundle ]] || bundle_fetched "$2" "$installed"
}
