#include "report/format.h"

#include "util/text.h"

#include <strings.h>

static const struct format *const all_formats[] = {&format_text, &format_json, &format_prometheus,
                                                   &format_junit};

const struct format *format_find(const char *name, struct error *error)
{
    char names[128] = "";
    for (int i = 0; i < COUNT_OF(all_formats); i++) {
        if (strcasecmp(all_formats[i]->name, name) == 0)
            return all_formats[i];
        text_join(names, sizeof names, ", ", "%s", all_formats[i]->name);
    }
    error_set(error, "there is no format \"%.64s\"; choose from %s", name, names);
    return NULL;
}
