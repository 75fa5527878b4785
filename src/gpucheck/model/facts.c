#include "model/facts.h"

#include "util/text.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct fact_info fact_table[FACT_TOTAL] = {
#define FACT(id, name, scope, kind, meaning) {name, SCOPE_##scope, KIND_##kind, NULL, meaning},
#define LIST(id, name, scope, columns, meaning) {name, SCOPE_##scope, KIND_LIST, columns, meaning},
#include "model/facts.def"
};

#define LARGEST_EXACT 9007199254740992.0 /* 2^53 */

static const struct {
    double lowest, highest;
} possible[] = {
    [KIND_CODE] = {0, INT_MAX},
    [KIND_COUNT] = {0, LARGEST_EXACT},
    [KIND_BYTES] = {0, LARGEST_EXACT},
    [KIND_SECONDS] = {0, 1e10},
    [KIND_PERCENT] = {0, 100},
    [KIND_CELSIUS] = {1, 150}, /* absent sensors read 0 */
    [KIND_THRESHOLD] = {50, 150},
    [KIND_WATTS] = {1, 10000},
    [KIND_MHZ] = {1, 50000},
    [KIND_GENERATION] = {1, 8},
    [KIND_LANES] = {1, 32},
    [KIND_GBS] = {0, 1e9},
    [KIND_TFLOPS] = {0, 1e9},
};

int fact_find(enum fact_scope scope, const char *name)
{
    for (int fact = 0; fact < FACT_TOTAL; fact++)
        if (fact_table[fact].scope == scope && strcmp(fact_table[fact].name, name) == 0)
            return fact;
    return -1;
}

bool fact_is_identity(enum fact fact)
{
    return fact >= FACT_INDEX && fact <= FACT_SERIAL;
}

bool fact_is_possible(enum fact fact, double number)
{
    enum fact_kind kind = fact_table[fact].kind;
    return number >= possible[kind].lowest && number <= possible[kind].highest;
}

json_t *json_clean_text(const char *text)
{
    char copy[FACT_MAX_TEXT];
    text_copy(copy, sizeof copy, text);
    return json_string(text_clean(copy));
}

/* A cleaned copy, or NULL if `value` is not of the type: 't', 'b' or 'n'. */
static json_t *copy_scalar(const json_t *value, char type)
{
    if (type == 't')
        return json_is_string(value) ? json_clean_text(json_string_value(value)) : NULL;
    if (type == 'b')
        return json_is_boolean(value) ? json_boolean(json_is_true(value)) : NULL;
    double number = json_number_value(value);
    if (!json_is_number(value))
        return NULL;
    if (number == floor(number) && fabs(number) <= LARGEST_EXACT)
        return json_integer((json_int_t)number);
    return json_real(number);
}

static json_t *copy_row(const json_t *row, const char *columns)
{
    json_t *copy = json_object();
    for (const char *colon; (colon = strchr(columns, ':')); columns = colon + (colon[2] ? 3 : 2)) {
        char name[32];
        snprintf(name, sizeof name, "%.*s", (int)(colon - columns), columns);
        json_t *cell = copy_scalar(json_object_get(row, name), colon[1]);
        if (!cell) {
            json_decref(copy);
            return NULL;
        }
        json_object_set_new(copy, name, cell);
    }
    return copy;
}

static json_t *copy_list(const json_t *list, const char *columns)
{
    if (!json_is_array(list) || json_array_size(list) > FACT_MAX_ROWS)
        return NULL;
    json_t *copy = json_array();
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (json_array_append_new(copy, copy_row(json_array_get(list, i), columns)) < 0) {
            json_decref(copy);
            return NULL;
        }
    }
    return copy;
}

int facts_set(struct facts *facts, enum fact fact, const json_t *value, struct error *error)
{
    const struct fact_info *info = &fact_table[fact];
    json_t *copy;
    if (info->kind == KIND_LIST) {
        if (!(copy = copy_list(value, info->columns)))
            return error_set(error, "\"%s\" must be a list of at most %d rows of {%s}", info->name,
                             FACT_MAX_ROWS, info->columns);
    } else if (info->kind == KIND_TEXT) {
        if (!(copy = copy_scalar(value, 't')))
            return error_set(error, "\"%s\" must be text", info->name);
    } else if (info->kind == KIND_FLAG) {
        if (!(copy = copy_scalar(value, 'b')))
            return error_set(error, "\"%s\" must be true or false", info->name);
    } else {
        if (!json_is_number(value))
            return error_set(error, "\"%s\" must be a number", info->name);
        double number = json_number_value(value);
        if (!fact_is_possible(fact, number)) {
            char reason[64];
            snprintf(reason, sizeof reason, UNREAD_ERROR ": impossible reading %.10g", number);
            facts_set_unread(facts, fact, reason);
            return 0;
        }
        copy = copy_scalar(value, 'n');
    }
    facts_forget(facts, fact);
    facts->value[fact] = copy;
    return 0;
}

