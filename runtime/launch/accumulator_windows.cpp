#include "launch/accumulator_windows.h"

#include "backends/accumulation.h"
#include "launch/overlaps.h"
#include "raw_memory/pointer_table.h"
#include "raw_memory/raw_copy.h"
#include "support/unaligned.h"

#include <boost/align/align_down.hpp>
#include <boost/align/align_up.hpp>

namespace hcamp::detail {
namespace {

struct reachable_memory : reach {
  std::uint32_t offset;
  const captured_view* view = nullptr;
};

using reachable_list = boost::container::small_vector<reachable_memory, 8>;

reachable_list find_reachable_memory(const hcamp_kernel& kernel, const view_list& views,
                                     const std::byte* block) {
  const auto number = [](const void* address) { return reinterpret_cast<std::uintptr_t>(address); };
  reachable_list found;
  for (const captured_view& captured : views)
    found.push_back({captured.reached, captured.capture->view_offset, &captured});
  for (const hcamp_capture& capture : std::span(kernel.captures, kernel.capture_count)) {
    if (capture.kind != HCAMP_CAPTURE_POINTER)
      continue;
    const std::byte* const pointer = value_at<std::byte*>(block, capture.offset);
    const std::optional<raw_block> around = pointer_table::instance().find(pointer);
    const bool is_allocated = around && around->is_allocated();
    const std::uintptr_t begin = number(is_allocated ? around->start : pointer);
    const std::uintptr_t end = begin + (is_allocated ? around->info.bytes : 1);
    found.push_back({{number(pointer), begin, end, is_allocated}, capture.offset});
  }
  for (const hcamp_variable& variable : std::span(kernel.variables, kernel.variable_count)) {
    const std::uintptr_t first = number(value_at<std::byte*>(block, variable.offset));
    found.push_back({{first, first, first + variable.bytes}, variable.offset});
  }
  return found;
}

/// Coherence keeps all other work away from a buffer, unless somebody has its address.
bool is_launchs_alone(const captured_view& captured) {
  buffer& data = *captured.data;
  return captured.part.total_bytes() == data.whole().total_bytes() && !data.is_exposed() &&
         (data.source() != HCAMP_SOURCE_HOST_MEMORY || is_ordinary_memory(data.host));
}

hcamp_accumulator_window window_for(const hcamp_accumulator& wanted,
                                    std::span<const hcamp_accumulator> all,
                                    const reachable_list& memories) {
  const reachable_memory& own =
      *std::ranges::find(memories, wanted.offset, &reachable_memory::offset);
  const bool overlaps = std::ranges::any_of(memories, [&](const reachable_memory& other) {
    return &other != &own && may_overlap(own, other);
  });
  const bool is_alone = own.view != nullptr && !overlaps && is_launchs_alone(*own.view);
  const unsigned needed = overlaps   ? HCAMP_ACCUMULATOR_MAY_OVERLAP
                          : is_alone ? 0
                                     : HCAMP_ACCUMULATOR_MAY_BE_SHARED;
  if ((wanted.flags & needed) != needed)
    return {};

  hcamp_accumulator_window window{};
  std::uintptr_t begin = own.begin;
  std::uintptr_t end = own.end;
  if (wanted.end != 0) {
    begin = own.first + wanted.begin;
    end = own.has_known_ends ? std::min(end, own.first + wanted.end) : own.first + wanted.end;
  } else if (!own.has_known_ends) {
    window.flags |= backend::window_is_open_ended;
  }
  window.begin = boost::alignment::align_up(begin, wanted.element_bytes);
  window.bytes = std::max(boost::alignment::align_down(end, wanted.element_bytes), window.begin) -
                 window.begin;
  if (is_alone && std::ranges::count(all, wanted.offset, &hcamp_accumulator::offset) == 1)
    window.flags |= backend::window_is_exclusive;
  return window;
}

} // namespace

void add_accumulator_windows(const hcamp_kernel& kernel, const view_list& views,
                             argument_block& block) {
  const std::span<const hcamp_accumulator> all = backend::accumulators_of(kernel);
  if (all.empty())
    return;
  const reachable_list memories = find_reachable_memory(kernel, views, block.data());
  std::size_t place = boost::alignment::align_up(block.size(), alignof(hcamp_accumulator_window));
  block.resize(place + all.size() * sizeof(hcamp_accumulator_window));
  for (const hcamp_accumulator& wanted : all) {
    store_at(block.data(), place, window_for(wanted, all, memories));
    place += sizeof(hcamp_accumulator_window);
  }
}

} // namespace hcamp::detail
