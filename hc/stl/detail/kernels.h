/// \file
/// The kernels of the parallel algorithms. A `Source` is an input, mapped or zipped.
#pragma once

#include <hcamp/stl/ranges.h>

namespace hcamp {
namespace detail {
namespace stl {

/// Enough to fill an accelerator, and few enough for the host to combine their results quickly.
constexpr int most_threads = 16384;
constexpr int least_elements_for_a_thread = 16;

inline int threads_for(int count) {
  return std::min(count / least_elements_for_a_thread, int{most_threads});
}

template <class Elements, class Function>
void visit_in_kernel(launcher& launch, const Elements& elements, int count,
                     const Function& function) {
  launch(hc::extent<1>(count), [=](hc::index<1> i) HCAMP_AMP {
    auto&& element = elements[i[0]];
    Function own = function;
    own(element);
  });
}

template <class Source, class T>
void store_in_kernel(launcher& launch, const Source& source, const hc::array_view<T>& output) {
  output.discard_data();
  launch(output.get_extent(), [=](hc::index<1> i) HCAMP_AMP { output[i] = source[i[0]]; });
  output.synchronize();
}

/// Each row of threads sums one block, reading adjacent elements. The host adds up what is left.
template <class Source, class T, class Operation>
T reduce_in_kernel(launcher& launch, const Source& source, int count, T total,
                   Operation operation) {
  constexpr int row = 64;
  const int rows = threads_for(count) / row;
  const int steps = rows > 0 ? count / (rows * row) : 0;
  if (rows > 0) {
    const hc::array_view<T> sums(rows * row);
    launch(hc::extent<2>(rows, row), [=](hc::index<2> at) HCAMP_AMP {
      const int first = at[0] * row * steps + at[1];
      Operation own = operation;
      T sum = source[first];
      for (int step = 1; step < steps; ++step) {
        auto value = source[first + step * row];
        sum = own(sum, value);
      }
      sums[at[0] * row + at[1]] = sum;
    });
    for (int i = 0; i < rows * row; ++i)
      total = operation(total, sums[i]);
  }
  for (int i = rows * row * steps; i < count; ++i) {
    auto value = source[i];
    total = operation(total, value);
  }
  return total;
}

/// Reads each element before it writes that place, so the output may be the input.
template <bool IsInclusive, class Source, class Output, class T, class Operation>
void scan_run(const Source& source, const Output& output, int begin, int end, T sum,
              Operation operation) {
  for (int i = begin; i < end; ++i) {
    auto value = source[i];
    const T next = operation(sum, value);
    output[i] = IsInclusive ? next : sum;
    sum = next;
  }
}

/// Each thread sums one run, the host finds what precedes each run, and the threads scan them. The
/// operands keep their order. The output is not discarded, since it may hold the host's last input.
template <bool IsInclusive, class Source, class Element, class T, class Operation>
void scan_in_kernels(launcher& launch, const Source& source, const hc::array_view<Element>& output,
                     T total, Operation operation) {
  const int count = output.get_extent()[0];
  const int runs = threads_for(count);
  const int length = runs > 0 ? count / runs : 0;
  if (runs > 0) {
    const hc::array_view<T> sums(runs);
    launch(sums.get_extent(), [=](hc::index<1> run) HCAMP_AMP {
      Operation own = operation;
      T sum = source[run[0] * length];
      for (int i = 1; i < length; ++i) {
        auto value = source[run[0] * length + i];
        sum = own(sum, value);
      }
      sums[run] = sum;
    });
    for (int run = 0; run < runs; ++run) {
      const T next = operation(total, sums[run]);
      sums[run] = total;
      total = next;
    }
    launch(sums.get_extent(), [=](hc::index<1> run) HCAMP_AMP {
      stl::scan_run<IsInclusive>(source, output, run[0] * length, (run[0] + 1) * length, sums[run],
                                 operation);
    });
  }
  stl::scan_run<IsInclusive>(source, output, runs * length, count, total, operation);
  output.synchronize();
}

/// Writes `piece` elements, from place `begin`, of the stable merges of pairs of sorted runs.
template <class T, class Compare>
void merge_piece(const hc::array_view<const T>& from, const hc::array_view<T>& to, unsigned run,
                 unsigned begin, unsigned piece, Compare compare) {
  const unsigned count = static_cast<unsigned>(from.get_extent()[0]);
  const unsigned first = begin & ~(2 * run - 1);
  const unsigned middle = std::min(first + run, count);
  const unsigned last = std::min(middle + run, count);
  const auto precedes = [&](unsigned a, unsigned b) {
    T left = from[static_cast<int>(a)];
    T right = from[static_cast<int>(b)];
    return static_cast<bool>(compare(left, right));
  };

  // Finds how far into the left run the elements before `begin` reach.
  unsigned left = begin - std::min(begin - first, last - middle);
  for (unsigned limit = std::min(begin, middle); left < limit;) {
    const unsigned guess = left + (limit - left) / 2;
    if (precedes(middle + (begin - guess) - 1, guess))
      limit = guess;
    else
      left = guess + 1;
  }

  unsigned right = middle + (begin - left);
  for (unsigned place = begin; place < std::min(begin + piece, last); ++place) {
    const bool takes_right = left == middle || (right < last && precedes(right, left));
    to[static_cast<int>(place)] = from[static_cast<int>(takes_right ? right++ : left++)];
  }
}

/// A merge sort, so it is stable.
template <class T, class Compare>
void sort_in_kernels(launcher& launch, const hc::array_view<T>& elements, const Compare& compare) {
  const unsigned count = static_cast<unsigned>(elements.get_extent()[0]);
  hc::array_view<T> sorted = elements;
  hc::array_view<T> spare(elements.get_extent());
  bool is_in_place = true;
  for (unsigned run = 1; run < count; run *= 2) {
    const unsigned piece = std::min(2 * run, 32U);
    const hc::array_view<const T> from = sorted;
    launch(hc::extent<1>((count - 1) / piece + 1), [=](hc::index<1> i) HCAMP_AMP {
      stl::merge_piece(from, spare, run, static_cast<unsigned>(i[0]) * piece, piece, compare);
    });
    std::swap(sorted, spare);
    is_in_place = !is_in_place;
  }
  if (!is_in_place)
    sorted.copy_to(elements);
  elements.synchronize();
}

} // namespace stl
} // namespace detail
} // namespace hcamp
