/// \file
/// Loops in which a tile's threads share the cells of a patch, with and without a need for each
/// cell to stay with its thread.
#include "support/amp_test.h"

using namespace amp_test;
using namespace concurrency;

BOOST_AUTO_TEST_SUITE(tile_fills)

namespace {

constexpr int height = 4, width = 16, tile_threads = height * width, tiles = 3;
constexpr int rows = 10, columns = 18, cells = rows * columns;
constexpr int untouched = -1;

int label(int cell) restrict(cpu, amp) { return cell / columns * 100 + cell % columns; }

/// Every thread calls `fill(patch, its number)`, after it has cleared its own cells.
template <class Fill, class Expected>
void check_patch(const accelerator& target, const Fill& fill, const Expected& expected) {
  const array_view<int, 2> out(tiles, cells);
  const auto domain = extent<2>(height, tiles * width).tile<height, width>();
  parallel_for_each(target.default_view, domain, [=](tiled_index<height, width> t) restrict(amp) {
    tile_static int patch[cells];
    const int own = t.local[0] * width + t.local[1];
    for (int cell = own; cell < cells; cell += tile_threads)
      patch[cell] = untouched;
    fill(patch, own);
    for (int cell = own; cell < cells; cell += tile_threads)
      out(t.tile[1], cell) = patch[cell];
    t.barrier.wait();
  });
  std::vector<int> all;
  all.reserve(std::size_t{tiles} * cells);
  for (int place = 0; place < tiles * cells; ++place)
    all.push_back(expected(place % cells));
  CHECK_ELEMENTS(elements_of(out), all);
}

} // namespace

BOOST_DATA_TEST_CASE(own_cells_need_no_barrier_before_or_after, kernel_accelerators(), target) {
  check_patch(
      target,
      [](int* patch, int own) restrict(amp) {
        for (int cell = own; cell < cells; cell += tile_threads)
          patch[cell] = label(cell);
      },
      [](int cell) { return label(cell); });
}

BOOST_DATA_TEST_CASE(a_value_of_the_thread, kernel_accelerators(), target) {
  check_patch(
      target,
      [](int* patch, int own) restrict(amp) {
        for (int cell = own; cell < cells; cell += tile_threads)
          patch[cell] = label(cell) + own;
      },
      [](int cell) { return label(cell) + cell % tile_threads; });
}

BOOST_DATA_TEST_CASE(a_cell_that_follows_from_an_earlier_one, kernel_accelerators(), target) {
  check_patch(
      target,
      [](int* patch, int own) restrict(amp) {
        for (int cell = own; cell < cells; cell += tile_threads)
          patch[cell] = cell < tile_threads ? label(cell) : patch[cell - tile_threads] + 1;
      },
      [](int cell) { return label(cell % tile_threads) + cell / tile_threads; });
}

BOOST_DATA_TEST_CASE(the_last_store_to_a_cell_stays, kernel_accelerators(), target) {
  check_patch(
      target,
      [](int* patch, int own) restrict(amp) {
        for (int cell = own; cell < cells; cell += tile_threads)
          if (label(cell) % 3 != 0)
            patch[cell % tile_threads] = label(cell);
      },
      [](int place) {
        int last = untouched;
        for (int cell = place; place < tile_threads && cell < cells; cell += tile_threads)
          last = label(cell) % 3 != 0 ? label(cell) : last;
        return last;
      });
}

BOOST_DATA_TEST_CASE(only_some_threads_take_part, kernel_accelerators(), target) {
  check_patch(
      target,
      [](int* patch, int own) restrict(amp) {
        if (own % 5 != 0)
          for (int cell = own; cell < cells; cell += tile_threads)
            patch[cell] = label(cell);
      },
      [](int cell) { return cell % tile_threads % 5 != 0 ? label(cell) : untouched; });
}

BOOST_DATA_TEST_CASE(some_cells_are_left_out, kernel_accelerators(), target) {
  check_patch(
      target,
      [](int* patch, int own) restrict(amp) {
        for (int cell = own; cell < cells; cell += 2 * tile_threads)
          patch[cell] = label(cell);
      },
      [](int cell) { return cell / tile_threads != 1 ? label(cell) : untouched; });
  check_patch(
      target,
      [](int* patch, int own) restrict(amp) {
        for (int cell = own; cell < cells - 5; cell += tile_threads)
          patch[cell] = label(cell);
      },
      [](int cell) { return cell < cells - 5 ? label(cell) : untouched; });
}

BOOST_AUTO_TEST_SUITE_END()
