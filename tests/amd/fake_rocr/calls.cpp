/// \file
/// Starting and stopping, and what tests count and make fail.
#include "state.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

namespace fake {
namespace {

bool is_named_by(const char* variable, std::string_view name) {
  const char* const value = std::getenv(variable);
  return value != nullptr && value == name;
}

void add_agent(hsa_device_type_t type, std::vector<std::uint32_t> pool_flags,
               const std::string& description = "") {
  const std::size_t traits = std::min(description.find('+'), description.size());
  const agent& added = state().agents.emplace_back(
      agent{new_handle(), type, description.substr(0, traits), description.substr(traits)});
  // Real machines differ in this order.
  if (!pool_flags.empty())
    std::rotate(pool_flags.begin(), pool_flags.begin() + state().agents.size() % pool_flags.size(),
                pool_flags.end());
  for (const std::uint32_t flags : pool_flags)
    state().pools.push_back(
        {new_handle(), &added, flags != 0 ? HSA_AMD_SEGMENT_GLOBAL : HSA_AMD_SEGMENT_GROUP, flags});
}

void build_machine(const char* gpus) {
  constexpr std::uint32_t fine = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED;
  constexpr std::uint32_t coarse = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;
  add_agent(HSA_DEVICE_TYPE_CPU, {});
  add_agent(HSA_DEVICE_TYPE_DSP, {coarse});
  std::istringstream list(gpus);
  for (std::string gpu; std::getline(list, gpu, ',');) {
    const auto has = [&](const char* trait) { return gpu.find(trait) != std::string::npos; };
    add_agent(HSA_DEVICE_TYPE_GPU,
              has("+no-memory") ? std::vector{0U}
              : has("+no-fine") ? std::vector{0U, coarse}
                                : std::vector{0U, fine, coarse},
              gpu);
  }
  add_agent(HSA_DEVICE_TYPE_CPU,
            {coarse, fine | HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT, fine});
  start_engine();
}

} // namespace

void breach(const std::string& rule) {
  std::fprintf(stderr, "fake ROCr: breach: %s\n", rule.c_str());
  _exit(86);
}

machine& state() {
  static machine& only = *new machine;
  return only;
}

std::uint64_t new_handle() {
  static auto next = reinterpret_cast<std::uint64_t>(
      mmap(nullptr, 1 << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  return next += 64;
}

std::uint64_t timestamp() {
  constexpr std::uint64_t other_origin = 7'000'000'000'000;
  using tick = std::chrono::duration<std::uint64_t, std::ratio<1, ticks_per_second>>;
  return other_origin +
         std::chrono::duration_cast<tick>(std::chrono::steady_clock::now().time_since_epoch())
             .count();
}

call::call(std::string_view name) : lock(state().mutex) {
  require(state().references > 0 || name == "hsa_init" || name == "hsa_status_string",
          "a call comes before hsa_init or after hsa_shut_down");
  auto count = state().counts.find(name);
  if (count == state().counts.end())
    count = state().counts.emplace(name, 0).first;
  ++count->second;
  if (is_named_by("FAKE_ROCR_CRASH", name))
    *std::bit_cast<volatile int*>(new_handle()) = 0;
  fails = state().fails_once == name || is_named_by("FAKE_ROCR_FAIL", name);
  if (fails)
    state().fails_once.clear();
}

} // namespace fake

using namespace fake;

hsa_status_t hsa_init() {
  FAKE_CALL();
  require(dlopen("libhsakmt.so.1", RTLD_NOW | RTLD_NOLOAD) == nullptr,
          "ROCr shares a process with libhsakmt");
  const char* const gpus = std::getenv("FAKE_ROCR_GPUS");
  if (gpus == nullptr)
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  if (state().agents.empty())
    build_machine(gpus);
  ++state().references;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_shut_down() {
  FAKE_CALL();
  require(--state().references > 0 ||
              (state().blocks.empty() && state().queues.empty() && state().signals.empty() &&
               state().executables.empty() && state().readers.empty()),
          "an object leaks at shut-down");
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_status_string(hsa_status_t status, const char** text) {
  FAKE_CALL();
  if (status == HSA_STATUS_ERROR_OUT_OF_RESOURCES)
    *text = "HSA_STATUS_ERROR_OUT_OF_RESOURCES: None left.";
  else if (status == HSA_STATUS_ERROR_EXCEPTION)
    *text = "HSA_STATUS_ERROR_EXCEPTION: A trap.";
  else
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void* value) {
  FAKE_CALL();
  if (attribute == HSA_SYSTEM_INFO_TIMESTAMP)
    return answer(value, timestamp());
  require(attribute == HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, "the fake lacks a system attribute");
  return answer(value, ticks_per_second);
}

hsa_status_t hsa_amd_register_system_event_handler(hsa_amd_system_event_callback_t callback,
                                                   void* data) {
  FAKE_CALL();
  require(state().on_event == nullptr, "the event handler is registered twice");
  state().on_event = callback;
  state().event_data = data;
  return HSA_STATUS_SUCCESS;
}

void fake_rocr_fail_once(const char* what) {
  const std::lock_guard lock(state().mutex);
  state().fails_once = what;
}

long fake_rocr_count(const char* what) {
  const std::lock_guard lock(state().mutex);
  state().counts["blocks"] = std::ssize(state().blocks);
  state().counts["queues"] = std::ssize(state().queues);
  state().counts["executables"] = std::ssize(state().executables);
  return state().counts[what];
}

const void* fake_rocr_last_arguments() { return state().last_arguments.data(); }
