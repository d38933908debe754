/// \file
/// Objects that are aligned more strictly than a cache line.
#include "kernels/per_thread.h"

#include <cstdint>

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(alignment)

constexpr int tile_threads = 32, all_threads = 2 * tile_threads;

template <int Alignment> struct alignas(Alignment) aligned {
  int values[tile_threads];
};

/// Kernels store addresses, since the compiler would answer a test of one from its declaration.
struct address_log {
  void note(int thread, const void* address) const [[hc]] {
    addresses[thread] = reinterpret_cast<std::uintptr_t>(address);
  }

  ints offsets_from(int alignment) const {
    return tabulate(all_threads, [&](int i) { return static_cast<int>(addresses[i] % alignment); });
  }

  array_view<std::uintptr_t> addresses{all_threads};
};

const ints zeros(all_threads);

template <int Alignment> static void check_variables(const accelerator& target) {
  const address_log locals, tiles;
  const array_view<int> out(all_threads);
  parallel_for_each(
      target.get_default_view(), out.get_extent().tile(tile_threads), [=](tiled_index<1> t) [[hc]] {
        tile_static int before[tile_threads];
        tile_static aligned<Alignment> shared;
        alignas(Alignment) int own[3] = {};
        const int i = t.global[0], place = t.local[0];
        locals.note(i, own);
        tiles.note(i, &shared);
        own[i % 3] = before[place] = shared.values[place] = i;
        t.barrier.wait();
        out[i] = own[0] + own[1] + own[2] + before[place ^ 1] + shared.values[place ^ 2];
      });
  CHECK_ELEMENTS(locals.offsets_from(Alignment), zeros);
  CHECK_ELEMENTS(tiles.offsets_from(Alignment), zeros);
  CHECK_ELEMENTS(elements_of(out),
                 tabulate(all_threads, [](int i) { return i + (i ^ 1) + (i ^ 2); }));
}

BOOST_DATA_TEST_CASE(of_locals_and_tile_variables, kernel_accelerators(), target) {
  check_variables<1024>(target);
  check_variables<4096>(target);
}

BOOST_DATA_TEST_CASE(of_dynamic_group_memory, kernel_accelerators(), target) {
  using block = aligned<2048>;
  const address_log log;
  const array_view<int> out(all_threads);
  parallel_for_each(
      target.get_default_view(), out.get_extent().tile_with_dynamic(tile_threads, sizeof(block)),
      [=](tiled_index<1> t) [[hc]] {
        auto* const shared = static_cast<block*>(get_dynamic_group_segment_base_pointer());
        log.note(t.global[0], shared);
        if (t.local[0] == 0)
          shared->values[0] = t.global[0];
        t.barrier.wait();
        out[t.global] = shared->values[0];
      });
  CHECK_ELEMENTS(log.offsets_from(alignof(block)), zeros);
  CHECK_ELEMENTS(elements_of(out), tabulate(all_threads, [](int i) { return i & -tile_threads; }));
}

aligned<4096> variable_of_host;

BOOST_DATA_TEST_CASE(of_memory_that_the_runtime_allocates, kernel_accelerators(), target) {
  using block = aligned<4096>;
  const address_log in_array, in_view, in_variable;
  array<block> elements(all_threads, target.get_default_view());
  const array_view<block> without_source(all_threads);
  parallel_for_each(target.get_default_view(), elements.get_extent(),
                    [=, &elements](index<1> i) [[hc]] {
                      in_array.note(i[0], &elements[i]);
                      in_view.note(i[0], &without_source[i]);
                      in_variable.note(i[0], &variable_of_host);
                      without_source[i].values[tile_threads - 1] = i[0];
                    });
  for (const address_log& log : {in_array, in_view, in_variable})
    CHECK_ELEMENTS(log.offsets_from(alignof(block)), zeros);
  BOOST_TEST(without_source[all_threads - 1].values[tile_threads - 1] == all_threads - 1);
  BOOST_TEST(reinterpret_cast<std::uintptr_t>(without_source.data()) % alignof(block) == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
