#include "coherence/source_memory.h"

namespace hcamp::detail {

bool share_a_source(const buffer& first, const region& first_part, const buffer& second,
                    const region& second_part) {
  if (first.source() != HCAMP_SOURCE_HOST_MEMORY || second.source() != HCAMP_SOURCE_HOST_MEMORY)
    return false;
  const auto addresses = [](const buffer& data, const region& part) {
    return part.shifted(reinterpret_cast<std::uintptr_t>(data.host));
  };
  return addresses(first, first_part).overlaps(addresses(second, second_part));
}

} // namespace hcamp::detail
