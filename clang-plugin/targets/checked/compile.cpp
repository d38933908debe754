#include "targets/checked/compile.h"

#include "ir/llvm_passes.h"
#include "ir/passes.h"
#include "lowering/argument_block.h"
#include "lowering/flatten.h"
#include "lowering/hidden_arguments.h"
#include "lowering/launch_shape.h"
#include "lowering/math_functions.h"
#include "lowering/thread_stops.h"
#include "lowering/tile_memory.h"
#include "ordering/wavefronts.h"
#include "targets/checked/checks.h"
#include "targets/checked/debug_variables.h"
#include "targets/checked/lane_order.h"
#include "targets/checked/markers.h"
#include "targets/checked/pauses.h"
#include "targets/checked/resumable.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::checker {
namespace {

/// No pass here may copy a pause or move an access ahead of its check.
constexpr llvm::StringLiteral optimisation =
    "function(early-cse<memssa>,instcombine,simplifycfg,loop-mssa(loop-rotate,licm),"
    "loop(loop-unroll-full),sroa,gvn,instcombine,dse,adce,simplifycfg),globaldce";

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

std::unique_ptr<llvm::Module> with_debug_records(std::unique_ptr<llvm::Module> module) {
  module->setIsNewDbgInfoFormat(true);
  return module;
}

class checked_target final : public target {
public:
  checked_target(const llvm::Module& source, llvm::ArrayRef<kernel_interface> kernels,
                 const options& settings)
      : settings_(settings), interfaces_(kernels),
        module_(with_debug_records(llvm::CloneModule(source))),
        source_(*module_, *module_->getFunction(kernels.front().entry_symbol)) {
    add_markers(*module_, source_);
    pin_variables(*module_, source_);
    run_passes(*module_, "function(sroa)");
    lower_tile_memory(*module_);
    lower_math_primitives(*module_);
    flat_ = flatten_kernels(*module_, kernels, /*optimises=*/false);
  }

  void compile(const lowered_kernel& kernel, compiled_kernel& result) override {
    kernel_module own = std::move(flat_[done_]);
    own.body->setName(kernel.code.body->getName());
    result.interface = interfaces_[done_++];
    result.images.push_back(
        make_image(std::move(own), result.interface, kernel, source_, settings_));
  }

private:
  const options& settings_;
  std::vector<kernel_interface> interfaces_;
  std::unique_ptr<llvm::Module> module_;
  const source_map source_;
  std::vector<kernel_module> flat_;
  std::size_t done_ = 0;
};

} // namespace

std::unique_ptr<target> make_target(const llvm::Module& source,
                                    llvm::ArrayRef<kernel_interface> kernels,
                                    const options& settings) {
  return std::make_unique<checked_target>(source, kernels, settings);
}

void drop_debug_variables(llvm::Module& module) {
  for (llvm::Function& function : module)
    for (llvm::Instruction& instruction : llvm::instructions(function))
      instruction.dropDbgRecords();
}

} // namespace hcamp::compiler::checker
