#include "pipeline/pipeline.h"

#include "analysis/polling.h"
#include "instrumentation/counters.h"
#include "instrumentation/hardening.h"
#include "instrumentation/sanitizers.h"
#include "ir/effort.h"
#include "ir/passes.h"
#include "ir/primitives.h"
#include "lowering/apart_views.h"
#include "lowering/argument_block.h"
#include "lowering/atomic_orders.h"
#include "lowering/carried_elements.h"
#include "lowering/flatten.h"
#include "lowering/hidden_arguments.h"
#include "lowering/launch_shape.h"
#include "lowering/math_functions.h"
#include "lowering/retry_loops.h"
#include "lowering/sample_marks.h"
#include "lowering/thread_stops.h"
#include "lowering/tile_memory.h"
#include "lowering/tile_segment.h"
#include "ordering/lane_order.h"
#include "ordering/wavefronts.h"
#include "pipeline/all_targets.h"
#include "ranges/check.h"
#include "targets/amdgpu/compile.h"
#include "targets/checked/compile.h"
#include "targets/cpu/compile.h"
#include "targets/debug/compile.h"
#include "targets/nvptx/compile.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler {
namespace {

std::vector<std::unique_ptr<target>> make_targets(const llvm::Module& source,
                                                  llvm::ArrayRef<kernel_interface> kernels,
                                                  const options& settings,
                                                  const host_settings& host) {
  std::vector<std::unique_ptr<target>> targets;
  if (settings.checks_kernels) {
    targets.push_back(checker::make_target(source, kernels, settings));
    return targets;
  }
  targets.push_back(host.is_watched() ? debug::make_target(source, kernels, settings, host)
                                      : cpu::make_target(source.getTargetTriple(), settings, host));
  targets.push_back(nvptx::make_target(settings));
  targets.push_back(amdgpu::make_target(settings));
  return targets;
}

/// Even a file without any may call the functions of one that has some.
void remove_instrumentation(llvm::Module& module) {
  remove_sanitizer_tests(module);
  remove_counters(module);
}

/// Only the targets with a copy of their own describe variables.
void reduce_debug_info(llvm::Module& module, bool keeps_lines) {
  if (!keeps_lines)
    llvm::StripDebugInfo(module);
  else if (llvm::any_of(module.debug_compile_units(), [](const llvm::DICompileUnit* unit) {
             return unit->getEmissionKind() == llvm::DICompileUnit::FullDebug;
           }))
    llvm::stripNonLineTableDebugInfo(module);
}

std::vector<lowered_kernel> flatten(llvm::Module& module, std::vector<kernel_interface> interfaces,
                                    const options& settings) {
  // Before any optimisation, which would take tile memory for a thread's own.
  lower_tile_memory(module);
  lower_math_primitives(module);
  const std::unique_ptr<llvm::Module> source = llvm::CloneModule(module);
  std::vector<kernel_module> flat;
  run(pass::flatten, module,
      [&] { flat = flatten_kernels(module, interfaces, settings.optimises); });
  if (settings.optimises && !settings.checks_kernels)
    for (kernel_module& kernel : flat)
      run(pass::retry_loops, *kernel.module, [&] { replace_retry_loops(kernel); });
  std::vector<ordering::order_needs> needs =
      ordering::find_order_needs(*source, flat, interfaces, settings);

  std::vector<lowered_kernel> kernels;
  for (auto&& [code, interface, order] : llvm::zip(flat, interfaces, needs)) {
    code.body->setName("hcamp_kernel_" + llvm::Twine(kernels.size()));
    kernels.push_back({std::move(code), std::move(interface), std::move(order)});
  }
  return kernels;
}

/// What all targets share. Gives the version for launches whose indices cannot be proved.
std::optional<ranges::fallback> lower(kernel_module& kernel, kernel_interface& interface,
                                      const ordering::order_needs& order, const options& settings) {
  const llvm::Module& module = *kernel.module;
  // The checker makes no code from this one, so it need not hope for it to shrink.
  const effort_scope bounded(settings.checks_kernels ? choose_effort(kernel, interface)
                                                     : effort_before_simplifying(*kernel.body));
  const bool optimises = settings.optimises || order.any();
  const bool checks_ranges = settings.checks_ranges && !settings.checks_kernels;
  run(pass::argument_block, module, [&] {
    interface.prints = primitive::first_call_of(*kernel.module, primitive::log) != nullptr;
    interface.stop_reasons = lower_thread_stops(kernel);
    add_hidden_arguments(kernel, interface);
    if (checks_ranges)
      ranges::prepare_range_checks(kernel);
    bind_argument_block(kernel, interface, optimises);
    trim_capture_table(kernel, interface);
    interface.polls = may_poll_host(*kernel.body, interface);
  });
  run(pass::atomic_orders, module, [&] {
    if (order.any() && !interface.has_all_barriers)
      ordering::strengthen_waits(kernel, interface);
    weaken_atomics(kernel, interface, optimises);
  });
  run(pass::launch_shape, module, [&] {
    lay_out_tile_segment(kernel, interface);
    lower_launch_queries(kernel, interface);
  });
  if (order.any())
    run(pass::lane_order, module, [&] { ordering::order_lanes(kernel, interface, settings); });
  if (settings.optimises && !settings.checks_kernels)
    run(pass::carried_elements, module, [&] { carry_chosen_elements(kernel); });
  std::optional<ranges::fallback> fallback;
  if (checks_ranges)
    run(pass::range_checks, module,
        [&] { fallback = ranges::check_ranges(kernel, interface, settings.optimises); });
  if (fallback)
    run(pass::apart_views, module, [&] { assume_views_apart(kernel, interface); });
  return fallback;
}

/// The fallbacks follow the `count` kernels, in the same order.
void attach_fallbacks(std::vector<compiled_kernel>& compiled, std::size_t count) {
  for (compiled_kernel& kernel : llvm::reverse(llvm::MutableArrayRef(compiled).take_front(count)))
    if (!kernel.interface.proof.claims.empty()) {
      kernel.fallback = std::make_unique<compiled_kernel>(std::move(compiled.back()));
      compiled.pop_back();
    }
}

} // namespace

