/// \file
/// hc's atomics publish plain data: within a launch and with the host.
#include "support/hc_test.h"

#include <hc_am.hpp>

#include <future>
#include <memory>
#include <thread>

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(hc_ordering)

namespace {

constexpr int parties = 500;

/// Each in a tile of its own, since threads that run in step cannot wait for each other.
tiled_extent<1> apart(int count) { return extent<1>(count).tile(1); }

std::shared_ptr<int> coherent_zeros(const accelerator& target, int count) {
  int* const memory = am_alloc(count * sizeof(int), target, amHostCoherent);
  BOOST_TEST_REQUIRE(memory != nullptr);
  std::fill_n(memory, count, 0);
  return {memory, am_free};
}

void await(const int& flag, int value) {
  while (__atomic_load_n(&flag, __ATOMIC_ACQUIRE) < value)
    std::this_thread::yield();
}

/// Each row reads its neighbour early, so that a cache holds the old value.
template <class In, class Out, class Flags>
void solve(const accelerator& target, const In& solved, const Out& result, const Flags& done) {
  parallel_for_each(target.get_default_view(), apart(parties), [=](tiled_index<1>) [[hc]] {
    const int row = atomic_fetch_inc(&done[parties]);
    int value = solved[row];
    if (row > 0) {
      while (atomic_fetch_or(&done[row - 1], 0) == 0) {
      }
      value += solved[row - 1] + 1;
    }
    result[row] = value;
    atomic_fetch_or(&done[row], 1);
  }).wait();
}

} // namespace

BOOST_DATA_TEST_CASE(a_row_sees_the_rows_that_it_has_waited_for, kernel_accelerators(), target) {
  ints values(parties), flags(parties + 1);
  const array_view<int> result(values);
  solve(target, array_view<const int>(result), result, array_view<int>(flags));
  CHECK_ELEMENTS(elements_of(result), counting(parties));

  array<int> raw(2 * parties + 1, ints(2 * parties + 1).begin(), target.get_default_view());
  int* const cells = raw.accelerator_pointer();
  solve(target, cells, cells, cells + parties);
  CHECK_ELEMENTS(elements_of(raw.section(0, parties)), counting(parties));
}

BOOST_DATA_TEST_CASE(a_lock_guards_plain_data, kernel_accelerators(), target) {
  ints is_taken(1), sums(2);
  const array_view<int> lock(is_taken), totals(sums);
  parallel_for_each(target.get_default_view(), apart(parties), [=](tiled_index<1> t) [[hc]] {
    for (int expected = 0; !atomic_compare_exchange(&lock[0], &expected, 1);)
      expected = 0;
    totals[0] += 1;
    totals[1] += t.global[0];
    atomic_exchange(&lock[0], 0);
  });
  CHECK_ELEMENTS(elements_of(totals), {parties, parties * (parties - 1) / 2});
}

BOOST_DATA_TEST_CASE(the_last_tile_sees_what_all_have_written, kernel_accelerators(), target) {
  constexpr int threads = parties * 64;
  ints zeros(threads), counters(2);
  const array_view<int> parts(zeros), cells(counters);
  parallel_for_each(target.get_default_view(), extent<1>(threads).tile(64),
                    [=](tiled_index<1> t) [[hc]] {
                      parts[t.global] += 3;
                      t.barrier.wait();
                      if (t.local[0] != 0 || atomic_fetch_inc(&cells[0]) != parties - 1)
                        return;
                      int sum = 0;
                      for (int at = 0; at < threads; ++at)
                        sum += parts[at];
                      cells[1] = sum;
                    });
  BOOST_TEST(cells[1] == 3 * threads);
}

BOOST_DATA_TEST_CASE(a_kernel_and_the_host_take_turns, kernel_accelerators(), target) {
  constexpr int rounds = 50;
  const std::shared_ptr<int> memory = coherent_zeros(target, 96);
  int* const asked = memory.get();
  int* const answered = asked + 32;
  int* const value = asked + 64;
  std::future<void> host = std::async(std::launch::async, [=] {
    for (int round = 1; round <= rounds; ++round) {
      *value += 1;
      __atomic_store_n(asked, round, __ATOMIC_RELEASE);
      await(*answered, round);
    }
  });
  parallel_for_each(target.get_default_view(), extent<1>(1), [=](index<1>) [[hc]] {
    for (int round = 1; round <= rounds; ++round) {
      while (__atomic_load_n(asked, __ATOMIC_SEQ_CST) < round) {
      }
      *value += 1000;
      atomic_fetch_inc(answered);
    }
  }).wait();
  host.get();
  BOOST_TEST(*value == 1001 * rounds);
}

BOOST_DATA_TEST_CASE(a_first_launch_runs_beside_a_waiting_kernel, kernel_accelerators(), target) {
  const std::shared_ptr<int> memory = coherent_zeros(target, 1);
  int* const flag = memory.get();
  const array_view<int> answer(1);
  const completion_future waiter =
      parallel_for_each(target.create_view(), extent<1>(1), [=](index<1>) [[hc]] {
        while (__atomic_load_n(flag, __ATOMIC_SEQ_CST) == 0) {
        }
      });
  parallel_for_each(target.get_default_view(), extent<1>(1), [=](index<1>) [[hc]] {
    answer[*flag] = 7;
  }).wait();
  __atomic_store_n(flag, answer[0], __ATOMIC_RELEASE);
  waiter.wait();
  BOOST_TEST(*flag == 7);
}

BOOST_DATA_TEST_CASE(the_host_sees_whole_sums_once_all_are_done, kernel_accelerators(), target) {
  constexpr int threads = 1 << 14;
  constexpr int bins = 1000;
  const std::shared_ptr<int> memory = coherent_zeros(target, 1 + bins);
  int* const cells = memory.get();
  std::future<int> last_bin = std::async(std::launch::async, [=] {
    await(cells[0], threads);
    return __atomic_load_n(&cells[bins], __ATOMIC_RELAXED);
  });
  parallel_for_each(target.get_default_view(), extent<1>(threads), [=](index<1> i) [[hc]] {
    atomic_fetch_inc(&cells[1 + i[0] % bins]);
    atomic_fetch_inc(&cells[0]);
  }).wait();
  BOOST_TEST(last_bin.get() == threads / bins);
}

BOOST_AUTO_TEST_SUITE_END()
