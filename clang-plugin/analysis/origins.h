/// \file
/// Finds which memory each pointer of a kernel was derived from.
///
/// Expects: a flat kernel that reads its argument block.
#pragma once

#include "ir/kernel.h"

#include <llvm/ADT/SmallBitVector.h>

namespace hcamp::compiler::ranges {

/// Memory that accesses must not leave.
struct memory {
  enum class kind : std::uint8_t {
    unchecked, ///< Behind a raw pointer, or a texture's, whose class tests its own indices.
    view,
    variable, ///< Local, tile_static or constant, or the argument block.
    tile_segment
  };

  kind form = kind::unchecked;
  llvm::Value* start = nullptr; ///< Of a variable.
  std::uint64_t bytes = 0;      ///< Of a variable, or of the segment without its dynamic part.
  std::uint32_t view_offset = 0;
  std::uint32_t element_bytes = 0;
};

/// Holds positions in origins::all().
using memory_set = llvm::SmallBitVector;

class origins {
public:
  static constexpr unsigned unchecked = 0;

  origins(llvm::Function& body, const kernel_interface& interface);

  llvm::ArrayRef<memory> all() const { return memories_; }
  /// Empty for a null pointer.
  memory_set of(const llvm::Value* pointer) const;
  /// The memory, if the pointer is the very start of it or its view's first element.
  std::optional<unsigned> started_by(const llvm::Value* pointer) const;

private:
  unsigned add(const memory& found);
  void find_starts(llvm::Function& body, const kernel_interface& interface);
  memory_set only(unsigned number) const;
  memory_set of_result(const llvm::Instruction& instruction) const;
  memory_set held_at(const llvm::Value* address) const;
  bool note_write(const llvm::Instruction& instruction);

  std::vector<memory> memories_{1};
  llvm::DenseMap<const llvm::Value*, unsigned> starts_;
  llvm::DenseMap<const llvm::Value*, memory_set> derived_;
  /// For each memory, the origins of the pointers that lie in it.
  std::vector<memory_set> contents_;
};

} // namespace hcamp::compiler::ranges
