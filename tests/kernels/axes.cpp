/// \file
/// Kernels that the CPU target runs along other axes than those of their launch, or from a panel.
#include "kernels/per_thread.h"

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(axes)

BOOST_DATA_TEST_CASE(tiles_that_only_name_threads, kernel_accelerators(), target) {
  constexpr int rows = 37, columns = threads;
  for (const int side : {3, 16}) {
    const array_view<int, 2> global(rows, columns), local(rows, columns);
    const tiled_extent<2> domain = global.get_extent().tile(side, side + 1);
    parallel_for_each(target.get_default_view(), domain, [=](tiled_index<2> t) [[hc]] {
      global[t.global] = (t.tile_origin[0] - 1 + t.local[0]) * 1000 + t.global[1];
    });
    parallel_for_each(target.get_default_view(), domain,
                      [=](tiled_index<2> t) [[hc]] { local[t.global] = t.global[1] + t.local[1]; });
    CHECK_ELEMENTS(elements_of(global), tabulate(rows * columns, [](int i) {
                     return (i / columns - 1) * 1000 + i % columns;
                   }));
    CHECK_ELEMENTS(elements_of(local), tabulate(rows * columns, [=](int i) {
                     return i % columns + i % columns % (side + 1);
                   }));
  }
}

BOOST_DATA_TEST_CASE(the_first_index_may_be_the_fastest, kernel_accelerators(), target) {
  constexpr int columns = threads, rows = 5, planes = 3;
  const array_view<int> flat(planes * rows * columns);
  parallel_for_each(target.get_default_view(), extent<3>(columns, rows, planes),
                    [=](index<3> i)
                        [[hc]] { flat[(i[2] * rows + i[1]) * columns + i[0]] = i[0] - 7 * i[2]; });
  const array_view<int, 2> grid = flat.view_as(extent<2>(planes * rows, columns));
  parallel_for_each(target.get_default_view(), extent<2>(columns, planes * rows).tile(8, 4),
                    [=](tiled_index<2> t)
                        [[hc]] { grid(t.global[1], t.global[0]) += 1000 * t.global[1]; });
  CHECK_ELEMENTS(elements_of(flat), tabulate(planes * rows * columns, [](int i) {
                   return i % columns - 7 * (i / columns / rows) + 1000 * (i / columns);
                 }));
}

BOOST_DATA_TEST_CASE(a_flat_index_is_cut_into_rows, kernel_accelerators(), target) {
  constexpr int depth = 5, longest = 70'000;
  const ints numbers = irregular(depth * longest);
  const array_view<const int> in(depth * longest, numbers);
  for (const int width : {1, 7, -40, 45, 100'000})
    for (const int count : {threads, 20'011}) {
      const auto body = [=](int i) [[cpu, hc]] {
        int sum = i / width;
        for (int k = 0; k < depth + width % 2; ++k)
          sum = sum * 3 + in[k * 30'000 + i % width] * in[k + 20'011 + i / width];
        return sum + i;
      };
      CHECK_ELEMENTS(run_threads(target, count, body), tabulate(count, body));
    }
}

/// Runs `walk(in, out, row, length)` for each row, with views that are apart and that overlap.
template <class Walk> static void check_rows(const accelerator& target, const Walk& walk) {
  constexpr int rows = 21, pitch = 160, size = (rows + 1) * pitch;
  for (const int length : {0, 1, 5, 75})
    for (const int shift : {size, 0, 1}) {
      ints data = irregular(2 * size);
      ints expected = data;
      for (int row = 0; row < rows; ++row)
        walk(expected.data(), &expected[shift], row * pitch, length);
      const array_view<int> all(2 * size, data);
      const array_view<int> in = all.section(0, size), out = all.section(shift, size);
      parallel_for_each(target.get_default_view(), extent<1>(rows),
                        [=](index<1> row) [[hc]] { walk(in, out, row[0] * pitch, length); });
      all.synchronize();
      CHECK_ELEMENTS(data, expected);
    }
}

BOOST_DATA_TEST_CASE(a_walk_along_a_row_is_spread_over_lanes, kernel_accelerators(), target) {
  check_rows(target, [](const auto& in, const auto& out, int row, int length) [[cpu, hc]] {
    for (int k = 0; k < length; ++k)
      if (in[row + k] > 3)
        out[row + k] += in[row + k];
  });
  check_rows(target, [](const auto& in, const auto& out, int row, int length) [[cpu, hc]] {
    for (int k = length - 1; k >= 0; --k) {
      out[row + 2 * k] = in[row + k] + k;
      out[row + 2 * k + 1] = row;
    }
  });
}

BOOST_DATA_TEST_CASE(iterations_that_depend_on_each_other_keep_their_order, kernel_accelerators(),
                     target) {
  check_rows(target, [](const auto& in, const auto& out, int row, int length) [[cpu, hc]] {
    for (int k = 0; k < length; ++k)
      out[row + k + 1] = out[row + k] + in[row + k] % 3;
  });
  check_rows(target, [](const auto& in, const auto& out, int row, int length) [[cpu, hc]] {
    for (int k = 0; k < length; ++k)
      out[row + k] = out[row + k + 1] + in[row + k] % 3;
  });
}

BOOST_DATA_TEST_CASE(a_sum_in_a_view_is_seen_through_another, kernel_accelerators(), target) {
  check_rows(target, [](const auto& in, const auto& out, int row, int length) [[cpu, hc]] {
    for (int k = 0; k < length; ++k)
      out[row + 2] += in[row + k];
  });
}

/// Each size is the rows, the columns and the loop's length.
using product_sizes = std::initializer_list<std::array<int, 3>>;

template <class T, class Guard>
static void check_product(const accelerator& target, product_sizes sizes, Guard takes) {
  for (const auto& [rows, columns, depth] : sizes) {
    const int pitch = std::min(depth + 1, 50), length = depth;
    const ints numbers = irregular((rows + columns) * pitch + depth);
    const std::vector<T> data(numbers.begin(), numbers.end());
    const array_view<const T> in(static_cast<int>(data.size()), data);
    ints result = irregular(rows * columns);
    const auto update = [=](const auto& from, const auto& to, int y, int x, int at) [[cpu, hc]] {
      if (!takes(y, x))
        return;
      to[at] *= 2;
      for (int k = 0; k < length; ++k)
        to[at] += static_cast<int>(from[y * pitch + k] * from[x * pitch + k] - from[k + x]);
    };
    ints expected = result;
    for (int at = 0; at < rows * columns; ++at)
      update(data, expected.data(), at / columns, at % columns, at);
    const array_view<int> out(rows * columns, result);
    parallel_for_each(target.get_default_view(), extent<2>(rows, columns),
                      [=, width = columns](index<2> i)
                          [[hc]] { update(in, out, i[0], i[1], i[0] * width + i[1]); });
    out.synchronize();
    CHECK_ELEMENTS(result, expected);
  }
}

static const auto everywhere = [](int, int) [[cpu, hc]] { return true; };

BOOST_DATA_TEST_CASE(rows_share_a_panel, kernel_accelerators(), target) {
  const product_sizes sizes = {{3, 5, 4}, {43, 77, 19}, {16, 32, 0}};
  check_product<double>(target, sizes, everywhere);
  check_product<float>(target, sizes, [](int y, int x) [[cpu, hc]] { return x <= y && y != 35; });
}

BOOST_DATA_TEST_CASE(a_loop_outgrows_the_panel, kernel_accelerators(), target) {
  check_product<double>(target, {{9, 33, 140'000}}, everywhere);
}

BOOST_AUTO_TEST_SUITE_END()