/* For our own values, where a wrong type is a bug that must not pass as a reading. */
static void set_own(struct facts *facts, enum fact fact, json_t *value)
{
    struct error error;
    if (facts_set(facts, fact, value, &error) < 0)
        facts_set_unread(facts, fact, UNREAD_ERROR ": not a valid value");
    json_decref(value);
}

void facts_set_number(struct facts *facts, enum fact fact, double number)
{
    set_own(facts, fact, json_real(number));
}

void facts_set_flag(struct facts *facts, enum fact fact, bool flag)
{
    struct error error;
    facts_set(facts, fact, json_boolean(flag), &error);
}

void facts_set_text(struct facts *facts, enum fact fact, const char *format, ...)
{
    char text[FACT_MAX_TEXT];
    FORMAT_INTO(text, format);
    set_own(facts, fact, json_clean_text(text));
}

void facts_add_row(struct facts *facts, enum fact fact, json_t *row)
{
    json_t *list = facts->value[fact] ? json_incref(facts->value[fact]) : json_array();
    json_array_append_new(list, row);
    set_own(facts, fact, list);
}

void facts_set_unread(struct facts *facts, enum fact fact, const char *reason)
{
    char copy[FACT_MAX_TEXT];
    text_copy(copy, sizeof copy, reason);
    facts_forget(facts, fact);
    facts->unread[fact] = xstrdup(text_clean(copy));
}

void facts_forget(struct facts *facts, enum fact fact)
{
    json_decref(facts->value[fact]);
    free(facts->unread[fact]);
    facts->value[fact] = NULL;
    facts->unread[fact] = NULL;
}

void facts_clear(struct facts *facts)
{
    for (enum fact fact = 0; fact < FACT_TOTAL; fact++)
        facts_forget(facts, fact);
}

enum fact_state facts_state(const struct facts *facts, enum fact fact)
{
    const char *reason = facts->unread[fact];
    if (!reason)
        return facts->value[fact] ? STATE_KNOWN : STATE_ABSENT;
    if (text_starts_with(reason, UNREAD_UNSUPPORTED))
        return STATE_UNSUPPORTED;
    return text_starts_with(reason, UNREAD_NO_PERMISSION) ? STATE_NO_PERMISSION : STATE_ERROR;
}

bool facts_known(const struct facts *facts, enum fact fact)
{
    return facts->value[fact] != NULL;
}

double facts_number(const struct facts *facts, enum fact fact)
{
    return facts->value[fact] ? json_number_value(facts->value[fact]) : (double)NAN;
}

int facts_code(const struct facts *facts, enum fact fact, int fallback)
{
    return facts->value[fact] ? (int)facts_number(facts, fact) : fallback;
}

bool facts_flag(const struct facts *facts, enum fact fact)
{
    return json_is_true(facts->value[fact]);
}

const char *facts_text(const struct facts *facts, enum fact fact)
{
    const char *text = json_string_value(facts->value[fact]);
    return text ? text : "";
}

bool facts_text_is(const struct facts *facts, enum fact fact, const char *text)
{
    return strcmp(facts_text(facts, fact), text) == 0;
}

int facts_rows(const struct facts *facts, enum fact fact)
{
    return (int)json_array_size(facts->value[fact]);
}

const json_t *facts_row(const struct facts *facts, enum fact fact, int index)
{
    return json_array_get(facts->value[fact], (size_t)index);
}

const json_t *facts_find_row(const struct facts *facts, enum fact fact, const char *column,
                             const char *text)
{
    for (int i = 0; i < facts_rows(facts, fact); i++)
        if (strcmp(row_text(facts_row(facts, fact, i), column), text) == 0)
            return facts_row(facts, fact, i);
    return NULL;
}

double row_number(const json_t *row, const char *column)
{
    return json_number_value(json_object_get(row, column));
}

bool row_flag(const json_t *row, const char *column)
{
    return json_is_true(json_object_get(row, column));
}

const char *row_text(const json_t *row, const char *column)
{
    const char *text = json_string_value(json_object_get(row, column));
    return text ? text : "";
}
