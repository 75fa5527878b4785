# shellcheck shell=bash disable=SC2154 # destination.sh sets the folders
# What each part installs. share/gpukit is laid out as the checkout is, so its scripts find each other.

# put_module NAME OLD NEW...
put_module() {
    local file=$moduledir/$1/$VERSION.lua
    put_as "modulefiles/$1.lua" "$file"
    rewrite "$file" 'myFileName():match("(.*)/modulefiles/[^/]*$")' "\"$prefix\"" \
        "whatis(\"Name: $1\")" "whatis(\"Name: $1\")"$'\n'"whatis(\"Version: $VERSION\")" "${@:2}"
}

# put_man_pages NAME...
put_man_pages() {
    local page
    for page; do
        put "$prefix/share/man/man${page##*.}" "docs/man/$page"
    done
}

# put_licences FOLDER
put_licences() {
    put "$1" LICENSE
    put_tree "$1" licenses/*
}

stage_samples() {
    local sources
    mapfile -t sources < <(find samples -type f \( -path 'samples/tools/*' -o -name Makefile -o -name '*.mk' \
        -o -name '*.sh' -o -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' -o -name '*.[ch]pp' -o -name '*.f90' \))
    put_tree "$share" "${sources[@]}"
    put_as packaging/copy.mk "$share/Makefile"
    rewrite "$share/samples/solve/Makefile" 'GPULAPACK_ROOT ?= ../..' "GPULAPACK_ROOT ?= ${prefix:-/}" \
        'the checkout that this folder is in' 'the installation that this file came from' \
        'lib := lib' "lib := ${libdir#"$prefix"/}"
}

stage_jobs() {
    local file
    put_tree "$share" jobs/*.sbatch jobs/{interactive,own-gpu-first} jobs/{hooks,lib}/*
    rewrite "$share/jobs/lib/load-cuda.sh" 'our_modules=$GPUKIT' "our_modules=$share" \
        'our_gpucheck=$GPUKIT' "our_gpucheck=$prefix"
    for file in jobs/hooks/*; do
        rewrite "$share/$file" /usr/local/bin/gpucheck "$prefix/bin/gpucheck"
    done
    # These need no samples, so they can be submitted from any folder.
    for file in accept fabric; do
        rewrite "$share/jobs/$file.sbatch" '${SLURM_SUBMIT_DIR%/jobs}' "$share"
    done
}

stage_gpucheck() {
    local name doc=$prefix/share/doc/gpukit
    put_binary "$prefix/bin" bin/gpucheck
    stage_samples
    stage_jobs
    put_tree "$share" etc/gpucheck.conf scripts/lib/{messages,gpu-devices,our-gpus}.sh scripts/private-slurm/*
    put "$share/bin" bin/private-slurm packaging/gpukit-copy
    rewrite "$share/bin/private-slurm" "; run 'make setup'" ''
    for name in private-slurm gpukit-copy; do
        put_link "$prefix/bin/$name" "../share/gpukit/bin/$name"
    done

    put_module gpucheck 'share = root' 'share = root .. "/share/gpukit"' '"/docs"' '"/share/doc/gpukit"' \
        '"cd " .. share' '"gpukit-copy ~/gpukit && cd ~/gpukit"'
    put_as packaging/completion.bash "$prefix/share/bash-completion/completions/gpucheck"
    put_man_pages gpucheck.1 gpucheck.conf.5 gpukit-copy.1 private-slurm.1
    put_tree "$doc" README.md CHANGELOG.md docs/*.*
    put_link "$doc/etc" ../../gpukit/etc
    put_licences "$doc"
}

stage_gpulapack() {
    local file doc=$prefix/share/doc/gpulapack
    for file in lib/libgpulapack*.so*; do
        if [[ -L $file ]]; then
            put_link "$libdir/${file##*/}" "$(readlink "$file")"
        else
            put_binary "$libdir" "$file"
        fi
    done
    put "$prefix/include" include/gpulapack.*
    put "$libdir/pkgconfig" lib/pkgconfig/gpulapack.pc
    rewrite "$libdir/pkgconfig/gpulapack.pc" '${pcfiledir}/../..' "$prefix" '${prefix}/lib' "\${prefix}${libdir#"$prefix"}"

    # With the files that it sources in it, it needs nothing of the other part.
    put "$prefix/bin" bin/gpulapack-run
    for file in scripts/lib/{messages,program}.sh; do
        rewrite "$prefix/bin/gpulapack-run" "source \"\$root/$file\"" "$(sed 1d "$file")"$'\n'
    done
    rewrite "$prefix/bin/gpulapack-run" \
        '$root/lib/' "\$root${libdir#"$prefix"}/" "is not built. Run 'make gpulapack' in \$root." 'is missing.'

    put_module gpulapack '"/lib"' "\"${libdir#"$prefix"}\"" '"/docs/' '"/share/doc/gpulapack/' \
        'is not built. Run `make gpulapack` in " .. root' 'is no longer in " .. lib'
    put_man_pages gpulapack-run.1 gpulapack.7
    put "$doc" docs/gpulapack.md
    put_licences "$doc"
}

# Never in MODULEDIR, where the names CUDA, intel and .modulerc.lua may be the site's.
stage_modules() {
    local file
    [[ -f $DESTDIR$share/samples/tools/find-cuda ]] ||
        die "the CUDA module needs the samples' tools in $DESTDIR$share. Run 'make install' first."
    put_tree "$share" modulefiles/{.modulerc.lua,CUDA/auto.lua}
    rewrite "$share/modulefiles/CUDA/auto.lua" '`make modules' '`make install-modules' \
        '`make samples` builds examples to copy, and ' ''
    scripts/write-cuda-modules "$stage$share"
    scripts/write-intel-modules "$stage$share"
    for file in "$stage$share"/modulefiles/intel/*.lua; do
        [[ -f $file ]] || continue
        rewrite "${file#"$stage"}" '`make modules' '`make install-modules'
        ! grep -qF "$stage" "$file" || rewrite "${file#"$stage"}" "$stage" ''
    done
}
