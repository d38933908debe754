/// \file
/// The algorithms with one thread for each element.
#pragma once

#include <hcamp/core/detail/algorithms/functions.h>
#include <hcamp/core/detail/algorithms/site.h>

#pragma GCC visibility push(hidden)
namespace hcamp {
namespace detail {
namespace algorithms {

template <class Source, class T, int N> struct store_kernel {
  HCAMP_AMP void operator()(const components<N>& at) const { output[at] = source[at]; }

  Source source;
  view<T, N> output;
};

template <class Source, class T, int N>
void store(const site& on, const Source& source, const view<T, N>& output) {
  if (output.count() > 0)
    on.launch(output.storage.extent, store_kernel<Source, T, N>{source, output});
}

/// One kernel serves all integers that are whole words.
template <class Integer> void clear(const site& on, const view<Integer>& counters) {
  const int words = detail::checked_length(counters.count() * sizeof(Integer) / sizeof(unsigned));
  algorithms::store(on, constant<unsigned>{0},
                    counters.template reshaped<unsigned>(components<1>{{words}}));
}

template <class T, int N, class Counter, class Function> struct histogram_kernel {
  HCAMP_AMP void operator()(const components<N>& at) const {
    Function own = algorithms::own_copy(bin_of);
    T element = elements[at];
    auto found = own(element);
    // A float is tested as it is, since it need not fit an integer.
    using number = typename std::conditional<std::is_floating_point<decltype(found)>::value,
                                             decltype(found), std::int64_t>::type;
    const number bin = algorithms::converted<number>(found);
    if (bin >= 0 && bin < bins.size())
      __atomic_fetch_add(&bins[static_cast<int>(bin)], 1, __ATOMIC_RELAXED);
  }

  view<const T, N> elements;
  view<Counter> bins;
  Function bin_of;
};

/// The compiler gives each core, or each block of a GPU, bins of its own.
template <class T, int N, class Counter, class Function>
void histogram(const site& on, const view<const T, N>& elements, const view<Counter>& bins,
               const Function& bin_of) {
  algorithms::clear(on, bins);
  if (elements.count() > 0)
    on.launch(elements.storage.extent,
              histogram_kernel<T, N, Counter, Function>{elements, bins, bin_of});
}

} // namespace algorithms
} // namespace detail
} // namespace hcamp
#pragma GCC visibility pop
