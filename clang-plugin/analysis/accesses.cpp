#include "analysis/accesses.h"

#include "analysis/roots.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler {
namespace {

const llvm::SCEV* step_of(const llvm::SCEV* address, const llvm::Loop* loop) {
  const auto* const walk = llvm::dyn_cast_or_null<llvm::SCEVAddRecExpr>(address);
  return walk != nullptr && walk->isAffine() && walk->getLoop() == loop ? walk->getOperand(1)
                                                                        : nullptr;
}

} // namespace

bool may_be_global(const llvm::Value* address) {
  return !llvm::all_of(roots_of(address), [](const llvm::Value* root) {
    return llvm::isa<llvm::Argument, llvm::AllocaInst>(root) || is_tile_memory(root);
  });
}

std::optional<std::int64_t> view_of(const llvm::Value* address) {
  return place_in_block(without_offsets(address));
}

const llvm::Value* accessed_address(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)
             ? instruction.getOperand(0)
             : llvm::getLoadStorePointerOperand(&instruction);
}

std::int64_t access_bytes(const llvm::Instruction& access) {
  return static_cast<std::int64_t>(access.getDataLayout().getTypeStoreSize(access.getAccessType()));
}

access_analysis::access_analysis(llvm::Function& code, std::vector<shape_map> axes)
    : function(code), flow(code), shapes(flow, axes.front()),
      scalars_(code, flow.dominators(), flow.loops()), axes_(std::move(axes)),
      shapes_of_axes_(axes_.size()) {
  for (llvm::Instruction& instruction : llvm::instructions(code)) {
    auto* const address = const_cast<llvm::Value*>(accessed_address(instruction));
    if (address == nullptr)
      continue;
    const llvm::Loop* const loop = flow.loop_of(instruction.getParent());
    llvm::SmallPtrSet<const llvm::SCEVPredicate*, 2> assumed;
    const llvm::SCEV* const walk =
        loop != nullptr
            ? evolution().convertSCEVToAddRecWithPredicates(address_of(instruction), loop, assumed)
            : nullptr;
    numbers_[&instruction] = accesses_.size();
    accesses_.push_back({&instruction, address, access_bytes(instruction), may_be_global(address),
                         view_of(address), shapes.of(address), loop, step_of(walk, loop),
                         pieces_of(*address, shapes), find_index_pattern(instruction, shapes)});
  }
}

llvm::SmallVector<const access*> access_analysis::accesses_in(const llvm::Loop& loop) const {
  llvm::SmallVector<const access*> found;
  for (const llvm::BasicBlock* block : loop.blocks())
    for (const llvm::Instruction& instruction : *block)
      if (const access* const each = find(instruction); each != nullptr && each->loop == &loop)
        found.push_back(each);
  return found;
}

const access* access_analysis::find(const llvm::Instruction& instruction) const {
  const auto found = numbers_.find(&instruction);
  return found != numbers_.end() ? &accesses_[found->second] : nullptr;
}

const shape_analysis& access_analysis::shapes_along(unsigned axis) const {
  if (axis == 0)
    return shapes;
  std::optional<shape_analysis>& known = shapes_of_axes_[axis];
  return known ? *known : known.emplace(flow, axes_[axis]);
}

bool access_analysis::is_transposed(const access& each) const {
  constexpr std::int64_t shortest_column = 8;
  const shape in_column = shapes_along(1).of(each.address);
  return each.is_plain() && is_word(each.instruction->getAccessType()) &&
         is_exactly_linear(in_column) && in_column.stride == each.bytes &&
         (each.along_row.is_varying() ||
          std::abs(each.along_row.stride) >= shortest_column * each.bytes);
}

std::optional<std::int64_t> access_analysis::distance(llvm::Instruction& from,
                                                      llvm::Instruction& to) {
  return constant(evolution().getMinusSCEV(address_of(to), address_of(from)));
}

const llvm::SCEV* access_analysis::step_in_loop(llvm::Instruction& access) {
  return step_of(address_of(access), flow.loop_of(access.getParent()));
}

bool access_analysis::is_uniform(const llvm::SCEV* value) const {
  return !llvm::SCEVExprContains(value, [&](const llvm::SCEV* part) {
    const auto* const leaf = llvm::dyn_cast<llvm::SCEVUnknown>(part);
    return leaf != nullptr && !shapes.of(leaf->getValue()).is_uniform();
  });
}

std::optional<std::int64_t> access_analysis::constant(const llvm::SCEV* value) {
  const auto* const known = llvm::dyn_cast_or_null<llvm::SCEVConstant>(value);
  return known != nullptr ? known->getAPInt().trySExtValue() : std::nullopt;
}

const llvm::SCEV* access_analysis::address_of(const llvm::Instruction& access) {
  return evolution().getSCEV(const_cast<llvm::Value*>(accessed_address(access)));
}

} // namespace hcamp::compiler
