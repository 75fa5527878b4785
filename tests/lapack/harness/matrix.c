#include "matrix.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* A NaN as a float, and doubled as a double, that no arithmetic makes by itself. */
#define POISON 0x7ffda5a5U

static _Thread_local uint64_t random_state;

static size_t element_size(enum element element)
{
    if (element == INTEGERS)
        return trial.way == FORTRAN_64 ? sizeof(int64_t) : sizeof(int32_t);
    return (is_single() ? sizeof(float) : sizeof(double)) *
           (element == SCALARS && is_complex() ? 2 : 1);
}

static struct matrix blank(enum element element, int rows, int columns, bool by_rows, int padding)
{
    struct matrix a = {.rows = rows,
                       .columns = columns,
                       .element = element,
                       .by_rows = by_rows,
                       .ld = most(1, by_rows ? columns : rows) + padding};
    a.bytes = (size_t)a.ld * (size_t)most(1, by_rows ? rows : columns) * element_size(element);
    uint32_t *words = a.data = trial_allocate(a.bytes);
    for (size_t i = 0; i < a.bytes / sizeof *words; i++)
        words[i] = POISON;
    return a;
}

struct matrix blank_matrix(int rows, int columns)
{
    return blank(SCALARS, rows, columns, trial.way == ROWS || trial.way == ROWS_WORK,
                 trial.padding);
}

struct matrix blank_list(enum element element, int count)
{
    return blank(element, count, 1, false, 2);
}

struct matrix copy_of(struct matrix a)
{
    a.data = memcpy(trial_allocate(a.bytes), a.data, a.bytes);
    return a;
}

struct matrix leading(struct matrix a, int rows, int columns)
{
    a.rows = rows;
    a.columns = columns;
    return a;
}

static void *address_of(const struct matrix *a, int i, int j)
{
    size_t index =
        a->by_rows ? (size_t)i * (size_t)a->ld + (size_t)j : (size_t)j * (size_t)a->ld + (size_t)i;
    return (char *)a->data + index * element_size(a->element);
}

double complex get(const struct matrix *a, int i, int j)
{
    void *at = address_of(a, i, j);
    if (a->element == INTEGERS)
        return trial.way == FORTRAN_64 ? (double)*(int64_t *)at : *(int32_t *)at;
    if (a->element == SCALARS && is_complex())
        return is_single() ? (double complex) * (float complex *)at : *(double complex *)at;
    return is_single() ? (double)*(float *)at : *(double *)at;
}

void set(const struct matrix *a, int i, int j, double complex value)
{
    const double parts[] = {creal(value), cimag(value)};
    void *at = address_of(a, i, j);
    if (a->element == INTEGERS) {
        memcpy(at, &(int64_t){(int64_t)parts[0]}, element_size(INTEGERS));
        return;
    }
    for (int part = 0; part <= (a->element == SCALARS && is_complex()); part++)
        if (is_single())
            ((float *)at)[part] = (float)parts[part];
        else
            ((double *)at)[part] = parts[part];
}

/* SplitMix64's last step. */
static double hashed(uint64_t key)
{
    key *= 0x9e3779b97f4a7c15U;
    key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9U;
    key = (key ^ key >> 27) * 0x94d049bb133111ebU;
    double uniform = (double)(int64_t)(key ^ key >> 31) * 0x1p-63;
    return 0.75 * uniform + copysign(0.25, uniform);
}

static double complex number_for(uint64_t key)
{
    return hashed(2 * key) + (is_complex() ? hashed(2 * key + 1) : 0) * (double complex)I;
}

double complex random_number(void)
{
    return number_for(++random_state);
}

void restart_random_numbers(void)
{
    random_state = 0;
}

static double column_scale(int j, int columns)
{
    switch (trial.twist) {
    case TINY:
        return is_single() ? 1e-34 : 1e-300;
    case HUGE:
        return is_single() ? 1e34 : 1e300;
    case ZERO:
        return 0;
    case GRADED:
        return pow(is_single() ? 1e-7 : 1e-16, (double)j / columns);
    case TINY_COLUMN:
        return j != 1 ? 1 : is_single() ? 1e-22 : 1e-160;
    default:
        return 1;
    }
}

/* Columns repeat after this many. */
static int rank_of(int rows, int columns)
{
    return trial.twist == RANK_ONE    ? 1
           : trial.twist == HALF_RANK ? most(1, least(rows, columns) / 2)
                                      : columns;
}

static double complex entry(uint64_t seed, int i, int j)
{
    double complex value = number_for(seed << 48 | (uint64_t)i << 24 | (uint64_t)j);
    /* The first and last row and column are so small that their squares keep only a few bits. */
    if (trial.twist == WEAK_ENDS && i != j && (least(i, j) == 0 || most(i, j) == trial.n - 1))
        return value * (is_single() ? 1e-22 : 1e-161);
    return trial.twist == ALL_ONES ? 1 : value;
}

struct matrix random_matrix(int rows, int columns)
{
    struct matrix a = blank_matrix(rows, columns);
    uint64_t seed = ++random_state;
    for (int j = 0; j < columns; j++) {
        double scale = column_scale(j, columns);
        for (int i = 0, source = j % rank_of(rows, columns); i < rows; i++)
            set(&a, i, j, scale * entry(seed, i, source));
    }
    return a;
}

struct matrix random_hermitian(char uplo, bool definite)
{
    int n = trial.n, rank = rank_of(n, n);
    struct matrix a = blank_matrix(n, n);
    a.uplo = uplo;
    uint64_t seed = ++random_state;
    for (int j = 0; j < n; j++) {
        double scale = column_scale(j, n);
        for (int i = uplo == 'U' ? 0 : j; i < (uplo == 'U' ? j + 1 : n); i++) {
            int p = i % rank, q = j % rank;
            double complex value = entry(seed, most(p, q), least(p, q));
            /* The diagonal keeps an imaginary part, which LAPACK ignores. */
            value = p < q ? conj(value) : p == q && i != j ? creal(value) : value;
            /* A random matrix's eigenvalues are under 2 sqrt(n). */
            set(&a, i, j, scale * (value + (definite && i == j ? 4 * sqrt(n) : 0)));
        }
    }
    return a;
}

bool same_bits(struct matrix a, struct matrix b)
{
    return memcmp(a.data, b.data, a.bytes) == 0;
}

static bool is_poison(const void *from, const void *to)
{
    for (const uint32_t *word = from; word < (const uint32_t *)to; word++)
        if (*word != POISON)
            return false;
    return true;
}

/* Whether a column, or a row if a is stored by rows, is untouched from `first` up to `end`. */
static bool line_is_poison(struct matrix a, int line, int first, int end)
{
    a.by_rows = false;
    return is_poison(address_of(&a, first, line), address_of(&a, end, line));
}

void expect_padding_untouched(struct matrix a)
{
    for (int line = 0; line < (a.by_rows ? a.rows : a.columns); line++)
        if (!expect(line_is_poison(a, line, a.by_rows ? a.columns : a.rows, a.ld),
                    "the padding of line %d was written", line))
            return;
}

void expect_other_triangle_untouched(struct matrix a)
{
    bool after = (a.uplo == 'U') != a.by_rows;
    for (int line = 0; line < a.rows; line++)
        if (!expect(line_is_poison(a, line, after ? line + 1 : 0, after ? a.rows : line),
                    "the other triangle was written in line %d", line))
            return;
}

void expect_untouched(const char *name, struct matrix a)
{
    expect(is_poison(a.data, (char *)a.data + a.bytes), "%s was written", name);
}
