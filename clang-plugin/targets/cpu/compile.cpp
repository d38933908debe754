#include "targets/cpu/compile.h"

#include "ir/effort.h"
#include "ir/passes.h"
#include "lowering/launch_shape.h"
#include "ordering/resident_tiles.h"
#include "ordering/whole_wavefronts.h"
#include "targets/cpu/atomics/atomics.h"
#include "targets/cpu/emit/cut_tiles.h"
#include "targets/cpu/halves.h"

namespace hcamp::compiler::cpu {
namespace {

constexpr llvm::StringLiteral baseline = "x86-64";

/// A fallback or a large kernel gets one vector version, unless even that takes long to compile.
bool is_worth_compiling(const instruction_set& processor, std::size_t versions,
                        const kernel_interface& interface) {
  constexpr unsigned most_tests = 96;
  if (current_effort() == effort::least ||
      (interface.is_fallback &&
       (interface.range_tests > most_tests || !is_enabled(pass::vector_fallback))))
    return processor.target == HCAMP_TARGET_SCALAR;
  return (current_effort() == effort::full && !interface.is_fallback) || versions == 2 ||
         processor.target == HCAMP_TARGET_SCALAR || processor.target == HCAMP_TARGET_X86_64_V3;
}

/// For an hc launch that writes its tile's sizes as constants, if its tiles mean anything.
std::optional<split_kernel> split_for_whole_tiles(kernel_module kernel, const split_kernel& general,
                                                  kernel_interface& launch, splitting how) {
  std::optional<kernel_interface> whole = launch.for_whole_tiles();
  if (!whole || !general.interface.is_tiled() || general.waits || launch.is_fallback ||
      current_effort() != effort::full || !is_enabled(pass::whole_tiles))
    return std::nullopt;
  run(pass::whole_tiles, *kernel.module, [&] { assume_whole_tiles(kernel, *whole); });
  how.reports = false;
  split_kernel split = split_into_regions(std::move(kernel), *whole, how);
  launch.runs_in_strips = whole->runs_in_strips;
  return split;
}

class cpu_target final : public target {
public:
  cpu_target(llvm::StringRef triple, const host_settings& host, bool optimises)
      : optimises_(optimises) {
    versions_.emplace_back(HCAMP_TARGET_SCALAR, triple, baseline, "");
    if (!optimises)
      return;
    // The program's host code needs the same processor, so this version can run wherever that can.
    versions_.emplace_back(HCAMP_TARGET_X86_64_V1, triple, host.processor,
                           host.processor == baseline ? "" : host.features);
    if (host.processor == baseline) {
      versions_.emplace_back(HCAMP_TARGET_X86_64_V3, triple, "x86-64-v3", "");
      versions_.emplace_back(HCAMP_TARGET_X86_64_V4, triple, "x86-64-v4", "");
    }
  }

  bool treats_kernels_apart() const override { return true; }

  void compile(const lowered_kernel& kernel, compiled_kernel& result) override {
    kernel_module code = kernel.code.clone();
    if (optimises_ && kernel.order.polls.empty())
      run(pass::private_copies, *code.module, [&] {
        result.interface.accumulators = use_private_copies(*code.body, kernel.interface);
      });
    const auto add = [&](llvm::ArrayRef<instruction_set> versions, bool has_whole_wavefronts) {
      add_images(code.clone(), versions, has_whole_wavefronts, result);
    };
    if (!optimises_ || !is_enabled(pass::whole_wavefronts) ||
        !suits_whole_wavefronts(code, kernel.interface))
      return add(versions_, false);
    add(versions_.front(), false);
    add(llvm::ArrayRef(versions_).drop_front(), true);
  }

private:
  void add_images(kernel_module kernel, llvm::ArrayRef<instruction_set> versions,
                  bool has_whole_wavefronts, compiled_kernel& result) const {
    kernel_interface& launch = result.interface;
    const bool reports = !launch.is_fallback && &versions.back() == &versions_.back();
    const splitting how{optimises_, has_whole_wavefronts, reports};
    const split_kernel split = split_into_regions(kernel.clone(), launch, how);
    const std::optional<split_kernel> whole =
        versions.back().has_masked_access
            ? split_for_whole_tiles(std::move(kernel), split, launch, how)
            : std::nullopt;
    for (const instruction_set& processor : versions) {
      if (!is_worth_compiling(processor, versions_.size(), launch))
        continue;
      // The plainer versions run all tiles with the same code.
      const bool has_two_parts = whole && processor.has_masked_access;
      image& code = result.images.emplace_back(
          compile_version(has_two_parts ? *whole : split, processor,
                          {optimises_, optimises_ && reports && &processor == &versions.back()}));
      if (has_two_parts)
        add_cut_tiles(
            code,
            compile_version(split, processor,
                            {.optimises = true, .reports = false, .is_for_cut_tiles = true}),
            launch, processor);
      code.thread_scratch_bytes = split.scratch.large_local_bytes;
      code.scratch_bytes += launch.has_one_tile_segment ? launch.tile_bytes : 0;
      ordering::keep_tiles_resident(code, launch);
      // Vector code for a message takes long to compile, and would mix up the threads' lines.
      // Threads that wait side by side would keep each other from a lock.
      if (launch.prints || split.waits)
        break;
    }
  }

  bool optimises_;
  std::vector<instruction_set> versions_;
};

} // namespace

std::unique_ptr<target> make_target(llvm::StringRef triple, const options& settings,
                                    const host_settings& host) {
  return std::make_unique<cpu_target>(triple, host, settings.optimises);
}

} // namespace hcamp::compiler::cpu
