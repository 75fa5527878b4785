/* The matrices on which cuSOLVER alone differs from LAPACK. */
#include "../harness/twist.h"
#include "groups.h"
#include "sweep.h"

#define WAYS "fortran,rows,host,device"
#define MOST_ROUTINES \
    "getrf,getrs,gesv,getri,potrf,potrs,posv,potri,geqrf,ormqr,gels,syev,syevd,syevr,sygvd,gesdd"

static void in_three_shapes(struct sweep plan)
{
    int n = choices.size ? choices.size : 40, part = 3 * n / 5;
    const int shapes[][2] = {{n, n}, {n, part}, {part, n}};
    plan.trial.padding = 1;
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        plan.trial.m = shapes[i][0];
        plan.trial.n = shapes[i][1];
        sweep(plan);
    }
}

void run_not_finite(void)
{
    for (enum twist twist = WITH_NAN; twist <= WITH_INFINITY; twist++) {
        struct trial refused = {.twist = twist, .status = GPULAPACK_NOT_FINITE};
        in_three_shapes((struct sweep){refused, NULL, "host,device", true});
        /* On such input the host's own gesvd may never return, and its geev reads what it has not
         * set. */
        in_three_shapes((struct sweep){refused, MOST_ROUTINES ",orgqr", "fortran,columns", true});
    }
}

void run_scales(void)
{
    /* orgqr's reflectors have no scale. */
    for (enum twist twist = TINY; twist <= HUGE; twist++)
        in_three_shapes((struct sweep){
            {.twist = twist, .declined = true}, MOST_ROUTINES ",gesvd,geev", WAYS, true});
    in_three_shapes((struct sweep){
        {.twist = TINY_COLUMN, .declined = true}, "getrf,gesv,getrs,getri,geqrf", WAYS, true});
    /* It needs balancing. */
    in_three_shapes(
        (struct sweep){{.twist = GRADED, .declined = true}, "geev", "fortran,rows", true});
}

void run_ranks(void)
{
    for (enum twist twist = HALF_RANK; twist <= GRADED; twist++) {
        in_three_shapes(
            (struct sweep){{.twist = twist}, "syevd,syevr,sygvd,gesvd,gesdd", WAYS, true});
        in_three_shapes((struct sweep){{.twist = twist}, "geqrf,geev", "host,device", true});
    }
    in_three_shapes((struct sweep){{.twist = WEAK_ENDS}, "syev,gesdd", "fortran,device", false});
}

void run_singular(void)
{
    struct trial failing = {
        .twist = SINGULAR, .status = GPULAPACK_NUMERICAL, .info = FAILING_COLUMN};
    in_three_shapes((struct sweep){failing, "getrf,gesv,getri,potrf,posv,potri,gels", WAYS, false});
    failing.twist = INDEFINITE;
    in_three_shapes((struct sweep){failing, "potrf,posv", WAYS, false});
    failing.m = failing.n = 40;
    failing.info += failing.n;
    sweep((struct sweep){failing, "sygv,sygvd", WAYS, false});
}
