#include "backends/cpu/devices.h"

#include "backends/accumulation.h"
#include "backends/cpu/kernel_job.h"
#include "backends/cpu/queue.h"
#include "fibres/debugger.h"
#include "support/cores.h"
#include "support/error.h"
#include "support/host_memory.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <optional>
#include <shared_mutex>
#include <string_view>

#include <unistd.h>

namespace hcamp::detail::cpu {
namespace {

struct instruction_set {
  hcamp_target target;
  std::string_view name;
  bool is_present;
};

/// The sets that `simd` may use, widest first. HCAMP_SIMD names the widest to consider.
std::vector<instruction_set> usable_instruction_sets() {
  __builtin_cpu_init();
  std::vector<instruction_set> sets = {
      {HCAMP_TARGET_X86_64_V4, "avx512", __builtin_cpu_supports("x86-64-v4") != 0},
      {HCAMP_TARGET_X86_64_V3, "avx2", __builtin_cpu_supports("x86-64-v3") != 0},
      {HCAMP_TARGET_X86_64_V1, "sse2", true}};
  if (const char* limit = std::getenv("HCAMP_SIMD"); limit != nullptr && *limit != '\0') {
    const auto widest = std::ranges::find(sets, limit, &instruction_set::name);
    if (widest == sets.end())
      throw error(HCAMP_INVALID_ARGUMENT, "HCAMP_SIMD is \"", limit,
                  "\". Set it to sse2, avx2 or avx512, or unset it.");
    sets.erase(sets.begin(), widest);
  }
  std::erase_if(sets, [](const instruction_set& set) { return !set.is_present; });
  return sets;
}

backend::properties host_properties(std::string path, std::string description) {
  return {.path = std::move(path),
          .description = std::move(description),
          .version = 1U << 16,
          .memory_bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) *
                          static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)),
          .shares_host_memory = true};
}

class host_memory_device : public backend::device {
public:
  /// `targets` lists the images that the device runs, best first.
  host_memory_device(backend::properties properties, std::vector<hcamp_target> targets)
      : properties_(std::move(properties)), targets_(std::move(targets)) {}

  const backend::properties& describe() const noexcept override { return properties_; }
  std::byte* allocate(std::size_t bytes) override { return allocate_host_memory(bytes); }
  void deallocate(std::byte* memory) noexcept override { free_host_memory(memory); }
  std::byte* allocate_pinned(std::size_t bytes) override { return allocate_host_memory(bytes); }
  void deallocate_pinned(std::byte* memory) noexcept override { free_host_memory(memory); }
  void pin(std::byte* /*memory*/, std::size_t /*bytes*/) override {}
  void unpin(std::byte* /*memory*/) noexcept override {}
  bool owns(const void* /*address*/) override { return false; }
  bool reaches(const void* /*address*/) override { return true; }

  const hcamp_image* select_image(const hcamp_kernel& descriptor) const override {
    for (const hcamp_target target : targets_)
      if (const hcamp_image* image = backend::find_image(descriptor, target))
        return image;
    return nullptr;
  }

  std::unique_ptr<backend::kernel> load(const hcamp_kernel& descriptor,
                                        const hcamp_image& image) override {
    auto loaded = std::make_unique<kernel>();
    loaded->entry = reinterpret_cast<hcamp_cpu_entry>(const_cast<void*>(image.code));
    loaded->scratch_bytes = image.scratch_bytes;
    loaded->thread_scratch_bytes = descriptor.format > 1 ? descriptor.thread_scratch_bytes : 0;
    loaded->accumulators = backend::accumulators_of(descriptor);
    loaded->lanes = image.lanes;
    loaded->is_checked = image.target == HCAMP_TARGET_CHECKED;
    loaded->wants_one_worker = wants_one_worker(descriptor);
    loaded->is_tiled = (descriptor.flags & HCAMP_KERNEL_TILED) != 0;
    loaded->runs_in_strips = (descriptor.flags & HCAMP_KERNEL_IN_STRIPS) != 0;
    loaded->may_wait_for_host = backend::may_wait_for_host(descriptor);
    loaded->location = descriptor.location;
    return loaded;
  }

