#include "targets/amdgpu/memory.h"

#include "ir/primitives.h"
#include "lowering/tile_memory.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/AMDGPUAddrSpace.h>
#include <llvm/Support/OptimizedStructLayout.h>

namespace hcamp::compiler::amdgpu {
namespace {

/// A wavefront of 64 has under 8 MiB of scratch memory, and spilled registers need some too.
constexpr std::uint64_t most_local_bytes = 120 * 1024;

/// As LLVM will lay the variables out: it aligns each for the widest access that fits it.
std::uint64_t lds_bytes(llvm::Module& module) {
  llvm::SmallVector<llvm::OptimizedStructLayoutField> fields;
  for (const llvm::GlobalVariable* variable : tile_variables(module)) {
    const std::uint64_t bytes = std::max<std::uint64_t>(
        module.getDataLayout().getTypeAllocSize(variable->getValueType()), 1);
    const llvm::Align widest(std::min<std::uint64_t>(llvm::PowerOf2Ceil(bytes), 16));
    fields.emplace_back(variable, bytes, std::max(variable->getAlign().valueOrOne(), widest));
  }
  return llvm::performOptimizedStructLayout(fields).first;
}

llvm::Constant* as_flat(llvm::GlobalVariable* variable) {
  return llvm::ConstantExpr::getAddrSpaceCast(variable,
                                              llvm::PointerType::get(variable->getContext(), 0));
}

void move_to(unsigned space, llvm::GlobalVariable& variable, llvm::Constant* contents) {
  auto* const moved =
      new llvm::GlobalVariable(*variable.getParent(), variable.getValueType(),
                               variable.isConstant(), llvm::GlobalValue::InternalLinkage, contents,
                               "", nullptr, llvm::GlobalValue::NotThreadLocal, space);
  moved->takeName(&variable);
  moved->setAlignment(variable.getAlign());
  variable.replaceAllUsesWith(as_flat(moved));
  variable.eraseFromParent();
}

void make_private(llvm::AllocaInst& local) {
  llvm::IRBuilder<> builder(&local);
  llvm::AllocaInst* const moved = builder.CreateAlloca(
      local.getAllocatedType(), llvm::AMDGPUAS::PRIVATE_ADDRESS, local.getArraySize());
  moved->setAlignment(local.getAlign());
  for (llvm::User* user : llvm::make_early_inc_range(local.users()))
    if (auto* const marker = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user)) {
      llvm::IRBuilder<>(marker).CreateIntrinsic(marker->getIntrinsicID(), {moved->getType()},
                                                {marker->getArgOperand(0), moved});
      marker->eraseFromParent();
    }
  primitive::replace(local, builder.CreateAddrSpaceCast(moved, builder.getPtrTy()));
}

} // namespace

llvm::Error check_memory_limits(const kernel_module& kernel) {
  if (const std::uint64_t bytes = lds_bytes(*kernel.module); bytes > HCAMP_MAX_TILE_BYTES)
    return llvm::createStringError(
        "with padding and room for wavefront functions, its tile_static variables take " +
        llvm::Twine(bytes) + " bytes of " + llvm::Twine(HCAMP_MAX_TILE_BYTES) +
        ". Make them smaller");
  std::uint64_t bytes = 0;
  for (const llvm::Instruction& instruction : llvm::instructions(*kernel.body))
    if (const auto* const local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      const std::optional<llvm::TypeSize> size = local->getAllocationSize(local->getDataLayout());
      if (!size)
        return llvm::createStringError("it has an array of variable length. Fix the length");
      bytes += *size;
    }
  if (bytes > most_local_bytes)
    return llvm::createStringError("its local variables take " + llvm::Twine(bytes) +
                                   " bytes, and a thread can have " +
                                   llvm::Twine(most_local_bytes) + ". Make them smaller");
  return llvm::Error::success();
}

void assign_address_spaces(kernel_module& kernel) {
  llvm::Module& module = *kernel.module;
  for (llvm::GlobalVariable* variable : tile_variables(module))
    move_to(llvm::AMDGPUAS::LOCAL_ADDRESS, *variable,
            llvm::UndefValue::get(variable->getValueType()));
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals()))
    if (variable.getAddressSpace() == 0 && variable.hasInitializer())
      move_to(variable.isConstant() ? llvm::AMDGPUAS::CONSTANT_ADDRESS
                                    : llvm::AMDGPUAS::GLOBAL_ADDRESS,
              variable, variable.getInitializer());

  if (const auto calls = primitive::calls_of(module, primitive::dynamic_tile_memory);
      !calls.empty()) {
    // A declaration of no size stands for the LDS that follows a kernel's variables.
    auto* const dynamic = new llvm::GlobalVariable(
        module, llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), 0),
        /*isConstant=*/false, llvm::GlobalValue::ExternalLinkage, nullptr, "dynamic_tile_memory",
        nullptr, llvm::GlobalValue::NotThreadLocal, llvm::AMDGPUAS::LOCAL_ADDRESS);
    dynamic->setAlignment(llvm::Align(HCAMP_BLOCK_ALIGNMENT));
    for (llvm::CallInst* call : calls)
      primitive::replace(*call, as_flat(dynamic));
  }

  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::instructions(*kernel.body)))
    if (auto* const local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        local != nullptr && local->getAddressSpace() == 0)
      make_private(*local);
}

} // namespace hcamp::compiler::amdgpu
