#!/usr/bin/env bats
# `make dist`, and the packages. None is installed on this machine itself.

load site

setup_file() {
    [[ -z ${TOOLKIT:-} ]] || in_source dist DEBEMAIL=packager@example.org
}

setup() {
    require_installation
}

require_debs() {
    type -P dpkg-shlibdeps || skip "dpkg-dev is not installed"
    DEBS=("$SOURCE"/dist/{gpukit,gpulapack}_"$VERSION"_*.deb)
}

# in_throw_away_root SCRIPT: as root, where what is written in /usr, /etc and /var is lost afterwards.
in_throw_away_root() {
    mkdir layers
    bare PATH=/usr/sbin:/usr/bin:/sbin:/bin unshare --mount bash -ec '
        mount -t tmpfs none layers
        for folder in usr etc var; do
            mkdir layers/$folder{,.work}
            mount -t overlay -o "lowerdir=/$folder,upperdir=$PWD/layers/$folder,workdir=$PWD/layers/$folder.work" \
                none /$folder || exit 77
        done
        eval "$0"' "$1"
}

@test "the tarball makes the same tarball again, without git and whatever has been built" {
    cmp "$TARBALL" "$SOURCE/dist/gpukit-$VERSION.tar.gz"
}

@test "the RPM spec and the easyconfig have this version" {
    grep -x "Version: *$VERSION" "$SOURCE/packaging/rpm/gpukit.spec"
    grep -x "version = '$VERSION'" "$SOURCE/packaging/easybuild/gpukit-$VERSION"-*.eb
}

@test "the .deb packages have no scripts to run, and nothing outside /usr" {
    require_debs
    for deb in "${DEBS[@]}"; do
        dpkg-deb --raw-extract "$deb" "${deb##*/}"
        assert_equal "$(ls "${deb##*/}")" $'DEBIAN\nusr'
        run -0 ls "${deb##*/}/DEBIAN"
        refute_line --regexp '^(pre|post)'
    done
    refute_mention . "$SITE"
}

@test "lintian has no errors or warnings" {
    require_debs
    type -P lintian || skip "lintian is not installed"
    # The packager's address here is an example.
    as_user lintian --fail-on error,warning --suppress-tags bogus-mail-host,bogus-mail-host-in-debian-changelog "${DEBS[@]}"
}

@test "dpkg installs them, a user works with them, and purging leaves nothing" {
    require_debs
    require_root
    unshare --mount true || skip "this machine allows no mount namespace"
    cp "${DEBS[@]}" "$ROOT/tests/recorded/h100-quick.json" .
    cat >user <<END
gpucheck judge h100-quick.json
gpulapack-run printenv LD_PRELOAD
echo '#include <gpulapack.h>
int main(void) { return gpulapack_info(); }' | gcc -x c - \$(pkg-config --cflags --libs gpulapack)
./a.out
gpukit-copy
make -C gpukit/samples vector_add CUDA_ROOT=$TOOLKIT CUDA_ARCHS=90
END
    run in_throw_away_root 'dpkg --install *.deb
        setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups bash -e user
        dpkg --purge gpukit gpulapack
        ! find layers/usr layers/etc | grep -E "gpu(kit|check|lapack)"'
    ((status != 77)) || skip "this machine allows no overlay mount"
    assert_success
    assert_line --partial 'GPUCHECK OK'
    assert_line /usr/lib/libgpulapack.so.1
}

@test "rpmbuild builds the tarball, and rpm installs and erases the packages" {
    type -P rpmbuild || skip "rpmbuild is not installed"
    require_root
    [[ ! -e $SOURCE/.deps/env ]] || skip "Jansson and libelf are not the system's"
    # The names of BuildRequires are RHEL's, and this toolkit may lack nvml.h.
    cp -R "$SOURCE/.deps/include" .
    as_builder env MAKEFLAGS="-- deps_cppflags=-idirafter\\ $WORK/include" \
        rpmbuild -tb --quiet --nodeps --define "_topdir $WORK" "$TARBALL"
    rpm=(rpm --root "$WORK/root" --nodeps)
    "${rpm[@]}" --install RPMS/*/*.rpm
    root/usr/bin/gpucheck judge "$ROOT/tests/recorded/h100-quick.json"
    root/usr/bin/gpulapack-run true
    ls root/usr/share/modulefiles/{gpucheck,gpulapack}/"$VERSION.lua"
    run -0 rpm --query --package --scripts --requires RPMS/*/*.rpm
    refute_output --regexp 'scriptlet|libcu(da|blas|solver)'
    "${rpm[@]}" --erase gpukit gpulapack
    run -0 find root -path '*gpu[kcl]*' -path 'root/usr/*'
    refute_output
}
