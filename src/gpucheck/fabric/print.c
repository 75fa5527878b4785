#include "fabric/fabric.h"
#include "report/style.h"
#include "util/text.h"

#include <math.h>

static void name_nodes(const struct fabric *fabric, const struct fabric_finding *finding,
                       char *line, size_t size)
{
    if (finding->a >= 0)
        snprintf(line, size, "%s%s%s:", fabric->nodes[finding->a].name,
                 finding->b >= 0 ? " and " : "",
                 finding->b >= 0 ? fabric->nodes[finding->b].name : "");
}

static void print_figures(FILE *out, const struct fabric *fabric)
{
    if (fabric->whole_ran && !fabric->whole.trouble[0])
        fprintf(out,
                "All %d nodes, with %d GPU%s each: %.1f GB/s of bus bandwidth, %.0f wrong sums\n",
                fabric->members, fabric->nodes[0].gpus, plural(fabric->nodes[0].gpus),
                fabric->whole.gbs, fabric->whole.errors);
    double slowest = HUGE_VAL;
    for (int i = 0; i < fabric->pair_count; i++)
        if (!fabric->pairs[i].trouble[0])
            slowest = fmin(slowest, fabric->pairs[i].gbs);
    if (slowest < HUGE_VAL)
        fprintf(out, "%d pairs: typically %.1f GB/s, the slowest %.1f\n", fabric->pair_count,
                fabric_typical_gbs(fabric), slowest);
}

void fabric_print_text(FILE *out, const struct fabric *fabric, bool colour)
{
    fprintf(out, "GPUCHECK %s - fabric of %d nodes: %d finding%s\n", nagios_state(fabric->verdict),
            fabric->node_count, fabric->finding_count, plural(fabric->finding_count));
    print_figures(out, fabric);
    for (int i = 0; i < fabric->finding_count; i++) {
        const struct fabric_finding *finding = &fabric->findings[i];
        char line[8 * FACT_MAX_TEXT] = "";
        name_nodes(fabric, finding, line, sizeof line);
        text_join(line, sizeof line, " ", "%s", finding->summary);
        fputs("  ", out);
        print_verdict(out, finding->verdict, 13, colour);
        print_wrapped(out, 15, 15, line);
        print_remedy(out, 15, finding->remedy, finding->advice);
    }
    fprintf(out, "Verdict: %s\n", verdict_name(fabric->verdict));
}

static json_t *names_of(const struct fabric *fabric, int a, int b)
{
    return json_pack("[s*s*]", a >= 0 ? fabric->nodes[a].name : NULL,
                     b >= 0 ? fabric->nodes[b].name : NULL);
}

static json_t *describe(const struct reduction *tried, json_t *names)
{
    return json_pack("{so*so?sfss?}", "nodes", names, "gbs",
                     tried->trouble[0] ? NULL : json_real(tried->gbs), "errors", tried->errors,
                     "trouble", tried->trouble[0] ? tried->trouble : NULL);
}

void fabric_print_json(FILE *out, const struct fabric *fabric)
{
    json_t *nodes = json_array(), *pairs = json_array(), *findings = json_array();
    for (int i = 0; i < fabric->node_count; i++)
        json_array_append_new(nodes,
                              json_pack("{sssisb}", "node", fabric->nodes[i].name, "gpus",
                                        fabric->nodes[i].gpus, "tested", i < fabric->members));
    for (const struct reduction *pair = fabric->pairs; pair < fabric->pairs + fabric->pair_count;
         pair++)
        json_array_append_new(pairs, describe(pair, names_of(fabric, pair->a, pair->b)));
    for (int i = 0; i < fabric->finding_count; i++) {
        const struct fabric_finding *finding = &fabric->findings[i];
        json_array_append_new(
            findings, json_pack("{sossssss}", "nodes", names_of(fabric, finding->a, finding->b),
                                "verdict", verdict_name(finding->verdict), "summary",
                                finding->summary, "remedy", remedy_name(finding->remedy)));
    }
    json_t *report = json_pack("{sisssoso?soso}", "fabric_format", 1, "verdict",
                               verdict_name(fabric->verdict), "findings", findings, "all_nodes",
                               fabric->whole_ran ? describe(&fabric->whole, NULL) : NULL, "pairs",
                               pairs, "nodes", nodes);
    print_json(out, report, JSON_REAL_PRECISION(15));
}
