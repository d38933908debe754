/// \file
/// The plan for one version of a kernel: how its threads and tiles fall on a GPU's.
#pragma once

#include "ir/kernel.h"

#include <llvm/IR/Instructions.h>

#include <compare>

namespace hcamp::compiler::nvptx {

constexpr unsigned warp_threads = 32;
constexpr unsigned widest_access_bytes = 16;

/// A number of the kernel's threads along x and along y.
using patch_size = std::array<unsigned, 2>;

/// Which neighbouring accesses become one.
enum class merging : std::uint8_t {
  none,
  records, ///< The members of one element, which are aligned in any section.
  all
};

/// Whether a warp runs a wavefront, with two threads in each lane, and whether all 64 must exist.
enum class wavefront_layout : std::uint8_t { none, whole, any };

/// A view that the kernel only updates atomically, by one operation whose order does not matter.
struct tally {
  std::uint32_t offset; ///< In the argument block.
  llvm::AtomicRMWInst::BinOp operation;
};

/// The default runs one thread in each, and assumes nothing.
struct mapping {
  bool is_plain() const {
    return count() * tiles == 1 && merges == merging::none && !assumes_disjoint_views &&
           !uses_texture_unit;
  }
  unsigned count() const { return threads[0] * threads[1]; }
  /// Rows of a tile are apart, so that its threads start together and end together.
  bool has_neighbours_on(unsigned axis, const kernel_interface& interface) const {
    return axis == 0 ? runs_neighbours : !interface.is_tiled();
  }

  patch_size threads = {1, 1}; ///< In each hardware thread.
  /// Along x. Otherwise they are so far apart that warps read as they did.
  bool runs_neighbours = false;
  wavefront_layout wavefronts = wavefront_layout::none;
  /// The hardware threads of each of several tiles. Within one warp, they need no block barrier.
  unsigned lanes_of_tile = 0;
  /// In each block. An untiled launch's block does so many blocks' work in turn.
  unsigned tiles = 1;
  std::vector<tally> tallies = {}; ///< Collected in each block.
  merging merges = merging::none;
  /// Those of a fixed count that several threads have no room for.
  bool unrolls_long_loops = false;
  bool unrolls_walks = false; ///< Of loops along neighbouring elements, so that those can merge.
  bool assumes_whole_tiles = false;
  bool assumes_disjoint_views = false;
  bool uses_texture_unit = false;
  bool is_safe_bet = false; ///< See HCAMP_PTX_SAFE_BET.
};

/// What a version assumes of a word in the argument block. See HCAMP_PTX_REQUIRES.
struct requirement {
  auto operator<=>(const requirement&) const = default;

  std::uint32_t offset;
  std::uint32_t mask;
  std::uint32_t value = 0;
};

/// The threads of a tile, if the program writes its sizes. Otherwise 0.
inline unsigned known_tile_threads(const kernel_interface& interface) {
  if (interface.is_in_wavefronts)
    return HCAMP_WAVEFRONT_THREADS;
  unsigned count = 1;
  for (const int size : llvm::ArrayRef(interface.tile).take_front(interface.rank))
    count *= size == -1 ? 0 : std::abs(size);
  return count <= HCAMP_MAX_TILE_THREADS ? count : 0;
}

/// For a tile whose sizes are known.
inline unsigned known_tile_size(const kernel_interface& interface, unsigned axis) {
  if (axis >= interface.rank)
    return 1;
  return interface.is_in_wavefronts ? unsigned{HCAMP_WAVEFRONT_THREADS}
                                    : std::abs(interface.tile[axis]);
}

} // namespace hcamp::compiler::nvptx
