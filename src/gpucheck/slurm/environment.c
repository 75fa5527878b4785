#include "slurm/environment.h"

#include "util/process.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ._-" DIGITS

/* These become arguments of scontrol, which would read more into a list or an option. */
static int take(const char *variable, const char *allowed, char *buffer, size_t size,
                struct error *error)
{
    const char *value = getenv(variable);
    if (!value || !value[0])
        return 0;
    if (value[strspn(value, allowed)] || value[0] == '-' || strlen(value) >= size)
        return error_set(error, "%s is not as slurmd sets it: \"%.64s\"", variable, value);
    text_copy(buffer, size, value);
    return 0;
}

/* SLURM_JOB_ID and the containers' variables would also make a missing GPU pass as hidden. */
static bool steers(const char *entry)
{
    static const char *const prefixes[] = {"PATH=",     "LD_",     "CUDA_",      "CUBLAS_",
                                           "NVIDIA_",   "__NV",    "SLURM",      "SINFO_",
                                           "SCONTROL_", "SQUEUE_", "APPTAINER_", "SINGULARITY_"};
    return text_starts_with_any(entry, prefixes, COUNT_OF(prefixes)) &&
           !text_starts_with(entry, "SLURM_CONF=");
}

int environment_take(struct hook *hook, struct error *error)
{
    /* Only for a run by hand, or by NHC from cron. */
    short_host_name(hook->node, sizeof hook->node);
    if (take("SLURMD_NODENAME", NAME_CHARACTERS, hook->node, sizeof hook->node, error) < 0)
        return -1;
    if (hook->kind <= HOOK_EPILOG &&
        (take("SLURM_JOB_ID", DIGITS, hook->job, sizeof hook->job, error) < 0 ||
         take("SLURM_JOB_GPUS", DIGITS ",-", hook->job_gpus, sizeof hook->job_gpus, error) < 0))
        return -1;

    environment_drop(steers);
    return 0;
}
