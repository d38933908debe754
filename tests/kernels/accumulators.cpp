/// \file
/// Atomic updates whose results are unused, which a CPU's workers collect in copies of their own.
#include "kernels/per_thread.h"

#include <hc_am.hpp>

#include <atomic>
#include <climits>
#include <cmath>
#include <cstdint>
#include <memory>
#include <thread>

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(accumulators)

namespace {

/// Enough for several workers, and for copies to pay.
constexpr int updates = 100'003;

int bin_of(int i, int bins) [[cpu, hc]] { return (i * 2654435761U >> 9) % bins; }

/// The later launches have a measure of the earlier ones' time, and may choose otherwise.
constexpr int rounds = 3;

template <class Bins> void count_into(const accelerator_view& queue, const Bins& bins, int size) {
  for (int round = 0; round < rounds; ++round)
    parallel_for_each(queue, extent<1>(updates), [=](index<1> i) [[hc]] {
      if (i[0] % 7 != 0)
        atomic_fetch_add(&bins[bin_of(i[0], size)], 2);
    }).wait();
}

ints counted(int size, int start = 0) {
  ints bins(size, start);
  for (int i = 0; i < updates; ++i)
    bins[bin_of(i, size)] += i % 7 != 0 ? 2 * rounds : 0;
  return bins;
}

template <class To, class From> To bits_as(From value) [[cpu, hc]] {
  return __builtin_bit_cast(To, value);
}

} // namespace

BOOST_DATA_TEST_CASE(histograms_of_any_size_lose_no_update, kernel_accelerators(), target) {
  for (const int size : {1, 5, 16, 17, 4099, 3'000'000}) {
    ints start(size, 7);
    const array_view<int> bins(start);
    count_into(target.get_default_view(), bins, size);
    BOOST_TEST((elements_of(bins) == counted(size, 7)), size << " bins differ");
  }
}

BOOST_DATA_TEST_CASE(a_section_leaves_its_surroundings_alone, kernel_accelerators(), target) {
  ints start(100, -1), expected = start;
  const array_view<int> whole(start);
  count_into(target.get_default_view(), whole.section(33, 40), 40);
  std::copy_n(counted(40, -1).begin(), 40, expected.begin() + 33);
  CHECK_ELEMENTS(elements_of(whole), expected);
}

BOOST_DATA_TEST_CASE(each_operation_starts_its_copies_neutrally, kernel_accelerators(), target) {
  struct record {
    int sum, least, most;
    unsigned all, any, odd, lowest, highest;
    float weight, untouched;
    std::uint64_t wide;
  };
  const record start = {1, 5000, -5000, ~0U, 0, 0, UINT_MAX, 0, 0.5F, -0.0F, 3};
  std::vector<record> records(3, start), expected = records;
  const array_view<record> cells(records);
  parallel_for_each(target.get_default_view(), extent<1>(updates), [=](index<1> at) [[hc]] {
    const int i = at[0];
    record& cell = cells[bin_of(i, 2)];
    atomic_fetch_sub(&cell.sum, i % 5);
    atomic_fetch_min(&cell.least, 100 + i);
    atomic_fetch_max(&cell.most, -100 - i);
    atomic_fetch_and(&cell.all, ~(1U << i % 9));
    atomic_fetch_or(&cell.any, 1U << i % 9);
    atomic_fetch_xor(&cell.odd, i);
    atomic_fetch_min(&cell.lowest, 0x80000000U + i);
    atomic_fetch_max(&cell.highest, 0x7fffff00U + i);
    atomic_fetch_add(&cell.weight, i % 4 * 0.5F);
    atomic_fetch_add(&cell.wide, std::uint64_t{1} << 31);
  });
  for (int i = 0; i < updates; ++i) {
    record& cell = expected[bin_of(i, 2)];
    cell = {cell.sum - i % 5,
            std::min(cell.least, 100 + i),
            std::max(cell.most, -100 - i),
            cell.all & ~(1U << i % 9),
            cell.any | 1U << i % 9,
            cell.odd ^ i,
            std::min(cell.lowest, 0x80000000U + i),
            std::max(cell.highest, 0x7fffff00U + i),
            cell.weight + i % 4 * 0.5F,
            cell.untouched,
            cell.wide + (std::uint64_t{1} << 31)};
  }
  CHECK_ELEMENTS(elements_of(cells.template reinterpret_as<int>()),
                 elements_of(array_view<record>(expected).template reinterpret_as<int>()));
}

