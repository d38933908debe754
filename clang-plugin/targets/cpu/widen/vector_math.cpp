#include "targets/cpu/widen/vector_math.h"

#include "lowering/inline_math.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

namespace hcamp::compiler::cpu {
namespace {

constexpr std::array<llvm::StringRef, 26> vector_functions = {
    "acos",  "acosh", "asin", "asinh", "atan",  "atan2", "atanh", "cbrt",  "cos",
    "cosh",  "erf",   "erfc", "exp",   "exp10", "exp2",  "expm1", "hypot", "log",
    "log10", "log1p", "log2", "pow",   "sin",   "sinh",  "tan",   "tanh"};

/// Applies an operation on vectors of `width` elements to wide values.
llvm::Value* in_pieces(wide_builder& builder, unsigned width,
                       llvm::ArrayRef<llvm::Value*> arguments,
                       llvm::function_ref<llvm::Value*(llvm::ArrayRef<llvm::Value*>)> operation) {
  llvm::SmallVector<llvm::Value*> results;
  for (unsigned start = 0; start < builder.lanes; start += width) {
    llvm::SmallVector<int> picks;
    for (unsigned lane = start; lane < start + width; ++lane)
      picks.push_back(static_cast<int>(lane % builder.lanes));
    llvm::SmallVector<llvm::Value*, 2> pieces;
    for (llvm::Value* argument : arguments)
      pieces.push_back(builder.CreateShuffleVector(argument, picks));
    results.push_back(operation(pieces));
  }
  return builder.CreateShuffleVector(results.size() > 1 ? llvm::concatenateVectors(builder, results)
                                                        : results[0],
                                     llvm::createSequentialMask(0, builder.lanes, 0));
}

math_target math_target_of(wide_builder& builder) {
  math_target target{builder, builder.processor.has_fused_multiply_add,
                     [&builder](llvm::Value* condition, auto likely, auto unlikely) {
                       return builder.choose(builder.all(builder.CreateFreeze(condition)), likely,
                                             unlikely);
                     }};
  if (builder.processor.has_mask_registers && builder.lanes >= builder.processor.register_lanes)
    target.scale = [&builder](llvm::Value* x, llvm::Value* power) {
      return in_pieces(builder, builder.processor.register_lanes, {x, power}, [&](auto pieces) {
        constexpr unsigned current_rounding = 4;
        return builder.CreateIntrinsic(llvm::Intrinsic::x86_avx512_mask_scalef_ps_512, {},
                                       {pieces[0], pieces[1], pieces[0], builder.getInt16(0xffff),
                                        builder.getInt32(current_rounding)});
      });
    };
  return target;
}

/// The two larger sizes give the same results, so few lanes can take the smaller of them.
unsigned register_bits_for(const wide_builder& builder, unsigned element_bits) {
  if (!builder.processor.has_fused_multiply_add || builder.processor.register_lanes < 8)
    return 128;
  return builder.lanes * element_bits > 256 ? builder.processor.register_lanes * 32 : 256;
}

llvm::Value* call_runtime(wide_builder& builder, const math_function& function,
                          llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::Type* const element = arguments.front()->getType()->getScalarType();
  const unsigned bits = register_bits_for(builder, element->getScalarSizeInBits());
  const unsigned width = bits / element->getScalarSizeInBits();
  llvm::Type* const type = llvm::FixedVectorType::get(element, width);
  const std::string name = "hcamp_" + function.symbol() + "_" + std::to_string(bits);
  llvm::FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      name,
      llvm::FunctionType::get(type, llvm::SmallVector<llvm::Type*>(arguments.size(), type), false));
  auto& declaration = *llvm::cast<llvm::Function>(callee.getCallee());
  declaration.setDoesNotAccessMemory();
  declaration.setDoesNotThrow();
  declaration.setWillReturn();

  return in_pieces(builder, width, arguments, [&](llvm::ArrayRef<llvm::Value*> pieces) {
    return builder.CreateCall(callee, pieces);
  });
}

/// A `float` to a constant whole power. In `double`, the products' errors do not reach its digits.
llvm::Value* multiply_out(wide_builder& builder, const llvm::CallInst& call, llvm::Value* x) {
  constexpr double largest = 4096;
  const auto* const constant = llvm::dyn_cast<llvm::ConstantFP>(call.getArgOperand(1));
  const double exponent = constant != nullptr ? constant->getValueAPF().convertToDouble() : 0;
  if (exponent == 0 || exponent != std::trunc(exponent) || std::abs(exponent) > largest)
    return nullptr;
  llvm::Value* const base = builder.CreateFPExt(x, builder.wide_type(builder.getDoubleTy()));
  return builder.CreateFPTrunc(power_by_products(builder, base, exponent), x->getType());
}

} // namespace

