#include "targets/nvptx/compile.h"

#include "ir/effort.h"
#include "ir/llvm_passes.h"
#include "ir/passes.h"
#include "ir/remarks.h"
#include "lowering/isolation.h"
#include "lowering/tile_memory.h"
#include "ordering/scheduler.h"
#include "ordering/wavefronts.h"
#include "targets/nvptx/coarsening/coarsen.h"
#include "targets/nvptx/coarsening/costs.h"
#include "targets/nvptx/entry.h"
#include "targets/nvptx/libdevice.h"
#include "targets/nvptx/local_atomics.h"
#include "targets/nvptx/mapping_note.h"
#include "targets/nvptx/memory.h"
#include "targets/nvptx/missing_operations.h"
#include "targets/nvptx/ordering.h"
#include "targets/nvptx/packed_tiles.h"
#include "targets/nvptx/peepholes.h"
#include "targets/nvptx/plan/plan.h"
#include "targets/nvptx/plan/survey.h"
#include "targets/nvptx/small_quotients.h"
#include "targets/nvptx/texture_unit.h"
#include "targets/nvptx/tile_addresses.h"
#include "targets/nvptx/tiny_addends.h"
#include "targets/nvptx/wavefronts/lanes.h"
#include "targets/nvptx/wavefronts/shuffles.h"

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

struct version {
  kernel_module kernel;
  mapping plan;
  std::vector<requirement> requirements = {};
};

bool is_small_enough(const kernel_module& kernel) {
  return kernel.body->getInstructionCount() <= cost::largest_planned_kernel;
}

/// The first serves any launch. Gives none if the wavefronts need the tile's barriers.
std::vector<version> versions_in_warps(const kernel_module& source,
                                       const kernel_interface& interface) {
  kernel_module kernel = source.clone();
  prepare_for_mapping(kernel);
  std::vector<version> versions;
  const unsigned threads = known_tile_threads(interface);
  for (const wavefront_layout layout : {wavefront_layout::any, wavefront_layout::whole}) {
    if (layout == wavefront_layout::whole &&
        (interface.is_fallback || threads % HCAMP_WAVEFRONT_THREADS != 0))
      break;
    kernel_module lanes = kernel.clone();
    bool is_arranged = false;
    run(pass::warp_lanes, *lanes.module,
        [&] { is_arranged = arrange_by_lanes(lanes, interface, layout); });
    if (!is_arranged)
      break;
    const mapping plan = plan_wavefronts(analyse_body(*lanes.body), interface, layout);
    versions.push_back({std::move(lanes), plan});
  }
  return versions;
}

class nvptx_target final : public target {
public:
  // The driver compiles this for whichever GPU it finds, from Pascal on.
  explicit nvptx_target(const options& settings)
      : settings_(settings),
        machine_(make_target_machine("nvptx64-nvidia-cuda", "sm_60", "+ptx63")) {}

  bool treats_kernels_apart() const override { return true; }

  void compile(const lowered_kernel& kernel, compiled_kernel& result) override {
    std::ranges::move(make_images(kernel, result.interface), std::back_inserter(result.images));
  }

private:
  std::vector<image> make_images(const lowered_kernel& source, kernel_interface& interface);
  std::vector<version> make_versions(kernel_module kernel, const ordering::order_needs& order,
                                     kernel_interface& interface);
  void add_sampling_versions(const lowered_kernel& source, kernel_interface& interface,
                             std::vector<version>& versions);
  image emit(version code, const kernel_interface& interface);

