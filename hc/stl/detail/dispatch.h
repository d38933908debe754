/// \file
/// Decides whether a parallel algorithm runs as kernels, and on which accelerator.
#pragma once

#include <hc.hpp>
#include <hcamp/stl/execution_policy.h>

#include <climits>

// <coordinate> would claim the common names `bounds` and `offset`.
namespace std {
template <size_t Rank> class bounds_iterator;
}

namespace hcamp {
namespace detail {
namespace stl {

namespace ts = std::experimental::parallel;

template <class T> using decayed = typename std::decay<T>::type;
template <class Iterator> using value_of = typename std::iterator_traits<Iterator>::value_type;
template <class Policy> using if_policy = only_if<ts::is_execution_policy<decayed<Policy>>::value>;

template <bool... Conditions>
using all = std::is_same<conditions<true, Conditions...>, conditions<Conditions..., true>>;

/// A number cannot lead to host memory, so it can go to any accelerator.
template <class T>
using is_number =
    all<std::is_arithmetic<T>::value || std::is_enum<T>::value, sizeof(T) <= sizeof(double)>;

template <class T>
using is_plain_class = all<std::is_class<T>::value, std::is_trivially_copy_constructible<T>::value,
                           std::is_trivially_destructible<T>::value>;

/// An element, a sum or a function object that a kernel can hold.
template <class T> using suits_kernels = all<is_number<T>::value || is_plain_class<T>::value>;

/// Output iterators may have no value type.
template <class Iterator, bool = std::is_object<value_of<Iterator>>::value>
struct is_kernel_range : std::false_type {};

template <class Iterator>
struct is_kernel_range<Iterator, true> : all<suits_kernels<value_of<Iterator>>::value,
                                             is_contiguous<Iterator, value_of<Iterator>>::value> {};

template <std::size_t Rank>
struct is_kernel_range<std::bounds_iterator<Rank>, true> : std::true_type {};

template <class... Iterators> using are_kernel_ranges = all<is_kernel_range<Iterators>::value...>;
template <class... Values> using all_suit_kernels = all<suits_kernels<Values>::value...>;

#ifdef __HCC_AMP__
/// C++ AMP's kernels could not call the standard library's function objects.
constexpr bool dialect_has_kernels = false;
#else
constexpr bool dialect_has_kernels = true;
#endif

/// True or false as a type, so that no kernel is compiled for a call that cannot use one.
template <class Policy, class... Conditions>
using may_use_kernels = std::integral_constant<
    bool, dialect_has_kernels &&
              !std::is_same<decayed<Policy>, ts::sequential_execution_policy>::value &&
              all<Conditions::value...>::value>;

/// Whether to launch kernels over `count` elements. An hc::array_view has an int for its length.
inline bool uses_kernels(const ts::execution_policy& policy, std::ptrdiff_t count) {
  return policy.get<ts::sequential_execution_policy>() == nullptr && count > 0 && count <= INT_MAX;
}

/// Launches one algorithm's kernels on the default accelerator, or on "simd" if they may need host
/// memory.
class launcher {
public:
  /// A class among `Values` may hold pointers.
  template <class... Values> static launcher for_values() {
    return launcher(all<is_number<Values>::value...>::value ? hc::accelerator() : on_host());
  }

  template <int N, class Kernel>
  void operator()(const hc::extent<N>& domain, const Kernel& kernel) {
    try {
      hc::parallel_for_each(device_.get_default_view(), domain, kernel);
    } catch (const accelerator_view_removed&) {
      throw;
    } catch (const runtime_exception&) {
      // The launch was refused, as it is when the caller's function has captured host memory.
      if (device_ == on_host())
        throw;
      device_ = on_host();
      hc::parallel_for_each(device_.get_default_view(), domain, kernel);
    }
  }

  void wait() const { device_.get_default_view().wait(); }

private:
  explicit launcher(const hc::accelerator& device) : device_(device) {}
  static hc::accelerator on_host() { return hc::accelerator(L"simd"); }

  hc::accelerator device_;
};

} // namespace stl
} // namespace detail
} // namespace hcamp
