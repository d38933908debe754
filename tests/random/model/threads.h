/// \file
/// Runs a launch's threads on the calling thread, one tile after the other.
#pragma once

#include "random/sizes.h"

#include <array>
#include <cstdint>
#include <functional>

namespace random_kernels::on_model {

constexpr int wavefront_threads = 64;

struct thread_position {
  triple global, tile, local, origin;
  triple tile_lengths; ///< The end of the extent may cut them short.
};

using thread_body = std::function<void(const thread_position&)>;

void run_untiled(triple extent, const thread_body& body);
void run_tiled(triple extent, triple tile, const thread_body& body);

void wait_for_tile();
/// Lets the others run, for one that may be waiting for them.
void give_way();
int own_lane();

struct offers {
  std::uint64_t active = 0;
  std::array<std::uint64_t, wavefront_threads> values{}; ///< 0 for an inactive lane.
};

/// Meets the lanes that would be on the same line of the source in lockstep.
offers exchange(std::uint64_t value, int line);

/// Lives through one iteration of a loop, so that exchange() can tell iterations apart.
class trip {
public:
  explicit trip(int line);
  trip(const trip&) = delete;
  ~trip();
};

} // namespace random_kernels::on_model
