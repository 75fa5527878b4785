#include "kernel.h"

/* A block is WARP x WARP threads, and turns a tile of HEIGHT x WIDTH elements. */
constexpr int WARP = 32, HEIGHT = 128, WIDTH = 64;

/* Memory is fast only where neighbouring threads touch neighbouring elements. So each block reads a
 * tile by rows, turns it in shared memory, and writes it by rows again.
 *
 * Writing part of a cache line is slow too. So each piece of an output row slides back to where a
 * line starts, and the block reads WARP more rows, above its own tile. */
static __global__ void __launch_bounds__(WARP *WARP)
    transpose(const float *__restrict__ in, float *__restrict__ out, size_t rows, size_t columns,
              unsigned band)
{
    constexpr int STEPS = HEIGHT / WARP + 1;
    __shared__ float tile[HEIGHT + WARP][WIDTH + 1]; /* the spare spreads a column over all banks */

    /* Tiles are counted down the input, so that blocks which run together write neighbouring
     * memory; but only to the end of a band, so that the tiles to the left are still in cache. */
    long long top = (long long)(blockIdx.y * band + blockIdx.x % band) * HEIGHT - WARP;
    size_t left = (size_t)(blockIdx.x / band) * WIDTH;
    /* What is needed of the tile. With 64-bit tests on each element, the GPU's arithmetic would be
     * slower than its memory. */
    bool reads_above = top >= 0 && rows % WARP != 0;
    int end = (int)min((long long)rows - top, 0LL + HEIGHT + WARP),
        width = (int)min(columns - left, size_t{WIDTH}), x = threadIdx.x, y = threadIdx.y;

    /* All of a thread's loads start before it waits for the first, which keeps the memory busy. */
    float held[STEPS][WIDTH / WARP];
    const float *from = in + (top + y) * (long long)columns + left + x;
#pragma unroll
    for (int i = 0; i < STEPS; i++, from += WARP * columns)
#pragma unroll
        for (int j = 0; j < WIDTH / WARP; j++)
            if ((i > 0 || reads_above) && y + i * WARP < end && x + j * WARP < width)
                held[i][j] = from[j * WARP];
#pragma unroll
    for (int i = 0; i < STEPS; i++)
#pragma unroll
        for (int j = 0; j < WIDTH / WARP; j++)
            tile[y + i * WARP][x + j * WARP] = held[i][j];
    __syncthreads();

    int along = x + WARP - (int)(y * (unsigned)rows % WARP);
    float *to = out + (left + y) * rows + top + along;
#pragma unroll
    for (int i = 0; i < WIDTH / WARP; i++, to += WARP * rows)
#pragma unroll
        for (int j = 0; j < HEIGHT / WARP; j++)
            if ((j > 0 || along >= WARP || reads_above) && along + j * WARP < end &&
                y + i * WARP < width)
                to[j * WARP] = tile[along + j * WARP][y + i * WARP];
}

/* A thin matrix would leave most of a tile empty. There, a block takes all of the matrix's breadth,
 * and SLAB_STEPS times `stride` of its length. It has a thread for each element of a step. */
constexpr unsigned SLAB_STEPS = 8;

template <bool FROM_TALL>
static __global__ void __launch_bounds__(1024)
    transpose_thin(const float *__restrict__ in, float *__restrict__ out, size_t length,
                   unsigned breadth, unsigned stride)
{
    extern __shared__ float slab[];
    unsigned pitch = breadth | 1; /* an odd one spreads a column over all banks */
    size_t first = (size_t)blockIdx.x * SLAB_STEPS * stride;
    unsigned count = (unsigned)min(length - first, size_t{SLAB_STEPS} * stride), i = threadIdx.x;

    /* This thread's first element, where the matrix is stored tall and where it is stored wide. */
    struct place {
        unsigned along, across;
        size_t index, index_step;
    };
    place tall = {i / breadth, i % breadth, first * breadth + i, blockDim.x},
          wide = {i % stride, i / stride, i / stride * length + first + i % stride, stride},
          from = FROM_TALL ? tall : wide, to = FROM_TALL ? wide : tall;

    float held[SLAB_STEPS];
#pragma unroll
    for (unsigned step = 0; step < SLAB_STEPS; step++)
        if (from.along + step * stride < count)
            held[step] = in[from.index + step * from.index_step];
#pragma unroll
    for (unsigned step = 0; step < SLAB_STEPS; step++)
        slab[(from.along + step * stride) * pitch + from.across] = held[step];
    __syncthreads();
#pragma unroll
    for (unsigned step = 0; step < SLAB_STEPS; step++)
        if (to.along + step * stride < count)
            out[to.index + step * to.index_step] =
                slab[(to.along + step * stride) * pitch + to.across];
}

static size_t pieces(size_t whole, size_t piece)
{
    return (whole + piece - 1) / piece;
}

template <bool FROM_TALL>
static void launch_thin(const float *in, float *out, size_t length, unsigned breadth)
{
    /* Whole warps along the length, unless that would pass a block's 1024 threads. */
    unsigned stride = breadth <= 32 ? max(WARP, 512 / breadth / WARP * WARP) : WARP / 2,
             span = SLAB_STEPS * stride;
    size_t shared_bytes = sizeof(float) * span * (breadth | 1);
    transpose_thin<FROM_TALL><<<(unsigned)pieces(length, span), stride * breadth, shared_bytes>>>(
        in, out, length, breadth, stride);
}

static void launch_tiled(const float *in, float *out, size_t rows, size_t columns)
{
    /* One band is best while a column of tiles fits in cache. A grid's second dimension stops at
     * 65535, and its first at 2^31 - 1. */
    size_t down = pieces(rows + WARP - 1, HEIGHT),
           bands = down <= 512 ? 1 : min(pieces(down, 16), size_t{65535});
    unsigned band = (unsigned)pieces(down, bands);
    dim3 grid(band * (unsigned)pieces(columns, WIDTH), (unsigned)bands);
    transpose<<<grid, dim3(WARP, WARP)>>>(in, out, rows, columns, band);
}

extern "C" cudaError_t launch_transpose(const float *in, float *out, size_t rows, size_t columns)
{
    if (columns <= 32 && columns <= rows)
        launch_thin<true>(in, out, rows, (unsigned)columns);
    else if (rows < 64)
        launch_thin<false>(in, out, columns, (unsigned)rows);
    else
        launch_tiled(in, out, rows, columns);
    return cudaGetLastError();
}
