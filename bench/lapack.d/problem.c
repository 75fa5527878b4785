#include "problem.h"

#include "fill.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A letter for each argument but info. Capitals are options, and arguments_of has the rest. */
static const struct routine {
    const char *real, *complex, *arguments;
    enum matrix a;
    char answer;
} routines[] = {
    {"getrf", "getrf", "nnanp", RANDOM, 'a'},
    {"getrs", "getrs", "Nn1anpxn", NEAR_IDENTITY, 'x'},
    {"gesv", "gesv", "n1anpxn", RANDOM, 'x'},
    {"getri", "getri", "nanpwl", NEAR_IDENTITY, 'a'},
    {"potrf", "potrf", "Lnan", NEAR_IDENTITY, 'a'},
    {"potrs", "potrs", "Ln1anxn", NEAR_IDENTITY, 'x'},
    {"posv", "posv", "Ln1anxn", NEAR_IDENTITY, 'x'},
    {"potri", "potri", "Lnan", NEAR_IDENTITY, 'a'},
    {"geqrf", "geqrf", "nnantwl", RANDOM, 'a'},
    {"orgqr", "ungqr", "nnnantwl", NEAR_IDENTITY, 'a'},
    {"ormqr", "unmqr", "LNnnnantbnwl", NEAR_IDENTITY, 'b'},
    {"gels", "gels", "Nnn1anxnwl", RANDOM, 'x'},
    {"syev", "heev", "VLnanewlr", RANDOM, 'e'},
    {"syevd", "heevd", "VLnanewlrqij", RANDOM, 'e'},
    {"syevr", "heevr", "VALnan00110feunpwlrqij", RANDOM, 'e'},
    {"sygv", "hegv", "1VLnanbnewlr", RANDOM, 'e'},
    {"sygvd", "hegvd", "1VLnanbnewlrqij", RANDOM, 'e'},
    {"gesvd", "gesvd", "AAnnaneunvnwlr", RANDOM, 'e'},
    {"gesdd", "gesdd", "Annaneunvnwlri", RANDOM, 'e'},
    {"geev", "geev", "NVnaneyunvnwlr", RANDOM, 'e'},
};

enum { MOST_ARGUMENTS = 26 };

static bool takes(const struct problem *problem, char letter)
{
    return strchr(problem->routine->arguments, letter);
}

/* Kept from one problem to the next, since first touching a page costs more than filling it. */
static void *memory_for(char letter, size_t bytes)
{
    static struct {
        void *start;
        size_t bytes;
    } blocks['z' + 1];
    __auto_type block = &blocks[(int)letter];
    if (block->bytes < bytes) {
        free(block->start);
        if (!(block->start = malloc(block->bytes = bytes)))
            errx(1, "out of memory");
        touch_pages(block->start, bytes);
    }
    return block->start;
}

struct problem problem_open(const char *name, int n)
{
    struct problem problem = {.name = name, .n = n, .is_complex = strchr("cz", name[0])};
    for (size_t i = 0; name[0] && i < sizeof routines / sizeof *routines; i++)
        if (strcmp(name + 1, problem.is_complex ? routines[i].complex : routines[i].real) == 0)
            problem.routine = &routines[i];
    if (!problem.routine || !strchr("sdcz", name[0]) || n < 1)
        errx(64, "%s at n = %d is no problem that this knows", name, n);
    problem.real_bytes = strchr("sc", name[0]) ? sizeof(float) : sizeof(double);
    problem.scalar_bytes = problem.real_bytes * (problem.is_complex ? 2 : 1);
    size_t column = (size_t)n * problem.scalar_bytes, matrix = (size_t)n * column;
    problem.a = memory_for('a', matrix);
    problem.b = memory_for('b', takes(&problem, 'b') ? matrix : 0);
    problem.u = memory_for('u', takes(&problem, 'u') ? matrix : 0);
    problem.vt = memory_for('v', takes(&problem, 'v') ? matrix : 0);
    problem.vector = memory_for('x', column);
    problem.values = memory_for('e', column);
    problem.pivots = memory_for('p', 2 * (size_t)n * sizeof(int));
    return problem;
}

static double real_at(const struct problem *problem, const void *reals, size_t i)
{
    return problem->real_bytes == sizeof(float) ? (double)((const float *)reals)[i]
                                                : ((const double *)reals)[i];
}

