/// \file
/// Kernels that the CPU target treats specially, at sizes that leave something over.
#include "kernels/per_thread.h"

#include <amp.h>

#include <algorithm>
#include <numeric>

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(fast_paths)

template <class Body>
static void check_rows(const accelerator& target, int rows, int columns, const Body& body) {
  const array_view<int, 2> out(rows, columns);
  parallel_for_each(target.get_default_view(), out.get_extent(),
                    [=](index<2> at) [[hc]] { out[at] = body(at[0], at[1]); });
  const ints expected =
      tabulate(rows * columns, [&](int i) { return body(i / columns, i % columns); });
  CHECK_ELEMENTS(elements_of(out), expected);
}

BOOST_DATA_TEST_CASE(rows_that_share_loads_run_together, kernel_accelerators(), target) {
  constexpr int order = 75;
  const ints data = irregular(order * order);
  const array_view<const int, 2> a(order, order, data);
  check_rows(target, order, order, [=](int row, int column) [[cpu, hc]] {
    // The first rows would read far below the view.
    if (row < 3 || column > row + 50)
      return -1;
    int sum = 0;
    for (int k = 0; k < a.get_extent()[1]; ++k)
      sum += a(row < 3 ? -100000 : row, k) * a(k, column);
    return sum;
  });
}

BOOST_DATA_TEST_CASE(an_extent_may_have_very_short_rows, kernel_accelerators(), target) {
  for (int width = 1; width <= 9; ++width) {
    ints data = irregular(5 * 67 * width);
    const ints expected = tabulate(5 * 67 * width, [&](int i) { return data[i] + i; });
    const array_view<int, 3> out(5, 67, width, data);
    parallel_for_each(target.get_default_view(), out.get_extent(),
                      [=](index<3> at) [[hc]] { out[at] += (at[0] * 67 + at[1]) * width + at[2]; });
    out.synchronize();
    CHECK_ELEMENTS(data, expected);
  }
}

BOOST_DATA_TEST_CASE(rows_of_a_narrow_tile_keep_their_own_values, kernel_accelerators(), target) {
  const array_view<int, 2> out(22, 39);
  parallel_for_each(target.get_default_view(), out.get_extent().tile(11, 20),
                    [=](tiled_index<2> t) [[hc]] {
                      int steps = 0;
                      for (int n = t.global[0] * 39 + t.global[1] + 1; n > 1; ++steps)
                        n = n % 2 == 0 ? n / 2 : n + 1;
                      t.barrier.wait();
                      out[t.global] = steps;
                    });
  CHECK_ELEMENTS(elements_of(out), tabulate(22 * 39, [](int i) {
                   int steps = 0;
                   for (int n = i + 1; n > 1; ++steps)
                     n = n % 2 == 0 ? n / 2 : n + 1;
                   return steps;
                 }));
}

BOOST_DATA_TEST_CASE(groups_on_a_border_keep_their_masks, kernel_accelerators(), target) {
  const ints data = irregular(1000);
  const array_view<const int> in(1000, data);
  for (const int border : {0, 31, 32, 333, std::numeric_limits<int>::max() - 100})
    check_rows(target, 3, 700, [=](int row, int column) [[cpu, hc]] {
      if (column == border + row || static_cast<unsigned>(column - 40) > 600U)
        return in[row];
      const auto shifted = static_cast<int>(static_cast<unsigned>(column) + border);
      return shifted > 500 ? in[column + 1] : -in[column - 1];
    });
}

BOOST_DATA_TEST_CASE(each_way_through_a_region_has_its_own_bound, kernel_accelerators(), target) {
  const array_view<int> out(256);
  parallel_for_each(target.get_default_view(), out.get_extent().tile(128),
                    [=](tiled_index<1> t) [[hc]] {
                      tile_static int part[128];
                      const int own = t.local[0];
                      part[own] = t.global[0];
                      for (int stride = t.tile_dim[0] / 2; stride > 0; stride /= 2) {
                        t.barrier.wait();
                        if (own < stride)
                          part[own] += part[own + stride];
                      }
                      out[t.global] = own == 0 ? part[0] : own;
                    });
  CHECK_ELEMENTS(elements_of(out),
                 tabulate(256, [](int i) { return i % 128 != 0 ? i % 128 : 128 * i + 8128; }));
}

