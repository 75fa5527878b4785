/* Passes over memory, of which every algorithm is made. */
#pragma once

#include "device/device.h"

/* One run of one algorithm. */
struct sweep {
    struct device *device;
    const struct arena *arena;
    const char *name;
    bool planted;
    double read_gbs, write_gbs; /* the best of the passes that do only that */
    double slowest_gbs;         /* of the passes that stream; 0 if none does */
};

/* Runs a pass over all of the arena. False after an error, or once so much is wrong that going on
 * would only waste time. */
bool sweep_all(struct sweep *sweep, struct pass pass);
/* The same over a part of it, untimed. */
bool sweep_span(struct sweep *sweep, struct span span, struct pass pass);
/* Moving inversions: writes the first pattern; each later pass checks a word and writes the next
 * pattern over it, up and down in turn; the last pattern is verified. */
void sweep_march(struct sweep *sweep, const struct pattern *patterns, int count);
void sweep_note_rate(struct sweep *sweep, double gbs);

/* The algorithms, one a file. */
void own_address(struct sweep *sweep);
void zeros_and_ones(struct sweep *sweep);
void walking_bits(struct sweep *sweep);
void random_words(struct sweep *sweep);
void modulo_n(struct sweep *sweep);
void block_moves(struct sweep *sweep);
void retention(struct sweep *sweep);

/* Reports the device's log of memory errors, and returns their count. */
double report_memory_errors(struct device *device);
