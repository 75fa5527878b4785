#include "run/gathering.h"

#include "checks/judge.h"
#include "util/text.h"

#include <string.h>
#include <sys/mman.h>

struct gathering gathering_open(struct crew *crew, const bool members[MAX_GPUS], double timeout_s)
{
    struct party_plan *plan = xshared(sizeof *plan);
    plan->nodes = 1;
    for (int gpu = 0; gpu < crew->report->gpu_count; gpu++) {
        if (!members[gpu])
            continue;
        struct party_member *member = &plan->members[plan->count++];
        member->gpu = gpu;
        member->index = report_gpu_index(crew->report, gpu);
        text_copy(member->uuid, sizeof member->uuid,
                  facts_text(&crew->report->gpus[gpu], FACT_UUID));
        text_copy(member->pci, sizeof member->pci, facts_text(&crew->report->gpus[gpu], FACT_PCI));
    }
    return (struct gathering){worker_start(crew, THE_NODE, between_worker, plan), plan, timeout_s};
}

bool gathering_do(struct gathering *gathering, const char *task)
{
    struct worker *worker = gathering->worker;
    struct facts *node = &worker->crew->report->node;
    const struct lane *lane = worker_lane(worker, THE_NODE);
    worker_assign(worker, THE_NODE, task, gathering->timeout_s);
    worker_await(worker, THE_NODE);
    if (!lane->busy || worker->crew->interrupted)
        return !lane->busy && !node->unread[answer_to(task)];

    worker_note_no_answer(worker, answer_to(task));
    /* NCCL also hangs on a wrong setting, so only a copy's hang proves a fault. */
    if (!worker->ended && strcmp(task, TASK_PEER_COPIES) == 0)
        facts_set_text(node, FACT_BETWEEN_HUNG_IN, "%s (no answer in %g s)", lane->doing,
                       gathering->timeout_s);
    return false;
}

void gathering_close(struct gathering *gathering)
{
    struct worker *worker = gathering->worker;
    worker_dismiss(worker);
    /* Or the readings that follow would find its process on the GPUs. */
    for (double give_up = worker->crew->clock + gathering->timeout_s;
         !worker->ended && worker->crew->clock < give_up && !worker->crew->interrupted;)
        crew_wait(worker->crew);
    munmap(gathering->plan, sizeof *gathering->plan);
}

static bool came_through(const struct facts *gpu)
{
    return gpu_answers(gpu) && facts_code(gpu, FACT_CUDA_ERROR, -1) == 0 &&
           !facts_known(gpu, FACT_STOPPED_HOT) && !facts_flag(gpu, FACT_STOPPED_BLIND) &&
           !(facts_number(gpu, FACT_MEMORY_ERRORS) > 0);
}

void test_between_gpus(struct crew *crew, const bool loaded[MAX_GPUS], double timeout_s)
{
    struct report *report = crew->report;
    bool copies = judge_needs(report, NEED_PEER_COPIES),
         reduces = judge_needs(report, NEED_ALL_REDUCE);
    if (!(copies || reduces) || crew->interrupted ||
        facts_known(&report->node, FACT_DRIVER_HUNG_IN))
        return;
    bool members[MAX_GPUS] = {0};
    int count = 0;
    for (int gpu = 0; gpu < report->gpu_count; gpu++)
        count += members[gpu] = loaded[gpu] && came_through(&report->gpus[gpu]);
    facts_set_number(&report->node, FACT_BETWEEN_GPUS, count);
    if (count < 2)
        return;
    struct gathering gathering = gathering_open(crew, members, timeout_s);
    if ((!copies || gathering_do(&gathering, TASK_PEER_COPIES)) && reduces &&
        gathering_do(&gathering, TASK_PREPARE_NCCL) && gathering_do(&gathering, TASK_CONNECT))
        gathering_do(&gathering, TASK_ALL_REDUCE);
    gathering_close(&gathering);
}
