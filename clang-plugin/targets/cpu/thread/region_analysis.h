/// \file
/// The analyses that passes over a region's memory accesses share.
#pragma once

#include "analysis/loop_analysis.h"
#include "ir/primitives.h"
#include "ranges/marks.h"
#include "targets/cpu/thread/thread_function.h"
#include "targets/cpu/widen/widen.h"

#include <llvm/Analysis/ValueTracking.h>

namespace hcamp::compiler::cpu {

/// Whether the address may lie in the program's data, and not in the kernel's own memory.
inline bool may_be_global(const llvm::Value* address) {
  llvm::SmallVector<const llvm::Value*> origins;
  llvm::getUnderlyingObjects(address, origins, nullptr, /*MaxLookup=*/0);
  return !llvm::all_of(origins, [](const llvm::Value* origin) {
    const auto* const call = llvm::dyn_cast<llvm::CallInst>(origin);
    return llvm::isa<llvm::Argument>(origin) ||
           (call != nullptr &&
            call->getCalledOperand()->getName() == primitive::dynamic_tile_memory);
  });
}

/// If the address is derived from one captured view or pointer: where the argument block holds it.
inline std::optional<std::int64_t> view_of(const llvm::Value* address) {
  const auto* const load = llvm::dyn_cast<llvm::LoadInst>(llvm::getUnderlyingObject(address, 0));
  std::int64_t offset = 0;
  if (load == nullptr || llvm::GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset,
                                                                load->getDataLayout()) !=
                             load->getFunction()->getArg(argument_block))
    return std::nullopt;
  return offset;
}

inline bool is_plain_access(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) && !instruction.isAtomic() &&
         !instruction.isVolatile();
}

inline const llvm::Value* accessed_address(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)
             ? instruction.getOperand(0)
             : llvm::getLoadStorePointerOperand(&instruction);
}

inline bool shares_lines(shape address) {
  return address.stride != 0 && std::abs(address.stride) < cache_line_bytes;
}

/// Whether AVX2 can mask and permute a vector of this.
inline bool is_word(const llvm::Type* type) {
  return type->isFloatTy() || type->isDoubleTy() || type->isIntegerTy(32) || type->isIntegerTy(64);
}

inline std::int64_t access_bytes(llvm::Instruction& access) {
  return static_cast<std::int64_t>(
      access.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&access)));
}

/// A loop_analysis with shapes, for a normalised region.
class region_analysis : public loop_analysis {
public:
  explicit region_analysis(llvm::Function& region)
      : loop_analysis(region), flow(region), shapes(analyse_lanes(region, flow)) {}

  shape address_shape(const llvm::Instruction& access) const {
    return shapes.of(llvm::getLoadStorePointerOperand(&access));
  }

  /// How many bytes the second address lies above the first, if that is a constant.
  std::optional<std::int64_t> distance(llvm::Instruction& from, llvm::Instruction& to) {
    return constant(evolution().getMinusSCEV(address_of(to), address_of(from)));
  }

  /// How far the address moves in each iteration of the innermost loop around it.
  const llvm::SCEV* step_in_loop(llvm::Instruction& access) {
    const auto* const walk = llvm::dyn_cast<llvm::SCEVAddRecExpr>(address_of(access));
    return walk != nullptr && walk->isAffine() &&
                   walk->getLoop() == loops().getLoopFor(access.getParent())
               ? walk->getOperand(1)
               : nullptr;
  }

  /// The same, if no index wraps. That is good enough for a hint.
  const llvm::SCEV* likely_step_in_loop(llvm::Instruction& access) {
    const llvm::Loop* const loop = loops().getLoopFor(access.getParent());
    llvm::SmallPtrSet<const llvm::SCEVPredicate*, 2> assumed;
    const llvm::SCEVAddRecExpr* const walk =
        loop != nullptr
            ? evolution().convertSCEVToAddRecWithPredicates(address_of(access), loop, assumed)
            : nullptr;
    return walk != nullptr && walk->isAffine() && walk->getLoop() == loop ? walk->getOperand(1)
                                                                          : nullptr;
  }

  bool is_uniform(const llvm::SCEV* value) const {
    return !llvm::SCEVExprContains(value, [&](const llvm::SCEV* part) {
      const auto* const leaf = llvm::dyn_cast<llvm::SCEVUnknown>(part);
      return leaf != nullptr && !shapes.of(leaf->getValue()).is_uniform();
    });
  }

  static std::optional<std::int64_t> constant(const llvm::SCEV* value) {
    const auto* const known = llvm::dyn_cast_or_null<llvm::SCEVConstant>(value);
    return known != nullptr ? known->getAPInt().trySExtValue() : std::nullopt;
  }

  const control_flow flow;
  const shape_analysis shapes;

private:
  const llvm::SCEV* address_of(llvm::Instruction& access) {
    return evolution().getSCEV(llvm::getLoadStorePointerOperand(&access));
  }
};

inline unsigned instruction_count(const llvm::Loop& loop) {
  unsigned count = 0;
  for (const llvm::BasicBlock* block : loop.blocks())
    count += llvm::count_if(*block, std::not_fn(ranges::is_range_test));
  return count;
}

} // namespace hcamp::compiler::cpu
