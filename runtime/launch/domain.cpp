#include "launch/domain.h"

#include "support/error.h"
#include "support/extent_text.h"

#include <algorithm>
#include <limits>

namespace hcamp::detail {
namespace {

template <typename... Parts>
[[noreturn]] void refuse(const hcamp_launch_info& launch, hcamp_status status,
                         const Parts&... reason) {
  throw error(status, "cannot launch the kernel at ", launch.kernel->location, " over the extent ",
              extent_text({launch.extent, launch.rank}), ": ", reason...);
}

void check_tile(const hcamp_launch_info& launch) {
  const std::span tile(launch.tile, launch.rank);
  const bool is_hc = launch.dialect == HCAMP_DIALECT_HC;
  const hcamp_status bad_size = is_hc ? HCAMP_FAILED : HCAMP_INVALID_DOMAIN;
  std::int64_t threads = 1;
  for (std::size_t axis = 0; axis < tile.size(); ++axis) {
    threads *= tile[axis];
    if (threads < 1)
      refuse(launch, bad_size, "every length of the tile ", extent_text(tile), " must be above 0.");
    // Programs search these two messages for the phrases on either side of the tile.
    if (threads > HCAMP_MAX_TILE_THREADS)
      refuse(launch, bad_size, "The extent of the tile ", extent_text(tile),
             " exceeds the device limit of ", int{HCAMP_MAX_TILE_THREADS},
             " threads. Choose a smaller tile.");
    if (is_hc && tile[axis] > launch.extent[axis])
      refuse(launch, bad_size, "The extent of the tile ", extent_text(tile),
             " exceeds the compute grid extent. Choose a smaller tile.");
    if (!is_hc && launch.extent[axis] % tile[axis] != 0)
      refuse(launch, HCAMP_INVALID_DOMAIN, "the tile ", extent_text(tile),
             " does not divide it. Use pad() or truncate() on the tiled_extent.");
  }
}

} // namespace

std::optional<hcamp_grid> checked_grid(const hcamp_launch_info& launch) {
  const std::span extent(launch.extent, launch.rank);
  const std::int32_t shortest = std::ranges::min(extent);
  if (shortest == 0 && launch.dialect == HCAMP_DIALECT_HC)
    return std::nullopt;
  if (shortest <= 0)
    refuse(launch, HCAMP_INVALID_DOMAIN, "every length must be above 0.");
  if (launch.tile != nullptr)
    check_tile(launch);

  hcamp_grid grid{{1, 1, 1}, {1, 1, 1}, {0, 0, 0}, launch.dynamic_tile_bytes};
  for (std::size_t from_last = 0; from_last < extent.size(); ++from_last) {
    const std::size_t dimension = extent.size() - 1 - from_last;
    const std::size_t axis = std::min<std::size_t>(from_last, HCAMP_AXES - 1);
    if (__builtin_mul_overflow(grid.extent[axis], extent[dimension], &grid.extent[axis]))
      refuse(launch, HCAMP_INVALID_DOMAIN, "all lengths but the last two multiply to more than ",
             std::numeric_limits<std::int32_t>::max(), ". Launch it in several pieces.");
    if (launch.tile != nullptr)
      grid.tile[axis] = launch.tile[dimension];
  }
  if (std::uint64_t{launch.kernel->tile_bytes} + launch.dynamic_tile_bytes > HCAMP_MAX_TILE_BYTES)
    refuse(launch, HCAMP_FAILED, "a tile has ", int{HCAMP_MAX_TILE_BYTES},
           " bytes of memory, but this one asks for ", launch.kernel->tile_bytes, " static and ",
           launch.dynamic_tile_bytes, " dynamic ones. Use less.");
  return grid;
}

} // namespace hcamp::detail
