#include "targets/nvptx/compile.h"

#include "ir/effort.h"
#include "ir/llvm_passes.h"
#include "ir/passes.h"
#include "lowering/isolation.h"
#include "lowering/tile_memory.h"
#include "ordering/scheduler.h"
#include "ordering/wavefronts.h"
#include "targets/nvptx/coarsening/cost_model.h"
#include "targets/nvptx/entry.h"
#include "targets/nvptx/libdevice.h"
#include "targets/nvptx/local_atomics.h"
#include "targets/nvptx/memory.h"
#include "targets/nvptx/missing_operations.h"
#include "targets/nvptx/ordering.h"
#include "targets/nvptx/peepholes.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Target/TargetMachine.h>

namespace hcamp::compiler::nvptx {
namespace {

/// The most that a PTX entry may declare; more must be dynamic.
constexpr std::uint32_t most_static_shared_bytes = 48 * 1024;

/// The driver would refuse the PTX at the first launch.
void require_definitions(llvm::StringRef ptx) {
  const llvm::StringRef declaration = ptx.split(".extern .func").second.split("\n(").first;
  if (!declaration.empty())
    fail_for_lack_of(declaration.rsplit(' ').second);
}

class nvptx_target final : public target {
public:
  // The driver compiles this for whichever GPU it finds, from Pascal on.
  explicit nvptx_target(const options& settings)
      : settings_(settings),
        machine_(make_target_machine("nvptx64-nvidia-cuda", "sm_60", "+ptx63")) {}

  void compile(const lowered_kernel& kernel, compiled_kernel& result) override {
    std::ranges::move(make_images(kernel.code.clone(), result.interface),
                      std::back_inserter(result.images));
  }

private:
  std::vector<image> make_images(kernel_module kernel, kernel_interface& interface);
  image emit(kernel_module kernel, const kernel_interface& interface, const coarsening& plan);

  const options& settings_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

std::vector<image> nvptx_target::make_images(kernel_module kernel, kernel_interface& interface) {
  std::vector<image> images(1);
  images.front().target = HCAMP_TARGET_PTX;
  if (!settings_.emits_ptx) {
    images.front().absence = "it was built for the CPU alone. Rebuild it without -cpu";
    return images;
  }
  lower_wavefronts(kernel, interface);
  if (interface.exchanges_in_wavefronts)
    ordering::schedule_pauses(kernel, interface);
  if (tile_bytes_of(*kernel.module) > most_static_shared_bytes) {
    images.front().absence = "its tile_static variables take more than 48 KiB. Make them smaller";
    return images;
  }
  llvm::StripDebugInfo(*kernel.module);

  if (settings_.optimises && settings_.coarsens && !interface.is_fallback &&
      current_effort() == effort::full) {
    kernel_module coarse = kernel.clone();
    normalise_control_flow(*coarse.module);
    interface.has_uneven_work = has_uneven_work(axis_analysis(*coarse.body, 0));
    coarsening plan;
    run(pass::coarsen, *coarse.module, [&] { plan = coarsen(coarse, interface); });
    if (plan.factor > 1)
      images.push_back(emit(std::move(coarse), interface, plan));
  }
  images.front() = emit(std::move(kernel), interface, {});
  if (!images.front().absence.empty() || !images.back().absence.empty())
    images.resize(1);
  return images;
}

image nvptx_target::emit(kernel_module kernel, const kernel_interface& interface,
                         const coarsening& plan) {
  image result;
  result.target = HCAMP_TARGET_PTX;
  if (plan.factor > 1)
    result.target = plan.axis == 0 ? HCAMP_TARGET_PTX_COARSE_X : HCAMP_TARGET_PTX_COARSE_Y;
  result.lanes = plan.factor;
  result.entry = kernel.body->getName();

  llvm::Module& module = *kernel.module;
  module.setTargetTriple(machine_->getTargetTriple().str());
  module.setDataLayout(machine_->createDataLayout());
  run(pass::nvptx_entry, module, [&] {
    make_entry(kernel, interface, plan);
    assign_address_spaces(kernel);
  });
  lower_local_atomics(*kernel.body);
  if (llvm::Error failure = link_math(kernel, settings_.libdevice)) {
    result.absence = llvm::toString(std::move(failure));
    return result;
  }
  lower_memory_ordering(*kernel.body);

  llvm::Expected<std::string> ptx = compile_in_isolation(module.getContext(), [&] {
    const bool optimises = settings_.optimises && current_effort() != effort::least;
    run_passes(module, optimises ? "default<O3>" : "function(nvvm-reflect),default<O0>",
               machine_.get());
    apply_peepholes(*kernel.body);
    expand_missing_operations(kernel);
    std::string text = emit_file(module, *machine_, llvm::CodeGenFileType::AssemblyFile);
    require_definitions(text);
    return text;
  });
  if (ptx)
    result.ptx = with_system_scope(*ptx);
  else
    result.absence = explain_failure("NVPTX", interface, ptx.takeError());
  return result;
}

} // namespace

std::unique_ptr<target> make_target(const options& settings) {
  return std::make_unique<nvptx_target>(settings);
}

} // namespace hcamp::compiler::nvptx
