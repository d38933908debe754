#include "ownership.h"

#include "text.h"

namespace random_kernels {
namespace {

/// A permutation of `p.id`.
std::string any_owner(random_source& random, const launch_shape& shape) {
  const int threads = shape.extent.volume();
  const int row = shape.extent.x;
  switch (random.below(8)) {
  case 0:
    return join({"(", threads - 1, " - p.id)"});
  case 1:
    return join({"((p.id + ", random.below(threads), ") % ", threads, ")"});
  case 2:
    return join({"(p.id % ", row, " * ", threads / row, " + p.id / ", row, ")"});
  case 3: {
    const int offset = random.below(parameter_count);
    return join({"(u32(p.id) - ", offset, "U + u32(in.parameters[", offset, "]))"});
  }
  case 4:
    return "in.permutation[p.id]";
  default:
    return "p.id";
  }
}

/// The elements that a thread has in one step of a sorting network.
output_layout any_network_layout(random_source& random) {
  const int distance = 1 << random.below(7);
  const std::string text =
      random.one_in(3) ? join({distance}) : join({"in.parameters[", distance, "]"});
  if (random.one_in(2))
    return {join({"(p.id ^ ", text, ")"}), slots_per_thread, most_threads};
  return {join({"(2 * p.id - (p.id & (", text, " - 1)))"}), 2, distance};
}

} // namespace

std::vector<bounded> thread_indices(const launch_shape& shape) {
  const bounded x{"p.x", 0, shape.extent.x - 1}, id{"p.id", 0, shape.extent.volume() - 1};
  std::vector<bounded> indices{x, x, id, id};
  indices.push_back({"p.width", shape.extent.x, shape.extent.x, spread::uniform});
  if (shape.rank > 1)
    indices.push_back({"p.y", 0, shape.extent.y - 1});
  if (shape.rank > 2)
    indices.push_back({"p.z", 0, shape.extent.z - 1});
  if (shape.tiles == tiling::none)
    return indices;
  const auto tiles_along = [&](int triple::* axis) {
    return (shape.extent.*axis - 1) / shape.tile.*axis + 1;
  };
  const int tiles = tiles_along(&triple::z) * tiles_along(&triple::y) * tiles_along(&triple::x);
  indices.push_back({"p.local", 0, shape.tile.volume() - 1});
  indices.push_back({"p.local_x", 0, shape.tile.x - 1});
  indices.push_back({"p.tile", 0, tiles - 1, spread::uniform});
  return indices;
}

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
    return "p.tile_threads - 1 - p.local";
  case 1:
    return join({"(p.local + ", random.between(1, 20), ") % p.tile_threads"});
  case 2:
    return join({"(p.local ^ (in.parameters[", random.below(parameter_count),
                 "] & (p.tile_threads - 1) & ~p.tile_threads))"});
  default:
    return "p.local";
  }
}

} // namespace random_kernels
