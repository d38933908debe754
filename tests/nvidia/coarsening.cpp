/// \file
/// Kernels whose threads a GPU runs several at a time. HCAMP_TUNE makes it do so for any size.
#include "kernels/per_thread.h"

#include <hcamp_cuda.h>

BOOST_AUTO_TEST_SUITE(coarsening)

using namespace hc_test;
using namespace hc;

/// Several whole blocks of any factor, and a ragged one.
constexpr int length = 3 * 2048 + 77;

template <class T> void check_stream(const accelerator& target, int shift) {
  std::vector<T> input(length + shift), output(length + shift + 1, T(99));
  for (int i = 0; i < length + shift; ++i)
    input[i] = static_cast<T>(i % 50);
  {
    const auto in = array_view<const T>(length + shift, input).section(shift, length);
    const auto out = array_view<T>(length + shift + 1, output).section(0, length);
    parallel_for_each(target.get_default_view(), in.get_extent(), [=](index<1> i) [[hc]] {
      if (i[0] != 1001)
        out[i] = static_cast<T>(in[i] + i[0] % 3);
    });
  }
  CHECK_ELEMENTS(ints(output.begin(), output.end()), tabulate(length + shift + 1, [=](int i) {
                   return i < length && i != 1001 ? (i + shift) % 50 + i % 3 : 99;
                 }));
}

BOOST_DATA_TEST_CASE(wide_accesses_suit_any_section, kernel_accelerators(), target) {
  for (const int shift : {0, 1, 2, 16}) {
    check_stream<unsigned char>(target, shift);
    check_stream<short>(target, shift);
    check_stream<float>(target, shift);
    check_stream<double>(target, shift);
  }
}

BOOST_DATA_TEST_CASE(a_thread_sees_its_own_store_through_another_view, kernel_accelerators(),
                     target) {
  const array_view<int> first(length);
  const array_view<int> second = first.section(0, length);
  parallel_for_each(target.get_default_view(), first.get_extent(), [=](index<1> i) [[hc]] {
    first[i] = i[0];
    second[i] += 5;
    first[i] *= 2;
  });
  CHECK_ELEMENTS(elements_of(first), tabulate(length, [](int i) { return 2 * (i + 5); }));
}

BOOST_DATA_TEST_CASE(neighbours_may_go_separate_ways, kernel_accelerators(), target) {
  const ints numbers = irregular(length);
  const array_view<const int> in(length, numbers);
  const auto body = [=](int i) [[cpu, hc]] {
    int value = in[i];
    if (i % 700 < 350 || in[(i + 9) % length] > 4)
      value += in[length - 1 - i] > 5 ? in[i / 2] : 100;
    for (int turn = 0; turn < in[3]; ++turn)
      if (in[(i + turn) % length] != in[turn])
        value += in[value % length];
    return value;
  };
  CHECK_ELEMENTS(run_threads(target, length, body), tabulate(length, body));
}

BOOST_DATA_TEST_CASE(rows_end_anywhere, kernel_accelerators(), target) {
  for (const int rows : {1, 63, 64, 203}) {
    constexpr int layers = 2, columns = 45;
    const ints numbers = irregular(layers * rows * columns);
    const array_view<const int, 3> in(layers, rows, columns, numbers);
    const array_view<int, 3> out(in.get_extent());
    const auto body = [=](int z, int y, int x) [[cpu, hc]] {
      int sum = y > 0 && y + 1 < rows ? in(z, y - 1, x) + in(z, y + 1, x) : -1;
      for (int k = 0; k < in.get_extent()[2]; ++k)
        sum += in(z, y, k) * in(1 - z, 0, (x + k) % columns);
      return sum;
    };
    parallel_for_each(target.get_default_view(), out.get_extent(),
                      [=](index<3> i) [[hc]] { out[i] = body(i[0], i[1], i[2]); });
    CHECK_ELEMENTS(elements_of(out), tabulate(layers * rows * columns, [&](int i) {
                     return body(i / columns / rows, i / columns % rows, i % columns);
                   }));
  }
}

BOOST_DATA_TEST_CASE(tiles_of_run_time_size_share_their_memory, kernel_accelerators(), target) {
  constexpr int layers = 4, rows = 24, columns = 32;
  for (const int tile_rows : {3, 8, 12}) {
    const array_view<int, 3> out(layers, rows, columns);
    parallel_for_each(target.get_default_view(), out.get_extent().tile(2, tile_rows, 16),
                      [=](tiled_index<3> t) [[hc]] {
                        tile_static int shared[2][12][16];
                        shared[t.local[0]][t.local[1]][t.local[2]] =
                            (t.global[0] * rows + t.global[1]) * columns + t.global[2];
                        t.barrier.wait();
                        out[t.global] =
                            shared[1 - t.local[0]][tile_rows - 1 - t.local[1]][t.local[2]];
                      });
    CHECK_ELEMENTS(elements_of(out), tabulate(layers * rows * columns, [=](int i) {
                     const int row = i / columns % rows;
                     const int mirrored = row - 2 * (row % tile_rows) + tile_rows - 1;
                     return (((i / columns / rows) ^ 1) * rows + mirrored) * columns + i % columns;
                   }));
  }
}

BOOST_DATA_TEST_CASE(only_a_gpu_lends_its_stream, kernel_accelerators(), target) {
  const accelerator_view view = target.get_default_view();
  const auto fail_with_stream = [&] {
    hcamp::with_cuda_stream(view, [](CUstream_st* stream) {
      throw std::length_error(stream != nullptr ? "a stream" : "null");
    });
  };
  if (target.get_device_path().find(L"cuda:") == 0)
    BOOST_CHECK_EXCEPTION(fail_with_stream(), std::length_error, mentions{"a stream"});
  else
    BOOST_CHECK_EXCEPTION(fail_with_stream(), unsupported_feature, mentions{"NVIDIA"});
}

BOOST_AUTO_TEST_SUITE_END()
