/// \file
/// A kernel's accesses to memory that other threads can see, and their order within a thread.
#pragma once

#include "ir/kernel.h"

#include <llvm/IR/Instructions.h>

#include <deque>

namespace hcamp::compiler {

/// A bit for each piece of memory. A thread's own, the argument block and the log have none.
using memory_set = std::uint64_t;

namespace memory {
constexpr memory_set tile = 1;
/// Behind a captured pointer, or a variable of the program.
constexpr memory_set captured = 2;
/// Behind a pointer that the kernel has found elsewhere.
constexpr memory_set unknown = 4;
constexpr memory_set first_view = 8;
constexpr memory_set raw = captured | unknown;
constexpr memory_set global = ~tile;
} // namespace memory

/// Expects, as does all of this file: a body whose argument block has been bound.
memory_set memory_at(const llvm::Value* address, const llvm::Function& body,
                     const kernel_interface& interface);

struct shared_access {
  enum class use : std::uint8_t {
    read,
    write,
    /// A write to the place that an atomic counter has dealt out.
    slot,
    /// An atomic update whose order among its like makes no difference to any value.
    tally
  };

  /// Another access, and the part of its memory that no barrier separates from this one.
  struct neighbour {
    const shared_access* access;
    memory_set memory;
  };

  /// Whether it may race, and so be what threads synchronise by.
  bool is_signal() const { return instruction->isAtomic() || instruction->isVolatile(); }
  bool observes() const { return is_signal() && !instruction->use_empty(); }

  llvm::Instruction* instruction;
  memory_set memory;
  use kind;
  bool deals_slots = false;

  // Only a signal has these.
  std::vector<neighbour> before = {}; ///< Those that may still be under way when it starts.
  std::vector<neighbour> after = {};
  bool follows_observer = false;
  bool keeps_address = false; ///< For an update: each time that one thread makes it.
};

std::deque<shared_access> find_shared_accesses(llvm::Function& body,
                                               const kernel_interface& interface);

/// Whether the update's address follows from data or from a hash, as a histogram's does.
bool is_scattered(const shared_access& update);

/// Whether both are steps of one histogram or sum, which may arrive in either order.
bool are_one_tally(const shared_access& first, const shared_access& second);

} // namespace hcamp::compiler
