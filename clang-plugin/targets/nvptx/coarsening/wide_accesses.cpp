#include "targets/nvptx/coarsening/wide_accesses.h"

#include "ir/primitives.h"
#include "targets/nvptx/coarsening/multiples.h"

#include <llvm/Analysis/ValueTracking.h>

#include <deque>

namespace hcamp::compiler::nvptx {
namespace {

/// An instruction that reads or writes memory. Without a form, it may touch any.
struct memory_use {
  llvm::Instruction* instruction;
  std::uint64_t threads; ///< A bit for each that takes part.
  std::optional<linear_form> form;
  std::int64_t bytes = 0;
  const llvm::Value* origin = nullptr;
  std::optional<std::int64_t> view;
  std::size_t number = 0;
  const memory_use* earlier_in_group = nullptr;

  bool writes() const { return instruction->mayWriteToMemory(); }
  std::int64_t begin() const { return form->constant; }
  std::int64_t end() const { return begin() + bytes; }
  bool overlaps(const memory_use& other) const {
    return begin() < other.end() && other.begin() < end();
  }
  bool is_in_variable() const { return llvm::isa<llvm::GlobalVariable, llvm::AllocaInst>(origin); }
};

/// Loads or stores within one aligned span of the widest access, which could all happen at once.
using group = llvm::SmallVector<const memory_use*, 4>;

bool can_merge(const memory_use& use) {
  if (!use.form || !is_plain_access(*use.instruction) ||
      llvm::isa<llvm::Argument, llvm::AllocaInst>(use.origin))
    return false;
  const llvm::Type& type = *use.instruction->getAccessType();
  return (type.isIntegerTy(8 * use.bytes) || type.isIEEELikeFPTy()) && use.bytes <= 8 &&
         llvm::isPowerOf2_64(use.bytes) && use.begin() % use.bytes == 0;
}

/// A wide access is a vector of words, of which each member is one or a part.
class wide_access : llvm::IRBuilder<> {
public:
  wide_access(const group& members, std::int64_t begin, unsigned bytes)
      : IRBuilder((members[0]->writes() ? members.back() : members[0])->instruction),
        members_(members), begin_(begin), alignment_(bytes),
        word_bytes_(std::clamp<unsigned>(members[0]->bytes, std::min(bytes, 4U), 8)),
        word_(getIntNTy(8 * word_bytes_)),
        type_(llvm::FixedVectorType::get(word_, bytes / word_bytes_)) {}

  void load() {
    llvm::Value* const words = CreateAlignedLoad(type_, address_from(*members_[0]), alignment_);
    for (const memory_use* part : members_) {
      llvm::Value* const word = CreateExtractElement(words, word_of(*part));
      part->instruction->replaceAllUsesWith(
          CreateBitCast(CreateTrunc(CreateLShr(word, shift_of(*part)), getIntNTy(8 * part->bytes)),
                        part->instruction->getType()));
    }
  }

  void store() {
    llvm::Value* words = llvm::Constant::getNullValue(type_);
    for (const memory_use* part : members_) {
      llvm::Value* word =
          CreateBitCast(part->instruction->getOperand(0), getIntNTy(8 * part->bytes));
      // A member that was never set must not spoil its neighbours.
      if (part->bytes < word_bytes_)
        word = CreateOr(CreateShl(CreateZExt(CreateFreeze(word), word_), shift_of(*part)),
                        CreateExtractElement(words, word_of(*part)));
      words = CreateInsertElement(words, word, word_of(*part));
    }
    CreateAlignedStore(words, address_from(*members_.back()), alignment_);
  }

private:
  llvm::Value* address_from(const memory_use& part) {
    return CreatePtrAdd(llvm::getLoadStorePointerOperand(part.instruction),
                        getInt64(begin_ - part.begin()));
  }
  std::uint64_t word_of(const memory_use& part) const {
    return (part.begin() - begin_) / word_bytes_;
  }
  std::uint64_t shift_of(const memory_use& part) const {
    return (part.begin() - begin_) % word_bytes_ * 8;
  }

  const group& members_;
  std::int64_t begin_;
  llvm::Align alignment_;
  unsigned word_bytes_;
  llvm::Type* word_;
  llvm::Type* type_;
};

class access_merger {
public:
  access_merger(llvm::Function& body, const kernel_interface& interface, const mapping& plan,
                const thread_copies& copies, std::vector<requirement>& assumed)
      : interface_(interface), plan_(plan),
        prover_(body, plan.runs_neighbours ? plan.threads[0] : 1, plan.merges == merging::all,
                assumed) {
    for (const auto& [original, all] : copies)
      for (const auto& [thread, copy] : llvm::enumerate(all))
        threads_[copy] |= std::uint64_t{1} << thread;
  }

  /// Every proof comes before the first change, since the forms name loads.
  void run(llvm::Function& body) {
    for (llvm::BasicBlock& block : body)
      for (const group& members : find_groups(block))
        divide(members, span_of(*members[0]), widest_access_bytes);
    for (const auto& [members, begin, bytes] : chosen_) {
      wide_access wide(members, begin, bytes);
      members[0]->writes() ? wide.store() : wide.load();
    }
    for (const choice& done : chosen_)
      for (const memory_use* part : done.members)
        part->instruction->eraseFromParent();
  }

private:
  struct choice {
    group members;
    std::int64_t begin;
    unsigned bytes;
  };

