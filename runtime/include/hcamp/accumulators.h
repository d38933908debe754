/// \file
/// Memory that a CPU kernel only accumulates into. Part of the image format.
///
/// Each worker can make such updates with plain instructions in a copy of its own, and the copies
/// are merged when the launch ends.
#pragma once

#include <stdint.h>

extern "C" {

enum hcamp_accumulation {
  HCAMP_ACCUMULATE_SUM,
  HCAMP_ACCUMULATE_AND,
  HCAMP_ACCUMULATE_OR,
  HCAMP_ACCUMULATE_XOR,
  HCAMP_ACCUMULATE_MIN,
  HCAMP_ACCUMULATE_MAX,
  HCAMP_ACCUMULATE_UNSIGNED_MIN,
  HCAMP_ACCUMULATE_UNSIGNED_MAX,
  HCAMP_ACCUMULATE_REAL_SUM,
  HCAMP_ACCUMULATE_REAL_MIN,
  HCAMP_ACCUMULATE_REAL_MAX
};

enum hcamp_accumulator_flags {
  /// Others who use the memory meanwhile could not tell that the updates come late.
  HCAMP_ACCUMULATOR_MAY_BE_SHARED = 1,
  /// Nor could the kernel itself, through another view or pointer.
  HCAMP_ACCUMULATOR_MAY_OVERLAP = 2,
  /// Its updates must not arrive after those of the accumulators that follow it in the table.
  HCAMP_ACCUMULATOR_PRECEDES = 4
};

/// The updates of one kind through one view, pointer or variable.
struct hcamp_accumulator {
  uint32_t offset; ///< Where the argument block holds the address.
  uint32_t operation;
  uint32_t element_bytes; ///< 4 or 8.
  uint32_t flags;
  /// If all updates are at constant distances from the address, the bytes that they span. Else 0.
  uint32_t begin;
  uint32_t end;
  float locks_per_thread; ///< An estimate of the locked instructions that a copy saves.
};

/// One for each accumulator follows the argument block, from the next multiple of 8 bytes on.
/// An update outside its window is atomic. A view's window is empty or holds all its updates.
struct hcamp_accumulator_window {
  uint64_t begin; ///< An address.
  uint64_t bytes;
  uint64_t shift; ///< From an element to the worker's copy of it.
  uint64_t flags; ///< For the runtime's use.
};
}
