#include "targets/debug/entry.h"

#include "instrumentation/sanitizers.h"
#include "ir/effort.h"
#include "ir/llvm_passes.h"
#include "ir/primitives.h"
#include "lowering/tile_memory.h"
#include "ordering/pauses.h"
#include "ordering/resident_tiles.h"
#include "targets/checked/pauses.h"

#include <hcamp/debug_kernel.h>

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>

namespace hcamp::compiler::debug {
namespace {

/// Reads the hcamp_debug_thread at the kernel's start.
class thread_reader : llvm::IRBuilder<> {
public:
  explicit thread_reader(llvm::Function& body) : IRBuilder(body.getContext()), body_(body) {}

  void read_position(llvm::StringRef name, std::size_t offset) {
    for (llvm::CallInst* call : primitive::calls_of(*body_.getParent(), name)) {
      SetInsertPoint(call);
      primitive::replace(*call, read(getInt32Ty(), body_.getArg(1),
                                     offset + primitive::axis_of(*call) * sizeof(std::int32_t)));
    }
  }

  /// Gives their hcamp_tile_blocks.
  llvm::SmallVector<llvm::Constant*> read_tile_blocks(const kernel_interface& interface) {
    llvm::Module& module = *body_.getParent();
    const auto variables = tile_variables(module);
    const auto dynamic_uses = primitive::calls_of(module, primitive::dynamic_tile_memory);
    llvm::SmallVector<llvm::Constant*> blocks;
    if (variables.empty() && dynamic_uses.empty())
      return blocks;
    for (llvm::GlobalVariable* variable : variables)
      llvm::convertUsersOfConstantsToInstructions({variable});
    SetInsertPointPastAllocas(&body_);
    llvm::Value* const table =
        read(getPtrTy(), body_.getArg(1), offsetof(hcamp_debug_thread, tile_blocks));
    const auto add = [&](std::uint64_t bytes, llvm::MaybeAlign alignment) {
      blocks.push_back(llvm::ConstantStruct::getAnon(
          {getInt32(bytes), getInt32(std::max<std::uint64_t>(alignment.valueOrOne().value(),
                                                             HCAMP_BLOCK_ALIGNMENT))}));
      return read(getPtrTy(), table, (blocks.size() - 1) * sizeof(void*));
    };
    llvm::Value* const segment = add(interface.has_one_tile_segment ? interface.tile_bytes : 0, {});
    for (llvm::GlobalVariable* variable : variables) {
      variable->replaceAllUsesWith(add(
          module.getDataLayout().getTypeAllocSize(variable->getValueType()), variable->getAlign()));
      variable->eraseFromParent();
    }
    for (llvm::CallInst* call : dynamic_uses)
      primitive::replace(*call, segment);
    return blocks;
  }

private:
  llvm::Value* read(llvm::Type* type, llvm::Value* base, std::size_t offset) {
    llvm::LoadInst* const load = CreateLoad(type, CreateConstGEP1_64(getInt8Ty(), base, offset));
    hide_from_sanitizers(*load);
    return load;
  }