void problem_add_workspace(struct problem *problem, void *function)
{
    if (!takes(problem, 'w'))
        return;
    double work[2] = {0}, rwork = 0;
    int iwork = 0, n = problem->n;
    struct problem query = *problem;
    query.work = work, query.rwork = &rwork, query.iwork = &iwork;
    query.lwork = query.lrwork = query.liwork = -1;
    problem_call(&query, function);
    /* A float may round the size down. Where there is no query, gesdd's need is the greatest. */
    problem->lwork = (int)(1.001 * real_at(problem, work, 0)) + 1;
    problem->lrwork = takes(problem, 'q')   ? (int)(1.001 * real_at(problem, &rwork, 0)) + 1
                      : problem->is_complex ? 5 * n * (n + 2)
                                            : 0;
    problem->liwork = takes(problem, 'j') ? iwork : 8 * n;
    problem->work = memory_for('w', (size_t)problem->lwork * problem->scalar_bytes);
    problem->rwork =
        memory_for('r', takes(problem, 'r') ? (size_t)problem->lrwork * problem->real_bytes : 0);
    problem->iwork = memory_for('i', (size_t)problem->liwork * sizeof(int));
}

void problem_fill(const struct problem *problem)
{
    fill(problem, problem->a, problem->n, problem->routine->a);
    if (takes(problem, 'b'))
        fill(problem, problem->b, problem->n, NEAR_IDENTITY);
    fill(problem, problem->vector, 1, takes(problem, 't') ? TWOS : RANDOM);
    for (int i = 0; i < problem->n; i++)
        problem->pivots[i] = i + 1;
}

/* Returns how many there are. */
static int arguments_of(struct problem *problem, void **arguments)
{
    static int one = 1, found;
    static double zero;
    bool complex = problem->is_complex;
    int count = 0;
    for (const char *letter = problem->routine->arguments; *letter; letter++) {
        void **next = &arguments[count++];
        // clang-format off
        switch (*letter) {
        case '0': *next = &zero; break;
        case '1': *next = &one; break;
        case 'n': *next = &problem->n; break;
        case 'f': *next = &found; break;
        case 'a': *next = problem->a; break;
        case 'b': *next = problem->b; break;
        case 'u': *next = problem->u; break;
        case 'v': *next = problem->vt; break;
        case 'e': *next = problem->values; break;
        case 'p': *next = problem->pivots; break;
        case 't': /* tau */
        case 'x': *next = problem->vector; break;
        case 'y': *next = problem->vector, count -= complex; break;
        case 'w': *next = problem->work; break;
        case 'l': *next = &problem->lwork; break;
        case 'r': *next = problem->rwork, count -= !complex; break;
        case 'q': *next = &problem->lrwork, count -= !complex; break;
        case 'i': *next = problem->iwork; break;
        case 'j': *next = &problem->liwork; break;
        default: *next = (void *)letter;
        }
        // clang-format on
    }
    return count;
}

#define THIRTEEN(each, i)                                                               \
    each(i), each((i) + 1), each((i) + 2), each((i) + 3), each((i) + 4), each((i) + 5), \
        each((i) + 6), each((i) + 7), each((i) + 8), each((i) + 9), each((i) + 10),     \
        each((i) + 11), each((i) + 12)
#define TYPE(i) void *
#define ARGUMENT(i) arguments[i]

void problem_call(struct problem *problem, void *function)
{
    void *arguments[MOST_ARGUMENTS];
    int info = 0, count = arguments_of(problem, arguments);
    arguments[count++] = &info;
    /* The options' lengths come last, and a callee ignores whatever follows them. */
    while (count < MOST_ARGUMENTS)
        arguments[count++] = (void *)1; // NOLINT(performance-no-int-to-ptr)
    void (*call)(THIRTEEN(TYPE, 0), THIRTEEN(TYPE, 13)) = function;
    call(THIRTEEN(ARGUMENT, 0), THIRTEEN(ARGUMENT, 13));
    if (info != 0)
        errx(1, "%s at n = %d gave info = %d", problem->name, problem->n, info);
}

double problem_answer(const struct problem *problem)
{
    char letter = problem->routine->answer;
    size_t column = (size_t)problem->n * problem->scalar_bytes;
    bool reals = letter == 'e' && !takes(problem, 'y');
    const char *matrix = letter == 'a' ? problem->a : problem->b;
    const void *answer = letter == 'e'   ? problem->values
                         : letter == 'x' ? problem->vector
                                         : matrix + (size_t)(problem->n - 1) * column;
    double sum = 0;
    for (size_t i = 0; i < (reals ? (size_t)problem->n : column / problem->real_bytes); i++)
        sum += fabs(real_at(problem, answer, i));
    return sum;
}
