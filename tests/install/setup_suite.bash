# shellcheck shell=bash
# One build and one installation, which the files of this folder share. An ordinary user unpacks the
# tarball in a path with a space, and runs `make install` with nothing built.

setup_suite() {
    # Not under Bats's own folder, which an ordinary user may be unable to enter.
    SITE=$(realpath "$(mktemp -d /tmp/gpukit-install.XXXXXX)")
    chmod 1777 "$SITE"
    SOURCE="$SITE/with space/source" INSTALLED=$SITE/apps/gpukit
    export SITE SOURCE INSTALLED
    source "${BASH_SOURCE[0]%/*}/site.bash"

    VERSION=$(sed -n 's/^VERSION := //p' "$ROOT/mk/toolchain.mk")
    read -r _ TOOLKIT _ < <("$ROOT/samples/tools/find-cuda") || return 0
    export VERSION TOOLKIT TARBALL=$SITE/gpukit-$VERSION.tar.gz
    "$ROOT/packaging/write-tarball" "$VERSION" "$SITE"
    as_user mkdir -p "$SOURCE" "$SITE/home"
    as_user tar -x -f "$TARBALL" -C "$SOURCE" --strip-components=1
    lend_deps "$SOURCE"
    as_builder make -C "$SOURCE" install PREFIX="$INSTALLED"
    chmod -R a-w "$INSTALLED"
}

teardown_suite() {
    chmod -R u+w "$SITE"
    rm -rf "$SITE"
}
