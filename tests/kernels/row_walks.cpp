/// \file
/// Loops in which each thread walks along a row of its own, which the CPU target unrolls.
#include "kernels/per_thread.h"

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(row_walks)

BOOST_DATA_TEST_CASE(a_thread_walks_along_its_own_row, kernel_accelerators(), target) {
  for (const int length : {0, 3, 4, 13, 24}) {
    const ints data = irregular(threads * length + 1);
    const array_view<const int> in(threads * length + 1, data);
    check_against_host(target, [=](int i) [[cpu, hc]] {
      int sum = 0;
      for (int k = 0; k < length; ++k)
        sum = sum * 2 + in[i * length + k];
      return sum;
    });
  }
}

template <class T> static void check_own_rows(const accelerator& target, int length) {
  const ints source = irregular(threads * length);
  const std::vector<T> data(source.begin(), source.end());
  const array_view<const T> in(threads * length, data);
  check_against_host(target, [=](int i) [[cpu, hc]] {
    // Every third row would lie far outside the view.
    const int start = i % 3 == 0 && i > 100 ? 1 << 28 : i * length;
    T sum = 0;
    if (start < 1 << 28)
      for (int k = 0; k < length; ++k)
        sum = in[start + k] * (k + 1) - sum;
    return static_cast<int>(sum);
  });
  check_against_host(target, [=](int i) [[cpu, hc]] {
    T sum = 0;
    for (int k = 0; k < length; ++k)
      sum = in[i * length + k] * (k + 1) - sum;
    return static_cast<int>(sum);
  });
}

BOOST_DATA_TEST_CASE(rows_are_transposed_in_registers, kernel_accelerators(), target) {
  check_own_rows<float>(target, 43);
  check_own_rows<double>(target, 43);
}

/// Runs `walk(source, result, length)` on each row. The two are views of the same data, and lie
/// apart, coincide or overlap by different amounts.
template <class T, class Walk> static void check_walk(const accelerator& target, const Walk& walk) {
  constexpr int pitch = 91, start = 31;
  const ints numbers = irregular(threads * pitch);
  for (const int length : {0, 5, 8, 27})
    for (const int distance : {-30, -27, -26, -7, -1, 0, 1, 3, 26, 27, 30}) {
      // Within a group of lanes, some threads then overlap and others do not.
      for (const int every : {1, 5}) {
        const auto source_of = [=](int row) [[cpu, hc]] {
          return row * pitch + start + (row % every == 0 ? distance : 30);
        };
        std::vector<T> data(numbers.begin(), numbers.end());
        std::vector<T> expected = data;
        for (int row = 0; row < threads; ++row)
          walk(&expected[source_of(row)], &expected[row * pitch + start], length);
        const array_view<T> out(threads * pitch, data);
        const array_view<T> in = out.section(0, threads * pitch);
        parallel_for_each(target.get_default_view(), extent<1>(threads), [=](index<1> i) [[hc]] {
          walk(&in[source_of(i[0])], &out[i[0] * pitch + start], length);
        });
        out.synchronize();
        BOOST_TEST_INFO("length " << length << ", distance " << distance << ", every " << every);
        BOOST_TEST((data == expected));
      }
    }
}

template <class Walk>
static void check_walk_of_each_type(const accelerator& target, const Walk& walk) {
  check_walk<unsigned char>(target, walk);
  check_walk<unsigned>(target, walk);
  check_walk<std::uint64_t>(target, walk);
}

BOOST_DATA_TEST_CASE(a_thread_sums_up_its_row, kernel_accelerators(), target) {
  check_walk_of_each_type(target, [](const auto* source, auto* result, int length) [[cpu, hc]] {
    unsigned sum = 0;
    for (int k = 0; k < length; ++k)
      result[k] = sum += source[k];
  });
}

BOOST_DATA_TEST_CASE(a_thread_walks_backwards, kernel_accelerators(), target) {
  check_walk_of_each_type(target, [](const auto* source, auto* result, int length) [[cpu, hc]] {
    for (int k = length - 1; k >= 0; --k)
      result[k] += 3 * source[k] + k;
  });
}

BOOST_DATA_TEST_CASE(a_thread_reads_what_it_wrote_before, kernel_accelerators(), target) {
  check_walk_of_each_type(target, [](const auto* source, auto* result, int length) [[cpu, hc]] {
    for (int k = 2; k < length; ++k)
      result[k] = result[k - 2] + source[k] - source[k - 1];
  });
}

BOOST_DATA_TEST_CASE(a_walk_may_change_an_element_that_it_rereads, kernel_accelerators(), target) {
  check_walk_of_each_type(target, [](const auto* source, auto* result, int length) [[cpu, hc]] {
    for (int k = 0; k < length; ++k)
      result[k] = source[0] + k + 1;
  });
}

BOOST_DATA_TEST_CASE(a_read_follows_the_write_before_it, kernel_accelerators(), target) {
  check_walk<unsigned>(target,
                       [](const unsigned* source, unsigned* result, int length) [[cpu, hc]] {
                         unsigned sum = 1;
                         for (int k = 0; k < length; ++k) {
                           result[k] = sum;
                           sum += source[k];
                         }
                       });
}

BOOST_DATA_TEST_CASE(the_last_of_two_writes_stays, kernel_accelerators(), target) {
  check_walk<unsigned>(target, [](unsigned* other, unsigned* result, int length) [[cpu, hc]] {
    for (int k = 0; k < length; ++k) {
      result[k] = k;
      other[k] = 100 + k;
    }
  });
}

BOOST_DATA_TEST_CASE(a_thread_writes_some_of_its_row, kernel_accelerators(), target) {
  check_walk<float>(target, [](const float* source, float* result, int length) [[cpu, hc]] {
    for (int k = 0; k < length; ++k)
      if (source[k] > 3)
        result[k] = source[k] + 1;
  });
}

BOOST_AUTO_TEST_SUITE_END()
