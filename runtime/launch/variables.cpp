#include "launch/variables.h"

#include "process/shared_state.h"
#include "raw_memory/raw_memory.h"
#include "support/error.h"
#include "support/unaligned.h"

#include <bit>
#include <map>

namespace hcamp::detail {
namespace {

/// With the size, since another library's variable may later get the same address.
using host_bytes = std::pair<std::byte*, std::size_t>;

host_bytes bytes_of(const hcamp_variable& variable) {
  return {static_cast<std::byte*>(*variable.address), variable.bytes};
}

struct variable_table {
  std::mutex mutex;
  /// An inline variable is registered by every file that defines it.
  std::multimap<const void*, const hcamp_variable*> registered;
  std::map<host_bytes, std::map<hcamp_device*, std::byte*>> copies;
  std::mutex sharing_mutex;
};

backend::transfer upload(const hcamp_variable& variable, std::byte* copy, hcamp_device& device) {
  return {.from = bytes_of(variable).first,
          .to = copy,
          .row_bytes = variable.bytes,
          .to_device = device.memory() != nullptr};
}

/// The table must be locked. A new copy starts with the host's value.
std::byte* copy_on(hcamp_device& device, const hcamp_variable& variable) {
  std::byte*& copy = shared<variable_table>().copies[bytes_of(variable)][&device];
  if (copy == nullptr) {
    // The host's address has whatever alignment the variable declares, up to that of a page.
    constexpr std::uintptr_t page_bytes = 4096;
    const std::size_t alignment =
        std::size_t{1} << std::countr_zero(reinterpret_cast<std::uintptr_t>(*variable.address) |
                                           page_bytes);
    std::unique_ptr<void, void (*)(void*)> fresh(
        allocate_raw(device, variable.bytes, false, alignment), free_raw);
    const backend::transfer initial =
        upload(variable, static_cast<std::byte*>(fresh.get()), device);
    device.copy({&initial, 1});
    copy = static_cast<std::byte*>(fresh.release());
  }
  return copy;
}

} // namespace

void register_variables(std::span<const hcamp_variable> variables) {
  auto& table = shared<variable_table>();
  const std::lock_guard lock(table.mutex);
  for (const hcamp_variable& variable : variables)
    table.registered.emplace(*variable.address, &variable);
}

void unregister_variables(std::span<const hcamp_variable> variables) {
  auto& table = shared<variable_table>();
  const std::lock_guard lock(table.mutex);
  for (const hcamp_variable& variable : variables) {
    std::erase_if(table.registered, [&](const auto& entry) { return entry.second == &variable; });
    if (table.registered.contains(*variable.address))
      continue;
    if (const auto entry = table.copies.extract(bytes_of(variable)))
      for (const auto& [device, copy] : entry.mapped())
        free_raw(copy);
  }
}

void* find_variable(hcamp_device& device, std::string_view name) {
  auto& table = shared<variable_table>();
  const std::lock_guard lock(table.mutex);
  const hcamp_variable* found = nullptr;
  for (const auto& [address, variable] : table.registered) {
    if (variable->name != name)
      continue;
    if (found != nullptr && *found->address != address)
      throw error(HCAMP_INVALID_ARGUMENT, "the program has several [[hc]] variables named '", name,
                  "'. Rename one, or put it in a namespace.");
    found = variable;
  }
  if (found == nullptr)
    throw error(HCAMP_INVALID_ARGUMENT, "the program has no [[hc]] variable named '", name,
                "'. Mark its definition [[hc]], and give its name with its namespaces.");
  return copy_on(device, *found);
}

bool is_shared_with_host(const hcamp_variable& variable) {
  auto& table = shared<variable_table>();
  const std::lock_guard lock(table.mutex);
  return !table.registered.contains(*variable.address);
}

variable_binding::variable_binding(std::span<const hcamp_variable> variables, hcamp_queue& queue,
                                   std::byte* block)
    : queue_(queue) {
  auto& table = shared<variable_table>();
  hcamp_device& device = queue.device();
  for (const hcamp_variable& variable : variables) {
    const bool is_shared = is_shared_with_host(variable);
    shares_ |= is_shared;
    std::byte* address = bytes_of(variable).first;
    if (!is_shared || device.memory() != nullptr) {
      const std::lock_guard lock(table.mutex);
      address = copy_on(device, variable);
    }
    store_at(block, variable.offset, address);
    if (!is_shared || device.memory() == nullptr)
      continue;
    if (!turn_)
      turn_ = std::unique_lock(table.sharing_mutex);
    const backend::transfer value = upload(variable, address, device);
    queue.copy({&value, 1});
    if ((variable.flags & HCAMP_VARIABLE_WRITTEN) != 0)
      results_.push_back({.from = address,
                          .to = bytes_of(variable).first,
                          .row_bytes = variable.bytes,
                          .from_device = true});
  }
}

void variable_binding::finish(const milestone& launch) {
  if (shares_)
    (results_.empty() ? launch : queue_.copy(results_)).wait();
}

} // namespace hcamp::detail
