/// \file
/// Checks what each thread of a kernel computes against what the host does.
#pragma once

#include "support/hc_test.h"

namespace hc_test {

/// Odd, and several of the widest vectors long.
constexpr int threads = 203;

template <class Function> ints tabulate(int size, const Function& value_at) {
  ints values;
  for (int i = 0; i < size; ++i)
    values.push_back(value_at(i));
  return values;
}

/// The values of `body(i)`, each from a thread of its own.
template <class Body> ints run_threads(const hc::accelerator& target, int size, const Body& body) {
  const hc::array_view<int> out(size);
  hc::parallel_for_each(target.get_default_view(), out.get_extent(),
                        [=](hc::index<1> i) [[hc]] { out[i] = body(i[0]); });
  return elements_of(out);
}

/// For a body that writes no shared memory, and so can be its own reference.
template <class Body> void check_against_host(const hc::accelerator& target, const Body& body) {
  CHECK_ELEMENTS(run_threads(target, threads, body), tabulate(threads, body));
}

/// Small numbers without a pattern, zeros among them.
inline ints irregular(int size) {
  return tabulate(size,
                  [](unsigned i) { return static_cast<int>((i + 1) * 2654435761U >> 13) % 11; });
}

} // namespace hc_test
