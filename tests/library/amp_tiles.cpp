/// \file
/// Tiled extents and indices, tile_static memory and barriers.
#include "support/amp_test.h"

using namespace amp_test;
using namespace concurrency;

BOOST_AUTO_TEST_SUITE(amp_tiles)

BOOST_AUTO_TEST_CASE(pad_and_truncate_give_whole_tiles) {
  const tiled_extent<4, 8, 2> ragged = extent<3>(9, 16, 3).tile<4, 8, 2>();
  CHECK_ELEMENTS(components_of(ragged), {9, 16, 3});
  CHECK_ELEMENTS(components_of(ragged.tile_extent), {4, 8, 2});
  CHECK_ELEMENTS(components_of(ragged.pad()), {12, 16, 4});
  constexpr int longest_multiple = 0x7fffffff / 1000 * 1000;
  BOOST_TEST(extent<1>(longest_multiple).tile<1000>().pad()[0] == longest_multiple);
  CHECK_ELEMENTS(components_of(ragged.truncate()), {8, 16, 2});
  BOOST_TEST(ragged.tile_dim1 == 8);
  BOOST_TEST(tiled_extent<16>::rank == 1);
}

BOOST_DATA_TEST_CASE(a_tiled_index_places_its_thread, kernel_accelerators(), target) {
  struct place {
    index<3> global, local, tile, origin;
  };
  const extent<3> domain(4, 9, 10);
  const array_view<place, 3> places(domain);
  parallel_for_each(target.get_default_view(), domain.tile<2, 3, 5>(),
                    [=](tiled_index<2, 3, 5> t) restrict(amp) {
                      places[t] = place{t.global, t.local, t.tile, t.tile_origin};
                    });

  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 9; ++j)
      for (int k = 0; k < 10; ++k) {
        const place& seen = places(i, j, k);
        BOOST_CHECK(seen.global == index<3>(i, j, k));
        BOOST_CHECK(seen.local == index<3>(i % 2, j % 3, k % 5));
        BOOST_CHECK(seen.tile == index<3>(i / 2, j / 3, k / 5));
        BOOST_CHECK(seen.origin == seen.global - seen.local);
      }
}

template <int Size> static void check_each_tile_is_reversed(const accelerator& target) {
  constexpr int length = 3 * Size;
  ints data = counting(length);
  const array_view<int> view(data);
  parallel_for_each(target.default_view, view.extent.tile<Size>(),
                    [=](tiled_index<Size> t) restrict(amp) {
                      tile_static int shared[Size];
                      shared[t.local[0]] = view[t];
                      t.barrier.wait_with_tile_static_memory_fence();
                      view[t] = shared[t.tile_extent[0] - 1 - t.local[0]];
                    });

  ints expected = counting(length);
  for (auto tile = expected.begin(); tile != expected.end(); tile += Size)
    std::reverse(tile, tile + Size);
  CHECK_ELEMENTS(elements_of(view), expected);
}

BOOST_DATA_TEST_CASE(threads_trade_values_across_a_barrier, kernel_accelerators(), target) {
  check_each_tile_is_reversed<1>(target);
  check_each_tile_is_reversed<13>(target);
  check_each_tile_is_reversed<1024>(target);
}

BOOST_DATA_TEST_CASE(barriers_order_global_memory, kernel_accelerators(), target) {
  constexpr int size = 37, steps = 5;
  ints data = counting(2 * size);
  const array_view<int> view(data);
  parallel_for_each(target.get_default_view(), view.extent.tile<size>(),
                    [=](tiled_index<size> t) restrict(amp) {
                      for (int step = 0; step < steps; ++step) {
                        const int next = view[t.tile_origin[0] + (t.local[0] + 1) % size];
                        t.barrier.wait_with_all_memory_fence();
                        view[t] = next;
                        global_memory_fence(t.barrier);
                        t.barrier.wait_with_global_memory_fence();
                      }
                    });

  for (int i = 0; i < 2 * size; ++i)
    BOOST_TEST(view[i] == i / size * size + (i + steps) % size);
}

BOOST_DATA_TEST_CASE(padded_tiles_transpose_a_ragged_matrix, kernel_accelerators(), target) {
  constexpr int rows = 11, columns = 21;
  const ints source = counting(rows * columns);
  const array_view<const int, 2> in(rows, columns, source);
  const array_view<int, 2> out(columns, rows);
  parallel_for_each(target.get_default_view(), in.extent.tile<8, 8>().pad(),
                    [=](tiled_index<8, 8> t) restrict(amp) {
                      tile_static int memory[64];
                      const array_view<int, 2> block(8, 8, &memory[0]);
                      block[t.local] = in.extent.contains(t.global) ? in[t] : 0;
                      tile_static_memory_fence(t.barrier);
                      all_memory_fence(t.barrier);
                      t.barrier.wait();
                      const index<2> to = index<2>(t.tile_origin[1], t.tile_origin[0]) + t.local;
                      if (out.extent.contains(to))
                        out[to] = block(t.local[1], t.local[0]);
                    });

  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column)
      BOOST_TEST(out(column, row) == in(row, column));
}

BOOST_DATA_TEST_CASE(fences_keep_the_first_warp_in_step, kernel_accelerators(), target) {
  const array_view<int> sums(2);
  parallel_for_each(target.default_view, extent<1>(128).tile<64>(),
                    [=](tiled_index<64> t) restrict(amp) {
                      tile_static int part[64];
                      const int me = t.local[0];
                      part[me] = t.global[0];
                      t.barrier.wait();
                      if (me < 32)
                        for (int stride = 32; stride > 0; stride /= 2) {
                          part[me] += part[me + stride];
                          tile_static_memory_fence(t.barrier);
                        }
                      if (me == 0)
                        sums[t.tile] = part[0];
                    });
  CHECK_ELEMENTS(elements_of(sums), {63 * 32, 191 * 32});
}

BOOST_AUTO_TEST_SUITE_END()
