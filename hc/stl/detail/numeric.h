/// \file
/// The reductions and scans of the Parallelism TS (N4507).
#pragma once

#include <hcamp/core/detail/algorithms/reduce.h>
#include <hcamp/core/detail/algorithms/scan.h>
#include <hcamp/stl/exception_list.h>
#include <hcamp/stl/ranges.h>
#include <hcamp/stl/sequential.h>

namespace hcamp {
namespace detail {
namespace stl {

/// Each term is converted to the type of the sum.
template <class Policy, class Input, class Function, class T, class Operation, class... Outputs>
using may_sum = may_use_kernels<Policy, are_kernel_ranges<Input, Outputs...>, suits_kernels<T>,
                                suits_kernels<result_of<Function, Input>>,
                                is_kernel_conversion<result_of<Function, Input>, T>,
                                all<std::is_same<Function, unchanged>::value ||
                                    is_kernel_function<Function, value_of<Input>>::value>,
                                is_kernel_function<Operation, T>>;

// Of each pair, the first runs on the calling thread.

template <class Input, class Function, class T, class Operation>
T reduce(std::false_type, ts::execution_policy, Input first, Input last, Function& function,
         T total, Operation& operation) {
  for (; first != last; ++first)
    total = operation(total, function(*first));
  return total;
}

template <class Input, class Function, class T, class Operation>
T reduce(std::true_type, ts::execution_policy policy, Input first, Input last, Function& function,
         T total, Operation& operation) {
  if (!uses_kernels(policy, last - first))
    return stl::reduce(std::false_type(), policy, first, last, function, total, operation);
  const int count = static_cast<int>(last - first);
  const auto terms = stl::map<T>(function, stl::input_of(first, count));
  stl::run<value_of<Input>, T>([&](const algorithms::site& on) {
    total =
        algorithms::reduce(on, terms, count, std::addressof(total), stl::for_kernels(operation));
  });
  return total;
}

template <class Left, class Right, class T>
T dot(std::false_type, ts::execution_policy, Left first, Left last, Right others, T total) {
  return std::inner_product(first, last, others, total);
}

template <class Left, class Right, class T>
T dot(std::true_type, ts::execution_policy policy, Left first, Left last, Right others, T total) {
  if (!uses_kernels(policy, last - first))
    return std::inner_product(first, last, others, total);
  const int count = static_cast<int>(last - first);
  const auto terms =
      algorithms::map<T>(times(), stl::input_of(first, count), stl::input_of(others, count));
  stl::run<T>([&](const algorithms::site& on) {
    total = algorithms::reduce(on, terms, count, &total, hcamp::plus());
  });
  return total;
}

template <bool IsInclusive, class Input, class Output, class Function, class T, class Operation>
Output scan(std::false_type, ts::execution_policy, Input first, Input last, Output result,
            Function& function, T sum, Operation& operation) {
  for (; first != last; ++first, static_cast<void>(++result)) {
    T next = operation(sum, function(*first));
    *result = IsInclusive ? next : sum;
    sum = std::move(next);
  }
  return result;
}

template <bool IsInclusive, class Input, class Output, class Function, class T, class Operation>
Output scan(std::true_type, ts::execution_policy policy, Input first, Input last, Output result,
            Function& function, T sum, Operation& operation) {
  if (!uses_kernels(policy, last - first, 1 << 16))
    return stl::scan<IsInclusive>(std::false_type(), policy, first, last, result, function, sum,
                                  operation);
  output_range<Output> output(result, last - first);
  const auto terms = stl::map<T>(function, output.beside(first));
  stl::run<value_of<Input>, value_of<Output>, T>([&](const algorithms::site& on) {
    algorithms::scan<IsInclusive>(on, terms, output.for_writing(), std::addressof(sum),
                                  stl::for_kernels(operation));
  });
  return output.finish();
}

} // namespace stl
} // namespace detail
} // namespace hcamp

