#include "lowering/math_functions.h"

#include "lowering/primitives.h"

#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler {
namespace {

constexpr std::array<llvm::StringRef, 57> libm = {
    "acos",      "acosh",     "asin",   "asinh", "atan",      "atan2",  "atanh",  "cbrt",
    "ceil",      "copysign",  "cos",    "cosh",  "erf",       "erfc",   "exp",    "exp10",
    "exp2",      "expm1",     "fabs",   "fdim",  "floor",     "fma",    "fmax",   "fmin",
    "fmod",      "frexp",     "hypot",  "ilogb", "ldexp",     "lgamma", "llrint", "llround",
    "log",       "log10",     "log1p",  "log2",  "logb",      "lrint",  "lround", "modf",
    "nearbyint", "nextafter", "pow",    "powi",  "remainder", "remquo", "rint",   "round",
    "scalbn",    "sin",       "sincos", "sinh",  "sqrt",      "tan",    "tanh",   "tgamma",
    "trunc"};

constexpr std::array<llvm::StringRef, 9> native_intrinsics = {
    "ceil", "copysign", "fabs", "floor", "fma", "nearbyint", "rint", "sqrt", "trunc"};

std::optional<math_function> find(llvm::StringRef name, bool is_float) {
  const auto* const found = llvm::find(libm, name);
  return found != libm.end() ? std::optional(math_function{*found, is_float}) : std::nullopt;
}

llvm::Value* fast_operation(llvm::StringRef name, llvm::CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  llvm::FastMathFlags flags;
  flags.setApproxFunc();
  builder.setFastMathFlags(flags);
  const llvm::SmallVector<llvm::Value*> arguments(call.args());
  if (name == "rsqrt")
    return builder.CreateFDiv(llvm::ConstantFP::get(call.getType(), 1),
                              builder.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, arguments[0]));
  return builder.CreateIntrinsic(call.getType(),
                                 llvm::Function::lookupIntrinsicID(("llvm." + name + ".f32").str()),
                                 arguments);
}

} // namespace

std::optional<math_function> find_math_function(const llvm::Function& callee) {
  llvm::StringRef name = callee.getName();
  if (callee.arg_empty() || !callee.getArg(0)->getType()->isFloatingPointTy())
    return std::nullopt;
  const bool is_float = callee.getArg(0)->getType()->isFloatTy();
  if (name.consume_front("llvm.")) {
    name = name.split('.').first;
    return llvm::is_contained(native_intrinsics, name) ? std::nullopt : find(name, is_float);
  }
  return !is_float || name.consume_back("f") ? find(name, is_float) : std::nullopt;
}

void lower_math_primitives(llvm::Module& module) {
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    if (llvm::StringRef name = function.getName();
        name.consume_front(primitive::fast_math_prefix)) {
      for (llvm::CallInst* call : primitive::calls_of(module, function.getName()))
        primitive::replace(*call, fast_operation(name, *call));
    } else if (function.isDeclaration() && !function.isIntrinsic() &&
               find_math_function(function)) {
      const bool has_output = llvm::any_of(function.args(), [](const llvm::Argument& given) {
        return given.getType()->isPointerTy();
      });
      function.setMemoryEffects(has_output ? llvm::MemoryEffects::argMemOnly()
                                           : llvm::MemoryEffects::none());
      function.setWillReturn();
    }
  }
}

} // namespace hcamp::compiler
