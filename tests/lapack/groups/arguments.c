#include "groups.h"
#include "sweep.h"

#define WITH_OPTIONS \
    "getrs,potrf,potrs,posv,potri,ormqr,gels,syev,syevd,syevr,sygv,sygvd,gesvd,gesdd,geev"
#define WITH_WORK "getri,geqrf,orgqr,ormqr,gels,syev,syevd,syevr,sygv,sygvd,gesvd,gesdd,geev"

static void try(enum twist twist, enum gpulapack_status status, const char *routines,
                const char *ways)
{
    sweep((struct sweep){{.m = 9,
                          .n = 9,
                          .padding = 2,
                          .twist = twist,
                          .status = status,
                          .declined = twist != LOWER_CASE},
                         routines,
                         ways,
                         true});
}

void run_arguments(void)
{
    /* LAPACKE transposes before it has checked all, so rows would overrun in the host itself. */
    const char *by_columns = "fortran,columns,columns-work,host,device";
    try(BAD_OPTION, GPULAPACK_BAD_ARGUMENT, WITH_OPTIONS, by_columns);
    try(NEGATIVE_SIZE, GPULAPACK_BAD_ARGUMENT, NULL, by_columns);
    try(SHORT_LD, GPULAPACK_BAD_ARGUMENT, NULL, NULL);
    try(SHORT_WORK, GPULAPACK_BAD_ARGUMENT, WITH_WORK, "fortran,columns-work");
    try(QUERY, GPULAPACK_SUCCESS, WITH_WORK, "fortran,columns-work,rows-work");
    try(LOWER_CASE, GPULAPACK_SUCCESS, WITH_OPTIONS, "fortran,rows,host");
    /* LAPACK does not look at pivots, but a GPU must not follow one out of its memory. */
    try(BAD_PIVOT, GPULAPACK_SUCCESS, "getrs", "fortran");
    try(BAD_PIVOT, GPULAPACK_BAD_ARGUMENT, "getrs,getri", "host,device");
}

void run_empty(void)
{
    static const int shapes[][2] = {{0, 0}, {5, 0}, {0, 5}};
    for (int i = 0; i < COUNT_OF(shapes); i++)
        sweep((struct sweep){{.m = shapes[i][0], .n = shapes[i][1], .padding = 1, .declined = true},
                             NULL,
                             "fortran,columns,host,device",
                             false});
}
