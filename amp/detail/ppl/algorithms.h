/// \file
/// PPL's parallel loops and algorithms.
#pragma once

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_for_each.h>
#include <oneapi/tbb/parallel_invoke.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/parallel_sort.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>

namespace hcamp {
namespace detail {

/// oneTBB divides the work by itself, so all partitioners mean the same.
struct partitioner {};

template <class Iterator> using value_at = typename std::iterator_traits<Iterator>::value_type;

} // namespace detail
} // namespace hcamp

namespace Concurrency {

struct auto_partitioner : hcamp::detail::partitioner {};
struct static_partitioner : hcamp::detail::partitioner {};
struct affinity_partitioner : hcamp::detail::partitioner {};
struct simple_partitioner : hcamp::detail::partitioner {
  explicit simple_partitioner(std::size_t /*chunk_size*/) {}
};

/// Throws std::invalid_argument unless `step` is positive.
template <class Index, class Body>
void parallel_for(Index first, Index last, Index step, const Body& body,
                  hcamp::detail::partitioner = {}) {
  tbb::parallel_for(first, last, step, body);
}

template <class Index, class Body>
void parallel_for(Index first, Index last, const Body& body, hcamp::detail::partitioner = {}) {
  tbb::parallel_for(first, last, body);
}

/// The loop over iterators on the host. It overloads C++ AMP's launch.
template <class Iterator, class Body, class = hcamp::detail::value_at<Iterator>>
void parallel_for_each(Iterator first, Iterator last, const Body& body,
                       hcamp::detail::partitioner = {}) {
  tbb::parallel_for_each(first, last, body);
}

template <class... Bodies> void parallel_invoke(const Bodies&... bodies) {
  tbb::parallel_invoke(bodies...);
}

/// `reduce_range(first, last, start)` folds a stretch, and `combine` joins two results in order.
template <class Iterator, class T, class ReduceRange, class Combine>
T parallel_reduce(Iterator first, Iterator last, const T& identity, const ReduceRange& reduce_range,
                  const Combine& combine) {
  using stretch = tbb::blocked_range<std::ptrdiff_t>;
  const auto fold = [&](const stretch& part, const T& start) -> T {
    return combine(start, reduce_range(std::next(first, part.begin()), std::next(first, part.end()),
                                       identity));
  };
  // More stretches than this cost more in joins than they gain in balance.
  const std::ptrdiff_t stretches = 4 * tbb::this_task_arena::max_concurrency();
  const std::ptrdiff_t count = std::distance(first, last);
  return tbb::parallel_reduce(stretch(0, count, static_cast<std::size_t>(count / stretches + 1)),
                              identity, fold, combine);
}

template <class Iterator, class Combine = std::plus<hcamp::detail::value_at<Iterator>>>
hcamp::detail::value_at<Iterator> parallel_reduce(Iterator first, Iterator last,
                                                  const hcamp::detail::value_at<Iterator>& identity,
                                                  Combine combine = Combine()) {
  const auto accumulate = [&](Iterator from, Iterator to,
                              const hcamp::detail::value_at<Iterator>& start) {
    return std::accumulate(from, to, start, combine);
  };
  return Concurrency::parallel_reduce(first, last, identity, accumulate, combine);
}

template <class Input, class Output, class Operation>
Output parallel_transform(Input first, Input last, Output out, const Operation& operation) {
  const std::ptrdiff_t count = last - first;
  tbb::parallel_for(std::ptrdiff_t(), count,
                    [&](std::ptrdiff_t i) { out[i] = operation(first[i]); });
  return out + count;
}

template <class Input, class Second, class Output, class Operation>
Output parallel_transform(Input first, Input last, Second second, Output out,
                          const Operation& operation) {
  const std::ptrdiff_t count = last - first;
  tbb::parallel_for(std::ptrdiff_t(), count,
                    [&](std::ptrdiff_t i) { out[i] = operation(first[i], second[i]); });
  return out + count;
}

template <class Iterator, class Compare = std::less<hcamp::detail::value_at<Iterator>>>
void parallel_sort(Iterator first, Iterator last, const Compare& compare = Compare()) {
  tbb::parallel_sort(first, last, compare);
}

template <class Iterator, class Compare = std::less<hcamp::detail::value_at<Iterator>>>
void parallel_buffered_sort(Iterator first, Iterator last, const Compare& compare = Compare()) {
  tbb::parallel_sort(first, last, compare);
}

/// Sorts by the elements' own order, or by the integers that `key` gives for them.
template <class Iterator> void parallel_radixsort(Iterator first, Iterator last) {
  tbb::parallel_sort(first, last);
}

template <class Iterator, class Key>
void parallel_radixsort(Iterator first, Iterator last, const Key& key) {
  using value = hcamp::detail::value_at<Iterator>;
  tbb::parallel_sort(first, last, [&](const value& a, const value& b) { return key(a) < key(b); });
}

} // namespace Concurrency
