/* One run on one node: the facts, and the results of judging them. */
#pragma once

#include "model/facts.h"
#include "model/verdict.h"

enum { REPORT_FORMAT = 1, MAX_GPUS = 64, MAX_CHECKS = 128, MAX_CHECK_NAME = 48 };

/* Stands where a GPU's place in `gpus` would. */
enum { THE_NODE = -1 };

struct result {
    const char *check;
    int gpu;
    enum verdict verdict;
    enum remedy remedy;
    bool remeasure;   /* the figure may be a fluke, so its test is worth repeating */
    bool follows;     /* undetermined only because of what another result explains */
    enum basis basis; /* the most certain of its failures */
    char summary[480];
    const char *advice; /* how to carry the remedy out, and what comes next; may be NULL */
    double margin;      /* among a check's equal verdicts, the lowest is the one worth showing */
};

struct report {
    char host[FACT_MAX_TEXT];
    char time[32];
    enum level level;
    bool saved; /* read from a file, not measured just now */
    char checks[MAX_CHECKS][MAX_CHECK_NAME];
    int check_count;
    struct facts node;
    struct facts *gpus;
    int gpu_count;

    struct result *results;
    int result_count;
    enum verdict verdict;
    char not_run[640]; /* the checks of this level that were left out */
    bool conservative; /* some limit was a loose one, for want of a calibration */
};

struct report *report_create(void);
void report_destroy(struct report *report);

struct facts *report_facts(struct report *report, int gpu);
/* Moves `gpus`. At most MAX_GPUS times. */
struct facts *report_add_gpu(struct report *report);
/* Drops the GPUs that are not marked, and notes that they exist. */
void report_keep_gpus(struct report *report, const bool keep[MAX_GPUS]);
/* Returns the GPU's place, or -1. */
int report_find_gpu(const struct report *report, enum fact fact, const char *text);

void report_add_check(struct report *report, const char *name);
void report_remove_check(struct report *report, const char *name);
bool report_has_check(const struct report *report, const char *name);

/* The number that nvidia-smi gives the GPU. */
int report_gpu_index(const struct report *report, int gpu);
/* "GPU3 (0000:3b:00.0, GPU-..., serial 165...)", with what is known. */
void report_describe_gpu(const struct report *report, int gpu, char *buffer, size_t size);

/* NVML lists it, but this process may not open it. */
bool gpu_is_hidden(const struct facts *gpu);
/* It was opened, and has not hung, crashed its worker, been given up or been lost since. */
bool gpu_answers(const struct facts *gpu);
/* gpucheck saw it from inside a virtual machine. */
bool gpu_is_in_a_guest(const struct facts *gpu);
/* It has a compute process that is no monitoring daemon. */
bool gpu_runs_a_job(const struct facts *gpu);

/* Of one model. */
bool gpus_alike(const struct facts *gpu, const struct facts *other);
