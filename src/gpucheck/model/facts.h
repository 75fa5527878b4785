/* Facts: what was measured, as plain data. A fact that could not be read is never zero. */
#pragma once

#include "util/base.h"

#include <jansson.h>
#include <stdbool.h>

enum fact {
#define FACT(id, ...) FACT_##id,
#define LIST FACT
#include "model/facts.def"
#undef FACT
#undef LIST
    FACT_TOTAL
};

enum { FACT_MAX_ROWS = 256, FACT_MAX_TEXT = 256 };

/* All ones, which is what a read of a register gives when the device does not answer. */
#define DEAD_COUNTER 4294967295.0

enum fact_scope { SCOPE_NODE, SCOPE_GPU };

/* A kind gives the type, the unit and the values that are physically possible. */
enum fact_kind {
    KIND_TEXT,
    KIND_FLAG,
    KIND_LIST,
    KIND_CODE,
    KIND_COUNT,
    KIND_BYTES,
    KIND_SECONDS,
    KIND_PERCENT,
    KIND_CELSIUS,
    KIND_THRESHOLD,
    KIND_WATTS,
    KIND_MHZ,
    KIND_GENERATION,
    KIND_LANES,
    KIND_GBS,
    KIND_TFLOPS,
};

struct fact_info {
    const char *name;
    enum fact_scope scope;
    enum fact_kind kind;
    const char *columns;
    const char *meaning;
};
extern const struct fact_info fact_table[FACT_TOTAL];

enum fact_state { STATE_ABSENT, STATE_KNOWN, STATE_UNSUPPORTED, STATE_NO_PERMISSION, STATE_ERROR };

/* The reason for an unread fact starts with one of these; ": detail" may follow. */
#define UNREAD_UNSUPPORTED "unsupported"
#define UNREAD_NO_PERMISSION "no permission"
#define UNREAD_ERROR "error"

struct facts {
    json_t *value[FACT_TOTAL];
    char *unread[FACT_TOTAL];
};

/* Returns the fact with this name, or -1. */
int fact_find(enum fact_scope scope, const char *name);
bool fact_is_identity(enum fact fact);
/* For a fact that is a number. */
bool fact_is_possible(enum fact fact, double number);

/* The one way in. Keeps a cleaned copy of `value`, and refuses one of the wrong type. A number that
 * is physically impossible makes the fact unread. */
int facts_set(struct facts *facts, enum fact fact, const json_t *value, struct error *error);
void facts_set_number(struct facts *facts, enum fact fact, double number);
void facts_set_flag(struct facts *facts, enum fact fact, bool flag);
void facts_set_text(struct facts *facts, enum fact fact, const char *format, ...) PRINTF_LIKE(3);
void facts_set_unread(struct facts *facts, enum fact fact, const char *reason);
/* Appends to a list, and takes the reference to `row`. */
void facts_add_row(struct facts *facts, enum fact fact, json_t *row);
void facts_forget(struct facts *facts, enum fact fact);
void facts_clear(struct facts *facts);

enum fact_state facts_state(const struct facts *facts, enum fact fact);
bool facts_known(const struct facts *facts, enum fact fact);
/* Where the fact is not known, these give NaN (so that every comparison is false), false, "" and 0.
 */
double facts_number(const struct facts *facts, enum fact fact);
bool facts_flag(const struct facts *facts, enum fact fact);
const char *facts_text(const struct facts *facts, enum fact fact);
int facts_rows(const struct facts *facts, enum fact fact);
bool facts_text_is(const struct facts *facts, enum fact fact, const char *text);
/* For facts of the kind CODE; `fallback` where it is not known. */
int facts_code(const struct facts *facts, enum fact fact, int fallback);

const json_t *facts_row(const struct facts *facts, enum fact fact, int index);
/* The first row with this text in the column, or NULL. */
const json_t *facts_find_row(const struct facts *facts, enum fact fact, const char *column,
                             const char *text);
double row_number(const json_t *row, const char *column);
bool row_flag(const json_t *row, const char *column);
const char *row_text(const json_t *row, const char *column);

/* A JSON string of outside text, made safe by text_clean. */
json_t *json_clean_text(const char *text);
