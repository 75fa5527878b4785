#include "fleet/roster.h"

#include "util/text.h"

#include <stdlib.h>
#include <string.h>

static const char *const states[] = {"reported",  "pending",   "down", "drained",
                                     "never-ran", "timed-out", "died"};

const char *roster_state_name(enum roster_state state)
{
    return states[state];
}

/* Returns what is wrong with the line, or NULL. */
static const char *add_line(struct roster *roster, char *line)
{
    char *node = strsep(&line, "\t"), *state = strsep(&line, "\t");
    if (!node[0] || !state)
        return "it must be NODE, STATE and DETAIL, with tabs between";
    int known = 0;
    while (known < COUNT_OF(states) && strcmp(states[known], state) != 0)
        known++;
    if (known == COUNT_OF(states))
        return "there is no such state";
    if (tally_find(&roster->places, node) >= 0)
        return "the node is listed twice";
    tally_add(&roster->places, node, NULL);
    APPENDED(roster->entries, roster->entry_count) = (struct roster_entry){
        text_clean(node), line ? text_clean(line) : "", (enum roster_state)known};
    return NULL;
}

static char *next_line(char **rest)
{
    char *line = strsep(rest, "\n");
    size_t length = strlen(line);
    if (length > 0 && line[length - 1] == '\r')
        line[length - 1] = '\0';
    return line;
}

int roster_parse(struct roster *roster, char *text, size_t size, struct error *error)
{
    *roster = (struct roster){0};
    /* A roster that was cut short may have lost nodes. */
    bool whole = size > 0 && strlen(text) == size && text[size - 1] == '\n';
    if (strcmp(next_line(&text), ROSTER_HEADING) != 0)
        return error_set(error, "the first line must be \"" ROSTER_HEADING "\"");
    int status = 0;
    for (int number = 2; text; number++) {
        char *line = next_line(&text);
        const char *wrong = line[0] ? add_line(roster, line) : NULL;
        if (wrong && status == 0)
            status = error_set(error, "line %d: %s", number, wrong);
    }
    return status == 0 && !whole ? error_set(error, "the roster is truncated") : status;
}

int roster_find_file(const struct roster *roster, const char *file_name)
{
    static const char *const endings[] = {".json", ".burn.json"};
    int place = -1, length = (int)strlen(file_name);
    for (int i = 0; place < 0 && i < COUNT_OF(endings); i++) {
        int stem = length - (int)strlen(endings[i]);
        if (stem <= 0 || strcmp(file_name + stem, endings[i]) != 0)
            continue;
        char *node = formatted("%.*s", stem, file_name);
        place = tally_find(&roster->places, node);
        free(node);
    }
    return place;
}

void roster_clear(struct roster *roster)
{
    free(roster->entries);
    tally_clear(&roster->places);
    *roster = (struct roster){0};
}
