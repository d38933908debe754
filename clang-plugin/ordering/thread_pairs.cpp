#include "ordering/thread_pairs.h"

#include "ir/effort.h"
#include "lowering/launch_shape.h"
#include "ordering/linear_addresses.h"
#include "ordering/pauses.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler::ordering {
namespace {

std::array<llvm::Value*, HCAMP_AXES> add_lengths(kernel_module& kernel,
                                                 const kernel_interface& interface) {
  normalise_control_flow(*kernel.module);
  launch_shape shape(*kernel.body, interface);
  return {shape.threads(0), shape.threads(1), shape.threads(2)};
}

/// Along one axis of a tile.
int most_threads(const kernel_interface& interface, unsigned axis) {
  const int size = interface.tile[axis];
  return size == -1 ? HCAMP_MAX_TILE_THREADS : std::abs(size);
}

/// The indices within rows, each with its row's length. `a[0][i]` may run over all rows.
llvm::SmallVector<std::pair<const llvm::Value*, std::uint64_t>>
inner_subscripts(const llvm::Value* address) {
  llvm::SmallVector<std::pair<const llvm::Value*, std::uint64_t>> found;
  for (auto* step = llvm::dyn_cast<llvm::GEPOperator>(address); step != nullptr;
       step = llvm::dyn_cast<llvm::GEPOperator>(step->getPointerOperand())) {
    const std::size_t start = found.size();
    std::uint64_t length = 0;
    for (auto index = llvm::gep_type_begin(step); index != llvm::gep_type_end(step); ++index) {
      if (!llvm::isa<llvm::Constant>(index.getOperand()))
        found.insert(found.begin() + start, {index.getOperand(), length});
      const llvm::Type* const type = index.getIndexedType();
      length = type->isArrayTy() ? type->getArrayNumElements() : 0;
    }
    const auto* const first = llvm::dyn_cast<llvm::ConstantInt>(step->getOperand(1));
    if (first == nullptr || first->isNegative())
      break;
  }
  if (!found.empty())
    found.pop_back();
  return found;
}

/// A plain read of a captured view counts as one, since no other thread may write there meanwhile.
bool is_function_of_operands(const llvm::Instruction& instruction) {
  if (const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    const auto* const base =
        llvm::dyn_cast<llvm::LoadInst>(llvm::getUnderlyingObject(load->getPointerOperand(), 0));
    return load->isSimple() && base != nullptr &&
           base->hasMetadata(llvm::LLVMContext::MD_invariant_load);
  }
  return !instruction.mayReadOrWriteMemory() && !llvm::isa<llvm::PHINode>(instruction) &&
         (!llvm::isa<llvm::CallInst>(instruction) || llvm::isa<llvm::IntrinsicInst>(instruction));
}

formula overlap(const located_access& first, formula first_address, const located_access& second,
                formula second_address, formula_pool& pool) {
  llvm::SMTSolver& solver = pool.solver;
  const auto is_aligned = [](const located_access& access) {
    return access.instruction->isAtomic() ||
           (llvm::isa<llvm::LoadInst, llvm::StoreInst>(access.instruction) &&
            llvm::getLoadStoreAlignment(access.instruction).value() >= access.bytes);
  };
  if (first.bytes == second.bytes && is_aligned(first) && is_aligned(second))
    return solver.mkEqual(first_address, second_address);
  const formula distance = solver.mkBVSub(first_address, second_address);
  return solver.mkBVUlt(solver.mkBVAdd(distance, pool.number(first.bytes - 1, 64)),
                        pool.number(first.bytes + second.bytes - 1, 64));
}

} // namespace

thread_pairs::thread_pairs(kernel_module& kernel, const kernel_interface& interface)
    : interface_(interface), lengths_(add_lengths(kernel, interface)), flow(*kernel.body),
      shapes(analyse_threads(*kernel.body, flow)), dominators(*kernel.body),
      post_dominators(*kernel.body) {}

bool thread_pairs::has_barrier_in_each_iteration(const llvm::Loop& loop) const {
  return llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
    return dominators.dominates(block, loop.getLoopLatch()) &&
           llvm::any_of(*block, [](const auto& next) { return pause_of(next) == pause::barrier; });
  });
}