BOOST_DATA_TEST_CASE(masks_and_partners_may_be_anything, kernel_accelerators(), target) {
  const ints data = tabulate(1024, [](int i) { return i * 7; });
  const array_view<const int> in(1024, data);
  for (const int bits : {0, 1, 5, 16, 31, 37, 64, 95, 255}) {
    check_against_host(target, [=](int i) [[cpu, hc]] {
      const int wrapped = i + 40 >= bits + 100 ? i - 60 : i + 40;
      return in[(i + 3) & bits] + 3 * in[i & -bits] + 5 * in[i >> (bits & 7)] +
             (i % 3 != 0 ? in[i ^ bits] : 0) + 11 * in[wrapped];
    });
    ints written(256, -1);
    const array_view<int> out(256, written);
    parallel_for_each(target.get_default_view(), extent<1>(threads), [=](index<1> i) [[hc]] {
      if (i[0] % 5 != 0)
        out[i[0] ^ bits] = i[0];
    });
    CHECK_ELEMENTS(elements_of(out), tabulate(256, [&](int i) {
                     return (i ^ bits) < threads && (i ^ bits) % 5 != 0 ? i ^ bits : -1;
                   }));
  }
}

template <int Size> struct record {
  int field[Size];
};

template <int Size> static void check_records(const accelerator& target) {
  ints data = irregular(threads * Size);
  ints expected = data;
  const ints sources = tabulate(threads * Size, [](int i) { return i * 3; });
  const auto update = [](int i, const record<Size>* in, record<Size>* out) [[cpu, hc]] {
    const int far = i * 37 % threads;
    record<Size> own = out[i];
    for (int k = 0; k < Size; ++k)
      own.field[k] += in[far].field[Size - 1 - k];
    out[i] = own;
    if (own.field[0] % 3 == 0) {
      out[i].field[Size - 2] = in[i].field[0];
      out[i].field[Size - 1] = in[i].field[Size - 1] + out[i].field[Size - 2];
    }
  };
  const auto* const host_in = reinterpret_cast<const record<Size>*>(sources.data());
  for (int i = 0; i < threads; ++i)
    update(i, host_in, reinterpret_cast<record<Size>*>(expected.data()));
  const array_view<const record<Size>> in(threads, host_in);
  const array_view<record<Size>> out(threads, reinterpret_cast<record<Size>*>(data.data()));
  parallel_for_each(target.get_default_view(), extent<1>(threads),
                    [=](index<1> i) [[hc]] { update(i[0], &in[0], &out[0]); });
  out.synchronize();
  CHECK_ELEMENTS(data, expected);
}

BOOST_DATA_TEST_CASE(the_fields_of_a_record_move_together, kernel_accelerators(), target) {
  check_records<3>(target);
  check_records<4>(target);
  check_records<11>(target);
}

BOOST_DATA_TEST_CASE(a_transposed_access_runs_column_by_column, kernel_accelerators(), target) {
  const ints data = tabulate(53 * 37, [](int i) { return i; });
  const array_view<const int, 2> in(53, 37, data);
  check_rows(target, 37, 53,
             [=](int row, int column) [[cpu, hc]] { return in(column, row) * 100 + row; });
}

BOOST_DATA_TEST_CASE(short_loops_fill_a_halo, kernel_accelerators(), target) {
  const concurrency::array_view<int, 2> out(32, 48);
  parallel_for_each(
      concurrency::accelerator(target.get_device_path()).get_default_view(),
      out.get_extent().tile<16, 16>(), [=](concurrency::tiled_index<16, 16> t) restrict(amp) {
        tile_static int patch[20][35];
        for (int y = t.local[0]; y < 20; y += 16)
          for (int x = t.local[1]; x < 35; x += 16)
            patch[y][x] = (t.tile_origin[0] + y) * 100 + t.tile_origin[1] + x;
        t.barrier.wait();
        out[t] = patch[t.local[0] + 4][t.local[1] + 19] + patch[t.local[0]][t.local[1]];
      });
  CHECK_ELEMENTS(tabulate(32 * 48, [&](int i) { return out(i / 48, i % 48); }),
                 tabulate(32 * 48, [](int i) { return 2 * (i / 48 * 100 + i % 48) + 419; }));
}

