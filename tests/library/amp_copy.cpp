/// \file
/// copy and copy_async, and the futures that they give.
#include "support/amp_test.h"

#include <chrono>
#include <deque>
#include <iterator>
#include <list>
#include <sstream>

using namespace amp_test;
using namespace concurrency;

BOOST_AUTO_TEST_SUITE(amp_copy)

BOOST_DATA_TEST_CASE(copies_join_any_two_of_array_and_view, kernel_accelerators(), target) {
  for (const int size : {1, 1001}) {
    const ints source = counting(size, 5);
    ints result(size);
    array<int> first(size, target.get_default_view());
    array<int> second(size, accelerator(accelerator::direct3d_ref).default_view);
    const array_view<int> between(size);
    const array_view<int> last(result);

    copy(array_view<const int>(source), first);
    copy(first, second);
    copy(second, between);
    copy(between, last);
    last.synchronize();
    CHECK_ELEMENTS(result, source);
  }
}

BOOST_DATA_TEST_CASE(asynchronous_copies_run_in_the_order_of_their_data, kernel_accelerators(),
                     target) {
  const ints source = counting(4097);
  ints result(4097);
  array<int> first(4097, target.create_view());
  array<int> second(4097, target.create_view());
  array<int> third(4097, target.create_view());
  const array_view<int> one(4097);
  const array_view<int> other(4097);

  copy_async(source.begin(), source.end(), first);
  copy_async(first, second);
  copy_async(second, one);
  copy_async(one, other);
  copy_async(other, third);
  copy_async(third, result.begin()).get();
  CHECK_ELEMENTS(result, source);
}

BOOST_DATA_TEST_CASE(copies_follow_the_pitch_of_sections, kernel_accelerators(), target) {
  const array<int, 2> from(3, 5, counting(15).begin(), target.get_default_view());
  array<int, 2> to(3, 3, ints(9, -1).begin(), target.get_default_view());
  from.section(1, 2, 2, 2).copy_to(to.section(0, 1, 2, 2));
  const int column[] = {70, 80, 90};
  copy(column, to.section(0, 0, 3, 1));
  CHECK_ELEMENTS(to, {70, 7, 8, 80, 12, 13, 90, -1, -1});
}

BOOST_DATA_TEST_CASE(the_sides_of_a_copy_may_overlap, kernel_accelerators(), target) {
  array<int> values(6, counting(6).begin(), target.get_default_view());
  copy(values.section(0, 4), values.section(2, 4));
  CHECK_ELEMENTS(values, {0, 1, 0, 1, 2, 3});
}

BOOST_DATA_TEST_CASE(a_short_range_fills_the_first_elements, kernel_accelerators(), target) {
  for (int count = 0; count <= 12; ++count) {
    array<int, 3> values(3, 3, 4, ints(36, -1).begin(), target.get_default_view());
    const array_view<int, 3> part = values.section(1, 1, 1, 2, 2, 3);
    ints expected = counting(count);
    copy(expected.begin(), expected.end(), part);
    expected.resize(12, -1);
    CHECK_ELEMENTS(elements_of(part), expected);
    const ints all = values;
    BOOST_TEST(std::count(all.begin(), all.end(), -1) == 36 - count);
  }
}

BOOST_AUTO_TEST_CASE(any_iterator_will_do) {
  array<int> values(3);
  const array_view<int> view = values;
  const std::list<short> narrow = {1, 2, 3};
  copy_async(narrow.begin(), narrow.end(), view).get();
  std::deque<double> wide;
  copy_async(view, std::back_inserter(wide)).get();
  BOOST_CHECK(wide == std::deque<double>({1, 2, 3}));

  const ints source = counting(3);
  copy_async(source.rbegin(), values).get();
  CHECK_ELEMENTS(values, {2, 1, 0});
  copy_async(source.data(), view).get();
  CHECK_ELEMENTS(values, {0, 1, 2});
}

