#include "targets/cpu/memory/record_accesses.h"

#include "targets/cpu/memory/overlap_checks.h"
#include "targets/cpu/memory/prefetching.h"
#include "targets/cpu/thread/region_analysis.h"

#include <llvm/IR/InstIterator.h>

#include <map>

namespace hcamp::compiler::cpu {
namespace {

/// Bounds each search among a block's accesses.
constexpr unsigned most_passed = 40;

struct record {
  std::int64_t span() const { return fields.rbegin()->first - fields.begin()->first + 1; }

  void drop_fields_beyond_gaps() {
    std::map<std::int64_t, llvm::Instruction*> run;
    latest = earliest;
    for (const std::int64_t step : {-1, 1})
      for (std::int64_t field = 0; fields.contains(field); field += step) {
        run[field] = fields[field];
        if (latest->comesBefore(run[field]))
          latest = run[field];
      }
    fields = std::move(run);
  }

  llvm::Instruction* earliest;
  llvm::Instruction* latest;
  /// By their distance from the earliest, in fields.
  std::map<std::int64_t, llvm::Instruction*> fields;
};

class record_finder {
public:
  record_finder(llvm::Function& region, unsigned opcode) : analysis_(region) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(region)))
      if (opcode == llvm::Instruction::Load && instruction.getOpcode() == opcode &&
          is_candidate(instruction))
        forward_stored_value(instruction);
    for (llvm::Instruction& instruction : llvm::instructions(region))
      if (instruction.getOpcode() == opcode && is_candidate(instruction) &&
          !taken_.contains(&instruction))
        collect_from(instruction);
  }

  std::vector<record> records;

private:
  bool is_candidate(llvm::Instruction& access) {
    if (!is_plain_access(access))
      return false;
    const llvm::Type* const type = llvm::getLoadStoreType(&access);
    const std::int64_t bytes = access_bytes(access);
    const shape address = analysis_.address_shape(access);
    return (type->isIntegerTy(bytes * 8) || type->isFloatTy() || type->isDoubleTy()) &&
           llvm::isPowerOf2_64(bytes) && bytes <= 8 &&
           (address.is_varying() || std::abs(address.stride) > bytes);
  }

  bool may_conflict(llvm::Instruction& access, llvm::Instruction& other) {
    if (!access.mayWriteToMemory() && !other.mayWriteToMemory())
      return false;
    if (!is_plain_access(other))
      return true;
    const llvm::Value* const first = llvm::getLoadStorePointerOperand(&access);
    const llvm::Value* const second = llvm::getLoadStorePointerOperand(&other);
    if (other.hasMetadata(llvm::LLVMContext::MD_invariant_load) ||
        are_checked_apart(access, other) || (view_of(first) && !may_be_global(second)) ||
        (view_of(second) && !may_be_global(first)))
      return false;
    const std::optional<std::int64_t> distance = analysis_.distance(access, other);
    return !distance || (*distance < access_bytes(access) && -*distance < access_bytes(other));
  }

  /// A load of what the thread has just stored would keep that store from moving.
  void forward_stored_value(llvm::Instruction& load) {
    unsigned passed = 0;
    for (llvm::Instruction* earlier = load.getPrevNode();
         earlier != nullptr && passed < most_passed; earlier = earlier->getPrevNode()) {
      if (!earlier->mayWriteToMemory() || is_prefetch(*earlier))
        continue;
      ++passed;
      if (!may_conflict(load, *earlier))
        continue;
      if (is_plain_access(*earlier) && earlier->getAccessType() == load.getType() &&
          analysis_.distance(load, *earlier) == 0) {
        load.replaceAllUsesWith(earlier->getOperand(0));
        load.eraseFromParent();
      }
      return;
    }
  }

  /// Loads move up to the earliest, and stores down to the latest.
  void collect_from(llvm::Instruction& start) {
    const bool is_load = llvm::isa<llvm::LoadInst>(start);
    record found{&start, &start, {{0, &start}}};
    llvm::SmallVector<llvm::Instruction*> passed;
    for (llvm::Instruction* next = start.getNextNode();
         next != nullptr && passed.size() < most_passed; next = next->getNextNode()) {
      if (!next->mayReadOrWriteMemory() || is_prefetch(*next))
        continue;
      const auto conflicts = [&](llvm::Instruction* access) {
        return may_conflict(*access, *next);
      };
      if (!is_load && llvm::any_of(llvm::make_second_range(found.fields), conflicts))
        break;
      const std::optional<std::int64_t> field = field_in(found, *next);
      if (field && (!is_load || llvm::none_of(passed, [&](auto* other) {
            return may_conflict(*next, *other);
          }))) {
        found.fields[*field] = found.latest = next;
      } else {
        passed.push_back(next);
      }
    }
    if (!is_load)
      found.drop_fields_beyond_gaps();
    if (found.fields.size() < 2)
      return;
    for (llvm::Instruction* member : llvm::make_second_range(found.fields))
      taken_.insert(member);
    records.push_back(std::move(found));
  }

  std::optional<std::int64_t> field_in(const record& found, llvm::Instruction& access) {
    const std::int64_t bytes = access_bytes(*found.earliest);
    if (access.getOpcode() != found.earliest->getOpcode() || !is_candidate(access) ||
        taken_.contains(&access) || access_bytes(access) != bytes)
      return std::nullopt;
    const std::optional<std::int64_t> distance = analysis_.distance(*found.earliest, access);
    if (!distance || *distance % bytes != 0 || found.fields.contains(*distance / bytes))
      return std::nullopt;
    const std::int64_t field = *distance / bytes;
    const shape address = analysis_.address_shape(access);
    const std::int64_t most = address.is_varying()
                                  ? most_record_fields
                                  : std::min(most_record_fields, std::abs(address.stride) / bytes);
    return field > found.fields.rbegin()->first - most && field < found.fields.begin()->first + most
               ? std::optional(field)
               : std::nullopt;
  }

  region_analysis analysis_;
  llvm::SmallPtrSet<const llvm::Instruction*, 16> taken_;
};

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
    copy_overlap_mark(*lowest, *load);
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
  // One kind at a time, or a load could move up past a store that moves down.
  for (const unsigned opcode : {llvm::Instruction::Load, llvm::Instruction::Store}) {
    const std::vector<record> records = record_finder(region, opcode).records;
    llvm::for_each(records, merge_record);
  }
}

bool moves_record(const llvm::Instruction& instruction) {
  return is_plain_access(instruction) && instruction.getAccessType()->isArrayTy();
}

} // namespace hcamp::compiler::cpu
