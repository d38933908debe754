#include "backends/cuda/exposure.h"

#include "backends/captured_addresses.h"
#include "backends/cuda/address.h"
#include "support/unaligned.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/container/small_vector.hpp>

#include <algorithm>

namespace hcamp::detail::cuda {
namespace {

/// All the rows that a view has a part of.
struct view_span {
  view_span(const hcamp_capture& capture, std::span<const std::byte> arguments)
      : begin(value_at<std::uintptr_t>(arguments.data(), capture.view_offset)),
        is_written((capture.flags & HCAMP_CAPTURE_WRITTEN) != 0) {
    const auto length = [&](std::uint32_t position) {
      return static_cast<std::uintptr_t>(
          value_at<std::int32_t>(arguments.data(), capture.view_offset + sizeof(hcamp_view) +
                                                       position * sizeof(std::int32_t)));
    };
    std::uintptr_t bytes = capture.element_bytes * length(0);
    for (std::uint32_t dimension = 1; dimension < capture.rank; ++dimension)
      bytes *= length(capture.rank + dimension);
    end = begin + bytes;
  }

  bool conflicts_with(const view_span& other) const {
    return (is_written || other.is_written) && begin < other.end && other.begin < end;
  }

  std::uintptr_t begin;
  std::uintptr_t end;
  bool is_written;
};

bool is_private(const address_info& memory, int ordinal) {
  return memory.belongs_to(ordinal) && memory.is_managed == 0;
}

} // namespace

bool is_adjustable(std::string_view ptx) {
  return ptx.find(HCAMP_PTX_ADJUSTABLE) != std::string_view::npos;
}

hcamp_exposure exposure_of(std::span<const hcamp_capture> captures,
                           std::span<const std::byte> arguments, int ordinal, memory_pool& own) {
  hcamp_exposure found = HCAMP_EXPOSED_TO_QUEUES;
  boost::container::small_vector<view_span, 8> views;
  for (const hcamp_capture& capture : captures) {
    const std::byte* const address =
        value_at<std::byte*>(arguments.data(), backend::address_offset(capture));
    if (address == nullptr)
      continue;
    if (!own.has_lent(address) && !is_private(inspect(address), ordinal))
      return HCAMP_EXPOSED_TO_HOST;
    if (capture.kind == HCAMP_CAPTURE_POINTER)
      continue;
    const view_span view(capture, arguments);
    if (std::ranges::any_of(views,
                            [&](const view_span& other) { return view.conflicts_with(other); }))
      found = HCAMP_EXPOSED_TO_OVERLAPS;
    views.push_back(view);
  }
  return found;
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
