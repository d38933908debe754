#include "targets/cpu/memory/records.h"

#include "ir/llvm_passes.h"
#include "targets/cpu/memory/own_loops.h"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LoopVersioning.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace hcamp::compiler::cpu {
namespace {

constexpr llvm::StringLiteral distant_mark = "hcamp.distant_rows";

bool is_short_and_even(const llvm::Loop& loop, const shape_analysis& shapes) {
  // A store lane by lane costs more than a gather, so it is worth more code.
  constexpr unsigned most_if_reading = 24, most_if_writing = 48;
  const llvm::BasicBlock& body = *loop.getHeader();
  const bool writes = llvm::any_of(body, std::mem_fn(&llvm::Instruction::mayWriteToMemory));
  return loop.getNumBlocks() == 1 && body.size() <= (writes ? most_if_writing : most_if_reading) &&
         !shapes.diverges(&loop) && llvm::all_of(body, [](const llvm::Instruction& instruction) {
           return !instruction.mayHaveSideEffects() || is_plain_access(instruction);
         });
}

/// The terms of a sum that cannot overflow, as far as the loop computes it.
void collect_terms(llvm::Value* sum, const llvm::Loop& loop,
                   llvm::SmallVectorImpl<llvm::Value*>& terms) {
  using namespace llvm::PatternMatch;
  constexpr std::size_t most_terms = 4;
  terms.push_back(sum);
  for (std::size_t next = 0; next < terms.size() && terms.size() < most_terms;) {
    llvm::Value* left = nullptr;
    llvm::Value* right = nullptr;
    if (!loop.isLoopInvariant(terms[next]) &&
        match(terms[next], m_NSWAddLike(m_Value(left), m_Value(right)))) {
      terms[next] = left;
      terms.push_back(right);
    } else {
      ++next;
    }
  }
}

/// Turns `data[start + k]` into `(data + start)[k]`, so that the row's address is computed once
/// and LLVM sees the step.
void split_off_row(llvm::Instruction& access, const llvm::Loop& loop,
                   const shape_analysis& shapes) {
  using namespace llvm::PatternMatch;
  auto* const element =
      llvm::dyn_cast<llvm::GetElementPtrInst>(llvm::getLoadStorePointerOperand(&access));
  llvm::Value* index = nullptr;
  const auto is_invariant = [&](const llvm::Value* part) { return loop.isLoopInvariant(part); };
  if (element == nullptr || !are_rows_distant(shapes.of(element)) ||
      !llvm::all_of(llvm::drop_end(element->operands()), is_invariant) ||
      !match((element->op_end() - 1)->get(), m_SExtLike(m_Value(index))))
    return;
  llvm::SmallVector<llvm::Value*> terms;
  collect_terms(index, loop, terms);
  llvm::Value* const* const along = llvm::find_if_not(terms, is_invariant);
  if (terms.size() < 2 || llvm::count_if(terms, is_invariant) + 1 != std::ssize(terms) ||
      !shapes.of(*along).is_uniform())
    return;
  llvm::IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
  llvm::SmallVector<llvm::Value*> path(element->indices());
  path.back() = nullptr;
  for (llvm::Value* term : llvm::make_filter_range(terms, is_invariant)) {
    llvm::Value* const wide = builder.CreateSExt(term, builder.getInt64Ty());
    path.back() = path.back() != nullptr ? builder.CreateAdd(path.back(), wide) : wide;
  }
  llvm::Value* const row =
      builder.CreateGEP(element->getSourceElementType(), element->getPointerOperand(), path);
  builder.SetInsertPoint(&access);
  access.setOperand(access.getNumOperands() - 1,
                    builder.CreateGEP(element->getResultElementType(), row,
                                      builder.CreateSExt(*along, builder.getInt64Ty())));
}

void split_off_rows(llvm::Function& region) {
  const control_flow flow(region);
  const shape_analysis shapes = analyse_lanes(region, flow);
  for (const llvm::Loop* loop : flow.loops().getLoopsInPreorder())
    if (is_short_and_even(*loop, shapes))
      for (llvm::Instruction& instruction : *loop->getHeader())
        if (is_plain_access(instruction))
          split_off_row(instruction, *loop, shapes);
}

/// Whether the next iteration takes the neighbouring element, which no other lane takes now.
bool walks(const access& each, region_analysis& analysis) {
  return (each.along_row.is_varying() || each.along_row.stride > each.bytes) &&
         std::abs(
             region_analysis::constant(analysis.step_in_loop(*each.instruction)).value_or(0)) ==
             each.bytes;
}

/// Once a loop is unrolled, LLVM may no longer see that its 32-bit indices do not wrap.
void count_in_64_bits(const llvm::Loop& loop, region_analysis& analysis) {
  llvm::BasicBlock* const body = loop.getHeader();
  llvm::Instruction* const before = loop.getLoopPreheader()->getTerminator();
  llvm::IRBuilder<> builder(body, body->begin());
  llvm::PHINode* const counter = builder.CreatePHI(builder.getInt64Ty(), 2);
  builder.SetInsertPoint(body->getTerminator());
  counter->addIncoming(builder.getInt64(0), before->getParent());
  counter->addIncoming(builder.CreateAdd(counter, builder.getInt64(1)), body);

  llvm::SCEVExpander expander(analysis.evolution(), body->getDataLayout(), "");
  for (llvm::Instruction& index : *body) {
    if (!llvm::isa<llvm::SExtInst, llvm::ZExtInst>(index) ||
        index.getType() != counter->getType() ||
        !analysis.shapes.of(index.getOperand(0)).is_uniform())
      continue;
    const auto* const walk =
        llvm::dyn_cast<llvm::SCEVAddRecExpr>(analysis.evolution().getSCEV(&index));
    if (walk == nullptr || walk->getLoop()->getHeader() != body || !walk->isAffine() ||
        !expander.isSafeToExpandAt(walk->getStart(), before))
      continue;
    const auto* const step = llvm::dyn_cast<llvm::SCEVConstant>(walk->getOperand(1));
    if (step == nullptr)
      continue;
    llvm::Value* const start = expander.expandCodeFor(walk->getStart(), nullptr, before);
    builder.SetInsertPoint(&index);
    index.replaceAllUsesWith(
        builder.CreateAdd(start, builder.CreateMul(counter, step->getValue())));
  }
}

void separate_overlaps(llvm::Loop& loop, region_analysis& analysis) {
  constexpr std::size_t most_checks = 12;
  const auto dependences = analysis.dependences_in(loop);
  const auto& checks = dependences->getRuntimePointerChecking()->getChecks();
  if (checks.empty() || checks.size() > most_checks)
    return;
  llvm::LoopVersioning versions(*dependences, checks, &loop, &analysis.flow.loops(),
                                &analysis.flow.dominators(), &analysis.evolution());
  versions.versionLoop();
  versions.annotateLoopWithNoAlias();
  // A check holds for one run of the loop.
  for (llvm::Loop* outer = loop.getParentLoop(); outer != nullptr; outer = outer->getParentLoop())
    llvm::addStringMetadataToLoop(outer, "llvm.loop.unroll.disable", 1);
}

/// Gives false if the region has no such loop.
bool request_unrolling(llvm::Function& region) {
  region_analysis analysis(region);
  if (suits_own_loops(analysis))
    return false;
  llvm::MapVector<llvm::Loop*, unsigned> iterations;
  for (llvm::Loop* loop : analysis.loops().getLoopsInPreorder())
    if (is_short_and_even(*loop, analysis.shapes))
      for (const access* each : analysis.accesses_in(*loop)) {
        if (!walks(*each, analysis))
          continue;
        const bool is_distant = are_rows_distant(each->along_row);
        if (is_distant)
          each->instruction->setMetadata(distant_mark, llvm::MDNode::get(region.getContext(), {}));
        iterations[loop] = std::max(iterations[loop], is_distant ? 8U : 4U);
      }
  for (const auto& [loop, count] : iterations) {
    separate_overlaps(*loop, analysis);
    count_in_64_bits(*loop, analysis);
    llvm::addStringMetadataToLoop(loop, "llvm.loop.unroll.count", count);
  }
  return !iterations.empty();
}

} // namespace

void unroll_record_loops(llvm::Function& region) {
  split_off_rows(region);
  if (!request_unrolling(region))
    return;
  // Later code would take an invariant from one of the loop's copies, and so lose its shape.
  run_passes(region, "instsimplify,adce,loop-mssa(licm),loop-unroll<O1;no-peeling;no-upperbound>,"
                     "early-cse,simplifycfg");
  normalise_control_flow(*region.getParent());
}

bool walks_distant_row(const llvm::Instruction& access) { return access.hasMetadata(distant_mark); }

} // namespace hcamp::compiler::cpu
