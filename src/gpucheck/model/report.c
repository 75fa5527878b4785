#include "model/report.h"

#include "util/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct report *report_create(void)
{
    return xcalloc(1, sizeof(struct report));
}

void report_destroy(struct report *report)
{
    if (!report)
        return;
    facts_clear(&report->node);
    for (int gpu = 0; gpu < report->gpu_count; gpu++)
        facts_clear(&report->gpus[gpu]);
    free(report->gpus);
    free(report->results);
    free(report);
}

struct facts *report_facts(struct report *report, int gpu)
{
    return gpu == THE_NODE ? &report->node : &report->gpus[gpu];
}

struct facts *report_add_gpu(struct report *report)
{
    report->gpus = xrealloc(report->gpus, (size_t)report->gpu_count + 1, sizeof(struct facts));
    return memset(&report->gpus[report->gpu_count++], 0, sizeof(struct facts));
}

void report_keep_gpus(struct report *report, const bool keep[MAX_GPUS])
{
    int kept = 0;
    for (int gpu = 0; gpu < report->gpu_count; gpu++) {
        struct facts *facts = &report->gpus[gpu];
        if (keep[gpu]) {
            report->gpus[kept++] = *facts;
            continue;
        }
        if (facts_known(facts, FACT_PCI))
            facts_add_row(&report->node, FACT_LEFT_OUT,
                          json_pack("{ss}", "pci", facts_text(facts, FACT_PCI)));
        facts_clear(facts);
    }
    report->gpu_count = kept;
}

int report_find_gpu(const struct report *report, enum fact fact, const char *text)
{
    for (int gpu = 0; text[0] && gpu < report->gpu_count; gpu++)
        if (facts_text_is(&report->gpus[gpu], fact, text))
            return gpu;
    return -1;
}

void report_add_check(struct report *report, const char *name)
{
    if (report->check_count == MAX_CHECKS || report_has_check(report, name))
        return;
    char *kept = report->checks[report->check_count++];
    text_copy(kept, MAX_CHECK_NAME, name);
    text_clean(kept);
}

void report_remove_check(struct report *report, const char *name)
{
    int kept = 0;
    for (int i = 0; i < report->check_count; i++)
        if (strcmp(report->checks[i], name) != 0)
            memmove(report->checks[kept++], report->checks[i], MAX_CHECK_NAME);
    report->check_count = kept;
}

bool report_has_check(const struct report *report, const char *name)
{
    for (int i = 0; i < report->check_count; i++)
        if (strcmp(report->checks[i], name) == 0)
            return true;
    return false;
}

int report_gpu_index(const struct report *report, int gpu)
{
    return facts_code(&report->gpus[gpu], FACT_INDEX, gpu);
}

void report_describe_gpu(const struct report *report, int gpu, char *buffer, size_t size)
{
    const struct facts *facts = &report->gpus[gpu];
    char known[3 * FACT_MAX_TEXT] = "";
    if (facts_known(facts, FACT_PCI))
        text_join(known, sizeof known, ", ", "%s", facts_text(facts, FACT_PCI));
    if (facts_known(facts, FACT_UUID))
        text_join(known, sizeof known, ", ", "%s", facts_text(facts, FACT_UUID));
    if (facts_known(facts, FACT_SERIAL))
        text_join(known, sizeof known, ", ", "serial %s", facts_text(facts, FACT_SERIAL));
    snprintf(buffer, size, "GPU%d", report_gpu_index(report, gpu));
    if (known[0])
        text_join(buffer, size, " ", "(%s)", known);
}

bool gpu_is_hidden(const struct facts *gpu)
{
    return facts_state(gpu, FACT_OPENED) == STATE_NO_PERMISSION;
}

bool gpu_answers(const struct facts *gpu)
{
    enum { NVML_GPU_IS_LOST = 15 };
    return facts_flag(gpu, FACT_OPENED) && !facts_known(gpu, FACT_HUNG_IN) &&
           !facts_known(gpu, FACT_CRASHED_IN) && !facts_known(gpu, FACT_TOO_SLOW) &&
           !facts_flag(gpu, FACT_CUT_OFF) &&
           facts_code(gpu, FACT_NVML_FAULT, 0) != NVML_GPU_IS_LOST;
}

bool gpu_is_in_a_guest(const struct facts *gpu)
{
    return facts_text_is(gpu, FACT_VIRTUALIZATION, "passthrough") ||
           facts_text_is(gpu, FACT_VIRTUALIZATION, "vgpu");
}

bool gpu_runs_a_job(const struct facts *gpu)
{
    for (int i = 0; i < facts_rows(gpu, FACT_PROCESSES); i++)
        if (!row_flag(facts_row(gpu, FACT_PROCESSES, i), "monitor"))
            return true;
    return false;
}

bool gpus_alike(const struct facts *gpu, const struct facts *other)
{
    return json_equal(gpu->value[FACT_DEVICE_ID], other->value[FACT_DEVICE_ID]);
}
