/// \file
/// copy and copy_async. Included once by each dialect, through types.h.

#include <hcamp/core/detail/static_checks.h>
#include <hcamp/core/detail/transfer.h>

namespace HCAMP_DIALECT {

/// Between arrays and views. Throws unless the extents are equal; the two sides may overlap.
template <class T, int N> void copy(const array<T, N>& from, array<T, N>& to) {
  hcamp::detail::copy_between(from, to, nullptr);
}

template <class T, int N> void copy(const array<T, N>& from, const array_view<T, N>& to) {
  hcamp::detail::copy_between(from, to, nullptr);
}

template <class T, int N, class Source, hcamp::detail::if_same_element<Source, T> = 0>
void copy(const array_view<Source, N>& from, array<T, N>& to) {
  hcamp::detail::copy_between(from, to, nullptr);
}

template <class T, int N, class Source, hcamp::detail::if_same_element<Source, T> = 0>
void copy(const array_view<Source, N>& from, const array_view<T, N>& to) {
  hcamp::detail::copy_between(from, to, nullptr);
}

/// From a range. A short one fills the first elements in row-major order; a long one throws.
template <class Iterator, class T, int N, hcamp::detail::if_iterator<Iterator> = 0>
void copy(Iterator first, Iterator last, array<T, N>& to) {
  hcamp::detail::copy_in(first, last, to, nullptr);
}

template <class Iterator, class T, int N, hcamp::detail::if_iterator<Iterator> = 0>
void copy(Iterator first, Iterator last, const array_view<T, N>& to) {
  hcamp::detail::copy_in(first, last, to, nullptr);
}

/// From an iterator, which must have an element for each one of `to`.
template <class Iterator, class T, int N, hcamp::detail::if_iterator<Iterator> = 0>
void copy(Iterator first, array<T, N>& to) {
  hcamp::detail::copy_in(first, to, nullptr);
}

template <class Iterator, class T, int N, hcamp::detail::if_iterator<Iterator> = 0>
void copy(Iterator first, const array_view<T, N>& to) {
  hcamp::detail::copy_in(first, to, nullptr);
}

/// To an iterator, in row-major order.
template <class T, int N, class Iterator, hcamp::detail::if_iterator<Iterator> = 0>
void copy(const array<T, N>& from, Iterator first) {
  hcamp::detail::copy_out(from, first, nullptr);
}

template <class T, int N, class Iterator, hcamp::detail::if_iterator<Iterator> = 0>
void copy(const array_view<T, N>& from, Iterator first) {
  hcamp::detail::copy_out(from, first, nullptr);
}

// copy_async has the same forms. Memory behind an iterator must stay valid, and untouched, until
// the future is ready. A copy through an iterator other than a pointer or a std::vector's, or from
// a short range, is complete when the call returns.

template <class T, int N> completion_future copy_async(const array<T, N>& from, array<T, N>& to) {
  hcamp::detail::event_handle event;
  hcamp::detail::copy_between(from, to, event.receiver());
  return hcamp::detail::future_of_copy<completion_future>(event);
}

template <class T, int N>
completion_future copy_async(const array<T, N>& from, const array_view<T, N>& to) {
  hcamp::detail::event_handle event;
  hcamp::detail::copy_between(from, to, event.receiver());
  return hcamp::detail::future_of_copy<completion_future>(event);
}

template <class T, int N, class Source, hcamp::detail::if_same_element<Source, T> = 0>
completion_future copy_async(const array_view<Source, N>& from, array<T, N>& to) {
  hcamp::detail::event_handle event;
  hcamp::detail::copy_between(from, to, event.receiver());
  return hcamp::detail::future_of_copy<completion_future>(event);
}

template <class T, int N, class Source, hcamp::detail::if_same_element<Source, T> = 0>
completion_future copy_async(const array_view<Source, N>& from, const array_view<T, N>& to) {
  hcamp::detail::event_handle event;
  hcamp::detail::copy_between(from, to, event.receiver());
  return hcamp::detail::future_of_copy<completion_future>(event);
}

template <class Iterator, class T, int N, hcamp::detail::if_iterator<Iterator> = 0>
completion_future copy_async(Iterator first, Iterator last, array<T, N>& to) {
  hcamp::detail::event_handle event;
  hcamp::detail::copy_in(first, last, to, event.receiver());
  return hcamp::detail::future_of_copy<completion_future>(event);
}

template <class Iterator, class T, int N, hcamp::detail::if_iterator<Iterator> = 0>
completion_future copy_async(Iterator first, Iterator last, const array_view<T, N>& to) {
  hcamp::detail::event_handle event;
  hcamp::detail::copy_in(first, last, to, event.receiver());
  return hcamp::detail::future_of_copy<completion_future>(event);
}

template <class Iterator, class T, int N, hcamp::detail::if_iterator<Iterator> = 0>
completion_future copy_async(Iterator first, array<T, N>& to) {
  hcamp::detail::event_handle event;
  hcamp::detail::copy_in(first, to, event.receiver());
  return hcamp::detail::future_of_copy<completion_future>(event);
}

template <class Iterator, class T, int N, hcamp::detail::if_iterator<Iterator> = 0>
completion_future copy_async(Iterator first, const array_view<T, N>& to) {
  hcamp::detail::event_handle event;
  hcamp::detail::copy_in(first, to, event.receiver());
  return hcamp::detail::future_of_copy<completion_future>(event);
}

template <class T, int N, class Iterator, hcamp::detail::if_iterator<Iterator> = 0>
completion_future copy_async(const array<T, N>& from, Iterator first) {
  hcamp::detail::event_handle event;
  hcamp::detail::copy_out(from, first, event.receiver());
  return hcamp::detail::future_of_copy<completion_future>(event);
}

template <class T, int N, class Iterator, hcamp::detail::if_iterator<Iterator> = 0>
completion_future copy_async(const array_view<T, N>& from, Iterator first) {
  hcamp::detail::event_handle event;
  hcamp::detail::copy_out(from, first, event.receiver());
  return hcamp::detail::future_of_copy<completion_future>(event);
}

// These take the pairs that no form above does, to say what is wrong with them.

template <class Source, class Target, hcamp::detail::if_uncopyable<Source, Target> = 0>
void copy(const Source&, Target&&) {
  hcamp::detail::copy_rules<Source, Target>::enforce();
}

template <class Source, class Target, hcamp::detail::if_uncopyable<Source, Target> = 0>
completion_future copy_async(const Source&, Target&&) {
  hcamp::detail::copy_rules<Source, Target>::enforce();
  return {};
}

} // namespace HCAMP_DIALECT
