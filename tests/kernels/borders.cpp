/// \file
/// Addresses that follow the thread's index except at a border, or that a branch chooses.
#include "kernels/per_thread.h"

#include <algorithm>
#include <limits>
#include <vector>

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(borders)

constexpr int rows = 6, columns = 192;

/// In tiles, groups of lanes have no version for the interior, and may span rows.
template <class Body> static void check_in_tiles(const accelerator& target, const Body& body) {
  const array_view<int, 2> out(rows, columns);
  parallel_for_each(target.get_default_view(), out.get_extent().tile(2, 64),
                    [=](tiled_index<2> t)
                        [[hc]] { out[t.global] = body(t.global[0], t.global[1]); });
  CHECK_ELEMENTS(elements_of(out),
                 tabulate(rows * columns, [&](int i) { return body(i / columns, i % columns); }));
}

BOOST_DATA_TEST_CASE(loads_cross_any_number_of_borders, kernel_accelerators(), target) {
  const ints data = tabulate(1024, [](int i) { return i * 7 + 1; });
  const array_view<const int> in(1024, data);
  for (const int reach : {0, 1, 2, 5, 15, 16, 40, 100}) {
    const auto body = [=](int row, int x) [[cpu, hc]] {
      const int floored = x > reach ? x - reach : 0;
      const int wrapped = x + row - (x + row >= 150 && x > reach ? 150 : 0);
      const int masked = x % 3 != 0 ? in[(x + row) % (reach + 1)] : 0;
      return in[floored] + 3 * in[wrapped] + 5 * masked + 11 * in[(x + reach) & 32] +
             13 * in[(x + reach) & 224];
    };
    check_in_tiles(target, body);
    check_against_host(target, [=](int i) [[cpu, hc]] { return body(3, i); });
  }
}

BOOST_DATA_TEST_CASE(stores_cross_any_number_of_borders, kernel_accelerators(), target) {
  for (const int width : {1, 7, 18, 32, 50, 200}) {
    ints padded(3 * threads, -1);
    ints expected = padded;
    const auto scatter = [width](int i, int* out) [[cpu, hc]] {
      if (i % 5 != 2)
        out[i / width * (width + 1) + i % width] = i;
      if ((i & 31) == 9)
        out[2 * threads + i / 32] = -i;
    };
    const array_view<int> out(3 * threads, padded);
    parallel_for_each(target.get_default_view(), extent<1>(threads),
                      [=](index<1> i) [[hc]] { scatter(i[0], out.data()); });
    for (int i = 0; i < threads; ++i)
      scatter(i, expected.data());
    CHECK_ELEMENTS(elements_of(out), expected);
  }
}

BOOST_DATA_TEST_CASE(only_the_chosen_address_is_read, kernel_accelerators(), target) {
  const ints choices = irregular(rows * columns);
  const ints numbers = tabulate(rows * columns, [](int i) { return 1000 + i; });
  const array_view<const int, 2> choice(rows, columns, choices);
  const array_view<const int, 2> number(rows, columns, numbers);
  for (const int limit : {0, 4, 11})
    check_in_tiles(target, [=](int y, int x) [[cpu, hc]] {
      const int kind = choice(y, x);
      // Far outside the view, where no thread chooses it.
      const int row = limit == 0 ? 100000000 : y;
      const int first = kind < limit ? number(row, x) : choice(y, columns - 1 - x);
      const int second = kind == 1 ? number(0, x) : kind == 2 ? choice(0, x) : number(y, limit);
      return first + 3 * second + 5 * (y % 2 == 0 ? number(y, x) : number(y, columns - 1 - x));
    });
}

BOOST_DATA_TEST_CASE(only_the_chosen_address_is_written, kernel_accelerators(), target) {
  const ints choices = irregular(threads);
  const array_view<const int> choice(threads, choices);
  ints both(2 * threads, -1);
  const array_view<int> out(2 * threads, both);
  parallel_for_each(target.get_default_view(), extent<1>(threads),
                    [=](index<1> i) [[hc]] { out[choice[i] > 4 ? i[0] : threads + i[0]] = i[0]; });
  CHECK_ELEMENTS(elements_of(out), tabulate(2 * threads, [&](int i) {
                   return (choices[i % threads] > 4) == (i < threads) ? i % threads : -1;
                 }));
}

