/// \file
/// array_view. Included once by each dialect, through types.h.

#include <hcamp/core/detail/static_checks.h>
#include <hcamp/core/detail/subviews.h>
#include <hcamp/core/detail/transfer.h>

namespace HCAMP_DIALECT {

/// An N-dimensional window on data, which follows its users between the host and accelerators.
///
/// Copies, sections and projections name the same elements; kernels capture views by value. Host
/// access waits for kernels and fetches their results, and the last view of some host memory
/// writes results back when it is destroyed. Any host access through a view of non-const T counts
/// as a write, so use array_view<const T, N> for data that is only read.
template <class T, int N> class __attribute__((annotate("hcamp.view"))) array_view {
  static_assert(N > 0, "the rank of an array_view must be at least 1");
  static_assert(std::is_object<T>::value,
                "the elements of an array_view cannot be references, functions or void");

  // The property `extent` hides the template's name in this class.
  using extent_type = HCAMP_DIALECT::extent<N>;
  using element = hcamp::detail::without_const<T>;
  using internals = hcamp::detail::internals;
  using projection = hcamp::detail::projection<HCAMP_DIALECT::array_view, T, N>;
  template <int Rank, int Wanted> using if_rank = hcamp::detail::only_if<Rank == Wanted>;
  template <class Container> using if_container = hcamp::detail::if_container_of<Container, T>;

public:
  static const int rank = N;
  using value_type = T;

  /// Shares the array's data, and keeps it alive.
  HCAMP_CPU_AMP array_view(hcamp::detail::const_like<array<element, N>, T>& source)
      : storage_(internals::storage(source)) {}
  array_view(array<element, N>&& source) : array_view(source) {}

  /// A read-only view of the same elements.
  template <class Writable, hcamp::detail::only_if<std::is_same<const Writable, T>::value &&
                                                   !std::is_const<Writable>::value> = 0>
  HCAMP_CPU_AMP array_view(const array_view<Writable, N>& other) noexcept
      : storage_(internals::storage(other)) {}

  /// Over memory that outlives this view and all views made from it.
  HCAMP_CPU_AMP array_view(const extent_type& shape, T* source)
      : storage_(internals::values(shape)) {
    hcamp::detail::attach_memory(storage_, source, HCAMP_DIALECT_ID);
  }

  template <class = void>
  HCAMP_CPU_AMP array_view(int e0, T* source) HCAMP_TAKES_LENGTHS(1)
      : array_view(extent_type(e0), source) {}
  template <class = void>
  HCAMP_CPU_AMP array_view(int e0, int e1, T* source) HCAMP_TAKES_LENGTHS(2)
      : array_view(extent_type(e0, e1), source) {}
  template <class = void>
  HCAMP_CPU_AMP array_view(int e0, int e1, int e2, T* source) HCAMP_TAKES_LENGTHS(3)
      : array_view(extent_type(e0, e1, e2), source) {}
  template <int Length, int M = N, if_rank<M, 1> = 0>
  HCAMP_CPU_AMP explicit array_view(T (&source)[Length])
      : array_view(extent_type(Length), &source[0]) {}

  /// Over a container with data() and size(), which must not move its elements while views of
  /// them exist. Throws if it is too small.
  template <class Container, if_container<Container> = 0>
  array_view(const extent_type& shape, Container&& source)
      : array_view(shape, checked_data(shape, source)) {}

  template <class Container, if_container<Container> = 0>
  array_view(int e0, Container&& source) HCAMP_TAKES_LENGTHS(1)
      : array_view(extent_type(e0), source) {}
  template <class Container, if_container<Container> = 0>
  array_view(int e0, int e1, Container&& source) HCAMP_TAKES_LENGTHS(2)
      : array_view(extent_type(e0, e1), source) {}
  template <class Container, if_container<Container> = 0>
  array_view(int e0, int e1, int e2, Container&& source) HCAMP_TAKES_LENGTHS(3)
      : array_view(extent_type(e0, e1, e2), source) {}
  template <class Container, int M = N, if_rank<M, 1> = 0, if_container<Container> = 0>
  explicit array_view(Container&& source)
      : array_view(extent_type(hcamp::detail::checked_length(source.size())), source) {}

  /// With no source: memory is allocated wherever the view is first used, and starts undefined.
  template <class U = T>
  explicit array_view(const extent_type& shape) : storage_(internals::values(shape)) {
    static_assert(!std::is_const<U>::value, "an array_view of const elements needs a source");
    storage_.view.buffer = hcamp::detail::create_buffer(
        HCAMP_SOURCE_NONE, HCAMP_DIALECT_ID, storage_.extent, sizeof(T), nullptr, nullptr);
  }

  template <class = void>
  explicit array_view(int e0) HCAMP_TAKES_LENGTHS(1) : array_view(extent_type(e0)) {}
  template <class = void>
  explicit array_view(int e0, int e1) HCAMP_TAKES_LENGTHS(2) : array_view(extent_type(e0, e1)) {}
  template <class = void>
  explicit array_view(int e0, int e1, int e2) HCAMP_TAKES_LENGTHS(3)
      : array_view(extent_type(e0, e1, e2)) {}

  HCAMP_CPU_AMP extent_type get_extent() const { return extent_type(storage_.extent.at); }

  /// The view of the source array, or of the "cpu" accelerator for host memory. Throws if there
  /// is no source.
  accelerator_view get_source_accelerator_view() const {
    return internals::make<accelerator_view>(hcamp::detail::source_queue_of(storage_.view.buffer));
  }

  __declspec(property(get = get_extent)) extent_type extent;
  __declspec(property(get = get_source_accelerator_view)) accelerator_view source_accelerator_view;

  /// On the host, the reference is good until a kernel or a copy next uses the data.
  HCAMP_CPU_AMP T& operator[](const index<N>& position) const {
    return hcamp::detail::element_at<T, true>(storage_, internals::values(position));
  }

  HCAMP_CPU_AMP T& operator()(const index<N>& position) const { return (*this)[position]; }
  HCAMP_CPU_AMP T& get_ref(const index<N>& position) const { return (*this)[position]; }

  /// The element at rank 1; otherwise the view of rank N - 1 whose first index is `i0`.
  HCAMP_CPU_AMP typename projection::type operator[](int i0) const {
    return projection::template of<true>(storage_, i0);
  }

  HCAMP_CPU_AMP typename projection::type operator()(int i0) const { return (*this)[i0]; }

  template <int M = N> HCAMP_CPU_AMP T& operator()(int i0, int i1) const {
    return (*this)[hcamp::detail::from_ints<index<M>>(i0, i1)];
  }

  template <int M = N> HCAMP_CPU_AMP T& operator()(int i0, int i1, int i2) const {
    return (*this)[hcamp::detail::from_ints<index<M>>(i0, i1, i2)];
  }

  /// On the host, the pointer is good until a kernel or a copy next uses the data.
  template <int M = N> HCAMP_CPU_AMP T* data() const {
    static_assert(M == 1, "data() needs an array_view of rank 1; use the address of an element");
    return hcamp::detail::first_element<T, true>(storage_);
  }

#if HCAMP_IN_HC
  /// The first element's address on the source array's accelerator, or else on the default one.
  HCAMP_CPU_AMP T* accelerator_pointer() const {
    return hcamp::detail::device_address<T>(storage_);
  }
#endif

  /// On the host, throws unless the section lies within this view.
  HCAMP_CPU_AMP array_view section(const index<N>& origin, const extent_type& shape) const {
    return hcamp::detail::section_of<array_view>(storage_, internals::values(origin),
                                                 internals::values(shape), HCAMP_DIALECT_ID);
  }

  HCAMP_CPU_AMP array_view section(const index<N>& origin) const {
    return section(origin, get_extent() - origin);
  }

  HCAMP_CPU_AMP array_view section(const extent_type& shape) const {
    return section(index<N>(), shape);
  }

  template <int M = N> HCAMP_CPU_AMP array_view section(int i0, int e0) const {
    return section(hcamp::detail::from_ints<index<M>>(i0),
                   hcamp::detail::from_ints<extent_type>(e0));
  }

  template <int M = N> HCAMP_CPU_AMP array_view section(int i0, int i1, int e0, int e1) const {
    return section(hcamp::detail::from_ints<index<M>>(i0, i1),
                   hcamp::detail::from_ints<extent_type>(e0, e1));
  }

  template <int M = N>
  HCAMP_CPU_AMP array_view section(int i0, int i1, int i2, int e0, int e1, int e2) const {
    return section(hcamp::detail::from_ints<index<M>>(i0, i1, i2),
                   hcamp::detail::from_ints<extent_type>(e0, e1, e2));
  }

  /// The first elements in another shape. On the host, throws if that needs more than there are.
  template <int K>
  HCAMP_CPU_AMP array_view<T, K> view_as(const HCAMP_DIALECT::extent<K>& shape) const {
    static_assert(N == 1 && K > 0, "view_as needs an array_view of rank 1");
    return hcamp::detail::reshaped<array_view<T, K>>(storage_, internals::values(shape),
                                                     HCAMP_DIALECT_ID);
  }

  /// The same bytes as elements of another type. On the host, throws if some would be left over.
  template <class U>
  HCAMP_CPU_AMP array_view<hcamp::detail::const_like<U, T>, 1> reinterpret_as() const {
    static_assert(N == 1 && std::is_object<U>::value,
                  "reinterpret_as needs an array_view of rank 1");
    return hcamp::detail::reinterpreted<array_view<hcamp::detail::const_like<U, T>, 1>, T>(
        storage_);
  }

  void copy_to(array<element, N>& target) const {
    hcamp::detail::copy_between(*this, target, nullptr);
  }

  void copy_to(const array_view<element, N>& target) const {
    hcamp::detail::copy_between(*this, target, nullptr);
  }

  /// Waits for work on these elements and brings their source up to date. Call it before using
  /// the source directly. A `type` that includes writing also drops the accelerators' copies.
  void synchronize(access_type type = access_type_read) const {
    hcamp::detail::synchronize_elements<T>(storage_, nullptr, type);
  }

  /// Moves the data to an accelerator ahead of the kernel that needs it there.
  void synchronize_to(const accelerator_view& target, access_type type = access_type_read) const {
    hcamp::detail::synchronize_elements<T>(storage_, internals::queue(target), type);
  }

  /// Waits for nothing. Leave the source alone until the future is ready.
  completion_future synchronize_async(access_type type = access_type_read) const {
    return internals::make<completion_future>(
        hcamp::detail::start_synchronizing<T>(storage_, nullptr, type));
  }

  completion_future synchronize_to_async(const accelerator_view& target,
                                         access_type type = access_type_read) const {
    return internals::make<completion_future>(
        hcamp::detail::start_synchronizing<T>(storage_, internals::queue(target), type));
  }

  /// Tells the view that its source has been written without going through it.
  ///
  /// Copies cached on accelerators become stale, and the next kernel that uses the view uploads
  /// the data again. Without this call, kernels may see the old values.
  void refresh() const {
    const hcamp_region elements = hcamp::detail::region_of<T>(storage_);
    hcamp::detail::throw_if_failed(hcamp_region_refresh(&elements));
  }

  /// Declares that nobody needs the present values of this view's elements, so that they are
  /// neither sent to the next kernel nor written back. Other elements of the source keep theirs.
  template <class U = T> void discard_data() const {
    static_assert(!std::is_const<U>::value, "an array_view of const elements cannot discard them");
    const hcamp_region elements = hcamp::detail::region_of<T>(storage_);
    hcamp::detail::throw_if_failed(hcamp_region_discard(&elements));
  }

private:
  friend hcamp::detail::internals;

  template <int M>
  HCAMP_CPU_AMP array_view(hcamp::detail::internal, const hcamp::detail::view_storage<M>& parent,
                           const hcamp::detail::view_window<N>& window)
      : storage_(parent, window.extent, window.source_extent) {
    hcamp::detail::skip_elements<T>(storage_.view, window.first);
    storage_.is_projection |= window.is_projection;
  }

  template <class Container> static T* checked_data(const extent_type& shape, Container& source) {
    hcamp::detail::check_capacity(internals::values(shape),
                                  static_cast<std::uint64_t>(source.size()), "a container",
                                  HCAMP_DIALECT_ID);
    return source.data();
  }

  hcamp::detail::view_storage<N> storage_; ///< The runtime expects this at offset 0.
};

template <class T, int N> const int array_view<T, N>::rank;

} // namespace HCAMP_DIALECT