namespace std {
namespace experimental {
namespace parallel {
inline namespace v1 {

/// The terms may be combined in any order.
template <class Policy, class Input, class Function, class T, class Operation,
          hcamp::detail::stl::if_policy<Policy> = 0>
T transform_reduce(Policy&& policy, Input first, Input last, Function function, T initial,
                   Operation operation) {
  namespace stl = hcamp::detail::stl;
  return stl::reduce(stl::may_sum<Policy, Input, Function, T, Operation>(), policy, first, last,
                     function, std::move(initial), operation);
}

template <class Policy, class Input, class T = hcamp::detail::stl::value_of<Input>,
          class Operation = hcamp::detail::stl::plus, hcamp::detail::stl::if_policy<Policy> = 0>
T reduce(Policy&& policy, Input first, Input last, T initial = T(),
         Operation operation = Operation()) {
  return parallel::transform_reduce(policy, first, last, hcamp::detail::stl::unchanged(),
                                    std::move(initial), operation);
}

template <class Policy, class Left, class Right, class T, hcamp::detail::stl::if_policy<Policy> = 0>
T inner_product(Policy&& policy, Left first, Left last, Right others, T initial) {
  namespace stl = hcamp::detail::stl;
  using may_launch = stl::may_use_kernels<
      Policy, stl::are_kernel_ranges<Left, Right>, stl::is_number<T>,
      stl::is_number<stl::value_of<Left>>, stl::is_number<stl::value_of<Right>>,
      stl::is_kernel_function<stl::plus, T, stl::value_of<Left>, stl::value_of<Right>>>;
  return stl::dot(may_launch(), policy, first, last, others, std::move(initial));
}

/// Sequential, because `operation` need not be associative.
template <class Policy, class Left, class Right, class T, class Operation, class Function,
          hcamp::detail::stl::if_policy<Policy> = 0>
T inner_product(Policy&&, Left first, Left last, Right others, T initial, Operation operation,
                Function function) {
  return std::inner_product(first, last, others, std::move(initial), operation, function);
}

/// A scan's operation must be associative, but need not be commutative.
template <class Policy, class Input, class Output, class Function, class T, class Operation,
          hcamp::detail::stl::if_policy<Policy> = 0>
Output transform_exclusive_scan(Policy&& policy, Input first, Input last, Output result,
                                Function function, T initial, Operation operation) {
  namespace stl = hcamp::detail::stl;
  return stl::scan<false>(stl::may_sum<Policy, Input, Function, T, Operation, Output>(), policy,
                          first, last, result, function, std::move(initial), operation);
}

template <class Policy, class Input, class Output, class Function, class Operation, class T,
          hcamp::detail::stl::if_policy<Policy> = 0>
Output transform_inclusive_scan(Policy&& policy, Input first, Input last, Output result,
                                Function function, Operation operation, T initial) {
  namespace stl = hcamp::detail::stl;
  return stl::scan<true>(stl::may_sum<Policy, Input, Function, T, Operation, Output>(), policy,
                         first, last, result, function, std::move(initial), operation);
}

template <class Policy, class Input, class Output, class Function, class Operation,
          hcamp::detail::stl::if_policy<Policy> = 0>
Output transform_inclusive_scan(Policy&& policy, Input first, Input last, Output result,
                                Function function, Operation operation) {
  if (first == last)
    return result;
  hcamp::detail::stl::result_of<Function, Input> initial = function(*first);
  *result = initial;
  return parallel::transform_inclusive_scan(policy, ++first, last, ++result, function, operation,
                                            std::move(initial));
}

template <class Policy, class Input, class Output, class T,
          class Operation = hcamp::detail::stl::plus, hcamp::detail::stl::if_policy<Policy> = 0>
Output exclusive_scan(Policy&& policy, Input first, Input last, Output result, T initial,
                      Operation operation = Operation()) {
  return parallel::transform_exclusive_scan(
      policy, first, last, result, hcamp::detail::stl::unchanged(), std::move(initial), operation);
}

template <class Policy, class Input, class Output, class Operation = hcamp::detail::stl::plus,
          class... Initial, hcamp::detail::stl::if_policy<Policy> = 0>
Output inclusive_scan(Policy&& policy, Input first, Input last, Output result,
                      Operation operation = Operation(), Initial... initial) {
  return parallel::transform_inclusive_scan(policy, first, last, result,
                                            hcamp::detail::stl::unchanged(), operation,
                                            std::move(initial)...);
}

// As variadic templates, these lose to C++17's where both are visible.
#define HCAMP_WITHOUT_POLICY(name)                                                                 \
  template <class Input, class... Rest, hcamp::detail::if_iterator<Input> = 0>                     \
  auto name(Input first, Rest... rest) -> decltype(parallel::name(seq, first, rest...)) {          \
    return parallel::name(seq, first, rest...);                                                    \
  }

HCAMP_WITHOUT_POLICY(exclusive_scan)
HCAMP_WITHOUT_POLICY(inclusive_scan)
HCAMP_WITHOUT_POLICY(reduce)
HCAMP_WITHOUT_POLICY(transform_exclusive_scan)
HCAMP_WITHOUT_POLICY(transform_inclusive_scan)
HCAMP_WITHOUT_POLICY(transform_reduce)

#undef HCAMP_WITHOUT_POLICY

} // namespace v1
} // namespace parallel
} // namespace experimental
} // namespace std