BOOST_DATA_TEST_CASE(single_threads_fill_a_halo, kernel_accelerators(), target) {
  const ints data = tabulate(rows * columns, [](int i) { return i * i % 1009; });
  const array_view<const int, 2> in(rows, columns, data);
  const array_view<int, 2> out(rows, columns);
  for (const int marked : {0, 37, columns - 1, columns}) {
    parallel_for_each(target.get_default_view(), out.get_extent().tile(2, 32),
                      [=](tiled_index<2> t) [[hc]] {
                        tile_static int patch[2][34];
                        const int y = t.local[0], x = t.local[1];
                        const int row = t.global[0], column = t.global[1];
                        patch[y][x + 1] = in(row, column);
                        if (x == 0)
                          patch[y][x] = column > 0 ? in(row, column - 1) : 0;
                        if (x == t.tile_dim[1] - 1)
                          patch[y][x + 2] = column + 1 < columns ? in(row, column + 1) : 0;
                        t.barrier.wait();
                        int sum = patch[y][x] + 2 * patch[y][x + 2];
                        if (column == marked && y == 1)
                          sum = -in(row, column) - x;
                        out[t.global] = sum;
                      });
    CHECK_ELEMENTS(elements_of(out), tabulate(rows * columns, [&](int i) {
                     const int column = i % columns;
                     if (column == marked && i / columns % 2 == 1)
                       return -data[i] - column % 32;
                     return (column > 0 ? data[i - 1] : 0) +
                            2 * (column + 1 < columns ? data[i + 1] : 0);
                   }));
  }
}

BOOST_DATA_TEST_CASE(a_long_tile_has_borders_anywhere, kernel_accelerators(), target) {
  constexpr int size = 256, total = 3 * size;
  const ints data = tabulate(total, [](int i) { return i * 3 + 1; });
  const array_view<const int> in(total, data);
  const array_view<int> out(total);
  for (const int reach : {0, 1, 7, 8, 16, 33, 255, 256})
    for (const int count : {1, 300, 512, total - 1}) {
      parallel_for_each(target.get_default_view(), out.get_extent().tile(size),
                        [=](tiled_index<1> t) [[hc]] {
                          tile_static int before[size], shifted[size];
                          const int x = t.local[0];
                          before[x] = t.global[0] < count ? in[t.global] : -1;
                          shifted[x] = -x;
                          t.barrier.wait();
                          if (x >= reach && before[x] % 4 != 0)
                            shifted[x - reach] = before[x];
                          t.barrier.wait();
                          out[t.global] = shifted[x] + (x >= reach ? 5 * before[x - reach] : 0);
                        });
      const auto before = [&](int i) { return i < count ? data[i] : -1; };
      CHECK_ELEMENTS(elements_of(out), tabulate(total, [&](int i) {
                       const int x = i % size;
                       const bool is_replaced = x + reach < size && before(i + reach) % 4 != 0;
                       return (is_replaced ? before(i + reach) : -x) +
                              (x >= reach ? 5 * before(i - reach) : 0);
                     }));
    }
}

/// Several of the widest groups fit between two borders.
constexpr int long_row = 701;

template <class Body> static void check_long_row(const accelerator& target, const Body& body) {
  CHECK_ELEMENTS(run_threads(target, long_row, body), tabulate(long_row, body));
}

BOOST_DATA_TEST_CASE(an_index_keeps_its_stride_only_between_borders, kernel_accelerators(),
                     target) {
  const ints data = tabulate(2048, [](int i) { return i * 7 + 1; });
  const array_view<const int> in(2048, data);
  for (const int edge : {1, 63, 64, 65, 128, 200, 319, 700}) {
    BOOST_TEST_INFO_SCOPE("edge " << edge);
    check_long_row(target, [=](int x) [[cpu, hc]] {
      return in[x < edge ? edge : x] + 3 * in[x > edge + 255 ? edge + 255 : x];
    });
    check_long_row(target, [=](int x) [[cpu, hc]] {
      return in[(x - 130) % edge + edge] + 3 * in[(x - 130) / edge + 130];
    });
    check_long_row(target, [=](int x) [[cpu, hc]] {
      return in[(x + edge) >> 7] + 3 * in[(x + edge) & 255] + 5 * in[x == edge ? 0 : x + 1];
    });
    check_long_row(target, [=](int x) [[cpu, hc]] {
      const unsigned wrapped = static_cast<unsigned>(x) - edge;
      return in[wrapped % 1000] + (wrapped < 256 ? 0 : 3 * in[x < edge ? edge - x : x - edge]);
    });
  }
}

