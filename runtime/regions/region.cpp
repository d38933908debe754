#include "regions/region.h"

namespace hcamp::detail {

region::region(const hcamp_region& elements)
    : offset_(elements.offset), run_bytes_(elements.element_bytes) {
  const std::int32_t* const source =
      elements.buffer != nullptr ? elements.source_extent : elements.extent;
  std::size_t pitch = elements.element_bytes;
  for (std::uint32_t axis = elements.rank; axis-- > 0;) {
    const auto count = static_cast<std::size_t>(elements.extent[axis]);
    if (count == 0)
      run_bytes_ = 0;
    else if (outer_.empty() && pitch == run_bytes_)
      run_bytes_ *= count;
    else if (count > 1)
      outer_.push_back({count, pitch});
    pitch *= static_cast<std::size_t>(source[axis]);
  }
}

std::size_t region::run_count() const {
  std::size_t count = empty() ? 0 : 1;
  for (const dimension& outer : outer_)
    count *= outer.count;
  return count;
}

byte_range region::run(std::size_t number) const {
  std::size_t start = offset_;
  for (const dimension& outer : outer_) {
    start += number % outer.count * outer.pitch;
    number /= outer.count;
  }
  return {start, start + run_bytes_};
}

byte_range region::hull() const {
  return {offset_, empty() ? offset_ : run(run_count() - 1).upper()};
}

std::size_t region::locate(std::size_t nth) const {
  return run(nth / run_bytes_).lower() + nth % run_bytes_;
}

region::dimension region::spacing_of(std::size_t piece_bytes) const {
  return piece_bytes == run_bytes_ && !outer_.empty()
             ? outer_.front()
             : dimension{run_bytes_ / piece_bytes, piece_bytes};
}

region region::shifted(std::size_t bytes) const {
  region moved = *this;
  moved.offset_ += bytes;
  return moved;
}

bool region::overlaps(const region& other) const {
  if (!boost::icl::intersects(hull(), other.hull()))
    return false;
  byte_set own;
  add_to(own);
  for (std::size_t number = 0; number < other.run_count(); ++number)
    if (boost::icl::intersects(own, other.run(number)))
      return true;
  return false;
}

void region::add_to(byte_set& bytes) const {
  auto last = bytes.end();
  for (std::size_t number = 0; number < run_count(); ++number)
    last = bytes.add(last, run(number));
}

byte_set common_bytes(const byte_set& few, const byte_set& many) {
  byte_set common;
  for (const byte_range run : few)
    boost::icl::add_intersection(common, many, run);
  return common;
}

void append_rows(transfer_list& list, const backend::transfer& added) {
  if (!list.empty() && list.back().row_bytes == added.row_bytes) {
    backend::transfer& last = list.back();
    if (last.rows == 1) {
      last.from_pitch = static_cast<std::size_t>(added.from - last.from);
      last.to_pitch = static_cast<std::size_t>(added.to - last.to);
    }
    if (added.from == last.from + last.rows * last.from_pitch &&
        added.to == last.to + last.rows * last.to_pitch &&
        (added.rows == 1 ||
         (added.from_pitch == last.from_pitch && added.to_pitch == last.to_pitch))) {
      last.rows += added.rows;
      return;
    }
  }
  list.push_back(added);
}

} // namespace hcamp::detail
