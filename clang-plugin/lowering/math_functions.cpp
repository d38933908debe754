#include "lowering/math_functions.h"

#include "ir/primitives.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

#include <cmath>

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

/// In units in the last place.
constexpr float fast_power_bound = 8;

llvm::Value* fast_operation(llvm::StringRef name, llvm::CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  llvm::FastMathFlags flags;
  // With that flag, LLVM would multiply out a constant exponent of any size.
  if (name == "pow")
    builder.setDefaultFPMathTag(llvm::MDBuilder(call.getContext()).createFPMath(fast_power_bound));
  else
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

bool is_half_math(const llvm::Instruction& operation) {
  const auto* const call = llvm::dyn_cast<llvm::IntrinsicInst>(&operation);
  return (call != nullptr ? find_math_function(*call->getCalledFunction()).has_value()
                          : operation.getOpcode() == llvm::Instruction::FRem) &&
         operation.getOperand(0)->getType()->is16bitFPTy();
}

llvm::Value* computed_in_float(llvm::Instruction& operation) {
  llvm::IRBuilder<> builder(&operation);
  llvm::Type* const half = operation.getOperand(0)->getType();
  llvm::Type* const real = builder.getFloatTy();
  llvm::Type* const result = operation.getType();
  const auto* const call = llvm::dyn_cast<llvm::IntrinsicInst>(&operation);
  llvm::SmallVector<llvm::Value*> arguments;
  for (llvm::Value* argument : llvm::drop_end(operation.operands(), call != nullptr ? 1 : 0))
    arguments.push_back(argument->getType() == half ? builder.CreateFPExt(argument, real)
                                                    : argument);
  if (call == nullptr)
    return builder.CreateFPTrunc(builder.CreateFRem(arguments[0], arguments[1]), half);
  const auto call_for = [&](llvm::Type* type) {
    return builder.CreateIntrinsic(type, call->getIntrinsicID(), arguments);
  };
  if (!result->isStructTy())
    return result == half ? builder.CreateFPTrunc(call_for(real), half) : call_for(result);
  // frexp gives a fraction and an exponent.
  llvm::Value* const both = call_for(llvm::StructType::get(real, result->getStructElementType(1)));
  llvm::Value* const fraction = builder.CreateFPTrunc(builder.CreateExtractValue(both, 0), half);
  return builder.CreateInsertValue(
      builder.CreateInsertValue(llvm::PoisonValue::get(result), fraction, 0),
      builder.CreateExtractValue(both, 1), 1);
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
    } else if (function.getIntrinsicID() == llvm::Intrinsic::canonicalize) {
      // Few back ends can select it, and a kernel's numbers each have one encoding.
      for (llvm::CallInst* call : primitive::calls_of(module, function.getName()))
        primitive::replace(*call, call->getArgOperand(0));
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

void expand_fast_powers(llvm::Function& function) {
  for (llvm::Instruction& operation : llvm::make_early_inc_range(llvm::instructions(function))) {
    const auto* const call = llvm::dyn_cast<llvm::IntrinsicInst>(&operation);
    if (call == nullptr || call->getIntrinsicID() != llvm::Intrinsic::pow ||
        !call->hasMetadata(llvm::LLVMContext::MD_fpmath) ||
        !llvm::isa<llvm::ConstantFP>(call->getArgOperand(1)))
      continue;
    const double exponent =
        llvm::cast<llvm::ConstantFP>(call->getArgOperand(1))->getValueAPF().convertToDouble();
    if (exponent == 0 || std::fmod(exponent, 0.5) != 0 || exponent > fast_power_bound ||
        exponent < -fast_power_bound / 2)
      continue;
    llvm::IRBuilder<> builder(&operation);
    primitive::replace(operation, power_by_products(builder, call->getArgOperand(0), exponent));
  }
}

llvm::Value* power_by_products(llvm::IRBuilderBase& builder, llvm::Value* x, double exponent) {
  llvm::Type* const type = x->getType();
  llvm::Value* product = nullptr;
  const bool has_root = exponent != std::trunc(exponent);
  if (has_root) {
    // Such a power of -0 or of minus infinity is that of its size.
    llvm::Value* const size = builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x);
    x = builder.CreateSelect(builder.CreateFCmpOEQ(size, llvm::ConstantFP::getInfinity(type)), size,
                             builder.CreateFAdd(x, llvm::ConstantFP::getZero(type)));
    product = builder.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, x);
  }
  // Dividing first keeps each product within range if the result is.
  if (exponent < 0) {
    llvm::Value* const one = llvm::ConstantFP::get(type, 1);
    x = builder.CreateFDiv(one, x);
    if (has_root)
      product = builder.CreateFDiv(one, product);
  }
  for (auto count = static_cast<unsigned>(std::abs(exponent)); count != 0; count /= 2) {
    if (count % 2 != 0)
      product = product != nullptr ? builder.CreateFMul(product, x) : x;
    if (count > 1)
      x = builder.CreateFMul(x, x);
  }
  return product;
}

void promote_half_math(llvm::Function& function) {
  for (llvm::Instruction& operation : llvm::make_early_inc_range(llvm::instructions(function)))
    if (is_half_math(operation))
      primitive::replace(operation, computed_in_float(operation));
}

} // namespace hcamp::compiler