std::vector<compiled_kernel> compile_kernels(std::unique_ptr<llvm::Module> module,
                                             std::vector<kernel_interface> interfaces,
                                             const options& settings, const host_settings& host) {
  std::vector<std::string> entries;
  llvm::append_range(entries,
                     llvm::map_range(interfaces, std::mem_fn(&kernel_interface::entry_symbol)));
  keep_only(*module, entries);
  name_thread_stops(*module);
  if (settings.checks_kernels || !settings.checks_ranges)
    ranges::drop_range_notices(*module);
  if (settings.checks_kernels)
    drop_sample_marks(*module);
  if (interfaces.empty())
    return {};
  const hardening protection(*module->getFunction(entries.front()));
  if (!host.is_watched())
    remove_instrumentation(*module);
  const auto targets = make_targets(*module, interfaces, settings, host);
  if (host.is_watched())
    remove_instrumentation(*module);
  // Those targets find a lowered kernel's waits by their lines.
  reduce_debug_info(*module, host.keeps_lines || host.is_watched() || settings.checks_kernels);

  std::vector<lowered_kernel> kernels = flatten(*module, std::move(interfaces), settings);
  const std::size_t count = kernels.size();
  for (std::size_t number = 0; number < count; ++number) {
    auto& [code, interface, order, marked] = kernels[number];
    if (std::optional<ranges::fallback> other = lower(code, interface, order, settings))
      kernels.push_back({std::move(other->kernel), std::move(other->interface), order});
  }

  std::vector<effort> efforts;
  for (lowered_kernel& kernel : kernels) {
    arrange_in_wavefronts(kernel.code, kernel.interface);
    kernel.with_sample_marks = set_sample_marks_aside(kernel.code);
    efforts.push_back(choose_effort(kernel.code, kernel.interface));
  }
  std::vector<compiled_kernel> compiled = compile_for_all(targets, kernels, efforts);
  for (compiled_kernel& kernel : compiled)
    protection.apply_to(kernel);
  attach_fallbacks(compiled, count);
  return compiled;
}

} // namespace hcamp::compiler
