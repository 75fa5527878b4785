#!/usr/bin/env bats
# `make install`, `make install-modules` and `make uninstall`.

load site

setup() {
    require_installation
}

@test "it installs every part, and no CUDA or intel module" {
    cd "$INSTALLED"
    ls -L bin/{gpucheck,gpukit-copy,gpulapack-run,private-slurm} lib/libgpulapack.so include/gpulapack.{h,f90} \
        lib/pkgconfig/gpulapack.pc share/bash-completion/completions/gpucheck share/gpukit/etc/gpucheck.conf \
        share/doc/gpukit/{LICENSE,docs/install.md,etc/gpucheck.conf} share/doc/gpulapack/LICENSE
    assert_equal "$(ls lib)" "$(ls "$SOURCE/lib")"
    assert_equal "$(ls include)" "$(ls "$SOURCE/include")"
    assert_equal "$(find share/man -type f -printf '%f\n' | sort)" "$(find "$SOURCE/docs/man" -type f -printf '%f\n' | sort)"
    assert_equal "$(cd share/gpukit && find jobs samples -type f | sort)" \
        "$(grep -E '^(jobs|samples)/' "$SOURCE/.source-files" | grep -v gitignore | sort)"
    run -0 ls -A share/gpukit/modulefiles
    assert_output $'gpucheck\ngpulapack'
    run -0 bin/gpucheck --version
    assert_output "gpucheck $VERSION"
}

@test "each part has the licences of what is linked in" {
    [[ -d $SOURCE/licenses ]] || skip "there is no licenses folder"
    diff -r "$SOURCE/licenses" "$INSTALLED/share/doc/gpukit/licenses"
    diff -r "$SOURCE/licenses" "$INSTALLED/share/doc/gpulapack/licenses"
}

@test "no installed file names the source folder" {
    refute_mention "$INSTALLED" "$SOURCE"
}

@test "as under sudo, it builds nothing, writes nothing in the source folder, and all can read the result" {
    before=$(state_of "$SOURCE")
    umask 077
    run -0 bare make -C "$SOURCE" install PREFIX=/opt/gpukit DESTDIR="$WORK/staged here"
    assert_equal "$(state_of "$SOURCE")" "$before"
    cmp "staged here/opt/gpukit/lib/libgpulapack.so.1" "$INSTALLED/lib/libgpulapack.so.1"
    run -0 find "staged here/opt" ! -type l \( ! -perm -o=r -o -perm /go=w -o -type d ! -perm -o=x \)
    refute_output
    refute_mention "staged here" "$WORK"
}

@test "a dry run installs nothing" {
    run -0 in_source --dry-run install PREFIX="$WORK/prefix"
    [[ ! -e prefix ]]
}

@test "a changed source is rebuilt for the build's owner, and refused for root" {
    require_root
    touch "$SOURCE/src/gpucheck/main.c"
    run -2 bare make -C "$SOURCE" install DESTDIR="$WORK/root"
    assert_output --partial "gpucheck is older than its sources. Run 'make gpucheck' as the user who built it"
    [[ ! -e root ]]
    run -0 in_source install DESTDIR="$WORK/root"
    assert_line --partial "LINK bin/gpucheck"
}

@test "uninstall removes what was installed, and leaves what the site has" {
    as_user mkdir -p prefix/{include,etc} modules/gpucheck
    as_user touch prefix/etc/gpucheck.conf modules/gpucheck/0.9.lua
    before=$(find . | sort)
    in_source install install-modules PREFIX="$WORK/prefix" MODULEDIR="$WORK/modules"
    in_source install PREFIX="$WORK/prefix/" MODULEDIR="$WORK/modules"
    ls "modules/gpucheck/$VERSION.lua"
    [[ ! -s prefix/etc/gpucheck.conf && ! -e modules/CUDA ]]
    in_source uninstall PREFIX="$WORK/prefix"
    assert_equal "$(find . | sort)" "$before"
    run -0 in_source uninstall PREFIX="$WORK/prefix"
    assert_output --partial "has put nothing in $WORK/prefix"
}

