/* Plants a fault, in gpucheck's own buffers only. */
#pragma once

#include "device/device.h"

/* In a 64-bit word of device or pinned memory: flips the bit, or sets it as it is stuck. */
cudaError_t plant_in_word(struct plant plant, uint64_t *address);

/* Makes a small arena in which two stretches of address reach the same memory. */
void plant_alias(struct device *device, struct arena *arena);
