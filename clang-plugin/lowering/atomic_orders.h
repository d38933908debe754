/// \file
/// Weakens atomic operations where no program could tell. hc's are sequentially consistent, which
/// would cost a histogram or a counter two fences for each update.
///
/// An atomic keeps the fence before it if somebody could see its value and then use memory that the
/// thread has touched earlier. It keeps the fence after it if it could learn of another's write
/// that the thread then loads. Somebody is the launch itself and, for raw memory, whoever else has
/// it.
#pragma once

#include "ir/kernel.h"

#include <hcamp/exposure.h>

#include <optional>

namespace hcamp::compiler {

struct atomic_needs {
  enum class reach : std::uint8_t { tile, captured_memory, any_memory };

  /// The least exposure that needs each fence; HCAMP_EXPOSURES if none does.
  hcamp_exposure fence_before = HCAMP_EXPOSURES;
  hcamp_exposure fence_after = HCAMP_EXPOSURES;
  reach target = reach::any_memory;
};

/// Expects: a trimmed capture table.
/// Ensures: each update has the order that HCAMP_EXPOSED_TO_OVERLAPS needs. It is sequentially
/// consistent if it must follow another atomic. A kernel that gets the least effort keeps all its
/// orders.
void weaken_atomics(kernel_module& kernel, const kernel_interface& interface, bool optimises);

/// What weaken_atomics found for an atomic that had an order, or a racing access to raw memory.
std::optional<atomic_needs> needs_of(const llvm::Instruction& access);

/// Gives an update the order that any launch needs.
void order_for_any_exposure(llvm::Instruction& access);

/// For any instruction: what is not atomic has none.
llvm::AtomicOrdering ordering_of(const llvm::Instruction& instruction);
/// For a load, a store or an update.
void set_ordering(llvm::Instruction& access, llvm::AtomicOrdering order);

} // namespace hcamp::compiler
