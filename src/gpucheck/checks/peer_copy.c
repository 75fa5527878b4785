/* No limit here has been measured, so only wrong data, a hang or a tenth of an NVLink's rate fails.
 */
#include "checks/between.h"
#include "checks/registry.h"
#include "model/expected.h"
#include "model/gpu_models.h"
#include "model/pairs.h"
#include "model/paths.h"
#include "util/statistics.h"
#include "util/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SWITCH_WARN_SHARE 0.25

/* What copies need to know of a GPU. It is looked up once, since a fleet has many copies. */
struct end {
    int index;
    int model; /* the place of the first GPU like it */
    bool on_nvswitch;
    double nvlink_peak, pcie_peak;
};

struct copy {
    int from, to, rank;
    const char *path;
    bool nvlink, detour; /* a detour is around the NVSwitch that joins the two */
    double gbs, errors;
    double peak, typical;
    enum verdict verdict;
};

struct copies {
    struct end ends[MAX_GPUS];
    int gpus;
    enum standing standings[MAX_GPUS];
    int count;
    struct copy all[];
};

static struct end describe_end(const struct inquiry *inquiry, int place)
{
    const struct facts *gpus = inquiry->report->gpus, *gpu = &gpus[place];
    int model = 0;
    while (model < place && !gpus_alike(&gpus[model], gpu))
        model++;
    return (struct end){
        .index = report_gpu_index(inquiry->report, place),
        .model = model,
        .on_nvswitch = gpu_is_on_nvswitch(gpu) && facts_number(gpu, FACT_NVLINKS_UP) > 0,
        .nvlink_peak = nvlink_pair_peak_gbs(gpu),
        .pcie_peak = pcie_peak_gbs(expected_pcie_generation(inquiry->config, gpu),
                                   expected_pcie_width(inquiry->config, gpu)),
    };
}

static void add_copy(struct copies *copies, int from, const json_t *row)
{
    double index = row_number(row, "to");
    int to = 0;
    while (to < copies->gpus && copies->ends[to].index != index)
        to++;
    if (to == copies->gpus || to == from || copies->count == copies->gpus * copies->gpus)
        return;
    const struct end *source = &copies->ends[from], *target = &copies->ends[to];
    const char *path = row_text(row, "path");
    bool nvlink = strcmp(path, PATH_NVLINK) == 0;
    copies->all[copies->count++] = (struct copy){
        .from = from,
        .to = to,
        .rank = (int)fmin(fmax(row_number(row, "rank"), 0), MAX_GPUS),
        .path = path,
        .nvlink = nvlink,
        .detour = !nvlink && source->on_nvswitch && target->on_nvswitch &&
                  strcmp(path, PATH_UNKNOWN) != 0,
        .gbs = row_number(row, "gbs"),
        .errors = row_number(row, "errors"),
        /* Through the CPU, healthy rates differ too much between machines to have a peak. */
        .peak = nvlink                           ? fmin(source->nvlink_peak, target->nvlink_peak)
                : strcmp(path, PATH_SWITCH) == 0 ? fmin(source->pcie_peak, target->pcie_peak)
                                                 : (double)NAN,
    };
}

static struct copies *gather(const struct inquiry *inquiry)
{
    size_t gpus = (size_t)inquiry->report->gpu_count;
    struct copies *copies = xcalloc(1, sizeof *copies + gpus * gpus * sizeof *copies->all);
    copies->gpus = inquiry->report->gpu_count;
    for (int gpu = 0; gpu < copies->gpus; gpu++)
        copies->ends[gpu] = describe_end(inquiry, gpu);
    for (int from = 0; from < copies->gpus; from++) {
        const struct facts *gpu = &inquiry->report->gpus[from];
        for (int i = 0; i < facts_rows(gpu, FACT_PEER_COPIES) && i < MAX_GPUS; i++)
            add_copy(copies, from, facts_row(gpu, FACT_PEER_COPIES, i));
    }
    return copies;
}

static bool alike(const struct end *ends, const struct copy *copy, const struct copy *other)
{
    return copy->rank == other->rank && strcmp(copy->path, other->path) == 0 &&
           ends[copy->from].model == ends[other->from].model &&
           ends[copy->to].model == ends[other->to].model;
}

static void find_typical_rates(struct copies *copies)
{
    double *rates = xcalloc((size_t)copies->count + 1, sizeof *rates);
    int *places = xcalloc((size_t)copies->count + 1, sizeof *places);
    for (int i = 0; i < copies->count; i++) {
        int count = 0;
        for (int other = i; other < copies->count && copies->all[i].typical == 0; other++) {
            if (alike(copies->ends, &copies->all[i], &copies->all[other])) {
                places[count] = other;
                rates[count++] = copies->all[other].gbs;
            }
        }
        double typical = count ? upper_quartile(rates, count) : 0;
        while (count > 0)
            copies->all[places[--count]].typical = typical;
    }
    free(rates);
    free(places);
}

static enum verdict verdict_on(const struct copy *copy, double like_share)
{
    if (copy->errors > 0 || (copy->nvlink && copy->gbs < NVLINK_FAIL_SHARE * copy->peak))
        return VERDICT_FAIL;
    /* Paths through PCIe that look alike can differ by half. */
    bool slow = copy->gbs < (copy->nvlink ? NVLINK_WARN_SHARE : SWITCH_WARN_SHARE) * copy->peak ||
                copy->gbs < like_share / (copy->nvlink ? 1 : 2) * copy->typical;
    return slow || copy->detour ? VERDICT_WARN : VERDICT_PASS;
}

