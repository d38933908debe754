#include "analysis/records.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler {
namespace {

/// Bounds each search among a block's accesses.
constexpr unsigned most_passed = 40;

bool is_hint(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::prefetch;
}

void drop_fields_beyond_gaps(record& found) {
  std::map<std::int64_t, llvm::Instruction*> run;
  found.latest = found.earliest;
  for (const std::int64_t step : {-1, 1})
    for (std::int64_t field = 0; found.fields.contains(field); field += step) {
      run[field] = found.fields[field];
      if (found.latest->comesBefore(run[field]))
        found.latest = run[field];
    }
  found.fields = std::move(run);
}

class record_finder {
public:
  record_finder(access_analysis& analysis, independence are_apart)
      : analysis_(analysis), are_apart_(are_apart) {}

  std::vector<record> find(unsigned opcode) && {
    for (llvm::Instruction& instruction : llvm::instructions(analysis_.function))
      if (instruction.getOpcode() == opcode && is_candidate(instruction) &&
          !taken_.contains(&instruction))
        collect_from(instruction);
    return std::move(records_);
  }

  llvm::StoreInst* store_read_by(llvm::LoadInst& load) {
    unsigned passed = 0;
    for (llvm::Instruction* earlier = is_candidate(load) ? load.getPrevNode() : nullptr;
         earlier != nullptr && passed < most_passed; earlier = earlier->getPrevNode()) {
      if (!earlier->mayWriteToMemory() || is_hint(*earlier))
        continue;
      ++passed;
      if (may_conflict(load, *earlier))
        return is_plain_access(*earlier) && earlier->getAccessType() == load.getType() &&
                       analysis_.distance(load, *earlier) == 0
                   ? llvm::cast<llvm::StoreInst>(earlier)
                   : nullptr;
    }
    return nullptr;
  }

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
    if (other.hasMetadata(llvm::LLVMContext::MD_invariant_load) || are_apart_(access, other) ||
        (view_of(first) && !may_be_global(second)) || (view_of(second) && !may_be_global(first)))
      return false;
    const std::optional<std::int64_t> distance = analysis_.distance(access, other);
    return !distance || (*distance < access_bytes(access) && -*distance < access_bytes(other));
  }

  /// Loads move up to the earliest, and stores down to the latest.
  void collect_from(llvm::Instruction& start) {
    const bool is_load = llvm::isa<llvm::LoadInst>(start);
    record found{&start, &start, {{0, &start}}};
    llvm::SmallVector<llvm::Instruction*> passed;
    for (llvm::Instruction* next = start.getNextNode();
         next != nullptr && passed.size() < most_passed; next = next->getNextNode()) {
      if (!next->mayReadOrWriteMemory() || is_hint(*next))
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
      drop_fields_beyond_gaps(found);
    if (found.fields.size() < 2)
      return;
    for (llvm::Instruction* member : llvm::make_second_range(found.fields))
      taken_.insert(member);
    records_.push_back(std::move(found));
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

  access_analysis& analysis_;
  independence are_apart_;
  std::vector<record> records_;
  llvm::SmallPtrSet<const llvm::Instruction*, 16> taken_;
};

} // namespace

std::vector<record> find_records(access_analysis& analysis, unsigned opcode,
                                 independence are_apart) {
  return record_finder(analysis, are_apart).find(opcode);
}

llvm::StoreInst* store_read_by(llvm::LoadInst& load, access_analysis& analysis,
                               independence are_apart) {
  return record_finder(analysis, are_apart).store_read_by(load);
}

} // namespace hcamp::compiler
