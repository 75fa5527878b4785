#!/usr/bin/env bats
# The page of gpucheck fleet --html, for 1,000 nodes, in Chromium.

load ../common
load fleet

setup_file() {
    command -v chromium >/dev/null || return 0
    cd "$BATS_FILE_TMPDIR" || return
    make_fleet reports 1000 8
    change '.gpus[3].facts.memory_gbs = 2900' reports/n0017.json
    change '.gpus[0].facts.remap_failed = true' reports/n0333.json
    change '"</td></script><img src=x onerror=\"document.title=1\">" as $evil |
        .host = $evil | .gpus[].name = $evil | .facts.driver_version = $evil' reports/n0500.json
    write_roster reports "sick drained <b>bad</b> DIMM"
    fleet reports --html page.html >/dev/null || (($? == 2))
    rm -r reports
}

setup() {
    require_command chromium
    cd "$BATS_TEST_TMPDIR" || return
}

# in_page SCRIPT: the lines that SCRIPT gives to say(), once the page's own script has run.
in_page() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update "--user-data-dir=$PWD/profile")
    ((EUID != 0)) || flags+=(--no-sandbox)
    cat "$BATS_FILE_TMPDIR/page.html" - >probed.html <<END
<script>{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const say = (...words) => document.body.append("\nsaid: " + words.join(" ") + "\n");
  try { $1 } catch (error) { say(error) }
}</script>
END
    timeout 120 chromium "${flags[@]}" --window-size=1280,900 --dump-dom "file://$PWD/probed.html" 2>errors |
        sed -n 's/^said: //p'
}

@test "the verdict comes first, and every node and GPU is there" {
    run -0 in_page '
        say(document.body.firstElementChild.querySelector("h1").textContent);
        say(all("section").map((section) => section.id));
        say(all(".map i").length, "cells", all("#nodes tbody tr").length, "rows");
        say(all("article h3").map((heading) => heading.textContent));
        say(all("article .remedy")[0].textContent);
        say(all("#holes dd")[0].textContent);
        say(...new Set(all("figure").filter((figure) => !figure.querySelector("rect") || !figure.querySelector("g.warn"))
          .map((figure) => figure.querySelector("code").textContent)));
        say("overflows", document.documentElement.scrollWidth > innerWidth);'
    assert_line --index 0 "Verdict: fail"
    assert_line --index 1 "holes,actions,map,charts,nodes"
    assert_line --index 2 "8000 cells 1001 rows"
    assert_line --index 3 "n0333,n0017"
    assert_line --index 4 --partial "Remedy: replace"
    assert_line --index 5 "sick drained: &lt;b&gt;bad&lt;/b&gt; DIMM"
    assert_line --index 6 all_reduce_gbs
    assert_line --index 7 "overflows false"
}

@test "it needs no other file, and a hostile name is only text" {
    run -0 in_page '
        say(document.title, all("img, [src], [href]").length, performance.getEntriesByType("resource").length);
        say(all("#nodes td").filter((cell) => cell.textContent.includes("onerror")).length);'
    assert_output $'GPU fleet report: fail 0 0\n3'
}

@test "the table sorts both ways, with empty cells last" {
    run -0 in_page '
        const ends = (name) => {
          all("#nodes th button").find((button) => button.textContent.startsWith(name)).click();
          const rows = all("#nodes tbody tr");
          say(...[0, rows.length - 2, rows.length - 1].map((i) => rows[i].cells[0].textContent));
        };
        ends("Verdict"); ends("Memory"); ends("Memory");'
    assert_line --index 0 --regexp '^n0333 '
    assert_line --index 1 --regexp '^n0017 .* sick$'
    assert_line --index 2 --regexp ' n0017 sick$'
}

@test "the map shows one measure at a time, and a cell gives its figures" {
    run -0 in_page '
        const [select] = all("select"), [cell] = all(".map .s4");
        for (const name of ["its worst measure", "fp64_tflops", "memory_gbs"]) {
          select.selectedIndex = [...select.options].findIndex((option) => option.text === name);
          select.dispatchEvent(new Event("change"));
          say(name, all(".map .s4").length);
        }
        cell.dispatchEvent(new MouseEvent("mouseover", { bubbles: true }));
        say(cell.title.replaceAll("\n", "; "));'
    assert_line --index 0 "its worst measure 1"
    assert_line --index 1 "fp64_tflops 0"
    assert_line --index 2 "memory_gbs 1"
    assert_line --index 3 --regexp '^n0017 GPU3; .*; memory_gbs: 2900 GB/s;'
}
