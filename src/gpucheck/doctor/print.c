#include "doctor/print.h"

#include "doctor/releases.h"
#include "report/style.h"
#include "util/text.h"

enum { VERDICT_WIDTH = 12, CHECK_WIDTH = 15, INDENT = VERDICT_WIDTH + CHECK_WIDTH + 2 };

void diagnosis_print_text(FILE *out, const struct diagnosis *diagnosis, bool colour)
{
    int findings = 0;
    for (int i = 0; i < diagnosis->count; i++) {
        const struct remark *remark = &diagnosis->remarks[i];
        findings += remark->verdict > VERDICT_PASS;
        print_verdict(out, remark->verdict, VERDICT_WIDTH, colour);
        fprintf(out, " %-*s ", CHECK_WIDTH, remark->check);
        print_wrapped(out, INDENT, INDENT, remark->summary);
        if (remark->remedy)
            print_wrapped(out, fprintf(out, "%*sRemedy: ", INDENT, ""), INDENT + 2, remark->remedy);
        if (remark->command) /* on one line, to be copied */
            fprintf(out, "%*s$ %s\n", INDENT + 2, "", remark->command);
    }
    fputs("\nVerdict: ", out);
    print_verdict(out, diagnosis->verdict, 0, colour);
    if (findings > 0)
        fprintf(out, ", with %d finding%s", findings, plural(findings));
    fputc('\n', out);
}

static json_t *text_or_null(const char *text)
{
    return text ? json_clean_text(text) : json_null();
}

static void list_code(json_t *list, const struct fatbin *fatbin, bool relocatable)
{
    for (int i = 0; i < fatbin->count; i++)
        for (int j = 0; j < fatbin->units[i].count; j++) {
            const struct fatbin_entry *entry = &fatbin->units[i].entries[j];
            json_array_append_new(
                list,
                json_pack("{sisssssosbsb}", "unit", i, "kind", entry->ptx_release ? "ptx" : "cubin",
                          "arch", gpu_arch_name(entry->arch).text, "ptx_cuda",
                          entry->ptx_release
                              ? json_sprintf("%d.%d", MAJOR_MINOR(entry->ptx_release))
                              : json_null(),
                          "kernels", fatbin->units[i].has_kernels, "relocatable", relocatable));
        }
}

static json_t *describe_binary(const struct library_facts *libraries)
{
    if (!libraries->loader.program)
        return json_null();
    const struct library *binary = libraries->all;
    json_t *loaded = json_array(), *code = json_array();
    for (int i = 1; i < libraries->count; i++) {
        const struct loaded *library = libraries->all[i].loaded;
        json_array_append_new(loaded, json_pack("{sososs?}", "name", text_or_null(library->name),
                                                "path", text_or_null(library->path), "through",
                                                library->path ? route_name(library->route) : NULL));
    }
    list_code(code, &binary->code, false);
    list_code(code, &binary->relocatable, true);
    return json_pack("{sosososo}", "path", text_or_null(binary->loaded->path), "static_runtime",
                     binary->static_runtime ? json_integer(binary->static_runtime) : json_null(),
                     "libraries", loaded, "gpu_code", code);
}

void diagnosis_print_json(FILE *out, const struct diagnosis *diagnosis,
                          const struct library_facts *libraries)
{
    json_t *results = json_array();
    for (int i = 0; i < diagnosis->count; i++) {
        const struct remark *remark = &diagnosis->remarks[i];
        json_array_append_new(results,
                              json_pack("{ssssssss?ss?}", "check", remark->check, "verdict",
                                        verdict_name(remark->verdict), "summary", remark->summary,
                                        "remedy", remark->remedy, "command", remark->command));
    }
    json_t *report =
        json_pack("{sisssoso}", "doctor_format", 1, "verdict", verdict_name(diagnosis->verdict),
                  "results", results, "binary", describe_binary(libraries));
    print_json(out, report, 0);
}
