# shellcheck shell=bash
# The "arm64" way: Debian's libraries for Arm, in a folder of the checkout, for a cross compiler.
# The system's own list of architectures is not changed.

arm64_is_possible() {
    unpack_is_possible
}

# arm64_install FOLDER PACKAGE...
arm64_install() {
    local prefix=$GPUKIT/.deps/$1 tree=$SCRATCH/unpacked-$1 name packages=() folder
    fetch_package_lists
    echo "APT::Architectures { \"$(dpkg --print-architecture)\"; \"arm64\"; };" >>"$SCRATCH/apt/config"
    logged private_apt apt-get update || true
    for name in "${@:2}"; do
        packages+=("$(first_known "$name"):arm64")
    done
    say "unpacking in .deps/$1, without installing them: ${packages[*]}"
    extract_packages "$tree" "${packages[@]}" && mkdir -p "$prefix/lib" || return
    for folder in "$tree"/{,usr/}lib/aarch64-linux-gnu; do
        [[ ! -d $folder ]] || cp -a --remove-destination "$folder/." "$prefix/lib" || return
    done
}
