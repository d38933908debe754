/// \file
/// In global memory, the GPU's atomic addition of floats takes subnormal numbers for zero. That can
/// change a sum only if the addend is tiny, so such an addend goes through a compare-and-exchange.
///
/// Expects: relaxed atomics.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler::nvptx {

void add_tiny_addends_exactly(llvm::Function& body);

} // namespace hcamp::compiler::nvptx
