/* Asks NVML which GPUs there are, in a worker, since a sick driver may never answer. */
#include "doctor/gather.h"
#include "probe/nvml_worker.h"
#include "run/crew.h"
#include "run/stuck.h"
#include "run/survey.h"
#include "util/file.h"
#include "util/text.h"

#include <stdlib.h>

/* False, with the node's trouble set, if the worker did not finish. */
static bool await(struct node_facts *node, struct worker *worker)
{
    for (int gpu = THE_NODE; gpu < node->report->gpu_count; gpu++) {
        const struct lane *lane = worker_lane(worker, gpu);
        worker_await(worker, gpu);
        if (lane->busy) {
            snprintf(node->trouble, sizeof node->trouble, "%s: %s", lane->doing,
                     worker->crew->interrupted ? "interrupted"
                     : worker->ended           ? worker->ending
                                               : "no answer");
            return false;
        }
    }
    return true;
}

static void ask_nvml(struct node_facts *node, struct crew *crew, double timeout_s)
{
    struct report *report = node->report;
    struct worker *worker = worker_start(crew, THE_NODE, nvml_worker, NULL);
    /* Without persistence mode, starting NVML wakes each GPU, which takes seconds. */
    worker_assign(worker, THE_NODE, TASK_LIST, SECOND_TRY_FACTOR * timeout_s);
    if (!await(node, worker))
        return;
    while (report->gpu_count < facts_code(&report->node, FACT_DRIVER_GPUS, 0)) {
        int gpu = report->gpu_count;
        facts_set_number(report_add_gpu(report), FACT_INDEX, gpu);
        worker_assign(worker, gpu, TASK_DESCRIBE, SECOND_TRY_FACTOR * timeout_s);
    }
    await(node, worker);
}

void gather_node(struct node_facts *node, const struct config *config)
{
    *node = (struct node_facts){.report = report_create(),
                                .allocation = allocation_from_environment(),
                                .on_job_node = getenv("SLURMD_NODENAME") != NULL};
    const struct facts *said = &node->report->node;
    struct stuck_notes stuck;
    stuck_load(&stuck, config);
    if (stuck_recall_driver(&stuck, node->report)) {
        text_copy(node->trouble, sizeof node->trouble, facts_text(said, FACT_DRIVER_HUNG_IN));
    } else {
        struct crew crew;
        crew_open(&crew, node->report);
        ask_nvml(node, &crew, config_number(config, NULL, SET_STATUS_TIMEOUT));
        crew_stop(&crew);
        stuck_remember(&crew, config);
        crew_close(&crew);
    }
    if (!file_read_text(node->kernel_driver, sizeof node->kernel_driver, "%s/module/nvidia/version",
                        config_text(config, NULL, SET_SYSFS)))
        text_copy(node->kernel_driver, sizeof node->kernel_driver,
                  facts_text(said, FACT_DRIVER_VERSION));
}

void node_facts_clear(struct node_facts *node)
{

    report_destroy(node->report);
}
