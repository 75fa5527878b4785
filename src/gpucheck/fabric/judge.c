/* No limit here has been measured. So a node fails only if its sums are wrong, or if it hangs, or
 * runs at a tenth of their rate, with nodes that work well with others. */
#include "fabric/fabric.h"
#include "util/statistics.h"
#include "util/text.h"

#include <math.h>
#include <stdlib.h>

#define FAIL_SHARE 0.1
#define INFINIBAND_SHARE 0.1
#define ADVICE_NODE \
    "check its network cables and ports with gpucheck status, then its GPUs with gpucheck accept"
#define ADVICE_SETTINGS                                                                          \
    "with NCCL loaded and the site's NCCL_ settings; NCCL_DEBUG=INFO with NCCL_DEBUG_FILE says " \
    "more"

void fabric_clear(struct fabric *fabric)
{
    free(fabric->nodes);
    free(fabric->pairs);
    free(fabric->findings);
}

double fabric_typical_gbs(const struct fabric *fabric)
{
    double *rates = xcalloc((size_t)fabric->pair_count, sizeof *rates);
    int count = 0;
    for (int i = 0; i < fabric->pair_count; i++)
        if (!fabric->pairs[i].trouble[0])
            rates[count++] = fabric->pairs[i].gbs;
    double typical = count ? upper_quartile(rates, count) : 0;
    free(rates);
    return typical;
}

struct pair *fabric_weigh_pairs(const struct fabric *fabric, const struct config *config)
{
    double slow_below =
        fabric_typical_gbs(fabric) * config_number(config, NULL, SET_PAIR_WARN) / 100;
    struct pair *pairs = xcalloc((size_t)fabric->pair_count, sizeof *pairs);
    for (int i = 0; i < fabric->pair_count; i++) {
        const struct reduction *tried = &fabric->pairs[i];
        pairs[i] = (struct pair){tried->a, tried->b,
                                 tried->errors > 0 || tried->trouble[0] || tried->gbs < slow_below};
    }
    return pairs;
}

PRINTF_LIKE(3)
static void add(struct fabric *fabric, struct fabric_finding finding, const char *format, ...)
{
    FORMAT_INTO(finding.summary, format);
    fabric->findings =
        xrealloc(fabric->findings, (size_t)fabric->finding_count + 1, sizeof finding);
    int place = fabric->finding_count++;
    for (; place > 0 && fabric->findings[place - 1].verdict < finding.verdict; place--)
        fabric->findings[place] = fabric->findings[place - 1];
    fabric->findings[place] = finding;
    fabric->verdict = fabric->findings[0].verdict;
}

static struct fabric_finding about(int a, int b, enum verdict verdict, enum remedy remedy,
                                   const char *advice)
{
    return (struct fabric_finding){
        .a = a, .b = b, .verdict = verdict, .remedy = remedy, .advice = advice};
}

/* The worst of a guilty node's pairs says what is wrong. All must be plainly broken for it to fail.
 * Returns whether its sums are wrong. */
static bool judge_node(struct fabric *fabric, const struct pair *pairs,
                       const enum standing *standings, int node, double typical)
{
    const struct reduction *wrong = NULL, *stuck = NULL;
    int bad = 0, tried = 0;
    double fastest = 0;
    for (int i = 0; i < fabric->pair_count; i++) {
        const struct reduction *pair = &fabric->pairs[i];
        /* What went wrong with another guilty node may be that one's doing. */
        if ((pair->a != node && pair->b != node) ||
            standings[pair->a + pair->b - node] == STANDING_GUILTY)
            continue;
        tried++;
        bad += pairs[i].bad;
        wrong = pair->errors > 0 ? pair : wrong;
        stuck = pair->trouble[0] ? pair : stuck;
        if (pairs[i].bad && !pair->trouble[0])
            fastest = fmax(fastest, pair->gbs);
    }
    bool broken = wrong || (bad == tried && fastest < FAIL_SHARE * typical);
    struct fabric_finding finding =
        about(node, -1, broken ? VERDICT_FAIL : VERDICT_WARN, REMEDY_RESEAT, ADVICE_NODE);
    if (fabric->nodes[node].lacks_nccl)
        add(fabric, about(node, -1, VERDICT_UNDETERMINED, REMEDY_RERUN, ADVICE_SETTINGS),
            "not tested: it has no NCCL");
    else if (wrong)
        add(fabric, finding, "wrong sums; %d of its %d pairs were bad", bad, tried);
    else if (stuck)
        add(fabric, finding, "%d of its %d pairs were bad: %s", bad, tried, stuck->trouble);
    else
        add(fabric, finding,
            "slow in %d of its %d pairs: at most %.1f GB/s, where others reach %.1f", bad, tried,
            fastest, typical);
    return wrong != NULL;
}

