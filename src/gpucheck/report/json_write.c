#include "report/format.h"
#include "report/style.h"

#include <stdlib.h>

static json_t *text_or_null(const char *text)
{
    return text && text[0] ? json_string(text) : json_null();
}

/* Adds the identity, "facts" and "unread" to `object`. */
static json_t *with_facts(json_t *object, const struct facts *facts, enum fact_scope scope)
{
    json_t *known = json_object(), *unread = json_object();
    for (enum fact fact = 0; fact < FACT_TOTAL; fact++) {
        const char *name = fact_table[fact].name;
        if (fact_table[fact].scope != scope)
            continue;
        if (fact_is_identity(fact))
            json_object_set(object, name, facts->value[fact] ? facts->value[fact] : json_null());
        else if (facts->value[fact])
            json_object_set(known, name, facts->value[fact]);
        if (facts->unread[fact])
            json_object_set_new(unread, name, json_string(facts->unread[fact]));
    }
    json_object_set_new(object, "facts", known);
    json_object_set_new(object, "unread", unread);
    return object;
}

static json_t *result_json(const struct report *report, const struct result *result)
{
    bool of_gpu = result->gpu != THE_NODE;
    return json_pack(
        "{sssososssssoso}", "check", result->check, "gpu",
        text_or_null(of_gpu ? facts_text(&report->gpus[result->gpu], FACT_UUID) : NULL), "index",
        of_gpu ? json_integer(report_gpu_index(report, result->gpu)) : json_null(), "verdict",
        verdict_name(result->verdict), "summary", result->summary, "remedy",
        text_or_null(remedy_name(result->remedy)), "advice", text_or_null(result->advice));
}

/* 15 digits print 99.8 as that, and 17 do not; but a figure must read back as it was judged. */
static bool needs_17_digits(json_t *value)
{
    if (json_is_real(value)) {
        char text[32];
        snprintf(text, sizeof text, "%.15g", json_real_value(value));
        return strtod(text, NULL) != json_real_value(value);
    }
    bool needs = false;
    for (size_t i = 0; i < json_array_size(value); i++)
        needs |= needs_17_digits(json_array_get(value, i));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        needs |= needs_17_digits(json_object_iter_value(at));
    return needs;
}

static void write_json(FILE *out, const struct report *report, bool colour)
{
    (void)colour;
    json_t *checks = json_array(), *gpus = json_array(), *results = json_array();
    for (int i = 0; i < report->check_count; i++)
        json_array_append_new(checks, json_string(report->checks[i]));
    for (int gpu = 0; gpu < report->gpu_count; gpu++)
        json_array_append_new(gpus, with_facts(json_object(), &report->gpus[gpu], SCOPE_GPU));
    for (int i = 0; i < report->result_count; i++)
        json_array_append_new(results, result_json(report, &report->results[i]));

    json_t *root = json_pack("{sissssssssso}", "format", REPORT_FORMAT, "host", report->host,
                             "time", report->time, "level", level_name(report->level), "verdict",
                             verdict_name(report->verdict), "checks", checks);
    with_facts(root, &report->node, SCOPE_NODE);
    json_object_set_new(root, "gpus", gpus);
    json_object_set_new(root, "results", results);
    print_json(out, root, JSON_REAL_PRECISION(needs_17_digits(root) ? 17U : 15U));
}

const struct format format_json = {"json", write_json};
