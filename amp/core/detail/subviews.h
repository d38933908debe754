/// \file
/// Cuts new views from the storage of an array or array_view. `View` is the dialect's array_view.
#pragma once

#include <hcamp/core/detail/internals.h>
#include <hcamp/core/detail/shape_checks.h>
#include <hcamp/core/detail/traits.h>
#include <hcamp/core/detail/view_storage.h>

namespace hcamp {
namespace detail {

/// Where a new view lies in its parent.
template <int N> struct view_window {
  std::int64_t first; ///< In elements from the parent's first.
  components<N> extent;
  components<N> source_extent;
  bool is_projection;
};

template <class View, int N>
HCAMP_CPU_AMP View section_of(const view_storage<N>& parent, const components<N>& origin,
                              const components<N>& extent, hcamp_dialect dialect) {
  detail::check_section(origin, extent, parent.extent, dialect);
  const std::int64_t first = detail::row_major(origin, parent.source_extent);
  return internals::make<View>(parent, view_window<N>{first, extent, parent.source_extent, false});
}

/// The parent must be dense.
template <class View, int N, int M>
HCAMP_CPU_AMP View reshaped(const view_storage<M>& parent, const components<N>& extent,
                            hcamp_dialect dialect) {
  detail::check_view_as(extent, detail::element_count(parent.extent), dialect);
  return internals::make<View>(parent, view_window<N>{0, extent, extent, false});
}

/// The parent must be dense, with elements of type T.
template <class View, class T, int M>
HCAMP_CPU_AMP View reinterpreted(const view_storage<M>& parent) {
  const components<1> extent = {{detail::reinterpreted_length(
      detail::element_count(parent.extent) * sizeof(T), sizeof(typename View::value_type))}};
  return internals::make<View>(parent, view_window<1>{0, extent, extent, false});
}

/// What a single int selects: a view of one rank less or, at rank 1, an element.
template <template <class, int> class View, class T, int N> struct projection {
  using type = View<T, N - 1>;

  template <bool KeepsTicket> HCAMP_CPU_AMP static type of(const view_storage<N>& parent, int i) {
    detail::check_projection(i, parent.extent.at[0]);
    return of_dimensions(parent, i, dimensions_of<N - 1>());
  }

  /// The lengths move one by one. Moved together, they would keep the host's view in memory.
  template <int... D>
  HCAMP_CPU_AMP static type of_dimensions(const view_storage<N>& parent, int i, dimensions<D...>) {
    const std::int64_t first =
        i * static_cast<std::int64_t>(detail::product_of(parent.source_extent.at[D + 1]...));
    return internals::make<type>(parent, view_window<N - 1>{first,
                                                            {{parent.extent.at[D + 1]...}},
                                                            {{parent.source_extent.at[D + 1]...}},
                                                            true});
  }
};

template <template <class, int> class View, class T> struct projection<View, T, 1> {
  using type = T&;

  template <bool KeepsTicket> HCAMP_CPU_AMP static type of(const view_storage<1>& parent, int i) {
    return detail::first_element<T, KeepsTicket>(parent)[i];
  }
};

template <class T, bool KeepsTicket, int N>
HCAMP_CPU_AMP T& element_at(const view_storage<N>& storage, const components<N>& position) {
  return detail::first_element<T, KeepsTicket>(
      storage)[detail::row_major(position, storage.source_extent)];
}

} // namespace detail
} // namespace hcamp