BOOST_DATA_TEST_CASE(operations_on_one_element_keep_their_order, kernel_accelerators(), target) {
  for (const int repeats : {1, 2}) {
    ints start(updates);
    const array_view<int> cells(start), same = cells.section(0, updates);
    parallel_for_each(target.get_default_view(), cells.get_extent(), [=](index<1> i) [[hc]] {
      for (int k = 0; k < repeats; ++k) {
        atomic_fetch_add(&cells[i], 3);
        atomic_fetch_xor(&same[i], 1);
      }
    });
    BOOST_TEST((elements_of(cells) == ints(updates, 2 * repeats)));
  }
}

BOOST_DATA_TEST_CASE(neighbours_add_to_overlapping_runs, kernel_accelerators(), target) {
  ints start(updates + 2), expected = start;
  const array_view<int> cells(start);
  parallel_for_each(target.get_default_view(), extent<1>(updates), [=](index<1> i) [[hc]] {
    for (int k = 0; k < 2 + i[0] % 2; ++k)
      atomic_fetch_add(&cells[i[0] + k], k + 1);
    atomic_fetch_add(&cells[i[0] % 50], 10);
  });
  for (int i = 0; i < updates; ++i) {
    for (int k = 0; k < 2 + i % 2; ++k)
      expected[i + k] += k + 1;
    expected[i % 50] += 10;
  }
  BOOST_TEST((elements_of(cells) == expected));
}

BOOST_DATA_TEST_CASE(two_queues_count_into_the_same_raw_memory, kernel_accelerators(), target) {
  constexpr int size = 300;
  array<int> bins(size, ints(size).begin(), target.get_default_view());
  int* const raw = bins.accelerator_pointer();
  std::thread other([&] { count_into(accelerator(target).create_view(), raw, size); });
  count_into(target.get_default_view(), array_view<int>(bins), size);
  other.join();
  ints expected = counted(size);
  for (int& count : expected)
    count *= 2;
  CHECK_ELEMENTS(elements_of(bins), expected);
}

BOOST_DATA_TEST_CASE(a_pointer_into_a_block_reaches_both_ways, kernel_accelerators(), target) {
  constexpr int size = 200;
  int* const allocated = am_alloc(size * sizeof(int), target, amHostCoherent);
  const std::shared_ptr<int> bins(allocated, am_free);
  std::fill_n(allocated, size, 0);
  int* const middle = allocated + size / 2;
  parallel_for_each(target.get_default_view(), extent<1>(updates), [=](index<1> i) [[hc]] {
    atomic_fetch_inc(middle + (bin_of(i[0], size - 1) - size / 2) + 1);
  }).wait();
  ints expected(size);
  for (int i = 0; i < updates; ++i)
    ++expected[bin_of(i, size - 1) + 1];
  CHECK_ELEMENTS(ints(allocated, allocated + size), expected);
}

