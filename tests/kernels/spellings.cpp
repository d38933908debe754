/// \file
/// Ways of writing a kernel that the compiler turns into others.
#include "kernels/per_thread.h"

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(spellings)

/// Small numbers, so that many elements are as good as the best.
BOOST_DATA_TEST_CASE(a_search_reads_its_best_element_again, kernel_accelerators(), target) {
  constexpr int pitch = 29;
  const ints data = irregular(threads * pitch);
  const array_view<const int> in(threads * pitch, data);
  for (const int length : {0, 1, 2, pitch}) {
    check_against_host(target, [=](int i) [[cpu, hc]] {
      int best = i % pitch;
      for (int k = 0; k < length; ++k)
        if (in[i * pitch + k] > in[i * pitch + best])
          best = k;
      return best;
    });
    check_against_host(target, [=](int i) [[cpu, hc]] {
      int best = 0;
      for (int k = 1; k < length; ++k)
        best = in[best * threads + i] < in[k * threads + i] ? best : k;
      return best;
    });
    // What it compares is not what it chooses.
    check_against_host(target, [=](int i) [[cpu, hc]] {
      int best = 0;
      for (int k = 1; k < length; ++k)
        if (in[i * pitch + k] >= in[i * pitch + best])
          best = k - 1;
      return best;
    });
  }
}

BOOST_DATA_TEST_CASE(a_step_or_a_wrap_depends_on_a_test, kernel_accelerators(), target) {
  for (const extent<2> size : {extent<2>(1, 2), extent<2>(37, 33), extent<2>(18, 147)}) {
    const int rows = size[0], columns = size[1];
    const ints data = irregular(rows * columns);
    const array_view<const int, 2> in(size, data);
    const auto value_at = [=](int y, int x) [[cpu, hc]] {
      int sum = in(y > 0 ? y - 1 : y, x < columns - 1 ? x + 1 : x) + 11 * in(y, x > 0 ? x - 1 : x);
      for (int offset = -2; offset <= 2; ++offset) {
        int column = x + offset;
        if (column < 0)
          column += columns;
        else if (column >= columns)
          column -= columns;
        sum = 3 * sum + in(y, column);
      }
      return sum;
    };
    const array_view<int> out(rows * columns);
    parallel_for_each(target.get_default_view(), size, [=](index<2> i) [[hc]] {
      out[i[0] * columns + i[1]] = value_at(i[0], i[1]);
    });
    CHECK_ELEMENTS(elements_of(out), tabulate(rows * columns, [&](int i) {
                     return value_at(i / columns, i % columns);
                   }));
  }
}

/// Each thread takes the value of the thread opposite in its tile, however short that is cut.
BOOST_DATA_TEST_CASE(tiles_of_a_written_size_may_be_cut_short, kernel_accelerators(), target) {
  for (const extent<2> size : {extent<2>(5, 17), extent<2>(8, 32), extent<2>(9, 32),
                               extent<2>(8, 47), extent<2>(70, 99)}) {
    const int rows = size[0], columns = size[1];
    const auto opposite = [](int place, int side, int length) {
      const int start = place / side * side;
      return (start + side < length ? start + side : length) - 1 - (place - start);
    };
    const array_view<int> out(rows * columns);
    parallel_for_each(target.get_default_view(), size.tile(4, 16), [=](tiled_index<2> t) [[hc]] {
      tile_static int cells[4][16];
      const int y = t.global[0], x = t.global[1];
      cells[t.local[0]][t.local[1]] = y * columns + x;
      t.barrier.wait();
      out[y * columns + x] = cells[t.tile_dim[0] - 1 - t.local[0]][t.tile_dim[1] - 1 - t.local[1]];
    });
    CHECK_ELEMENTS(elements_of(out), tabulate(rows * columns, [&](int i) {
                     return opposite(i / columns, 4, rows) * columns +
                            opposite(i % columns, 16, columns);
                   }));
  }
}

template <class T> static void check_resampling(const accelerator& target) {
  const ints numbers = irregular(5 * threads);
  const std::vector<T> data(numbers.begin(), numbers.end());
  for (const int start : {0, 1, 2, 3})
    for (const float scale : {0.0F, 0.3F, 1.9F, 4.1F}) {
      const array_view<const T> in = array_view<const T>(5 * threads, data).section(start, 900);
      check_against_host(target, [=](int i) [[cpu, hc]] {
        return static_cast<int>(in[static_cast<int>(static_cast<float>(i) * scale)]);
      });
    }
}

BOOST_DATA_TEST_CASE(bytes_and_shorts_are_resampled, kernel_accelerators(), target) {
  check_resampling<unsigned char>(target);
  check_resampling<short>(target);
}

/// Where the views coincide, each member depends on the one stored before.
BOOST_DATA_TEST_CASE(a_record_is_stored_between_loads, kernel_accelerators(), target) {
  for (const bool coincide : {false, true}) {
    const ints source = irregular(4 * threads);
    ints data = source, expected = source;
    const auto blend = [](const auto& from, auto&& to, int i) [[cpu, hc]] {
      for (int k = 0; k < 4; ++k)
        to[4 * i + k] = from[4 * i + k] + 7 * from[4 * i];
    };
    for (int i = 0; i < threads; ++i)
      blend(coincide ? expected : source, expected, i);
    const array_view<int> out(4 * threads, data);
    const array_view<const int> in =
        coincide ? array_view<const int>(out) : array_view<const int>(4 * threads, source);
    parallel_for_each(target.get_default_view(), extent<1>(threads),
                      [=](index<1> i) [[hc]] { blend(in, out, i[0]); });
    CHECK_ELEMENTS(elements_of(out), expected);
  }
}

BOOST_AUTO_TEST_SUITE_END()
