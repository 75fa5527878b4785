#include "link/geev.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#define WIDEST_RATIO 16

/* Two matrices with the same hash are taken for one, which costs only time. */
static uint64_t hash_of_diagonal(const struct call *call)
{
    size_t size = scalar_bytes(call->precision);
    uint64_t hash = (uint64_t)call->n;
    for (int64_t i = 0; i < call->n; i++)
        for (size_t byte = 0; byte < size; byte++)
            hash = (hash ^ (unsigned char)element_at(call->a, i, i, size)[byte]) * 0x100000001b3U;
    return hash;
}

bool involves_left_vectors(const struct call *call)
{
    static atomic_bool marks[1 << 16];
    atomic_bool *mark = &marks[(hash_of_diagonal(call) >> 24) % COUNT_OF(marks)];
    if (call->jobvl == 'V')
        *mark = true;
    return *mark;
}

bool needs_balancing(const struct call *call)
{
    int64_t n = call->n, parts = is_complex(call->precision) ? 2 : 1;
    double *rows = calloc(2 * (size_t)n, sizeof *rows);
    if (!rows)
        return true;
    double *columns = rows + n;
    for (int64_t j = 0; j < n; j++) {
        for (int64_t i = 0; i < n; i++) {
            int64_t first = parts * (i + j * call->a.ld);
            double size = fabs(read_real(call->a.data, call->precision, first)) +
                          fabs(read_real(call->a.data, call->precision, first + parts - 1));
            rows[i] += i == j ? 0 : size;
            columns[j] += i == j ? 0 : size;
        }
    }
    bool uneven = false;
    for (int64_t i = 0; i < n; i++)
        uneven |= rows[i] > WIDEST_RATIO * columns[i] || columns[i] > WIDEST_RATIO * rows[i];
    free(rows);
    return uneven;
}
