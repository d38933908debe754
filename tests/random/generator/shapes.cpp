#include "shapes.h"

#include "views.h"

namespace random_kernels {
namespace {

/// The most interesting ones are listed more than once.
std::vector<bounded> thread_indices(const launch_shape& shape) {
  const bounded x{"x", 0, shape.extent.x - 1}, id{"id", 0, shape.extent.volume() - 1};
  std::vector<bounded> indices{x, x, id, id};
  indices.push_back({"width", shape.extent.x, shape.extent.x, spread::uniform});
  if (shape.rank > 1)
    indices.push_back({"y", 0, shape.extent.y - 1});
  if (shape.rank > 2)
    indices.push_back({"z", 0, shape.extent.z - 1});
  if (!shape.is_tiled())
    return indices;
  indices.push_back({"local", 0, shape.tile.volume() - 1});
  indices.push_back({"local_x", 0, shape.tile.x - 1});
  indices.push_back({"tile", 0, shape.tile_counts().volume() - 1, spread::uniform});
  return indices;
}

} // namespace

launch_shape any_untiled_shape(random_source& random, int rank, int most_threads) {
  launch_shape shape{tiling::none, rank, {}, {}};
  shape.extent.z = rank > 2 ? random.between(2, 3) : 1;
  shape.extent.y = rank > 1 ? random.between(2, most_threads > 2000 ? 70 : 11) : 1;
  const int longest_row = most_threads / shape.extent.volume();
  shape.extent.x = random.between(1, random.one_in(5) ? 9 : longest_row - 1) | 1;
  if (shape.extent.x > 16 && random.one_in(4))
    shape.extent.x &= -16;
  return shape;
}

launch_shape any_tiled_shape(kernel_source& source, int rank, int most_threads) {
  random_source& random = source.random;
  launch_shape shape{source.any_tiling(), rank, {}, {}};
  const bool is_ragged = source.is_hc && random.one_in(2), has_many = random.one_in(2);
  const auto choose = [&](int triple::* axis, int size) {
    const int count = axis != &triple::x ? random.between(1, 2)
                      : has_many         ? random.between(17, 40)
                                         : random.between(1, 3);
    shape.tile.*axis = size;
    shape.extent.*axis = size * count + (is_ragged ? random.below(size) : 0);
  };
  do {
    choose(&triple::x, random.one_of({1, 2, 3, 4, 7, 8, 13, 16, 24, 32, 37, 64, 64, 75, 128}));
    if (rank > 1)
      choose(&triple::y, random.one_of({1, 2, 3, 4, 5, 8}));
    if (rank > 2)
      choose(&triple::z, random.between(1, 3));
  } while (shape.tile.volume() > most_tile_threads || shape.extent.volume() > most_threads);
  return shape;
}

launch_shape any_shape(kernel_source& source, int most_threads) {
  const int rank = source.random.one_of({1, 1, 2, 2, 3});
  return source.random.one_in(2) ? any_untiled_shape(source.random, rank, most_threads)
                                 : any_tiled_shape(source, rank, most_threads);
}

scope outermost_scope(kernel_source& source, const launch_shape& shape, bool strays) {
  if (strays)
    source.allow_strays();
  for (const value_type type : all_types) {
    const view input(source,
                     {join({"in_", type.name}), type.name, {input_length}, "any", true, strays});
  }
  scope top;
  top.indices = thread_indices(shape);
  top.strays = strays;
  return top;
}

} // namespace random_kernels
