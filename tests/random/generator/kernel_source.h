/// \file
/// The text of one generated function: views and captured values, and then one or more launches.
#pragma once

#include "random/random_source.h"
#include "random/sizes.h"
#include "random/text.h"

#include <functional>
#include <vector>

namespace random_kernels {

enum class dialect { amp, hc };

/// Only hc takes tiles at run time, and tiles that do not divide the extent.
enum class tiling { none, fixed, run_time };

/// Dimensions beyond the rank have length 1.
struct launch_shape {
  bool is_tiled() const { return tiles != tiling::none; }
  triple tile_counts() const {
    return {(extent.z - 1) / tile.z + 1, (extent.y - 1) / tile.y + 1, (extent.x - 1) / tile.x + 1};
  }
  bool is_ragged() const { return tile_counts().volume() * tile.volume() != extent.volume(); }
  /// The last `rank` of the three.
  std::vector<int> of_rank(triple all) const {
    const int lengths[] = {all.z, all.y, all.x};
    return {lengths + 3 - rank, lengths + 3};
  }

  tiling tiles = tiling::none;
  int rank = 1;
  triple extent;
  triple tile;
};

/// An `int` that has this value only at run time.
inline std::string given(int value) { return join({"k", value}); }

class kernel_source {
public:
  kernel_source(random_source& numbers, dialect spoken)
      : random(numbers), is_hc(spoken == dialect::hc), loads_numbers_(numbers.one_in(6)) {}

  /// Braces decide the indentation.
  void line(std::initializer_list<piece> pieces);
  std::string new_name(const char* prefix) { return join({prefix, names_++}); }
  /// A literal or a given().
  std::string number(int value) { return random.one_in(2) ? join({value}) : given(value); }
  tiling any_tiling() { return is_hc && random.one_in(2) ? tiling::run_time : tiling::fixed; }
  void barrier();
  /// Tells the model that indices out of range are meant.
  void allow_strays() { line({"MAY_STRAY;"}); }

  // These declarations appear only if their name does, the second kind in the current launch.
  void offer_on_host(const std::string& name, std::initializer_list<piece> declaration);
  void offer_in_kernel(const std::string& name, std::initializer_list<piece> declaration);

  /// The body finds the ints x, y, z, id, width, height and depth. In a tile it
  /// also finds t, local_x, local_y, local_z, local, tile_width, tile_height, tile_depth,
  /// tile_threads and tile. `id`, `local` and `tile` count in row-major order, without gaps.
  /// Sometimes an untiled launch has x and y swapped, or is flat and works out its coordinates.
  void launch(const launch_shape& shape, const std::function<void()>& write_body);

  std::string finish();

  random_source& random;
  const bool is_hc;

private:
  struct offer {
    std::string name, declaration;
  };

  static std::string with_needed(const std::vector<offer>& offers, const std::string& text,
                                 int depth);
  void offer_position(const launch_shape& shape, bool is_turned);
  void offer_flat_position(const launch_shape& shape);

  /// Small given() values come from a view, and not from captures.
  bool loads_numbers_;
  std::vector<offer> on_host_;
  std::vector<offer> in_kernel_;
  std::string text_;
  int depth_ = 1;
  int names_ = 0;
};

} // namespace random_kernels