bool has_vector_form(const math_function& function) {
  return llvm::is_contained(vector_functions, function.name);
}

llvm::Value* call_vector_math(wide_builder& builder, const llvm::CallInst& call,
                              llvm::ArrayRef<lane_values> operands, llvm::Value* mask) {
  const std::optional<math_function> function = find_math_function(*call.getCalledFunction());
  if (!function || !has_vector_form(*function))
    return nullptr;

  // Odd arguments take slow paths, which inactive lanes must not set off.
  llvm::Value* const harmless = builder.broadcast(llvm::ConstantFP::get(call.getType(), 1));
  llvm::SmallVector<llvm::Value*, 2> arguments;
  for (const lane_values& operand : operands.take_front(call.arg_size()))
    arguments.push_back(builder.blend(mask, builder.wide(operand), harmless));

  if (function->symbol() == "powf")
    if (llvm::Value* const product = multiply_out(builder, call, arguments.front()))
      return product;

  const auto call_library = [&] { return call_runtime(builder, *function, arguments); };
  const bool may_expand =
      function->is_float && (builder.processor.has_fused_multiply_add || call.hasApproxFunc());
  llvm::Value* const expanded = may_expand ? expand_math(math_target_of(builder), function->name,
                                                         arguments.front(), call_library)
                                           : nullptr;
  return expanded != nullptr ? expanded : call_library();
}

llvm::Value* widen_remainder(wide_builder& builder, const llvm::Instruction& instruction,
                             llvm::ArrayRef<lane_values> operands, llvm::Value* mask) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (!instruction.getType()->isFloatTy() ||
      (call != nullptr ? call->getCalledOperand()->getName() != "fmodf"
                       : instruction.getOpcode() != llvm::Instruction::FRem))
    return nullptr;
  llvm::Value* const harmless = builder.broadcast(llvm::ConstantFP::get(instruction.getType(), 1));
  llvm::Value* const x = builder.blend(mask, builder.wide(operands[0]), harmless);
  return expand_remainder(math_target_of(builder), x,
                          builder.blend(mask, builder.wide(operands[1]), harmless),
                          [&] { return builder.lane_by_lane(instruction, operands, mask); });
}

// A root from another block may reach a widened division through a phi in one version of the code
// and directly in another.
bool is_fast_reciprocal_root(const llvm::Instruction& division) {
  using namespace llvm::PatternMatch;
  return match(&division, m_FDiv(m_FPOne(), m_Sqrt(m_Value()))) && division.hasApproxFunc() &&
         division.getType()->isFloatTy() &&
         llvm::cast<llvm::Instruction>(division.getOperand(1))->getParent() == division.getParent();
}

llvm::Value* reciprocal_root(wide_builder& builder, llvm::Value* x) {
  const unsigned width = builder.processor.register_lanes;
  llvm::Value* const estimate =
      in_pieces(builder, width, x, [&](llvm::ArrayRef<llvm::Value*> piece) {
        if (builder.processor.has_mask_registers)
          return builder.CreateIntrinsic(llvm::Intrinsic::x86_avx512_rsqrt14_ps_512, {},
                                         {piece[0], piece[0], builder.getInt16(0xffff)});
        return builder.CreateIntrinsic(width == 8 ? llvm::Intrinsic::x86_avx_rsqrt_ps_256
                                                  : llvm::Intrinsic::x86_sse_rsqrt_ps,
                                       {}, piece);
      });
  // One Newton step. For 0, subnormal numbers and infinity, the bound takes the correction's place.
  const auto constant = [&](double value) { return llvm::ConstantFP::get(x->getType(), value); };
  llvm::Value* const correction = builder.CreateIntrinsic(
      x->getType(), llvm::Intrinsic::fmuladd,
      {builder.CreateFNeg(builder.CreateFMul(x, estimate)), estimate, constant(3)});
  return builder.CreateFMul(builder.CreateFMul(estimate, constant(0.5)),
                            builder.CreateSelect(builder.CreateFCmpOGT(correction, constant(1)),
                                                 correction, constant(1)));
}

llvm::Value* estimate_reciprocal_root(wide_builder& builder, const llvm::Instruction& division,
                                      llvm::ArrayRef<lane_values> operands) {
  using namespace llvm::PatternMatch;
  llvm::Value* x = nullptr;
  return is_fast_reciprocal_root(division) && operands[1].wide != nullptr &&
                 match(operands[1].wide, m_Sqrt(m_Value(x)))
             ? reciprocal_root(builder, x)
             : nullptr;
}

} // namespace hcamp::compiler::cpu
