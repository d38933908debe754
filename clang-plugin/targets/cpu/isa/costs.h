/// \file
/// What things cost on each instruction set. The unit is one instruction of scalar code, of which
/// a processor starts three or four in a cycle.
#pragma once

namespace hcamp::compiler::cpu {

struct cost_table {
  // For each lane.
  double gather;
  double scatter;
  double strided_access; ///< At constant offsets, which need no vector of addresses.
  double shuffled_access;
  /// A vector instruction, for all of a register's lanes.
  double vector_instruction;

  // The same on all.
  double atomic = 24;
  double math_function = 24;
  double division = 6;
  double range_test = 2;
  double loop_round = 2;
  /// A scalar loop that takes a new cache line in each iteration.
  double cache_miss = 20;
  /// Setting up masks, and running a row as one partial vector.
  double partial_row = 48;
  // With lanes across tiles. The first two are for all lanes.
  double interleaved_address = 1.5;
  double transposed_word = 7;
  double tile_meeting = 60; ///< Stopping a tile and taking it up again.

  // How long the next step of a chain waits.
  double integer_latency = 3;
  double float_latency = 12;
  double load_latency = 15;
  double division_latency = 40;
  double function_latency = 144;
  double branch_latency = 80; ///< On whether any lane passes a test.

  // Guesses at what only a launch knows.
  double iterations = 16;
  /// How much longer a group runs than its average lane, if the lanes' counts differ.
  double uneven_loop = 1.5;
  double search_loop = 2;
};

constexpr cost_table sse2_costs{.gather = 3,
                                .scatter = 4,
                                .strided_access = 2,
                                .shuffled_access = 1,
                                .vector_instruction = 1.25};
constexpr cost_table avx2_costs{.gather = 6,
                                .scatter = 8,
                                .strided_access = 2,
                                .shuffled_access = 0.75,
                                .vector_instruction = 1.25};
constexpr cost_table avx512_costs{.gather = 6,
                                  .scatter = 12,
                                  .strided_access = 2,
                                  .shuffled_access = 0.5,
                                  .vector_instruction = 1.5};

} // namespace hcamp::compiler::cpu
