/* gpucheck selftest. Its report is about gpucheck, so it has none of a node report's words: no
 * verdict, no Nagios line, and never the exit code of a failed node. */
#include "checks/judge.h"
#include "checks/registry.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "model/gpu_models.h"
#include "report/style.h"
#include "run/run.h"
#include "run/selftest.h"
#include "util/text.h"

#include <stdlib.h>
#include <time.h>

enum outcome { ALL_CAUGHT = 0, SOME_WRONG = 1, INCOMPLETE = 3 };

static const char *word_for(const struct score *score)
{
    if (score->right == score->trials)
        return score->planted ? "caught" : "clean";
    if (score->right + score->unanswered == score->trials)
        return "not run";
    return score->planted ? "MISSED" : "FALSE ALARM";
}

static json_t *describe_gpu(const struct selftest *selftest, const struct report *report, int gpu,
                            enum outcome *outcome)
{
    const struct selftest_gpu *state = NULL;
    for (int i = 0; i < MAX_GPUS; i++)
        if (selftest->gpus[i].begun && selftest->gpus[i].index == report_gpu_index(report, gpu))
            state = &selftest->gpus[i];

    json_t *rows = json_array();
    for (int fault = 0; state && fault < FAULT_KINDS; fault++) {
        const struct score *score = &state->scores[fault];
        if (score->trials == 0)
            continue;
        if (score->right + score->unanswered < score->trials)
            *outcome = SOME_WRONG;
        else if (score->unanswered && *outcome == ALL_CAUGHT)
            *outcome = INCOMPLETE;
        json_array_append_new(rows, json_pack("{sssbsisissss}", "fault", faults[fault].name,
                                              "planted", score->planted, "trials", score->trials,
                                              "right", score->right, "outcome", word_for(score),
                                              "first_miss", score->first_miss));
    }
    bool finished = state && state->finished;
    if (!finished && *outcome == ALL_CAUGHT)
        *outcome = INCOMPLETE;
    char name[4 * FACT_MAX_TEXT];
    report_describe_gpu(report, gpu, name, sizeof name);
    return json_pack("{sssssbsbso}", "gpu", name, "name", facts_text(&report->gpus[gpu], FACT_NAME),
                     "finished", finished, "calibrated", gpu_is_calibrated(&report->gpus[gpu]),
                     "faults", rows);
}

/* Why there was no GPU, or one did not finish. */
static json_t *obstacles(struct report *report, const struct config *config)
{
    json_t *reasons = json_array();
    judge_report(report, config);
    for (int i = 0; i < report->result_count; i++)
        if (report->results[i].verdict >= VERDICT_UNDETERMINED)
            json_array_append_new(reasons, json_string(report->results[i].summary));
    return reasons;
}

static void print_text(FILE *out, const json_t *summary, enum outcome outcome)
{
    fprintf(out,
            "gpucheck selftest, seed %.0f: faults planted in its own buffers. This is not a "
            "verdict on the node.\n",
            row_number(summary, "seed"));
    double planted = 0, caught = 0;
    size_t i, j;
    const json_t *gpu, *row;
    json_array_foreach(json_object_get(summary, "tested"), i, gpu)
    {
        fprintf(out, "%s: %s\n", row_text(gpu, "gpu"), row_text(gpu, "name"));
        if (!row_flag(gpu, "calibrated"))
            fputs("  No slowdown was planted: this model has no calibration, so its limits would "
                  "let 10% pass.\n",
                  out);
        json_array_foreach(json_object_get(gpu, "faults"), j, row)
        {
            fprintf(out, "  %-11s %3.0f of %-3.0f %s\n", row_text(row, "outcome"),
                    row_number(row, "right"), row_number(row, "trials"), row_text(row, "fault"));
            if (row_text(row, "first_miss")[0])
                fprintf(out, "      %s\n", row_text(row, "first_miss"));
            planted += row_flag(row, "planted") ? row_number(row, "trials") : 0;
            caught += row_flag(row, "planted") ? row_number(row, "right") : 0;
        }
    }
    json_array_foreach(json_object_get(summary, "obstacles"), i, row)
        fprintf(out, "Not finished: %s\n", json_string_value(row));
    fprintf(out, "Caught and named %.0f of %.0f planted faults%s.\n", caught, planted,
            outcome == INCOMPLETE ? "; the self-test is incomplete" : "");
}

int command_selftest(const struct invocation *call)
{
    const struct options *options = call->options;
    int seed = (int)(time(NULL) % 1000000);
    if (options->seed && !text_to_index(options->seed, &seed))
        return error_set(call->error, "--seed must be a whole number, not \"%.64s\"",
                         options->seed);

    struct report *report = report_create();
    const struct check *const needed[] = {&check_driver, &check_responding, &check_cuda};
    for (int i = 0; i < COUNT_OF(needed); i++)
        report_add_check(report, needed[i]->name);
    struct selftest *selftest = selftest_create(call->config, (uint64_t)seed);
    struct run_options run = {.gpu_list = options->gpus[0] ? options->gpus : NULL,
                              .course = &selftest->course,
                              .progress = progress_show};
    int status = run_node(report, call->config, &run, call->error);
    progress_end();
    if (status == 0) {
        enum outcome outcome = report->gpu_count > 0 ? ALL_CAUGHT : INCOMPLETE;
        json_t *tested = json_array();
        for (int gpu = 0; gpu < report->gpu_count; gpu++)
            json_array_append_new(tested, describe_gpu(selftest, report, gpu, &outcome));
        json_t *summary = json_pack("{sssisssoso}", "selftest",
                                    outcome == ALL_CAUGHT   ? "all caught"
                                    : outcome == SOME_WRONG ? "not all right"
                                                            : "incomplete",
                                    "seed", seed, "host", report->host, "tested", tested,
                                    "obstacles", obstacles(report, call->config));
        struct output output;
        output_open(&output, options);
        if (options->format == &format_json)
            print_json(output.stream, json_incref(summary), 0);
        else
            print_text(output.stream, summary, outcome);
        json_decref(summary);
        status = output_close(&output, call->error) < 0 ? -1 : (int)outcome;
    }
    free(selftest);
    report_destroy(report);
    return status;
}