BOOST_AUTO_TEST_CASE(the_host_counts_along_with_a_kernel_on_the_cpu) {
  const accelerator cpu(L"simd");
  // The second size reaches beyond what a worker copies of memory whose end is unknown.
  for (const int size : {40, 60'000}) {
    ints ordinary(size);
    int* const allocated = am_alloc(size * sizeof(int), cpu, amHostCoherent);
    const std::shared_ptr<int> pinned(allocated, am_free);
    std::fill_n(pinned.get(), size, 0);
    for (int* const bins : {ordinary.data(), pinned.get()}) {
      std::atomic<bool> is_done{false};
      ints expected = counted(size);
      std::thread host([&] {
        for (int i = 0; !is_done; i = (i + 1) % 40) {
          __atomic_fetch_add(&bins[i], 1, __ATOMIC_RELAXED);
          ++expected[i];
        }
      });
      count_into(cpu.get_default_view(), bins, size);
      is_done = true;
      host.join();
      BOOST_TEST((ints(bins, bins + size) == expected));
    }
  }
}

BOOST_DATA_TEST_CASE(retry_loops_add_and_give_the_earlier_value, kernel_accelerators(), target) {
  std::vector<unsigned> start(6, bits_as<unsigned>(1.0F));
  const array_view<unsigned> sums(start);
  ints tickets = run_threads(target, threads, [=](int i) [[hc]] {
    unsigned seen = sums[0];
    while (!atomic_compare_exchange(&sums[0], &seen,
                                    bits_as<unsigned>(bits_as<float>(seen) + 0.5F * (i % 3)))) {
    }
    do
      seen = *static_cast<volatile unsigned*>(&sums[1 + i % 2]);
    while (!atomic_compare_exchange(&sums[1 + i % 2], &seen,
                                    bits_as<unsigned>(bits_as<float>(seen) - 2)));
    // These two are no plain updates.
    for (seen = 0; !atomic_compare_exchange(&sums[3], &seen, 5 - seen);) {
    }
    for (seen = 0; !atomic_compare_exchange(&sums[4], &seen, seen + seen % 2 + 1);) {
    }
    unsigned assumed = 0;
    do {
      assumed = seen;
      atomic_compare_exchange(&sums[5], &seen, bits_as<unsigned>(1 + bits_as<float>(assumed)));
    } while (seen != assumed);
    return static_cast<int>(bits_as<float>(seen));
  });
  std::sort(tickets.begin(), tickets.end());
  CHECK_ELEMENTS(tickets, counting(threads, 1));
  BOOST_TEST(bits_as<float>(sums[0]) == 102.0F);
  BOOST_TEST(bits_as<float>(sums[1]) == -203.0F);
  BOOST_TEST(bits_as<float>(sums[2]) == -201.0F);
  BOOST_TEST(sums[3] == 5 - bits_as<unsigned>(1.0F));
  BOOST_TEST(sums[4] == bits_as<unsigned>(1.0F) + 2 * threads - 1);
}

BOOST_DATA_TEST_CASE(retry_loops_compare_as_they_are_written, kernel_accelerators(), target) {
  std::vector<float> start = {1e9F, -1e9F, NAN, NAN, 0, 1e9F};
  const array_view<float> bounds(start);
  const ints stored = run_threads(target, threads, [=](int i) [[hc]] {
    const auto cell = [&](int number) { return reinterpret_cast<int*>(&bounds[number]); };
    const float value = i == 77 ? NAN : bin_of(i, 1000) - 500.0F;
    int seen = *cell(0);
    while (value < bits_as<float>(seen) &&
           !atomic_compare_exchange(cell(0), &seen, bits_as<int>(value))) {
    }
    for (const int number : {1, 2})
      for (seen = 0; !atomic_compare_exchange(
               cell(number), &seen,
               bits_as<int>(bits_as<float>(seen) < value ? value : bits_as<float>(seen)));) {
      }
    if (i == 5 || i == 77)
      for (seen = *cell(3 + i / 77); !(bits_as<float>(seen) >= value);)
        if (atomic_compare_exchange(cell(3 + i / 77), &seen, bits_as<int>(value)))
          break;
    for (seen = *cell(5); 3 < bits_as<float>(seen);)
      if (atomic_compare_exchange(cell(5), &seen, bits_as<int>(3.0F)))
        return 1;
    return 0;
  });
  ints values = tabulate(threads, [](int i) { return bin_of(i == 77 ? 0 : i, 1000) - 500; });
  BOOST_TEST(bounds[0] == *std::min_element(values.begin(), values.end()));
  BOOST_TEST(bounds[1] == *std::max_element(values.begin(), values.end()));
  BOOST_TEST(std::isnan(bounds[2]));
  BOOST_TEST(bounds[3] == values[5]);
  BOOST_TEST(std::isnan(bounds[4]));
  BOOST_TEST(std::count(stored.begin(), stored.end(), 1) == 1);
}

BOOST_AUTO_TEST_SUITE_END()
