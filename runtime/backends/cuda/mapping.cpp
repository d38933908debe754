#include "backends/cuda/mapping.h"

#include "backends/captured_addresses.h"
#include "backends/cuda/ptx_notes.h"
#include "support/unaligned.h"

#include <algorithm>

namespace hcamp::detail::cuda {

mapping::mapping(const hcamp_image& image) {
  if (image.target == HCAMP_TARGET_PTX_COARSE_X || image.target == HCAMP_TARGET_PTX_COARSE_Y) {
    const bool is_along_x = image.target == HCAMP_TARGET_PTX_COARSE_X;
    threads[is_along_x ? 0 : 1] = image.lanes;
    spacing = is_along_x ? HCAMP_UNTILED_BLOCK_THREADS : 1;
    flags = HCAMP_PTX_WHOLE_TILES | HCAMP_PTX_SAFE_BET;
    return;
  }
  const std::string_view ptx = static_cast<const char*>(image.code);
  read_lines(ptx, HCAMP_PTX_MAPPING, [this](std::istream& line) {
    line >> threads[0] >> threads[1] >> spacing >> tiles >> flags;
  });
  read_lines(ptx, HCAMP_PTX_REQUIRES, [this](std::istream& line) {
    required_word& word = requirements.emplace_back();
    line >> word.offset >> word.mask >> word.value;
  });
}

bool mapping::serves(const hcamp_kernel& descriptor, const hcamp_grid& grid,
                     std::span<const std::byte> arguments) const {
  if (has(HCAMP_PTX_WHOLE_TILES) && (descriptor.flags & HCAMP_KERNEL_TILED) != 0) {
    for (int axis = 0; axis < HCAMP_AXES; ++axis)
      if (grid.extent[axis] % grid.tile[axis] != 0 ||
          (!has(HCAMP_PTX_WAVEFRONTS) && grid.tile[axis] % threads[axis] != 0))
        return false;
    if (has(HCAMP_PTX_WAVEFRONTS) &&
        grid.tile[0] * grid.tile[1] * grid.tile[2] % HCAMP_WAVEFRONT_THREADS != 0)
      return false;
  }
  return std::ranges::all_of(requirements,
                             [&](const required_word& word) {
                               return (value_at<std::uint32_t>(arguments.data(), word.offset) &
                                       word.mask) == word.value;
                             }) &&
         (!has(HCAMP_PTX_DISJOINT_VIEWS) ||
          !backend::has_overlap(HCAMP_OVERLAP_BEYOND_SECTIONS,
                                {descriptor.captures, descriptor.capture_count}, arguments));
}

} // namespace hcamp::detail::cuda
