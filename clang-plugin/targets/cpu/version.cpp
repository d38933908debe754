#include "targets/cpu/halves.h"

#include "ir/effort.h"
#include "ir/llvm_passes.h"
#include "ir/passes.h"
#include "ir/remarks.h"
#include "lowering/division.h"
#include "targets/cpu/across/tile_groups.h"
#include "targets/cpu/atomics/atomics.h"
#include "targets/cpu/emit/thread_loops.h"
#include "targets/cpu/finish/finish.h"
#include "targets/cpu/memory/turn_taking.h"
#include "targets/cpu/widen/vector_math.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::cpu {
namespace {

/// Shorter than LLVM's default pipeline, which would repeat what flattening has done.
std::string optimisation(llvm::ArrayRef<row_code> rows) {
  // Where threads run one at a time between barriers, each repeats the tile's choice of the next.
  const bool copies_loops = rows.size() > 1 && llvm::any_of(rows, [](const row_code& code) {
                              return !code.plan.reason_for_scalar.empty();
                            });
  const bool vectorises =
      llvm::any_of(rows, [](const row_code& code) { return code.plan.vectorises_loops; });
  return std::string("function(sroa,early-cse<memssa>,adce,simplifycfg,sroa,instcombine,sccp,"
                     "jump-threading,simplifycfg,loop-mssa(loop-rotate,licm<allowspeculation>,") +
         (copies_loops ? "simple-loop-unswitch<nontrivial>)," : "simple-loop-unswitch),") +
         "instcombine,loop(indvars,loop-deletion),gvn,dse,adce," +
         (vectorises ? "loop-unroll<O2;no-peeling;no-runtime;no-partial>,instcombine,reassociate,"
                       "loop-vectorize,slp-vectorizer,"
                     : "") +
         "loop-unroll<O2;no-peeling>,"
         "instcombine,loop-mssa(licm<allowspeculation>),simplifycfg,sink,div-rem-pairs)";
}

class version_builder {
public:
  version_builder(const split_kernel& split, const instruction_set& processor, versioning how)
      : split_(split), processor_(processor), regions_(split.regions), axes_(split.axes),
        how_(how) {
    llvm::ValueToValueMapTy twins;
    result_.target = processor.target;
    result_.code = llvm::CloneModule(*split.module, twins);
    result_.scratch_bytes = split.scratch.bytes();
    for (llvm::Function*& region : regions_.regions)
      region = llvm::cast<llvm::Function>(twins[region]);
    axes_.row_length = llvm::cast_or_null<llvm::Function>(twins.lookup(axes_.row_length));
  }

  image build() && {
    llvm::Function* const entry = make_entry();
    inline_into(*entry);
    if (how_.optimises)
      optimise(*entry);
    if (processor_.target != HCAMP_TARGET_SCALAR && !processor_.has_mask_registers) {
      run(pass::blended_stores, module(),
          [&] { blend_scratch_stores(*entry, result_.scratch_bytes); });
      run(pass::mask_promotion, module(),
          [&] { promote_masks(*entry, processor_.register_lanes); });
      run_passes(*entry, "adce");
    }
    entry->setName(
        split_.module->getName() + "." +
        (processor_.target == HCAMP_TARGET_SCALAR ? "scalar" : processor_.machine->getTargetCPU()));
    result_.entry = entry->getName();
    return std::move(result_);
  }

private:
  llvm::Module& module() const { return *result_.code; }

  row_code plan_and_widen(llvm::Function& region) const {
    if (current_effort() == effort::least)
      return {.plan = {}, .full = &region};
    region_analysis analysis(region);
    region_plan plan = plan_region(analysis, {regions_.regions.size() > 1, how_.is_for_cut_tiles},
                                   split_.interface, processor_);
    if (is_printed(pass::plan) && processor_.target != HCAMP_TARGET_SCALAR &&
        !how_.is_for_cut_tiles)
      llvm::errs() << "; " << region.getName() << ' ' << describe(plan, processor_) << '\n' << plan;
    const bool follows_barrier = &region != regions_.regions.front();
    if (how_.reports && !plan.runs_once)
      remark_on(region, follows_barrier,
                plan.reason_for_scalar.empty() ? verdict::passed : verdict::missed,
                (follows_barrier ? "after a barrier, the kernel " : "the kernel ") +
                    describe(plan, processor_));
    return make_row_code(std::move(plan), analysis, split_.interface, processor_,
                         split_.scratch.bytes(), how_.reports);
  }

  llvm::Function* make_entry() {
    run(pass::widen, module(), [&] {
      for (llvm::Function* region : regions_.regions)
        rows_.push_back(plan_and_widen(*region));
    });
    for (const row_code& code : rows_)
      result_.lanes =
          std::max(result_.lanes, code.plan.turns != nullptr ? threads_in_turns : code.plan.lanes);
    result_.scratch_bytes += rows_.front().panel_filler != nullptr ? panel_bytes : 0;
    llvm::Function* entry = nullptr;
    if (!how_.is_for_cut_tiles)
      run(pass::across_tiles, module(), [&] {
        entry = build_entry_for_groups(regions_, rows_, split_.scratch, split_.interface,
                                       processor_, how_.reports, result_);
      });
    if (entry == nullptr)
      run(pass::thread_loops, module(),
          [&] { entry = build_entry(regions_, rows_, split_.interface, axes_, processor_); });
    return entry;
  }

  void inline_into(const llvm::Function& entry) const {
    for (llvm::Function& function : module()) {
      if (function.isDeclaration())
        continue;
      processor_.apply_to(function);
      avoid_locks(function);
      match_scalar_math(function, processor_);
      wrap_overflowing_quotients(function);
      function.setNotConvergent();
      const bool is_entry = &function == &entry;
      if (!is_entry)
        function.setLinkage(llvm::GlobalValue::InternalLinkage);
      if (!is_entry && current_effort() == effort::full)
        function.addFnAttr(llvm::Attribute::AlwaysInline);
      else if (effort_on(function) >= (is_entry ? effort::reduced : effort::least))
        hurry_code_generation(function);
    }
    run_passes(module(), "always-inline,globaldce");
  }

  void optimise(llvm::Function& entry) const {
    with_scratch_as_locals(entry, split_.scratch, [&] {
      run(pass::optimise, module(),
          [&] { run_passes(module(), optimisation(rows_), processor_.machine.get()); });
      if (processor_.has_masked_access && rows_.size() > 1)
        run(pass::tiles_in_registers, module(),
            [&] { keep_tiles_in_registers(entry, processor_); });
    });
  }

  const split_kernel& split_;
  const instruction_set& processor_;
  region_set regions_;
  launch_axes axes_;
  const versioning how_;
  std::vector<row_code> rows_;
  image result_;
};

} // namespace

image compile_version(const split_kernel& split, const instruction_set& processor, versioning how) {
  return version_builder(split, processor, how).build();
}

} // namespace hcamp::compiler::cpu
