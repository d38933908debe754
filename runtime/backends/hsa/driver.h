/// \file
/// The part of ROCr, AMD's HSA runtime, that hcamp uses.
#pragma once

#include <hsa/hsa_ext_amd.h>

#include <string>
#include <vector>

namespace hcamp::detail::hsa {

/// Loads the library on first use. Throws, with the remedy, if it or the function is missing.
void* find_function(const char* name);

template <typename Function> Function* find_like(Function* /*type*/, const char* name) {
  return reinterpret_cast<Function*>(find_function(name));
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HCAMP_BIND(name) decltype(&hsa_##name) name = find_like(decltype(name)(), "hsa_" #name)
// NOLINTEND(bugprone-macro-parentheses)

/// Signals and doorbells are touched through these alone: some hosts cannot do atomic operations
/// on a doorbell's page, and only ROCr can know how to avoid them.
struct driver_api {
  HCAMP_BIND(init);
  HCAMP_BIND(status_string);
  HCAMP_BIND(system_get_info);
  HCAMP_BIND(iterate_agents);
  HCAMP_BIND(agent_get_info);
  HCAMP_BIND(agent_iterate_isas);
  HCAMP_BIND(isa_get_info_alt);
  HCAMP_BIND(amd_register_system_event_handler);

  HCAMP_BIND(amd_agent_iterate_memory_pools);
  HCAMP_BIND(amd_agent_memory_pool_get_info);
  HCAMP_BIND(amd_memory_pool_get_info);
  HCAMP_BIND(amd_memory_pool_allocate);
  HCAMP_BIND(amd_memory_pool_free);
  HCAMP_BIND(amd_agents_allow_access);
  HCAMP_BIND(amd_memory_lock);
  HCAMP_BIND(amd_memory_lock_to_pool);
  HCAMP_BIND(amd_memory_unlock);
  HCAMP_BIND(amd_pointer_info);
  HCAMP_BIND(amd_memory_async_copy);
  HCAMP_BIND(amd_memory_async_copy_rect);

  HCAMP_BIND(code_object_reader_create_from_memory);
  HCAMP_BIND(code_object_reader_destroy);
  HCAMP_BIND(executable_create_alt);
  HCAMP_BIND(executable_destroy);
  HCAMP_BIND(executable_load_agent_code_object);
  HCAMP_BIND(executable_freeze);
  HCAMP_BIND(executable_get_symbol_by_name);
  HCAMP_BIND(executable_symbol_get_info);

  HCAMP_BIND(queue_create);
  HCAMP_BIND(queue_destroy);
  HCAMP_BIND(queue_add_write_index_scacq_screl);
  HCAMP_BIND(queue_load_read_index_scacquire);
  HCAMP_BIND(amd_queue_cu_set_mask);
  HCAMP_BIND(amd_profiling_set_profiler_enabled);
  HCAMP_BIND(amd_profiling_get_dispatch_time);

  HCAMP_BIND(signal_create);
  HCAMP_BIND(signal_load_scacquire);
  HCAMP_BIND(signal_store_screlease);
  HCAMP_BIND(signal_wait_scacquire);
};

#undef HCAMP_BIND

const driver_api& driver();

std::string describe(hsa_status_t code);

/// Runs one of ROCr's iterations, whose last two arguments `iterate` is given.
template <typename Handle, typename Iterate, typename... Subject>
hsa_status_t collect(std::vector<Handle>& all, Iterate iterate, Subject... subject) {
  const auto add = [](Handle each, void* list) {
    static_cast<std::vector<Handle>*>(list)->push_back(each);
    return HSA_STATUS_SUCCESS;
  };
  return iterate(subject..., add, &all);
}

} // namespace hcamp::detail::hsa
