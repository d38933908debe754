#include "backends/hsa/signal_pool.h"

#include <algorithm>
#include <map>
#include <set>

namespace hcamp::detail::hsa {

signal_ref signal_pool::take(kernel_name kernel, const hsa_queue_t* ring) {
  std::unique_lock lock(mutex_);
  if (spare_.empty()) {
    hsa_signal_t made{};
    if (driver().signal_create(0, 0, nullptr, &made) != HSA_STATUS_SUCCESS)
      return nullptr;
    spare_.push_back(&all_.emplace_back(entry{made}));
  }
  entry* const taken = spare_.back();
  spare_.pop_back();
  driver().signal_store_screlease(taken->handle, 1);
  if (kernel != nullptr)
    last_launched_ = kernel;
  *taken = {taken->handle, std::move(kernel), ring, ++launches_};
  lock.unlock();
  return {&taken->handle, [this, taken](hsa_signal_t* /*handle*/) {
            const std::lock_guard returning(mutex_);
            taken->kernel = nullptr;
            spare_.push_back(taken);
          }};
}

bool signal_pool::was_ever_used() {
  const std::lock_guard lock(mutex_);
  return !all_.empty();
}

bool signal_pool::has_failed_copy() {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(
      all_, [](const entry& each) { return driver().signal_load_scacquire(each.handle) < 0; });
}

std::string signal_pool::suspects(const hsa_queue_t* ring) {
  const std::lock_guard lock(mutex_);
  // A ring runs one kernel at a time.
  std::map<const hsa_queue_t*, const entry*> oldest;
  for (const entry& each : all_)
    if (each.kernel != nullptr && (ring == nullptr || each.ring == ring) &&
        driver().signal_load_scacquire(each.handle) > 0)
      if (const entry*& first = oldest[each.ring]; first == nullptr || each.launch < first->launch)
        first = &each;
  if (oldest.empty())
    return last_launched_ != nullptr ? *last_launched_ + " or one just before it" : "";
  std::set<std::string> names;
  for (const auto& [where, running] : oldest)
    names.insert(*running->kernel);
  std::string list;
  for (const std::string& name : names)
    list += (list.empty() ? "" : " or ") + name;
  return list;
}

} // namespace hcamp::detail::hsa
