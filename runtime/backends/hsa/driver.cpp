#include "backends/hsa/driver.h"

#include "support/error.h"
#include "support/settings.h"

#include <dlfcn.h>

namespace hcamp::detail::hsa {
namespace {

void* open_library() {
  constexpr const char* name = "libhsa-runtime64.so.1";
  if (void* const library = dlopen(name, RTLD_NOW | RTLD_LOCAL))
    return library;
  const std::string cause = dlerror();
  // AMD's own packages leave their folder off the search path.
  const std::string_view rocm = variable("ROCM_PATH");
  if (void* const library = dlopen(concat(rocm.empty() ? "/opt/rocm" : rocm, "/lib/", name).c_str(),
                                   RTLD_NOW | RTLD_LOCAL))
    return library;
  throw error(HCAMP_UNSUPPORTED, "AMD's HSA runtime cannot be loaded (", cause,
              "). For AMD GPUs, install libhsa-runtime64-1 or ROCm.");
}

} // namespace

void* find_function(const char* name) {
  static void* const library = open_library();
  if (void* const function = dlsym(library, name))
    return function;
  throw error(HCAMP_UNSUPPORTED, "AMD's HSA runtime lacks ", name, ". Install a newer one.");
}

const driver_api& driver() {
  static const driver_api api;
  return api;
}

std::string describe(hsa_status_t code) {
  const char* text = nullptr;
  if (driver().status_string(code, &text) != HSA_STATUS_SUCCESS)
    return concat("HSA status 0x", std::hex, static_cast<unsigned>(code));
  std::string sentence = text;
  if (sentence.ends_with('.'))
    sentence.pop_back();
  return sentence;
}

} // namespace hcamp::detail::hsa
