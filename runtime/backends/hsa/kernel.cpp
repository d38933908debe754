#include "backends/hsa/kernel.h"

#include "backends/captured_addresses.h"
#include "support/error.h"
#include "support/unaligned.h"

#include <boost/align/align_up.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace hcamp::detail::hsa {
namespace {

using axes = std::array<std::uint32_t, HCAMP_AXES>;

/// A wavefront along x keeps accesses coalesced, and several rows let a group share cache lines.
axes untiled_group(const hcamp_grid& grid) {
  constexpr std::uint32_t most_rows = 4;
  const auto fit = [&](int axis, std::uint32_t room) {
    return std::min(std::bit_ceil(static_cast<std::uint32_t>(grid.extent[axis])), room);
  };
  const std::uint32_t x = fit(0, HCAMP_UNTILED_BLOCK_THREADS / fit(1, most_rows));
  const std::uint32_t y = fit(1, HCAMP_UNTILED_BLOCK_THREADS / x);
  return {x, y, fit(2, HCAMP_UNTILED_BLOCK_THREADS / (x * y))};
}

/// A dispatch has under 2^32 work-items, and some GPUs count groups along y and z in 16 bits.
axes items_per_piece(const hcamp_grid& grid, const axes& group) {
  constexpr axes most_groups = {UINT32_MAX, UINT16_MAX, UINT16_MAX};
  std::uint32_t room = UINT32_MAX / (group[0] * group[1] * group[2]);
  axes items;
  for (int axis = 0; axis < HCAMP_AXES; ++axis) {
    const std::uint32_t needed = (grid.extent[axis] + group[axis] - 1) / group[axis];
    const std::uint32_t groups = std::min({needed, most_groups[axis], room});
    room /= groups;
    items[axis] = groups * group[axis];
  }
  return items;
}

} // namespace

executable::executable(const context& gpu, const hcamp_image& image, const std::string& wanted)
    : gpu_(gpu) {
  gpu.require_working();
  const std::string action = "load " + wanted;
  try {
    gpu.check(driver().code_object_reader_create_from_memory(image.code, image.code_object_bytes,
                                                             &reader_),
              action);
    gpu.check(driver().executable_create_alt(
                  HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, nullptr, &handle_),
              action);
    gpu.check(
        driver().executable_load_agent_code_object(handle_, gpu.agent, reader_, nullptr, nullptr),
        action);
    gpu.check(driver().executable_freeze(handle_, nullptr), action);
  } catch (...) {
    unload();
    throw;
  }
}

void executable::unload() noexcept {
  if (gpu_.is_lost())
    return;
  if (handle_.handle != 0)
    driver().executable_destroy(handle_);
  if (reader_.handle != 0)
    driver().code_object_reader_destroy(reader_);
}

std::string kernel::name_of(const hcamp_kernel& descriptor) {
  return concat("the kernel at ", descriptor.location);
}

kernel::kernel(const context& gpu, std::shared_ptr<const executable> code,
               const hcamp_kernel& descriptor, const hcamp_image& image)
    : gpu_(gpu), code_(std::move(code)), name_(std::make_shared<std::string>(name_of(descriptor))),
      is_tiled_((descriptor.flags & HCAMP_KERNEL_TILED) != 0),
      captures_(descriptor.captures, descriptor.capture_count) {
  const std::string action = "find " + *name_;
  hsa_executable_symbol_t symbol{};
  gpu.check(
      driver().executable_get_symbol_by_name(code_->handle(), image.symbol, &gpu.agent, &symbol),
      action);
  const auto query = [&](hsa_executable_symbol_info_t which, auto& value) {
    gpu.check(driver().executable_symbol_get_info(symbol, which, &value), action);
  };
  query(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, packet_.kernel_object);
  query(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE, packet_.group_segment_size);
  query(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE, packet_.private_segment_size);
  std::uint32_t argument_bytes = 0;
  query(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE, argument_bytes);
  if (argument_bytes > boost::alignment::align_up(descriptor.argument_bytes, 16))
    throw error(HCAMP_FAILED, *name_, " reads ", argument_bytes, " bytes of arguments, but has ",
                descriptor.argument_bytes, ". Please report this.");

  packet_.setup = HCAMP_AXES << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS;
  if ((descriptor.flags & HCAMP_KERNEL_ONE_TILE_SEGMENT) != 0)
    packet_.group_segment_size += descriptor.tile_bytes;
}

void kernel::translate_pointers(std::span<std::byte> arguments, address_space& memory) const {
  if (memory.has_locks())
    backend::translate_addresses(captures_, arguments, [&](const std::byte* address) {
      return memory.as_gpus_see(address);
    });
}

void kernel::for_each_piece(
    std::span<std::byte> arguments, std::size_t grid_offset,
    const std::function<void(const hsa_kernel_dispatch_packet_t&)>& dispatch) const {
  auto grid = value_at<hcamp_grid>(arguments.data(), grid_offset);
  hsa_kernel_dispatch_packet_t packet = packet_;
  packet.group_segment_size += grid.dynamic_tile_bytes;
  if (packet.group_segment_size > HCAMP_MAX_TILE_BYTES)
    throw error(HCAMP_INVALID_ARGUMENT, "cannot launch ", *name_, " on accelerator \"", gpu_.path,
                "\": with padding and room for wavefront functions, it needs ",
                packet.group_segment_size, " bytes of tile memory, and the limit is ",
                int{HCAMP_MAX_TILE_BYTES}, ". Ask for less dynamic group memory.");
  // An untiled kernel reads the size of its groups in the place of the tile's.
  if (!is_tiled_)
    std::ranges::copy(untiled_group(grid), grid.tile);
  axes group;
  axes extent;
  std::ranges::copy(grid.tile, group.begin());
  std::ranges::copy(grid.extent, extent.begin());

  const axes step = items_per_piece(grid, group);
  const std::array grid_sizes = {&packet.grid_size_x, &packet.grid_size_y, &packet.grid_size_z};
  const std::array group_sizes = {&packet.workgroup_size_x, &packet.workgroup_size_y,
                                  &packet.workgroup_size_z};
  const auto along = [&](int axis, const auto& inner) {
    for (std::uint64_t first = 0; first < extent[axis]; first += step[axis]) {
      grid.first_block[axis] = static_cast<std::int32_t>(first / group[axis]);
      *grid_sizes[axis] = std::min<std::uint64_t>(step[axis], extent[axis] - first);
      *group_sizes[axis] = std::min(group[axis], *grid_sizes[axis]);
      inner();
    }
  };
  const auto dispatch_piece = [&] {
    store_at(arguments.data(), grid_offset, grid);
    dispatch(packet);
  };
  along(2, [&] { along(1, [&] { along(0, dispatch_piece); }); });
}

} // namespace hcamp::detail::hsa
