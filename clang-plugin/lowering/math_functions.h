/// \file
/// The C math library as kernels see it, whether a call names libm or an LLVM intrinsic.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace hcamp::compiler {

struct math_function {
  llvm::StringRef name; ///< Of the `double` version.
  bool is_float;

  std::string symbol() const { return name.str() + (is_float ? "f" : ""); }
};

/// Gives nothing for intrinsics that every target has an instruction for, such as `sqrt`.
std::optional<math_function> find_math_function(const llvm::Function& callee);

/// Turns the fast_math primitives into ordinary operations that carry the `afn` flag, and makes
/// libm's functions pure: kernels have no errno.
void lower_math_primitives(llvm::Module& module);

} // namespace hcamp::compiler
