/// \file
/// How the data of views moves between the host and accelerators.
#include "support/amp_test.h"

#include <thread>

using namespace amp_test;
using namespace concurrency;

BOOST_AUTO_TEST_SUITE(amp_coherence)

static void add(const accelerator& target, const array_view<int, 2>& view, int amount) {
  parallel_for_each(target.default_view, view.extent,
                    [=](index<2> at) restrict(amp) { view[at] += amount; });
}

static void fill(const accelerator& target, const array_view<int, 2>& view, int value) {
  parallel_for_each(target.default_view, view.extent,
                    [=](index<2> at) restrict(amp) { view[at] = value; });
}

/// The values as a kernel sees them.
static ints read_on(const accelerator& target, const array_view<const int, 2>& view) {
  const array_view<int, 2> seen(view.extent);
  parallel_for_each(target.default_view, view.extent,
                    [=](index<2> at) restrict(amp) { seen[at] = view[at]; });
  return elements_of(seen);
}

BOOST_DATA_TEST_CASE(host_and_kernels_take_turns, kernel_accelerators(), target) {
  ints data(4, 0);
  const array_view<int, 2> view(2, 2, data);
  const array_view<const int, 2> read_only = view;
  for (int round = 1; round <= 3; ++round) {
    add(target, view, 10);
    BOOST_TEST(read_only(0, 0) == 10 * round);
    view(0, 1) += 1;
    view[1][0] += 2;
  }
  CHECK_ELEMENTS(read_on(target, view), {30, 33, 36, 30});
}

BOOST_DATA_TEST_CASE(a_write_after_a_kernel_has_only_read_is_seen, kernel_accelerators(), target) {
  ints data(2, 0);
  const array_view<int, 2> view(1, 2, data);
  view(0, 0) = 1;
  CHECK_ELEMENTS(read_on(target, view), {1, 0});
  view(0, 1) = 2;
  CHECK_ELEMENTS(read_on(target, view), {1, 2});
}

BOOST_DATA_TEST_CASE(interleaved_sections_keep_their_own_results, kernel_accelerators(), target) {
  ints data(12, 0);
  const array_view<int, 2> whole(3, 4, data);
  const array_view<int, 2> left = whole.section(0, 0, 3, 2);
  const array_view<int, 2> right = whole.section(0, 2, 3, 2);

  add(target, left, 1);
  right(1, 0) = 50;
  add(target, whole.section(1, 1, 2, 2), 100);
  BOOST_TEST(left(2, 1) == 101);
  right(0, 1) = 7;
  whole.synchronize();
  CHECK_ELEMENTS(data, {1, 1, 0, 7, 1, 101, 150, 0, 1, 101, 100, 0});
}

BOOST_DATA_TEST_CASE(discarding_a_section_spares_the_rest, kernel_accelerators(), target) {
  ints data = counting(9);
  const array_view<int, 2> whole(3, 3, data);
  const array_view<int, 2> column = whole.section(0, 1, 3, 1);
  add(target, whole, 10);
  column.discard_data();
  fill(target, column, -1);
  whole.synchronize();
  CHECK_ELEMENTS(data, {10, -1, 12, 13, -1, 15, 16, -1, 18});
}

BOOST_DATA_TEST_CASE(a_host_write_after_discarding_is_kept, kernel_accelerators(), target) {
  ints data(1, 0);
  const array_view<int, 2> view(1, 1, data);
  view(0, 0) = 1;
  view.discard_data();
  view(0, 0) = 2;
  CHECK_ELEMENTS(read_on(target, view), {2});
}

BOOST_AUTO_TEST_CASE(discarded_results_are_not_written_back) {
  ints data(4, 3);
  {
    const array_view<int, 2> view(2, 2, data);
    fill(accelerator(accelerator::direct3d_ref), view, 9);
    view.discard_data();
  }
  CHECK_ELEMENTS(data, {3, 3, 3, 3});
}

BOOST_DATA_TEST_CASE(refresh_shows_direct_writes_to_kernels, kernel_accelerators(), target) {
  ints data(4, 1);
  const array_view<const int, 2> view(2, 2, data);
  CHECK_ELEMENTS(read_on(target, view), {1, 1, 1, 1});
  data[3] = 8;
  view.section(1, 1, 1, 1).refresh();
  CHECK_ELEMENTS(read_on(target, view), {1, 1, 1, 8});
}

BOOST_DATA_TEST_CASE(synchronizing_for_writing_needs_no_refresh, kernel_accelerators(), target) {
  ints data(2, 1);
  const array_view<int, 2> view(1, 2, data);
  add(target, view, 1);
  view.synchronize(access_type_read_write);
  data[0] += 5;
  CHECK_ELEMENTS(read_on(target, view), {7, 2});
}

BOOST_DATA_TEST_CASE(asynchronous_forms_synchronize_too, kernel_accelerators(), target) {
  ints data(2, 1);
  const array_view<int, 2> view(1, 2, data);
  view.synchronize_to_async(target.get_default_view()).get();
  add(target, view, 1);
  view.synchronize_async().get();
  CHECK_ELEMENTS(data, {2, 2});

  add(target, view, 1);
  view.synchronize_async(access_type_read_write).get();
  data[0] += 5;
  CHECK_ELEMENTS(read_on(target, view), {8, 3});
}

BOOST_DATA_TEST_CASE(the_last_view_writes_back, kernel_accelerators(), target) {
  ints data(4, 0);
  {
    array_view<int, 2> view(2, 2, data);
    add(target, view, 1);
    view = view.section(1, 0, 1, 2);
    add(target, view, 10);
  }
  CHECK_ELEMENTS(data, {1, 1, 11, 11});
}

BOOST_DATA_TEST_CASE(data_moves_between_accelerators, kernel_accelerators(), target) {
  for (const wchar_t* other_path : {L"simd", L"ref"}) {
    const accelerator other(other_path);
    array<int, 2> values(2, 3, counting(6).begin(), target.get_default_view());
    const array_view<int, 2> view = values;
    add(target, view, 10);
    add(other, view.section(0, 1, 2, 1), 100);
    CHECK_ELEMENTS(read_on(target, view), {10, 111, 12, 13, 114, 15});
    add(other, view, 1000);
    CHECK_ELEMENTS(values, {1010, 1111, 1012, 1013, 1114, 1015});
  }
}

BOOST_DATA_TEST_CASE(host_threads_share_one_view, kernel_accelerators(), target) {
  constexpr int rows = 4, columns = 501;
  ints data(rows * columns, 0);
  const array_view<int, 2> view(rows, columns, data);
  add(target, view, 1);

  std::vector<std::thread> threads;
  threads.reserve(rows);
  for (int row = 0; row < rows; ++row)
    threads.emplace_back([&view, row] {
      for (int column = 0; column < columns; ++column)
        view(row, column) += view[row][column] * (row * columns + column);
    });
  for (std::thread& thread : threads)
    thread.join();
  CHECK_ELEMENTS(read_on(target, view), counting(rows * columns, 1));
}

BOOST_AUTO_TEST_SUITE_END()
