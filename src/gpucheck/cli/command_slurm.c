/* gpucheck slurm HOOK. Slurm drains a node whose hook fails, so no trouble of gpucheck's own may
 * reach the exit code. */
#include "cli/commands.h"
#include "cli/config_file.h"
#include "slurm/environment.h"
#include "slurm/log.h"
#include "util/text.h"
#include "util/trusted_path.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static int find_kind(const char *name, struct hook *hook, struct error *error)
{
    static const char *const names[HOOK_KIND_TOTAL] = {"prolog", "epilog", "health", "nhc",
                                                       "retest"};
    struct nearest nearest = {.typed = name};
    for (hook->kind = 0; hook->kind < HOOK_KIND_TOTAL; hook->kind++) {
        hook->name = names[hook->kind];
        if (strcmp(hook->name, name) == 0)
            return 0;
        nearest_offer(&nearest, hook->name);
    }
    return error_set(error, "there is no hook \"%.64s\"; did you mean \"%s\"?", name, nearest.name);
}

static int read_trusted_config(struct config *config, const char *path, struct error *error)
{
    static const enum setting paths[] = {SET_STATE, SET_KERNEL_LOG, SET_SYSFS, SET_PROCFS,
                                         SET_DEVICES};
    if (path_check_trusted(path ? path : DEFAULT_CONFIG_PATH, error) < 0 ||
        config_read(config, path, error) < 0 || config_check_paths(config, path, error) < 0)
        return -1;
    for (int i = 0; i < COUNT_OF(paths); i++)
        if ((paths[i] == SET_STATE || config_stated(config, NULL, paths[i])) &&
            path_check_trusted(config_text(config, NULL, paths[i]), error) < 0)
            return -1;
    return 0;
}

/* Refusing to run would protect no one, since a replaced program would not refuse. */
static void warn_if_replaceable(const struct hook *hook)
{
    char path[PATH_MAX];
    struct error error;
    if (realpath("/proc/self/exe", path) && path_check_trusted(path, &error) < 0)
        hook_log(hook, LOG_CRIT, "install gpucheck elsewhere: %s", error.text);
}

/* After an error, the settings above the broken line hold. */
static int configure(struct hook *hook, const struct invocation *call)
{
    int status = read_trusted_config(&hook->config, call->options->config, call->error);
    hook->dry_run |= config_is(&hook->config, NULL, SET_HOOKS_DRY_RUN, "on");
    return status;
}

static int configure_and_run(struct hook *hook, const struct invocation *call)
{
    warn_if_replaceable(hook);
    int status = configure(hook, call);
    if (status == 0)
        status = hook_run(hook, call->error);
    config_clear(&hook->config);
    return status;
}

static void log_unchecked(const struct hook *hook, const char *why)
{
    hook_log(hook, LOG_ERR, "nothing was checked: %s", why);
}

/* The exit code of a hook that could not do its work. NHC would take a pass for a repair. */
static int give_up(struct hook *hook, const struct invocation *call)
{
    if (hook->kind != HOOK_NHC)
        return 0;
    configure(hook, call);
    bool trusted =
        path_check_trusted(config_text(&hook->config, NULL, SET_STATE), call->error) == 0;
    int status = trusted ? hook_repeat_to_nhc(hook) : 0;
    config_clear(&hook->config);
    return status;
}

static int run_in_a_child(struct hook *hook, const struct invocation *call)
{
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        /* A closed pipe or a full disk must not end a hook between a drain and its requeue. */
        signal(SIGPIPE, SIG_IGN);
        signal(SIGXFSZ, SIG_IGN);
        int status = configure_and_run(hook, call);
        if (status < 0)
            log_unchecked(hook, call->error->text);
        exit(status < 0 ? give_up(hook, call) : status);
    }
    int ending;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &ending, 0)) < 0) {
        log_unchecked(hook, strerror(errno));
        return give_up(hook, call);
    }
    if (WIFEXITED(ending) && (WEXITSTATUS(ending) == 0 || WEXITSTATUS(ending) == EXIT_STOP))
        return WEXITSTATUS(ending);
    hook_log(hook, LOG_ERR, "gpucheck crashed: %s",
             WIFSIGNALED(ending) ? strsignal(WTERMSIG(ending)) : "it exited early");
    return give_up(hook, call);
}

int command_slurm(const struct invocation *call)
{
    struct hook hook = {.dry_run = call->options->given & OPTION_DRY_RUN};
    if (find_kind(call->arguments[0], &hook, call->error) < 0)
        return -1;
    int status = environment_take(&hook, call->error);
    /* An admin runs this one, and wants to know. */
    if (hook.kind == HOOK_RETEST)
        return status < 0 ? -1 : configure_and_run(&hook, call);
    if (status < 0) {
        log_unchecked(&hook, call->error->text);
        return give_up(&hook, call);
    }
    bool job_without_gpus = hook.kind <= HOOK_EPILOG && !hook.job_gpus[0];
    return job_without_gpus ? 0 : run_in_a_child(&hook, call);
}
