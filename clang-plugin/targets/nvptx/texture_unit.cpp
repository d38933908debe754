#include "targets/nvptx/texture_unit.h"

#include "analysis/roots.h"
#include "ir/llvm_passes.h"
#include "ir/primitives.h"
#include "lowering/argument_block.h"
#include "lowering/sample_marks.h"

#include <hcamp/ptx_mapping.h>

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Support/FormatVariadic.h>

namespace hcamp::compiler::nvptx {
namespace {

enum sample_operand { texture_operand = 1, x_operand, y_operand, level_operand, channel_operand };

/// As HCAMP_PTX_TEXTURE says. Empty if the kernel writes the view, or only a thread can know it.
std::string describe_texture(const llvm::Value& texture, const kernel_interface& interface) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&texture);
  const capture* const view =
      call != nullptr ? interface.view_at(place_in_block(call->getArgOperand(0))) : nullptr;
  if (view == nullptr || (view->flags & HCAMP_CAPTURE_WRITTEN) != 0)
    return {};
  std::string text = std::to_string(view->view_offset);
  for (const llvm::Value* word : llvm::drop_begin(call->args()))
    if (const std::optional<std::int64_t> offset = place_in_block(word))
      text += " @" + std::to_string(*offset);
    else if (const auto* const integer = llvm::dyn_cast<llvm::ConstantInt>(word))
      text += " =" + std::to_string(integer->getZExtValue());
    else if (const auto* const real = llvm::dyn_cast<llvm::ConstantFP>(word))
      text += " =" + std::to_string(real->getValue().bitcastToAPInt().getZExtValue());
    else
      return {};
  return text;
}

bool is_of_first_level(const llvm::CallInst& sample) {
  const auto* const level = llvm::dyn_cast<llvm::ConstantFP>(sample.getArgOperand(level_operand));
  return level != nullptr && (level->isZero() || level->isNegative());
}

void fetch(llvm::CallInst& sample, std::uint32_t object_offset) {
  llvm::IRBuilder<> builder(&sample);
  llvm::Value* const object = builder.CreateLoad(
      builder.getInt64Ty(), builder.CreateInBoundsPtrAdd(sample.getFunction()->getArg(0),
                                                         builder.getInt64(object_offset)));
  llvm::CallInst* const texel = builder.CreateIntrinsic(
      llvm::Intrinsic::nvvm_tex_unified_2d_v4f32_f32, {},
      {object, sample.getArgOperand(x_operand), sample.getArgOperand(y_operand)});
  // The runtime sees to it that the kernel does not write the texture.
  texel->setDoesNotAccessMemory();
  texel->addFnAttr(llvm::Attribute::WillReturn);
  const auto* const channel = llvm::cast<llvm::ConstantInt>(sample.getArgOperand(channel_operand));
  primitive::replace(sample, builder.CreateExtractValue(texel, channel->getZExtValue()));
}

} // namespace

std::optional<hardware_sampling> sample_in_hardware(const kernel_module& marked,
                                                    kernel_interface& interface) {
  constexpr std::uint32_t slot_bytes = sizeof(std::uint64_t);
  hardware_sampling result{marked.clone(), llvm::alignTo<slot_bytes>(interface.argument_bytes), {}};
  llvm::Function& body = *result.kernel.body;
  std::uint32_t end = result.switch_offset + slot_bytes;
  llvm::StringMap<std::uint32_t> objects;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(body))) {
    if (!primitive::calls(instruction, primitive::sample))
      continue;
    auto& sample = llvm::cast<llvm::CallInst>(instruction);
    const std::string texture = describe_texture(*sample.getArgOperand(texture_operand), interface);
    if (texture.empty() || !is_of_first_level(sample) ||
        !llvm::isa<llvm::ConstantInt>(sample.getArgOperand(channel_operand)))
      continue;
    const auto [object, is_new] = objects.try_emplace(texture, end);
    if (is_new) {
      result.notes += llvm::formatv(HCAMP_PTX_TEXTURE "{0} {1}\n", end, texture);
      end += slot_bytes;
    }
    fetch(sample, object->second);
  }
  if (objects.empty())
    return std::nullopt;
  result.notes += HCAMP_PTX_TEXTURE_UNIT + std::to_string(result.switch_offset);
  interface.argument_bytes = end;
  body.addDereferenceableParamAttr(0, end);
  mark_invariant_loads(body);
  drop_sample_marks(*result.kernel.module);
  run_passes(*result.kernel.module, "function(early-cse,adce,simplifycfg)");
  return result;
}

} // namespace hcamp::compiler::nvptx
