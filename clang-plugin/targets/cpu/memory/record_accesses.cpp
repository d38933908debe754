#include "targets/cpu/memory/records.h"

#include "analysis/records.h"
#include "targets/cpu/thread/region_analysis.h"

#include <llvm/Analysis/ScopedNoAliasAA.h>

namespace hcamp::compiler::cpu {
namespace {

/// A load of what the thread has just stored would keep that store from moving.
void forward_stored_values(region_analysis& analysis, independence are_apart) {
  for (const access& each : analysis.accesses())
    if (auto* const load = llvm::dyn_cast<llvm::LoadInst>(each.instruction))
      if (llvm::StoreInst* const store = store_read_by(*load, analysis, are_apart))
        primitive::replace(*load, store->getValueOperand());
}

void merge_record(const record& found) {
  const auto& [lowest_field, lowest] = *found.fields.begin();
  const std::int64_t bytes = access_bytes(*lowest);
  const bool is_load = llvm::isa<llvm::LoadInst>(lowest);
  llvm::IRBuilder<> builder(is_load ? found.earliest : found.latest);
  llvm::Type* const field_type = llvm::getLoadStoreType(lowest);
  llvm::Type* const type = llvm::ArrayType::get(field_type, found.span());
  llvm::Value* start = llvm::getLoadStorePointerOperand(found.earliest);
  if (lowest_field != 0)
    start = builder.CreatePtrAdd(start, builder.getInt64(lowest_field * bytes));
  const llvm::Align alignment = llvm::getLoadStoreAlignment(lowest);

  llvm::Value* whole = llvm::PoisonValue::get(type);
  if (is_load) {
    llvm::LoadInst* const load = builder.CreateAlignedLoad(type, start, alignment);
    load->copyMetadata(*lowest, {llvm::LLVMContext::MD_alias_scope, llvm::LLVMContext::MD_noalias});
    whole = load;
  }
  for (const auto& [field, access] : found.fields)
    if (is_load)
      access->replaceAllUsesWith(builder.CreateBitCast(
          builder.CreateExtractValue(whole, field - lowest_field), access->getType()));
    else
      whole = builder.CreateInsertValue(
          whole, builder.CreateBitCast(access->getOperand(0), field_type), field - lowest_field);
  if (!is_load)
    builder.CreateAlignedStore(whole, start, alignment);
  for (llvm::Instruction* access : llvm::make_second_range(found.fields))
    access->eraseFromParent();
}

} // namespace

void merge_record_accesses(llvm::Function& region) {
  for (const unsigned opcode : {llvm::Instruction::Load, llvm::Instruction::Store}) {
    region_analysis analysis(region);
    llvm::ScopedNoAliasAAResult scopes;
    analysis.aliases().addAAResult(scopes);
    const auto are_apart = [&](const llvm::Instruction& first, const llvm::Instruction& second) {
      return analysis.aliases().isNoAlias(llvm::MemoryLocation::get(&first),
                                          llvm::MemoryLocation::get(&second));
    };
    if (opcode == llvm::Instruction::Load)
      forward_stored_values(analysis, are_apart);
    llvm::for_each(find_records(analysis, opcode, are_apart), merge_record);
  }
}

bool moves_record(const llvm::Instruction& instruction) {
  return is_plain_access(instruction) && instruction.getAccessType()->isArrayTy();
}

} // namespace hcamp::compiler::cpu
