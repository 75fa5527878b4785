#include "cholesky.h"
#include "routines.h"

#include <math.h>
#include <string.h>

static void expect_rising(struct matrix values)
{
    for (int i = 1; i < values.rows; i++)
        if (!expect(creal(get(&values, i - 1, 0)) <= creal(get(&values, i, 0)), "value %d falls",
                    i + 1))
            return;
}

static void expect_eigenpairs(struct matrix a, struct matrix values, struct matrix vectors)
{
    vectors.uplo = 0;
    struct vector x = random_vector(vectors.columns);
    expect_close("A Z - Z W", times(a, times(vectors, x)),
                 times(vectors, diagonal_times(values, x)), norm(a));
    expect_orthonormal("Z' Z - I", vectors, false);
    expect_rising(values);
}

/* With vectors, since that call is checked by its residual. */
static struct vector all_values(struct matrix a)
{
    struct matrix values = blank_list(REALS, trial.n);
    prepare("syevd", "oonMVWRI", 'V', a.uplo, trial.n, copy_of(a), values);
    return column_of(values, 0);
}

/* And syevd. */
void check_syev(void)
{
    char job = trial.options[0];
    struct matrix a = random_hermitian(trial.options[1], false), z = copy_of(a),
                  w = blank_list(REALS, trial.n);
    if (!call(trial.routine, strcmp(trial.routine, "syev") == 0 ? "oonMVWr" : "oonMVWRI", job,
              a.uplo, trial.n, z, w))
        return;
    if (job == 'V') {
        expect_eigenpairs(a, w, z);
    } else {
        expect_close("the values", column_of(w, 0), all_values(a), norm(a));
        expect_other_triangle_untouched(z);
    }
}

/* The range E is a V with no eigenvalue in it. */
void check_syevr(void)
{
    char job = trial.options[0], range = trial.options[1];
    int n = trial.n, first = range == 'I' ? n / 3 : 0, count = range == 'I' ? (n + 2) / 3 : n;
    struct matrix a = random_hermitian(trial.options[2], false), spent = copy_of(a);
    struct matrix w = blank_list(REALS, n), z = blank_matrix(n, count),
                  found = blank_list(INTEGERS, 1);
    struct vector all = trial.status == GPULAPACK_SUCCESS ? all_values(a) : zero_vector(0);
    double reach = all.size ? fmax(cabs(all.at[0]), cabs(all.at[n - 1])) : 0;
    reach = reach > 0 ? reach : 1;
    double lower = (range == 'E' ? 2 : -0.37) * reach, upper = (range == 'E' ? 3 : 0.81) * reach;
    if (!call("syevr", "ooonMxxnntfVMzWRI", job, range == 'E' ? 'V' : range, a.uplo, n, spent,
              lower, upper, first + 1, first + count, found, w, z))
        return;
    for (int i = 0; (range == 'V' || range == 'E') && i < all.size; i++) {
        first += creal(all.at[i]) <= lower;
        count -= creal(all.at[i]) <= lower || creal(all.at[i]) > upper;
    }
    if (!expect((int)creal(get(&found, 0, 0)) == count, "it found %g values, not %d",
                creal(get(&found, 0, 0)), count))
        return;
    w = leading(w, count, 1);
    expect_close("the values", column_of(w, 0), (struct vector){all.at + first, count}, norm(a));
    expect_other_triangle_untouched(spent);
    if (job == 'V')
        expect_eigenpairs(a, w, leading(z, n, count));
    else
        expect_untouched("z", z);
}

static void expect_generalised_pairs(int type, struct matrix a, struct matrix b, struct matrix w,
                                     struct matrix z)
{
    z.uplo = 0;
    struct vector x = random_vector(trial.n), zx = times(z, x),
                  zwx = times(z, diagonal_times(w, x));
    double size = norm(a) * (norm(z) / trial.n) * (type == 1 ? sqrt(trial.n) : norm(b));
    if (type == 1)
        expect_close("A Z - B Z W", times(a, zx), times(b, zwx), size);
    else
        expect_close("A B Z - Z W", type == 2 ? times(a, times(b, zx)) : times(b, times(a, zx)),
                     zwx, size);
    if (type == 3)
        expect_close("Z Z' - B", times(z, adjoint_times(z, x)), times(b, x), norm(b));
    else
        expect_close("Z' B Z - I", adjoint_times(z, times(b, zx)), x, length(x));
    expect_rising(w);
}

/* And sygv. */
void check_sygvd(void)
{
    int n = trial.n, type = trial.options[0] - '0';
    char job = trial.options[1], uplo = trial.options[2];
    struct matrix a = random_hermitian(uplo, false), z = copy_of(a), w = blank_list(REALS, n);
    /* b must be definite, and the eigenvalues in range, whatever the twist makes of a. */
    enum twist twist = trial.twist;
    trial.twist = PLAIN;
    struct matrix b = random_hermitian(uplo, true), factor = copy_of(b), others = copy_of(w);
    trial.twist = twist;
    if (!call(trial.routine, strcmp(trial.routine, "sygv") == 0 ? "noonMMVWr" : "noonMMVWRI", type,
              job, uplo, n, z, factor, w))
        return;
    expect_cholesky_factor(b, factor);
    if (job == 'V') {
        expect_generalised_pairs(type, a, b, w, z);
    } else if (prepare("sygvd", "noonMMVWRI", type, 'V', uplo, n, a, b, others)) {
        expect_close("the values", column_of(w, 0), column_of(others, 0), norm(others));
        expect_other_triangle_untouched(z);
    }
}
