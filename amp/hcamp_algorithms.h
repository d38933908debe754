/// \file
/// Algorithms over the arrays and views of either dialect, whose data stays on the accelerator;
/// sums across a tile; and random numbers for kernels.
///
/// Each algorithm may be given an accelerator_view first. Without one it runs where the data is.
/// Elements count in row-major order, and an output may overlap an input.
#pragma once
#pragma hcamp_ignore_user_macros

#include <hcamp/core/detail/algorithms/copy_if.h>
#include <hcamp/core/detail/algorithms/extremes.h>
#include <hcamp/core/detail/algorithms/operands.h>
#include <hcamp/core/detail/algorithms/philox.h>
#include <hcamp/core/detail/algorithms/reduce.h>
#include <hcamp/core/detail/algorithms/scan.h>
#include <hcamp/core/detail/algorithms/sort.h>
#include <hcamp/core/detail/algorithms/tile_sums.h>

#pragma GCC visibility push(hidden)
namespace hcamp {
namespace detail {
namespace algorithms {

template <bool IsInclusive, class Queue, class Input, class Output, class Operation>
void scan_data(const Queue& queue, Input& input, Output& output, const value_in<Output>* initial,
               const Operation& operation) {
  const site on = algorithms::site_for(queue, input, output);
  const input_for<Input> from = algorithms::input_of(input);
  const view_for<Output> to = algorithms::output_of(output);
  algorithms::check_extents(IsInclusive ? "inclusive_scan" : "exclusive_scan", "an input", from,
                            "an output", to);
  const auto source = algorithms::flattened(on, algorithms::apart_from(on, from, to));
  algorithms::discard_unread<Operation>(to, from);
  const auto sums = algorithms::flattened(on, to);
  algorithms::scan<IsInclusive>(on, source, sums, initial, operation);
  algorithms::write_back(on, sums, to);
}

} // namespace algorithms
} // namespace detail

// NOLINTNEXTLINE(bugprone-macro-parentheses): these are template parameters.
#define HCAMP_OPERANDS(Queue, Data)                                                                \
  detail::algorithms::if_queue<Queue> = 0, detail::algorithms::if_data<Data> = 0

template <class Queue, class Data, HCAMP_OPERANDS(Queue, Data)>
void fill(const Queue& queue, Data&& data, const detail::algorithms::value_in<Data>& value) {
  namespace own = detail::algorithms;
  const own::site on = own::site_for(queue, data);
  const own::view_for<Data> to = own::output_of(data);
  to.discard();
  own::store(on, own::constant<own::value_in<Data>>{value}, to);
}

/// Sets each element of the output to `function` of the input's.
template <class Queue, class Input, class Output, class Function, HCAMP_OPERANDS(Queue, Input)>
// NOLINTNEXTLINE(performance-unnecessary-value-param): by value, as in the standard library.
void transform(const Queue& queue, Input&& input, Output&& output, Function function) {
  namespace own = detail::algorithms;
  const own::site on = own::site_for(queue, input, output);
  const own::input_for<Input> from = own::input_of(input);
  const own::view_for<Output> to = own::output_of(output);
  own::check_extents("transform", "an input", from, "an output", to);
  const auto source = own::map<own::value_in<Output>>(function, own::apart_from(on, from, to));
  own::discard_unread<Function>(to, from);
  own::store(on, source, to);
}

template <class Queue, class Left, class Right, class Output, class Function,
          HCAMP_OPERANDS(Queue, Left)>
void transform(const Queue& queue, Left&& left, Right&& right, Output&& output, Function function) {
  namespace own = detail::algorithms;
  const own::site on = own::site_for(queue, left, right, output);
  const own::input_for<Left> first = own::input_of(left);
  const own::input_for<Right> second = own::input_of(right);
  const own::view_for<Output> to = own::output_of(output);
  own::check_extents("transform", "a first input", first, "a second", second);
  own::check_extents("transform", "inputs", first, "an output", to);
  const auto source = own::map<own::value_in<Output>>(function, own::apart_from(on, first, to),
                                                      own::apart_from(on, second, to));
  own::discard_unread<Function>(to, first, second);
  own::store(on, source, to);
}

/// Sums in the type of `initial`. The operation must be associative and commutative.
template <class Queue, class Data, class T = detail::algorithms::value_in<Data>,
          class Operation = plus, HCAMP_OPERANDS(Queue, Data)>
T reduce(const Queue& queue, Data&& data, T initial = T(), Operation operation = Operation()) {
  namespace own = detail::algorithms;
  static_assert(!std::is_floating_point<own::value_in<Data>>::value || !std::is_integral<T>::value,
                "reduce sums in the type of its initial value, which would cut off each element's "
                "fraction; write 0.0f or 0.0");
  const own::site on = own::site_for(queue, data);
  const auto terms = own::flattened(on, own::input_of(data));
  return own::reduce(on, terms, terms.size(), std::addressof(initial), operation);
}

/// Reduces `function` of each element.
template <class Queue, class Data, class T, class Operation, class Function,
          HCAMP_OPERANDS(Queue, Data)>
T transform_reduce(const Queue& queue, Data&& data, T initial, Operation operation,
                   Function function) {
  namespace own = detail::algorithms;
  const own::site on = own::site_for(queue, data);
  const auto input = own::flattened(on, own::input_of(data));
  return own::reduce(on, own::map<T>(function, input), input.size(), std::addressof(initial),
                     operation);
}

template <class Queue, class Left, class Right, class T, class Operation, class Function,
          HCAMP_OPERANDS(Queue, Left)>
T transform_reduce(const Queue& queue, Left&& left, Right&& right, T initial, Operation operation,
                   Function function) {
  namespace own = detail::algorithms;
  const own::site on = own::site_for(queue, left, right);
  const own::input_for<Left> first = own::input_of(left);
  const own::input_for<Right> second = own::input_of(right);
  own::check_extents("transform_reduce", "a first input", first, "a second", second);
  return own::reduce(on,
                     own::map<T>(function, own::flattened(on, first), own::flattened(on, second)),
                     static_cast<int>(first.count()), std::addressof(initial), operation);
}

template <class Queue, class Data, class Predicate, HCAMP_OPERANDS(Queue, Data)>
int count_if(const Queue& queue, Data&& data, Predicate predicate) {
  return hcamp::transform_reduce(queue, data, 0, plus(),
                                 detail::algorithms::one_if<Predicate>{predicate});
}

/// The first element that no other precedes. Throws if there are no elements.
template <class Queue, class Data, class Compare = ascending, HCAMP_OPERANDS(Queue, Data)>
located<detail::algorithms::value_in<Data>> min_element(const Queue& queue, Data&& data,
                                                        Compare compare = Compare()) {
  return detail::algorithms::first_by("min_element", queue, data, compare);
}

/// The first element that precedes no other. By default it is a NaN only if all elements are.
template <class Queue, class Data, class Compare = ascending, HCAMP_OPERANDS(Queue, Data)>
located<detail::algorithms::value_in<Data>> max_element(const Queue& queue, Data&& data,
                                                        Compare compare = Compare()) {
  namespace own = detail::algorithms;
  return own::first_by("max_element", queue, data, own::opposite_of(compare));
}

/// Sums in the output's type. The operation must be associative, but need not be commutative.
template <class Queue, class Input, class Output, class Operation = plus,
          HCAMP_OPERANDS(Queue, Input)>
void inclusive_scan(const Queue& queue, Input&& input, Output&& output,
                    Operation operation = Operation()) {
  detail::algorithms::scan_data<true>(queue, input, output, nullptr, operation);
}

template <class Queue, class Input, class Output, class Operation = plus,
          HCAMP_OPERANDS(Queue, Input)>
void exclusive_scan(const Queue& queue, Input&& input, Output&& output,
                    const detail::algorithms::value_in<Output>& initial = {},
                    Operation operation = Operation()) {
  detail::algorithms::scan_data<false>(queue, input, output, std::addressof(initial), operation);
}

/// Copies the elements that pass to the start of the output, in order, and gives their number.
/// Throws, once the output is full, if there are more.
template <class Queue, class Input, class Output, class Predicate, HCAMP_OPERANDS(Queue, Input)>
int copy_if(const Queue& queue, Input&& input, Output&& output, Predicate predicate) {
  namespace own = detail::algorithms;
  static_assert(std::is_same<own::value_in<Input>, own::value_in<Output>>::value,
                "the input and the output of copy_if must have elements of one type");
  const own::site on = own::site_for(queue, input, output);
  const own::view_for<Output> to = own::output_of(output);
  const auto kept = own::flattened(on, to);
  const int count = own::copy_if(
      on, own::apart_from(on, own::flattened(on, own::input_of(input)), kept), kept, predicate);
  own::write_back(on, kept, to);
  if (count > kept.size())
    detail::throw_invalid_argument("copy_if found %d elements to copy, but its output holds only "
                                   "%d. count_if tells how many it needs.",
                                   count, kept.size());
  return count;
}

/// Sets each bin to the number of elements for which `bin_of` gives its position. Elements that
/// have no bin are left out.
template <class Queue, class Data, class Bins, class Function = detail::algorithms::unchanged,
          HCAMP_OPERANDS(Queue, Data)>
void histogram(const Queue& queue, Data&& data, Bins&& bins, Function bin_of = Function()) {
  namespace own = detail::algorithms;
  static_assert(std::is_integral<own::value_in<Bins>>::value && sizeof(own::value_in<Bins>) >= 4,
                "the bins of a histogram must be integers of 32 or 64 bits");
  const own::site on = own::site_for(queue, data, bins);
  const own::view_for<Bins> to = own::output_of(bins);
  own::input_for<Data> from = own::input_of(data);
  if (own::overlap(from, to))
    from = own::copy_of(on, from);
  to.discard();
  const auto counts = own::flattened(on, to);
  own::histogram(on, from, counts, bin_of);
  own::write_back(on, counts, to);
}

/// Stable. Numbers in a standard order get a radix sort, and all else a merge sort.
template <class Queue, class Data, class Compare = ascending, HCAMP_OPERANDS(Queue, Data)>
void sort(const Queue& queue, Data&& data, Compare compare = Compare()) {
  namespace own = detail::algorithms;
  const own::site on = own::site_for(queue, data);
  const own::view_for<Data> keys = own::output_of(data);
  const auto sorted = own::flattened(on, keys);
  own::sort(on, sorted, own::no_payload(), compare);
  own::write_back(on, sorted, keys);
}

/// Sorts the keys, and moves each value with its key.
template <class Queue, class Keys, class Values, class Compare = ascending,
          HCAMP_OPERANDS(Queue, Keys)>
void sort_by_key(const Queue& queue, Keys&& keys, Values&& values, Compare compare = Compare()) {
  namespace own = detail::algorithms;
  const own::site on = own::site_for(queue, keys, values);
  const own::view_for<Keys> all_keys = own::output_of(keys);
  const own::view_for<Values> all_values = own::output_of(values);
  own::check_extents("sort_by_key", "keys", all_keys, "values", all_values);
  const auto sorted = own::flattened(on, all_keys);
  const auto moved = own::flattened(on, all_values);
  if (own::overlap(sorted, moved))
    detail::throw_invalid_argument(
        "the keys and the values of sort_by_key overlap. Give it a copy of one of them.");
  own::sort(on, sorted, own::payload<own::value_in<Values>>(on, moved), compare);
  own::write_back(on, sorted, all_keys);
  own::write_back(on, moved, all_values);
}

#undef HCAMP_OPERANDS

#define HCAMP_WHERE_THE_DATA_IS(name)                                                              \
  template <class Data, class... Rest, detail::algorithms::if_data<Data> = 0>                      \
  auto name(Data&& data, Rest&&... rest)                                                           \
      -> decltype(hcamp::name(detail::algorithms::anywhere(), data, rest...)) {                    \
    return hcamp::name(detail::algorithms::anywhere(), data, rest...);                             \
  }

HCAMP_WHERE_THE_DATA_IS(copy_if)
HCAMP_WHERE_THE_DATA_IS(count_if)
HCAMP_WHERE_THE_DATA_IS(exclusive_scan)
HCAMP_WHERE_THE_DATA_IS(fill)
HCAMP_WHERE_THE_DATA_IS(histogram)
HCAMP_WHERE_THE_DATA_IS(inclusive_scan)
HCAMP_WHERE_THE_DATA_IS(max_element)
HCAMP_WHERE_THE_DATA_IS(min_element)
HCAMP_WHERE_THE_DATA_IS(reduce)
HCAMP_WHERE_THE_DATA_IS(sort)
HCAMP_WHERE_THE_DATA_IS(sort_by_key)
HCAMP_WHERE_THE_DATA_IS(transform)
HCAMP_WHERE_THE_DATA_IS(transform_reduce)

#undef HCAMP_WHERE_THE_DATA_IS

} // namespace hcamp
#pragma GCC visibility pop
