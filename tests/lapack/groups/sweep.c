#include "sweep.h"

#include "../routines/routines.h"

#include <string.h>

static const struct routine {
    const char *name;
    void (*check)(void);
    bool any_shape;
    const char *options[16];
} routines[] = {
    {"getrf", check_getrf, true, {""}},
    {"getrs", check_getrs, false, {"N", "T", "C"}},
    {"gesv", check_gesv, false, {"1", "7"}},
    {"getri", check_getri, false, {""}},
    {"potrf", check_potrf, false, {"L", "U"}},
    {"potrs", check_potrs, false, {"U", "L"}},
    {"posv", check_posv, false, {"U", "L"}},
    {"potri", check_potri, false, {"L", "U"}},
    {"geqrf", check_geqrf, true, {""}},
    {"orgqr", check_orgqr, true, {"A", "H"}},
    {"ormqr", check_ormqr, true, {"LT", "LN", "RN", "RT"}},
    {"gels", check_gels, true, {"N", "T"}},
    {"syev", check_syev, false, {"NU", "NL", "VU", "VL"}},
    {"syevd", check_syev, false, {"VL", "VU", "NU", "NL"}},
    {"syevr",
     check_syevr,
     false,
     {"VIU", "VAL", "VAU", "VIL", "VVL", "VVU", "VEL", "NAU", "NIL", "NVU"}},
    {"sygv", check_sygvd, false, {"1VU", "2NL"}},
    {"sygvd", check_sygvd, false, {"1VL", "1VU", "2VL", "2VU", "3VL", "3VU", "1NU", "2NL", "3NU"}},
    {"gesvd",
     check_gesvd,
     true,
     {"SS", "AA", "AS", "AO", "AN", "SA", "SO", "SN", "OA", "OS", "ON", "NA", "NS", "NO", "NN"}},
    {"gesdd", check_gesdd, true, {"A", "S", "O", "N"}},
    {"geev", check_geev, false, {"NV", "NN", "VN", "VV"}},
};

bool is_listed(const char *name, const char *list)
{
    size_t size = strlen(name);
    for (const char *at = list; at && (at = strstr(at, name)); at += size)
        if ((at == list || at[-1] == ',') && (at[size] == ',' || !at[size]))
            return true;
    return !list;
}

/* The 64-bit way needs a host of its own, so it runs only when asked for. */
static bool takes_way(const struct sweep *plan, enum way way)
{
    return is_listed(way_names[way], choices.ways) &&
           is_listed(way_names[way == FORTRAN_64 ? FORTRAN : way], plan->ways) &&
           (way != FORTRAN_64 || choices.ways) && (way < HOST || !choices.without_gpu);
}

static void sweep_routine(const struct sweep *plan, const struct routine *routine)
{
    bool one = plan->first_option_only || choices.first_option_only;
    for (const char *precision = choices.precisions; *precision; precision++) {
        for (enum way way = 0; way < WAY_TOTAL; way++) {
            for (int i = 0; takes_way(plan, way) && routine->options[i] && (i == 0 || !one); i++) {
                trial = plan->trial;
                trial.routine = routine->name;
                trial.options = routine->options[i];
                trial.precision = *precision;
                trial.way = way;
                restart_random_numbers();
                routine->check();
                trial_end();
            }
        }
    }
}

void sweep(struct sweep plan)
{
    for (const struct routine *routine = routines; routine < routines + COUNT_OF(routines);
         routine++)
        if (is_listed(routine->name, plan.routines) && is_listed(routine->name, choices.routines) &&
            (routine->any_shape || plan.trial.m == plan.trial.n))
            sweep_routine(&plan, routine);
}
