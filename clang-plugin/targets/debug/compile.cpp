#include "targets/debug/compile.h"

#include "ir/effort.h"
#include "ir/llvm_passes.h"
#include "ir/passes.h"
#include "ir/primitives.h"
#include "lowering/argument_block.h"
#include "lowering/division.h"
#include "lowering/hidden_arguments.h"
#include "lowering/launch_shape.h"
#include "lowering/sample_marks.h"
#include "lowering/thread_stops.h"
#include "lowering/tile_memory.h"
#include "lowering/tile_segment.h"
#include "ordering/fence_steps.h"
#include "ordering/wavefronts.h"
#include "ranges/check.h"
#include "targets/checked/lane_order.h"
#include "targets/checked/plain_kernels.h"
#include "targets/cpu/isa/instruction_set.h"
#include "targets/cpu/widen/vector_math.h"
#include "targets/debug/entry.h"
#include "targets/debug/lines.h"
#include "targets/debug/sanitizing.h"
#include "targets/debug/variables.h"

#include <llvm/IR/DebugInfo.h>

namespace hcamp::compiler::debug {
namespace {

/// It is for the library's code and the range tests. It keeps the blocks and the volatile accesses.
constexpr llvm::StringLiteral tidying =
    "function(early-cse,instcombine,loop-mssa(licm),early-cse,adce)";

/// Even a loop that only fills an initialiser would keep the library's temporaries in memory.
void unroll_librarys_loops(llvm::Module& module, const users_code& users) {
  for (llvm::Function& function : module)
    if (function.size() > 1 && function.hasLocalLinkage() &&
        !users.contains(function.getSubprogram()))
      run_passes(function, "sroa,simplifycfg,loop(loop-rotate,loop-unroll-full)");
}

class debug_target final : public target {
public:
  debug_target(const llvm::Module& source, llvm::ArrayRef<kernel_interface> kernels,
               const options& settings, const host_settings& host)
      : settings_(settings), host_(host), users_(source),
        sanitizers_(*source.getFunction(kernels.front().entry_symbol)),
        processor_(HCAMP_TARGET_SCALAR, source.getTargetTriple(), "x86-64", ""),
        // AddressSanitizer must see the accesses that are out of range.
        checks_ranges_(settings.checks_ranges && !sanitizers_.address),
        kernels_(source, kernels, [&](llvm::Module& module) {
          if (!checks_ranges_)
            ranges::drop_range_notices(module);
          drop_sample_marks(module);
          choose_sanitized_code(module, users_, sanitizers_);
          anchor_calls(module, users_);
          show_variables(module, users_);
          unroll_librarys_loops(module, users_);
        }) {}

  void compile(const lowered_kernel& lowered, compiled_kernel& result) override {
    if (lowered.interface.is_fallback)
      return;
    auto [kernel, interface] = kernels_.take(lowered);
    const effort_scope bounded(effort_before_simplifying(*kernel.body));
    run(pass::debug_code, *kernel.module, [&] { lower(kernel, interface, lowered); });
    interface.watchers = host_.is_instrumented ? HCAMP_KERNEL_INSTRUMENTED : HCAMP_KERNEL_DEBUGGED;
    image code = add_entry(kernel, interface, lowered, sanitizers_);
    if (!host_.keeps_lines)
      llvm::StripDebugInfo(*code.code);
    result.for_cpu = std::make_unique<compiled_kernel>(compiled_kernel{std::move(interface), {}});
    result.for_cpu->images.push_back(std::move(code));
  }

private:
  void lower(kernel_module& kernel, kernel_interface& interface, const lowered_kernel& lowered) {
    llvm::Module& module = *kernel.module;
    mirror_pointers(kernel);
    interface.stop_reasons = lower_thread_stops(kernel);
    for (llvm::CallInst* log : primitive::calls_of(module, primitive::log))
      hide_accesses_through(*log);
    add_hidden_arguments(kernel, interface);
    if (checks_ranges_)
      ranges::prepare_range_checks(kernel);
    bind_argument_block(kernel, interface, /*optimises=*/false);
    mirror_pointers(kernel);
    mark_invariant_loads(*kernel.body);
    checker::adopt_uses(lowered.interface, interface);
    interface.polls = lowered.interface.polls;
    lay_out_tile_segment(kernel, interface);
    lower_launch_queries(kernel, interface);
    checker::adopt_lane_order(kernel, interface, lowered.order, settings_);
    if (sanitizers_.thread)
      explain_synchronisation(*kernel.body);
    keep_users_lines(*kernel.body, users_);
    fix_order_of_accesses(*kernel.body);
    if (checks_ranges_)
      ranges::check_ranges(kernel, interface, /*optimises=*/false);
    hide_range_flag(*kernel.body);

    const auto users_tile_variables = tile_variables(module);
    arrange_in_wavefronts(kernel, interface);
    lower_wavefronts(kernel, interface);
    for (llvm::GlobalVariable* variable : tile_variables(module))
      if (!llvm::is_contained(users_tile_variables, variable))
        hide_accesses_through(*variable);
    ordering::step_at_fences(kernel, interface);

    wrap_overflowing_quotients(*kernel.body);
    cpu::match_scalar_math(*kernel.body, processor_);
    run_passes(module, tidying);
    settle_variables(*kernel.body);
    settle_lines(*kernel.body);
  }

  const options& settings_;
  const host_settings& host_;
  const users_code users_;
  const sanitizer_set sanitizers_;
  const cpu::instruction_set processor_;
  const bool checks_ranges_;
  checker::plain_kernels kernels_;
};

} // namespace

std::unique_ptr<target> make_target(const llvm::Module& source,
                                    llvm::ArrayRef<kernel_interface> kernels,
                                    const options& settings, const host_settings& host) {
  return std::make_unique<debug_target>(source, kernels, settings, host);
}

} // namespace hcamp::compiler::debug
