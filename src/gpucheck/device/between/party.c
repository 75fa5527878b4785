#include "device/between/party.h"

#include <math.h>

void party_say(struct party *party, enum message_kind kind, const char *format, ...)
{
    FORMAT_INTO(party->doing, format);
    channel_say(party->channel, kind, party->doing);
}

bool party_fail(struct party *party, const char *reason)
{
    if (!party->failed)
        emit_unread(party->channel, party->answer, UNREAD_ERROR ": %s: %s", party->doing, reason);
    party->failed = true;
    return false;
}

bool party_ok(struct party *party, cudaError_t status)
{
    return status == cudaSuccess ? !party->failed : party_fail(party, cudaGetErrorString(status));
}

double seat_seconds(struct party *party, const struct seat *seat)
{
    float milliseconds = NAN;
    if (party_ok(party, cudaEventSynchronize(seat->ended)))
        party_ok(party, cudaEventElapsedTime(&milliseconds, seat->began, seat->ended));
    return (double)milliseconds / 1000;
}

double seat_take_errors(struct party *party, const struct seat *seat)
{
    unsigned long long errors = 0;
    party_ok(party, cudaMemcpy(&errors, &seat->log->count, sizeof errors, cudaMemcpyDefault));
    party_ok(party, cudaMemset(seat->log, 0, sizeof *seat->log));
    return (double)errors;
}

void seat_plant(struct party *party, const struct seat *seat)
{
    struct plant plant = party->plan->plant;
    if (plant.kind != PLANT_WRONG_COPY)
        return;
    uint64_t word, *address = seat->received.words + plant.where % seat->received.count;
    PARTY_TRY(party, cudaMemcpy(&word, address, sizeof word, cudaMemcpyDefault));
    word ^= UINT64_C(1) << plant.bit % 64;
    PARTY_TRY(party, cudaMemcpy(address, &word, sizeof word, cudaMemcpyDefault));
}
