/// \file
/// The thread that stands for the GPUs. It starts late, and always takes the newest work that may
/// run, so that a missing dependency gives a wrong result.
#include "state.h"

#include <algorithm>
#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace fake {
namespace {

using held_lock = std::unique_lock<std::recursive_mutex>;

/// The kernel that is running.
struct {
  std::thread::id thread;
  work* dispatch = nullptr;
  sigjmp_buf exit{};
  void* fault_address = nullptr;
  struct sigaction displaced{};
} running;

/// A kernel may follow a pointer to any block that its GPU has access to.
void on_fault(int number, siginfo_t* info, void* /*context*/) {
  if (std::this_thread::get_id() != running.thread) {
    sigaction(number, &running.displaced, nullptr);
    return;
  }
  if (const held_lock lock(state().mutex); block* const memory = block_at(info->si_addr)) {
    std::vector<block*>& open = running.dispatch->blocks;
    if (memory->users.contains(running.dispatch->gpu) && std::ranges::count(open, memory) == 0) {
      ++memory->uses;
      open.push_back(memory);
      return set_open(*memory, true);
    }
  }
  running.fault_address = info->si_addr;
  siglongjmp(running.exit, 1);
}

bool runs_without_fault(const fake_rocr_launch& launch) {
  struct sigaction handler{};
  handler.sa_sigaction = on_fault;
  handler.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &handler, &running.displaced);
  const bool has_faulted = sigsetjmp(running.exit, 1) != 0;
  if (!has_faulted)
    fake_rocr_execute(&launch);
  sigaction(SIGSEGV, &running.displaced, nullptr);
  return !has_faulted;
}

void report_memory_fault(agent& gpu, held_lock& lock) {
  gpu.has_faulted = true;
  hsa_amd_event_t event{};
  event.memory_fault = {{gpu.handle},
                        reinterpret_cast<std::uint64_t>(running.fault_address),
                        HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT};
  const hsa_amd_system_event_callback_t handler = state().on_event;
  lock.unlock();
  require(handler != nullptr && handler(&event, state().event_data) == HSA_STATUS_SUCCESS,
          "ROCr would abort on a memory fault");
  lock.lock();
}

bool must_fail(std::string_view what) {
  const bool is_chosen = state().fails_once == what;
  if (is_chosen)
    state().fails_once.clear();
  return is_chosen;
}

void suspend(queue& ring, hsa_status_t reason, held_lock& lock) {
  require(ring.on_error != nullptr, "ROCr would abort on a queue error");
  ring.is_suspended = true;
  const auto on_error = ring.on_error;
  void* const data = ring.data;
  lock.unlock();
  on_error(reason, &ring.shown, data);
  lock.lock();
}

/// Gives false if the packet will never finish.
bool run_kernel(queue& ring, work& dispatch, held_lock& lock) {
  const std::string& written = dispatch.arguments;
  require(std::memcmp(dispatch.packet.kernarg_address, written.data(), written.size()) == 0,
          "arguments change before their kernel has finished");
  if (must_fail("kernel")) {
    suspend(ring, HSA_STATUS_ERROR_EXCEPTION, lock);
    return false;
  }

  struct alignas(64) line {
    std::array<char, 64> bytes;
  };
  std::vector<line> copy(written.size() / sizeof(line) + 1);
  char* const arguments = copy[0].bytes.data();
  std::ranges::copy(written, arguments);
  // An alias of locked memory is only a range of addresses here.
  for (const std::size_t offset : inspect_twin(dispatch))
    if (auto& address = reinterpret_cast<std::byte*&>(arguments[offset]); address != nullptr)
      if (const block* const memory = block_at(address, 0); memory->locked != nullptr)
        address = memory->locked + (address - memory->start);

  const std::string_view code = dispatch.code->parent->code;
  running.dispatch = &dispatch;
  lock.unlock();
  const bool has_finished =
      runs_without_fault({ring.gpu->processor.c_str(), code.data(), code.size(),
                          dispatch.code->symbol.c_str(), &dispatch.packet, arguments});
  lock.lock();
  if (!has_finished) {
    report_memory_fault(*ring.gpu, lock);
    return false;
  }
  state().last_arguments = written;
  fill_with_poison(dispatch.packet.kernarg_address, written.size());
  --dispatch.code->parent->uses;
  return true;
}

void let_go(work& item) {
  for (block* memory : item.blocks)
    --memory->uses;
  for (signal* each : item.awaited)
    --each->uses;
  if (item.done != nullptr)
    item.done->is_completion = false;
}

