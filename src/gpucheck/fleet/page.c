/* The page's frame and its text: the verdict, the holes, what to do, and what has changed. */
#include "fleet/page.h"

#include "fleet/words.h"
#include "fleet/write.h"
#include "report/style.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

/* Global, since link-time optimisation may part them from their users. */
#define EMBED(name, file)                                                       \
    __asm__(".pushsection .rodata\n.globl " #name "\n.hidden " #name "\n" #name \
            ": .incbin \"src/gpucheck/fleet/" file "\"\n.byte 0\n.popsection")
EMBED(page_style, "page.css");
EMBED(page_script, "page.js");
extern const char page_style[] __attribute__((visibility("hidden")));
extern const char page_script[] __attribute__((visibility("hidden")));

/* The rest are folded away on screen, so that the map stays in reach. */
enum { OPEN_ACTIONS = 25 };

void page_print(FILE *out, const char *before, const char *text, const char *after)
{
    fputs(before, out);
    print_escaped(out, text);
    fputs(after, out);
}

void page_print_verdict(FILE *out, enum verdict verdict)
{
    fprintf(out, "<span class=\"badge %s\">%s</span>", verdict_name(verdict),
            verdict_name(verdict));
}

static void print_count(FILE *out, const char *kind, int count, const char *label)
{
    fprintf(out, "<li class=\"%s\"><b>%d</b>%s</li>", count ? kind : "zero", count, label);
}

static void print_scope(FILE *out, const struct fleet *fleet)
{
    const char *first = NULL, *last = NULL;
    for (int i = 0; i < fleet->node_count; i++) {
        const char *time = fleet->nodes[i]->time;
        first = !first || strcmp(time, first) < 0 ? time : first;
        last = !last || strcmp(time, last) > 0 ? time : last;
    }
    fprintf(out, "<p class=\"scope\">%d node%s with %d GPU%s reported", fleet->host_count,
            plural(fleet->host_count), fleet->gpu_count, plural(fleet->gpu_count));
    if (first)
        page_print(out, strcmp(first, last) == 0 ? " at " : " from ", first, "");
    if (first && strcmp(first, last) != 0)
        page_print(out, " to ", last, "");
    fputs(". Judged by gpucheck " GPUKIT_VERSION ".</p>\n", out);
}

static void print_header(FILE *out, const struct fleet *fleet)
{
    const char *verdict = verdict_name(fleet->verdict);
    fprintf(out,
            "<header class=\"%s\"><p class=\"kicker\">GPU fleet report</p>"
            "<h1>Verdict: <span id=\"verdict\">%s</span></h1><p>%s.<br>%s</p></header>\n"
            "<ul class=\"counts\">",
            verdict, verdict, fleet->headline, fleet_meaning(fleet->verdict));
    print_count(out, "pass", fleet->hosts_with[VERDICT_PASS], "passed");
    print_count(out, "warn", fleet->hosts_with[VERDICT_WARN], "to look at");
    print_count(out, "fail", fleet->hosts_with[VERDICT_FAIL], "failed");
    print_count(out, "undetermined", fleet->hosts_with[VERDICT_UNDETERMINED], "undetermined");
    print_count(out, "undetermined", fleet->untested_count, "not tested");
    fputs("</ul>\n", out);
    print_scope(out, fleet);
}

static void print_notes(FILE *out, const struct notes *notes)
{
    for (int i = 0; i < notes->count; i++) {
        if (i == 0 || strcmp(notes->list[i].label, notes->list[i - 1].label) != 0)
            page_print(out, "<dt>", notes->list[i].label, "</dt>");
        page_print(out, "<dd>", notes->list[i].text, "</dd>\n");
    }
}

static void print_holes(FILE *out, const struct fleet *fleet)
{
    fputs("<section id=\"holes\"><h2>What this report does not cover</h2><dl>\n", out);
    struct tally untested = {0};
    tally_untested(&untested, fleet);
    for (int i = 0; i < untested.row_count; i++) {
        char *hosts = hosts_text(&untested.rows[i].hosts);
        page_print(out, i ? "<dd><b>" : "<dt class=\"hole\">Not tested</dt><dd><b>", hosts,
                   "</b> ");
        page_print(out, "", untested.rows[i].key, "</dd>\n");
        free(hosts);
    }
    tally_clear(&untested);
    for (int i = 0; i < fleet->unreadable_count; i++) {
        page_print(out, i ? "<dd><b>" : "<dt class=\"hole\">Not read</dt><dd><b>",
                   fleet->unreadable[i].path, "</b> ");
        page_print(out, "", fleet->unreadable[i].reason, "</dd>\n");
    }
    print_notes(out, &fleet->caveats);
    fputs("</dl>", out);
    if (fleet->untested_count + fleet->unreadable_count + fleet->caveats.count == 0)
        fputs("<p>Nothing was skipped, and every limit is calibrated.</p>", out);
    fputs("</section>\n", out);
}