BOOST_DATA_TEST_CASE(a_division_that_no_thread_reaches_does_not_trap, kernel_accelerators(),
                     target) {
  const ints data = tabulate(long_row, [](int i) { return i * 7 + 1; });
  const array_view<const int> in(long_row, data);
  for (const int divisor : {-1, 0, 90})
    for (const int start : {0, std::numeric_limits<int>::min()})
      check_long_row(target, [=](int x) [[cpu, hc]] {
        return divisor > 0 && start == 0 ? in[(start + x) / divisor + start / divisor] : in[x];
      });
}

BOOST_DATA_TEST_CASE(a_window_reaches_a_border_before_its_centre, kernel_accelerators(), target) {
  const ints data = tabulate(long_row, [](int i) { return i * i % 1009; });
  const array_view<const int> in(long_row, data);
  for (const int radius : {-1, 0, 1, 29, 61, 64, 400}) {
    BOOST_TEST_INFO_SCOPE("radius " << radius);
    check_long_row(target, [=](int x) [[cpu, hc]] {
      int sum = 0;
      for (int k = -radius; k <= radius; ++k)
        sum += k * in[x - k < 0 ? 0 : x - k >= long_row ? long_row - 1 : x - k];
      return sum;
    });
    check_long_row(target, [=](int x) [[cpu, hc]] {
      int sum = 0;
      for (int i = x - radius; i <= x + radius; ++i)
        if (i >= 0 && radius - 1 >= 0 && i < long_row)
          sum += in[i];
      return sum;
    });
  }
}

BOOST_DATA_TEST_CASE(a_window_may_take_steps_of_any_size, kernel_accelerators(), target) {
  const ints data = tabulate(long_row, [](int i) { return i * i % 1009; });
  const array_view<const int> in(long_row, data);
  // The last two steps go round all unsigned numbers, and end near the start.
  for (const unsigned step : {0U, 3U, 50U, -7U, 0x40000001U, 0x80000002U})
    for (const unsigned taps : {1U, 5U})
      check_long_row(target, [=](int x) [[cpu, hc]] {
        int sum = 0;
        for (unsigned k = 0; k < taps; ++k)
          if (x + k * step < long_row)
            sum += in[static_cast<int>(x + k * step)];
        return sum;
      });
}

BOOST_DATA_TEST_CASE(a_skipped_thread_may_have_a_negative_index, kernel_accelerators(), target) {
  const ints data = tabulate(long_row, [](int i) { return i % 5; });
  const array_view<const int> in(long_row, data);
  for (const unsigned edge : {5U, 70U})
    check_long_row(target, [=](int x) [[cpu, hc]] {
      const int i = static_cast<int>(x - edge);
      int sum = 0;
      if (i >= 0)
        for (int k = 0; k < in[3]; ++k)
          sum = sum * in[k] + in[i];
      return sum;
    });
}

BOOST_DATA_TEST_CASE(an_index_may_be_mirrored_or_wrapped, kernel_accelerators(), target) {
  const ints data = tabulate(long_row, [](int i) { return i * i % 1009; });
  const array_view<const int> in(long_row, data);
  for (const int n : {40, 333, long_row})
    for (const int radius : {0, 1, 9, 39}) {
      BOOST_TEST_INFO_SCOPE("length " << n << ", radius " << radius);
      check_long_row(target, [=](int x) [[cpu, hc]] {
        const auto mirrored = [=](int i) [[cpu, hc]] {
          if (i < 0)
            return -i - 1;
          return i >= n ? 2 * n - 1 - i : i;
        };
        return in[mirrored(x % n - radius)] + 3 * in[mirrored(x % n + radius)];
      });
      check_long_row(target, [=](int x) [[cpu, hc]] {
        int sum = 0;
        for (int k = radius; k >= -radius; --k) {
          int i = x % n + k;
          if (i < 0)
            i += n;
          else if (i >= n)
            i -= n;
          const std::size_t length = n;
          sum += k * in[i] + in[static_cast<int>((length + x - k) % length)];
        }
        return sum;
      });
    }
}