BOOST_DATA_TEST_CASE(a_block_of_atomics_keeps_each_threads_order, kernel_accelerators(), target) {
  const ints data = irregular(threads);
  const array_view<const int> in(threads, data);
  ints zeros(threads + 11), seen(threads, -1);
  const array_view<int> counts(threads + 11, zeros), out(threads, seen);
  parallel_for_each(target.get_default_view(), in.get_extent(), [=](index<1> i) [[hc]] {
    if (i[0] > 70 && i[0] % 7 == 0)
      return;
    const int value = in[i];
    counts[i] = value;
    atomic_fetch_add(&counts[threads + value], 1);
    atomic_fetch_add(&counts[i], 100);
    out[i] = atomic_fetch_add(&counts[i], value);
  });
  ints expected_counts(threads + 11), expected_out(threads, -1);
  for (int i = 0; i < threads; ++i)
    if (i <= 70 || i % 7 != 0) {
      expected_counts[i] = 2 * data[i] + 100;
      ++expected_counts[threads + data[i]];
      expected_out[i] = data[i] + 100;
    }
  CHECK_ELEMENTS(elements_of(counts), expected_counts);
  CHECK_ELEMENTS(elements_of(out), expected_out);
}

BOOST_DATA_TEST_CASE(a_large_output_is_streamed_from_any_alignment, kernel_accelerators(), target) {
  constexpr int size = (8 << 20) + 77;
  ints data(size + 2, -1);
  const array_view<int> out(size, &data[1]);
  parallel_for_each(target.get_default_view(), out.get_extent(),
                    [=](index<1> i) [[hc]] { out[i] = i[0]; });
  out.synchronize();
  ints expected(size + 2, -1);
  std::iota(expected.begin() + 1, expected.end() - 1, 0);
  BOOST_TEST((data == expected));
}

BOOST_DATA_TEST_CASE(a_large_output_is_whole_with_rows_of_any_length, kernel_accelerators(),
                     target) {
  // Too short to bypass the caches, and just long enough.
  for (const int columns : {75, 515}) {
    const int rows = (8 << 20) / columns + 1;
    ints data(rows * columns + 2, -1);
    const array_view<int, 2> out(rows, columns, &data[1]);
    parallel_for_each(target.get_default_view(), out.get_extent(),
                      [=](index<2> at) [[hc]] { out[at] = at[0] * columns + at[1]; });
    out.synchronize();
    ints expected(data.size(), -1);
    std::iota(expected.begin() + 1, expected.end() - 1, 0);
    BOOST_TEST((data == expected), columns << " columns");
  }
}

BOOST_DATA_TEST_CASE(no_deferred_atomic_update_is_lost, kernel_accelerators(), target) {
  constexpr int size = 200000, bin_count = 2500;
  ints bins(bin_count), expected(bin_count);
  const auto bin_of = [](int i) [[cpu, hc]] { return i % 7 * 1024 % bin_count + i % 400; };
  for (int i = 0; i < size; ++i)
    expected[bin_of(i) % bin_count] -= i % 9;
  const array_view<int> counts(bin_count, bins);
  parallel_for_each(target.get_default_view(), extent<1>(size), [=](index<1> i) [[hc]] {
    atomic_fetch_sub(&counts[bin_of(i[0]) % bin_count], i[0] % 9);
  });
  CHECK_ELEMENTS(elements_of(counts), expected);
}

BOOST_DATA_TEST_CASE(a_thread_sees_its_own_atomic_update, kernel_accelerators(), target) {
  ints zeros(threads);
  const array_view<int> counts(threads, zeros);
  const array_view<const int> same = counts;
  CHECK_ELEMENTS(run_threads(target, threads,
                             [=](int i) [[hc]] {
                               atomic_fetch_add(&counts[i], i);
                               return same[i];
                             }),
                 tabulate(threads, [](int i) { return i; }));
}

BOOST_DATA_TEST_CASE(threads_that_share_a_counter_get_ranges_of_their_own, kernel_accelerators(),
                     target) {
  int total = 0;
  const array_view<int> counter(1, &total);
  const ints starts = run_threads(target, threads, [=](int i) [[hc]] {
    return i % 4 != 0 ? atomic_fetch_add(&counter[0], i % 4) : 0;
  });
  ints owners(counter[0]);
  for (int i = 0; i < threads; ++i)
    for (int k = 0; k < i % 4; ++k)
      ++owners.at(starts[i] + k);
  CHECK_ELEMENTS(owners, ints(owners.size(), 1));
}

BOOST_AUTO_TEST_SUITE_END()
