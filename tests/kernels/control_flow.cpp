/// \file
/// Threads that run side by side but take different paths.
#include "kernels/per_thread.h"

#include <limits>

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(control_flow)

BOOST_DATA_TEST_CASE(a_counter_varies_after_a_divergent_exit, kernel_accelerators(), target) {
  const ints data = irregular(threads);
  const array_view<const int> in(threads, data);
  check_against_host(target, [=](int i) [[cpu, hc]] {
    int step = 0;
    while (step < 40 && in[step] != i % 12)
      ++step;
    return step * 100 + in[step + 1];
  });
}

BOOST_DATA_TEST_CASE(a_loop_reuses_the_products_of_its_test, kernel_accelerators(), target) {
  const ints data = irregular(threads + 1);
  const array_view<const int> in(threads + 1, data);
  // Small whole numbers, so that no rounding depends on which products are fused.
  check_against_host(target, [=](int i) [[cpu, hc]] {
    auto x = static_cast<float>(in[i] % 3);
    auto y = static_cast<float>(in[i + 1] % 3 - 1);
    int count = 0;
    while (count < 100 && x * x + y * y <= 500.0F) {
      const float next_x = x * x - y * y + static_cast<float>(i % 3 - 1);
      y = 2.0F * x * y;
      x = next_x;
      ++count;
    }
    return static_cast<int>(x + y) * 1000 + count;
  });
}

BOOST_DATA_TEST_CASE(uniform_values_vary_below_a_divergent_branch, kernel_accelerators(), target) {
  const ints data = irregular(threads);
  const array_view<const int> in(threads, data);
  check_against_host(target, [=](int i) [[cpu, hc]] {
    int chosen = 0;
    // The loops keep the branch from becoming a select.
    if (in[i] > 4)
      for (int k = 0; k < in[1] + 3; ++k)
        chosen += in[k];
    else
      for (int k = 0; k < in[2] + 1; ++k)
        chosen ^= in[k + 20];
    return chosen * 100 + in[chosen];
  });
}

BOOST_DATA_TEST_CASE(threads_leave_nested_loops_by_every_exit, kernel_accelerators(), target) {
  const ints data = irregular(threads + 100);
  const array_view<const int> in(threads + 100, data);
  check_against_host(target, [=](int i) [[cpu, hc]] {
    int sum = 0;
    for (int outer = 0; outer < 6; ++outer) {
      for (int inner = 0; inner < in[i + outer]; ++inner) {
        switch (in[i + outer * 9 + inner]) {
        case 0:
          continue;
        case 1:
          if (outer > 2)
            return -sum - inner;
          [[fallthrough]];
        case 2:
          sum += 7;
          break;
        default:
          sum += inner;
        }
        if (sum % 5 == 4)
          break;
      }
      sum = sum * 2 + outer;
    }
    return sum;
  });
}

BOOST_DATA_TEST_CASE(goto_may_enter_a_loop_in_its_middle, kernel_accelerators(), target) {
  const ints data = irregular(threads);
  const array_view<const int> in(threads, data);
  check_against_host(target, [=](int i) [[cpu, hc]] {
    int value = i;
    int rounds = in[i];
    if (i % 3 == 0)
      goto second_half;
  first_half:
    value = value * 3 % 1009;
    if (value % 13 == 0)
      return -value;
  second_half:
    value += in[value % threads];
    if (rounds-- > 0)
      goto first_half;
    return value;
  });
}

BOOST_DATA_TEST_CASE(one_of_a_loops_two_entries_may_be_a_loop, kernel_accelerators(), target) {
  const ints data = irregular(threads);
  const array_view<const int> in(threads, data);
  check_against_host(target, [=](int i) [[cpu, hc]] {
    int value = i;
    int rounds = in[i];
    if (i % 3 == 0)
      goto second_half;
  first_half:
    value = value * 3 % 1009 + 1;
    if (value % 4 == 0 && value < 900)
      goto first_half;
  second_half:
    value += in[value % threads];
    if (rounds-- > 0)
      goto first_half;
    return value;
  });
}

