#include "launch/range_binding.h"

#include "devices/range_flags.h"
#include "launch/overlaps.h"
#include "ranges/launch_proof.h"
#include "support/unaligned.h"

namespace hcamp::detail {
namespace {

bool has_range_checks(const hcamp_kernel& kernel) { return kernel.format > 1; }

bool has_forbidden_overlap(const view_list& views) {
  return std::ranges::any_of(views, [](const captured_view& captured) {
    return captured.overlap != HCAMP_OVERLAP_NONE &&
           (captured.capture->flags & HCAMP_CAPTURE_APART) != 0;
  });
}

bool is_section(const captured_view& captured) {
  return captured.part.total_bytes() != captured.data->whole().total_bytes();
}

} // namespace

bool needs_fallback(const hcamp_kernel& kernel, const hcamp_grid& grid, const argument_block& block,
                    view_list& views, const std::function<void()>& place_views) {
  if (!has_range_checks(kernel) || kernel.proof == nullptr)
    return false;
  // The proof would then tell only which sections must grow.
  if (has_forbidden_overlap(views) && std::ranges::none_of(views, is_section))
    return true;
  boost::container::small_vector<view_reach, 8> reaches;
  for (const captured_view& captured : views) {
    const auto first = static_cast<std::int64_t>(captured.view->offset);
    const auto own = static_cast<std::int64_t>(boost::icl::length(captured.part.hull()));
    const auto all = static_cast<std::int64_t>(captured.data->whole().run_bytes());
    reaches.push_back({captured.capture->view_offset, {0, own - 1}, {-first, all - first - 1}});
  }
  const bool holds = holds_for_launch(kernel, grid, block.data(), {reaches.data(), reaches.size()});
  for (std::size_t number = 0; number < views.size(); ++number)
    if (reaches[number].is_exceeded)
      views[number].part = views[number].data->whole();
  if (std::ranges::any_of(reaches, &view_reach::is_exceeded))
    place_views();
  return !holds || has_forbidden_overlap(views);
}

std::byte* bind_range_flag(const hcamp_kernel& version, hcamp_device& device,
                           argument_block& block) {
  if (!has_range_checks(version) || version.range_flag_offset == 0)
    return nullptr;
  const range_memory memory = range_memory_for(version.location, device);
  store_at(block.data(), version.range_flag_offset, memory.flag);
  return memory.stand_in;
}

hcamp_bound_view bound_view(const captured_view& captured, std::byte* base, std::byte* stand_in) {
  const byte_range usable = usable_bytes(captured);
  const std::uint64_t first = captured.view->offset;
  const bool is_within = usable.lower() <= first && first <= usable.upper();
  const hcamp_bound_view bound{base + first, captured.overlap,
                               is_within ? first - usable.lower() : 0,
                               is_within ? usable.upper() - first : 0};
  if (stand_in != nullptr &&
      std::max(bound.bytes_before, bound.bytes_after) < captured.capture->element_bytes)
    return {stand_in, 0, 0, 0};
  return bound;
}

} // namespace hcamp::detail
