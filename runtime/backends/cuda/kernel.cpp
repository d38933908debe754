#include "backends/cuda/kernel.h"

#include "backends/captured_addresses.h"
#include "backends/cuda/address.h"
#include "backends/cuda/block_shape.h"
#include "backends/cuda/exposure.h"
#include "support/error.h"
#include "support/unaligned.h"

#include <algorithm>

namespace hcamp::detail::cuda {

kernel::kernel(context& gpu, const launch_facts& facts, const hcamp_kernel& descriptor,
               const hcamp_image& image)
    : gpu_(gpu), facts_(facts), descriptor_(descriptor), location_(descriptor.location),
      is_adjustable_(is_adjustable(static_cast<const char*>(image.code))),
      plain_(gpu, descriptor, image, facts.max_tile_bytes) {
  for (const hcamp_target target : {HCAMP_TARGET_PTX_COARSE_X, HCAMP_TARGET_PTX_COARSE_Y})
    if (const hcamp_image* const coarse = backend::find_image(descriptor, target))
      coarse_.emplace(gpu, descriptor, *coarse, facts.max_tile_bytes);
}

void kernel::require_room(const hcamp_grid& grid) const {
  if (const std::uint32_t bytes = descriptor_.tile_bytes + grid.dynamic_tile_bytes;
      bytes > facts_.max_tile_bytes)
    throw error(HCAMP_FAILED, "cannot launch the kernel at ", location_,
                " on accelerator \"cuda:", facts_.ordinal, "\": it needs ", bytes,
                " bytes of tile memory, and this GPU has ", facts_.max_tile_bytes,
                ". Ask for no more than get_max_tile_static_size() gives, or choose another "
                "accelerator, such as \"simd\".");
}

void kernel::load_all_versions() {
  const context::scope current(gpu_);
  for (int exposure = is_adjustable_ ? 0 : HCAMP_EXPOSED_TO_HOST; exposure < HCAMP_EXPOSURES;
       ++exposure) {
    plain_.entry(static_cast<hcamp_exposure>(exposure));
    if (coarse_)
      coarse_->entry(static_cast<hcamp_exposure>(exposure));
  }
}

void kernel::launch(stream_handle stream, std::span<std::byte> arguments, std::size_t grid_offset,
                    std::byte* spill) {
  // The most blocks in one launch. A larger domain is launched in pieces.
  constexpr axes most_blocks = {0x7fffffff, 65535, 65535};
  auto grid = value_at<hcamp_grid>(arguments.data(), grid_offset);
  require_room(grid);
  const std::span captures(descriptor_.captures, descriptor_.capture_count);
  const hcamp_exposure exposure =
      is_adjustable_ && !facts_.is_mapped_by_peer
          ? exposure_of(captures, arguments, facts_.ordinal, facts_.pool)
          : HCAMP_EXPOSED_TO_HOST;
  if (!facts_.uses_host_addresses)
    backend::translate_addresses(captures, arguments, find_alias);
  const std::optional<block_shape> coarse =
      coarse_ ? coarse_shape(grid, descriptor_.flags, coarse_->image(), facts_.multiprocessors)
              : std::nullopt;
  function_handle entry = (coarse ? *coarse_ : plain_).entry(exposure);
  auto [block, blocks] = coarse ? *coarse : plain_shape(grid, descriptor_.flags);
  // A tile may be deeper than the 64 layers that a block can have, so its layers go into y.
  if ((descriptor_.flags & HCAMP_KERNEL_TILED) != 0)
    block = {block[0], block[1] * block[2], 1};

  gpu_.note_launch(location_);
  void* parameter = spill != nullptr ? static_cast<void*>(&spill) : arguments.data();
  for (unsigned z = 0; z < blocks[2]; z += most_blocks[2]) {
    for (unsigned y = 0; y < blocks[1]; y += most_blocks[1]) {
      grid.first_block[1] = static_cast<std::int32_t>(y);
      grid.first_block[2] = static_cast<std::int32_t>(z);
      store_at(arguments.data(), grid_offset, grid);
      if (spill != nullptr)
        gpu_.check(driver().copy(spill, arguments.data(), arguments.size(), stream),
                   "send a kernel's arguments");
      const result code = driver().launch(
          entry, blocks[0], std::min(blocks[1] - y, most_blocks[1]),
          std::min(blocks[2] - z, most_blocks[2]), block[0], block[1], block[2],
          leading_tile_bytes(descriptor_) + grid.dynamic_tile_bytes, stream, &parameter, nullptr);
      if (code != success)
        gpu_.check(code, concat("launch the kernel at ", location_));
    }
  }
}

} // namespace hcamp::detail::cuda
