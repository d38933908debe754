/// \file
/// What a launch must prove before it may run a kernel's version that has fewer range tests. Part
/// of the image format.
///
/// The proof is a list of steps. Each computes an interval of signed integers from earlier steps,
/// and holds every value that a part of the kernel may compute. An empty interval stands for code
/// that no thread reaches.
#pragma once

#include <stdint.h>

extern "C" {

enum hcamp_range_operation {
  HCAMP_RANGE_ANY = 0,
  HCAMP_RANGE_NONE = 1,
  HCAMP_RANGE_CONSTANT = 2, ///< `first` and `second` are its low and its high half.
  HCAMP_RANGE_ARGUMENT = 3, ///< The integer at the offset `first` in the argument block.
  HCAMP_RANGE_THREAD = 4,   ///< On the axis `first`: the place in the tile, or else in the extent.
  HCAMP_RANGE_TILE = 5,

  // From here on, `first` and `second` are the numbers of steps. Arithmetic wraps at `bits`.
  HCAMP_RANGE_ADD = 6,
  HCAMP_RANGE_SUBTRACT = 7,
  HCAMP_RANGE_MULTIPLY = 8,
  HCAMP_RANGE_DIVIDE = 9,
  HCAMP_RANGE_DIVIDE_UNSIGNED = 10,
  HCAMP_RANGE_REMAINDER = 11,
  HCAMP_RANGE_REMAINDER_UNSIGNED = 12,
  HCAMP_RANGE_SHIFT_LEFT = 13,
  HCAMP_RANGE_SHIFT_RIGHT = 14,
  HCAMP_RANGE_SHIFT_RIGHT_UNSIGNED = 15,
  HCAMP_RANGE_AND = 16,
  HCAMP_RANGE_OR = 17,
  HCAMP_RANGE_XOR = 18,
  HCAMP_RANGE_MIN = 19,
  HCAMP_RANGE_MAX = 20,
  HCAMP_RANGE_MIN_UNSIGNED = 21,
  HCAMP_RANGE_MAX_UNSIGNED = 22,
  HCAMP_RANGE_AS_UNSIGNED = 23, ///< Of the first, which has fewer than 64 bits.

  // The part of the first that compares in this way with some value of the second.
  HCAMP_RANGE_EQUAL = 24,
  HCAMP_RANGE_UNEQUAL = 25,
  HCAMP_RANGE_BELOW = 26,
  HCAMP_RANGE_AT_MOST = 27,
  HCAMP_RANGE_ABOVE = 28,
  HCAMP_RANGE_AT_LEAST = 29,
  HCAMP_RANGE_BELOW_UNSIGNED = 30,
  HCAMP_RANGE_AT_MOST_UNSIGNED = 31,
  HCAMP_RANGE_ABOVE_UNSIGNED = 32,
  HCAMP_RANGE_AT_LEAST_UNSIGNED = 33,

  HCAMP_RANGE_EITHER = 34,
  HCAMP_RANGE_PROVIDED = 35, ///< The first, unless the second is empty.
  HCAMP_RANGE_WITHIN = 36    ///< The first if it lies within the second, and otherwise any value.
};

struct hcamp_range_step {
  uint16_t operation;
  uint16_t bits;
  uint32_t first;
  uint32_t second;
};

enum hcamp_range_memory {
  HCAMP_RANGE_IN_VIEW = 1,        ///< `detail` is the view's offset in the argument block.
  HCAMP_RANGE_IN_VARIABLE = 2,    ///< `detail` is its size.
  HCAMP_RANGE_IN_TILE_SEGMENT = 3 ///< `detail` bytes, and then the dynamic tile memory.
};

/// Says that the bytes of an access lie within some memory.
struct hcamp_range_claim {
  uint32_t step; ///< Their distances from the view's first element, or from the memory's start.
  uint32_t memory;
  uint32_t detail;
  uint32_t
      positions; ///< What the step depends on: bit 2n for the thread on axis n, 2n + 1 the tile.
};

struct hcamp_range_proof {
  uint32_t step_count;
  uint32_t claim_count;
  const hcamp_range_step* steps;
  const hcamp_range_claim* claims;
};
}
