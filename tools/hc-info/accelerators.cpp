#include "accelerators.h"

#include "probe.h"

#include <hcamp/runtime.h>

#include <stdexcept>

namespace hcamp::info {
namespace {

template <typename Item> Item* item_at(hcamp_status (*get)(size_t, Item**), std::size_t position) {
  Item* item = nullptr;
  if (get(position, &item) != HCAMP_OK)
    throw std::runtime_error(hcamp_last_error());
  return item;
}

} // namespace

llvm::json::Object list_accelerators() {
  begin_step("starting the drivers");
  llvm::json::Array problems;
  hcamp_device* preferred = nullptr;
  if (hcamp_device_find("default", &preferred) != HCAMP_OK)
    problems.push_back(printable(hcamp_last_error()));

  llvm::json::Array accelerators;
  while (const hcamp_device* const device = item_at(hcamp_device_at, accelerators.size())) {
    const hcamp_device_info& info = *hcamp_device_get_info(device);
    accelerators.push_back(
        llvm::json::Object{{"path", std::string(info.path)},
                           {"description", printable(info.description)},
                           {"version", info.version},
                           {"memory_bytes", info.memory_bytes},
                           {"compute_units", info.compute_units},
                           {"max_tile_bytes", info.max_tile_bytes},
                           {"is_default", device == preferred},
                           {"is_emulated", info.is_emulated != 0},
                           {"runs_kernels", info.runs_kernels != 0},
                           {"shares_host_memory", info.shares_host_memory != 0}});
  }
  llvm::json::Array absent;
  while (const char* const reason = item_at(hcamp_device_absence_at, absent.size()))
    absent.push_back(llvm::json::Object{{"backend", llvm::StringRef(reason).split(':').first.str()},
                                        {"reason", printable(reason)}});
  begin_step("shutting down");
  return llvm::json::Object{{"accelerators", std::move(accelerators)},
                            {"absent", std::move(absent)},
                            {"problems", std::move(problems)}};
}

} // namespace hcamp::info