void thread_pairs::describe_threads(thread_formulas& first, thread_formulas& second,
                                    formula_pool& pool, bool in_one_wavefront) {
  formula differ = solver_->mkBoolean(false);
  for (unsigned axis = 0; axis < std::min<unsigned>(interface_.rank, HCAMP_AXES); ++axis) {
    const formula length = first.of(lengths_[axis]);
    for (thread_formulas* thread : {&first, &second})
      solver_->addConstraint(solver_->mkBVUlt(thread->position(axis), length));
    if (interface_.is_tiled())
      solver_->addConstraint(solver_->mkBVUle(length, pool.number(most_threads(interface_, axis))));
    differ = solver_->mkOr(
        differ, solver_->mkNot(solver_->mkEqual(first.position(axis), second.position(axis))));
  }
  solver_->addConstraint(differ);
  if (in_one_wavefront && interface_.rank == 1)
    solver_->addConstraint(solver_->mkBVUlt(solver_->mkBVXor(first.position(0), second.position(0)),
                                            pool.number(HCAMP_WAVEFRONT_THREADS)));
}

/// Threads that store the same value need no order. So they do if all that it comes from is equal.
formula thread_pairs::may_store_other_value(const llvm::StoreInst& store, thread_formulas& first,
                                            thread_formulas& second) {
  llvm::SmallSetVector<const llvm::Value*, 16> sources;
  sources.insert(store.getValueOperand());
  formula differ = solver_->mkBoolean(false);
  for (std::size_t next = 0; next < sources.size(); ++next) {
    const auto* const source = llvm::dyn_cast<llvm::Instruction>(sources[next]);
    if (source == nullptr)
      continue;
    const bool is_choice = llvm::isa<llvm::PHINode>(source) &&
                           source->getParent()->hasNPredecessorsOrMore(2) &&
                           !flow.loops().isLoopHeader(source->getParent());
    if (is_choice)
      for (unsigned place = flow.position(flow.scope_of(source->getParent()));
           place < flow.position(source->getParent()); ++place)
        sources.insert(flow.order()[place]->getTerminator());
    if (is_choice || is_function_of_operands(*source))
      sources.insert(source->op_begin(), source->op_end());
    else
      differ = solver_->mkOr(differ,
                             solver_->mkNot(solver_->mkEqual(first.of(source), second.of(source))));
  }
  return differ;
}

formula thread_pairs::stays_inside(const located_access& access, thread_formulas& thread,
                                   formula_pool& pool) {
  formula inside = solver_->mkBoolean(true);
  if (!access.may_be_in_tile || access.origin == nullptr)
    return inside;
  formula offset = thread.of(access.address);
  std::uint64_t bytes = HCAMP_MAX_TILE_BYTES;
  if (const auto* const variable = llvm::dyn_cast<llvm::GlobalVariable>(access.origin)) {
    offset = solver_->mkBVSub(offset, thread.of(variable));
    bytes = variable->getDataLayout().getTypeAllocSize(variable->getValueType());
  }
  inside = solver_->mkBVUlt(offset, pool.number(bytes, 64));
  for (const auto& [index, length] : inner_subscripts(access.address))
    if (length > 1)
      inside = solver_->mkAnd(
          inside, solver_->mkBVUlt(thread.of(index),
                                   pool.number(length, index->getType()->getIntegerBitWidth())));
  return inside;
}