static void print_action(FILE *out, const struct action *action)
{
    fprintf(out, "<article class=\"%s\"><div>", verdict_name(action->verdict));
    page_print(out, "<h3>", action->hosts, "</h3>");
    page_print_verdict(out, action->verdict);
    if (action->host_count > 1)
        fprintf(out, " <small>%d nodes</small>", action->host_count);
    fputs("</div><div>", out);
    for (int i = 0; i < action->item_count; i++) {
        const struct finding *finding = action->items[i].finding;
        char card[3 * FACT_MAX_TEXT], remedy[REMEDY_SIZE];
        action_identify(action, &action->items[i], card, sizeof card);
        page_print(out, "<p><b>", action->items[i].where, "</b> ");
        page_print(out, "<code>", finding->check, "</code> ");
        page_print(out, "", finding->summary, "");
        page_print(out, " <small>", card, "</small></p>");
        remedy_words(remedy, finding->remedy, finding->advice);
        if (action_ends_remedy(action, i))
            page_print(out, "<p class=\"remedy\">Remedy: ", remedy, "</p>");
    }
    fputs("</div></article>\n", out);
}

static void print_actions(FILE *out, const struct fleet *fleet)
{
    fputs("<section id=\"actions\"><h2>Nodes to act on</h2>\n", out);
    if (fleet->action_count == 0)
        fputs("<p>None of those that reported.</p>", out);
    for (int i = 0; i < fleet->action_count; i++) {
        if (i == OPEN_ACTIONS)
            fprintf(out, "<details><summary>%d more</summary>", fleet->action_count - i);
        print_action(out, &fleet->actions[i]);
    }
    fputs(fleet->action_count > OPEN_ACTIONS ? "</details></section>\n" : "</section>\n", out);
}

static void print_shift(FILE *out, const struct shift *shift)
{
    int decimals = measure_decimals(shift->measure, shift->before);
    char *words = shift_words(shift), *subject = shift_subject(shift);
    page_print(out, "<tr><td>", subject, "");
    fprintf(out,
            "<td><code>%s</code><td class=\"n\">%.*f<td class=\"n\">%.*f<td>%s"
            "<td><span class=\"badge %s\">%s</span>\n",
            measure_name(shift->measure), decimals, shift->before, decimals, shift->after,
            shift->measure->unit, shift->worse_by > 0 ? "warn" : "pass", words);
    free(words);
    free(subject);
}

static void print_baseline(FILE *out, const struct fleet *fleet)
{
    fputs("<section id=\"baseline\"><h2>Since the baseline</h2><dl>\n", out);
    print_notes(out, &fleet->changes);
    fputs("</dl>", out);
    int moved = 0;
    for (int i = 0; i < fleet->shift_count; i++) {
        if (!fleet->shifts[i].significant)
            continue;
        if (moved++ == 0)
            fputs("<table><thead><tr><th>Group<th>Measure<th class=\"n\">Before"
                  "<th class=\"n\">Now<th>Unit<th>Change</thead>\n",
                  out);
        print_shift(out, &fleet->shifts[i]);
    }
    fprintf(out, "%s<p>%d of %d measures are as they were.</p></section>\n",
            moved ? "</table>" : "", fleet->shift_count - moved, fleet->shift_count);
}

void fleet_write_page(FILE *out, const struct fleet *fleet)
{
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>GPU fleet report: %s</title>\n<style>\n%s</style></head><body>\n",
            verdict_name(fleet->verdict), page_style);
    print_header(out, fleet);
    print_holes(out, fleet);
    print_actions(out, fleet);
    if (fleet->has_baseline)
        print_baseline(out, fleet);
    page_print_map(out, fleet);
    page_print_charts(out, fleet);
    page_print_table(out, fleet);
    fprintf(out, "<script>\n%s</script></body></html>\n", page_script);
}
