/* Stands in for the worker that loads a GPU, so that the parent can be tested with many of them. It
 * replays the facts of the report $FAKE_RECORDING, or for GPU 3 of $FAKE_RECORDING_3 if that is
 * set, and hangs on the GPU $FAKE_HANG. */
#include "device/cuda_worker.h"

#include "util/text.h"

#include <stdlib.h>
#include <unistd.h>

void __wrap_cuda_worker(struct channel channel, const void *assignment);

static void replay(struct channel channel)
{
    char own[32];
    snprintf(own, sizeof own, "FAKE_RECORDING_%d", channel.gpu);
    json_t *report = json_load_file(getenv(getenv(own) ? own : "FAKE_RECORDING"), 0, NULL);
    json_t *facts = json_object_get(json_array_get(json_object_get(report, "gpus"), 0), "facts");
    for (enum fact fact = FACT_CUDA_ERROR; fact < FACT_LOAD_CLOCK_EVENTS; fact++) {
        json_t *value = json_object_get(facts, fact_table[fact].name);
        if (value && fact != FACT_GEMM_FINISHED && fact != FACT_GEMM_TIME)
            emit_value(channel, fact, json_incref(value));
    }
    json_decref(report);
}

static void pass_time(struct channel channel, double seconds)
{
    const char *hang = getenv("FAKE_HANG");
    int hung_gpu;
    for (int tenth = 1; tenth <= 10 * seconds; tenth++) {
        channel_say(channel, MESSAGE_STEP, "products");
        if (hang && text_to_index(hang, &hung_gpu) && hung_gpu == channel.gpu)
            pause();
        usleep(100000);
        emit_number(channel, FACT_GEMM_TIME, tenth / 10.0);
    }
    emit_flag(channel, FACT_GEMM_FINISHED, true);
}

void __wrap_cuda_worker(struct channel channel, const void *assignment)
{
    (void)assignment;
    struct message task;
    while (channel_receive(channel.fd, &task)) {
        struct load_order order = load_order_unpack(task.value);
        json_decref(task.value);
        if (order.load == LOAD_OPEN)
            replay(channel);
        if (order.load == LOAD_GEMM)
            pass_time(channel, order.options.burn_s > 0 ? order.options.burn_s : 0.3);
        channel_say(channel, MESSAGE_DONE, "");
    }
}
