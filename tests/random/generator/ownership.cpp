#include "ownership.h"

#include "random/text.h"

namespace random_kernels {
namespace {

/// A permutation of `id`.
std::string any_owner(random_source& random, const launch_shape& shape) {
  const int threads = shape.extent.volume();
  const int row = shape.extent.x;
  switch (random.below(8)) {
  case 0:
    return join({"(", threads - 1, " - id)"});
  case 1:
    return join({"((id + ", random.below(threads), ") % ", threads, ")"});
  case 2:
    return join({"(id % ", row, " * ", threads / row, " + id / ", row, ")"});
  case 3: {
    const int offset = random.below(128);
    return join({"(u32(id) - ", offset, "U + u32(", given(offset), "))"});
  }
  case 4:
    return "permutation[id]";
  default:
    return "id";
  }
}

/// The elements that a thread has in one step of a sorting network.
output_layout any_network_layout(random_source& random) {
  const int distance = 1 << random.below(7);
  const std::string text = random.one_in(3) ? join({distance}) : given(distance);
  if (random.one_in(2))
    return {join({"(id ^ ", text, ")"}), slots_per_thread, most_owners};
  return {join({"(2 * id - (id & (", text, " - 1)))"}), 2, distance};
}

} // namespace

output_layout any_output_layout(random_source& random, const launch_shape& shape) {
  if (random.one_in(5))
    return any_network_layout(random);
  const std::string owner = any_owner(random, shape);
  const int slots = random.between(1, slots_per_thread);
  if (random.one_in(3))
    return {join({owner, " * ", slots}), slots, 1};
  return {owner, slots, shape.extent.volume()};
}

std::string any_tile_owner(random_source& random) {
  switch (random.below(5)) {
  case 0:
    return "tile_threads - 1 - local";
  case 1:
    return join({"(local + ", random.between(1, 20), ") % tile_threads"});
  case 2:
    return join(
        {"(local ^ (", given(random.below(128)), " & (tile_threads - 1) & ~tile_threads))"});
  default:
    return "local";
  }
}

} // namespace random_kernels
