#include "checker/data_names.h"

#include "support/error.h"

namespace hcamp::detail::checker {
namespace {

std::string quoted_name(const named_data& data) {
  return concat(data.is_tile_static ? "tile_static '" : "'", data.name, "'");
}

} // namespace

std::optional<std::vector<std::int64_t>> named_data::index_of(std::uintptr_t address) const {
  if (address < start || element_bytes == 0)
    return std::nullopt;
  std::vector<std::int64_t> index(extent.size());
  auto rest = static_cast<std::int64_t>((address - start) / element_bytes);
  for (std::size_t dimension = extent.size(); dimension-- > 0;) {
    if (extent[dimension] == 0)
      return std::nullopt;
    index[dimension] = rest % source_extent[dimension];
    rest /= source_extent[dimension];
    if (index[dimension] >= extent[dimension])
      return std::nullopt;
  }
  return rest == 0 ? std::optional(index) : std::nullopt;
}

const named_data* data_names::find(std::string_view local_name, std::uintptr_t address) const {
  const named_data* found = nullptr;
  for (const named_data& data : all_)
    if ((data.start == address || data.index_of(address)) &&
        (found == nullptr || data.name == local_name))
      found = &data;
  return address != 0 ? found : nullptr;
}

std::string data_names::subject(std::string_view local_name, std::uintptr_t base) const {
  const named_data* const data = find(local_name, base);
  if (data == nullptr)
    return local_name.empty() ? "memory" : concat("'", local_name, "'");
  if (local_name.empty() || local_name == data->name)
    return quoted_name(*data);
  return concat("'", local_name, "' (from ", quoted_name(*data), ")");
}

std::string data_names::element(std::string_view local_name, std::uintptr_t base,
                                std::uintptr_t address, std::size_t bytes) const {
  const named_data* const data = find(local_name, address);
  const auto index = data != nullptr ? data->index_of(address) : std::nullopt;
  if (!index)
    return concat("element ",
                  static_cast<std::int64_t>(address - base) / static_cast<std::int64_t>(bytes),
                  " of ", subject(local_name, base));
  const std::string whole = quoted_name(*data);
  return concat(index->empty() ? whole
                               : concat("element ", index_text(*index), " of ", whole, " (extent ",
                                        index_text(data->extent), ")"),
                local_name.empty() || local_name == data->name
                    ? ""
                    : concat(", reached as '", local_name, "'"));
}

} // namespace hcamp::detail::checker
