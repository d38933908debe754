/// \file
/// The elements of an array or array_view of either dialect, as the algorithms' kernels capture
/// them. Both dialects thus share one instance of each kernel.
#pragma once

#include <hcamp/core/detail/subviews.h>
#include <hcamp/core/detail/transfer.h>

namespace hcamp {
namespace detail {
namespace algorithms {

/// Kernels count in an int, and may look one tile past the end.
constexpr int most_elements = INT32_MAX - 65535;
/// In bytes, of what passes through tile memory.
constexpr std::size_t largest_value = 4096;

/// Room for a T, which need have no default constructor.
template <class T> union cell {
  HCAMP_CPU_AMP cell() {}
  T value;
};

/// A value that may be missing.
template <class T> struct maybe {
  explicit maybe(const T* given) : exists(given != nullptr) {
    if (exists)
      __builtin_memcpy(static_cast<void*>(&held), given, sizeof(T));
  }

  cell<T> held;
  bool exists;
};

/// Its indices have no range checks, which a launch could seldom prove. `--check-kernels` tests
/// them.
template <class T, int N = 1>
struct __attribute__((annotate("hcamp.view"), annotate("hcamp.trusted"))) view {
  using value_type = without_const<T>;

  explicit view(const view_storage<N>& shared) : storage(shared) {}
  template <class U, if_same_element<T, U> = 0>
  view(const view<U, N>& other) : storage(other.storage) {}

  /// For a source that names no memory, `memory` is null. For one that is no array, `queue` is.
  view(hcamp_source source, const components<N>& extent, T* memory, hcamp_queue* queue)
      : storage(extent) {
    storage.view.buffer =
        detail::create_buffer(source, HCAMP_DIALECT_HC, extent, sizeof(T), memory, queue);
  }

  HCAMP_AMP T& operator[](const components<N>& position) const {
    return detail::element_at<T, false>(storage, position);
  }
  HCAMP_AMP T& operator[](int i) const { return (*this)[components<1>{{i}}]; }
  /// At rank 1.
  HCAMP_CPU_AMP int size() const { return storage.extent.at[0]; }

  hcamp_region region() const { return detail::region_of<T>(storage); }
  std::uint64_t count() const { return detail::element_count(storage.extent); }

  /// How many elements of the source lie from the first to the last of the view.
  std::uint64_t span() const {
    components<N> last = storage.extent;
    for (std::int32_t& position : last.at)
      --position;
    return count() == 0 ? 0 : detail::row_major(last, storage.source_extent) + 1;
  }
  bool is_dense() const { return span() == count(); }

  /// The first elements of a dense view, or the bytes that they start with.
  template <class U = T, int M> view<U, M> reshaped(const components<M>& extent) const {
    return view<U, M>(view_storage<M>(storage, extent, extent));
  }

  /// At rank 1.
  view section(int first, int length) const {
    view part = reshaped(components<1>{{length}});
    detail::skip_elements<T>(part.storage.view, first);
    return part;
  }

  void discard() const {
    const hcamp_region elements = region();
    throw_if_failed(hcamp_region_discard(&elements));
  }

  /// Waits for the first element, and brings it to the host.
  value_type fetch() const {
    cell<value_type> first;
    const components<1> one = {{1}};
    detail::copy_elements(reshaped(one).region(),
                          detail::host_region(std::addressof(first.value), one), nullptr);
    return first.value;
  }

  view_storage<N> storage; ///< The runtime expects this at offset 0.
};

/// Whether the two may share an element.
template <class T, int N, class U, int M> bool overlap(const view<T, N>& a, const view<U, M>& b) {
  const hcamp_region first = a.region();
  const hcamp_region second = b.region();
  return first.buffer == second.buffer && first.offset < second.offset + b.span() * sizeof(U) &&
         second.offset < first.offset + a.span() * sizeof(T);
}

/// Whether two views that overlap have their elements at the same places.
template <class T, int N, class U, int M> bool coincide(const view<T, N>& a, const view<U, M>& b) {
  const hcamp_region first = a.region();
  const hcamp_region second = b.region();
  return N == M && sizeof(T) == sizeof(U) && first.offset == second.offset &&
         std::equal(first.source_extent + 1, first.source_extent + N, second.source_extent + 1);
}

} // namespace algorithms
} // namespace detail
} // namespace hcamp
