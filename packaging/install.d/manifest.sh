# shellcheck shell=bash disable=SC2154 # destination.sh sets manifest
# Moves files into the prefix and out of it. The manifest has a line "PART PATH" for each file that
# was installed, and "folder PATH" for each folder that had to be made.

listed() {
    [[ ! -f $DESTDIR$manifest ]] || sed -n "s/^$1 //p" "$DESTDIR$manifest"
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
        cp --no-dereference --remove-destination "$2$file" "$DESTDIR$file.new"
        mv --force --no-target-directory "$DESTDIR$file.new" "$DESTDIR$file"
    done
    [[ -z $stale ]] || remove_files <<<"$stale"
}

remove_everything() {
    local folders
    folders=$(listed folder)
    sed -n '/^folder /!s/^[a-z]* //p' "$DESTDIR$manifest" | remove_files
    rm "$DESTDIR$manifest"
    [[ -z $folders ]] || remove_folders <<<"$folders"
}
