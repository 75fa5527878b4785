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

static size_t pieces(size_t whole, size_t piece)
{
    return (whole + piece - 1) / piece;
}

extern "C" cudaError_t launch_transpose(const float *in, float *out, size_t rows, size_t columns)
{
    /* One band is best while a column of tiles fits in cache. A grid's second dimension stops at
     * 65535, and its first at 2^31 - 1. */
    size_t down = pieces(rows + WARP - 1, HEIGHT),
           bands = down <= 512 ? 1 : min(pieces(down, 16), size_t{65535});
    unsigned band = (unsigned)pieces(down, bands);
    dim3 grid(band * (unsigned)pieces(columns, WIDTH), (unsigned)bands);
    transpose<<<grid, dim3(WARP, WARP)>>>(in, out, rows, columns, band);
    return cudaGetLastError();
}