BOOST_DATA_TEST_CASE(a_block_for_one_thread_runs_once, kernel_accelerators(), target) {
  for (const int chosen : {0, 5, 64, threads - 1, threads}) {
    ints data = {0, -1};
    const array_view<int> cells(data);
    parallel_for_each(target.get_default_view(), extent<1>(threads), [=](index<1> i) [[hc]] {
      if (i[0] == chosen) {
        ++cells[0];
        cells[1] = i[0] * 2;
      }
    });
    CHECK_ELEMENTS(elements_of(cells), chosen < threads ? ints{1, chosen * 2} : ints{0, -1});
  }
}

BOOST_DATA_TEST_CASE(a_guarded_division_skips_bad_operands, kernel_accelerators(), target) {
  const ints data = irregular(threads);
  const array_view<const int> in(threads, data);
  check_against_host(target, [=](int i) [[cpu, hc]] {
    // Both 0 and -1 would trap.
    const int divisor = in[i] - 1;
    const int dividend = std::numeric_limits<int>::min() + i % 2;
    return divisor > 0 ? dividend / divisor - dividend % divisor : i;
  });
}

BOOST_DATA_TEST_CASE(padding_threads_may_divide_by_zero, kernel_accelerators(), target) {
  constexpr int padded = 256;
  ints divisors = counting(threads, 1);
  divisors.resize(padded, 0);
  const array_view<const int> in(padded, divisors);
  // Stored by every thread, so that the division cannot move under a guard.
  ints results = run_threads(target, padded, [=](int i) [[hc]] {
    return 100000 / in[i] + static_cast<int>(100000ULL % static_cast<unsigned>(in[i]));
  });
  results.resize(threads);
  CHECK_ELEMENTS(results,
                 tabulate(threads, [](int i) { return 100000 / (i + 1) + 100000 % (i + 1); }));
}

BOOST_DATA_TEST_CASE(threads_index_small_local_arrays, kernel_accelerators(), target) {
  const ints data = irregular(threads + 12);
  const array_view<const int> in(threads + 12, data);
  check_against_host(target, [=](int i) [[cpu, hc]] {
    struct entry {
      float sum;
      int count;
    };
    entry bins[5] = {};
    int least[6] = {99, 99, 99, 99, 99, 99};
    for (int next = 0; next < in.get_extent()[0] - threads; ++next) {
      const int value = in[i + next];
      bins[value % 5U].sum += static_cast<float>(next);
      ++bins[value % 5U].count;
      if (value > least[5])
        continue;
      int place = 5;
      for (; place > 0 && least[place - 1] > value; --place)
        least[place] = least[place - 1];
      least[place] = value;
    }
    int digest = static_cast<int>(bins[i % 5].sum) + 100 * bins[i % 3].count;
    for (const int value : least)
      digest = digest * 7 + value;
    return digest;
  });
}

BOOST_DATA_TEST_CASE(a_comparison_of_strings_stops_early, kernel_accelerators(), target) {
  std::vector<char> letters(threads + 20, 'a');
  for (const int place : {1, 2, 30, 41, 48, 130})
    letters[place] = 'b';
  std::fill(letters.begin() + 140, letters.end(), 'b');
  const array_view<const char> text(threads + 20, letters);
  for (const int length : {0, 3, 8, 9, 20}) {
    check_against_host(target, [=](int i) [[cpu, hc]] {
      int same = 0;
      while (same < length && text[i + same] == text[same + 3])
        ++same;
      return static_cast<int>(same == length);
    });
    check_against_host(target, [=](int i) [[cpu, hc]] {
      for (int k = 0; k < length; ++k)
        if (text[i + k] == 'b')
          return k;
      return -1;
    });
  }
}

BOOST_AUTO_TEST_SUITE_END()