bool thread_pairs::may_collide(const question& asked) {
  const llvm::BasicBlock* const first_block = asked.earlier.front()->instruction->getParent();
  const llvm::BasicBlock* const second_block = asked.later.instruction->getParent();
  const auto shares_iteration = [&](const llvm::Loop* loop) {
    for (; loop != nullptr; loop = loop->getParentLoop())
      if (asked.at_any_time || loop == asked.repeated ||
          (shapes.diverges(loop) && !(loop->contains(first_block) && loop->contains(second_block))))
        return false;
    return true;
  };
  const auto shares_value = [&](const llvm::Instruction& value) {
    return shapes.of(&value).is_uniform() && shares_iteration(flow.loop_of(value.getParent()));
  };

  std::array<int, HCAMP_AXES> reach{};
  for (unsigned axis = 0; axis < std::min<unsigned>(interface_.rank, HCAMP_AXES); ++axis)
    reach[axis] = std::min(most_threads(interface_, axis),
                           asked.in_one_wavefront && interface_.rank == 1 ? HCAMP_WAVEFRONT_THREADS
                                                                          : INT_MAX) -
                  1;
  const auto unsettled =
      llvm::to_vector(llvm::make_filter_range(asked.earlier, [&](const located_access* earlier) {
        return !interface_.is_tiled() || !stay_apart(*earlier, asked.later, reach, shares_value);
      }));
  if (unsettled.empty())
    return false;
  constexpr unsigned accesses_in_check = 8;
  checks_ += unsettled.size() / accesses_in_check;
  if (checks_ >= most_solver_checks || current_effort() == effort::least)
    return true;

#if LLVM_WITH_Z3
  if (solver_ == nullptr) {
    constexpr unsigned most_effort = 1'500'000;
    solver_ = llvm::CreateZ3Solver();
    solver_->setUnsignedParam("rlimit", most_effort);
    solver_->setUnsignedParam("relevancy", 0);
  }
#else
  return true;
#endif
  solver_->reset();
  const unsigned position_bits = interface_.is_tiled() ? llvm::Log2_32(HCAMP_MAX_TILE_THREADS) : 31;
  formula_pool pool(*solver_);
  const thread_formulas::context setting{pool,          flow,         post_dominators,
                                         position_bits, shares_value, shares_iteration};
  thread_formulas first(setting);
  thread_formulas second(setting);
  describe_threads(first, second, pool, asked.in_one_wavefront);
  solver_->addConstraint(first.reaches(first_block));
  solver_->addConstraint(second.reaches(second_block));
  if (asked.repeated != nullptr && asked.repeated->contains(second_block)) {
    const formula before = first.iteration(asked.repeated);
    const formula now = second.iteration(asked.repeated);
    solver_->addConstraint(has_barrier_in_each_iteration(*asked.repeated)
                               ? solver_->mkEqual(solver_->mkBVAdd(before, pool.number(1)), now)
                               : solver_->mkBVUlt(before, now));
  }

  formula collide = solver_->mkBoolean(false);
  for (const located_access* earlier : unsettled) {
    formula meet = solver_->mkAnd(overlap(*earlier, first.of(earlier->address), asked.later,
                                          second.of(asked.later.address), pool),
                                  stays_inside(*earlier, first, pool));
    if (const auto* const store = llvm::dyn_cast<llvm::StoreInst>(earlier->instruction);
        store == asked.later.instruction)
      meet = solver_->mkAnd(meet, may_store_other_value(*store, first, second));
    collide = solver_->mkOr(collide, meet);
  }
  collide = solver_->mkAnd(collide, stays_inside(asked.later, second, pool));
  llvm::SmallVector<formula> iterations;
  for (const llvm::Loop* loop : flow.loops().getLoopsInPreorder())
    if (second.depends_on(loop))
      iterations.push_back(second.iteration(loop));
  constexpr std::size_t most_loops = 2;
  return may_hold(collide, llvm::ArrayRef(iterations).take_back(most_loops), pool);
}

void thread_pairs::stop_solving() { checks_ = most_solver_checks; }

/// Gives nothing if the solver gives up, or has had its share of the compile time.
std::optional<bool> thread_pairs::check() {
  const std::optional<bool> answer = checks_ < most_solver_checks ? solver_->check() : std::nullopt;
  checks_ += answer ? 1 : checks_for_giving_up;
  return answer;
}

/// Goes through the iterations if need be: a product with a stride that doubles or halves is simple
/// in any one of them.
bool thread_pairs::may_hold(formula claim, llvm::ArrayRef<formula> iterations, formula_pool& pool) {
  const auto given = [&](formula assumption, const auto& ask) {
    solver_->push();
    solver_->addConstraint(assumption);
    const auto answer = ask();
    solver_->pop();
    return answer;
  };
  const std::optional<bool> answer = given(claim, [&] { return check(); });
  if (answer || iterations.empty())
    return answer.value_or(true);
  constexpr unsigned last = 11;
  return llvm::any_of(llvm::seq(last + 1), [&](unsigned number) {
    return given(
        number < last ? solver_->mkEqual(iterations[0], pool.number(number))
                      : solver_->mkBVUge(iterations[0], pool.number(number)),
        [&] { return check().value_or(true) && may_hold(claim, iterations.drop_front(), pool); });
  });
}

} // namespace hcamp::compiler::ordering
