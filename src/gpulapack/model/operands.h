/* What each routine reads and writes. Nothing else of the caller's memory may be touched. */
#pragma once

#include "model/call.h"

enum part { PART_FULL, PART_UPPER, PART_LOWER };

/* From the first row and column. Empty if either count is 0. */
struct region {
    int64_t rows, columns;
    enum part part;
};

enum element { ELEMENT_SCALAR, ELEMENT_REAL, ELEMENT_INTEGER };

struct operand {
    struct array *array; /* in the call */
    const char *ld_name; /* NULL for a vector */
    struct region read, written;
    enum element element;
    bool hermitian; /* the imaginary parts of its diagonal count as zero */
    bool spoiled;   /* the GPU may touch more of it than LAPACK does, and wants the rest zero */
    int64_t rows, columns;
};

enum { MOST_OPERANDS = 6 };

/* The first is always a. */
struct operands {
    struct operand all[MOST_OPERANDS];
    int count;
};

struct operands operands_of(struct call *call);
size_t element_bytes(const struct call *call, enum element element);

static inline bool is_empty(struct region region)
{
    return region.rows == 0 || region.columns == 0;
}
