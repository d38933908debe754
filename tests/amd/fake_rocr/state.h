/// \file
/// All that the fake ROCr knows. One lock guards it.
#pragma once

#include "control.h"

#include <hcamp/kernel_abi.h>

#include <hsa/hsa_ext_amd.h>

#include <array>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace fake {

[[noreturn]] void breach(const std::string& rule);

inline void require(bool holds, const char* rule) {
  if (!holds)
    breach(rule);
}

struct agent {
  bool has(const char* trait) const { return traits.find(trait) != std::string::npos; }
  bool is_gpu() const { return type == HSA_DEVICE_TYPE_GPU; }
  std::size_t pool_bytes() const { return std::size_t{has("+small") ? 512U : 4096U} << 20; }

  std::uint64_t handle;
  hsa_device_type_t type;
  std::string processor = {};
  std::string traits = {};
  bool has_faulted = false;
};

struct pool {
  std::uint64_t handle;
  const agent* owner;
  hsa_amd_segment_t segment;
  std::uint32_t flags;
};

struct block {
  std::byte* start;
  std::size_t bytes;
  const pool* source; ///< Null for the alias of locked memory.
  std::set<const agent*> users = {};
  std::byte* locked = nullptr;
  bool is_locked_fine_grained = false;
  int uses = 0; ///< By work in flight.
};

struct signal {
  hsa_signal_value_t value;
  int uses = 0; ///< By work in flight, and by threads that wait.
  bool is_completion = false;
  hsa_amd_profiling_dispatch_time_t time = {};
};

struct executable;

struct kernel {
  executable* parent;
  std::string symbol;
  std::uint32_t argument_bytes;
  std::uint32_t group_bytes;
  std::uint32_t private_bytes;
  std::uint64_t most_items;
  std::vector<std::uint64_t> required_size;
  const hcamp_kernel* twin; ///< Null for a kernel that hcc did not build.
};

struct executable {
  const agent* gpu = nullptr;
  std::string_view code;
  bool is_frozen = false;
  std::list<kernel> kernels;
  int uses = 0;
};

/// A copy or a packet, with all that it holds on to until it has finished.
struct work {
  std::uint64_t number = 0;
  agent* gpu = nullptr;
  std::vector<signal*> awaited;
  signal* done = nullptr;
  std::vector<block*> blocks;

  hsa_kernel_dispatch_packet_t packet{};
  const kernel* code = nullptr; ///< Null for a barrier.
  std::string arguments;

  const std::byte* from = nullptr;
  std::byte* to = nullptr;
  std::size_t row_bytes = 0, rows = 0, from_pitch = 0, to_pitch = 0;
};

/// Few slots, so that every test wraps around.
constexpr std::uint32_t ring_slots = 64;

struct queue {
  hsa_queue_t shown{};
  alignas(64) std::array<hsa_kernel_dispatch_packet_t, ring_slots> ring{};
  agent* gpu = nullptr;
  void (*on_error)(hsa_status_t, hsa_queue_t*, void*) = nullptr;
  void* data = nullptr;
  std::uint64_t write_index = 0, read_index = 0, taken = 0, rung = 0;
  std::deque<work> packets; ///< From read_index up to `taken`.
  bool is_profiled = false, is_busy = false, is_suspended = false;
};

struct machine {
  std::recursive_mutex mutex;
  std::condition_variable_any has_waiter, has_progress;
  int references = 0;
  std::uint64_t work_count = 0;
  std::map<std::string, long, std::less<>> counts;
  std::string fails_once;

  std::deque<agent> agents;
  std::deque<pool> pools;
  std::map<const std::byte*, block> blocks;
  std::map<std::uint64_t, signal> signals;
  std::map<std::uint64_t, std::string_view> readers;
  std::map<std::uint64_t, executable> executables;
  std::list<queue> queues;
  std::list<work> copies;
  std::string last_arguments;
  hsa_amd_system_event_callback_t on_event = nullptr;
  void* event_data = nullptr;
};

machine& state();

/// An address that faults when it is touched, and that is never handed out again.
std::uint64_t new_handle();
std::uint64_t timestamp();
constexpr std::uint64_t ticks_per_second = 100'000'000;

/// Holds the lock during one call of the interface.
struct call {
  explicit call(std::string_view name);

  std::unique_lock<std::recursive_mutex> lock;
  bool fails = false;
};

#define FAKE_CALL()                                                                                \
  const fake::call entered(__func__);                                                              \
  if (entered.fails)                                                                               \
  return HSA_STATUS_ERROR_OUT_OF_RESOURCES

/// Writes exactly the width of the value.
template <typename Value> hsa_status_t answer(void* place, const Value& value) {
  std::memcpy(place, &value, sizeof value);
  return HSA_STATUS_SUCCESS;
}

template <typename Map> auto& live(Map& objects, std::uint64_t handle) {
  const auto found = objects.find(handle);
  require(found != objects.end(), "a handle is dead or foreign");
  return found->second;
}

agent& agent_of(hsa_agent_t handle);
const pool& pool_of(hsa_amd_memory_pool_t handle);
const kernel& kernel_of(std::uint64_t handle);

/// Null unless the whole range is in one block.
block* block_at(const void* address, std::size_t bytes = 1);
/// A device's memory faults unless it is open, which it is only while work runs.
void set_open(const block& memory, bool is_open);
/// Fills argument memory, so that a byte that a launch does not write shows.
constexpr std::uint32_t poison = 0xfbadcafe;
void fill_with_poison(void* start, std::size_t bytes);

const hcamp_kernel* find_twin(const void* code_object, std::string_view symbol);
/// Checks the packet against the kernel's own grid, and gives the addresses in its arguments.
std::vector<std::size_t> inspect_twin(const work& dispatch);

/// Checks the packets that have become valid, which need not wait for the doorbell.
void take_packets(queue& ring);
/// Lets go of all that the packets of a suspended ring hold on to.
void drop_packets(queue& ring);
/// Makes the work hold on to what it uses.
void admit(work& added);
void start_engine();

} // namespace fake
