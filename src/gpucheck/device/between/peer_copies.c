/* A verified copy from each GPU to each other. One runs at a time, so none can disturb another,
 * whatever switches they share.  */
#include "device/between/party.h"
#include "device/device.h"
#include "model/paths.h"
#include "probe/nvml_paths.h"

#include <math.h>

enum { COPIES = 3 };

struct copy {
    const struct seat *from, *to;
    int direct, rank;
    double seconds, errors;
};

/* For one pair at a time: without an NVSwitch, a GPU can have only eight peers. */
static void allow_access(struct party *party, const struct copy *copy, bool allow)
{
    const int ordinals[] = {copy->from->ordinal, copy->to->ordinal};
    for (int i = 0; i < 2 && copy->direct; i++) {
        PARTY_TRY(party, cudaSetDevice(ordinals[i]));
        PARTY_TRY(party, allow ? cudaDeviceEnablePeerAccess(ordinals[1 - i], 0)
                               : cudaDeviceDisablePeerAccess(ordinals[1 - i]));
    }
}

static void fill(struct party *party, const struct seat *seat, struct span span,
                 struct pattern pattern)
{
    PARTY_TRY(party, cudaSetDevice(seat->ordinal));
    PARTY_TRY(party, launch_pass(span, writing(pattern), NULL));
    PARTY_TRY(party, cudaDeviceSynchronize());
}

static void copy_once(struct party *party, struct copy *copy)
{
    const struct seat *from = copy->from, *to = copy->to;
    struct pattern pattern = fresh_pattern(PATTERN_RANDOM);
    fill(party, from, from->sent, pattern);
    PARTY_TRY(party, cudaEventRecord(from->began, 0));
    PARTY_TRY(party, cudaMemcpyPeerAsync(to->received.words, to->ordinal, from->sent.words,
                                         from->ordinal, MESSAGE_BYTES, 0));
    PARTY_TRY(party, cudaEventRecord(from->ended, 0));
    copy->seconds = fmin(copy->seconds, seat_seconds(party, from));

    PARTY_TRY(party, cudaSetDevice(to->ordinal));
    seat_plant(party, to);
    PARTY_TRY(party, launch_pass(to->received, verifying(pattern), to->log));
    copy->errors += seat_take_errors(party, to);
}

static void copy_between(struct party *party, int from, int to, json_t *rows)
{
    const struct party_member *source = &party->plan->members[from],
                              *target = &party->plan->members[to];
    const char *path = path_between(party->channel, source->uuid, target->uuid);
    party_say(party, MESSAGE_STEP, "copying from GPU%d to GPU%d", source->index, target->index);
    struct copy copy = {&party->seats[from], &party->seats[to], .seconds = HUGE_VAL};
    PARTY_TRY(party, cudaDeviceCanAccessPeer(&copy.direct, copy.from->ordinal, copy.to->ordinal));
    if (copy.direct)
        PARTY_TRY(party, cudaDeviceGetP2PAttribute(&copy.rank, cudaDevP2PAttrPerformanceRank,
                                                   copy.from->ordinal, copy.to->ordinal));
    allow_access(party, &copy, true);
    for (int i = 0; i < COPIES; i++)
        copy_once(party, &copy);
    allow_access(party, &copy, false);
    if (party->failed)
        return;
    json_array_append_new(rows, json_pack("{sisssisfsf}", "to", target->index, "path",
                                          copy.direct ? path : PATH_HOST, "rank", copy.rank, "gbs",
                                          round(MESSAGE_BYTES / copy.seconds / 1e7) / 100, "errors",
                                          copy.errors));
    emit_value((struct channel){party->channel.fd, source->gpu}, FACT_PEER_COPIES,
               json_incref(rows));
}

void test_peer_copies(struct party *party)
{
    double began = seconds_now();
    for (int from = 0; from < party->plan->count; from++) {
        json_t *rows = json_array();
        for (int to = 0; to < party->plan->count && !party->failed; to++)
            if (to != from)
                copy_between(party, from, to, rows);
        json_decref(rows);
    }
    if (!party->failed)
        emit_number(party->channel, FACT_PEER_COPY_TIME,
                    round((seconds_now() - began) * 1e3) / 1e3);
}
