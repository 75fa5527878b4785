# shellcheck shell=bash
# The "unpack" way: the files of Debian's packages, in a folder of the checkout. It needs no root
# and runs none of a package's scripts, so it makes no user and starts no service.

unpack_is_possible() {
    type -P apt-get >/dev/null
}

private_apt() {
    "$1" -c "$SCRATCH/apt/config" "${@:2}"
}

# Package lists of our own: the system's may be stale, and lack the section with NVIDIA's header.
fetch_package_lists() {
    local apt=$SCRATCH/apt file section=non-free
    [[ ! -d $apt ]] || return 0
    ! grep -qi ubuntu /etc/os-release || section=multiverse
    mkdir -p "$apt"/{sources,lists/partial,cache/archives/partial}
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*; do
        [[ ! -r $file ]] ||
            sed -E "/^(deb |Components:)/ s/ main( |$)/ main $section /" "$file" >"$apt/sources/${file##*/}"
    done
    cat >"$apt/config" <<END
Dir::Etc::SourceList "/dev/null";
Dir::Etc::SourceParts "$apt/sources";
Dir::State::Lists "$apt/lists";
Dir::Cache "$apt/cache";
APT::Sandbox::User "$(id -un)";
Acquire::Languages "none";
#clear APT::Update;
END
    logged private_apt apt-get update || true
}

# first_known A/B...: the first name that has a package, or else the last.
first_known() {
    local name
    for name in ${1//\// }; do
        private_apt apt-cache show "$name" 2>/dev/null | grep '^Filename:' >/dev/null && break
    done
    echo "$name"
}

# missing_libraries PACKAGE...: leaves out web pages' scripts, the GPU driver, and headers: the C
# library's would mislead a compiler that is installed later.
missing_libraries() {
    private_apt apt-get install --simulate --no-install-recommends "$@" 2>/dev/null |
        awk '$1 == "Inst" && $2 ~ /^lib/ && $2 !~ /^libjs-|nvidia|-dev/ && $3 !~ /^\[/ { print $2 }'
}

# extract_packages TREE PACKAGE...
extract_packages() {
    local file
    mkdir -p "$1"
    (cd "$1" && logged private_apt apt-get download "${@:2}") || return
    for file in "$1"/*.deb; do
        dpkg-deb --extract "$file" "$1" || return
    done
}

# relocate TREE PREFIX: makes the programs under TREE run from PREFIX.
relocate() {
    local tree=$1 patchelf=$SCRATCH/patchelf/usr/bin/patchelf file
    [[ -x $patchelf ]] || extract_packages "$SCRATCH/patchelf" patchelf || return
    mkdir -p "$tree"/usr/{bin,sbin,lib}
    for file in "$tree"/{,usr/}lib/*-linux-gnu; do
        [[ ! -d $file ]] || { cp -a "$file/." "$tree/usr/lib" && rm -r "$file"; }
    done
    # The links that update-alternatives would make.
    for file in "$tree"/usr/sbin/*-wlm; do
        [[ ! -f $file ]] || ln -s "${file##*/}" "${file%-wlm}"
    done
    while IFS= read -rd '' file; do
        if [[ $("$patchelf" --print-rpath "$file" 2>/dev/null) || $(ldd "$file" 2>&1) == *"not found"* ]]; then
            "$patchelf" --set-rpath "$2/lib/slurm-wlm:$2/lib" "$file" || return
        fi
    done < <(find "$tree"/usr/{bin,sbin,lib} -type f \( -perm -u+x -o -name '*.so*' \) -print0)
}

# unpack_install FOLDER PACKAGE...
unpack_install() {
    local prefix=$GPUKIT/.deps/$1 tree=$SCRATCH/unpacked-$1 name packages=() libraries
    fetch_package_lists
    for name in "${@:2}"; do
        packages+=("$(first_known "$name")")
    done
    mapfile -t libraries < <(missing_libraries "${packages[@]}")
    mapfile -t packages < <(printf '%s\n' "${packages[@]}" "${libraries[@]}" | awk '!seen[$0]++')
    say "unpacking in .deps/$1, without installing them: ${packages[*]}"
    extract_packages "$tree" "${packages[@]}" && relocate "$tree" "$prefix" &&
        mkdir -p "$prefix" && cp -a --remove-destination "$tree/usr/." "$prefix"
}
