#include "cuda/staging.h"

#include "cuda/work.h"
#include "model/job.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

/* More threads than this were no faster, and less steady. */
enum { MOST_LANES = 8, BUFFER_BYTES = 2 << 20, TILES_PER_LANE = 2 };

struct plan {
    struct transfer transfer;
    CUcontext context;
    int64_t tile_rows, tile_columns, tiles_down, tiles;
    atomic_llong next;
};

/* Rows `top` to `bottom` and columns `left` to `right`, the ends excluded. */
struct tile {
    int64_t top, bottom, left, right;
};

/* While the GPU works on one buffer, the lane's thread works on the other. */
static struct lane {
    cudaStream_t stream;
    char *buffers;
    cudaEvent_t moved[2];
    struct plan *plan;
    struct outcome outcome;
    pthread_t thread;
} lanes[MOST_LANES];

static bool open_lane(struct lane *lane)
{
    struct outcome *outcome = &lane->outcome;
    return lane->buffers ||
           (cuda_ok(outcome, cudaStreamCreateWithFlags(&lane->stream, cudaStreamNonBlocking)) &&
            cuda_ok(outcome, cudaEventCreateWithFlags(&lane->moved[0], cudaEventDisableTiming)) &&
            cuda_ok(outcome, cudaEventCreateWithFlags(&lane->moved[1], cudaEventDisableTiming)) &&
            cuda_ok(outcome, cudaMallocHost((void **)&lane->buffers, 2 * (size_t)BUFFER_BYTES)));
}

/* Narrows the tile's rows to those that the region has in any of its columns. */
static struct tile within(enum part part, struct tile tile)
{
    if (part == PART_LOWER)
        tile.top = least(tile.bottom, most(tile.top, tile.left));
    if (part == PART_UPPER)
        tile.bottom = most(tile.top, least(tile.bottom, tile.right));
    return tile;
}

static bool take_tile(struct plan *plan, struct tile *tile)
{
    struct region region = plan->transfer.region;
    for (int64_t i; (i = plan->next++) < plan->tiles;) {
        int64_t top = i % plan->tiles_down * plan->tile_rows,
                left = i / plan->tiles_down * plan->tile_columns;
        *tile =
            within(region.part, (struct tile){top, least(region.rows, top + plan->tile_rows), left,
                                              least(region.columns, left + plan->tile_columns)});
        if (tile->top < tile->bottom)
            return true;
    }
    return false;
}

static void copy_on_host(const struct transfer *transfer, struct tile tile, char *buffer)
{
    size_t size = transfer->element_size, height = (size_t)(tile.bottom - tile.top) * size;
    for (int64_t column = tile.left; column < tile.right; column++, buffer += height) {
        struct tile own =
            within(transfer->region.part, (struct tile){tile.top, tile.bottom, column, column + 1});
        size_t skipped = (size_t)(own.top - tile.top) * size,
               bytes = (size_t)(own.bottom - own.top) * size;
        char *host = element_at(transfer->host, own.top, column, size);
        if (transfer->upload) {
            memset(buffer, 0, skipped);
            memcpy(buffer + skipped, host, bytes);
            memset(buffer + skipped + bytes, 0, height - skipped - bytes);
        } else {
            memcpy(host, buffer + skipped, bytes);
        }
    }
}

static bool start_moving(struct lane *lane, struct tile tile, int turn)
{
    const struct transfer *transfer = &lane->plan->transfer;
    size_t size = transfer->element_size, pitch = (size_t)transfer->device.ld * size;
    size_t height = (size_t)(tile.bottom - tile.top) * size,
           width = (size_t)(tile.right - tile.left);
    char *device = element_at(transfer->device, tile.top, tile.left, size),
         *buffer = lane->buffers + (size_t)turn * BUFFER_BYTES;
    /* CUDA moves each column of a two-dimensional copy apart, even where they touch. */
    if (height == pitch || width == 1) {
        pitch = height *= width;
        width = 1;
    }
    return cuda_ok(&lane->outcome,
                   transfer->upload
                       ? cudaMemcpy2DAsync(device, pitch, buffer, height, height, width,
                                           cudaMemcpyHostToDevice, lane->stream)
                       : cudaMemcpy2DAsync(buffer, height, device, pitch, height, width,
                                           cudaMemcpyDeviceToHost, lane->stream)) &&
           cuda_ok(&lane->outcome, cudaEventRecord(lane->moved[turn], lane->stream));
}

static bool wait_for(struct lane *lane, int turn)
{
    return cuda_ok(&lane->outcome, cudaEventSynchronize(lane->moved[turn]));
}

static void upload(struct lane *lane)
{
    struct tile tile;
    for (int turn = 0; take_tile(lane->plan, &tile) && wait_for(lane, turn); turn ^= 1) {
        copy_on_host(&lane->plan->transfer, tile, lane->buffers + (size_t)turn * BUFFER_BYTES);
        start_moving(lane, tile, turn);
    }
}

static void download(struct lane *lane)
{
    struct tile tiles[2];
    bool more = take_tile(lane->plan, &tiles[0]) && start_moving(lane, tiles[0], 0);
    for (int turn = 0; more; turn ^= 1) {
        more = take_tile(lane->plan, &tiles[turn ^ 1]) &&
               start_moving(lane, tiles[turn ^ 1], turn ^ 1);
        if (wait_for(lane, turn))
            copy_on_host(&lane->plan->transfer, tiles[turn],
                         lane->buffers + (size_t)turn * BUFFER_BYTES);
    }
}

static void *drive(void *argument)
{
    struct lane *lane = argument;
    /* A further lane that cannot open leaves the work to the others. */
    if (!context_enter(lane->plan->context, &lane->outcome))
        return NULL;
    if (open_lane(lane)) {
        (lane->plan->transfer.upload ? upload : download)(lane);
        cuda_ok(&lane->outcome, cudaStreamSynchronize(lane->stream));
    } else if (lane != lanes) {
        lane->outcome = (struct outcome){0};
    }
    context_leave();
    return NULL;
}

void staging_move(CUcontext context, struct transfer transfer, struct outcome *outcome)
{
    if (is_empty(transfer.region) || outcome->status != GPULAPACK_SUCCESS)
        return;
    int64_t fit = (int64_t)(BUFFER_BYTES / transfer.element_size);
    struct plan plan = {transfer, context, .tile_rows = least(transfer.region.rows, fit)};
    plan.tile_columns = fit / plan.tile_rows;
    plan.tiles_down = (transfer.region.rows - 1) / plan.tile_rows + 1;
    plan.tiles = plan.tiles_down * ((transfer.region.columns - 1) / plan.tile_columns + 1);
    int wanted = plan.tiles < 2 * TILES_PER_LANE
                     ? 1
                     : (int)least(least(MOST_LANES, job_cores()), plan.tiles / TILES_PER_LANE),
        started = 1;
    for (int i = 0; i < wanted; i++) {
        lanes[i].plan = &plan;
        lanes[i].outcome = (struct outcome){0};
    }

    /* The program's signal handlers must run in its own threads. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (started < wanted &&
           pthread_create(&lanes[started].thread, NULL, drive, &lanes[started]) == 0)
        started++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    drive(lanes);
    for (int i = 0; i < started; i++) {
        if (i > 0)
            pthread_join(lanes[i].thread, NULL);
        if (lanes[i].outcome.status != GPULAPACK_SUCCESS)
            outcome_fail(outcome, lanes[i].outcome.status, "%s", lanes[i].outcome.message);
        lanes[i].plan = NULL;
    }
}
