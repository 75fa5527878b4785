#!/usr/bin/env bats
# The manual's commands, run as a reader would. table.bash has the exceptions, and fixtures/ what each page assumes.

load ../common
load markdown
load exceptions
load pages

# follow_text NAME LINE...: as a page of that name.
follow_text() {
    printf '%s\n' "${@:2}" >"$BATS_TEST_TMPDIR/$1.md"
    run_page "$BATS_TEST_TMPDIR/$1.md"
}

@test "every page with commands is followed, and every exception and fixture is in use" {
    all=()
    for page in $(list_pages); do
        read_commands "$ROOT/$page"
        all+=("${commands[@]}")
        ((${#commands[@]} == 0)) || grep -qx "    follow $page" "$BATS_TEST_FILENAME" ||
            fail "$page has commands: add a test that follows it"
    done
    run -0 stale_rows "${all[@]}"
    refute_output
    for fixture in "$BATS_TEST_DIRNAME"/fixtures/*; do
        list_pages | grep -E "(^|/)$(basename "$fixture" .bash).md$" || fail "$fixture has no page"
    done
}

@test "a row that no command matches is stale" {
    run -0 stale_rows 'make test' 'srun -w acn07 samples/qr/qr'
    refute_line 'stale: make test'
    refute_line 'stale: acn07'
    refute_line 'stale: srun * samples/*'
    assert_line 'stale: make test-intel'
    assert_line 'stale: acn01'
    assert_line 'stale: make demo'
}

@test "commands are read whole, without comments or output" {
    printf '%s\n' 'a `b`' '```sh' '# c' 'd   # e' 'for f in g; do' '    h' 'done' '```' \
        '  ```console' '  $ i' '  j' '    $ k' '  ```' '```ini' 'l = m' '```' >"$BATS_TEST_TMPDIR/page.md"
    read_commands "$BATS_TEST_TMPDIR/page.md"
    assert_equal "${!commands[*]}" "4 5 10"
    assert_equal "$(printf '<%s>' "${commands[@]}")" $'<d><for f in g; do\n    h\ndone><i>'
}

@test "a block that would hide its commands is refused" {
    run -1 read_commands <(printf '%s\n' '```bash' make '```')
    assert_output --partial ":1: the test does not know blocks of bash"
    run -1 read_commands <(printf '%s\n' '```' '$ make' '```')
    assert_output --partial ":2: a command belongs in a block of sh or console"
    run -1 read_commands <(printf '%s\n' '```sh' "echo 'a" '```' prose '```sh' "echo b'" '```')
    assert_output --partial ":2: bash cannot read this"
}

@test "a renamed option, target, variable or file fails a page, as does a job that fails or a wrong cause" {
    require_site
    while IFS='|' read -r command complaint; do
        run -1 follow_text broken '```sh' true "$command" true '```'
        assert_line --partial "broken.md:2: exited 0"
        assert_output --partial "$complaint"
        refute_line --partial "broken.md:4"
    done <<'END'
gpucheck status --jason|exited 64; expected 0
make sample|No rule to make target
make help CUDA_ARCH=90|nothing reads the variable CUDA_ARCH
sbatch -A PROJECT jobs/acceptance.sbatch|Unable to open file
sbatch --wrap 'exit 7'|exited 7; expected 0
srun sh -c 'exit 3' samples/qr|exited 3; expected 3, and output that matches no NVIDIA driver
END
}

@test "a page cannot write to the system, the checkout or the real home" {
    require_site
    run -0 follow_text confined '```sh' "test ! -w /usr/bin -a ! -w /var/lib -a ! -w /etc/passwd -a ! -w '$ROOT/docs'" \
        "test ! -w '$HOME' -a /etc -ef \"\$SITE/etc\" -a -w docs -a -w ~" '```'
    assert_line "followed to the end"
}

@test "README.md" {
    require_command gfortran
    follow README.md
}

@test "docs/admin-guide.md" {
    require_root
    follow docs/admin-guide.md
}

@test "docs/between-gpus.md" {
    follow docs/between-gpus.md
}

@test "docs/configuration.md" {
    follow docs/configuration.md
}

@test "docs/doctor.md" {
    follow docs/doctor.md
}

@test "docs/fleet.md" {
    follow docs/fleet.md
}

@test "docs/fleet-accept.md" {
    require_root
    follow docs/fleet-accept.md
}

@test "docs/gpulapack.md" {
    require_command gfortran
    follow docs/gpulapack.md
}

@test "docs/hooks.md" {
    follow docs/hooks.md
}

@test "docs/install.md" {
    follow docs/install.md
}

@test "docs/jobs.md" {
    follow docs/jobs.md
}

@test "docs/kernel-log.md" {
    follow docs/kernel-log.md
}

@test "docs/load-tests.md" {
    follow docs/load-tests.md
}

@test "docs/performance.md" {
    follow docs/performance.md
}

@test "docs/portable.md" {
    follow docs/portable.md
}

@test "docs/samples.md" {
    follow docs/samples.md
}

@test "docs/setup.md" {
    follow docs/setup.md
}

@test "docs/sycl.md" {
    follow docs/sycl.md
}

@test "docs/toolchains.md" {
    [[ -d $ROOT/.deps/cuda-12.9 ]] || skip "no second toolkit in .deps/cuda-12.9"
    follow docs/toolchains.md
}

@test "docs/users-guide.md" {
    follow docs/users-guide.md
}
