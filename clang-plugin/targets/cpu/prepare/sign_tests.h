/// \file
/// Takes `(x | y) >= 0`, which is LLVM's form of `x >= 0 && y >= 0`, apart again. Each half may be
/// a test for a border, but the combined bits have no shape.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler::cpu {

void split_sign_tests(llvm::Function& region);

} // namespace hcamp::compiler::cpu
