#include "ranges/plan.h"

#include "ir/remarks.h"
#include "ranges/echoes.h"
#include "ranges/value_ranges.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Constants.h>

#include <set>

namespace hcamp::compiler::ranges {
namespace {

std::string mark_name(const access& marked) {
  return "hcamp.safety." + std::to_string(marked.operand);
}

class planner {
public:
  planner(llvm::Function& body, const kernel_interface& interface, bool trusts_launch)
      : origins_(body, interface), steps_(interface), ranges_(body, origins_, steps_),
        trusts_launch_(trusts_launch) {}

  safety judge(const access& next) {
    llvm::SmallVector<hcamp_range_claim, 2> needed;
    for (const memory_set sources = origins_.of(next.address());
         const unsigned number : sources.set_bits()) {
      if (number == origins::unchecked)
        continue;
      const memory& source = origins_.all()[number];
      const step bytes = bytes_of(next, number);
      const step reached =
          steps_.provided(bytes, ranges_.arrival_at(next.instruction->getParent()));
      if (source.form != memory::kind::view &&
          steps_.always_within(reached, {0, static_cast<std::int64_t>(source.bytes) - 1}))
        continue;
      const bool has_fixed_size = source.form == memory::kind::variable;
      if (!trusts_launch_ || steps_[bytes].is_open() ||
          (has_fixed_size && !steps_[bytes].depends_on_launch))
        return safety::tested;
      needed.push_back(claim_for(source, reached));
    }
    for (const hcamp_range_claim& claim : needed)
      if (made_.insert({claim.step, claim.memory, claim.detail}).second)
        claims_.push_back(claim);
    return needed.empty() ? safety::certain : safety::proven_at_launch;
  }

  range_proof finish() {
    llvm::SmallVector<step> wanted(
        llvm::map_range(claims_, [](const hcamp_range_claim& claim) { return claim.step; }));
    std::vector<hcamp_range_step> steps = steps_.extract(wanted);
    for (auto&& [claim, number] : llvm::zip(claims_, wanted))
      claim.step = number;
    return {std::move(steps), std::move(claims_)};
  }

private:
  /// The distances of all the bytes that the access may touch.
  step bytes_of(const access& next, unsigned source) {
    const llvm::BasicBlock* const place = next.instruction->getParent();
    const step first = ranges_.of_pointer(next.address(), source, place);
    const step last = steps_.combine(HCAMP_RANGE_ADD, 64, ranges_.of_integer(next.bytes, place),
                                     steps_.constant(-1));
    const step zero = steps_.constant(0);
    step within = steps_.either(zero, last);
    // A negative length is a huge one.
    if (steps_[within].in_any_launch.low < 0)
      within = steps_.combine(HCAMP_RANGE_WITHIN, 64, within,
                              steps_.either(zero, steps_.constant(INT64_MAX)));
    return steps_.combine(HCAMP_RANGE_ADD, 64, first, within);
  }

  hcamp_range_claim claim_for(const memory& source, step bytes) const {
    const std::uint32_t positions = steps_[bytes].positions;
    if (source.form == memory::kind::view)
      return {bytes, HCAMP_RANGE_IN_VIEW, source.view_offset, positions};
    return {bytes,
            source.form == memory::kind::variable ? HCAMP_RANGE_IN_VARIABLE
                                                  : HCAMP_RANGE_IN_TILE_SEGMENT,
            static_cast<std::uint32_t>(source.bytes), positions};
  }

  origins origins_;
  step_list steps_;
  value_ranges ranges_;
  bool trusts_launch_;
  std::vector<hcamp_range_claim> claims_;
  std::set<std::array<std::uint32_t, 3>> made_;
};

} // namespace

range_proof plan_range_checks(llvm::Function& body, const kernel_interface& interface,
                              bool trusts_launch) {
  planner plan(body, interface, trusts_launch);
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&body))
    for (llvm::Instruction& instruction : *block)
      for (const access& next : accesses_of(instruction)) {
        const safety found = plan.judge(next);
        set_safety(next, found);
        if (found == safety::tested && trusts_launch && !is_echo(instruction))
          remark_on(instruction, verdict::missed,
                    "each thread tests this index, since a launch cannot prove it in range");
      }
  return plan.finish();
}

safety safety_of(const access& marked) {
  const llvm::MDNode* const mark = marked.instruction->getMetadata(mark_name(marked));
  if (mark == nullptr)
    return safety::certain;
  return llvm::mdconst::extract<llvm::ConstantInt>(mark->getOperand(0))->isOne()
             ? safety::tested
             : safety::proven_at_launch;
}

void set_safety(const access& marked, safety found) {
  llvm::LLVMContext& context = marked.instruction->getContext();
  llvm::Constant* const is_tested = llvm::ConstantInt::getBool(context, found == safety::tested);
  marked.instruction->setMetadata(
      mark_name(marked),
      found == safety::certain
          ? nullptr
          : llvm::MDNode::get(context, llvm::ConstantAsMetadata::get(is_tested)));
}

} // namespace hcamp::compiler::ranges
