/* One large dsyev with vectors; or, with -DHOST, a LAPACK whose dsyev does nothing. */

void dsyev_(const char *job, const char *uplo, const int *n, double *a, const int *lda, double *w,
            double *work, const int *lwork, int *info);

#ifdef HOST
void dsyev_(const char *job, const char *uplo, const int *n, double *a, const int *lda, double *w,
            double *work, const int *lwork, int *info)
{
    (void)job, (void)uplo, (void)n, (void)a, (void)lda, (void)w, (void)lwork;
    *work = *info = 0;
}
#else
int main(void)
{
    enum { N = 1500, ROOM = 3 * N };
    static double a[N * N], w[N], work[ROOM];
    int info;
    dsyev_("V", "L", &(int){N}, a, &(int){N}, w, work, &(int){ROOM}, &info);
    return info;
}
#endif