BOOST_DATA_TEST_CASE(a_deque_fills_and_is_filled, kernel_accelerators(), target) {
  constexpr int rows = 30, columns = 40;
  const ints source = counting(rows * columns);
  const std::deque<int> from(source.begin(), source.end());
  array<int, 2> values(rows, columns, from.begin(), target.default_view);
  parallel_for_each(values.extent, [&](index<2> i) restrict(amp) { values[i] += 1; });
  copy(from.begin(), from.begin() + 1, values);
  copy(from.begin(), values.section(0, 1, 2, 1));
  std::deque<int> to(from.size());
  copy(values, to.begin());

  ints expected = counting(rows * columns, 1);
  expected[0] = expected[1] = 0;
  expected[columns + 1] = 1;
  CHECK_ELEMENTS(ints(to.begin(), to.end()), expected);
}

BOOST_AUTO_TEST_CASE(an_iterator_may_run_over_the_views_own_source) {
  ints source = counting(5);
  const array_view<int> view(5, source);
  copy(source.rbegin(), source.rend(), view);
  CHECK_ELEMENTS(source, {4, 3, 2, 1, 0});
  copy(view, source.rbegin());
  CHECK_ELEMENTS(source, counting(5));
}

BOOST_AUTO_TEST_CASE(an_iterator_need_not_return_itself_from_a_step) {
  struct cursor {
    int value;
    int operator*() { return value; } // NOLINT(readability-make-member-function-const)
    void operator++() { value += 2; }
  };
  array<int> values(3);
  copy(cursor{1}, values);
  CHECK_ELEMENTS(values, {1, 3, 5});
}

BOOST_AUTO_TEST_CASE(a_copy_takes_no_more_from_a_stream_than_it_needs) {
  std::istringstream text("4 5 6 7");
  array<int> values(3);
  copy(std::istream_iterator<int>(text), values);
  CHECK_ELEMENTS(values, {4, 5, 6});
  BOOST_TEST(*std::istream_iterator<int>(text) == 7);
}

BOOST_DATA_TEST_CASE(every_way_to_wait_sees_the_finished_copy, kernel_accelerators(), target) {
  const ints source = counting(50001);
  const array<int> values(50001, source.begin(), target.get_default_view());
  ints timed(50001), dated(50001), shared(50001), called_back(50001);

  BOOST_CHECK(copy_async(values, timed.begin()).wait_for(std::chrono::hours::max()) ==
              std::future_status::ready);
  BOOST_CHECK(timed == source);

  BOOST_CHECK(
      copy_async(values, dated.begin()).wait_until(std::chrono::steady_clock::time_point::max()) ==
      std::future_status::ready);
  BOOST_CHECK(dated == source);

  const std::shared_future<void> standard = copy_async(values, shared.begin());
  standard.get();
  BOOST_CHECK(shared == source);

  const auto was_complete = std::make_shared<std::promise<bool>>();
  copy_async(values, called_back.begin()).then([&, was_complete] {
    was_complete->set_value(called_back == source);
  });
  BOOST_TEST(was_complete->get_future().get());
}

BOOST_AUTO_TEST_CASE(the_element_type_and_the_rank_may_be_named) {
  const ints source = counting(3);
  const array_view<int> view(3);
  array<int> values(3);
  copy<int, 1>(array_view<const int>(source), view);
  copy_async<int, 1>(view, values).get();
  CHECK_ELEMENTS(values, source);
}

BOOST_AUTO_TEST_CASE(moving_a_future_leaves_an_empty_one) {
  completion_future first = accelerator().default_view.create_marker();
  const completion_future copied = first;
  const completion_future moved = std::move(first);
  BOOST_TEST(copied.valid());
  BOOST_TEST(moved.valid());
  BOOST_TEST(!first.valid()); // NOLINT(bugprone-use-after-move)
  BOOST_TEST(!std::shared_future<void>(completion_future()).valid());
}

BOOST_AUTO_TEST_SUITE_END()
