/// \file
/// Calls in quick succession, which NVIDIA's back end gathers or does not wait for.
#include "kernels/per_thread.h"

#include <hc_am.hpp>
#include <pinned_vector.hpp>

#include <numeric>
#include <thread>
#include <utility>

#include <dlfcn.h>

BOOST_AUTO_TEST_SUITE(bursts)

using namespace hc_test;
using namespace hc;

constexpr int cells = 64;

/// Only the emulator counts them. Elsewhere this gives -1.
static long graph_launches() {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  void* const counter = driver != nullptr ? dlsym(driver, "emulated_graph_launches") : nullptr;
  return counter != nullptr ? reinterpret_cast<long (*)()>(counter)() : -1;
}

/// No two of these steps commute.
static void stir(const accelerator_view& queue, const array_view<unsigned>& values, int step) {
  parallel_for_each(queue, values.get_extent(),
                    [=](index<1> i) [[hc]] { values[i] = values[i] * 3 + step; });
}

static void reverse(const accelerator_view& queue, const array_view<unsigned>& values, int tile) {
  const auto domain = values.get_extent().tile_with_dynamic(tile, tile * sizeof(unsigned));
  parallel_for_each(queue, domain, [=](tiled_index<1> t) [[hc]] {
    auto* const held = static_cast<unsigned*>(get_dynamic_group_segment_base_pointer());
    held[t.local[0]] = values[t.global];
    t.barrier.wait();
    values[t.global] = held[tile - 1 - t.local[0]];
  });
}

BOOST_DATA_TEST_CASE(launches_of_all_shapes_keep_their_order, kernel_accelerators(), target) {
  constexpr int steps = 300;
  const auto is_reversal = [](int step) { return step % 7 < 2; };
  const auto length_at = [](int step) { return 8 << step % 3; };
  std::vector<unsigned> expected(cells);
  for (int step = 0; step < steps; ++step)
    if (is_reversal(step))
      std::reverse(expected.begin(), expected.begin() + length_at(step));
    else
      for (int i = 0; i < length_at(step); ++i)
        expected[i] = expected[i] * 3 + step;

  for (const queuing_mode mode : {queuing_mode_automatic, queuing_mode_immediate}) {
    const accelerator_view queue = accelerator(target).create_view(execute_in_order, mode);
    const long graphs_before = graph_launches();
    std::vector<unsigned> actual(cells);
    const array_view<unsigned> values(cells, actual);
    for (int step = 0; step < steps; ++step)
      if (is_reversal(step))
        reverse(queue, values.section(0, length_at(step)), length_at(step));
      else
        stir(queue, values.section(0, length_at(step)), step);
    values.synchronize();
    BOOST_TEST(actual == expected, boost::test_tools::per_element());
    if (graphs_before >= 0 && queue.get_accelerator().get_device_path() == L"cuda:0")
      BOOST_TEST((graph_launches() > graphs_before) == (mode == queuing_mode_automatic));
  }
}

BOOST_DATA_TEST_CASE(the_last_launches_start_unasked, kernel_accelerators(), target) {
  const accelerator_view queue = accelerator(target).create_view();
  pinned_vector<int> latest{0};
  int* const place = latest.data();
  for (const int launches : {5, 21, 43, 30}) {
    for (int launch = 1; launch <= launches; ++launch)
      parallel_for_each(queue, extent<1>(1), [=](index<1>) [[hc]] { *place = launch; });
    while (__atomic_load_n(place, __ATOMIC_ACQUIRE) != launches)
      std::this_thread::yield();
    queue.wait();
    BOOST_TEST(std::exchange(*place, 0) == launches);
    // Long enough for whoever watches the queue to leave.
    std::this_thread::sleep_for(std::chrono::milliseconds(launches == 43 ? 15 : 0));
  }
}

BOOST_DATA_TEST_CASE(arrays_may_end_under_their_kernels, kernel_accelerators(), target) {
  const accelerator_view queues[] = {accelerator(target).create_view(),
                                     accelerator(target).create_view()};
  constexpr int rounds = 40;
  std::vector<array<unsigned>> results;
  results.reserve(rounds);
  for (int round = 0; round < rounds; ++round) {
    const accelerator_view& queue = queues[round / 5 % 2];
    array<unsigned> scratch(cells - round % 3, queue);
    results.emplace_back(1, queue);
    const array_view<unsigned> result = results.back();
    parallel_for_each(queue, scratch.get_extent(),
                      [=, &scratch](index<1> i) [[hc]] { scratch[i] = round; });
    parallel_for_each(queue, extent<1>(1),
                      [=, &scratch](index<1> i) [[hc]] { result[i] = scratch[7]; });
  }
  for (int round = 0; round < rounds; ++round)
    BOOST_TEST(results[round][0] == static_cast<unsigned>(round));
}

BOOST_DATA_TEST_CASE(small_views_travel_with_their_launches, kernel_accelerators(), target) {
  const accelerator_view queue = accelerator(target).create_view();
  // On either side of each limit on size.
  for (const int count : {1, 16'384, 16'385, 131'072, 131'073}) {
    std::vector<std::vector<unsigned>> all(10, std::vector<unsigned>(count, 1));
    {
      std::vector<array_view<unsigned>> views;
      for (std::vector<unsigned>& values : all) {
        const array_view<unsigned> view(count, values);
        views.push_back(view);
        parallel_for_each(queue, extent<1>(1),
                          [=](index<1>) [[hc]] { view[count - 1] += view[0]; });
      }
    }
    for (const std::vector<unsigned>& values : all)
      BOOST_TEST(std::accumulate(values.begin(), values.end(), 0U) == count + 1U);
  }
}

BOOST_AUTO_TEST_SUITE_END()
