#include "checker/compile.h"

#include "checker/checks.h"
#include "checker/debug_variables.h"
#include "checker/lane_order.h"
#include "checker/markers.h"
#include "checker/pauses.h"
#include "checker/resumable.h"
#include "lowering/argument_block.h"
#include "lowering/flatten.h"
#include "lowering/hidden_arguments.h"
#include "lowering/launch_shape.h"
#include "lowering/llvm_passes.h"
#include "lowering/math_functions.h"
#include "lowering/thread_stops.h"
#include "lowering/tile_memory.h"
#include "lowering/tile_segment.h"
#include "lowering/wavefronts.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::checker {
namespace {

/// No pass here may copy a pause or move an access ahead of its check.
constexpr llvm::StringLiteral optimisation =
    "function(early-cse<memssa>,instcombine,simplifycfg,loop-mssa(loop-rotate,licm),"
    "loop(loop-unroll-full),sroa,gvn,instcombine,dse,adce,simplifycfg),globaldce";

void lower_primitives(llvm::Module& module) {
  lower_tile_memory(module);
  lower_math_primitives(module);
}

void bind(kernel_module& kernel, kernel_interface& interface, bool optimises) {
  interface.stop_reasons = lower_thread_stops(kernel);
  add_hidden_arguments(kernel, interface);
  bind_argument_block(kernel, interface, optimises);
}

/// What an ordinary build finds out, so that the same data travels and the same order holds in
/// both.
struct unchecked_kernel {
  kernel_interface interface;
  ordering::order_needs order;
};

std::vector<unchecked_kernel> analyse_unchecked(const llvm::Module& module,
                                                std::vector<kernel_interface> interfaces,
                                                const options& settings) {
  const std::unique_ptr<llvm::Module> twin = llvm::CloneModule(module);
  drop_debug_variables(*twin);
  lower_primitives(*twin);
  const std::unique_ptr<llvm::Module> source = llvm::CloneModule(*twin);
  std::vector<kernel_module> flat = flatten_kernels(*twin, interfaces, settings.optimises);
  std::vector<ordering::order_needs> needs =
      ordering::find_order_needs(*source, flat, interfaces, settings);
  std::vector<unchecked_kernel> found;
  for (auto&& [kernel, interface, order] : llvm::zip(flat, interfaces, needs)) {
    bind(kernel, interface, settings.optimises || order.any());
    trim_capture_table(kernel, interface);
    lay_out_tile_segment(kernel, interface);
    found.push_back({std::move(interface), std::move(order)});
  }
  return found;
}

void adopt_uses(const kernel_interface& unchecked, kernel_interface& interface) {
  interface.captures = unchecked.captures;
  for (variable& entry : interface.variables) {
    const auto twin = llvm::find_if(unchecked.variables, [&](const variable& other) {
      return other.address_symbol == entry.address_symbol;
    });
    entry.flags = twin != unchecked.variables.end()
                      ? twin->flags
                      : entry.flags & ~(HCAMP_VARIABLE_WRITTEN | HCAMP_VARIABLE_FOLLOWED);
  }
}

image compile(kernel_module kernel, kernel_interface& interface, const unchecked_kernel& unchecked,
              const source_map& source, const options& settings) {
  debug_variables variables(*kernel.body);
  bind(kernel, interface, /*optimises=*/false);
  adopt_uses(unchecked.interface, interface);
  lower_launch_queries(kernel, interface);
  adopt_lane_order(kernel, interface, unchecked.order, settings);

  code_description description;
  add_checks(kernel, source, description);
  variables.detach();
  const tile_layout tile =
      lay_out_tile_variables(*kernel.module, variables, unchecked.interface, description);
  interface.tile_bytes = tile.bytes;
  // After the checks, which are not for the memory and the barriers that this adds.
  lower_wavefronts(kernel, interface);
  add_pauses(kernel, source, description);
  read_thread_state(kernel, tile, variables, description);
  if (settings.optimises)
    run_passes(*kernel.module, optimisation);
  make_resumable(kernel, variables, description);

  image result;
  result.target = HCAMP_TARGET_CHECKED;
  result.entry = description.add_entry(*kernel.body, interface).getName();
  run_passes(*kernel.module, "globaldce");
  result.code = std::move(kernel.module);
  return result;
}

} // namespace

std::vector<compiled_kernel> compile_kernels(llvm::Module& module,
                                             std::vector<kernel_interface> interfaces,
                                             const options& settings) {
  if (interfaces.empty())
    return {};
  const std::vector<unchecked_kernel> unchecked = analyse_unchecked(module, interfaces, settings);

  module.setIsNewDbgInfoFormat(true);
  const source_map source(module, *module.getFunction(interfaces.front().entry_symbol));
  add_markers(module, source);
  pin_variables(module, source);
  // An optimiser would drop the very accesses that are wrong.
  run_passes(module, "function(sroa)");
  lower_primitives(module);
  std::vector<kernel_module> flat = flatten_kernels(module, interfaces, /*optimises=*/false);

  std::vector<compiled_kernel> compiled;
  for (auto&& [kernel, interface, twin] : llvm::zip(flat, interfaces, unchecked)) {
    kernel.body->setName("hcamp_kernel_" + llvm::Twine(compiled.size()));
    std::vector<image> images;
    images.push_back(compile(std::move(kernel), interface, twin, source, settings));
    compiled.push_back({std::move(interface), std::move(images)});
  }
  return compiled;
}

void drop_debug_variables(llvm::Module& module) {
  for (llvm::Function& function : module)
    for (llvm::Instruction& instruction : llvm::instructions(function))
      instruction.dropDbgRecords();
}

} // namespace hcamp::compiler::checker
