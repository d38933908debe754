/// \file
/// The copies behind copy, copy_async, copy_to and array's constructors.
///
/// Each function takes the place for an event. If that is null, it returns when the copy is
/// complete. If not, it leaves an event there, unless it had to finish the copy anyway.
#pragma once

#include <hcamp/core/detail/internals.h>
#include <hcamp/core/detail/shape_checks.h>
#include <hcamp/core/detail/traits.h>
#include <hcamp/core/detail/view_storage.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <new>
#include <vector>

namespace hcamp {
namespace detail {

/// Whether the runtime can take the iterator for the address of adjacent elements of type T.
template <class Iterator, class T>
struct is_contiguous
    : std::integral_constant<
          bool, std::is_same<Iterator, T*>::value || std::is_same<Iterator, const T*>::value ||
                    (!std::is_same<T, bool>::value &&
                     (std::is_same<Iterator, typename std::vector<T>::iterator>::value ||
                      std::is_same<Iterator, typename std::vector<T>::const_iterator>::value))> {};

/// Whether it has random access to elements of type T that lie elsewhere, as a std::deque's has.
template <class Iterator, class T, class = void> struct is_scattered : std::false_type {};
template <class Iterator, class T>
struct is_scattered<Iterator, T,
                    typename std::enable_if<std::is_base_of<
                        std::random_access_iterator_tag,
                        typename std::iterator_traits<Iterator>::iterator_category>::value>::type>
    : std::integral_constant<
          bool, !is_contiguous<Iterator, T>::value &&
                    (std::is_same<decltype(*std::declval<Iterator&>()), T&>::value ||
                     std::is_same<decltype(*std::declval<Iterator&>()), const T&>::value)> {};

template <class Iterator, class T>
using if_other_iterator =
    only_if<!is_contiguous<Iterator, T>::value && !is_scattered<Iterator, T>::value>;

/// Room for elements on their way to or from other iterators. Constructs and destroys none.
template <class T> class element_scratch {
public:
  explicit element_scratch(std::size_t count)
      : data_(std::allocator<T>().allocate(count)), count_(count) {}
  element_scratch(const element_scratch&) = delete;
  element_scratch& operator=(const element_scratch&) = delete;
  ~element_scratch() { std::allocator<T>().deallocate(data_, count_); }

  T* data() const { return data_; }
  /// Converts as an assignment would.
  template <class Value> void put(std::size_t position, Value&& value) const {
    ::new (static_cast<void*>(data_ + position)) T(static_cast<T>(std::forward<Value>(value)));
  }

private:
  T* data_;
  std::size_t count_;
};

template <class T, int N> hcamp_region host_region(const T* memory, const components<N>& extent) {
  return {nullptr, reinterpret_cast<std::uintptr_t>(memory), sizeof(T), extent.at, extent.at, N};
}

inline void copy_elements(const hcamp_region& from, const hcamp_region& to, hcamp_event** event) {
  throw_if_failed(hcamp_region_copy(&from, &to, event));
}

/// Fills the first `count` elements in row-major order, with one copy for each dimension: whole
/// planes, then whole rows of the next plane, and so on.
template <class T, int N>
void fill_prefix(const T* from, std::uint64_t count, const view_storage<N>& to) {
  components<N> origin = {};
  components<N> piece = to.extent;
  for (int d = 0; d < N && count > 0; ++d) {
    piece.at[d] = 1;
    piece.at[d] = static_cast<std::int32_t>(count / detail::element_count(piece));
    hcamp_region target = detail::region_of<T>(to);
    target.offset +=
        static_cast<std::uint64_t>(detail::row_major(origin, to.source_extent)) * sizeof(T);
    target.extent = piece.at;
    const std::uint64_t copied = detail::element_count(piece);
    if (copied > 0)
      copy_elements(detail::host_region(from, piece), target, nullptr);
    from += copied;
    count -= copied;
    origin.at[d] = piece.at[d];
    piece.at[d] = 1;
  }
}

template <int N> void check_range_fits(std::int64_t count, const components<N>& extent) {
  if (count < 0 || static_cast<std::uint64_t>(count) > detail::element_count(extent))
    throw_invalid_argument(
        "cannot copy a range of %" PRId64 " elements to the extent %s, which holds %" PRIu64 ".",
        count, components_text<N>(extent).c_str(), detail::element_count(extent));
}

template <class T, int N>
void copy_from_memory(const T* from, std::uint64_t count, const view_storage<N>& to,
                      hcamp_event** event) {
  if (count == detail::element_count(to.extent))
    copy_elements(detail::host_region(from, to.extent), detail::region_of<T>(to), event);
  else
    detail::fill_prefix(from, count, to);
}

/// Null unless a copy to or from `other` may as well work on the elements where they are.
template <class T, int N>
T* elements_in_place(const view_storage<N>& storage, hcamp_access access, const T& other) {
  const hcamp_region elements = detail::region_of<T>(storage);
  void* first = nullptr;
  throw_if_failed(hcamp_region_in_place(&elements, access, std::addressof(other), &first));
  return static_cast<T*>(first);
}

template <class T, class Iterator, int N, only_if<is_scattered<Iterator, T>::value> = 0>
void copy_from_range(Iterator first, Iterator last, const view_storage<N>& to, hcamp_event**) {
  detail::check_range_fits(last - first, to.extent);
  const auto count = static_cast<std::size_t>(last - first);
  const bool fills = count > 0 && count == detail::element_count(to.extent);
  if (T* const place =
          fills ? detail::elements_in_place<T>(to, HCAMP_ACCESS_WRITE, *first) : nullptr) {
    std::uninitialized_copy(first, last, place);
    return;
  }
  const element_scratch<T> scratch(count);
  std::uninitialized_copy(first, last, scratch.data());
  detail::copy_from_memory(scratch.data(), count, to, nullptr);
}

template <class T, class Iterator, int N, only_if<is_scattered<Iterator, T>::value> = 0>
void copy_from_iterator(Iterator first, const view_storage<N>& to, hcamp_event** event) {
  const auto count = static_cast<std::ptrdiff_t>(detail::element_count(to.extent));
  detail::copy_from_range<T>(first, first + count, to, event);
}

template <class T, class Iterator, int N, only_if<is_contiguous<Iterator, T>::value> = 0>
void copy_from_range(Iterator first, Iterator last, const view_storage<N>& to,
                     hcamp_event** event) {
  detail::check_range_fits(last - first, to.extent);
  if (first != last)
    detail::copy_from_memory<T>(std::addressof(*first), static_cast<std::uint64_t>(last - first),
                                to, event);
}

template <class T, class Iterator, int N, if_other_iterator<Iterator, T> = 0>
void copy_from_range(Iterator first, Iterator last, const view_storage<N>& to, hcamp_event**) {
  const std::size_t room = detail::element_count(to.extent);
  const element_scratch<T> scratch(room);
  std::size_t count = 0;
  for (; first != last; ++first, static_cast<void>(++count))
    if (count < room)
      scratch.put(count, *first);
  detail::check_range_fits(static_cast<std::int64_t>(count), to.extent);
  detail::copy_from_memory(scratch.data(), count, to, nullptr);
}

template <class T, class Iterator, int N, only_if<is_contiguous<Iterator, T>::value> = 0>
void copy_from_iterator(Iterator first, const view_storage<N>& to, hcamp_event** event) {
  if (const std::size_t count = detail::element_count(to.extent))
    detail::copy_from_memory<T>(std::addressof(*first), count, to, event);
}

template <class T, class Iterator, int N, if_other_iterator<Iterator, T> = 0>
void copy_from_iterator(Iterator first, const view_storage<N>& to, hcamp_event**) {
  const std::size_t count = detail::element_count(to.extent);
  const element_scratch<T> scratch(count);
  for (std::size_t i = 0; i < count; ++i) {
    // A step past the last element would take one more from a stream.
    if (i > 0)
      ++first;
    scratch.put(i, *first);
  }
  detail::copy_from_memory(scratch.data(), count, to, nullptr);
}

template <class T, class Iterator, int N, only_if<is_contiguous<Iterator, T>::value> = 0>
void copy_to_iterator(const view_storage<N>& from, Iterator first, hcamp_event** event) {
  static_assert(std::is_same<decltype(*first), T&>::value, "cannot copy to const elements");
  if (detail::element_count(from.extent) > 0)
    copy_elements(detail::region_of<T>(from),
                  detail::host_region(std::addressof(*first), from.extent), event);
}

template <class T, class Iterator, int N>
void copy_through_scratch(const view_storage<N>& from, Iterator first) {
  const std::size_t count = detail::element_count(from.extent);
  const element_scratch<T> scratch(count);
  copy_elements(detail::region_of<T>(from), detail::host_region(scratch.data(), from.extent),
                nullptr);
  std::copy(scratch.data(), scratch.data() + count, first);
}

template <class T, class Iterator, int N, if_other_iterator<Iterator, T> = 0>
void copy_to_iterator(const view_storage<N>& from, Iterator first, hcamp_event**) {
  detail::copy_through_scratch<T>(from, first);
}

template <class T, class Iterator, int N, only_if<is_scattered<Iterator, T>::value> = 0>
void copy_to_iterator(const view_storage<N>& from, Iterator first, hcamp_event**) {
  const std::size_t count = detail::element_count(from.extent);
  if (const T* const place =
          count > 0 ? detail::elements_in_place<T>(from, HCAMP_ACCESS_READ, *first) : nullptr)
    std::copy(place, place + count, first);
  else
    detail::copy_through_scratch<T>(from, first);
}

// Below, a Source or Target is an array or array_view.

template <class Target> struct writable_element {
  using type = typename Target::value_type;
  static_assert(!std::is_const<type>::value, "cannot copy to an array_view of const elements");
};

template <class Source, class Target>
void copy_between(const Source& from, const Target& to, hcamp_event** event) {
  using element = typename writable_element<Target>::type;
  copy_elements(detail::region_of<element>(internals::storage(from)),
                detail::region_of<element>(internals::storage(to)), event);
}

template <class Iterator, class Target>
void copy_in(Iterator first, Iterator last, const Target& to, hcamp_event** event) {
  detail::copy_from_range<typename writable_element<Target>::type>(first, last,
                                                                   internals::storage(to), event);
}

template <class Iterator, class Target>
void copy_in(Iterator first, const Target& to, hcamp_event** event) {
  detail::copy_from_iterator<typename writable_element<Target>::type>(first, internals::storage(to),
                                                                      event);
}

template <class Source, class Iterator>
void copy_out(const Source& from, Iterator first, hcamp_event** event) {
  detail::copy_to_iterator<without_const<typename Source::value_type>>(internals::storage(from),
                                                                       first, event);
}

/// The future of a copy that was given `event` as the place for its own.
template <class Future> Future future_of_copy(const event_handle& event) {
  return internals::make<Future>(event.get() != nullptr ? event : finished_event());
}

} // namespace detail
} // namespace hcamp
