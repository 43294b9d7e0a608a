/* Convolutions on Arm's bfloat16 matrix instruction. `bfloat16.py` compiles and calls this.
 *
 * Maps are float32 (images, rows, columns, channels), with images and channels in multiples of 8. They are packed into
 * blocks of 8 images by 8 channels, so that every pass is a sum of products of blocks, and padding costs nothing.
 */

#include <arm_neon.h>

/* An 8 x 8 matrix: for each half of its columns, four pairs of rows. */
typedef struct { bfloat16x8_t pairs[2][4]; } Block;
/* Sums of products of blocks, in squares of 2 x 2. */
typedef struct { float32x4_t squares[4][4]; } Sums;
typedef struct { long images, channels, rows, columns; } Shape;
/* For each of `count` steps along one axis, a place in the other maps and a place in the kernel. */
typedef struct { long count, place[8], tap[8]; } Taps;

#define EACH(name, count) for (long name = 0; name < (count); name++)
#define UNROLLED(name, count) _Pragma("GCC unroll 8") EACH(name, count)
#define INLINE static inline __attribute__((always_inline))

INLINE void store(Block *block, const uint16x8_t rows[8]) {
  UNROLLED(pair, 4) {
    uint64x2_t upper = (uint64x2_t)rows[2 * pair], lower = (uint64x2_t)rows[2 * pair + 1];
    block->pairs[0][pair] = (bfloat16x8_t)vzip1q_u64(upper, lower);
    block->pairs[1][pair] = (bfloat16x8_t)vzip2q_u64(upper, lower);
  }
}

INLINE void transpose(uint16x8_t rows[8]) {
  UNROLLED(shuffle, 3) {
    uint16x8x2_t mixed[4];
    UNROLLED(n, 4) mixed[n] = vzipq_u16(rows[n], rows[n + 4]);
    UNROLLED(n, 8) rows[n] = mixed[n / 2].val[n % 2];
  }
}

/* `by_image` is (images / 8, pixels, channels / 8), and a block's rows are images.
 * `by_channel`, unless it is null, is (images / 8, channels / 8, pixels), and a block's rows are channels. */
void pack(const float *maps, const Shape *shape, Block *by_image, Block *by_channel) {
  long pixels = shape->rows * shape->columns, channels = shape->channels, blocks = channels / 8;
  EACH(group, shape->images / 8) EACH(pixel, pixels) EACH(block, blocks) {
    uint16x8_t rows[8];
    UNROLLED(row, 8) {
      const float *from = maps + ((8 * group + row) * pixels + pixel) * channels + 8 * block;
      rows[row] = (uint16x8_t)vcvtq_high_bf16_f32(vcvtq_low_bf16_f32(vld1q_f32(from)), vld1q_f32(from + 4));
    }
    store(by_image++, rows);
    if (by_channel) {
      transpose(rows);
      store(by_channel + (group * blocks + block) * pixels + pixel, rows);
    }
  }
}

/* Adds the product of each row of `left` with each row of `right`. */
INLINE void multiply(Sums *sums, const Block *left, const Block *right) {
  UNROLLED(half, 2) UNROLLED(i, 4) UNROLLED(j, 4)
    sums->squares[i][j] = vbfmmlaq_f32(sums->squares[i][j], left->pairs[half][i], right->pairs[half][j]);
}

INLINE void unpack(const Sums *sums, float *out, long row_step, int added) {
  UNROLLED(row, 8) UNROLLED(half, 2) {
    float64x2_t left = (float64x2_t)sums->squares[row / 2][2 * half];
    float64x2_t right = (float64x2_t)sums->squares[row / 2][2 * half + 1];
    float32x4_t four = (float32x4_t)(row % 2 ? vzip2q_f64(left, right) : vzip1q_f64(left, right));
    float *to = out + row * row_step + 4 * half;
    vst1q_f32(to, added ? four + vld1q_f32(to) : four);
  }
}

static Taps taps_of(long at, long length, long side, long stride, long padding, long transposed) {
  Taps taps = {0};
  EACH(tap, side) {
    long place = transposed ? at + padding - tap : (at * stride + tap - padding) * stride;
    if (place >= 0 && place % stride == 0 && place / stride < length) {
      taps.place[taps.count] = place / stride;
      taps.tap[taps.count++] = tap;
    }
  }
  return taps;
}

/* Both are packed by image, with the weight's outputs as its images. Transposed, it gives the maps' gradient. */
void convolve(const Block *maps, const Shape *from, const Block *weight, float *out, const Shape *to,
              long side, long stride, long padding, long transposed) {
  long blocks = from->channels / 8, image_step = to->rows * to->columns * to->channels;
  EACH(group, to->images / 8) EACH(y, to->rows) EACH(x, to->columns) {
    Taps down = taps_of(y, from->rows, side, stride, padding, transposed);
    Taps across = taps_of(x, from->columns, side, stride, padding, transposed);
    EACH(output, to->channels / 8) {
      Sums sums = {0};
      EACH(i, down.count) EACH(j, across.count) {
        const Block *left = maps + ((group * from->rows + down.place[i]) * from->columns + across.place[j]) * blocks;
        const Block *right = weight + ((output * side + down.tap[i]) * side + across.tap[j]) * blocks;
        EACH(block, blocks) multiply(&sums, left + block, right + block);
      }
      unpack(&sums, out + 8 * (group * image_step + output) + (y * to->columns + x) * to->channels, image_step, 0);
    }
  }
}

/* Adds to `out` (outputs, side, side, inputs). Both are packed by channel, and taken in bands that fit the cache. */
void weight_gradient(const Block *maps, const Shape *from, const Block *gradient, float *out, const Shape *to,
                     long side, long stride, long padding) {
  long inputs = from->channels / 8, outputs = to->channels / 8, band = 128 / to->columns + 1;
  EACH(group, to->images / 8) for (long top = 0; top < to->rows; top += band)
  EACH(input, inputs) EACH(output, outputs) EACH(i, side) EACH(j, side) {
    long first = j < padding, last = (from->columns - 1 + padding - j) / stride;
    if (last >= to->columns) last = to->columns - 1;
    Sums sums = {0};
    for (long y = top; y < top + band && y < to->rows; y++) {
      long row = y * stride + i - padding;
      if (row < 0 || row >= from->rows) continue;
      const Block *left = gradient + ((group * outputs + output) * to->rows + y) * to->columns;
      const Block *right = maps + ((group * inputs + input) * from->rows + row) * from->columns + j - padding;
      for (long x = first; x <= last; x++) multiply(&sums, left + x, right + x * stride);
    }
    unpack(&sums, out + ((8 * output * side + i) * side + j) * from->channels + 8 * input, side * side * from->channels, 1);
  }
}
