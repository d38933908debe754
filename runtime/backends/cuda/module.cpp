#include "backends/cuda/module.h"

#include "backends/cuda/driver_faults.h"
#include "backends/cuda/exposure.h"
#include "process/deferred_errors.h"
#include "support/error.h"

#include <array>
#include <bit>

namespace hcamp::detail::cuda {

ptx_module::~ptx_module() {
  for (const version& each : versions_)
    if (each.module != nullptr)
      deferring_errors([&] {
        const context::scope current(gpu_);
        gpu_.note_unloading();
        driver().unload_module(each.module);
      });
}

std::shared_ptr<ptx_module> ptx_module::with_text(std::string ptx) const {
  auto other = std::make_shared<ptx_module>(gpu_, descriptor_, image_, max_tile_bytes_);
  other->own_text_ = std::move(ptx);
  return other;
}

function_handle ptx_module::load(hcamp_exposure exposure) {
  const std::lock_guard lock(mutex_);
  version& own = versions_[exposure];
  const std::string ptx = adjusted(without_negations(text()), exposure);
  std::array<char, 512> log{};
  std::array options = {jit_option::error_log, jit_option::error_log_bytes};
  std::array values = {static_cast<void*>(log.data()), std::bit_cast<void*>(log.size())};
  if (own.module == nullptr)
    if (const result code = driver().load_module(&own.module, ptx.c_str(), options.size(),
                                                 options.data(), values.data());
        code != success)
      gpu_.check(code, concat("load the kernel at ", descriptor_.location, " (",
                              code == unsupported_ptx_version
                                  ? "NVIDIA's driver is too old for its PTX; install a newer one"
                                  : log.data(),
                              ")"));
  function_handle found = nullptr;
  gpu_.check(driver().find_function(&found, own.module, image_.symbol), "find a kernel's entry");
  // If this is refused, launches fail only if they need more than the default.
  driver().set_function_attribute(
      found, function_attribute::max_dynamic_shared_bytes,
      static_cast<int>(max_tile_bytes_ - descriptor_.tile_bytes + leading_tile_bytes(descriptor_)));
  own.entry.store(found, std::memory_order_release);
  return found;
}

} // namespace hcamp::detail::cuda