/* A pair is bad if either direction is. */
static void blame(struct copies *copies)
{
    int gpus = copies->gpus;
    struct pair *pairs = xcalloc((size_t)copies->count + 1, sizeof *pairs);
    int count = 0, *places = xcalloc((size_t)gpus * (size_t)gpus, sizeof *places);
    for (const struct copy *copy = copies->all; copy < copies->all + copies->count; copy++) {
        int *place = &places[copy->from < copy->to ? copy->from * gpus + copy->to
                                                   : copy->to * gpus + copy->from];
        if (*place == 0) {
            pairs[count] = (struct pair){copy->from, copy->to, false};
            *place = ++count;
        }
        pairs[*place - 1].bad |= copy->verdict > VERDICT_PASS;
    }
    pairs_blame(pairs, count, gpus, copies->standings);
    free(pairs);
    free(places);
}

static const struct copies *weigh(struct inquiry *inquiry)
{
    if (inquiry->kept)
        return inquiry->kept;
    struct copies *copies = inquiry->kept = gather(inquiry);
    find_typical_rates(copies);
    double like_share = limit_of(inquiry, SET_PAIR_WARN) / 100;
    for (struct copy *copy = copies->all; copy < copies->all + copies->count; copy++)
        copy->verdict = verdict_on(copy, like_share);
    blame(copies);
    return copies;
}

static bool is_guilty(const struct copies *copies, int gpu)
{
    return copies->standings[gpu] == STANDING_GUILTY;
}

/* What went wrong with another guilty GPU may be that one's doing. */
static bool is_own(const struct copies *copies, const struct copy *copy, int culprit)
{
    return (copy->from == culprit || copy->to == culprit) && is_guilty(copies, culprit) &&
           !is_guilty(copies, copy->from + copy->to - culprit);
}

/* Whether one of its GPUs is already blamed for as much. */
static bool is_explained(const struct copies *copies, const struct copy *copy)
{
    for (const struct copy *other = copies->all; other < copies->all + copies->count; other++)
        if (other->verdict >= copy->verdict &&
            (is_own(copies, other, copy->from) || is_own(copies, other, copy->to)))
            return true;
    return false;
}

/* Reports the bad copies that are `culprit`'s; for THE_NODE, those that are no GPU's. */
static void report_bad(struct inquiry *inquiry, const struct copies *copies, int culprit)
{
    const struct copy *worst = NULL;
    int count = 0;
    for (const struct copy *copy = copies->all; copy < copies->all + copies->count; copy++) {
        if (copy->verdict <= VERDICT_PASS ||
            (culprit == THE_NODE ? is_explained(copies, copy) : !is_own(copies, copy, culprit)))
            continue;
        count++;
        if (!worst || copy->errors > worst->errors ||
            (copy->errors == worst->errors &&
             (copy->verdict > worst->verdict ||
              (copy->verdict == worst->verdict && copy->gbs < worst->gbs))))
            worst = copy;
    }
    if (!worst)
        return;
    char evidence[FACT_MAX_TEXT] = "";
    if (worst->errors > 0)
        text_join(evidence, sizeof evidence, "", "changed %.0f word%s", worst->errors,
                  plural(worst->errors));
    else if (worst->detour)
        text_join(evidence, sizeof evidence, "", "ran at %.1f GB/s, though an NVSwitch joins them",
                  worst->gbs);
    else
        text_join(evidence, sizeof evidence, "", "ran at %.1f GB/s, and like pairs at %.1f",
                  worst->gbs, worst->typical);
    if (worst->errors == 0 && !worst->detour && worst->peak > 0)
        text_join(evidence, sizeof evidence, "", " (the link's peak is %.0f)", worst->peak);
    found(inquiry, worst->verdict, REMEDY_RESET, ADVICE_LINK,
          "%d bad cop%s %s; GPU%d to GPU%d, over %s, %s", count, count == 1 ? "y" : "ies",
          culprit == THE_NODE ? "with no one GPU to blame" : "share this GPU",
          copies->ends[worst->from].index, copies->ends[worst->to].index, worst->path, evidence);
}

static void judge_node(struct inquiry *inquiry)
{
    bool ran = between_ran(inquiry, FACT_PEER_COPY_TIME);
    if (inquiry->report->gpu_count < 2)
        return;
    const struct copies *copies = weigh(inquiry);
    report_bad(inquiry, copies, THE_NODE);
    double slowest = HUGE_VAL, fastest = 0;
    for (int i = 0; i < copies->count; i++) {
        slowest = fmin(slowest, copies->all[i].gbs);
        fastest = fmax(fastest, copies->all[i].gbs);
    }
    int due = inquiry->report->gpu_count * (inquiry->report->gpu_count - 1);
    if (ran && copies->count < due)
        unfinished(inquiry, "only %d of %d copies were made", copies->count, due);
    else if (ran)
        healthy(inquiry, "%d copies, from %.0f to %.0f GB/s", copies->count, slowest, fastest);
}

/* Speaks only of a GPU that is to blame. */
static void judge_gpu(struct inquiry *inquiry)
{
    report_bad(inquiry, weigh(inquiry), (int)(inquiry->gpu - inquiry->report->gpus));
}

const struct check check_peer_copy = {
    .name = "peer-copy",
    .level = LEVEL_ACCEPT,
    .load = LOAD_OPEN,
    .needs = NEED_PEER_COPIES,
    .purpose = "Copies between each pair of GPUs arrive intact, as fast as their link and like "
               "pairs allow",
    .limits = "pair_warn_percent",
    .judge_node = judge_node,
    .judge_gpu = judge_gpu,
};
