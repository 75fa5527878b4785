/* The workers. Driver calls can block for good, so only they make them: the parent collects their
 * facts, keeps their deadlines, and can always report. */
#pragma once

#include "model/channel.h"
#include "model/report.h"

#include <signal.h>
#include <sys/types.h>

#define WORKER_NAME "gpucheck-worker"

/* What a worker is doing about one GPU, or about the node. */
struct lane {
    bool busy;
    double timeout_s, deadline;
    double began, last_call;  /* by the crew's clock */
    unsigned long call_order; /* of `doing`, among all the lanes' */
    char doing[FACT_MAX_TEXT];
};

struct worker {
    struct crew *crew;
    struct worker *next;
    pid_t pid;
    int fd;
    bool ended;
    bool dismissed;
    char ending[64]; /* how it ended, in words */
    struct lane lanes[MAX_GPUS + 1];
};

struct crew {
    struct report *report;
    struct worker *workers;
    int signal_fd;
    sigset_t old_mask;
    double clock, last_look; /* the clock stands still while gpucheck is suspended */
    unsigned long calls;
    bool interrupted;
};

/* Until crew_close, SIGINT, SIGTERM and SIGHUP only set `interrupted`. */
void crew_open(struct crew *crew, struct report *report);
/* Kills every worker and waits a little. One that has not `ended` then is stuck in the kernel. */
void crew_stop(struct crew *crew);
void crew_close(struct crew *crew);

/* Waits for news or a deadline, and takes in what has come. */
void crew_wait(struct crew *crew);

/* Never fails: a worker that could not be started has simply `ended`. */
struct worker *worker_start(struct crew *crew, int gpu, void (*work)(struct channel, const void *),
                            const void *argument);
/* Sends a task, and expects it done, or a step made, within `timeout_s`. */
void worker_assign(struct worker *worker, int gpu, const char *task, double timeout_s);
/* The same, with the task's details, whose reference it takes. */
void worker_assign_with(struct worker *worker, int gpu, const char *task, json_t *details,
                        double timeout_s);
/* Sends a task that has no deadline. */
void worker_tell(struct worker *worker, int gpu, const char *task);
/* Hangs up, and expects the worker to exit. */
void worker_release(struct worker *worker, int gpu, const char *doing, double timeout_s);
/* Kills it, without waiting. Its lanes keep what it was doing. */
void worker_dismiss(struct worker *worker);

struct lane *worker_lane(struct worker *worker, int gpu);
bool worker_overdue(struct worker *worker, int gpu);

/* Waits until the task is done, the worker has ended or is overdue, or a signal has come. */
void worker_await(struct worker *worker, int gpu);
/* For a worker that has ended or is overdue: leaves the node's fact `answer` unread, and says why.
 */
void worker_note_no_answer(struct worker *worker, enum fact answer);
