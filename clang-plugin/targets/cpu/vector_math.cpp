#include "targets/cpu/vector_math.h"

#include "lowering/math_functions.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Module.h>

namespace hcamp::compiler::cpu {
namespace {

constexpr std::array<llvm::StringRef, 26> libmvec = {
    "acos",  "acosh", "asin", "asinh", "atan",  "atan2", "atanh", "cbrt",  "cos",
    "cosh",  "erf",   "erfc", "exp",   "exp10", "exp2",  "expm1", "hypot", "log",
    "log10", "log1p", "log2", "pow",   "sin",   "sinh",  "tan",   "tanh"};

} // namespace

llvm::Value* call_vector_math(wide_builder& builder, const llvm::CallInst& call,
                              llvm::ArrayRef<lane_values> operands, llvm::Value* mask) {
  const std::optional<math_function> function = find_math_function(*call.getCalledFunction());
  const unsigned width =
      builder.processor.register_lanes / (function && function->is_float ? 1 : 2);
  if (!function || !llvm::is_contained(libmvec, function->name))
    return nullptr;

  // The library has slow paths for odd arguments, which inactive lanes must not set off.
  llvm::Value* const harmless = builder.broadcast(llvm::ConstantFP::get(call.getType(), 1));
  llvm::SmallVector<llvm::Value*, 2> arguments;
  for (const lane_values& operand : operands.take_front(call.arg_size()))
    arguments.push_back(builder.blend(mask, builder.wide(operand), harmless));

  llvm::Type* const type = llvm::FixedVectorType::get(call.getType(), width);
  const std::string name =
      ("_ZGV" + llvm::Twine(builder.processor.libmvec_letter) + "N" + llvm::Twine(width) +
       std::string(arguments.size(), 'v') + "_" + function->symbol())
          .str();
  llvm::FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      name,
      llvm::FunctionType::get(type, llvm::SmallVector<llvm::Type*>(arguments.size(), type), false));
  auto& declaration = *llvm::cast<llvm::Function>(callee.getCallee());
  declaration.setDoesNotAccessMemory();
  declaration.setDoesNotThrow();
  declaration.setWillReturn();

  llvm::SmallVector<llvm::Value*> results;
  for (unsigned start = 0; start < builder.lanes; start += width) {
    llvm::SmallVector<int> picks;
    for (unsigned lane = start; lane < start + width; ++lane)
      picks.push_back(static_cast<int>(lane % builder.lanes));
    llvm::SmallVector<llvm::Value*, 2> pieces;
    for (llvm::Value* argument : arguments)
      pieces.push_back(builder.CreateShuffleVector(argument, picks));
    results.push_back(builder.CreateCall(callee, pieces));
  }
  return builder.CreateShuffleVector(results.size() > 1 ? llvm::concatenateVectors(builder, results)
                                                        : results[0],
                                     llvm::createSequentialMask(0, builder.lanes, 0));
}

} // namespace hcamp::compiler::cpu