BOOST_DATA_TEST_CASE(a_window_may_end_at_a_border, kernel_accelerators(), target) {
  const ints data = tabulate(long_row, [](int i) { return i * i % 1009; });
  const array_view<const int> in(long_row, data);
  for (const int radius : {0, 2, 17, 400}) {
    BOOST_TEST_INFO_SCOPE("radius " << radius);
    check_long_row(target, [=](int x) [[cpu, hc]] {
      const int last = x + radius < long_row ? x + radius : long_row - 1;
      int sum = 0;
      for (int i = x < radius ? 0 : x - radius; i <= last; ++i)
        sum = sum / 2 + in[i];
      return sum;
    });
    check_long_row(target, [=](int x) [[cpu, hc]] {
      int sum = 0;
      for (int k = 0, i = x; k < (x < radius ? x : radius); ++k, i += 3)
        sum = sum / 2 + in[x - k] + (i < long_row ? in[i] : 0);
      return sum;
    });
  }
}

BOOST_DATA_TEST_CASE(a_guard_may_keep_out_the_clamped_threads, kernel_accelerators(), target) {
  const ints data = tabulate(rows * columns, [](int i) { return i * i % 1009; });
  const array_view<const int, 2> in(rows, columns, data);
  for (const int margin : {0, 1, 2, 70})
    check_in_tiles(target, [=](int y, int x) [[cpu, hc]] {
      const int left = x - 2 < 0 ? 0 : x - 2, right = x + 2 < columns ? x + 2 : columns - 1;
      const bool is_inside = y > 0 && x >= margin && y <= margin + 2 && x < columns - margin;
      const bool is_rim = y == 0 || x == margin || y == margin || x == columns - 1;
      return (is_inside ? in(y - 1, left) + 3 * in(y, right) : -1) + (is_rim ? 5000 : 0);
    });
}

BOOST_DATA_TEST_CASE(an_update_in_place_leaves_other_elements_alone, kernel_accelerators(),
                     target) {
  const ints offers = irregular(long_row);
  const array_view<const int> offer(long_row, offers);
  for (const int start : {0, 1, 5, 11}) {
    ints least(long_row, start), finder(long_row, -1);
    const array_view<int> best(long_row, least), by(long_row, finder);
    parallel_for_each(target.get_default_view(), best.get_extent(), [=](index<1> i) [[hc]] {
      if (offer[i] < best[i]) {
        best[i] = offer[i];
        by[i] = i[0];
      }
    });
    CHECK_ELEMENTS(elements_of(best),
                   tabulate(long_row, [&](int i) { return std::min(offers[i], start); }));
    CHECK_ELEMENTS(elements_of(by),
                   tabulate(long_row, [&](int i) { return offers[i] < start ? i : -1; }));
  }
}

BOOST_DATA_TEST_CASE(a_thread_may_sum_up_a_block_of_bytes, kernel_accelerators(), target) {
  constexpr int pitch = 402;
  std::vector<unsigned char> bytes(48 * pitch);
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<unsigned char>(i * 2654435761U >> 13);
  const array_view<const unsigned char, 2> in(48, pitch, bytes);
  for (const int side : {0, 3, 16, 45})
    check_against_host(target, [=](int i) [[cpu, hc]] {
      // It overflows in the largest blocks.
      unsigned short sum = 65000;
      const int left = i / 9 * 16;
      for (int y = 0; y < side; ++y)
        for (int x = left; x < left + side; ++x) {
          const int difference = in(y, x) - in(y + i % 3, x + 1);
          sum += difference < 0 ? -difference : difference;
        }
      return static_cast<int>(sum);
    });
}

BOOST_AUTO_TEST_SUITE_END()
