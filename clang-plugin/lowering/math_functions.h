/// \file
/// The C math library as kernels see it, whether a call names libm or an LLVM intrinsic.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace llvm {
class Function;
class IRBuilderBase;
class Module;
class Value;
} // namespace llvm

namespace hcamp::compiler {

struct math_function {
  llvm::StringRef name; ///< Of the `double` version.
  bool is_float;

  std::string symbol() const { return name.str() + (is_float ? "f" : ""); }
};

/// Gives nothing for intrinsics that every target has an instruction for, such as `sqrt`.
std::optional<math_function> find_math_function(const llvm::Function& callee);

/// Turns the fast_math primitives into ordinary operations that are marked as approximate, and
/// makes libm's functions pure: kernels have no errno.
void lower_math_primitives(llvm::Module& module);

/// Multiplies out fast_math's powers with constant exponents, where that stays within their bound.
void expand_fast_powers(llvm::Function& function);
/// `exponent` is a multiple of 1/2 other than 0. Each factor may add a unit to the error, or two
/// if the exponent is negative.
llvm::Value* power_by_products(llvm::IRBuilderBase& builder, llvm::Value* x, double exponent);

/// No target's library has functions of 16-bit types, so those compute in `float`.
void promote_half_math(llvm::Function& function);

} // namespace hcamp::compiler
