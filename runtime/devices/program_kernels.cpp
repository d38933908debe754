#include "devices/program_kernels.h"

#include "process/shared_state.h"

#include <algorithm>
#include <unordered_set>

namespace hcamp::detail {
namespace {

struct kernel_set {
  std::mutex mutex;
  std::unordered_set<const hcamp_kernel*> members;
  std::atomic<bool> has_had_checked_one = false;
};

} // namespace

void register_kernels(std::span<const hcamp_kernel* const> kernels) {
  auto& known = shared<kernel_set>();
  const std::lock_guard lock(known.mutex);
  for (const hcamp_kernel* kernel : kernels) {
    // An instrumented one has no code for GPUs, and so makes the CPU the default.
    if (!has_known_format(*kernel) || (kernel->flags & HCAMP_KERNEL_DEBUGGED) != 0)
      continue;
    known.members.insert(kernel);
    if (is_checked(*kernel))
      known.has_had_checked_one = true;
  }
}

void forget_kernel(const hcamp_kernel& kernel) {
  auto& known = shared<kernel_set>();
  const std::lock_guard lock(known.mutex);
  known.members.erase(&kernel);
}

std::vector<const hcamp_kernel*> registered_kernels() {
  auto& known = shared<kernel_set>();
  const std::lock_guard lock(known.mutex);
  return {known.members.begin(), known.members.end()};
}

bool program_has_code_for(const backend::device& device) {
  auto& known = shared<kernel_set>();
  const std::lock_guard lock(known.mutex);
  return std::ranges::all_of(known.members, [&](const hcamp_kernel* kernel) {
    const hcamp_image* const image = device.select_image(*kernel);
    return image != nullptr && image->code != nullptr;
  });
}

bool has_checked_kernels() { return shared<kernel_set>().has_had_checked_one; }

} // namespace hcamp::detail
