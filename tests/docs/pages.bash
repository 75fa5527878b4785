# shellcheck shell=bash disable=SC2153 # ROOT comes from common.bash
# For tests that follow a page of the manual.

require_site() {
    # The samples would compute on GPUs that may be someone else's.
    require_no_gpu
    [[ -f $LMOD_INIT ]] || skip "Lmod is not installed"
    unshare --mount true 2>/dev/null || unshare --mount --user --map-current-user true 2>/dev/null ||
        skip "no mount namespace, which keeps the manual's commands off the system's files"
}

# run_page FILE: each call has a site and a cluster of its own.
run_page() {
    local site
    site=$(mktemp -d "$BATS_TEST_TMPDIR/XXX")
    BATS_TEST_TMPDIR=$site TMPDIR=$site timeout 600 "$ROOT/tests/docs/confine" "$site" \
        "$ROOT/bin/private-slurm" --nodes 2 --stand-ins 8 "$ROOT/tests/docs/follow-page" "$1"
}

# follow PAGE
follow() {
    require_site
    run -0 run_page "$ROOT/$1"
    assert_line "followed to the end"
}
