# shellcheck shell=bash disable=SC2034 # the other files use what this sets
# Where an installation goes.

# folder_setting NAME DEFAULT: prints the folder, with no slash at its end.
folder_setting() {
    local folder=${!1-$2} special='[][:space:][:cntrl:]!"#$%&'\''()*,:;<>?[\\^`{|}]'
    # sh and zsh leave the tilde of PREFIX=~/gpukit as it is.
    [[ $folder != \~/* ]] || folder=$HOME${folder#\~}
    [[ $folder == /* ]] || die "$1 must be an absolute path, not '$folder'."
    [[ ! $folder =~ $special ]] ||
        die "$1 cannot have '${BASH_REMATCH[0]}' in it: LD_PRELOAD, slurm.conf and compiler flags cannot hold" \
            "a space or most punctuation. Choose another path than '$folder'."
    folder=$(realpath --canonicalize-missing --no-symlinks "$folder")
    echo "${folder%/}"
}

# Sets the folders as the installed files know them: without DESTDIR.
read_destination() {
    DESTDIR=${DESTDIR-}
    [[ $DESTDIR != \~/* ]] || DESTDIR=$HOME${DESTDIR#\~}
    [[ -z $DESTDIR ]] || DESTDIR=$(realpath --canonicalize-missing -- "$DESTDIR")
    prefix=$(folder_setting PREFIX '')
    share=$prefix/share/gpukit
    manifest=$share/.manifest
    libdir=$(folder_setting LIBDIR "$prefix/lib")
    moduledir=$(folder_setting MODULEDIR "$share/modulefiles")
    [[ $libdir == "$prefix"/* ]] || die "LIBDIR must be inside PREFIX, as $prefix/lib64 is."
    [[ ! $DESTDIR$prefix -ef . ]] || die "PREFIX cannot be the source folder, which works as it is."
}

# require_writable FOLDER...: each must be writable, or be possible to make.
require_writable() {
    local folder
    for folder; do
        folder=$DESTDIR$folder/
        until [[ -e $folder ]]; do folder=$(dirname "$folder"); done
        [[ -d $folder && -w $folder ]] ||
            die "cannot write in $folder. Use sudo, or another place: make install PREFIX=\$HOME/.local"
    done
}
