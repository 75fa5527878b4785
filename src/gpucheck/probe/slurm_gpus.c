#include "probe/slurm_gpus.h"

#include "probe/slurm_text.h"
#include "util/command.h"
#include "util/process.h"
#include "util/ranges.h"
#include "util/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SLURM_TIMEOUT_S = 5 };

static bool sees_every_process(void)
{
    /* The kernel's first PID namespace has this number on every machine. */
    const ino_t hosts_namespace = 0xEFFFFFFCU;
    struct process init;
    struct stat ours;
    return process_read(1, &init) && stat("/proc/self/ns/pid", &ours) == 0 &&
           ours.st_ino == hosts_namespace;
}

static bool slurm_may_run_here(void)
{
    if (!sees_every_process() &&
        (getenv("SLURM_CONF") || access("/etc/slurm/slurm.conf", F_OK) == 0 ||
         access("/run/slurm/conf", F_OK) == 0))
        return true;

    struct process process;
    bool found = false;
    int pid;
    DIR *processes = opendir("/proc");
    for (struct dirent *entry; processes && !found && (entry = readdir(processes));)
        found = text_to_index(entry->d_name, &pid) && process_read(pid, &process) &&
                strcmp(process.name, "slurmdbd") != 0 &&
                (text_starts_with(process.name, "slurmd") ||
                 text_starts_with(process.name, "slurmstepd"));
    if (processes)
        closedir(processes);
    return found;
}

static void ask_jobs(struct slurm_node *node)
{
    struct error ignored;
    const char *const list[] = {"squeue",     "--noheader", "--all", "--format=%A",
                                "--nodelist", node->name,   NULL};
    char *jobs = command_output(list, SLURM_TIMEOUT_S, &ignored), *rest = jobs;
    for (char *id; (id = strsep(&rest, "\n")) && id[0];) {
        const char *const show[] = {"scontrol", "--details", "show", "job", id, NULL};
        char *job = command_output(show, SLURM_TIMEOUT_S, &ignored);
        if (job)
            slurm_parse_job(job, node->used_numbers, sizeof node->used_numbers);
        free(job);
    }
    free(jobs);
}

static json_t *describe(struct slurm_node *node)
{
    if (!node->used_numbers[0] && !node->shares_used)
        ask_jobs(node);
    /* Slurm does not say which GPU a share is of, and a site may hide other users' jobs. */
    bool complete = !node->shares_used && ranges_count(node->used_numbers) >= node->gpus_used &&
                    strlen(node->used_numbers) + 1 < sizeof node->used_numbers;
    return json_pack("{sIss}", "configured", (json_int_t)node->gpus, "given_away",
                     complete ? node->used_numbers : "some");
}

/* Returns NULL if sinfo fails or does not list this machine. */
static json_t *ask_sinfo(const char *host, bool by_name, struct error *error)
{
    static const char format[] = "--Format=" SINFO_COLUMNS;
    const char *const argv[] = {
        "sinfo", "--noheader", "--all", "--Node", format, by_name ? "--nodes" : NULL, host, NULL};
    char *output = command_output(argv, SLURM_TIMEOUT_S, error), *rest = output;
    if (output)
        error_set(error, "sinfo lists no node for %s", host);
    json_t *rows = NULL;
    const char *previous = "";
    for (char *line; (line = strsep(&rest, "\n"));) {
        struct slurm_node node;
        /* A node has a line for each of its partitions. */
        if (!slurm_parse_node(line, host, &node) || strcmp(node.name, previous) == 0)
            continue;
        previous = node.name;
        rows = rows ? rows : json_array();
        if (node.gpus_used || node.shares_used)
            json_array_append_new(rows, describe(&node));
    }
    free(output);
    return rows;
}

static json_t *ask_slurm(struct error *error)
{
    static const char *const filters[] = {"SLURM_CLUSTERS", "SINFO_PARTITION", "SQUEUE_PARTITION",
                                          "SQUEUE_USERS", "SQUEUE_ACCOUNT"};
    for (int i = 0; i < COUNT_OF(filters); i++)
        unsetenv(filters[i]);
    char host[FACT_MAX_TEXT];
    short_host_name(host, sizeof host);

    /* By name is far cheaper on a large cluster, but a node's name need not be its host's. */
    double began = seconds_now();
    json_t *rows = ask_sinfo(host, true, error);
    return rows || seconds_now() - began >= SLURM_TIMEOUT_S ? rows : ask_sinfo(host, false, error);
}

void slurm_gpus_worker(struct channel channel, const void *unused)
{
    (void)unused;
    struct error error;
    json_t *rows = slurm_may_run_here() ? ask_slurm(&error) : json_array();
    if (rows)
        emit_value(channel, FACT_SLURM_GPUS, rows);
    else
        emit_unread(channel, FACT_SLURM_GPUS, UNREAD_ERROR ": %s", error.text);
    channel_say(channel, MESSAGE_DONE, "");
}
