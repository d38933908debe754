#include "backends/cuda/module.h"

#include "error.h"

#include <array>
#include <bit>

namespace hcamp::detail::cuda {

ptx_module::~ptx_module() {
  if (module_ != nullptr)
    deferring_errors([this] {
      const context::scope current(gpu_);
      driver().unload_module(module_);
    });
}

function_handle ptx_module::load() {
  const std::lock_guard lock(mutex_);
  std::array<char, 512> log{};
  std::array options = {jit_option::error_log, jit_option::error_log_bytes};
  std::array values = {static_cast<void*>(log.data()), std::bit_cast<void*>(log.size())};
  if (module_ == nullptr)
    if (const result code = driver().load_module(&module_, image_.code, options.size(),
                                                 options.data(), values.data());
        code != success)
      gpu_.check(code, concat("load the kernel at ", descriptor_.location, " (",
                              code == unsupported_ptx_version
                                  ? "NVIDIA's driver is too old for its PTX; install a newer one"
                                  : log.data(),
                              ")"));
  function_handle found = nullptr;
  gpu_.check(driver().find_function(&found, module_, image_.text), "find a kernel's entry");
  // Older GPUs refuse this. Their launches then fail only if they need more than the default.
  driver().set_function_attribute(found, function_attribute::max_dynamic_shared_bytes,
                                  static_cast<int>(HCAMP_MAX_TILE_BYTES - descriptor_.tile_bytes +
                                                   leading_tile_bytes(descriptor_)));
  entry_.store(found, std::memory_order_release);
  return found;
}

} // namespace hcamp::detail::cuda
