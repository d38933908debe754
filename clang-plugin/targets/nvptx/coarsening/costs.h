/// \file
/// The numbers that the plan for a GPU rests on. Sizes count the IR's instructions.
#pragma once

namespace hcamp::compiler::nvptx::cost {

/// A call of the math library.
constexpr unsigned library_function = 40;

/// A larger kernel gets only plain code, so that compiling takes time in step with its size.
constexpr unsigned largest_planned_kernel = 2400;
/// Beyond these, the instruction cache or the registers cost more than sharing saves.
constexpr unsigned largest_version = 2400;
constexpr unsigned most_carried_values = 48;

/// Enough to keep memory busy. More pay only where a loop shares its loads among them.
constexpr unsigned threads_without_sharing = 4;
constexpr unsigned threads_with_sharing = 8;
/// The rows of a patch whose columns are neighbours.
constexpr unsigned rows_without_sharing = 2;
constexpr unsigned rows_with_sharing = 4;
constexpr unsigned most_neighbours = 8;
/// To bring a tile into one warp.
constexpr unsigned most_threads = 16;

/// A block of small tiles. A multiprocessor holds only 32 blocks, but 64 warps.
constexpr unsigned threads_of_packed_block = 128;
/// Blocks start at a limited rate, so short tiles of a few warps share one too.
constexpr unsigned largest_packed_tile = 128;
constexpr unsigned packed_tiles_of_warps = 4;
constexpr unsigned bytes_of_packed_block = 32 * 1024;

/// A block that collects atomic updates: the words that it has for them, and how many blocks' work
/// it does before it passes them on.
constexpr unsigned bins_of_block = 4096;
constexpr unsigned rounds_of_block = 16;

/// A loop that is unrolled whole: for any version, for one that runs single threads, and if that
/// leaves a local array in registers.
constexpr unsigned largest_unrolled_loop = 320;
constexpr unsigned largest_loop_of_single_thread = 900;
constexpr unsigned largest_loop_over_local = 1600;
constexpr unsigned largest_unrolled_kernel = 2 * largest_planned_kernel;
/// The most, for a longer loop. They must divide its count, and fit the bound for single threads.
constexpr unsigned iterations_at_once = 16;
/// Nobody would unroll a loop with a large body and more iterations whole.
constexpr unsigned most_whole_iterations = 128;
/// A loop that is unrolled for wide accesses, and how many iterations become one.
constexpr unsigned largest_walk = 64;
constexpr unsigned iterations_of_walk = 4;
/// A copy of a record that becomes loads and stores.
constexpr unsigned longest_split_copy = 128;

} // namespace hcamp::compiler::nvptx::cost
