/// \file
/// Decides whether a parallel algorithm runs as kernels, and on which accelerator.
#pragma once

#include <hc.hpp>
#include <hcamp/core/detail/algorithms/site.h>
#include <hcamp/stl/execution_policy.h>
#include <hcamp/stl/operations.h>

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

#ifdef __HCC_AMP__
constexpr bool is_amp = true;
#else
constexpr bool is_amp = false;
#endif

/// An element or a sum that a kernel can hold.
template <class T>
using suits_kernels = all<is_number<T>::value ||
                          (is_plain_class<T>::value && sizeof(T) <= algorithms::largest_value &&
                           (!is_amp || std::is_trivially_copyable<T>::value))>;

/// The compiler makes this final if the function's call operator is marked for kernels.
template <class Function> struct __attribute__((annotate("hcamp.marks_of"))) marks_of {};

/// Whether a kernel can call the function with such values. In C++ AMP it needs a mark.
template <class Function, class... Values>
using is_kernel_function =
    all<is_plain_class<Function>::value,
        !is_amp || __is_final(marks_of<Function>) ||
            all<is_standard<Function>::value, std::is_arithmetic<Values>::value...>::value>;

/// C++ AMP's kernels could not call a constructor that has no mark.
template <class From, class To>
using is_kernel_conversion = all<std::is_convertible<From, To>::value,
                                 !is_amp || std::is_trivially_constructible<To, From>::value>;

/// Output iterators may have no value type.
template <class Iterator, bool = std::is_object<value_of<Iterator>>::value>
struct is_kernel_range : std::false_type {};

template <class Iterator>
struct is_kernel_range<Iterator, true> : all<suits_kernels<value_of<Iterator>>::value,
                                             is_contiguous<Iterator, value_of<Iterator>>::value> {};

template <std::size_t Rank>
struct is_kernel_range<std::bounds_iterator<Rank>, true> : all<!is_amp> {};

template <class... Iterators> using are_kernel_ranges = all<is_kernel_range<Iterators>::value...>;

/// True or false as a type, so that no kernel is compiled for a call that cannot use one.
template <class Policy, class... Conditions>
using may_use_kernels = std::integral_constant<
    bool, all<!std::is_same<decayed<Policy>, ts::sequential_execution_policy>::value,
              Conditions::value...>::value>;

/// Whether to launch kernels over `count` elements. Below `least` one thread would be faster.
inline bool uses_kernels(const ts::execution_policy& policy, std::ptrdiff_t count, int least = 1) {
  return policy.get<ts::sequential_execution_policy>() == nullptr && count >= least &&
         count <= algorithms::most_elements;
}

/// Calls `work` with the default accelerator, or with "simd" if it may need host memory. A class
/// among `Values` may hold pointers.
template <class... Values, class Work> void run(const Work& work) {
  const auto run_on = [&](const hc::accelerator& device) {
    const algorithms::site on(internals::queue(device.get_default_view()));
    work(on);
    on.wait();
  };
  const hc::accelerator on_host(L"simd");
  if (all<is_number<Values>::value...>::value && hc::accelerator() != on_host) {
    try {
      return run_on(hc::accelerator());
    } catch (const unsupported_feature&) { // NOLINT(bugprone-empty-catch): "simd" has the code.
    } catch (const runtime_exception& failure) {
      // Other codes mean that the launch was refused, as for a function that captures host memory.
      if (failure.get_error_code() == code_failed)
        throw;
    }
  }
  run_on(on_host);
}

} // namespace stl
} // namespace detail
} // namespace hcamp
