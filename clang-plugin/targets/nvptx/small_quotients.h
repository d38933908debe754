/// \file
/// A GPU divides floats with a dozen instructions. A small integer over a constant, such as a
/// pixel's channel over 255, takes two, which are tried on every value first.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler::nvptx {

/// The results keep their bits. Tests of them that no value could fail go too.
void multiply_out_small_quotients(llvm::Function& body);

} // namespace hcamp::compiler::nvptx
