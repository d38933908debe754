/// \file
/// Finds the parts of a host access, from amp/core/detail/view_storage.h, in optimised code.
///
/// Calls stay calls. The atomic loads of tickets and addresses get a scope of their own, which no
/// optimisation loses and which means nothing to the processor.
#pragma once

#include <cstdint>
#include <optional>

namespace llvm {
class Function;
class Instruction;
class Module;
} // namespace llvm

namespace hcamp::compiler::host {

enum class library_call : std::uint8_t {
  none,
  retain,
  release,
  acquire, ///< It makes host access legal, and takes that from no other view.
  refusal  ///< It throws.
};

/// Expects code that has not been optimised.
void mark_library(llvm::Module& module);

library_call kind_of(const llvm::Function& callee);
library_call kind_of(const llvm::Instruction& instruction);

/// Whether it loads a view's ticket, or a field of a buffer.
bool is_marked_load(const llvm::Instruction& instruction);
/// For the load of a view's ticket, the size of the view.
std::optional<std::uint64_t> view_bytes_around(const llvm::Instruction& instruction);

} // namespace hcamp::compiler::host
