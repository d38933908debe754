#include "devices/device_list.h"

#include "backends/cpu/devices.h"
#include "devices/gpu_discovery.h"
#include "devices/program_kernels.h"
#include "process/deferred_errors.h"
#include "process/exit.h"
#include "process/interruption.h"
#include "support/error.h"
#include "trace/purpose.h"

#include <algorithm>
#include <tuple>

namespace hcamp::detail {
namespace {

/// Sorts the accelerators that run kernels, best first.
auto place_of(const hcamp_device* device) {
  const bool is_gpu = device->is_gpu();
  return std::tuple(is_gpu && !program_has_code_for(device->backend()),
                    is_gpu ? device->backend().describe().rank : backend::standing::minor,
                    device->position());
}

} // namespace

device_list::device_list() {
  add(cpu::make_host_device());
  add(cpu::make_simd_device());
  trace::start();
  hcamp_device& reference = add(cpu::make_reference_device());

  backend::discovery found = backend::discover_gpus(leave_gpus_at_exit);
  for (std::unique_ptr<backend::device>& gpu : found.devices)
    gpus_.push_back(&add(std::move(gpu)));
  failures_ = std::move(found.failures);

  ordered_ = gpus_;
  ordered_.push_back(&simd());
  std::ranges::sort(ordered_, {}, place_of);
  ordered_.insert(ordered_.begin(), &host());
  ordered_.push_back(&reference);
}

hcamp_device& device_list::add(std::unique_ptr<backend::device> implementation) {
  return devices_.emplace_back(std::move(implementation), devices_.size());
}

hcamp_device& device_list::find(std::string_view path) {
  return path == "default" ? peek_default() : find_named(path, "");
}

hcamp_device& device_list::find_named(std::string_view path, std::string_view origin) {
  if (path == "direct3d\\warp" || path == "direct3d_warp")
    path = "simd";
  else if (path == "direct3d\\ref" || path == "direct3d_ref")
    path = "ref";
  std::string known;
  for (hcamp_device* device : ordered_) {
    if (device->info().path == path)
      return *device;
    known += concat(known.empty() ? "" : ", ", device->info().path);
  }
  std::string reasons;
  for (const std::string& failure : failures_)
    reasons += concat(" ", failure);
  throw error(HCAMP_INVALID_ARGUMENT, "there is no accelerator \"", path, "\"", origin,
              ". The known ones are: ", known, ".", reasons);
}

/// Counts the accelerators that are real hardware for kernels, from 0.
hcamp_device& device_list::numbered(std::size_t number) {
  const std::size_t count = ordered_.size() - 2;
  if (number >= count)
    throw error(HCAMP_INVALID_ARGUMENT, "HCC_DEFAULT_GPU is ", number,
                ", but the highest accelerator number is ", count - 1, ". Lower it, or unset it.");
  return *ordered_[number + 1];
}

hcamp_device& device_list::peek_default() {
  if (hcamp_device* const fixed = default_.load(std::memory_order_acquire))
    return *fixed;
  if (const std::string_view path = variable("CPPAMP_DEFAULT_ACCELERATOR");
      !path.empty() && path != "default")
    return find_named(path, ", which CPPAMP_DEFAULT_ACCELERATOR names");
  if (has_checked_kernels())
    return *ordered_.back();
  const std::string_view kind = variable("HCC_RUNTIME");
  if (kind == "CPU")
    return simd();
  if (!kind.empty() && kind != "HSA")
    throw error(HCAMP_INVALID_ARGUMENT, "HCC_RUNTIME is \"", kind,
                "\". Set it to CPU or HSA, or unset it.");
  if (const std::optional<unsigned> number = number_in_variable("HCC_DEFAULT_GPU"))
    return numbered(*number);
  return ordered_[1]->is_retired() ? simd() : *ordered_[1];
}

hcamp_device& device_list::use_default() {
  hcamp_device* current = default_.load(std::memory_order_acquire);
  if (current != nullptr)
    return *current;
  hcamp_device& chosen = peek_default();
  return default_.compare_exchange_strong(current, &chosen) ? chosen : *current;
}

bool device_list::set_default(std::string_view path) {
  if (path == "default")
    return default_.load() == nullptr;
  hcamp_device* unset = nullptr;
  return default_.compare_exchange_strong(unset, &find_named(path, ""));
}

void device_list::drain() const noexcept {
  for (hcamp_device* device : ordered_)
    device->drain();
}

bool device_list::can_fork() { return std::ranges::all_of(ordered_, &hcamp_device::can_fork); }

life_cycle::in_child device_list::enter_child() noexcept {
  std::ranges::for_each(gpus_, &hcamp_device::abandon);
  return in_child::is_kept;
}

bool device_list::finishes_by(deadline limit) {
  return std::ranges::all_of(ordered_,
                             [&](hcamp_device* device) { return device->finishes_by(limit); });
}

void device_list::finish_work() noexcept {
  const trace::purpose cause("the program's exit");
  // The end of their arrays has not waited, so nobody may have heard of a failure.
  for (hcamp_device* gpu : gpus_)
    deferring_errors([gpu] { gpu->reclaim_spares(); });
  drain();
}

void device_list::retire_gpus() noexcept {
  for (hcamp_device* gpu : gpus_)
    if (!gpu->is_retired())
      gpu->retire();
}

void device_list::finish_unawaited_work() noexcept {
  // Otherwise the unloading of the kernels has waited for them, and printed their output.
  if (trace::is_on() || exits_from_handler())
    drain();
}

} // namespace hcamp::detail
