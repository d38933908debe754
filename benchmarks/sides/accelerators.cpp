#include "sides/accelerators.h"

#include <amp.h>

using namespace concurrency;

namespace benchmark {
namespace {

// Device paths and descriptions are ASCII.
std::string narrow(const std::wstring& text) { return std::string(text.begin(), text.end()); }

} // namespace

std::vector<std::string> kernel_accelerator_paths() {
  std::vector<std::string> paths;
  for (const accelerator& each : accelerator::get_all()) {
    const std::wstring path = each.device_path;
    if (path != accelerator::cpu_accelerator)
      paths.push_back(narrow(path));
  }
  return paths;
}

std::string accelerator_description(const std::string& path) {
  return narrow(accelerator(std::wstring(path.begin(), path.end())).get_description());
}

} // namespace benchmark