/* For a pair that no node explains, or all nodes. */
static void judge_reduction(struct fabric *fabric, const struct reduction *tried, int a, int b,
                            double least_gbs)
{
    const char *what = a < 0 ? "the all-reduce over all nodes" : "their all-reduce";
    if (tried->errors > 0)
        add(fabric,
            about(a, b, VERDICT_FAIL, REMEDY_RERUN,
                  "with other nodes beside them, after gpucheck accept on each"),
            "%s gave %.0f wrong sums", what, tried->errors);
    else if (tried->trouble[0])
        add(fabric, about(a, b, VERDICT_UNDETERMINED, REMEDY_RERUN, ADVICE_SETTINGS),
            "%s did not finish: %s", what, tried->trouble);
    else if (tried->gbs < least_gbs)
        add(fabric,
            about(a, b, VERDICT_WARN, REMEDY_RERUN,
                  a < 0 ? ADVICE_SETTINGS
                        : "on a quiet network; if it stays so, look at the switches between them"),
            "%s ran at %.1f GB/s, and should reach %.1f", what, tried->gbs, least_gbs);
}

static double least_whole_gbs(const struct fabric *fabric, const struct config *config)
{
    double ports_gbs = HUGE_VAL;
    for (int i = 0; i < fabric->members; i++)
        ports_gbs = fmin(ports_gbs, fabric->nodes[i].infiniband_gbs);
    return number_or(config_number(config, NULL, SET_FABRIC_GBS), INFINIBAND_SHARE * ports_gbs);
}

void fabric_judge(struct fabric *fabric, const struct config *config)
{
    fabric->verdict = VERDICT_PASS;
    struct pair *pairs = fabric_weigh_pairs(fabric, config);
    enum standing *standings = xcalloc((size_t)fabric->members, sizeof *standings);
    pairs_blame(pairs, fabric->pair_count, fabric->members, standings);
    double typical = fabric_typical_gbs(fabric);
    bool any_sound = false, any_wrong = false;
    bool *wrong = xcalloc((size_t)fabric->members, sizeof *wrong);
    for (int node = 0; node < fabric->members; node++) {
        any_sound |= standings[node] == STANDING_SOUND;
        if (standings[node] == STANDING_GUILTY)
            any_wrong |= wrong[node] = judge_node(fabric, pairs, standings, node, typical);
    }
    bool explained = fabric->finding_count > 0;
    for (int i = 0; i < fabric->pair_count; i++) {
        struct pair pair = pairs[i];
        bool blamed = standings[pair.a] == STANDING_GUILTY || standings[pair.b] == STANDING_GUILTY;
        /* Slowness explains no wrong sum. Where no pair works, the one finding about all nodes says
         * it for all. */
        if (fabric->pairs[i].errors > 0
                ? !wrong[pair.a] && !wrong[pair.b]
                : pair.bad && !blamed && (any_sound || !fabric->whole.trouble[0]))
            judge_reduction(fabric, &fabric->pairs[i], pair.a, pair.b, typical);
    }
    if (fabric->whole_ran &&
        (fabric->whole.errors > 0 ? !any_wrong : fabric->verdict != VERDICT_FAIL || !explained))
        judge_reduction(fabric, &fabric->whole, -1, -1,
                        explained ? 0 : least_whole_gbs(fabric, config));
    for (int node = fabric->members; node < fabric->node_count; node++)
        add(fabric,
            about(node, -1, VERDICT_UNDETERMINED, REMEDY_RERUN,
                  "after gpucheck status on that node"),
            "not tested: %s", fabric->nodes[node].trouble);
    if (!fabric->finished || !fabric->whole_ran)
        add(fabric, about(-1, -1, VERDICT_UNDETERMINED, REMEDY_RERUN, NULL),
            fabric->finished ? "fewer than two nodes could take part"
                             : "cut short by a signal, or by the end of srun");
    free(wrong);
    free(standings);
    free(pairs);
}
