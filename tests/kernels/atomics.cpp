/// \file
/// Atomic operations in both dialects.
#include "support/hc_test.h"

#include <amp.h>

#include <cstdint>

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(atomics)

constexpr int threads = 1001;

BOOST_DATA_TEST_CASE(every_thread_takes_part_in_each_operation, kernel_accelerators(), target) {
  ints data = {0, 0, 0, 0, 0, 0, -1, 0, 0};
  const concurrency::array_view<int> cells(data);
  const concurrency::accelerator same_device(target.get_device_path());
  concurrency::parallel_for_each(same_device.default_view, concurrency::extent<1>(threads),
                                 [=](concurrency::index<1> at) restrict(amp) {
                                   const int i = at[0];
                                   concurrency::atomic_fetch_add(&cells[0], i);
                                   concurrency::atomic_fetch_sub(&cells[1], 2);
                                   concurrency::atomic_fetch_inc(&cells[2]);
                                   concurrency::atomic_fetch_dec(&cells[3]);
                                   concurrency::atomic_fetch_min(&cells[4], 500 - i);
                                   concurrency::atomic_fetch_max(&cells[5], i - 400);
                                   concurrency::atomic_fetch_and(&cells[6], ~(1 << i % 8));
                                   concurrency::atomic_fetch_or(&cells[7], 1 << i % 8);
                                   concurrency::atomic_fetch_xor(&cells[8], i);
                                 });
  CHECK_ELEMENTS(elements_of(cells), {500500, -2002, 1001, -1001, -500, 600, -256, 255, 1000});
}

BOOST_DATA_TEST_CASE(no_two_threads_get_the_same_earlier_value, kernel_accelerators(), target) {
  ints start = {0, threads};
  const array_view<int> cells(start);
  const array_view<int, 2> earlier(2, threads);
  parallel_for_each(target.get_default_view(), extent<1>(threads), [=](index<1> i) [[hc]] {
    earlier[0][i] = atomic_fetch_inc(&cells[0]);
    earlier[1][i] = atomic_exchange(&cells[1], i[0]);
  });

  ints tickets = elements_of(earlier[0]);
  std::sort(tickets.begin(), tickets.end());
  CHECK_ELEMENTS(tickets, counting(threads));
  ints exchanged = elements_of(earlier[1]);
  exchanged.push_back(cells[1]);
  std::sort(exchanged.begin(), exchanged.end());
  CHECK_ELEMENTS(exchanged, counting(threads + 1));
}

BOOST_DATA_TEST_CASE(a_compare_exchange_loop_loses_no_update, kernel_accelerators(), target) {
  unsigned total = 0;
  const array_view<unsigned> cell(1, &total);
  parallel_for_each(target.get_default_view(), extent<1>(threads), [=](index<1>) [[hc]] {
    unsigned expected = 0;
    while (!atomic_compare_exchange(&cell[0], &expected, expected + 3)) {
    }
  });
  BOOST_TEST(cell[0] == 3U * threads);
}

BOOST_DATA_TEST_CASE(hc_adds_wide_integers_and_float, kernel_accelerators(), target) {
  constexpr std::uint64_t top_bit = std::uint64_t{1} << 63;
  std::uint64_t wide_start[] = {0, 0, top_bit};
  float real_start[] = {0, 0, 0};
  const array_view<std::uint64_t> wide(wide_start);
  const array_view<float> real(real_start);
  parallel_for_each(target.get_default_view(), extent<1>(threads), [=](index<1> i) [[hc]] {
    atomic_fetch_add(&wide[0], std::uint64_t{1} << 33);
    atomic_fetch_max(&wide[1], top_bit + i[0]);
    atomic_fetch_min(&wide[2], 7 + i[0]);
    atomic_fetch_add(&real[0], 0.5F);
    atomic_fetch_sub(&real[1], 2);
    atomic_exchange(&real[2], 1.25F);
  });
  BOOST_TEST(wide[0] == std::uint64_t{threads} << 33);
  BOOST_TEST(wide[1] == top_bit + 1000);
  BOOST_TEST(wide[2] == 7U);
  BOOST_TEST(real[0] == 500.5F);
  BOOST_TEST(real[1] == -2002.0F);
  BOOST_TEST(real[2] == 1.25F);
}

BOOST_DATA_TEST_CASE(tile_static_counters_build_a_histogram, kernel_accelerators(), target) {
  constexpr int bins = 3;
  ints counts(bins, 0);
  const array_view<int> histogram(counts);
  parallel_for_each(target.get_default_view(), extent<1>(threads).tile(77),
                    [=](tiled_index<1> t) [[hc]] {
                      tile_static int partial[bins];
                      const int me = t.local[0];
                      if (me < bins)
                        partial[me] = 0;
                      t.barrier.wait();
                      atomic_fetch_inc(&partial[t.global[0] % bins]);
                      t.barrier.wait();
                      if (me < bins)
                        atomic_fetch_add(&histogram[me], partial[me]);
                    });
  CHECK_ELEMENTS(elements_of(histogram), {334, 334, 333});
}

BOOST_AUTO_TEST_SUITE_END()
