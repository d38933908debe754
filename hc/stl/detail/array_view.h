/// \file
/// std::array_view and std::strided_array_view, of the proposal N4494. Unlike hc::array_view, each
/// is only a pointer and a shape: it moves no data to an accelerator.
#pragma once

#include <hcamp/stl/bounds.h>

#include <stdexcept>

namespace std {

template <class T, size_t Rank = 1> class array_view;
template <class T, size_t Rank = 1> class strided_array_view;

} // namespace std

namespace hcamp {
namespace detail {

/// What both views have in common.
template <class T, std::size_t Rank> class pointer_view {
public:
  static constexpr std::size_t rank = Rank;
  using offset_type = std::offset<Rank>;
  using bounds_type = std::bounds<Rank>;
  using size_type = std::size_t;
  using value_type = T;
  using pointer = T*;
  using reference = T&;

  bounds_type bounds() const noexcept { return lengths_; }
  size_type size() const noexcept { return lengths_.size(); }
  offset_type stride() const noexcept { return stride_; }

  reference operator[](const offset_type& position) const { return *address_of(position); }

  std::strided_array_view<T, Rank> section(const offset_type& origin,
                                           const bounds_type& lengths) const {
    return {address_of(origin), lengths, stride_};
  }

  std::strided_array_view<T, Rank> section(const offset_type& origin) const {
    return section(origin, lengths_ - origin);
  }

protected:
  pointer_view() = default;
  pointer_view(T* data, const bounds_type& lengths, const offset_type& stride) noexcept
      : data_(data), lengths_(lengths), stride_(stride) {}

  template <class U>
  explicit pointer_view(const pointer_view<U, Rank>& other) noexcept
      : pointer_view(other.data_, other.lengths_, other.stride_) {}

  template <template <std::size_t> class Coordinates>
  static Coordinates<Rank - 1> without_first(const Coordinates<Rank>& all) {
    Coordinates<Rank - 1> rest;
    for (size_type d = 1; d < Rank; ++d)
      rest[d - 1] = all[d];
    return rest;
  }

  T* data_ = nullptr;

private:
  template <class, std::size_t> friend class pointer_view;

  T* address_of(const offset_type& position) const {
    std::ptrdiff_t distance = 0;
    for (size_type d = 0; d < Rank; ++d)
      distance += position[d] * stride_[d];
    return data_ + distance;
  }

  bounds_type lengths_;
  offset_type stride_;
};

#if __cplusplus < 201703L
template <class T, std::size_t Rank> constexpr std::size_t pointer_view<T, Rank>::rank;
#endif

} // namespace detail
} // namespace hcamp

namespace std {

/// Adjacent elements, in row-major order.
template <class T, size_t Rank> class array_view : public hcamp::detail::pointer_view<T, Rank> {
  using base = hcamp::detail::pointer_view<T, Rank>;
  template <bool Condition> using only_if = hcamp::detail::only_if<Condition>;
  template <class Viewable> using if_viewable = hcamp::detail::if_container_of<Viewable&, T>;

public:
  array_view() = default;
  array_view(T* data, const std::bounds<Rank>& lengths)
      : base(data, lengths, dense_stride(lengths)) {}

  /// Over anything with data() and size(). Throws length_error if that is too small.
  template <class Viewable, if_viewable<Viewable> = 0>
  array_view(Viewable&& source, const std::bounds<Rank>& lengths)
      : array_view(source.data(), lengths) {
    if (lengths.size() > static_cast<size_t>(source.size()))
      throw length_error("hcamp: the bounds of a std::array_view exceed the size of its source.");
  }

  /// All of a container, or of a view of any rank.
  template <class Viewable, size_t R = Rank, only_if<R == 1> = 0, if_viewable<Viewable> = 0>
  array_view(Viewable&& source) : array_view(source.data(), source.size()) {}

  template <size_t Length, size_t R = Rank, only_if<R == 1> = 0>
  array_view(T (&source)[Length]) noexcept : array_view(&source[0], Length) {}

  template <class U, only_if<hcamp::detail::can_view<T, U>::value> = 0>
  array_view(const array_view<U, Rank>& other) noexcept : base(other) {}

  T* data() const noexcept { return this->data_; }

  using base::operator[];

  /// The slice whose first index is `i`.
  template <size_t R = Rank, only_if<(R > 1)> = 0>
  array_view<T, R - 1> operator[](ptrdiff_t i) const {
    return {data() + i * this->stride()[0], base::without_first(this->bounds())};
  }

private:
  static offset<Rank> dense_stride(const std::bounds<Rank>& lengths) {
    offset<Rank> steps;
    steps[Rank - 1] = 1;
    for (size_t d = Rank - 1; d > 0; --d)
      steps[d - 1] = steps[d] * lengths[d];
    return steps;
  }
};

/// Elements that lie any fixed distance apart in each dimension.
template <class T, size_t Rank>
class strided_array_view : public hcamp::detail::pointer_view<T, Rank> {
  using base = hcamp::detail::pointer_view<T, Rank>;

public:
  strided_array_view() = default;
  strided_array_view(T* data, const std::bounds<Rank>& lengths, const offset<Rank>& steps)
      : base(data, lengths, steps) {}

  /// From either kind of view.
  template <class U, hcamp::detail::only_if<hcamp::detail::can_view<T, U>::value> = 0>
  strided_array_view(const hcamp::detail::pointer_view<U, Rank>& other) noexcept : base(other) {}

  using base::operator[];

  /// The slice whose first index is `i`.
  template <size_t R = Rank, hcamp::detail::only_if<(R > 1)> = 0>
  strided_array_view<T, R - 1> operator[](ptrdiff_t i) const {
    return {this->data_ + i * this->stride()[0], base::without_first(this->bounds()),
            base::without_first(this->stride())};
  }
};

} // namespace std
