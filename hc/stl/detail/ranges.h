/// \file
/// A caller's ranges in the form that kernels capture.
#pragma once

#include <hcamp/stl/dispatch.h>

namespace hcamp {
namespace detail {
namespace stl {

template <class Iterator>
using element_of = typename std::remove_reference<decltype(*std::declval<Iterator>())>::type;

template <class Function, class... Iterators>
using result_of = decayed<decltype(std::declval<Function&>()(*std::declval<Iterators>()...))>;

template <class Iterator>
algorithms::view<element_of<Iterator>> view_of(Iterator first, int count) {
  return {HCAMP_SOURCE_HOST_MEMORY, {{count}}, std::addressof(*first), nullptr};
}

template <class Iterator>
algorithms::view<const value_of<Iterator>> input_of(Iterator first, int count) {
  return stl::view_of(first, count);
}

template <class T> void synchronize(const algorithms::view<T>& elements) {
  detail::synchronize_elements<T>(elements.storage, nullptr, access_type_read);
}

/// A range of offsets has no memory.
template <std::size_t Rank> struct offsets {
  using offset = value_of<std::bounds_iterator<Rank>>;

  offset operator[](int i) const { return first[i]; }
  offset operator[](const components<1>& position) const { return first[position.at[0]]; }

  std::bounds_iterator<Rank> first;
};

template <std::size_t Rank> offsets<Rank> view_of(std::bounds_iterator<Rank> first, int) {
  return {first};
}
template <std::size_t Rank> offsets<Rank> input_of(std::bounds_iterator<Rank> first, int) {
  return {first};
}
template <std::size_t Rank> void synchronize(const offsets<Rank>&) {}

/// What a kernel loads for an element.
template <class Iterator>
using carried_by = typename std::conditional<is_contiguous<Iterator, value_of<Iterator>>::value,
                                             value_of<Iterator>, std::ptrdiff_t>::type;

/// Elements that an algorithm replaces.
template <class Iterator> class output_range {
public:
  output_range(Iterator first, std::ptrdiff_t count)
      : first_(first), elements_(stl::view_of(first, static_cast<int>(count))) {}

  /// An input of the same length. If it is this very range, the two share their copies.
  template <class Input> auto beside(Input first) -> decltype(stl::input_of(first, 0)) {
    return beside(first, std::is_same<carried_by<Input>, value_of<Input>>());
  }

  const algorithms::view<value_of<Iterator>>& for_writing() const {
    if (!is_input_)
      elements_.discard();
    return elements_;
  }

  /// Brings the results home, and gives the range's end.
  Iterator finish() const {
    stl::synchronize(elements_);
    return first_ + elements_.size();
  }

private:
  template <class Input>
  algorithms::view<const value_of<Input>> beside(Input first, std::true_type) {
    if (static_cast<const void*>(std::addressof(*first)) != std::addressof(*first_) ||
        sizeof(value_of<Input>) != sizeof(value_of<Iterator>))
      return stl::input_of(first, elements_.size());
    is_input_ = true;
    return elements_.template reshaped<const value_of<Input>>(elements_.storage.extent);
  }

  template <std::size_t Rank>
  offsets<Rank> beside(std::bounds_iterator<Rank> first, std::false_type) {
    return {first};
  }

  Iterator first_;
  algorithms::view<value_of<Iterator>> elements_;
  bool is_input_ = false;
};

} // namespace stl
} // namespace detail
} // namespace hcamp
