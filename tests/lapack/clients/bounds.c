/* Passes syevr no bounds, since it asks for every eigenvalue. */
#include <stdio.h>

void dsyevr_(const char *, const char *, const char *, const int *, double *, const int *,
             const double *, const double *, const int *, const int *, const double *, int *,
             double *, double *, const int *, int *, double *, const int *, int *, const int *,
             int *, size_t, size_t, size_t);

int main(void)
{
    enum { ROOM = 100 };
    int n = 2, room = ROOM, found, support[4], integers[ROOM], info;
    double a[] = {2, 1, 1, 2}, tolerance = 0, values[2], vectors[4], work[ROOM];
    dsyevr_("V", "A", "L", &n, a, &n, NULL, NULL, NULL, NULL, &tolerance, &found, values, vectors,
            &n, support, work, &room, integers, &room, &info, 1, 1, 1);
    printf("found %d: %g %g\n", found, values[0], values[1]);
    return info;
}
