/* crowd FIRST LAST: eight threads each solve a system of order FIRST, and then one of order LAST is
 * solved. */
#include "names.h"

#include <pthread.h>
#include <stdlib.h>

static void *solve_order(void *text)
{
    solve((int)strtol(text, NULL, 10));
    return NULL;
}

int main(int argc, char **argv)
{
    enum { THREADS = 8 };
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        if (argc != 3 || pthread_create(&threads[i], NULL, solve_order, argv[1]) != 0)
            abort();
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    solve_order(argv[2]);
    return 0;
}
