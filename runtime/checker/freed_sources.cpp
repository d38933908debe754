#include "checker/freed_sources.h"

#include "devices/program_kernels.h"
#include "process/shared_state.h"
#include "support/error.h"

#include <hcamp/checked_kernel.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <set>

namespace hcamp::detail::checker {
namespace {

struct source_table final : life_cycle {
  /// Another thread may have held the lock.
  in_child enter_child() noexcept override { return in_child::starts_anew; }

  /// A program's own `operator delete` calls back from within the containers.
  std::recursive_mutex mutex;
  std::multimap<const char*, const buffer*> live;
  std::set<const buffer*> freed;
};

void report_freed_source(const std::string& fault) {
  std::fprintf(stderr,
               "hcamp: %s\n  cure: keep the container alive, and its size the same, until its last "
               "view has gone\n",
               fault.c_str());
}

/// Gives whether its memory had been freed.
bool remove_source(source_table& sources, const buffer& data) {
  const std::lock_guard lock(sources.mutex);
  const auto [first, last] = sources.live.equal_range(data.host);
  const auto own =
      std::find_if(first, last, [&](const auto& entry) { return entry.second == &data; });
  if (own != last)
    sources.live.extract(own);
  return sources.freed.erase(&data) != 0;
}

} // namespace

void watch_source(buffer& data) {
  if (data.source() != HCAMP_SOURCE_HOST_MEMORY || data.whole().empty() || !has_checked_kernels())
    return;
  auto& sources = shared<source_table>();
  const std::lock_guard lock(sources.mutex);
  sources.live.emplace(data.host, &data);
}

void forget_source(buffer& data) {
  source_table* const sources = shared_if_started<source_table>();
  if (sources == nullptr || !remove_source(*sources, data))
    return;
  if (const buffer::census places = data.take_census(data.whole(), nullptr);
      places.on_host != places.anywhere)
    report_freed_source(concat("use after free: the last array_view of ", places.bytes,
                               " bytes would write a kernel's results to memory that was freed"));
  data.discard(data.whole());
}

void require_live_source(buffer& data, const hcamp_capture& capture, const hcamp_kernel& kernel) {
  auto& sources = shared<source_table>();
  if (const std::lock_guard lock(sources.mutex); !sources.freed.contains(&data))
    return;
  const std::string fault = concat(kernel.location, ": use after free: '", capture.name,
                                   "' is a view of host memory that was freed");
  report_freed_source(fault);
  data.discard(data.whole());
  throw error(HCAMP_FAILED, "the kernel at ", kernel.location, " has a fault: ", fault);
}

} // namespace hcamp::detail::checker

void hcamp_check_free(const char* memory, uint64_t bytes) {
  using namespace hcamp::detail;
  auto* const sources = shared_if_started<checker::source_table>();
  if (sources == nullptr)
    return;
  const std::lock_guard lock(sources->mutex);
  for (auto next = sources->live.lower_bound(memory);
       next != sources->live.end() && next->first < memory + bytes;
       next = sources->live.lower_bound(memory))
    sources->freed.insert(sources->live.extract(next).mapped());
}