void finish(work& item) {
  for (const block* memory : item.blocks)
    set_open(*memory, false);
  let_go(item);
  if (item.done != nullptr)
    --item.done->value;
  state().has_progress.notify_all();
}

void run_packet(queue& ring, held_lock& lock) {
  for (std::size_t i = 0; i < ring.packets.size(); ++i)
    require(std::memcmp(&ring.packets[i].packet, &ring.ring[(ring.read_index + i) % ring_slots],
                        sizeof(hsa_kernel_dispatch_packet_t)) == 0,
            "a slot is written while its packet waits");
  // The packet stays in its slot.
  if (ring.gpu->has("+no-scratch") && ring.packets[0].code != nullptr &&
      ring.packets[0].code->private_bytes != 0)
    return suspend(ring, HSA_STATUS_ERROR_OUT_OF_RESOURCES, lock);
  // A packet without the barrier bit overtakes the kernel before it.
  const bool is_overtaken = ring.read_index + 1 < ring.rung && ring.packets[0].code != nullptr &&
                            (ring.packets[1].packet.header >> HSA_PACKET_HEADER_BARRIER & 1) == 0 &&
                            ring.packets[1].awaited.empty();
  work item = std::move(ring.packets[is_overtaken ? 1 : 0]);
  ring.packets.erase(ring.packets.begin() + (is_overtaken ? 1 : 0));
  hsa_kernel_dispatch_packet_t& slot = ring.ring[ring.read_index++ % ring_slots];
  if (is_overtaken)
    ring.ring[ring.read_index % ring_slots] = slot;
  fill_with_poison(&slot.workgroup_size_x, sizeof slot - sizeof(std::uint32_t));
  slot.header = HSA_PACKET_TYPE_INVALID;

  const std::uint64_t start = timestamp();
  for (const block* memory : item.blocks)
    set_open(*memory, true);
  ring.is_busy = true;
  if (item.code != nullptr && !run_kernel(ring, item, lock))
    return;
  ring.is_busy = false;
  if (item.done != nullptr && ring.is_profiled)
    item.done->time = {start, timestamp()};
  finish(item);
}

void run_copy(work& copy) {
  for (const block* memory : copy.blocks)
    set_open(*memory, true);
  if (must_fail("copy"))
    copy.done->value = 0;
  else
    for (std::size_t row = 0; row < copy.rows; ++row)
      std::memcpy(copy.to + row * copy.to_pitch, copy.from + row * copy.from_pitch, copy.row_bytes);
  finish(copy);
}

bool may_run(const work& item) {
  return !item.gpu->has_faulted &&
         std::ranges::all_of(item.awaited, [](const signal* each) { return each->value == 0; });
}

bool run_newest(held_lock& lock) {
  queue* chosen = nullptr;
  for (queue& ring : state().queues) {
    take_packets(ring);
    if (ring.read_index < ring.rung && !ring.is_suspended && !ring.gpu->has("+silent") &&
        may_run(ring.packets[0]) &&
        (chosen == nullptr || chosen->packets[0].number < ring.packets[0].number))
      chosen = &ring;
  }
  std::list<work>& copies = state().copies;
  const auto copy = std::find_if(copies.rbegin(), copies.rend(), may_run);
  if (copy != copies.rend() && (chosen == nullptr || chosen->packets[0].number < copy->number)) {
    run_copy(*copy);
    copies.erase(std::prev(copy.base()));
  } else if (chosen != nullptr) {
    run_packet(*chosen, lock);
  } else {
    return false;
  }
  return true;
}

[[noreturn]] void work_for_ever() {
  held_lock lock(state().mutex);
  running.thread = std::this_thread::get_id();
  for (;;) {
    state().has_waiter.wait_for(lock, std::chrono::milliseconds(2));
    while (run_newest(lock)) {
    }
  }
}

} // namespace

void admit(work& added) {
  added.number = ++state().work_count;
  for (block* memory : added.blocks)
    ++memory->uses;
  for (signal* each : added.awaited)
    ++each->uses;
  if (added.done == nullptr)
    return;
  require(!added.done->is_completion && added.done->value == 1,
          "a completion signal is shared, or does not start at 1");
  added.done->is_completion = true;
}

void drop_packets(queue& ring) {
  require(std::this_thread::get_id() != running.thread, "a queue is destroyed by its own callback");
  take_packets(ring);
  for (work& item : ring.packets) {
    let_go(item);
    if (item.code != nullptr)
      --item.code->parent->uses;
  }
}

void start_engine() { std::thread(work_for_ever).detach(); }

} // namespace fake