  std::unique_ptr<backend::queue> make_queue() override {
    return cpu::make_queue(properties_.shares_host_memory);
  }

private:
  backend::properties properties_;
  std::vector<hcamp_target> targets_;
};

/// Blocks of host memory that can be found by any address within them.
class tracked_heap {
public:
  std::byte* allocate(std::size_t bytes) {
    std::byte* const memory = allocate_host_memory(bytes);
    if (memory != nullptr)
      add(memory, bytes);
    return memory;
  }

  void deallocate(std::byte* memory) noexcept {
    remove(memory);
    free_host_memory(memory);
  }

  void add(const std::byte* memory, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    sizes_[memory] = bytes;
  }

  void remove(const std::byte* memory) noexcept {
    const std::lock_guard lock(mutex_);
    sizes_.erase(memory);
  }

  bool contains(const void* address) const {
    const auto* const byte = static_cast<const std::byte*>(address);
    const std::shared_lock lock(mutex_);
    const auto block = sizes_.lower_bound(byte);
    return block != sizes_.end() && byte < block->first + block->second;
  }

private:
  mutable std::shared_mutex mutex_;
  std::map<const std::byte*, std::size_t, std::greater<>> sizes_;
};

/// Keeps its memory apart from the host's, so that it needs every copy that a GPU needs.
class reference_device final : public host_memory_device {
public:
  explicit reference_device(backend::properties properties)
      : host_memory_device(std::move(properties), {HCAMP_TARGET_SCALAR, HCAMP_TARGET_CHECKED}) {}

  std::byte* allocate(std::size_t bytes) override {
    if (bytes > describe().memory_bytes)
      return nullptr;
    std::byte* const memory = own_.allocate(bytes);
    // A read of data that never arrived then gives the same wrong value on every run.
    constexpr int poison = 0xcd;
    if (memory != nullptr)
      std::memset(memory, poison, bytes);
    return memory;
  }
  void deallocate(std::byte* memory) noexcept override { own_.deallocate(memory); }
  std::byte* allocate_pinned(std::size_t bytes) override { return pinned_.allocate(bytes); }
  void deallocate_pinned(std::byte* memory) noexcept override { pinned_.deallocate(memory); }
  void pin(std::byte* memory, std::size_t bytes) override { pinned_.add(memory, bytes); }
  void unpin(std::byte* memory) noexcept override { pinned_.remove(memory); }
  bool owns(const void* address) override { return own_.contains(address); }
  bool reaches(const void* address) override { return owns(address) || pinned_.contains(address); }

private:
  tracked_heap own_;
  tracked_heap pinned_;
};

} // namespace

std::unique_ptr<backend::device> make_host_device() {
  backend::properties properties = host_properties("cpu", "CPU accelerator (host memory)");
  properties.memory_bytes = 0;
  properties.max_tile_bytes = 0;
  properties.is_emulated = true;
  properties.runs_kernels = false;
  return std::make_unique<host_memory_device>(std::move(properties), std::vector<hcamp_target>());
}

std::unique_ptr<backend::device> make_simd_device() {
  const std::vector<instruction_set> sets = usable_instruction_sets();
  std::vector<hcamp_target> targets;
  std::ranges::transform(sets, std::back_inserter(targets), &instruction_set::target);
  // A program built with -O0 has scalar code only.
  targets.push_back(HCAMP_TARGET_SCALAR);
  targets.push_back(HCAMP_TARGET_CHECKED);
  backend::properties properties =
      host_properties("simd", concat("CPU vector units (", sets.front().name, ", ", core_count(),
                                     core_count() == 1 ? " core)" : " cores)"));
  properties.compute_units = core_count();
  return std::make_unique<host_memory_device>(std::move(properties), std::move(targets));
}

std::unique_ptr<backend::device> make_reference_device() {
  backend::properties properties = host_properties("ref", "Scalar reference accelerator");
  properties.is_emulated = true;
  properties.shares_host_memory = false;
  return std::make_unique<reference_device>(std::move(properties));
}

} // namespace hcamp::detail::cpu
