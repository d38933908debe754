/// \file
/// Loops with no exit, which no thread enters.
#include "kernels/per_thread.h"

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(endless_loops)

constexpr int never = 77;

/// Runs `trap(value, cell)` in each thread, which must then go on.
template <class Trap> static void check_passes(const accelerator& target, const Trap& trap) {
  ints values = irregular(threads);
  const array_view<int> cells(threads, values);
  CHECK_ELEMENTS(run_threads(target, threads,
                             [=](int i) [[hc]] {
                               trap(cells[i], &cells[i]);
                               return i + cells[i];
                             }),
                 tabulate(threads, [given = irregular(threads)](int i) { return i + given[i]; }));
}

BOOST_DATA_TEST_CASE(with_and_without_effects, kernel_accelerators(), target) {
  check_passes(target, [](int value, int* cell) [[hc]] {
    if (value == never)
      for (;;)
        atomic_fetch_add(cell, 1);
    while (value == never + 1)
      *cell += 1;
    if (value < 0)
      for (;;) {
      }
  });
}

BOOST_DATA_TEST_CASE(inside_and_around_other_loops, kernel_accelerators(), target) {
  check_passes(target, [](int value, int* cell) [[hc]] {
    for (int round = 0; round < value; ++round)
      if (round == never)
        for (;;)
          for (int step = 0; step < *cell; ++step)
            if (atomic_fetch_add(cell, step) == round)
              for (;;)
                atomic_fetch_xor(cell, step);
  });
}

BOOST_DATA_TEST_CASE(with_two_entries, kernel_accelerators(), target) {
  check_passes(target, [](int value, int* cell) [[hc]] {
    if (value < never)
      return;
    if (value % 2 == 0)
      goto even;
  odd:
    value += atomic_fetch_add(cell, value);
  even:
    value ^= atomic_fetch_or(cell, value);
    goto odd;
  });
}

BOOST_DATA_TEST_CASE(among_barriers, kernel_accelerators(), target) {
  constexpr int size = 64;
  const ints given = irregular(2 * size);
  const array_view<const int> in(2 * size, given);
  const array_view<int> out(2 * size);
  parallel_for_each(target.get_default_view(), out.get_extent().tile(size),
                    [=](tiled_index<1> t) [[hc]] {
                      tile_static int shared[size];
                      const int own = shared[t.local[0]] = in[t.global];
                      if (own == never)
                        for (;;)
                          atomic_fetch_add(&out[0], 1);
                      t.barrier.wait();
                      if (own > never)
                        for (;;) {
                          shared[t.local[0]] += shared[0];
                          t.barrier.wait();
                        }
                      if (t.local[0] == 0 && own < 0)
                        for (;;)
                          atomic_fetch_add(&shared[1], 1);
                      t.barrier.wait();
                      out[t.global] = shared[t.local[0] ^ 1] + __shfl_xor(own, 2);
                    });
  CHECK_ELEMENTS(elements_of(out),
                 tabulate(2 * size, [&](int i) { return given[i ^ 1] + given[i ^ 2]; }));
}

BOOST_AUTO_TEST_SUITE_END()
