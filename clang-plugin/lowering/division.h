/// \file
/// Integer division never traps in a kernel, as on a GPU.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler {

/// Padding threads often divide by a zero that they loaded, and throw the result away. This must
/// precede the optimiser, which would conclude that the divisor is not zero.
void replace_zero_divisors(llvm::Function& function);

/// Makes the lowest signed value divided by -1 give itself, and no remainder. This is for scalar
/// code after widening: the divisor then depends on the dividend, which hides an index's pattern.
void wrap_overflowing_quotients(llvm::Function& function);
/// The same where the dividend turns out to be a constant, which LLVM's `lower-constant-intrinsics`
/// must later decide. The optimiser would take such a quotient for undefined.
void wrap_quotients_of_constants(llvm::Function& function);

} // namespace hcamp::compiler
