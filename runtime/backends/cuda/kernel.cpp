#include "backends/cuda/kernel.h"

#include "error.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace hcamp::detail::cuda {
namespace {

using axes = std::array<unsigned, HCAMP_AXES>;

/// The most blocks in one launch. A larger domain is launched in pieces.
constexpr axes most_blocks = {0x7fffffff, 65535, 65535};

/// A warp along x keeps accesses coalesced, and several rows let a block share cache lines.
axes untiled_block(const hcamp_grid& grid) {
  constexpr unsigned most_rows = 8;
  constexpr unsigned most_layers = 64;
  const auto fit = [&](int axis, unsigned room) {
    return std::min(std::bit_ceil(static_cast<unsigned>(grid.extent[axis])), room);
  };
  const unsigned x = fit(0, HCAMP_UNTILED_BLOCK_THREADS / fit(1, most_rows));
  const unsigned y = fit(1, HCAMP_UNTILED_BLOCK_THREADS / x);
  return {x, y, fit(2, std::min(most_layers, HCAMP_UNTILED_BLOCK_THREADS / (x * y)))};
}

} // namespace

kernel::kernel(context& gpu, const hcamp_kernel& descriptor, const hcamp_image& image)
    : gpu_(gpu), location_(descriptor.location),
      is_tiled_((descriptor.flags & HCAMP_KERNEL_TILED) != 0),
      leading_tile_bytes_(
          (descriptor.flags & HCAMP_KERNEL_ONE_TILE_SEGMENT) != 0 ? descriptor.tile_bytes : 0) {
  const context::scope current(gpu);
  std::array<char, 512> log{};
  std::array options = {jit_option::error_log, jit_option::error_log_bytes};
  std::array values = {static_cast<void*>(log.data()), std::bit_cast<void*>(log.size())};
  if (const result code =
          driver().load_module(&module_, image.code, options.size(), options.data(), values.data());
      code != success)
    gpu.check(code,
              concat("load the kernel at ", location_, " (",
                     code == unsupported_ptx_version ? "install a newer driver" : log.data(), ")"));
  gpu.check(driver().find_function(&function_, module_, image.text), "find a kernel's entry");
  // Older GPUs refuse this. Their launches then fail only if they need more than the default.
  driver().set_function_attribute(
      function_, function_attribute::max_dynamic_shared_bytes,
      static_cast<int>(HCAMP_MAX_TILE_BYTES - descriptor.tile_bytes + leading_tile_bytes_));
}

kernel::~kernel() {
  gpu_.forget(location_);
  deferring_errors([this] {
    const context::scope current(gpu_);
    driver().unload_module(module_);
  });
}

void kernel::launch(stream_handle stream, std::span<std::byte> arguments, std::size_t grid_offset,
                    std::byte* spill) const {
  hcamp_grid grid;
  std::memcpy(&grid, &arguments[grid_offset], sizeof grid);
  axes block;
  std::ranges::copy(grid.tile, block.begin());
  if (!is_tiled_)
    block = untiled_block(grid);
  axes blocks;
  for (int axis = 0; axis < HCAMP_AXES; ++axis)
    blocks[axis] = (static_cast<unsigned>(grid.extent[axis]) + block[axis] - 1) / block[axis];
  // A tile may be deeper than the 64 layers that a block can have, so its layers go into y.
  if (is_tiled_)
    block = {block[0], block[1] * block[2], 1};

  gpu_.note_launch(location_);
  void* parameter = spill != nullptr ? static_cast<void*>(&spill) : arguments.data();
  for (unsigned z = 0; z < blocks[2]; z += most_blocks[2]) {
    for (unsigned y = 0; y < blocks[1]; y += most_blocks[1]) {
      grid.first_block[1] = static_cast<std::int32_t>(y);
      grid.first_block[2] = static_cast<std::int32_t>(z);
      std::memcpy(&arguments[grid_offset], &grid, sizeof grid);
      if (spill != nullptr)
        gpu_.check(driver().copy(spill, arguments.data(), arguments.size(), stream),
                   "send a kernel's arguments");
      const result code = driver().launch(
          function_, blocks[0], std::min(blocks[1] - y, most_blocks[1]),
          std::min(blocks[2] - z, most_blocks[2]), block[0], block[1], block[2],
          leading_tile_bytes_ + grid.dynamic_tile_bytes, stream, &parameter, nullptr);
      if (code != success)
        gpu_.check(code, concat("launch the kernel at ", location_));
    }
  }
}

} // namespace hcamp::detail::cuda
