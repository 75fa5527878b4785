#include "doctor/diagnosis.h"

#include "util/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define SET_FORMATTED(field, format)                         \
    do {                                                     \
        va_list arguments;                                   \
        va_start(arguments, format);                         \
        (field) = text_clean(vformatted(format, arguments)); \
        va_end(arguments);                                   \
    } while (0)

static struct remark *latest(struct diagnosis *diagnosis)
{
    return &diagnosis->remarks[diagnosis->count - 1];
}

void remark(struct diagnosis *diagnosis, const char *check, enum verdict verdict,
            const char *format, ...)
{
    APPENDED(diagnosis->remarks, diagnosis->count) =
        (struct remark){.check = check, .verdict = verdict};
    SET_FORMATTED(latest(diagnosis)->summary, format);
    if (verdict > diagnosis->verdict)
        diagnosis->verdict = verdict;
}

void advise(struct diagnosis *diagnosis, const char *format, ...)
{
    SET_FORMATTED(latest(diagnosis)->remedy, format);
}

void prescribe(struct diagnosis *diagnosis, const char *format, ...)
{
    SET_FORMATTED(latest(diagnosis)->command, format);
}

void prescribe_removal(struct diagnosis *diagnosis, const char *variable, const char *entry)
{
    prescribe(diagnosis, "export %s=$(tr : '\\n' <<<\"$%s\" | grep -vxFe %s | paste -sd :)",
              variable, variable, quoted(entry).text);
}

void diagnosis_clear(struct diagnosis *diagnosis)
{
    for (int i = 0; i < diagnosis->count; i++) {
        free(diagnosis->remarks[i].summary);
        free(diagnosis->remarks[i].remedy);
        free(diagnosis->remarks[i].command);
    }
    free(diagnosis->remarks);
}

struct shell_word quoted(const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-./,:=@";
    struct shell_word word;
    if (text[0] && !text[strspn(text, plain)]) {
        text_copy(word.text, PATH_MAX, text);
        return word;
    }
    char *end = stpcpy(word.text, "$'");
    for (size_t i = 0; text[i] && i < PATH_MAX - 1; i++) {
        unsigned char c = (unsigned char)text[i];
        if (c < ' ' || c > '~' || strchr("'\\!", c))
            end += sprintf(end, "\\%03o", c);
        else
            *end++ = text[i];
    }
    stpcpy(end, "'");
    return word;
}
