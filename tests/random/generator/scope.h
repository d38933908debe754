/// \file
/// What the generator knows at one point of a kernel.
#pragma once

#include <string>
#include <vector>

namespace random_kernels {

enum class category { integer, real, record };

/// The names are those of harness/values.h.
struct value_type {
  const char* name;
  category kind;
  int bits;

  bool operator==(const value_type& other) const { return std::string(name) == other.name; }
};

inline constexpr value_type u8{"u8", category::integer, 8}, i16{"i16", category::integer, 16},
    i32{"i32", category::integer, 32}, u32{"u32", category::integer, 32},
    u64{"u64", category::integer, 64}, f32{"f32", category::real, 32},
    f64{"f64", category::real, 64}, record{"record", category::record, 96};

inline constexpr value_type all_types[] = {u8, i16, i32, u32, u64, f32, f64, record};

/// A uniform expression has one value for all threads of a tile.
enum class spread { uniform, varying };

/// An `int` expression whose value lies between `low` and `high`, both included.
struct bounded {
  std::string text;
  int low = 0;
  int high = 0;
  spread lanes = spread::varying;
};

struct variable {
  std::string name;
  value_type type;
  spread lanes = spread::varying;
  int length = 0; ///< Not 0 for an array.
};

/// An array in tile memory. It is written only between two barriers, and meanwhile each thread
/// keeps to its own element.
struct tile_array {
  value_type type;
  std::string own_element; ///< Empty unless it is being written.
};

constexpr int cells_per_counter = 4;

/// Who may take a `break` or `continue`.
enum class jump_rule { nobody, whole_tile, anybody };

struct scope {
  std::vector<bounded> indices;
  std::vector<variable> variables;
  std::vector<tile_array> tile_arrays; ///< Empty in a kernel without barriers.
  /// If set, the tile's counters are being updated by this operation, and may not be read.
  std::string tile_operation;
  /// All of the tile's threads that have not returned get here together.
  bool is_convergent = true;
  jump_rule may_break = jump_rule::nobody;
  jump_rule may_continue = jump_rule::nobody;
  bool may_return = true;
  bool may_exchange = false; ///< Call wavefront functions.
  bool has_tile_counters = false;
  bool strays = false; ///< Indices of views may be out of range.
  int depth = 0;
  int loop_depth = 0;

  bool has_barriers() const { return !tile_arrays.empty(); }
};

} // namespace random_kernels
