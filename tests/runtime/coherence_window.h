/// \file
/// A real view beside the model's elements for it, and the ways to cut one from another.
#pragma once

#include "runtime/coherence_model.h"

#include <hc.hpp>

#include <memory>

namespace coherence_model {

struct source {
  std::vector<element> model;
  std::optional<memory> home;        ///< None for a view without a source.
  std::vector<unsigned> user_memory; ///< Empty unless views wrap it.
  std::unique_ptr<hc::array<unsigned, 2>> array;
};

template <int N> struct window {
  window(std::shared_ptr<source> whole, elements covered, const hc::array_view<unsigned, N>& real,
         const hc::array_view<unsigned, N>& untouched, bool from_projection)
      : origin(std::move(whole)), part(std::move(covered)), view(real), reader(real),
        unused(untouched), is_projection(from_projection) {}

  /// What host access acts on.
  elements reach() const { return is_projection ? all_of(origin->model) : part; }

  std::shared_ptr<source> origin; ///< First, so that the views die before their memory.
  elements part;
  /// Both last as long as the window, so that they may wrongly remember an earlier access.
  hc::array_view<unsigned, N> view;
  hc::array_view<const unsigned, N> reader;
  /// Never accessed. Projections of it therefore always act on the whole source.
  hc::array_view<unsigned, N> unused;
  bool is_projection;
};

template <int N> hc::index<N> nth_index(const hc::extent<N>& shape, int nth) __CPU__ __HC__ {
  hc::index<N> position;
  for (int d = N - 1; d >= 0; --d) {
    position[d] = nth % shape[d];
    nth /= shape[d];
  }
  return position;
}

template <int N>
window<N> section_of(const window<N>& parent, const hc::index<N>& corner,
                     const hc::extent<N>& shape) {
  const hc::extent<N> outer = parent.view.get_extent();
  elements part;
  for (int nth = 0; nth < static_cast<int>(parent.part.size()); ++nth)
    if (shape.contains(nth_index(outer, nth) - corner))
      part.push_back(parent.part[nth]);
  return {parent.origin, part, parent.view.section(corner, shape),
          parent.unused.section(corner, shape), parent.is_projection};
}

inline window<1> row_of(const window<2>& parent, int row) {
  const std::ptrdiff_t columns = parent.view.get_extent()[1];
  const auto first = parent.part.begin() + row * columns;
  return {parent.origin, elements(first, first + columns), parent.unused[row], parent.unused[row],
          true};
}

} // namespace coherence_model
