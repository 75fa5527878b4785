#include "rollout/briefing.h"

#include "device/between/worker.h"
#include "device/gemm/cublas.h"
#include "fleet/lists.h"
#include "util/text.h"

#include <libgen.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/statfs.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_on_local_disk(const char *path)
{
    static const unsigned long local[] = {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC,
                                          TMPFS_MAGIC, OVERLAYFS_SUPER_MAGIC};
    char copy[PATH_MAX];
    text_copy(copy, sizeof copy, path);
    struct statfs disk;
    if (statfs(path, &disk) < 0 && statfs(dirname(copy), &disk) < 0)
        return false;
    for (int i = 0; i < COUNT_OF(local); i++)
        if ((unsigned long)disk.f_type == local[i])
            return true;
    return false;
}

/* In a child, since the library may start the driver. */
static bool is_missing(bool (*is_found)(void))
{
    enum { PATIENCE_S = 20 };
    pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_S);
        _exit(!is_found());
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) > 0 && WIFEXITED(status) && WEXITSTATUS(status);
}

/* Only warnings: a head node may export its disk, and nodes may have a toolkit of their own. */
static void warn(const struct rollout *rollout, bool reduces)
{
    const char *const needed[] = {rollout->folder, rollout->program, rollout->request.config_path};
    for (int i = 0; i < COUNT_OF(needed) && rollout->remote; i++)
        if (needed[i][0] && is_on_local_disk(needed[i]))
            rollout_say(rollout,
                        "Warning: %s is on this machine's own disk. The jobs fail unless the nodes "
                        "have it at the same path.",
                        needed[i]);
    if ((rollout->plan.level == LEVEL_ACCEPT || rollout->plan.burn_s) &&
        is_missing(cublas_is_found))
        rollout_say(rollout, "Warning: this environment has no cuBLAS. Unless the nodes have their "
                             "own, none can pass: press Ctrl-C and run ml CUDA first.");
    if (reduces && is_missing(nccl_is_found))
        rollout_say(rollout, "Warning: this environment or this gpucheck has no NCCL. Without it, "
                             "each node with several GPUs warns: press Ctrl-C, run ml NCCL, and "
                             "rebuild gpucheck if it was built without.");
}

static void state_cost(const struct rollout *rollout)
{
    int starting = 0, direct = 0, gpus = 0, adopted = 0, reported = 0, untested = 0;
    double usual_s = 0;
    bool reduces = false;
    for (int i = 0; i < rollout->count; i++) {
        const struct target *target = &rollout->targets[i];
        bool settled = target->stage == STAGE_SETTLED;
        adopted += target->adopted;
        reported += settled && target->state == ROSTER_REPORTED;
        untested += settled && target->state != ROSTER_REPORTED;
        if (target->stage == STAGE_TO_START) {
            starting++;
            direct += target->direct;
            gpus += target->gpus;
            reduces |= target->gpus > 1 && target->from == LEVEL_ACCEPT;
            usual_s += (double)target->gpus * plan_usual_s(&rollout->plan, target->from);
        }
    }
    rollout_say(rollout, "%d node%s: %d to test, %d reported, %d with a job already, %d left out.",
                rollout->count, plural(rollout->count), starting, reported, adopted, untested);
    if (starting == 0)
        return;
    char plan[PLAN_TEXT_SIZE];
    plan_describe(&rollout->plan, plan);
    rollout_say(rollout, "%d GPU%s at %s: about %.2f GPU-hours, and at most %.2f.", gpus,
                plural(gpus), plan, usual_s / 3600,
                gpus * (plan_limit_minutes(&rollout->plan) / 60.0));
    if (direct < starting)
        rollout_say(rollout, "Jobs are named %s. Each may wait %.5g minutes to start (--wait).",
                    rollout->job_name, rollout->request.wait_s / 60);
    if (direct)
        rollout_say(rollout, "%d drained node%s will be tested without a job, and stay drained.",
                    direct, plural(direct));
    warn(rollout, reduces);
}

/* A whole rack is often out for one reason. */
static void list_left_out(const struct rollout *rollout)
{
    struct tally alike = {0};
    for (int i = 0; i < rollout->count; i++) {
        const struct target *target = &rollout->targets[i];
        if (!target->chosen || target->stage != STAGE_SETTLED || target->state == ROSTER_REPORTED)
            continue;
        char *why = formatted("%s: %s", roster_state_name(target->state), target->detail);
        tally_add(&alike, why, target->name);
        free(why);
    }
    for (int i = 0; i < alike.row_count; i++) {
        char *hosts = hosts_text(&alike.rows[i].hosts);
        rollout_say(rollout, "%s %s", hosts, alike.rows[i].key);
        free(hosts);
    }
    tally_clear(&alike);
}

void briefing_give(const struct rollout *rollout)
{
    state_cost(rollout);
    list_left_out(rollout);
    bool drained = false, failed = false;
    for (int i = 0; i < rollout->count; i++) {
        const struct target *target = &rollout->targets[i];
        if (!target->chosen || target->stage != STAGE_SETTLED)
            continue;
        drained |= target->state == ROSTER_DRAINED;
        failed |= target->state == ROSTER_REPORTED &&
                  text_starts_with(target->detail, verdict_name(VERDICT_FAIL));
    }
    if (drained && !rollout->request.drained)
        rollout_say(rollout, "Root can test drained nodes with --drained.");
    if (failed)
        rollout_say(rollout, "A node that failed is not tested again, unless --rerun names it.");
}
