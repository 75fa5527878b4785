#pragma once

#include "util/base.h"

#include <stdbool.h>
#include <sys/types.h>

/* Runs a program from PATH, with no shell, and returns its malloc'ed output. Returns NULL if it
 * fails, or is killed for taking longer than `timeout_s`. */
char *command_output(const char *const argv[], double timeout_s, struct error *error);

/* Starts one, and returns its pid or -1. `streams` are its standard input, output and error, where
 * -1 is /dev/null. A process group of its own is out of Ctrl-C's reach. */
pid_t command_start(const char *const argv[], const int streams[3], bool own_group,
                    struct error *error);
