/// \file
/// Atomic functions work on a thread's own variables, for which a GPU has no such instructions.
#include "kernels/per_thread.h"

BOOST_AUTO_TEST_SUITE(own_variables)

using namespace hc_test;
using namespace hc;

BOOST_DATA_TEST_CASE(one_pointer_may_lead_to_a_local_or_a_view, kernel_accelerators(), target) {
  const array_view<int> shared(threads);
  const ints results = run_threads(target, threads, [=](int i) [[hc]] {
    int own[4] = {1, 2, 3, 4};
    shared[i] = own[i % 4];
    int* const place = i % 3 == 0 ? &shared[i] : &own[i % 4];
    int expected = atomic_fetch_max(place, 3) + 100;
    atomic_compare_exchange(place, &expected, -1);
    atomic_compare_exchange(place, &expected, expected + i);
    return *place;
  });
  CHECK_ELEMENTS(results, tabulate(threads, [](int i) { return std::max(i % 4 + 1, 3) + i; }));
}

BOOST_AUTO_TEST_SUITE_END()
