#include "devices/range_flags.h"

#include "devices/device.h"
#include "process/shared_state.h"
#include "support/error.h"

#include <cstdio>
#include <cstring>
#include <map>
#include <utility>

namespace hcamp::detail {
namespace {

constexpr std::size_t flag_page_bytes = 4096;

/// Starts with the stand-in. The flags follow.
struct flag_page {
  std::byte* flag(std::size_t number) const { return memory + HCAMP_STAND_IN_BYTES + number; }

  hcamp_device* device;
  std::byte* memory;
  std::vector<const std::string*> locations;
};

struct kernel_record {
  bool is_reported = false;
  std::map<const hcamp_device*, range_memory> on_device;
};

struct flag_table {
  std::mutex mutex;
  std::atomic<bool> is_used = false;
  std::vector<flag_page> pages;
  /// By location, which outlasts a library and is all that the line says.
  std::map<std::string, kernel_record, std::less<>> kernels;
};

flag_page& page_with_room(flag_table& table, hcamp_device& device) {
  for (flag_page& page : table.pages)
    if (page.device == &device && page.flag(page.locations.size()) < page.memory + flag_page_bytes)
      return page;
  std::byte* const memory = device.backend().allocate_pinned(flag_page_bytes);
  if (memory == nullptr)
    throw error(HCAMP_OUT_OF_MEMORY, "cannot allocate ", flag_page_bytes,
                " bytes of pinned host memory for a kernel's range checks.");
  std::memset(memory, 0, flag_page_bytes);
  table.is_used = true;
  return table.pages.emplace_back(flag_page{&device, memory, {}});
}

} // namespace

range_memory range_memory_for(const char* kernel_location, hcamp_device& device) {
  auto& table = shared<flag_table>();
  const std::lock_guard lock(table.mutex);
  auto kernel = table.kernels.find(std::string_view(kernel_location));
  if (kernel == table.kernels.end())
    kernel = table.kernels.try_emplace(kernel_location).first;
  auto& [location, record] = *kernel;
  range_memory& memory = record.on_device[&device];
  if (memory.flag == nullptr) {
    flag_page& page = page_with_room(table, device);
    page.locations.push_back(&location);
    memory = {page.flag(page.locations.size() - 1), page.memory};
  }
  return {record.is_reported ? nullptr : memory.flag, memory.stand_in};
}

void report_range_flags(hcamp_device& device) noexcept {
  auto& table = shared<flag_table>();
  if (!table.is_used.load(std::memory_order_acquire) || device.is_retired())
    return;
  const std::lock_guard lock(table.mutex);
  for (const flag_page& page : table.pages)
    while (auto* const set = static_cast<std::byte*>(
               page.device == &device ? std::memchr(page.flag(0), 1, page.locations.size())
                                      : nullptr)) {
      *set = std::byte{0};
      const std::string& location = *page.locations[set - page.flag(0)];
      if (!std::exchange(table.kernels.find(location)->second.is_reported, true))
        std::fprintf(
            stderr,
            "hcamp: the kernel at %s used an index out of range. Such a read gives zero, "
            "and such a write does nothing. Build with --check-kernels to find the line.\n",
            location.c_str());
    }
}

} // namespace hcamp::detail
