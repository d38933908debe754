/// \file
/// copy_if in one pass: each thread packs its row in tile memory, and learns where that belongs.
#pragma once

#include <hcamp/core/detail/algorithms/chain.h>
#include <hcamp/core/detail/algorithms/row.h>

#pragma GCC visibility push(hidden)
namespace hcamp {
namespace detail {
namespace algorithms {

template <class Shape, class T, class Predicate> struct copy_if_kernel {
  HCAMP_AMP void operator()(const member& me) const {
    tile_static cell<T> cells[Shape::elements];
    tile_static int starts[Shape::threads + 1];
    const int kept = move_to_front(me, cells);
    const partial_sums<int> rows =
        algorithms::scan_across<Shape::threads>(me.thread, Shape::threads, kept, plus());
    const int before = tiles.sum_before(me, rows.total, plus());
    const int end = (me.tile == 0 ? 0 : before) + rows.through;
    starts[me.thread] = end - kept;
    if (me.thread == Shape::threads - 1) {
      starts[Shape::threads] = end;
      if ((me.tile + 1) * Shape::elements >= input.size())
        total[0] = end;
    }
    wait_for_tile();

    // The threads of a warp store one row at a time.
    constexpr int warp = lesser(+Shape::threads, 32);
#pragma unroll 8
    for (int turn = 0; turn < warp; ++turn) {
      const int owner = me.thread / warp * warp + turn;
      const int start = starts[owner];
      const int length = lesser(starts[owner + 1], output.size()) - start;
      for (int k = me.thread % warp; k < lesser(length, +Shape::items); k += warp)
        output[start + k] = cells[owner * Shape::items + k].value;
    }
  }

  /// Leaves the elements that pass at the start of the thread's row of cells.
  HCAMP_AMP int move_to_front(const member& me, cell<T>* cells) const {
    const row<Shape, T, view<const T>> own(me, input, input.size(), cells);
    int kept = 0;
#pragma unroll(Shape::threads > 1 ? Shape::items : 4)
    for (int i = 0; i < own.size(); ++i) {
      const T value = own[i];
      cells[me.thread * Shape::items + kept].value = value;
      kept += algorithms::call<bool>(predicate, value) && !own.is_filler(i) ? 1 : 0;
    }
    return kept;
  }

  view<const T> input;
  view<T> output;
  view<int> total;
  chain<int, Shape::threads> tiles;
  Predicate predicate;
};

template <class Shape, class T, class Predicate>
int copy_if_in(const site& on, const view<const T>& input, const view<T>& output,
               const Predicate& predicate) {
  const int tiles = pieces_of(input.size(), Shape::elements);
  const copy_if_kernel<Shape, T, Predicate> kernel = {
      input, output, on.scratch<int>(1), {on, tiles}, predicate};
  on.launch_tiles<Shape>(tiles, kernel);
  return kernel.total.fetch();
}

/// Gives how many elements pass, and copies those that fit. The output may start where the input
/// does, since a tile writes only once all earlier ones have read.
template <class T, class Predicate>
int copy_if(const site& on, const view<const T>& input, const view<T>& output,
            const Predicate& predicate) {
  if (input.size() == 0)
    return 0;
  return on.is_cpu() ? algorithms::copy_if_in<cpu_rows<T, 32768>>(on, input, output, predicate)
                     : algorithms::copy_if_in<gpu_rows<T>>(on, input, output, predicate);
}

} // namespace algorithms
} // namespace detail
} // namespace hcamp
#pragma GCC visibility pop
