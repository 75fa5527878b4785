#include "routines.h"

#include <math.h>

struct spectrum {
    struct vector values;
    struct matrix vectors;
};

static bool solve(bool (*how)(const char *, const char *, ...), const char *jobs, struct matrix a,
                  struct spectrum *spectrum)
{
    int n = trial.n;
    struct matrix w = blank_list(SCALARS, n), wi = blank_list(REALS, n), left = blank_matrix(n, n);
    spectrum->vectors = blank_matrix(n, n);
    if (is_complex()
            ? !how("geev", "oonMVMMWr", jobs[0], jobs[1], n, copy_of(a), w, left, spectrum->vectors)
            : !how("geev", "oonMVVMMW", jobs[0], jobs[1], n, copy_of(a), w, wi, left,
                   spectrum->vectors))
        return false;
    spectrum->values = column_of(w, 0);
    for (int i = 0; !is_complex() && i < n; i++)
        spectrum->values.at[i] += get(&wi, i, 0) * (double complex)I;
    expect_untouched("vl", left);
    return true;
}

/* A real matrix's complex pair of vectors is stored as two columns, of real and imaginary parts. */
static double complex component(const struct spectrum *spectrum, int i, int j)
{
    const struct matrix *v = &spectrum->vectors;
    double side = is_complex() ? 0 : cimag(spectrum->values.at[j]);
    if (side == 0)
        return get(v, i, j);
    int first = side > 0 ? least(j, trial.n - 2) : most(j - 1, 0);
    return get(v, i, first) + copysign(1, side) * get(v, i, first + 1) * (double complex)I;
}

static void expect_right_vectors(struct matrix a, const struct spectrum *spectrum)
{
    int n = trial.n;
    struct vector mixed = zero_vector(n), stretched = zero_vector(n);
    double worst_length = 0, worst_turn = 0;
    for (int j = 0; j < n; j++) {
        double complex weight = random_number();
        double squares = 0, largest = 0, largest_real = 0;
        for (int i = 0; i < n; i++) {
            double complex value = component(spectrum, i, j);
            double square = creal(value * conj(value));
            mixed.at[i] += weight * value;
            stretched.at[i] += weight * value * spectrum->values.at[j];
            squares += square;
            largest = fmax(largest, square);
            largest_real = fmax(largest_real, creal(value) * creal(value));
        }
        worst_length = fmax(worst_length, fabs(squares - 1));
        worst_turn = fmax(worst_turn, largest - largest_real);
    }
    expect_close("A V - V W", times(a, mixed), stretched, norm(a));
    expect_small("|v| - 1", worst_length, 1);
    expect_small("the largest component's imaginary part", worst_turn, 1);
}

/* The order may differ, and an eigenvalue of a random matrix has a condition of up to about n. */
static void expect_among(struct vector values, struct vector others, double size)
{
    double worst = 0;
    for (int i = 0; i < values.size; i++) {
        double nearest = HUGE_VAL;
        for (int j = 0; j < others.size; j++)
            nearest = fmin(nearest, cabs(values.at[i] - others.at[j]));
        worst = fmax(worst, nearest);
    }
    expect_small("the values", worst, size);
}

/* The link interface must then keep the matrix on the host, so it is one that no other case has. */
static void check_left_vectors(void)
{
    struct matrix a = random_matrix(trial.n, trial.n);
    struct spectrum spectrum;
    if (trial.n > 0)
        set(&a, 0, 0, 2);
    trial.status = GPULAPACK_UNSUPPORTED;
    solve(call, trial.options, a, &spectrum);
    if (trial.way < HOST)
        solve(call, "NV", a, &spectrum);
}

void check_geev(void)
{
    if (trial.options[0] == 'V' && trial.status == GPULAPACK_SUCCESS) {
        check_left_vectors();
        return;
    }
    struct matrix a = random_matrix(trial.n, trial.n);
    struct spectrum spectrum, with_vectors;
    if (!solve(call, trial.options, a, &spectrum))
        return;
    double complex excess = 0;
    for (int i = 0; i < trial.n; i++)
        excess += spectrum.values.at[i] - get(&a, i, i);
    expect_small("the sum of the values - the trace", cabs(excess), norm(a));
    if (trial.options[1] == 'V') {
        expect_right_vectors(a, &spectrum);
    } else if (solve(prepare, "NV", a, &with_vectors)) {
        expect_among(spectrum.values, with_vectors.values, norm(a));
        expect_untouched("vr", spectrum.vectors);
    }
}
