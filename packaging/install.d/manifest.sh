# shellcheck shell=bash disable=SC2154 # destination.sh sets manifest
# Moves files into the prefix and out of it. The manifest has a line "PART PATH" for each file that
# was installed, and "folder PATH" for each folder that had to be made.

listed() {
    [[ ! -f $DESTDIR$manifest ]] || sed -n "s/^$1 //p" "$DESTDIR$manifest"
}

# The manifest's paths are absolute, so in a copy of an installation they name the original's files.
require_own_manifest() {
    local first
    while read -r first; do
        [[ $DESTDIR$first/ -ef $DESTDIR$prefix/ ]] ||
            die "$DESTDIR$prefix was installed as ${first:-/}, and then copied or moved. Its manifest lists the files" \
                "there, so nothing was changed. Delete $DESTDIR$manifest to install here, or the files by hand."
    done < <(listed 'gpu[a-z]*' | sed -En 's,/bin/(gpucheck|gpulapack-run)$,,p')
}

# Prints the folder, and those above it, if they do not exist.
absent_folders() {
    local folder=$1
    while [[ $folder && ! -d $DESTDIR$folder ]]; do
        echo "folder $folder"
        folder=${folder%/*}
    done
}

# Leaves any that holds something.
remove_folders() {
    local folder
    sort --reverse --unique | while read -r folder; do
        [[ ! -d $DESTDIR$folder || -L $DESTDIR$folder ]] || rmdir --ignore-fail-on-non-empty "$DESTDIR$folder"
    done
}

remove_files() {
    local file
    while read -r file; do
        rm -f "$DESTDIR$file"
    done
}

# other_than FILES: copies its input, but for those files. Through a linked folder, one file has two paths.
other_than() {
    local file inodes
    inodes=$(for file in $1; do printf '%s\0' "$DESTDIR$file"; done | xargs -0 stat -c %d:%i)
    while read -r file; do
        grep -qxF "$(stat -c %d:%i "$DESTDIR$file" 2>/dev/null)" <<<"$inodes" || echo "$file"
    done
}

# deploy PART STAGE: takes the place of what an earlier release of PART installed.
deploy() {
    local files stale folders folder file
    files=$(find "$2" ! -type d -printf '/%P\n' | sort)
    stale=$(listed "$1" | grep -vxF "$files") || true
    folders=$(for folder in $(printf '%s\n' "$files" "$manifest" | sed 's|/[^/]*$||' | sort -u); do
        absent_folders "$folder"
    done)

    # The manifest goes first, so that uninstall can clear up after a failure.
    mkdir -p "$DESTDIR${manifest%/*}"
    touch "$DESTDIR$manifest"
    { grep -v "^$1 " "$DESTDIR$manifest" || true; } >"$2.manifest"
    printf '%s\n' "$folders" "$1 ${files//$'\n'/$'\n'$1 }" >>"$2.manifest"
    sort -u "$2.manifest" | grep . >"$DESTDIR$manifest"

    # By renaming, since a hook or a job may be running the old file, or just starting it.
    for file in $files; do
        [[ -d $DESTDIR${file%/*} ]] || mkdir -p "$DESTDIR${file%/*}"
        cp --no-dereference --remove-destination "$2$file" "$DESTDIR$file.gpukit-new"
        mv --force --no-target-directory "$DESTDIR$file.gpukit-new" "$DESTDIR$file"
    done
    [[ -z $stale ]] || other_than "$files" <<<"$stale" | remove_files
}

remove_everything() {
    local folders
    folders=$(listed folder)
    sed -n '/^folder /!s/^[a-z]* //p' "$DESTDIR$manifest" | remove_files
    rm "$DESTDIR$manifest"
    [[ -z $folders ]] || remove_folders <<<"$folders"
}
