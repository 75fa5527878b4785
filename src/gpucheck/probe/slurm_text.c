#include "probe/slurm_text.h"

#include "util/text.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Adds up the entries for `name` in a list such as "gpu:a100:2(IDX:0,3),shard:0". Where `numbers`
 * is given, what stands after each "IDX:" is appended to it. */
static long count_resource(const char *list, const char *name, char *numbers, size_t size)
{
    long total = 0;
    while (*list && *list != '\n') {
        bool wanted = text_starts_with(list, name) && list[strlen(name)] == ':';
        long count = 0;
        for (int depth = 0; *list && *list != '\n' && (depth > 0 || *list != ','); list++) {
            depth += (*list == '(') - (*list == ')');
            if (depth == 0 && *list == ':')
                count = strtol(list + 1, NULL, 10);
            if (wanted && numbers && count > 0 && text_starts_with(list, "(IDX:"))
                text_join(numbers, size, ",", "%.*s", (int)strspn(list + 5, "0123456789,-"),
                          list + 5);
        }
        if (wanted && count > 0)
            total += count < INT32_MAX ? count : INT32_MAX;
        list += *list == ',';
    }
    return total;
}

long slurm_count_gpus(const char *resources)
{
    return count_resource(resources, "gpu", NULL, 0);
}

long slurm_count_shares(const char *resources)
{
    return count_resource(resources, "shard", NULL, 0) + count_resource(resources, "mps", NULL, 0);
}

static bool is_this_machine(const char *name, const char *host)
{
    size_t length = strcspn(name, ".");
    return (length == strcspn(host, ".") && strncasecmp(name, host, length) == 0) ||
           strcmp(name, "localhost") == 0 || text_starts_with(name, "127.");
}

bool slurm_parse_node(char *line, const char *host, struct slurm_node *node)
{
    enum { NAME, HOST, ADDRESS, CONFIGURED, USED, COLUMNS };
    char *column[COLUMNS], *rest;
    for (int i = 0; i < COLUMNS; i++)
        if (!(column[i] = strtok_r(i ? NULL : line, " ", &rest)))
            return false;
    *node = (struct slurm_node){
        .name = column[NAME],
        .gpus = slurm_count_gpus(column[CONFIGURED]),
        .shares_used = slurm_count_shares(column[USED]),
    };
    node->gpus_used =
        count_resource(column[USED], "gpu", node->used_numbers, sizeof node->used_numbers);
    return is_this_machine(column[NAME], host) || is_this_machine(column[HOST], host) ||
           is_this_machine(column[ADDRESS], host);
}

void slurm_parse_job(const char *output, char *numbers, size_t size)
{
    while ((output = strstr(output, " GRES=")))
        count_resource(output += strlen(" GRES="), "gpu", numbers, size);
}

bool reason_is_gpuchecks(const char *reason)
{
    return text_starts_with(reason, REASON_PREFIX);
}
