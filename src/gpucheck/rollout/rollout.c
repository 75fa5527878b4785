#include "rollout/rollout.h"

#include "util/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Where the node is, or would go. */
static int place_of(const struct rollout *rollout, const char *name)
{
    int low = 0, high = rollout->count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (strverscmp(rollout->targets[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct target *rollout_find(const struct rollout *rollout, const char *name)
{
    int place = place_of(rollout, name);
    return place < rollout->count && strcmp(rollout->targets[place].name, name) == 0
               ? &rollout->targets[place]
               : NULL;
}

struct target *rollout_add(struct rollout *rollout, const char *name)
{
    struct target *target = rollout_find(rollout, name);
    if (target)
        return target;
    int place = place_of(rollout, name);
    rollout->targets = xrealloc(rollout->targets, (size_t)rollout->count + 1, sizeof *target);
    target = &rollout->targets[place];
    memmove(target + 1, target, (size_t)(rollout->count++ - place) * sizeof *target);
    *target = (struct target){.state = ROSTER_PENDING};
    text_copy(target->name, sizeof target->name, name);
    return target;
}

struct evidence rollout_weigh(const struct rollout *rollout, const struct target *target)
{
    return evidence_weigh(rollout->folder, target->name, target->gpus, &rollout->plan,
                          rollout->config);
}

void rollout_say(const struct rollout *rollout, const char *format, ...)
{
    /* Of any length, since a list of nodes that is cut short names other nodes. */
    va_list arguments;
    va_start(arguments, format);
    char *line = vformatted(format, arguments);
    va_end(arguments);
    rollout->say(text_clean(line));
    free(line);
}

void rollout_say_outcome(const struct rollout *rollout, const struct target *target)
{
    rollout_say(rollout, "%s %s: %s", target->name, roster_state_name(target->state),
                target->detail);
}

void target_set_outcome(struct target *target, enum roster_state state, const char *format, ...)
{
    FORMAT_INTO(target->detail, format);
    target->state = state;
}

void target_set_unavailable(struct target *target, const struct node_row *row)
{
    target_set_outcome(target, row->condition == NODE_DOWN ? ROSTER_DOWN : ROSTER_DRAINED,
                       "%s (%s)", row->reason, row->state);
}
