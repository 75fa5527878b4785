#include "rollout/slurm_client.h"

#include "util/command.h"
#include "util/process.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

static bool is_unwanted(const char *variable)
{
    static const char *const kept[] = {"SLURM_CONF",  "SLURM_JWT=",    "SBATCH_ACCOUNT=",
                                       "SBATCH_QOS=", "SBATCH_WCKEY=", "SBATCH_RESERVATION="};
    static const char *const dropped[] = {
        "SLURM_",   "SBATCH_",  "SRUN_",     "SINFO_",
        "SQUEUE_",  "SCANCEL_", "SCONTROL_", "CUDA_VISIBLE_DEVICES=",
        "CUDA_MPS_"};
    return text_starts_with_any(variable, dropped, COUNT_OF(dropped)) &&
           !text_starts_with_any(variable, kept, COUNT_OF(kept));
}

void slurm_clean_environment(void)
{
    environment_drop(is_unwanted);
}

static size_t count_lines(const char *text)
{
    size_t lines = 1;
    while (*text)
        lines += *text++ == '\n';
    return lines;
}

static int by_name(const void *a, const void *b)
{
    return strverscmp(((const struct node_row *)a)->name, ((const struct node_row *)b)->name);
}

int slurm_list_nodes(struct node_table *table, struct error *error)
{
    static const char format[] = "--Format=" NODE_ROW_FORMAT;
    const char *const argv[] = {"sinfo", "--noheader", "--all", "--local", "--Node", format, NULL};
    *table = (struct node_table){.text = command_output(argv, SLURM_PATIENCE_S, error)};
    if (!table->text)
        return -1;
    char host[256];
    short_host_name(host, sizeof host);
    table->rows = xcalloc(count_lines(table->text), sizeof *table->rows);
    for (char *rest = table->text, *line; (line = strsep(&rest, "\n"));)
        table->count += parse_node_row(line, host, &table->rows[table->count]);
    qsort(table->rows, (size_t)table->count, sizeof *table->rows, by_name);
    return 0;
}

const struct node_row *node_table_find(const struct node_table *table, const char *name)
{
    const struct node_row key = {.name = name};
    const struct node_row *row =
        bsearch(&key, table->rows, (size_t)table->count, sizeof key, by_name);
    while (row && row > table->rows && by_name(row - 1, &key) == 0)
        row--;
    return row;
}

void node_table_free(struct node_table *table)
{
    free(table->text);
    free(table->rows);
}

int slurm_list_jobs(const char *name, struct job_table *table, struct error *error)
{
    const char *const argv[] = {"squeue",       "--noheader",   "--all", "--local",
                                "--me",         "--name",       name,    "--format",
                                JOB_ROW_FORMAT, "--states=all", NULL};
    *table = (struct job_table){.text = command_output(argv, SLURM_PATIENCE_S, error)};
    if (!table->text)
        return -1;
    table->rows = xcalloc(count_lines(table->text), sizeof *table->rows);
    for (char *rest = table->text, *line; (line = strsep(&rest, "\n"));)
        table->count += parse_job_row(line, &table->rows[table->count]);
    return 0;
}

void job_table_free(struct job_table *table)
{
    free(table->text);
    free(table->rows);
}

void slurm_cancel(const int *ids, int count)
{
    if (count == 0)
        return;
    char(*numbers)[16] = xcalloc((size_t)count, sizeof *numbers);
    const char **argv = xcalloc((size_t)count + 2, sizeof *argv);
    argv[0] = "scancel";
    for (int i = 0; i < count; i++) {
        snprintf(numbers[i], sizeof numbers[i], "%d", ids[i]);
        argv[i + 1] = numbers[i];
    }
    /* It also fails for a job that has just ended. The next squeue shows what it did. */
    struct error ignored;
    free(command_output(argv, SLURM_PATIENCE_S, &ignored));
    free(argv);
    free(numbers);
}

char *slurm_show(const char *entity, const char *name, struct error *error)
{
    const char *const argv[] = {"scontrol", "--", "show", entity, name, NULL};
    return command_output(argv, SLURM_PATIENCE_S, error);
}
