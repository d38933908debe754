/// \file
/// What programs may do while their work has not finished, from one thread and from many.
#include "runtime/runtime_test.h"

#include <atomic>

BOOST_AUTO_TEST_SUITE(work_in_flight)

using namespace runtime_test;

constexpr int size = 100;

BOOST_AUTO_TEST_CASE(arrays_in_a_growing_vector_move_no_data) {
  const hc::accelerator_view queue = new_view(L"test:a");
  const std::size_t moved_before = test_devices::bytes_moved();
  constexpr int count = 40;
  std::vector<hc::array<int>> arrays;
  for (int nth = 0; nth < count; ++nth) {
    // NOLINTNEXTLINE(performance-inefficient-vector-operation)
    hc::array<int>& last = arrays.emplace_back(size, queue);
    hc::parallel_for_each(last.get_extent(),
                          [&last, nth](hc::index<1> i) [[hc]] { last[i] = nth + i[0]; });
  }
  BOOST_TEST(test_devices::bytes_moved() == moved_before);
  BOOST_TEST(test_devices::live_device_allocations() == count);
  for (int nth = 0; nth < count; ++nth)
    CHECK_ELEMENTS(arrays[nth], counting(size, nth));
}

BOOST_AUTO_TEST_CASE(memory_is_not_reused_under_its_reader) {
  const hc::accelerator_view queue = new_view(L"test:a");
  const hc::array_view<int> result(size);
  {
    const hc::array<int> dying(size, counting(size).begin(), queue);
    assign(queue, result, dying);
  }
  const hc::array<int> successor(size, ints(size, -1).begin(), new_view(L"test:a"));
  CHECK_ELEMENTS(elements_of(result), counting(size));

  int* const raw = hc::am_alloc(sizeof(int), queue.get_accelerator(), 0);
  add_raw(queue, raw, 0);
  BOOST_TEST(hc::am_free(raw) == AM_SUCCESS);
  BOOST_TEST(queue.get_is_empty());
}

BOOST_AUTO_TEST_CASE(an_ended_array_serves_the_next_on_its_queue_without_a_wait) {
  const hc::accelerator_view queue = new_view(L"test:a");
  const hc::array<int> numbers(size, counting(size).begin(), queue);
  hc::array<int> result(size, queue);
  const long allocations = test_devices::live_device_allocations();
  {
    const test_devices::pause paused;
    for (int round = 0; round < 100; ++round) {
      hc::array<int> scratch(size, queue);
      assign(queue, scratch, round == 0 ? numbers : result);
      add(queue, scratch, 1);
      assign(queue, result, scratch);
    }
    BOOST_TEST(test_devices::live_device_allocations() == allocations + 1);
  }
  // Another queue must wait before it writes to memory that the first still reads.
  hc::array<int> successor(size, queue);
  assign(new_view(L"test:a"), successor, numbers).wait();
  CHECK_ELEMENTS(result, counting(size, 100));
}

BOOST_AUTO_TEST_CASE(the_end_of_an_array_waits_for_what_the_program_can_see) {
  const hc::accelerator_view queue = new_view(L"test:a");
  hc::pinned_vector<int> value{0};
  add_raw(queue, value.data(), 1);
  add(queue, hc::array<int>(size, queue), 1);
  BOOST_TEST(value[0] == 1);
}

BOOST_AUTO_TEST_CASE(spare_memory_is_given_back_before_an_allocation_fails) {
  const hc::accelerator_view queue = new_view(L"test:a");
  add(queue, hc::array<int>(size, queue), 1);
  test_devices::fail_call(1);
  const hc::array<int> larger(2 * size, queue);
  BOOST_TEST(test_devices::has_failed_a_call());
  BOOST_TEST(queue.get_is_empty());
}

BOOST_AUTO_TEST_CASE(an_upload_in_passing_holds_up_no_other_queue) {
  const test_devices::short_cuts taken;
  const hc::accelerator_view first = new_view(L"test:a");
  const hc::accelerator_view second = new_view(L"test:a");
  const ints numbers = counting(size);
  const hc::array_view<const int> input(size, numbers);
  const hc::array_view<int> early(size), late(size);
  {
    const test_devices::pause paused;
    assign(first, early, input);
    BOOST_TEST(input[1] == 1);
    assign(second, late, input);
  }
  CHECK_ELEMENTS(elements_of(late), numbers);
  CHECK_ELEMENTS(elements_of(early), numbers);
}

BOOST_AUTO_TEST_CASE(markers_and_asynchronous_calls_do_not_block) {
  const hc::accelerator_view first = new_view(L"test:a");
  const hc::accelerator_view second = new_view(L"simd");
  hc::pinned_vector<int> value{0};
  ints data = counting(size);
  const hc::array_view<int> view(size, data);
  add(first, view, 0).wait();

  std::optional<test_devices::pause> paused(std::in_place);
  add(first, view, 1);
  const hc::completion_future fetched = view.synchronize_async();
  second.create_blocking_marker({add_raw(first, value.data(), 1), fetched});
  int* const raw = value.data();
  const hc::completion_future last =
      hc::parallel_for_each(second, hc::extent<1>(1), [=](hc::index<1>) [[hc]] { *raw *= 10; });
  BOOST_CHECK(last.wait_for(std::chrono::milliseconds(5)) == std::future_status::timeout);
  BOOST_TEST(!fetched.is_ready());
  BOOST_TEST(second.get_pending_async_ops() == 2);
  paused.reset();

  last.wait();
  BOOST_TEST(value[0] == 10);
  CHECK_ELEMENTS(data, counting(size, 1));
}

