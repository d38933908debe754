/// \file
/// Undoes what the host's options make of ordinary operations, since targets know only the plain
/// forms.
///
/// Expects: the kernel pass's IR, before it is checked.
/// Ensures: a block copy or fill is an intrinsic, despite `_FORTIFY_SOURCE` and `-fno-builtin`.
/// Floating point rounds to the nearest and raises nothing, despite `-frounding-math` and its kin.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace hcamp::compiler {

void restore_plain_operations(llvm::Module& module);

} // namespace hcamp::compiler
