/// \file
/// Runs a generated kernel on the host as ordinary C++, with no part of hcamp involved.
#pragma once

#include "random/kernel_data.h"

#include <barrier>
#include <mutex>
#include <thread>
#include <vector>

namespace random_kernels {

template <class T> T combined(operation how, T left, T right) {
  switch (how) {
  case operation::add:
    return T(u32(left) + u32(right));
  case operation::sub:
    return T(u32(left) - u32(right));
  case operation::min:
    return least(left, right);
  case operation::max:
    return greatest(left, right);
  case operation::bit_and:
    return left & right;
  case operation::bit_or:
    return left | right;
  case operation::bit_xor:
    break;
  }
  return left ^ right;
}

/// Shared by the threads of one tile.
class host_thread {
public:
  explicit host_thread(int tile_threads) : barrier_(tile_threads) {}

  void wait() const { barrier_.arrive_and_wait(); }
  void leave() const { barrier_.arrive_and_drop(); }

  template <class T> void update(operation how, T& cell, T value) const {
    const std::lock_guard lock(atomics_);
    cell = combined(how, cell, value);
  }

private:
  mutable std::barrier<> barrier_;
  mutable std::mutex atomics_;
};

inline std::vector<triple> points_of(triple lengths) {
  std::vector<triple> points;
  for (int z = 0; z < lengths.z; ++z)
    for (int y = 0; y < lengths.y; ++y)
      for (int x = 0; x < lengths.x; ++x)
        points.push_back({z, y, x});
  return points;
}

using untiled_body = void(const host_thread&, position, const inputs&, outputs&);
using tiled_body = void(const host_thread&, position, const inputs&, outputs&, tile_memory&);

inline void run_on_host(untiled_body* body, const launch_shape& shape, const inputs& in,
                        outputs& out) {
  const host_thread thread(1);
  for (const triple at : points_of(shape.extent))
    body(thread, locate(shape.extent, at), in, out);
}

inline void run_on_host(tiled_body* body, const launch_shape& shape, const inputs& in,
                        outputs& out) {
  const triple size = shape.tile, tiles = count_tiles(shape.extent, size);
  for (const triple tile : points_of(tiles)) {
    const triple lengths = cut_tile(shape.extent, size, tile);
    const host_thread thread(lengths.volume());
    tile_memory shared;
    std::vector<std::jthread> threads;
    for (const triple local : points_of(lengths))
      threads.emplace_back([&, local] {
        const triple global{tile.z * size.z + local.z, tile.y * size.y + local.y,
                            tile.x * size.x + local.x};
        body(thread, locate_in_tile(shape.extent, tiles, lengths, global, tile, local), in, out,
             shared);
        thread.leave();
      });
  }
}

} // namespace random_kernels
