# shellcheck shell=bash
# For tests that interrupt a command.

# eventually COMMAND...
eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "still false after 60 s: $*" || return
        sleep 0.1
    done
}

# start_as_from_terminal COMMAND...: in a process group of its own, whose number is left in
# STARTED, and with SIGINT working. Its output goes to the file `log`.
start_as_from_terminal() {
    # A script's "make test &" starts so, and no shell can undo it.
    ! grep -qE '^SigIgn:.*[2367abef]$' /proc/$$/status || skip "the tests were started with SIGINT ignored"
    (trap - INT && exec setsid "$@") &>log 3>&- &
    STARTED=$!
}

press_ctrl_c() {
    kill -INT -- "-$STARTED"
}

# assert_ends_with STATUS
assert_ends_with() {
    local status=0
    wait "$STARTED" || status=$?
    assert_equal "$status" "$1"
}
