/* Takes each argument as a step: a number solves a system of that order, NAME.so is loaded
 * privately, as Python does, to do the solving from then on, "fork" leaves the rest to a child, and
 * anything else is a folder to change to. */
#include "names.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#pragma weak solve

int main(int argc, char **argv)
{
    void (*solver)(int) = solve;
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int i = 1; i < argc; i++) {
        int order = (int)strtol(argv[i], NULL, 10);
        if (order > 0 && solver) {
            solver(order);
        } else if (strstr(argv[i], ".so")) {
            void *module = dlopen(argv[i], RTLD_NOW);
            if (!module)
                return puts(dlerror()), 1;
            *(void **)&solver = dlsym(module, "solve");
        } else if (strcmp(argv[i], "fork") == 0) {
            int status = 1;
            if (fork() != 0)
                return wait(&status) < 0 || status != 0;
        } else if (chdir(argv[i]) != 0) {
            return perror(argv[i]), 1;
        }
    }
    return 0;
}