BOOST_AUTO_TEST_CASE(any_amount_of_work_may_wait_behind_a_marker) {
  const hc::accelerator_view follower = new_view(L"simd");
  const hc::array_view<int> counter(1);
  counter[0] = 0;
  const gate closed;
  const hc::completion_future held = closed.hold(new_view(L"ref"));
  constexpr int count = 5000;
  for (int nth = 0; nth < count; ++nth) {
    follower.create_blocking_marker(held);
    add(follower, counter, 1);
  }
  for (int nth = 0; nth < 20; ++nth)
    hc::parallel_for_each(follower, counter.get_extent(), [=](hc::index<1> i) [[hc]] {
      if (counter[i] != count)
        hc::abort();
    });
  closed.open();
  BOOST_TEST(counter[0] == count);
}

BOOST_AUTO_TEST_CASE(many_queues_share_the_workers) {
  constexpr int threads = 4;
  constexpr int rounds = 5;
  constexpr int wide = 20'000;
  std::atomic<int> mistakes = 0;
  on_threads(threads, [&](int) {
    std::vector<hc::array<int>> arrays;
    std::generate_n(std::back_inserter(arrays), 40,
                    [] { return hc::array<int>(wide, ints(wide).begin(), new_view(L"simd")); });
    for (int round = 0; round < rounds; ++round)
      for (hc::array<int>& values : arrays)
        add(values.get_accelerator_view(), values, 1);
    for (const hc::array<int>& values : arrays)
      mistakes += ints(values) != ints(wide, rounds);
  });
  BOOST_TEST(mistakes == 0);
}

BOOST_AUTO_TEST_CASE(a_callback_may_launch_wait_and_outlive_its_future) {
  std::promise<int> later;
  std::atomic<int> seen = 0;
  {
    const hc::completion_future marker = new_view(L"test:a").create_marker();
    marker.then([&] { seen = later.get_future().get() + small_sum(new_view(L"test:a")); });
    marker.then([&] { later.set_value(10); });
  }
  finish_all();
  BOOST_TEST(seen == 13);
}

BOOST_AUTO_TEST_CASE(a_queues_callbacks_start_in_order) {
  const hc::accelerator_view queue = new_view(L"test:a");
  std::mutex mutex;
  ints order;
  const hc::array_view<int> values(size);
  for (int nth = 0; nth < size; ++nth)
    add(queue, values, 1).then([&, nth] {
      const std::lock_guard lock(mutex);
      order.push_back(nth);
    });
  finish_all();
  CHECK_ELEMENTS(order, counting(size));
}

BOOST_AUTO_TEST_CASE(an_exception_from_a_callback_surfaces_once) {
  new_view(L"simd").create_marker().then([] { throw std::logic_error("slipped out"); });
  BOOST_CHECK_EXCEPTION(finish_all(), hc::runtime_exception, mentions{"slipped out"});
  finish_all();
}

BOOST_AUTO_TEST_CASE(threads_share_views_queues_and_the_tracker) {
  constexpr int threads = 6;
  constexpr int rounds = 150;
  const std::vector queues{new_view(L"simd"), new_view(L"ref"), new_view(L"test:a"),
                           new_view(L"test:b")};
  const ints numbers = counting(size);
  const hc::array_view<const int> read_by_all(size, numbers);
  const hc::array_view<int> shared_out(threads * size);
  std::atomic<int> mistakes = 0;
  std::atomic<int> callbacks = 0;

  on_threads(threads, [&](int number) {
    const hc::array_view<int> own = shared_out.section(number * size, size);
    for (int round = 0; round < rounds; ++round) {
      const hc::accelerator_view& queue = queues[(number + round) % queues.size()];
      const hc::accelerator_view other =
          queues[round / 3 % queues.size()].get_accelerator().get_default_view();
      other.create_blocking_marker(assign(queue, own, read_by_all));
      const hc::completion_future done = add(other, own, round);
      if (round % 10 == 0)
        done.then([&] { ++callbacks; });
      if (round % 7 == 0)
        own.synchronize_async();
      mistakes += own[size - 1] != read_by_all[size - 1] + round;
      mistakes += hc::am_free(hc::am_alloc(1, queue.get_accelerator(), round % 2)) != AM_SUCCESS;
    }
  });
  finish_all();
  BOOST_TEST(mistakes == 0);
  BOOST_TEST(callbacks == threads * rounds / 10);
}

BOOST_AUTO_TEST_SUITE_END()