  const options& settings_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

std::vector<image> nvptx_target::make_images(const lowered_kernel& source,
                                             kernel_interface& interface) {
  const auto absent = [](const char* reason) {
    std::vector<image> none(1);
    none.front().target = HCAMP_TARGET_PTX;
    none.front().absence = reason;
    return none;
  };
  if (!settings_.emits_ptx)
    return absent("it was built for the CPU alone. Rebuild it without -cpu");
  std::vector<version> versions = make_versions(source.code.clone(), source.order, interface);
  if (tile_bytes_of(*versions.front().kernel.module) > most_static_shared_bytes)
    return absent("its tile_static variables take more than 48 KiB. Make them smaller");
  if (source.with_sample_marks.body != nullptr)
    add_sampling_versions(source, interface, versions);

  std::vector<image> images;
  for (version& code : versions) {
    if (!code.plan.is_plain() && !interface.is_fallback)
      remark_on(*source.code.body, /*follows_barrier=*/false, verdict::passed,
                "NVIDIA GPUs get a version in which " + describe(code.plan, interface));
    image made = emit(std::move(code), interface);
    made.target = images.empty() ? HCAMP_TARGET_PTX : HCAMP_TARGET_PTX_VERSION;
    if (images.empty() || made.absence.empty())
      images.push_back(std::move(made));
    if (!images.front().absence.empty())
      break;
  }
  return images;
}

/// The first serves any launch.
std::vector<version> nvptx_target::make_versions(kernel_module kernel,
                                                 const ordering::order_needs& order,
                                                 kernel_interface& interface) {
  llvm::StripDebugInfo(*kernel.module);
  choose_math_functions(*kernel.body);
  if (settings_.optimises)
    run(pass::small_quotients, *kernel.module, [&] { multiply_out_small_quotients(*kernel.body); });
  // Threads that wait for each other need a hardware thread each.
  const bool maps = settings_.optimises && settings_.coarsens && order.polls.empty() &&
                    current_effort() == effort::full && is_small_enough(kernel);
  std::vector<version> versions;
  if (interface.exchanges_in_wavefronts) {
    if (maps && is_enabled(pass::interleave))
      versions = versions_in_warps(kernel, interface);
    if (!versions.empty())
      return versions;
    lower_wavefronts(kernel, interface);
    ordering::schedule_pauses(kernel, interface);
  }

  std::vector<mapping> plans(1);
  if (maps && !interface.exchanges_in_wavefronts && !interface.is_fallback) {
    prepare_for_mapping(kernel);
    const access_analysis analysis = analyse_body(*kernel.body);
    interface.has_uneven_work = has_uneven_work(analysis);
    plans = plan_versions(analysis, interface);
  }
  for (const mapping& plan : plans)
    versions.push_back({kernel.clone(), plan});
  return versions;
}

void nvptx_target::add_sampling_versions(const lowered_kernel& source, kernel_interface& interface,
                                         std::vector<version>& versions) {
  std::optional<hardware_sampling> sampling;
  run(pass::texture_unit, *source.with_sample_marks.module,
      [&] { sampling = sample_in_hardware(source.with_sample_marks, interface); });
  if (!sampling)
    return;
  std::vector<version> added = make_versions(std::move(sampling->kernel), source.order, interface);
  // Their plain one is the last resort of a first launch.
  std::ranges::rotate(added, added.begin() + 1);
  added.back().plan.is_safe_bet = true;
  added.back().kernel.module->appendModuleInlineAsm(sampling->notes);
  for (version& code : added) {
    code.plan.uses_texture_unit = true;
    versions.push_back(std::move(code));
  }
  for (version& code : versions)
    code.requirements.push_back({sampling->switch_offset, 1, code.plan.uses_texture_unit});
}

image nvptx_target::emit(version code, const kernel_interface& interface) {
  auto& [kernel, plan, requirements] = code;
  image result;
  result.lanes = plan.count();
  result.entry = kernel.body->getName();
  llvm::Module& module = *kernel.module;

  if (plan.assumes_whole_tiles)
    llvm::append_range(requirements, fix_tile_sizes(kernel, interface));
  const coarse_code coarse = coarsen(kernel, interface, plan);
  llvm::append_range(requirements, coarse.requirements);

  module.setTargetTriple(machine_->getTargetTriple().str());
  module.setDataLayout(machine_->createDataLayout());
  if (plan.wavefronts != wavefront_layout::none)
    run(pass::shuffles, module, [&] { lower_exchanges(*kernel.body, coarse.copies); });
  block_place place{};
  run(pass::nvptx_entry, module,
      [&] { place = make_entry(kernel, interface, plan, coarse.single); });
  if (!plan.tallies.empty())
    run(pass::block_tallies, module, [&] {
      llvm::append_range(requirements, collect_tallies(*kernel.body, plan.tallies, place));
    });
  if (plan.lanes_of_tile != 0)
    run(pass::packed_tiles, module, [&] { separate_tiles(*kernel.body, plan); });
  if (settings_.optimises && current_effort() == effort::full)
    run(pass::tile_addresses, module, [&] { share_tile_addresses(*kernel.body); });
  note_mapping(module, plan, requirements);
  lower_barriers(module);
  assign_address_spaces(kernel);
  lower_local_atomics(*kernel.body);
  if (llvm::Error failure = link_math(kernel, settings_.libdevice)) {
    result.absence = llvm::toString(std::move(failure));
    return result;
  }
  lower_memory_ordering(*kernel.body);
  run(pass::tiny_addends, module, [&] { add_tiny_addends_exactly(*kernel.body); });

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