  llvm::Function& body_;
};

hcamp_pause_kind kind_for_runtime(const llvm::CallInst& call) {
  const std::optional<ordering::pause> kind = ordering::pause_of(call);
  return kind == ordering::pause::barrier ? HCAMP_PAUSE_BARRIER
         : kind == ordering::pause::wait  ? HCAMP_PAUSE_WAIT
                                          : HCAMP_PAUSE_STEP;
}

/// Gives false if there are none.
bool call_runtime_at_pauses(kernel_module& kernel) {
  if (primitive::first_call_of(*kernel.module, primitive::barrier) == nullptr)
    return false;
  normalise_control_flow(*kernel.module);
  for (const auto& [rank, pause] : llvm::enumerate(checker::pauses_in_order(kernel))) {
    llvm::IRBuilder<> builder(pause);
    builder.CreateCall(kernel.module->getOrInsertFunction("hcamp_debug_pause", builder.getVoidTy(),
                                                          builder.getPtrTy(), builder.getInt32Ty()),
                       {kernel.body->getArg(1), builder.getInt32((rank + 1) * HCAMP_PAUSE_KINDS +
                                                                 kind_for_runtime(*pause))});
    pause->eraseFromParent();
  }
  return true;
}

/// See hcamp_debug_code. Lanes that stand by for their deputy must not pass it, so then only a wait
/// that seems endless is taken for one among lanes.
std::uint32_t patience_for(const lowered_kernel& lowered) {
  const bool lanes_block_each_other =
      !lowered.order.has_deputies ||
      llvm::any_of(llvm::instructions(*lowered.code.body), [](const llvm::Instruction& step) {
        return ordering::pause_of(step) == ordering::pause::urgent_step;
      });
  return lanes_block_each_other ? 2 : 1 << 20;
}

/// See hcamp_debug_code.
std::uint64_t stack_bytes_for(const llvm::Function& body, bool needs_own,
                              sanitizer_set sanitizers) {
  // A value may be spilt, and AddressSanitizer puts a margin around a local.
  constexpr std::uint64_t bytes_for_value = 16;
  constexpr std::uint64_t margin = 256;
  std::uint64_t frame = 0;
  for (const llvm::Instruction& instruction : llvm::instructions(body))
    if (const auto* const local = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      frame += local->getAllocationSize(body.getDataLayout())->getFixedValue() +
               2 * local->getAlign().value() + (sanitizers.address ? margin : 0);
    else
      frame += bytes_for_value;
  // For the C library, signal handlers and the sanitizers' reports.
  constexpr std::uint64_t room_for_calls = 128 << 10;
  if (!needs_own && frame < room_for_calls)
    return 0;
  // The odd cache line keeps the threads' frames from competing for the same sets.
  return llvm::alignTo(frame + room_for_calls, 2 * HCAMP_BLOCK_ALIGNMENT) + HCAMP_BLOCK_ALIGNMENT;
}

void prepare_for_back_end(llvm::Function& body, sanitizer_set sanitizers) {
  // x86 has one counter, and it ticks at a constant rate.
  for (llvm::CallInst* call : primitive::calls_of(*body.getParent(), "llvm.readsteadycounter"))
    call->setCalledFunction(
        llvm::Intrinsic::getDeclaration(body.getParent(), llvm::Intrinsic::readcyclecounter));
  // Debuggers and AddressSanitizer know only the locals of the first block.
  for (llvm::Instruction& local : llvm::make_early_inc_range(llvm::instructions(body)))
    if (llvm::isa<llvm::AllocaInst>(local) && &local != &body.front().front())
      local.moveBefore(&body.front().front());
  body.setLinkage(llvm::GlobalValue::InternalLinkage);
  body.setAttributes({});
  body.setDoesNotThrow();
  body.setUWTableKind(llvm::UWTableKind::Default);
  body.addFnAttr("frame-pointer", "all");
  if (sanitizers.address)
    body.addFnAttr(llvm::Attribute::SanitizeAddress);
  if (sanitizers.thread)
    body.addFnAttr(llvm::Attribute::SanitizeThread);
  // Which also keeps the instructions in their order.
  hurry_code_generation(body);
}

} // namespace

image add_entry(kernel_module& kernel, kernel_interface& interface, const lowered_kernel& lowered,
                sanitizer_set sanitizers) {
  llvm::Module& module = *kernel.module;
  llvm::Function& body = *kernel.body;
  const std::uint32_t patience = ordering::has_waits(module) ? patience_for(lowered) : 0;
  const bool pauses = call_runtime_at_pauses(kernel);
  thread_reader reader(body);
  reader.read_position(primitive::tile, offsetof(hcamp_debug_thread, tile));
  reader.read_position(primitive::thread, interface.is_tiled()
                                              ? offsetof(hcamp_debug_thread, thread)
                                              : offsetof(hcamp_debug_thread, tile));
  const auto blocks = reader.read_tile_blocks(interface);
  const std::uint64_t stack_bytes = stack_bytes_for(body, pauses || sanitizers.thread, sanitizers);
  // Odd, since threads that race are often a power of two apart.
  const std::uint32_t teams = sanitizers.thread ? 3 : 1;
  prepare_for_back_end(body, sanitizers);

  llvm::IRBuilder<> builder(module.getContext());
  const auto constant = [&](llvm::ArrayRef<llvm::Constant*> fields) {
    llvm::Constant* const value = llvm::ConstantStruct::getAnon(module.getContext(), fields);
    return new llvm::GlobalVariable(module, value->getType(), /*isConstant=*/true,
                                    llvm::GlobalValue::PrivateLinkage, value, "hcamp.debug");
  };
  llvm::Constant* const code =
      constant({&body, constant(blocks), builder.getInt64(stack_bytes),
                builder.getInt32(blocks.size()), builder.getInt32(interface.grid_offset),
                builder.getInt32(teams), builder.getInt32(patience)});
  llvm::Type* const pointer = builder.getPtrTy();
  auto* const entry = llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(), {pointer, pointer, pointer}, false),
      llvm::GlobalValue::ExternalLinkage, body.getName() + ".debug", module);
  entry->setUWTableKind(llvm::UWTableKind::Default);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", entry));
  builder.CreateCall(module.getOrInsertFunction("hcamp_debug_run", builder.getVoidTy(), pointer,
                                                pointer, pointer, pointer),
                     {code, entry->getArg(0), entry->getArg(1), entry->getArg(2)});
  llvm::Instruction* const end = builder.CreateRetVoid();
  // The mark only has the tiles start in order. The runtime does the polling, at each wait.
  if (ordering::has_polls_across_tiles(*lowered.code.module))
    ordering::mark_poll_across_tiles(*end, interface);
  run_passes(module, "globaldce");

  image result;
  result.entry = entry->getName();
  result.thread_scratch_bytes = teams * stack_bytes;
  result.code = std::move(kernel.module);
  ordering::keep_tiles_resident(result, interface);
  return result;
}

} // namespace hcamp::compiler::debug
