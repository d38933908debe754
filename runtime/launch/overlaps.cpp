#include "launch/overlaps.h"

#include <algorithm>

namespace hcamp::detail {
namespace {

/// An index that is not proved may leave its section.
bool stays_in_sections(const hcamp_kernel& version) {
  return version.format > 1 && version.proof != nullptr && version.range_flag_offset == 0;
}

reach reach_of(const captured_view& captured, std::uintptr_t first, byte_range bytes) {
  const std::uintptr_t base = first - captured.view->offset;
  return {first, base + bytes.lower(), base + bytes.upper()};
}

hcamp_overlap overlap_of(const captured_view& a, const captured_view& b) {
  if ((a.access() != HCAMP_ACCESS_WRITE && b.access() != HCAMP_ACCESS_WRITE) ||
      !may_overlap(a.reached, b.reached))
    return HCAMP_OVERLAP_NONE;
  return may_overlap(reach_of(a, a.reached.first, a.part.hull()),
                     reach_of(b, b.reached.first, b.part.hull()))
             ? HCAMP_OVERLAP_OF_SECTIONS
             : HCAMP_OVERLAP_BEYOND_SECTIONS;
}

} // namespace

bool may_overlap(const reach& first, const reach& second) {
  return (first.begin < second.end && second.begin < first.end) ||
         (!first.has_known_ends && !second.has_known_ends);
}

byte_range usable_bytes(const captured_view& captured) {
  // Away from its home, only the launch's own part of a buffer is up to date.
  return (captured.space == captured.data->home() ? captured.data->whole() : captured.part).hull();
}

void find_overlaps(const hcamp_kernel& version, view_list& views, hcamp_queue& queue) {
  for (auto own = views.begin(); own != views.end(); ++own) {
    const auto first = reinterpret_cast<std::uintptr_t>(own->data->address_in(own->space, queue)) +
                       own->view->offset;
    own->reached =
        reach_of(*own, first, stays_in_sections(version) ? own->part.hull() : usable_bytes(*own));
    own->overlap = HCAMP_OVERLAP_NONE;
    for (auto other = views.begin(); other != own; ++other) {
      const hcamp_overlap found = overlap_of(*own, *other);
      own->overlap = std::max(own->overlap, found);
      other->overlap = std::max(other->overlap, found);
    }
  }
}

} // namespace hcamp::detail
