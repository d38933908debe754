/// \file
/// for_each, transform and sort, of the Parallelism TS (N4507).
#pragma once

#include <hcamp/core/detail/algorithms/sort.h>
#include <hcamp/stl/exception_list.h>
#include <hcamp/stl/ranges.h>
#include <hcamp/stl/sequential.h>

namespace hcamp {
namespace detail {
namespace stl {

// Each of these runs the algorithm as kernels and gives true, or leaves it to its caller.

template <class... Arguments> bool try_for_each(std::false_type, const Arguments&...) {
  return false;
}
template <class... Arguments> bool try_transform(std::false_type, const Arguments&...) {
  return false;
}
template <class... Arguments> bool try_sort(std::false_type, const Arguments&...) { return false; }

template <class Elements, class Function> struct for_each_kernel {
  HCAMP_AMP void operator()(const components<1>& at) const {
    auto&& element = elements[at];
    Function own = function;
    own(element);
  }

  Elements elements;
  Function function;
};

template <class Iterator, class Function>
bool try_for_each(std::true_type, ts::execution_policy policy, Iterator first, Iterator last,
                  const Function& function) {
  if (!uses_kernels(policy, last - first))
    return false;
  const int count = static_cast<int>(last - first);
  const auto elements = stl::view_of(first, count);
  stl::run<carried_by<Iterator>>([&](const algorithms::site& on) {
    on.launch(components<1>{{count}},
              for_each_kernel<decayed<decltype(elements)>, Function>{elements, function});
  });
  stl::synchronize(elements);
  return true;
}

template <class Input, class Output, class Function>
bool try_transform(std::true_type, ts::execution_policy policy, Input first, Input last,
                   Output& result, const Function& function) {
  if (!uses_kernels(policy, last - first))
    return false;
  output_range<Output> output(result, last - first);
  const auto source = stl::map<result_of<Function, Input>>(function, output.beside(first));
  stl::run<value_of<Input>, value_of<Output>>(
      [&](const algorithms::site& on) { algorithms::store(on, source, output.for_writing()); });
  result = output.finish();
  return true;
}

template <class Left, class Right, class Output, class Function>
bool try_transform(std::true_type, ts::execution_policy policy, Left first, Left last, Right others,
                   Output& result, const Function& function) {
  if (!uses_kernels(policy, last - first))
    return false;
  output_range<Output> output(result, last - first);
  const auto source = algorithms::map<result_of<Function, Left, Right>>(
      function, output.beside(first), output.beside(others));
  stl::run<value_of<Left>, value_of<Right>, value_of<Output>>(
      [&](const algorithms::site& on) { algorithms::store(on, source, output.for_writing()); });
  result = output.finish();
  return true;
}

template <class Iterator, class Compare>
bool try_sort(std::true_type, ts::execution_policy policy, Iterator first, Iterator last,
              const Compare& compare) {
  if (!uses_kernels(policy, last - first, 2048))
    return false;
  const auto keys = stl::view_of(first, static_cast<int>(last - first));
  stl::run<value_of<Iterator>>([&](const algorithms::site& on) {
    algorithms::sort(on, keys, algorithms::no_payload(), stl::for_kernels(compare));
  });
  stl::synchronize(keys);
  return true;
}

template <class Policy, class Function, class... Iterators>
using may_apply = may_use_kernels<Policy, is_kernel_function<Function, value_of<Iterators>...>,
                                  is_kernel_range<Iterators>...>;

template <class Policy, class Iterator, class Function>
Iterator for_each_n(std::random_access_iterator_tag, const Policy& policy, Iterator first,
                    std::ptrdiff_t count, Function& function) {
  const Iterator last = first + std::max<std::ptrdiff_t>(count, 0);
  if (!stl::try_for_each(may_apply<Policy, Function, Iterator>(), policy, first, last, function))
    std::for_each(first, last, std::move(function));
  return last;
}

template <class Policy, class Iterator, class Function>
Iterator for_each_n(std::input_iterator_tag, const Policy&, Iterator first, std::ptrdiff_t count,
                    Function& function) {
  for (; count > 0; --count, static_cast<void>(++first))
    function(*first);
  return first;
}

} // namespace stl
} // namespace detail
} // namespace hcamp

namespace std {
namespace experimental {
namespace parallel {
inline namespace v1 {

template <class Policy, class Iterator, class Function, hcamp::detail::stl::if_policy<Policy> = 0>
void for_each(Policy&& policy, Iterator first, Iterator last, Function function) {
  namespace stl = hcamp::detail::stl;
  if (!stl::try_for_each(stl::may_apply<Policy, Function, Iterator>(), policy, first, last,
                         function))
    std::for_each(first, last, std::move(function));
}

template <class Policy, class Iterator, class Size, class Function,
          hcamp::detail::stl::if_policy<Policy> = 0>
Iterator for_each_n(Policy&& policy, Iterator first, Size count, Function function) {
  return hcamp::detail::stl::for_each_n(typename iterator_traits<Iterator>::iterator_category(),
                                        policy, first, static_cast<ptrdiff_t>(count), function);
}

/// With no policy. As a variadic template, it loses to C++17's where both are visible.
template <class Iterator, class... Rest, hcamp::detail::if_iterator<Iterator> = 0>
Iterator for_each_n(Iterator first, Rest... rest) {
  return parallel::for_each_n(seq, first, std::move(rest)...);
}

template <class Policy, class Input, class Output, class Function,
          hcamp::detail::stl::if_policy<Policy> = 0>
Output transform(Policy&& policy, Input first, Input last, Output result, Function function) {
  namespace stl = hcamp::detail::stl;
  return stl::try_transform(stl::may_apply<Policy, Function, Input, Output>(), policy, first, last,
                            result, function)
             ? result
             : std::transform(first, last, result, std::move(function));
}

template <class Policy, class Left, class Right, class Output, class Function,
          hcamp::detail::stl::if_policy<Policy> = 0>
Output transform(Policy&& policy, Left first, Left last, Right others, Output result,
                 Function function) {
  namespace stl = hcamp::detail::stl;
  return stl::try_transform(stl::may_apply<Policy, Function, Left, Right, Output>(), policy, first,
                            last, others, result, function)
             ? result
             : std::transform(first, last, others, result, std::move(function));
}

template <class Policy, class Iterator, class Compare = hcamp::detail::stl::less,
          hcamp::detail::stl::if_policy<Policy> = 0>
void sort(Policy&& policy, Iterator first, Iterator last, Compare compare = Compare()) {
  namespace stl = hcamp::detail::stl;
  if (!stl::try_sort(stl::may_apply<Policy, Compare, Iterator>(), policy, first, last, compare))
    std::sort(first, last, compare);
}

template <class Policy, class Iterator, class Compare = hcamp::detail::stl::less,
          hcamp::detail::stl::if_policy<Policy> = 0>
void stable_sort(Policy&& policy, Iterator first, Iterator last, Compare compare = Compare()) {
  namespace stl = hcamp::detail::stl;
  if (!stl::try_sort(stl::may_apply<Policy, Compare, Iterator>(), policy, first, last, compare))
    std::stable_sort(first, last, compare);
}

} // namespace v1
} // namespace parallel
} // namespace experimental
} // namespace std
