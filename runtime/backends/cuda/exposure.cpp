#include "backends/cuda/exposure.h"

#include "backends/captured_addresses.h"
#include "backends/cuda/address.h"
#include "support/unaligned.h"

#include <boost/algorithm/string/replace.hpp>

namespace hcamp::detail::cuda {
namespace {

bool is_private(const address_info& memory, int ordinal) {
  return memory.belongs_to(ordinal) && memory.is_managed == 0;
}

} // namespace

bool is_adjustable(std::string_view ptx) {
  return ptx.find(HCAMP_PTX_ADJUSTABLE) != std::string_view::npos;
}

hcamp_exposure exposure_of(std::span<const hcamp_capture> captures,
                           std::span<const std::byte> arguments, int ordinal, memory_pool& own) {
  for (const hcamp_capture& capture : captures) {
    const std::byte* const address =
        value_at<std::byte*>(arguments.data(), backend::address_offset(capture));
    if (address != nullptr && !own.has_lent(address) && !is_private(inspect(address), ordinal))
      return HCAMP_EXPOSED_TO_HOST;
  }
  return backend::has_overlap(HCAMP_OVERLAP_OF_SECTIONS, captures, arguments)
             ? HCAMP_EXPOSED_TO_OVERLAPS
             : HCAMP_EXPOSED_TO_QUEUES;
}

std::string adjusted(std::string_view ptx, hcamp_exposure exposure) {
  std::string text(ptx);
  if (exposure == HCAMP_EXPOSED_TO_HOST)
    return text;
  boost::replace_all(text, "\tatom.sys.", "\tatom.");
  boost::replace_all(text, "\tmembar.sys;", "\tmembar.gl;");
  for (int from = exposure + 1; from < HCAMP_EXPOSURES; ++from)
    for (const std::string barrier : {"\tmembar.gl;", "\tmembar.cta;"})
      boost::replace_all(text, barrier + HCAMP_PTX_NEEDED_FROM + std::to_string(from), "");
  return text;
}

} // namespace hcamp::detail::cuda
