#include "rollout/launch.h"

#include "util/command.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

struct words {
    const char *argv[40];
    char text[5 * PATH_MAX + 4096];
    int count;
    size_t used;
};

/* Every word is of bounded length, and `text` holds the longest that they can be. */
PRINTF_LIKE(2) static void add(struct words *words, const char *format, ...)
{
    char *word = words->text + words->used;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(word, sizeof words->text - words->used, format, arguments);
    va_end(arguments);
    words->argv[words->count++] = word;
    words->used += strlen(word) + (words->used + strlen(word) + 1 < sizeof words->text);
}

static void add_placement(struct words *words, const struct rollout *rollout,
                          const struct target *target)
{
    add(words, "--job-name=%s", rollout->job_name);
    add(words, "--nodelist=%s", target->name);
    add(words, "--nodes=1");
    add(words, "--ntasks=1");
    add(words, "--export=ALL");
    add(words, "--chdir=/");
}

static void add_test(struct words *words, const struct rollout *rollout,
                     const struct target *target)
{
    add(words, "%s", rollout->program);
    add(words, "fleet-job");
    add(words, "%s", rollout->folder);
    add(words, "%s", target->name);
    add(words, "--level=%s", level_name(target->from));
    if (rollout->plan.burn_s) {
        add(words, "--duration=%d", rollout->plan.burn_s);
        add(words, "--precision=%s", rollout->plan.precisions);
    }
    if (rollout->request.config_path[0])
        add(words, "--config=%s", rollout->request.config_path);
    if (target->direct)
        add(words, "--drained");
}

/* sbatch takes the name as a pattern, in which "%%" is a percent sign. */
static void add_log(struct words *words, const char *path)
{
    char pattern[2 * PATH_MAX], *to = pattern;
    for (; *path; path++) {
        if (*path == '%')
            *to++ = '%';
        *to++ = *path;
    }
    add(words, "--output=%.*s", (int)(to - pattern), pattern);
}

int launch_job(const struct rollout *rollout, struct target *target, struct error *error)
{
    /* Names and paths reach the shell only as arguments. The script is in no file that someone
     * could change before sbatch reads it. */
    int script = memfd_create("job", MFD_CLOEXEC);
    if (script < 0 || dprintf(script, "#!/bin/sh\nexec \"$@\"\n") < 0)
        return error_set(error, "cannot write the job's script: %s", strerror(errno));

    struct words words = {0};
    char log[PATH_MAX];
    folder_log_path(rollout->folder, target->name, log);
    add(&words, "sbatch");
    add(&words, "--parsable");
    add_placement(&words, rollout, target);
    add(&words, "--partition=%s", target->partition);
    add(&words, "--exclusive");
    add(&words, "--gres=gpu:%d", target->gpus);
    add(&words, "--mem=0");
    add(&words, "--time=%d", plan_limit_minutes(&rollout->plan));
    add(&words, "--no-requeue");
    add_log(&words, log);
    if (rollout->request.reservation)
        add(&words, "--reservation=%.256s", rollout->request.reservation);
    if (rollout->request.account)
        add(&words, "--account=%.256s", rollout->request.account);
    add(&words, "/proc/%d/fd/%d", getpid(), script);
    add_test(&words, rollout, target);

    char *output = command_output(words.argv, SLURM_PATIENCE_S, error);
    close(script);
    if (output && !(target->job = parse_job_id(output)))
        error_set(error, "sbatch gave no answer with a job's number");
    free(output);
    return target->job ? 0 : -1;
}

/* Each test holds a descriptor, and the usual limit is 1024. */
static void allow_many_files(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

static int start_srun(const char *const argv[], int log, struct target *target, struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return error_set(error, "srun: %s", strerror(errno));
    target->srun = command_start(argv, (int[]){ends[0], log, log}, true, error);
    close(ends[0]);
    if (target->srun < 0) {
        close(ends[1]);
        return -1;
    }
    target->lifeline = ends[1];
    return 0;
}

int launch_direct(const struct rollout *rollout, struct target *target, struct error *error)
{
    struct words words = {0};
    add(&words, "srun");
    add(&words, "--no-allocate");
    add(&words, "--quiet");
    add(&words, "--mpi=none");
    add_placement(&words, rollout, target);
    /* Slurm denies every GPU to a step that has no job. Root can have a scope of its own. */
    if (rollout->devices_confined) {
        add(&words, "systemd-run");
        add(&words, "--scope");
        add(&words, "--quiet");
    }
    add_test(&words, rollout, target);

    allow_many_files();
    char path[PATH_MAX];
    folder_log_path(rollout->folder, target->name, path);
    int log = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (log < 0)
        return error_set(error, "cannot write %.400s: %s", path, strerror(errno));
    int status = start_srun(words.argv, log, target, error);
    close(log);
    return status;
}