  static std::int64_t span_of(const memory_use& use) {
    return use.begin() & -std::int64_t{widest_access_bytes};
  }

  memory_use describe(llvm::Instruction& instruction) const {
    const std::uint64_t threads = threads_.lookup(&instruction);
    const llvm::Value* const address = accessed_address(instruction);
    if (address == nullptr || !is_plain_access(instruction))
      return {&instruction, ~std::uint64_t{0}, std::nullopt, 0, nullptr, std::nullopt};
    return {&instruction,
            threads != 0 ? threads : ~std::uint64_t{0},
            linear_form(*address, extension::none, instruction.getDataLayout()),
            access_bytes(instruction),
            llvm::getUnderlyingObject(address, 0),
            view_of(address)};
  }

  /// Different threads never conflict, since the kernel has no data race.
  bool conflict(const memory_use& one, const memory_use& other) const {
    if (!one.form || !other.form)
      return true;
    if ((!one.writes() && !other.writes()) || (one.threads & other.threads) == 0 ||
        llvm::isa<llvm::Argument>(one.origin) || llvm::isa<llvm::Argument>(other.origin))
      return false;
    if (one.form->terms == other.form->terms)
      return one.overlaps(other);
    if (one.view && other.view)
      return one.view == other.view || !plan_.assumes_disjoint_views;
    return one.origin == other.origin || !(one.is_in_variable() || one.view) ||
           !(other.is_in_variable() || other.view);
  }

  /// A load joins the first of its group. A store draws the earlier ones to itself.
  bool can_join(const group& members, const memory_use& last) const {
    constexpr std::size_t longest_move = 256;
    if (last.number - members[0]->number > longest_move)
      return false;
    for (std::size_t number = members[0]->number; number < last.number; ++number) {
      if (last.writes() && llvm::any_of(members, [&](const memory_use* part) {
            return part->overlaps(last) ||
                   (part->number < number && conflict(*part, uses_[number]));
          }))
        return false;
      // The whole group of a store may end up in its place.
      for (const memory_use* other = &uses_[number]; !last.writes() && other != nullptr;
           other = other->earlier_in_group)
        if (conflict(last, *other))
          return false;
    }
    return true;
  }

  std::vector<group> find_groups(llvm::BasicBlock& block) {
    std::vector<group> groups;
    std::map<std::tuple<linear_form::term_map, std::int64_t, bool, bool>, std::size_t> open;
    for (llvm::Instruction& instruction : block) {
      if (!instruction.mayReadOrWriteMemory())
        continue;
      memory_use& use = uses_.emplace_back(describe(instruction));
      use.number = uses_.size() - 1;
      if (!can_merge(use))
        continue;
      const auto [entry, is_new] = open.try_emplace(
          {use.form->terms, span_of(use), use.writes(), use.bytes == 8}, groups.size());
      if (is_new || !can_join(groups[entry->second], use)) {
        entry->second = groups.size();
        groups.emplace_back();
      }
      group& members = groups[entry->second];
      if (use.writes() && !members.empty())
        use.earlier_in_group = members.back();
      members.push_back(&use);
    }
    return groups;
  }

  /// A load may take in a few bytes that nobody asked for, which lie in the same page.
  bool is_worth_one_access(const group& members, std::int64_t begin, unsigned bytes) const {
    unsigned covered = 0;
    for (const memory_use* part : members)
      covered |= ((1U << part->bytes) - 1) << (part->begin() - begin);
    const unsigned half = (1U << bytes / 2) - 1;
    if (plan_.merges == merging::records && members[0]->view &&
        llvm::MinAlign(element_bytes_at(members[0]->origin, interface_), bytes) < bytes)
      return false;
    return (covered & half) != 0 && covered > half &&
           static_cast<unsigned>(std::popcount(covered)) >=
               (members[0]->writes() ? bytes : bytes / 2);
  }

  void divide(const group& candidates, std::int64_t begin, unsigned bytes) {
    group members;
    llvm::copy_if(candidates, std::back_inserter(members), [&](const memory_use* part) {
      return part->begin() >= begin && part->end() <= begin + bytes;
    });
    if (llvm::all_of(members, [&](const memory_use* part) {
          return part->begin() == members[0]->begin() && part->bytes == members[0]->bytes &&
                 llvm::getLoadStoreAlignment(part->instruction) >= part->bytes;
        }))
      return;
    if (is_worth_one_access(members, begin, bytes) &&
        prover_.is_multiple(members[0]->form->terms, bytes))
      return chosen_.push_back({members, begin, bytes});
    divide(members, begin, bytes / 2);
    divide(members, begin + bytes / 2, bytes / 2);
  }

  const kernel_interface& interface_;
  const mapping& plan_;
  multiple_prover prover_;
  llvm::DenseMap<const llvm::Instruction*, std::uint64_t> threads_;
  std::deque<memory_use> uses_;
  std::vector<choice> chosen_;
};

} // namespace

unsigned element_bytes_at(const llvm::Value* address, const kernel_interface& interface) {
  const capture* const view = interface.view_at(view_of(address));
  return view != nullptr ? view->element_bytes : 0;
}

std::vector<requirement> merge_accesses(llvm::Function& body, const kernel_interface& interface,
                                        const mapping& plan, const thread_copies& copies) {
  std::vector<requirement> assumed;
  access_merger(body, interface, plan, copies, assumed).run(body);
  return assumed;
}

} // namespace hcamp::compiler::nvptx
