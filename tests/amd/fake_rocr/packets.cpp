/// \file
/// The rules for a packet and its arguments.
#include "state.h"

#include <algorithm>
#include <atomic>
#include <bit>

namespace fake {
namespace {

unsigned field_of(std::uint16_t header, unsigned position, unsigned width) {
  return header >> position & ((1U << width) - 1);
}

bool is_system_wide(std::uint16_t header, unsigned fence) {
  return field_of(header, fence, HSA_PACKET_HEADER_WIDTH_SCACQUIRE_FENCE_SCOPE) ==
         HSA_FENCE_SCOPE_SYSTEM;
}

void check_shape(const hsa_kernel_dispatch_packet_t& packet, const kernel& code) {
  const std::vector<std::uint64_t> group = {packet.workgroup_size_x, packet.workgroup_size_y,
                                            packet.workgroup_size_z};
  const std::array<std::uint64_t, 3> grid = {packet.grid_size_x, packet.grid_size_y,
                                             packet.grid_size_z};
  require(packet.setup >= 1 && packet.setup <= 3, "a packet has no valid number of dimensions");
  for (unsigned axis = 0; axis < 3; ++axis) {
    require(group[axis] > 0 && grid[axis] >= group[axis], "a grid is smaller than its group");
    require(axis < packet.setup || grid[axis] == 1, "an unused dimension is not 1");
    require(axis == 0 || (grid[axis] - 1) / group[axis] < UINT16_MAX, "a grid has too many groups");
  }
  require(grid[0] * grid[1] <= UINT32_MAX && grid[0] * grid[1] * grid[2] <= UINT32_MAX,
          "a grid has too many work-items");
  require(group[0] * group[1] * group[2] <= std::min<std::uint64_t>(1024, code.most_items) &&
              (code.required_size.empty() || code.required_size == group),
          "a group has a size that its kernel was not built for");
  require(packet.group_segment_size <= 64 * 1024, "a group has more than 64 KiB");
  require(packet.group_segment_size >= code.group_bytes &&
              packet.private_segment_size >= code.private_bytes,
          "a segment is smaller than the kernel needs");
}

void take_arguments(work& dispatch) {
  const auto* const start = static_cast<const char*>(dispatch.packet.kernarg_address);
  block* const memory = block_at(start, dispatch.code->argument_bytes);
  require(memory != nullptr && memory->source != nullptr &&
              (memory->source->flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT) != 0,
          "arguments are not in the pool for arguments");
  require(memory->users.contains(dispatch.gpu), "the GPU has no access to the arguments");
  require(reinterpret_cast<std::uintptr_t>(start) % 16 == 0, "arguments are not aligned");
  dispatch.arguments.assign(start, dispatch.code->argument_bytes);
  require(dispatch.arguments.find(reinterpret_cast<const char*>(&poison), 0, sizeof poison) ==
              std::string::npos,
          "an argument was not written for this launch");
  dispatch.blocks.push_back(memory);

  for (const std::size_t offset : inspect_twin(dispatch)) {
    const char* address = nullptr;
    std::memcpy(static_cast<void*>(&address), &dispatch.arguments[offset], sizeof address);
    if (address == nullptr)
      continue;
    block* const used = block_at(address, 0);
    require(used != nullptr && used->users.contains(dispatch.gpu),
            "a kernel is given an address that its GPU has no access to");
    dispatch.blocks.push_back(used);
  }
}

void take_dispatch(work& dispatch) {
  const hsa_kernel_dispatch_packet_t& packet = dispatch.packet;
  require(packet.reserved0 == 0 && packet.reserved2 == 0, "a reserved field is not 0");
  dispatch.code = &kernel_of(packet.kernel_object);
  require(dispatch.code->parent->gpu == dispatch.gpu, "a kernel was loaded for another agent");
  require(is_system_wide(packet.header, HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE),
          "a kernel may miss what the host or a copy wrote");
  check_shape(packet, *dispatch.code);
  take_arguments(dispatch);
  ++dispatch.code->parent->uses;
}

void take_barrier(work& barrier) {
  const auto packet = std::bit_cast<hsa_barrier_and_packet_t>(barrier.packet);
  require(packet.reserved0 == 0 && packet.reserved1 == 0 && packet.reserved2 == 0,
          "a reserved field is not 0");
  for (const hsa_signal_t each : packet.dep_signal)
    if (each.handle != 0)
      barrier.awaited.push_back(&live(state().signals, each.handle));
}

} // namespace

void take_packets(queue& ring) {
  for (; ring.taken < std::min(ring.write_index, ring.read_index + ring_slots); ++ring.taken) {
    hsa_kernel_dispatch_packet_t& slot = ring.ring[ring.taken % ring_slots];
    const std::uint16_t header = std::atomic_ref(slot.header).load(std::memory_order_acquire);
    const unsigned type = field_of(header, HSA_PACKET_HEADER_TYPE, HSA_PACKET_HEADER_WIDTH_TYPE);
    if (type == HSA_PACKET_TYPE_INVALID)
      return;
    work& packet = ring.packets.emplace_back();
    packet.gpu = ring.gpu;
    packet.packet = slot;
    if (type == HSA_PACKET_TYPE_KERNEL_DISPATCH)
      take_dispatch(packet);
    else if (type == HSA_PACKET_TYPE_BARRIER_AND)
      take_barrier(packet);
    else
      breach("a packet has an unknown type");
    if (const std::uint64_t done = packet.packet.completion_signal.handle) {
      require(is_system_wide(header, HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE),
              "a packet signals before the host can see the results");
      packet.done = &live(state().signals, done);
    }
    admit(packet);
  }
}

} // namespace fake
