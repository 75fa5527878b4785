#include "device/plant.h"

#include <cuda.h>
#include <dlfcn.h>

cudaError_t plant_in_word(struct plant plant, uint64_t *address)
{
    uint64_t word, bit = UINT64_C(1) << plant.bit % 64;
    cudaError_t status = cudaMemcpy(&word, address, sizeof word, cudaMemcpyDefault);
    if (status != cudaSuccess)
        return status;
    word = plant.kind != PLANT_STUCK_BIT ? word ^ bit : plant.variant ? word | bit : word & ~bit;
    return cudaMemcpy(address, &word, sizeof word, cudaMemcpyDefault);
}

/* The runtime cannot map memory twice, and has the driver's library loaded already. The two number
 * their errors alike. */
#define DRIVER(name, ...)                                                \
    do {                                                                 \
        __typeof__(&name) function;                                      \
        *(void **)&function = dlsym(driver, #name);                      \
        DEVICE_TRY(device, function ? (cudaError_t)function(__VA_ARGS__) \
                                    : cudaErrorCallRequiresNewerDriver); \
    } while (0)

void plant_alias(struct device *device, struct arena *arena)
{
    enum { PAGES = 8, PAGE_BYTES = ALLOCATION_GRAIN_BYTES };
    static CUmemGenericAllocationHandle pages[PAGES];
    static CUdeviceptr base;
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    CUmemLocation here = {.type = CU_MEM_LOCATION_TYPE_DEVICE};
    if (base) {
        DRIVER(cuMemUnmap, base, PAGES * PAGE_BYTES);
    } else {
        CUmemAllocationProp plain = {.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = here};
        for (int i = 0; i < PAGES; i++)
            DRIVER(cuMemCreate, &pages[i], PAGE_BYTES, &plain, 0);
        DRIVER(cuMemAddressReserve, &base, PAGES * PAGE_BYTES, 0, 0, 0);
    }

    uint64_t where = device->options.plant.where;
    uint64_t original = where % PAGES, twin = (original + 1 + where / PAGES % (PAGES - 1)) % PAGES;
    for (uint64_t i = 0; i < PAGES; i++)
        DRIVER(cuMemMap, base + i * PAGE_BYTES, PAGE_BYTES, 0, pages[i == twin ? original : i], 0);
    CUmemAccessDesc access = {here, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    DRIVER(cuMemSetAccess, base, PAGES * PAGE_BYTES, &access, 1);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's addresses are integers
    *arena = (struct arena){.spans = {{(uint64_t *)base, PAGES * PAGE_BYTES / 8, 0}}, .count = 1};
}
