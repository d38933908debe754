#include "fibres/debugger.h"

#include "support/sanitizers.h"

#include <fstream>
#include <string>

namespace hcamp::detail {
namespace {

bool is_under_debugger() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;)
    if (word == "TracerPid:")
      return status >> word && word != "0";
  return false;
}

} // namespace

bool wants_one_worker(const hcamp_kernel& kernel) {
  return (kernel.flags & (HCAMP_KERNEL_DEBUGGED | HCAMP_KERNEL_INSTRUMENTED)) != 0 &&
         (has_thread_sanitizer() || is_under_debugger());
}

} // namespace hcamp::detail
