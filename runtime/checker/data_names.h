/// \file
/// Turns an address into the name and the index by which the program knows it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hcamp::detail::checker {

/// "7" or "(3, 7)"
template <typename Range> std::string index_text(const Range& values) {
  std::string text;
  for (const auto value : values)
    text += (text.empty() ? "" : ", ") + std::to_string(value);
  return std::size(values) == 1 ? text : "(" + text + ")";
}

/// A captured view or pointer, or a variable.
struct named_data {
  /// Gives nothing for an address that is not part of the data.
  std::optional<std::vector<std::int64_t>> index_of(std::uintptr_t address) const;

  std::string_view name;
  std::uintptr_t start = 0;
  std::size_t element_bytes = 0; ///< 0 for a pointer, which names only its own value.
  std::vector<std::int32_t> extent{};
  std::vector<std::int32_t> source_extent{};
  bool is_tile_static = false;
};

class data_names {
public:
  void add(named_data data) { all_.push_back(std::move(data)); }

  /// What an access with the given base is made to. `local_name`, which may be empty, is what the
  /// source calls it there: "'row' (part of 'matrix')".
  std::string subject(std::string_view local_name, std::uintptr_t base) const;
  /// With the index: "element 7 of 'row'".
  std::string element(std::string_view local_name, std::uintptr_t base, std::uintptr_t address,
                      std::size_t bytes) const;

private:
  const named_data* find(std::string_view local_name, std::uintptr_t address) const;

  std::vector<named_data> all_;
};

} // namespace hcamp::detail::checker
