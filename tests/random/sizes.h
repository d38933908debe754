/// \file
/// The limits that the generator and the generated programs agree on.
#pragma once

namespace random_kernels {

constexpr int most_threads = 1024;
constexpr int most_tile_threads = 160;
constexpr int longest_patch_side = 20;
constexpr int input_length = 4096;
/// The elements of each output array that one thread owns.
constexpr int slots_per_thread = 4;
constexpr int row_length = 48;
/// Element k of inputs::parameters is k, but the compiler cannot know.
constexpr int parameter_count = 128;
/// Floating-point values are whole and no larger, so that a * b + c is exact, fused or not.
constexpr int largest_real = 2047;
constexpr int cells_per_counter = 4;
/// Cells that one chosen thread writes.
constexpr int single_count = 64;

/// Each commutes with itself, so the order of the threads does not show.
enum class operation { add, sub, min, max, bit_and, bit_or, bit_xor };
constexpr int operation_count = 7;

enum class tiling { none, fixed, run_time };

struct triple {
  int z = 1, y = 1, x = 1;

  constexpr int volume() const { return z * y * x; }
};

/// Dimensions beyond the rank have length 1.
struct launch_shape {
  tiling tiles = tiling::none;
  int rank = 1;
  triple extent;
  triple tile;
};

} // namespace random_kernels
