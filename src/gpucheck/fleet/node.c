#include "fleet/node.h"

#include "checks/between.h"
#include "checks/rate.h"
#include "model/expected.h"
#include "util/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DAY_S 86400.0

static void set_limits(struct figure *figure, const struct measure *measure,
                       const struct config *config, const struct facts *gpu)
{
    if (measure->fact == FACT_PEER_COPIES) {
        figure->warn = (float)(NVLINK_WARN_SHARE * nvlink_pair_peak_gbs(gpu));
        figure->fail = (float)(NVLINK_FAIL_SHARE * nvlink_pair_peak_gbs(gpu));
    } else if (measure->symptom == SYMPTOM_SLOW) {
        struct rate_thresholds percent = rate_thresholds(config, gpu, measure->fact);
        double expected = expected_rate(config, gpu, measure->fact).expected;
        figure->warn = percent.warn > 0 ? (float)(expected * percent.warn / 100) : NAN;
        figure->fail = percent.fail > 0 ? (float)(expected * percent.fail / 100) : NAN;
    } else if (measure->symptom == SYMPTOM_HOT) {
        bool memory = measure->fact == FACT_MEMORY_TEMPERATURE ||
                      measure->fact == FACT_LOAD_MEMORY_TEMPERATURE;
        figure->warn = (float)number_or(
            config_number(config, gpu, memory ? SET_MEMORY_TEMPERATURE_WARN : SET_TEMPERATURE_WARN),
            facts_number(gpu, memory ? FACT_MEMORY_TEMPERATURE_MAX : FACT_TEMPERATURE_MAX));
    }
}

/* `gpu` gives the model, and `own` everything else; for the node they differ. */
static void describe(struct member *member, const struct facts *own, const struct facts *gpu)
{
    member->uuid = xstrdup(facts_text(own, FACT_UUID));
    member->pci = xstrdup(facts_text(own, FACT_PCI));
    member->serial = xstrdup(facts_text(own, FACT_SERIAL));
    member->model = xstrdup(facts_text(gpu, FACT_NAME));
    member->device_id = xstrdup(facts_text(gpu, FACT_DEVICE_ID));
    member->power_limit_w = number_or(setup_power_limit(gpu), 0);
    member->capped = setup_power_limit(gpu) < round(facts_number(gpu, FACT_POWER_LIMIT_DEFAULT));
    member->disturbed = rate_excuse(own) || gpu_runs_a_job(own);
    member->figures = xcalloc((size_t)measure_count, sizeof *member->figures);
    for (int m = 0; m < measure_count; m++)
        member->figures[m] =
            (struct figure){measure_value(&measures[m], own), (double)NAN, (double)NAN, NAN, NAN};
}

static void add_gpu(struct node *node, const struct report *report, const struct config *config,
                    int place)
{
    const struct facts *gpu = &report->gpus[place];
    struct member *member = &node->members[place + 1];
    member->index = report_gpu_index(report, place);
    describe(member, gpu, gpu);
    for (int m = 0; m < measure_count; m++)
        if (!isnan(member->figures[m].value))
            set_limits(&member->figures[m], &measures[m], config, gpu);
}

static bool has_finding(const struct node *node, const struct member *member)
{
    for (int i = 0; i < node->finding_count; i++)
        if (node->findings[i].verdict >= VERDICT_UNDETERMINED &&
            (node->findings[i].member == member || node->findings[i].member == node->members))
            return true;
    return false;
}

static void keep_result(struct node *node, const struct result *result)
{
    member_add_finding(&node->members[result->gpu + 1],
                       (struct finding){NULL, result->check, result->verdict, result->remedy,
                                        result->advice, xstrdup(result->summary)});
}

static void keep_results(struct node *node, const struct report *report)
{
    const char *last_skipped = NULL;
    for (int i = 0; i < report->result_count; i++) {
        const struct result *result = &report->results[i];
        bool first_skip = result->verdict == VERDICT_SKIP && result->check != last_skipped;
        if (first_skip)
            last_skipped = result->check;
        if (first_skip || (result->verdict > VERDICT_PASS && !result->follows))
            keep_result(node, result);
    }
    /* One that follows from another is kept only for want of that other. */
    for (int i = 0; i < report->result_count; i++) {
        const struct result *result = &report->results[i];
        struct member *member = &node->members[result->gpu + 1];
        if (result->follows && !has_finding(node, member))
            keep_result(node, result);
        if (result->verdict > member->verdict)
            member->verdict = result->verdict;
    }
}

static const struct facts *first_known_gpu(const struct report *report)
{
    for (int gpu = 0; gpu < report->gpu_count; gpu++)
        if (facts_known(&report->gpus[gpu], FACT_NAME))
            return &report->gpus[gpu];
    return &report->node;
}

struct node *node_create(const struct report *report, const struct config *config, const char *host,
                         const char *path)
{
    struct node *node = xcalloc(1, sizeof *node);
    *node = (struct node){
        .host = xstrdup(host),
        .time = xstrdup(report->time),
        .path = text_clean(xstrdup(path)),
        .level = report->level,
        .verdict = report->verdict,
        .own_verdict = report->verdict,
        .check_count = report->check_count,
        .uncalibrated = report->conservative,
        .partial = facts_rows(&report->node, FACT_LEFT_OUT) > 0 ||
                   facts_number(&report->node, FACT_HIDDEN_GPUS) > 0,
        .days_up = fmax(1, facts_number(&report->node, FACT_UPTIME) / DAY_S),
        .not_run = xstrdup(report->not_run),
        .members = xcalloc((size_t)report->gpu_count + 1, sizeof *node->members),
        .member_count = report->gpu_count + 1,
    };
    for (int gpu = THE_NODE; gpu < report->gpu_count; gpu++) {
        node->members[gpu + 1].node = node;
        setup_read(node->members[gpu + 1].setup, report, config, gpu);
    }
    node->members[0].index = THE_NODE;
    describe(&node->members[0], &report->node, first_known_gpu(report));
    for (int gpu = 0; gpu < report->gpu_count; gpu++) {
        add_gpu(node, report, config, gpu);
        node->members[0].disturbed |= node->members[gpu + 1].disturbed;
    }
    keep_results(node, report);
    return node;
}

static void member_clear(struct member *member)
{
    free(member->uuid);
    free(member->pci);
    free(member->serial);
    free(member->model);
    free(member->device_id);
    free(member->figures);
    for (int i = 0; i < SETUP_TOTAL; i++)
        free(member->setup[i].value);
}

void node_destroy(struct node *node)
{
    for (int i = 0; i < node->member_count; i++)
        member_clear(&node->members[i]);
    for (int i = 0; i < node->finding_count; i++)
        free(node->findings[i].summary);
    free(node->members);
    free(node->findings);
    free(node->host);
    free(node->time);
    free(node->path);
    free(node->not_run);
    free(node);
}

void member_add_finding(struct member *member, struct finding finding)
{
    struct node *node = member->node;
    finding.member = member;
    APPENDED(node->findings, node->finding_count) = finding;
    if (finding.verdict > member->verdict)
        member->verdict = finding.verdict;
    if (finding.verdict > node->verdict)
        node->verdict = finding.verdict;
}

double figure_standing(const struct figure *figure)
{
    return (figure->value - figure->usual) / (figure->bound - figure->usual);
}

enum verdict member_verdict(const struct member *member)
{
    enum verdict of_node = member->node->members[0].verdict;
    return of_node > member->verdict ? of_node : member->verdict;
}
