/// \file
/// array. Included once by each dialect, through types.h.

#include <hcamp/core/detail/cpu_access.h>
#include <hcamp/core/detail/static_checks.h>
#include <hcamp/core/detail/subviews.h>
#include <hcamp/core/detail/transfer.h>

#include <utility>
#include <vector>

namespace HCAMP_DIALECT {

/// Dense N-dimensional data that lives on one accelerator. Kernels capture arrays by reference.
///
/// Copies are deep. The host may index an array: that waits for kernels and, if the accelerator
/// has its own memory, fetches the whole array. C++ AMP throws instead where the accelerator
/// shares the host's memory and the program has chosen access_type_none.
template <class T, int N> class __attribute__((annotate("hcamp.array"))) array {
  static_assert(N > 0, "the rank of an array must be at least 1");
  static_assert(std::is_object<T>::value,
                "the elements of an array cannot be references, functions or void");
  static_assert(!std::is_const<T>::value,
                "an array cannot have const elements; use a const array or an array_view<const T>");

  // Properties hide the names of both types in this class.
  using extent_type = HCAMP_DIALECT::extent<N>;
  using queue_type = HCAMP_DIALECT::accelerator_view;
  using internals = hcamp::detail::internals;
  using projection = hcamp::detail::projection<array_view, T, N>;
  using const_projection = hcamp::detail::projection<array_view, const T, N>;
  template <class... Rest>
  using if_no_length = hcamp::detail::only_if<!hcamp::detail::starts_with_integer<Rest...>::value>;
  template <class Iterator> using if_iterator = hcamp::detail::if_iterator<Iterator>;

public:
  static const int rank = N;
  using value_type = T;

  /// The elements start undefined. With no view, the array is on the default accelerator.
  explicit array(const extent_type& shape) : array(shape, default_queue()) {}

  array(const extent_type& shape, const queue_type& home, access_type access = access_type_auto)
      : array(hcamp::detail::internal(), shape, home, home, access) {}

  /// A staging array: `home` belongs to the "cpu" accelerator, and `associated` is the view that
  /// the data will be copied to or from. With any other `home`, the array is an ordinary one.
  array(const extent_type& shape, const queue_type& home, const queue_type& associated)
      : array(hcamp::detail::internal(), shape, home,
              home.get_accelerator().get_device_path() == L"cpu" ? associated : home,
              access_type_auto) {}

  /// Initialised as by copy(first, array). `placement` is what the constructors above take after
  /// the extent.
  template <class Iterator, if_iterator<Iterator> = 0>
  array(const extent_type& shape, Iterator first) : array(shape, first, default_queue()) {}

  template <class Iterator, class... Placement, if_iterator<Iterator> = 0>
  array(const extent_type& shape, Iterator first, const queue_type& home,
        const Placement&... placement)
      : array(shape, home, placement...) {
    hcamp::detail::copy_in(first, *this, nullptr);
  }

  /// Initialised as by copy(first, last, array).
  template <class Iterator, class... Placement, if_iterator<Iterator> = 0>
  array(const extent_type& shape, Iterator first, Iterator last, const Placement&... placement)
      : array(shape, placement...) {
    hcamp::detail::copy_in(first, last, *this, nullptr);
  }

#if HCAMP_IN_HC
  /// Uses memory from am_alloc, which must outlive the array and is not freed by it. Only a
  /// void* is adopted; a T* is an iterator, and its elements are copied.
  explicit array(const extent_type& shape, void* memory) : array(shape, default_queue(), memory) {}

  explicit array(const extent_type& shape, const queue_type& home, void* memory,
                 access_type access = access_type_auto)
      : array(hcamp::detail::internal(), shape, home, home, access, HCAMP_SOURCE_DEVICE_MEMORY,
              memory) {}
#endif

  /// Up to rank 3, every constructor above also takes the lengths in place of an extent.
  template <class... Rest, if_no_length<Rest...> = 0>
  explicit array(int e0, Rest&&... rest) HCAMP_TAKES_LENGTHS(1)
      : array(extent_type(e0), std::forward<Rest>(rest)...) {}
  template <class... Rest, if_no_length<Rest...> = 0>
  explicit array(int e0, int e1, Rest&&... rest) HCAMP_TAKES_LENGTHS(2)
      : array(extent_type(e0, e1), std::forward<Rest>(rest)...) {}
  template <class... Rest, if_no_length<Rest...> = 0>
  explicit array(int e0, int e1, int e2, Rest&&... rest) HCAMP_TAKES_LENGTHS(3)
      : array(extent_type(e0, e1, e2), std::forward<Rest>(rest)...) {}

  /// A copy of the view's elements.
  explicit array(const array_view<const T, N>& source) : array(source, default_queue()) {}

  template <class... Placement>
  array(const array_view<const T, N>& source, const queue_type& home, const Placement&... placement)
      : array(source.get_extent(), home, placement...) {
    source.copy_to(*this);
  }

  array(const array& other)
      : array(hcamp::detail::internal(), other.get_extent(), other.home_, other.associated_,
              other.access_) {
    other.copy_to(*this);
  }

  /// Leaves `other` with no elements. Views of it go on naming the data, which is now this array's.
  array(array&& other) noexcept
      // NOLINTNEXTLINE(performance-move-constructor-init): `other` keeps its accelerator_view.
      : storage_(other.storage_), home_(other.home_), associated_(other.associated_),
        access_(other.access_), shares_host_memory_(other.shares_host_memory_) {
    other.drop_data();
  }

  /// Takes on the other array's extent and accelerator. Existing views keep the earlier data.
  array& operator=(const array& other) {
    if (this != &other)
      *this = array(other);
    return *this;
  }

  array& operator=(array&& other) noexcept {
    if (this != &other) {
      storage_ = other.storage_;
      home_ = other.home_;
      associated_ = other.associated_;
      access_ = other.access_;
      shares_host_memory_ = other.shares_host_memory_;
      other.drop_data();
    }
    return *this;
  }

  /// Copies the view's elements. Throws unless the extents are equal.
  array& operator=(const array_view<const T, N>& source) {
    source.copy_to(*this);
    return *this;
  }

  ~array() = default;

  HCAMP_CPU_AMP extent_type get_extent() const { return extent_type(storage_.extent.at); }
  queue_type get_accelerator_view() const { return home_; }
  queue_type get_associated_accelerator_view() const { return associated_; }
  HCAMP_CPU access_type get_cpu_access_type() const { return access_; }

  __declspec(property(get = get_extent)) extent_type extent;
  __declspec(property(get = get_accelerator_view)) queue_type accelerator_view;
  __declspec(property(get =
                          get_associated_accelerator_view)) queue_type associated_accelerator_view;
  __declspec(property(get = get_cpu_access_type)) access_type cpu_access_type;

  /// On the host, the reference is good until a kernel or a copy next uses the array.
  HCAMP_CPU_AMP T& operator[](const index<N>& position) {
    return hcamp::detail::element_at<T, true>(elements(), internals::values(position));
  }
  HCAMP_CPU_AMP const T& operator[](const index<N>& position) const {
    return hcamp::detail::element_at<const T, false>(elements(), internals::values(position));
  }

  HCAMP_CPU_AMP T& operator()(const index<N>& position) { return (*this)[position]; }
  HCAMP_CPU_AMP const T& operator()(const index<N>& position) const { return (*this)[position]; }

  /// The element at rank 1; otherwise the view of rank N - 1 whose first index is `i0`.
  HCAMP_CPU_AMP typename projection::type operator[](int i0) {
    return projection::template of<true>(elements(), i0);
  }
  HCAMP_CPU_AMP typename const_projection::type operator[](int i0) const {
    return const_projection::template of<false>(elements(), i0);
  }

  HCAMP_CPU_AMP typename projection::type operator()(int i0) { return (*this)[i0]; }
  HCAMP_CPU_AMP typename const_projection::type operator()(int i0) const { return (*this)[i0]; }

  template <int M = N> HCAMP_CPU_AMP T& operator()(int i0, int i1) {
    return (*this)[hcamp::detail::from_ints<index<M>>(i0, i1)];
  }
  template <int M = N> HCAMP_CPU_AMP const T& operator()(int i0, int i1) const {
    return (*this)[hcamp::detail::from_ints<index<M>>(i0, i1)];
  }

  template <int M = N> HCAMP_CPU_AMP T& operator()(int i0, int i1, int i2) {
    return (*this)[hcamp::detail::from_ints<index<M>>(i0, i1, i2)];
  }
  template <int M = N> HCAMP_CPU_AMP const T& operator()(int i0, int i1, int i2) const {
    return (*this)[hcamp::detail::from_ints<index<M>>(i0, i1, i2)];
  }

  /// On the host, the pointer is good until a kernel or a copy next uses the array. It is null
  /// if the host may not index the array.
  HCAMP_CPU_AMP T* data() {
    return is_closed() ? nullptr : hcamp::detail::first_element<T, true>(storage_);
  }
  HCAMP_CPU_AMP const T* data() const {
    return is_closed() ? nullptr : hcamp::detail::first_element<const T, false>(storage_);
  }

#if HCAMP_IN_HC
  /// The first element's address on the array's accelerator, for kernels and raw copies.
  HCAMP_CPU_AMP T* accelerator_pointer() const {
    return hcamp::detail::device_address<T>(storage_);
  }
#endif

  /// The same forms as array_view::section.
  HCAMP_CPU_AMP array_view<T, N> section(const index<N>& origin, const extent_type& shape) {
    return array_view<T, N>(*this).section(origin, shape);
  }
  HCAMP_CPU_AMP array_view<const T, N> section(const index<N>& origin,
                                               const extent_type& shape) const {
    return array_view<const T, N>(*this).section(origin, shape);
  }

  HCAMP_CPU_AMP array_view<T, N> section(const index<N>& origin) {
    return section(origin, get_extent() - origin);
  }
  HCAMP_CPU_AMP array_view<const T, N> section(const index<N>& origin) const {
    return section(origin, get_extent() - origin);
  }

  HCAMP_CPU_AMP array_view<T, N> section(const extent_type& shape) {
    return section(index<N>(), shape);
  }
  HCAMP_CPU_AMP array_view<const T, N> section(const extent_type& shape) const {
    return section(index<N>(), shape);
  }

  template <class... Ints, hcamp::detail::only_if<hcamp::detail::are_ints<Ints...>::value> = 0>
  HCAMP_CPU_AMP array_view<T, N> section(Ints... origin_and_lengths) {
    return array_view<T, N>(*this).section(static_cast<int>(origin_and_lengths)...);
  }
  template <class... Ints, hcamp::detail::only_if<hcamp::detail::are_ints<Ints...>::value> = 0>
  HCAMP_CPU_AMP array_view<const T, N> section(Ints... origin_and_lengths) const {
    return array_view<const T, N>(*this).section(static_cast<int>(origin_and_lengths)...);
  }

  /// The first elements in another shape. On the host, throws if that needs more than there are.
  template <int K> HCAMP_CPU_AMP array_view<T, K> view_as(const HCAMP_DIALECT::extent<K>& shape) {
    return hcamp::detail::reshaped<array_view<T, K>>(storage_, internals::values(shape),
                                                     HCAMP_DIALECT_ID);
  }
  template <int K>
  HCAMP_CPU_AMP array_view<const T, K> view_as(const HCAMP_DIALECT::extent<K>& shape) const {
    return hcamp::detail::reshaped<array_view<const T, K>>(storage_, internals::values(shape),
                                                           HCAMP_DIALECT_ID);
  }

  /// The same bytes as elements of another type. On the host, throws if some would be left over.
  template <class U> HCAMP_CPU_AMP array_view<U, 1> reinterpret_as() {
    return hcamp::detail::reinterpreted<array_view<U, 1>, T>(storage_);
  }
  template <class U> HCAMP_CPU_AMP array_view<const U, 1> reinterpret_as() const {
    return hcamp::detail::reinterpreted<array_view<const U, 1>, T>(storage_);
  }

  void copy_to(array& target) const { hcamp::detail::copy_between(*this, target, nullptr); }
  void copy_to(const array_view<T, N>& target) const {
    hcamp::detail::copy_between(*this, target, nullptr);
  }

  /// The elements in row-major order.
  operator std::vector<T>() const {
    std::vector<T> elements(hcamp::detail::element_count(storage_.extent));
    hcamp::detail::copy_out(*this, elements.begin(), nullptr);
    return elements;
  }

private:
  friend hcamp::detail::internals;

  array(hcamp::detail::internal, const extent_type& shape, const queue_type& home,
        const queue_type& associated, access_type access,
        hcamp_source source = HCAMP_SOURCE_NEW_ARRAY, void* memory = nullptr)
      : storage_(internals::values(shape)), home_(home), associated_(associated),
        access_(hcamp::detail::cpu_access_defaults::instance().resolve(
            internals::device(home.get_accelerator()), access)) {
    storage_.view.buffer = hcamp::detail::create_buffer(source, HCAMP_DIALECT_ID, storage_.extent,
                                                        sizeof(T), memory, internals::queue(home));
  }

  static queue_type default_queue() { return hcamp::detail::view_for_new_data<accelerator>(); }

  HCAMP_AMP bool is_closed() const { return false; }
  HCAMP_CPU bool is_closed() const {
    return !HCAMP_IN_HC && access_ == access_type_none && shares_host_memory_;
  }

  HCAMP_AMP const hcamp::detail::view_storage<N>& elements() const { return storage_; }
  HCAMP_CPU const hcamp::detail::view_storage<N>& elements() const {
    if (is_closed())
      hcamp::detail::throw_invalid_argument(
          "the host cannot index an array whose cpu_access_type is access_type_none. Copy it, or "
          "use an array_view of it.");
    return storage_;
  }

  void drop_data() noexcept {
    storage_ = hcamp::detail::view_storage<N>(hcamp::detail::components<N>());
  }

  hcamp::detail::view_storage<N> storage_; ///< The runtime expects this at offset 0.
  queue_type home_;
  queue_type associated_;
  access_type access_;
  bool shares_host_memory_ = home_.get_accelerator().get_supports_cpu_shared_memory();
};

template <class T, int N> const int array<T, N>::rank;

} // namespace HCAMP_DIALECT
