#include "cuda/kernels.h"

constexpr unsigned THREADS = 256, WORDS_PER_THREAD = 16, MOST_BLOCKS_ACROSS = 32768;

/* Calls visit(word, column) for this thread's share of the region, whose elements are `words` long.
 */
template <typename Visit>
static __device__ void for_each_word(region region, int words, Visit visit)
{
    for (int64_t column = blockIdx.y; column < region.columns; column += gridDim.y) {
        int64_t first = words * (region.part == PART_LOWER ? column : 0);
        int64_t end =
            words * (region.part == PART_UPPER && column < region.rows ? column + 1 : region.rows);
#pragma unroll
        for (unsigned i = 0; i < WORDS_PER_THREAD; i++) {
            int64_t word = (int64_t(blockIdx.x) * WORDS_PER_THREAD + i) * THREADS + threadIdx.x;
            if (word >= first && word < end)
                visit(word, column);
        }
    }
}

static dim3 grid_for(region region, int words)
{
    return dim3(unsigned((region.rows * words - 1) / (THREADS * WORDS_PER_THREAD) + 1),
                unsigned(least(region.columns, MOST_BLOCKS_ACROSS)));
}

/* As unsigned integers, magnitudes keep their order, and NaN comes after infinity. */
template <typename Real>
static __global__ void find_largest(const Real *__restrict__ data, int64_t ld, region region,
                                    int words, unsigned long long *largest)
{
    unsigned long long mine = 0;
    for_each_word(region, words, [&](int64_t word, int64_t column) {
        mine = max(mine, (unsigned long long)__double_as_longlong(data[column * ld * words + word])
                                 << 1 >>
                             1);
    });
    for (int distance = 16; distance > 0; distance /= 2)
        mine = max(mine, __shfl_xor_sync(~0U, mine, distance));
    if (threadIdx.x % 32 == 0 && mine > *largest)
        atomicMax(largest, mine);
}

template <typename To, typename From>
static __global__ void copy_words(To *to, int64_t to_ld, const From *from, int64_t from_ld,
                                  region region, int words)
{
    for_each_word(region, words, [&](int64_t word, int64_t column) {
        to[column * to_ld * words + word] = To(from[column * from_ld * words + word]);
    });
}

template <typename To, typename From>
static cudaError_t launch_copy(array to, array from, region region, int words, cudaStream_t stream)
{
    copy_words<<<grid_for(region, words), THREADS, 0, stream>>>(
        static_cast<To *>(to.data), to.ld, static_cast<From *>(from.data), from.ld, region, words);
    return cudaGetLastError();
}

cudaError_t launch_find_largest(array array, region region, size_t real_size, size_t element_size,
                                double *largest, cudaStream_t stream)
{
    int words = int(element_size / real_size);
    auto *bits = reinterpret_cast<unsigned long long *>(largest);
    if (real_size == sizeof(float))
        find_largest<<<grid_for(region, words), THREADS, 0, stream>>>(
            static_cast<float *>(array.data), array.ld, region, words, bits);
    else
        find_largest<<<grid_for(region, words), THREADS, 0, stream>>>(
            static_cast<double *>(array.data), array.ld, region, words, bits);
    return cudaGetLastError();
}

cudaError_t launch_copy_region(array to, array from, region region, size_t element_size,
                               cudaStream_t stream)
{
    return launch_copy<unsigned, unsigned>(to, from, region, int(element_size / sizeof(unsigned)),
                                           stream);
}

cudaError_t launch_convert_region(array to, array from, region region, size_t single_size,
                                  bool to_double, cudaStream_t stream)
{
    return (to_double ? launch_copy<double, float>
                      : launch_copy<float, double>)(to, from, region,
                                                    int(single_size / sizeof(float)), stream);
}