@test "installing again replaces a running program, and removes files that it no longer has" {
    in_source install PREFIX="$WORK/prefix"
    mkfifo log
    prefix/bin/gpucheck xid - <log >/dev/null 3>&- &
    exec 4>log
    in_source install PREFIX="$WORK/prefix" LIBDIR="$WORK/prefix/lib64"
    exec 4>&-
    run -0 find prefix/lib ! -type d
    refute_output
    run -0 module_shell "$WORK/prefix/share/gpukit/modulefiles" \
        'ml gpulapack; LIBRARY_PATH= pkg-config --libs-only-L gpulapack; gpulapack-run printenv LD_PRELOAD'
    assert_line --regexp "^-L$WORK/prefix/lib64 ?\$"
    assert_line "$WORK/prefix/lib64/libgpulapack.so.1"
}

@test "installing again by another path to the same prefix loses no file" {
    in_source install-gpulapack PREFIX="$WORK/disk/prefix"
    as_user touch disk/prefix/include/gpulapack.h.new
    before=$(find disk | sort)
    ln -s disk apps
    in_source install-gpulapack PREFIX="$WORK/apps/prefix"
    assert_equal "$(find disk | sort)" "$before"
}

@test "in a copy of an installation, install and uninstall leave the original alone" {
    in_source install-gpulapack PREFIX="$WORK/live"
    as_user cp -a live backup
    before=$(state_of .)
    for target in uninstall install-gpulapack; do
        run -2 in_source $target PREFIX="$WORK/backup"
        assert_output --partial "was installed as $WORK/live, and then copied or moved"
    done
    assert_equal "$(state_of .)" "$before"
}

@test "a prefix that cannot work is refused, with the cause" {
    run -2 in_source install PREFIX="$WORK/my apps"
    assert_output --partial "PREFIX cannot have ' ' in it"
    run -2 in_source install PREFIX="$WORK/it's"
    assert_output --partial "PREFIX cannot have ''' in it"
    run -2 in_source install PREFIX=apps
    assert_output --partial "PREFIX must be an absolute path"
    run -2 in_source install PREFIX="$WORK/prefix" LIBDIR="$WORK/lib"
    assert_output --partial "LIBDIR must be inside PREFIX"
    run -2 in_source install PREFIX="$INSTALLED/below"
    assert_output --partial "cannot write in $INSTALLED"
    run -0 ls -A
    refute_output
}

@test "modules for /usr and /usr/local put no system folder on a search path" {
    for prefix in /usr /usr/local; do
        in_source install PREFIX=$prefix DESTDIR="$WORK"
        tree=$WORK$prefix/share/gpukit/modulefiles
        # The library is not in the real /usr.
        sed -i 's/not isFile(/false and isFile(/' "$tree"/gpulapack/*.lua
        run -0 module_shell "$tree" 'show() { env | grep -E "^(|C|MAN|LIBRARY_|LD_LIBRARY_)PATH=" | sort; }
            show >before; ml gpucheck gpulapack; show | diff before -; echo $GPULAPACK_ROOT $GPUKIT_SHARE'
        assert_output "$prefix $prefix/share/gpukit"
    done
}

@test "install-modules adds CUDA to an installation" {
    run -2 in_source install-modules PREFIX="$WORK/prefix"
    assert_output --partial "Run 'make install' first"
    run -0 in_source install-gpucheck install-modules PREFIX="$WORK/prefix"
    assert_output --partial "If the site has no such module: make install-modules PREFIX=$WORK/prefix"
    refute_mention prefix "$SOURCE"
    for name in CUDA CUDA/auto; do
        run -0 module_shell "$WORK/prefix/share/gpukit/modulefiles" "export CUDA_ROOT=$TOOLKIT; ml $name; type -P nvcc"
        assert_output "$TOOLKIT/bin/nvcc"
    done
}
