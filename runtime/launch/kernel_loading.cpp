#include "launch/kernel_loading.h"

#include "devices/callbacks.h"
#include "devices/device_list.h"
#include "devices/program_kernels.h"
#include "process/deferred_errors.h"
#include "support/error.h"
#include "trace/purpose.h"

namespace hcamp::detail {
namespace {

/// One entry for each device.
using loaded_code = std::vector<std::atomic<backend::kernel*>>;

constinit std::mutex loading_mutex;

loaded_code* state_of(const hcamp_kernel& descriptor) {
  return static_cast<loaded_code*>(
      std::atomic_ref(*descriptor.runtime_state).load(std::memory_order_acquire));
}

backend::kernel& load(const hcamp_kernel& descriptor, hcamp_device& device) {
  const hcamp_image* const image = device.backend().select_image(descriptor);
  if (image == nullptr && is_checked(descriptor))
    throw error(HCAMP_UNSUPPORTED, "cannot launch the kernel at ", descriptor.location,
                " on accelerator \"", device.info().path,
                "\": it was built with --check-kernels. Choose \"ref\" or \"simd\".");
  if (image == nullptr || image->code == nullptr)
    throw error(HCAMP_UNSUPPORTED, "cannot launch the kernel at ", descriptor.location,
                " on accelerator \"", device.info().path, "\": ",
                image != nullptr ? image->absence : "the program holds no code for it. Rebuild it",
                ", or choose another accelerator.");

  const trace::purpose cause("first launch, which loads the code", &descriptor);
  const trace::timed_wait shown(device.info().path);
  const std::size_t device_count = devices().all().size();
  const std::lock_guard lock(loading_mutex);
  if (state_of(descriptor) == nullptr)
    std::atomic_ref(*descriptor.runtime_state).store(new loaded_code(device_count));
  std::atomic<backend::kernel*>& code = (*state_of(descriptor))[device.position()];
  if (code.load() == nullptr)
    code.store(device.backend().load(descriptor, *image).release());
  return *code.load();
}

void unload(const hcamp_kernel& descriptor) {
  const std::unique_ptr<loaded_code> state(state_of(descriptor));
  std::atomic_ref(*descriptor.runtime_state).store(nullptr);
  for (hcamp_device* device : devices().all()) {
    backend::kernel* const code = (*state)[device->position()];
    if (code == nullptr || device->is_retired())
      continue;
    deferring_errors([device] { device->drain(); });
    delete code;
  }
}

} // namespace

void unregister_kernels(std::span<const hcamp_kernel* const> kernels) noexcept {
  for (const hcamp_kernel* descriptor : kernels) {
    if (has_known_format(*descriptor) && state_of(*descriptor) != nullptr) {
      finish_callbacks();
      unload(*descriptor);
    }
    forget_kernel(*descriptor);
  }
}

void require_known_format(const hcamp_kernel& descriptor) {
  if (!has_known_format(descriptor))
    throw error(HCAMP_UNSUPPORTED, "this kernel has image format ", descriptor.format,
                ", but the installed runtime reads formats up to ", int{HCAMP_IMAGE_FORMAT},
                ". Install the hcamp release that built the program, or a later one.");
}

backend::kernel& loaded_kernel(const hcamp_kernel& descriptor, hcamp_device& device) {
  if (loaded_code* const state = state_of(descriptor))
    if (backend::kernel* const code = (*state)[device.position()].load(std::memory_order_acquire))
      return *code;
  return load(descriptor, device);
}

void load_all_kernels(hcamp_device& device) {
  for (const hcamp_kernel* descriptor : registered_kernels())
    ignoring_errors([&] { loaded_kernel(*descriptor, device).load_all_versions(); });
}

} // namespace hcamp::detail
