#!/usr/bin/env bats
# What the manual points to must exist: links, pages, and the names in its prose.

load ../common
load markdown

setup() {
    cd "$ROOT" || return
}

# quoted REGEX: what matches it at the start of a `code span`, in any page's prose.
quoted() {
    for page in $(list_pages); do text_in prose "$page"; done | grep -oP '`[^`]+`' | grep -oP "^\`$1" | tr -d '`' | sort -u
}

@test "every relative link and anchor resolves" {
    for page in $(list_pages) CHANGELOG.md; do broken_links "$page"; done >"$BATS_TEST_TMPDIR/broken"
    run -0 cat "$BATS_TEST_TMPDIR/broken"
    refute_output
}

@test "a missing file or heading is found" {
    cd "$BATS_TEST_TMPDIR"
    printf '%s\n' '# `gpucheck ack`, and more' '## Twice' '## Twice' '```sh' '# comment' '```' \
        '[a](#gpucheck-ack-and-more) [b](page.md#twice-1) [c](https://example.org/#d) `[e](f)`' \
        '[g](gone.md) ![h](gone.png) [i](page.md#comment) [j](#twice-2)' >page.md
    run -0 broken_links page.md
    assert_output "page.md: gone.md: no such file
page.md: gone.png: no such file
page.md: page.md#comment: no such heading
page.md: #twice-2: no such heading"
}

@test "the README's table lists every page" {
    listed=$(grep '^|' README.md | grep -oP '\]\(\Kdocs/[^)#]+\.md(?=\))' | sort -u)
    run comm -13 <(echo "$listed") <(printf '%s\n' docs/*.md | sort)
    refute_output
}

@test "every page that the source, a message or a modulefile names exists" {
    run -0 grep -rhoIE 'docs/[a-z-]+\.md' Makefile bench etc jobs mk modulefiles packaging samples scripts src
    ls "${lines[@]}" >/dev/null
}

@test "the files, targets and commands that the prose names exist" {
    run -0 quoted '(bench|bin|etc|jobs|scripts|src|tests)/[\w./-]+(?=[` ])'
    for path in "${lines[@]}"; do
        # The reader writes that one.
        [[ -e $path || $path == src/gpucheck/checks/headless.c ]] || fail "there is no $path"
    done
    run -0 quoted 'make \K[a-z][a-z_.-]*(?=[` ])'
    targets=$(make --print-data-base --dry-run help | grep -oE '^[a-z_.-]+:')
    for target in "${lines[@]}"; do
        grep -qxF "$target:" <<<"$targets" || fail "there is no make $target"
    done
    run -0 quoted 'gpucheck \K[a-z][a-z-]*'
    help=$(bin/gpucheck --help)
    for command in "${lines[@]}"; do
        grep -q "^  $command " <<<"$help" || fail "there is no gpucheck $command"
    done
}

@test "gpucheck accepts the settings that the pages show" {
    for page in $(list_pages); do
        # Others, with no section, are Slurm's.
        text_in ini "$page" | sed -n '/^\[/,$p' >"$BATS_TEST_TMPDIR/conf"
        bin/gpucheck list --config "$BATS_TEST_TMPDIR/conf" >/dev/null
    done
    run -0 quoted '\[[a-z]+\] [a-z_]+'
    for setting in "${lines[@]}"; do
        section=${setting%% *}
        sed -n "/^### \\${section%]}\]/,/^#/p" docs/configuration.md | grep "^| \`${setting#* }\`" || fail "there is no $setting"
    done
}
