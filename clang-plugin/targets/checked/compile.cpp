#include "targets/checked/compile.h"

#include "ir/effort.h"
#include "ir/llvm_passes.h"
#include "ir/passes.h"
#include "lowering/argument_block.h"
#include "lowering/hidden_arguments.h"
#include "lowering/launch_shape.h"
#include "lowering/thread_stops.h"
#include "ordering/wavefronts.h"
#include "targets/checked/checks.h"
#include "targets/checked/debug_variables.h"
#include "targets/checked/lane_order.h"
#include "targets/checked/markers.h"
#include "targets/checked/pauses.h"
#include "targets/checked/plain_kernels.h"
#include "targets/checked/resumable.h"

namespace hcamp::compiler::checker {
namespace {

/// No pass here may copy a pause or move an access ahead of its check.
constexpr llvm::StringLiteral optimisation =
    "function(early-cse<memssa>,instcombine,simplifycfg,loop-mssa(loop-rotate,licm),"
    "loop(loop-unroll-full),sroa,gvn,instcombine,dse,adce,simplifycfg),globaldce";

/// Past this, checked code is not optimised, which would take more than linear time.
constexpr unsigned most_optimised_operations = 40'000;

image make_image(kernel_module kernel, kernel_interface& interface, const lowered_kernel& unchecked,
                 const source_map& source, const options& settings) {
  debug_variables variables(*kernel.body);
  interface.stop_reasons = lower_thread_stops(kernel);
  add_hidden_arguments(kernel, interface);
  bind_argument_block(kernel, interface, /*optimises=*/false);
  adopt_uses(unchecked.interface, interface);
  lower_launch_queries(kernel, interface);
  adopt_lane_order(kernel, interface, unchecked.order, settings);

  code_description description;
  run(pass::checks, *kernel.module, [&] { add_checks(kernel, source, description); });
  variables.detach();
  const tile_layout tile =
      lay_out_tile_variables(*kernel.module, variables, unchecked.interface, description);
  interface.tile_bytes = tile.bytes;
  // After the checks, which are not for the memory and the barriers that this adds.
  arrange_in_wavefronts(kernel, interface);
  lower_wavefronts(kernel, interface);
  add_pauses(kernel, source, description);
  read_thread_state(kernel, tile, variables, description);
  const bool is_large = kernel.body->getInstructionCount() > most_optimised_operations;
  if (settings.optimises && !is_large)
    run_passes(*kernel.module, optimisation);
  make_resumable(kernel, variables, description);
  if (is_large)
    hurry_code_generation(*kernel.body);

  image result;
  result.target = HCAMP_TARGET_CHECKED;
  result.entry = description.add_entry(*kernel.body, interface).getName();
  run_passes(*kernel.module, "globaldce");
  result.code = std::move(kernel.module);
  return result;
}

class checked_target final : public target {
public:
  checked_target(const llvm::Module& source, llvm::ArrayRef<kernel_interface> kernels,
                 const options& settings)
      : settings_(settings), kernels_(source, kernels, [&](llvm::Module& module) {
          source_.emplace(module);
          add_markers(module, *source_);
          pin_variables(module, *source_);
        }) {}

  void compile(const lowered_kernel& kernel, compiled_kernel& result) override {
    auto [own, interface] = kernels_.take(kernel);
    result.interface = std::move(interface);
    result.images.push_back(
        make_image(std::move(own), result.interface, kernel, *source_, settings_));
  }

private:
  const options& settings_;
  std::optional<source_map> source_;
  plain_kernels kernels_;
};

} // namespace

std::unique_ptr<target> make_target(const llvm::Module& source,
                                    llvm::ArrayRef<kernel_interface> kernels,
                                    const options& settings) {
  return std::make_unique<checked_target>(source, kernels, settings);
}

} // namespace hcamp::compiler::checker
