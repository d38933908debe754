#include "pipeline.h"

#include "checker/compile.h"
#include "lowering/argument_block.h"
#include "lowering/atomic_orders.h"
#include "lowering/flatten.h"
#include "lowering/hidden_arguments.h"
#include "lowering/launch_shape.h"
#include "lowering/lockstep_fences.h"
#include "lowering/math_functions.h"
#include "lowering/polling.h"
#include "lowering/primitives.h"
#include "lowering/thread_stops.h"
#include "lowering/tile_memory.h"
#include "lowering/tile_segment.h"
#include "lowering/wavefronts.h"
#include "ordering/lane_order.h"
#include "ranges/check.h"
#include "targets/amdgpu/compile.h"
#include "targets/cpu/compile.h"
#include "targets/nvptx/compile.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler {
namespace {

/// What all targets share.
std::optional<ranges::fallback> lower(kernel_module& kernel, kernel_interface& interface,
                                      const ordering::order_needs& order, const options& settings) {
  interface.prints = primitive::first_call_of(*kernel.module, primitive::log) != nullptr;
  interface.stop_reasons = lower_thread_stops(kernel);
  add_hidden_arguments(kernel, interface);
  if (settings.checks_ranges)
    ranges::prepare_range_checks(kernel);
  const bool optimises = settings.optimises || order.any();
  bind_argument_block(kernel, interface, optimises);
  trim_capture_table(kernel, interface);
  interface.polls = may_poll_host(*kernel.body, interface);
  if (order.any())
    ordering::strengthen_waits(kernel, interface);
  weaken_atomics(kernel, interface, optimises);
  lay_out_tile_segment(kernel, interface);
  lower_launch_queries(kernel, interface);
  if (order.any())
    ordering::order_lanes(kernel, interface, settings);
  return settings.checks_ranges ? ranges::check_ranges(kernel, interface, settings.optimises)
                                : std::nullopt;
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
    return checker::compile_kernels(*module, std::move(interfaces), settings);
  if (!host.keeps_lines)
    llvm::StripDebugInfo(*module);
  checker::drop_debug_variables(*module);
  // Before any optimisation, which would take tile memory for a thread's own.
  lower_tile_memory(*module);
  lower_math_primitives(*module);
  const std::unique_ptr<llvm::Module> source = llvm::CloneModule(*module);
  std::vector<kernel_module> flat = flatten_kernels(*module, interfaces, settings.optimises);
  const std::vector<ordering::order_needs> needs =
      ordering::find_order_needs(*source, flat, interfaces, settings);

  const cpu::compiler for_cpu(module->getTargetTriple(), host.processor, host.features,
                              settings.optimises);
  nvptx::compiler for_nvptx(settings);
  amdgpu::compiler for_amdgpu(settings);
  std::vector<compiled_kernel> compiled;
  const auto compile = [&](kernel_module kernel, kernel_interface interface) {
    for_amdgpu.add(kernel, interface);
    lower_wavefronts(kernel, interface);

    std::vector<image> images =
        for_cpu.compile(with_lockstep_fences(kernel.clone(), interface), interface);
    std::ranges::move(for_nvptx.compile(std::move(kernel), interface), std::back_inserter(images));
    compiled.push_back({std::move(interface), std::move(images)});
  };

  std::vector<ranges::fallback> fallbacks;
  for (auto&& [kernel, interface, order] : llvm::zip(flat, interfaces, needs)) {
    kernel.body->setName("hcamp_kernel_" + llvm::Twine(compiled.size()));
    if (std::optional<ranges::fallback> other = lower(kernel, interface, order, settings))
      fallbacks.push_back(std::move(*other));
    compile(std::move(kernel), std::move(interface));
  }
  for (auto& [kernel, interface] : fallbacks)
    compile(std::move(kernel), std::move(interface));
  for_amdgpu.finish(compiled);
  attach_fallbacks(compiled, flat.size());
  return compiled;
}

} // namespace hcamp::compiler
