#include "report/style.h"

#include "util/base.h"

#include <string.h>

enum { LINE_WIDTH = 110 };

void print_verdict(FILE *out, enum verdict verdict, int width, bool colour)
{
    static const char *const colours[] = {
        [VERDICT_SKIP] = "2",    [VERDICT_PASS] = "32",
        [VERDICT_WARN] = "1;33", [VERDICT_UNDETERMINED] = "1;35",
        [VERDICT_FAIL] = "1;31",
    };
    if (colour)
        fprintf(out, "\033[%sm%-*s\033[0m", colours[verdict], width, verdict_name(verdict));
    else
        fprintf(out, "%-*s", width, verdict_name(verdict));
}

void print_wrapped(FILE *out, int at, int indent, const char *text)
{
    for (bool first = true; *text; first = false) {
        int length = (int)strcspn(text, " ");
        if (!first && at + 1 + length > LINE_WIDTH)
            at = fprintf(out, "\n%*s", indent, "") - 1;
        else if (!first)
            at += fprintf(out, " ");
        at += fprintf(out, "%.*s", length, text);
        text += length;
        text += *text == ' ';
    }
    fputc('\n', out);
}

void remedy_words(char line[REMEDY_SIZE], enum remedy remedy, const char *advice)
{
    const char *separator = remedy == REMEDY_RERUN ? " " : ": ";
    snprintf(line, REMEDY_SIZE, "%s%s%s", remedy_name(remedy), advice ? separator : "",
             advice ? advice : "");
}

void print_remedy(FILE *out, int indent, enum remedy remedy, const char *advice)
{
    char line[REMEDY_SIZE];
    remedy_words(line, remedy, advice);
    print_wrapped(out, fprintf(out, "%*sRemedy: ", indent, ""), indent + 2, line);
}

void print_escaped(FILE *out, const char *text)
{
    static const char *const entities[] = {
        ['"'] = "&quot;", ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;"};
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < COUNT_OF(entities) && entities[*c])
            fputs(entities[*c], out);
        else
            fputc(*c, out);
    }
}

void print_json(FILE *out, json_t *root, size_t flags)
{
    json_dumpf(root, out, JSON_INDENT(2) | flags);
    fputc('\n', out);
    json_decref(root);
}

const char *nagios_state(enum verdict verdict)
{
    static const char *const states[] = {"OK", "WARNING", "CRITICAL", "UNKNOWN"};
    return states[verdict_exit_code(verdict)];
}
