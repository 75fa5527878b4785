#include "model/call.h"

#include "model/operands.h"

#include <string.h>

static bool is_one_of(char *option, const char *choices)
{
    if (*option >= 'a' && *option <= 'z')
        *option = (char)(*option - 'a' + 'A');
    return *option && strchr(choices, *option);
}

#define REQUIRE(argument, condition) \
    do {                             \
        if (!(condition))            \
            return #argument;        \
    } while (0)
#define REQUIRE_OPTION(option, choices) REQUIRE(option, is_one_of(&call->option, choices))

static const char *prepare_range(struct call *call)
{
    REQUIRE_OPTION(range, "AVI");
    call->found_count = call->n;
    REQUIRE(vu, call->range != 'V' || call->n == 0 || call->upper > call->lower);
    if (call->range == 'I') {
        REQUIRE(il, call->il >= 1 && call->il <= most(1, call->n));
        REQUIRE(iu, call->iu >= least(call->n, call->il) && call->iu <= call->n);
        call->found_count = call->iu - call->il + 1;
    }
    return NULL;
}

static const char *prepare_options(struct call *call)
{
    const char *plain_or_adjoint = is_complex(call->precision) ? "NC" : "NT";
    switch (call->routine) {
    case GETRS:
        REQUIRE_OPTION(trans, "NTC");
        return NULL;
    case ORGQR:
        REQUIRE(n, call->n <= call->m);
        REQUIRE(k, call->k <= call->n);
        return NULL;
    case ORMQR:
        REQUIRE_OPTION(side, "LR");
        REQUIRE_OPTION(trans, plain_or_adjoint);
        REQUIRE(k, call->k <= (call->side == 'L' ? call->m : call->n));
        return NULL;
    case GELS:
        REQUIRE_OPTION(trans, plain_or_adjoint);
        return NULL;
    case SYEV:
    case SYEVD:
    case SYEVR:
    case SYGV:
    case SYGVD:
        REQUIRE(itype, !is_generalised(call->routine) || (call->itype >= 1 && call->itype <= 3));
        REQUIRE_OPTION(jobz, "NV");
        /* fall through */
    case POTRF:
    case POTRS:
    case POSV:
    case POTRI:
        REQUIRE_OPTION(uplo, "UL");
        return call->routine == SYEVR ? prepare_range(call) : NULL;
    case GESVD:
        REQUIRE_OPTION(jobu, "ASON");
        REQUIRE_OPTION(jobvt, call->jobu == 'O' ? "ASN" : "ASON");
        return NULL;
    case GESDD:
        REQUIRE_OPTION(jobz, "ASON");
        call->jobu = call->jobvt = call->jobz;
        /* The larger factor overwrites a. */
        if (call->jobz == 'O')
            *(call->m >= call->n ? &call->jobvt : &call->jobu) = 'S';
        return NULL;
    case GEEV:
        REQUIRE_OPTION(jobvl, "NV");
        REQUIRE_OPTION(jobvr, "NV");
        return NULL;
    default:
        return NULL;
    }
}

const char *call_prepare(struct call *call)
{
    REQUIRE(n, call->n >= 0);
    REQUIRE(m, call->m >= 0);
    REQUIRE(k, call->k >= 0);
    REQUIRE(nrhs, call->nrhs >= 0);
    const char *bad = prepare_options(call);
    if (bad)
        return bad;
    struct operands operands = operands_of(call);
    for (const struct operand *operand = operands.all; operand < operands.all + operands.count;
         operand++)
        if (operand->ld_name &&
            operand->array->ld < most(1, call->row_major ? operand->columns : operand->rows))
            return operand->ld_name;
    return NULL;
}
