/// \file
/// Runs a kernel, one block after the other.
///
/// A thread runs on alone until it must wait, so whatever counts on an order that PTX does not
/// promise goes wrong. A wait for a later block never ends. Every access is checked for its
/// alignment and its state space.
#pragma once

#include "memory.h"

#include <array>

namespace ptx {

struct launch_shape {
  std::array<unsigned, 3> blocks;
  std::array<unsigned, 3> threads;
  unsigned dynamic_shared_bytes;
};

/// The clock ticks once for each instruction.
void launch(const entry& kernel, const launch_shape& shape, const void* parameter,
            const global_memory& memory, word& clock);

} // namespace ptx
