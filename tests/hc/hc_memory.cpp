/// \file
/// Raw memory from am_alloc, and the queues and futures that order work on it.
#include "support/hc_test.h"

#include <hc_am.hpp>

#include <memory>
#include <thread>

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(hc_memory)

namespace {

constexpr int size = 1001;
constexpr std::size_t bytes = size * sizeof(int);

using block = std::unique_ptr<int, am_status_t (*)(void*)>;

block allocate(const accelerator& target, unsigned flags = 0) {
  int* const memory = am_alloc(bytes, target, flags);
  BOOST_TEST_REQUIRE(memory != nullptr);
  return {memory, am_free};
}

completion_future scale_and_add(const accelerator_view& queue, int* values, int factor, int term) {
  return parallel_for_each(queue, extent<1>(size),
                           [=](index<1> i) [[hc]] { values[i[0]] = values[i[0]] * factor + term; });
}

ints read_through(const accelerator_view& queue, const int* values) {
  ints result(size);
  queue.copy(values, result.data(), bytes);
  return result;
}

} // namespace

BOOST_DATA_TEST_CASE(a_queue_runs_copies_and_kernels_in_order, kernel_accelerators(), target) {
  const accelerator_view queue = target.create_view();
  const block first = allocate(target);
  const block second = allocate(target);
  const ints ones(size, 1);

  queue.copy_async(ones.data(), first.get(), bytes);
  for (int digit = 2; digit <= 5; ++digit)
    scale_and_add(queue, first.get(), 10, digit);
  queue.copy_async(first.get(), second.get(), bytes);
  CHECK_ELEMENTS(read_through(queue, second.get()), ints(size, 12345));
}

BOOST_DATA_TEST_CASE(each_way_to_wait_shows_results_in_pinned_memory, kernel_accelerators(),
                     target) {
  const accelerator_view queue = target.create_view(execute_any_order, queuing_mode_immediate);
  BOOST_TEST(queue.get_execute_order() == execute_any_order);
  const block pinned = allocate(target, amHostPinned);
  int* const values = pinned.get();
  std::fill_n(values, size, 0);

  scale_and_add(queue, values, 1, 1).wait(hcWaitModeActive);
  BOOST_TEST(values[size - 1] == 1);

  const completion_future launched = scale_and_add(queue, values, 1, 1);
  queue.wait();
  BOOST_TEST(launched.is_ready());
  BOOST_TEST(values[size - 1] == 2);

  scale_and_add(queue, values, 1, 1);
  queue.create_marker().get();
  BOOST_TEST(values[size - 1] == 3);

  const auto seen = std::make_shared<std::promise<int>>();
  scale_and_add(queue, values, 1, 1).then([=] { seen->set_value(values[size - 1]); });
  BOOST_TEST(seen->get_future().get() == 4);
}

BOOST_DATA_TEST_CASE(a_blocking_marker_orders_two_queues, kernel_accelerators(), target) {
  const accelerator_view first = target.create_view();
  const accelerator_view second = target.create_view();
  const block values = allocate(target);
  const ints ones(size, 1);

  second.create_blocking_marker(first.copy_async(ones.data(), values.get(), bytes));
  first.create_blocking_marker({completion_future(), scale_and_add(second, values.get(), 10, 2)});
  scale_and_add(first, values.get(), 10, 3);
  CHECK_ELEMENTS(read_through(first, values.get()), ints(size, 123));
}

BOOST_DATA_TEST_CASE(each_host_thread_has_its_own_default_view, kernel_accelerators(), target) {
  const accelerator_view mine = target.get_default_view();
  accelerator_view theirs = mine;
  std::thread([&] { theirs = target.get_default_view(); }).join();
  BOOST_CHECK(mine == target.get_default_view());
  BOOST_CHECK(theirs != mine);
  theirs.create_marker().wait();
}

BOOST_DATA_TEST_CASE(am_copy_takes_the_destination_first, kernel_accelerators(), target) {
  const block values = allocate(target);
  ints result(size);
  BOOST_TEST(am_copy(values.get(), counting(size).data(), bytes) == AM_SUCCESS);
  BOOST_TEST(am_copy(result.data(), values.get(), bytes) == AM_SUCCESS);
  CHECK_ELEMENTS(result, counting(size));
}

BOOST_DATA_TEST_CASE(an_array_adopts_raw_memory, kernel_accelerators(), target) {
  const accelerator_view queue = target.get_default_view();
  const block values = allocate(target);
  queue.copy(counting(size).data(), values.get(), bytes);
  {
    array<int> adopted(size, queue, static_cast<void*>(values.get()));
    BOOST_TEST(adopted.accelerator_pointer() == values.get());
    parallel_for_each(adopted.get_extent(), [&adopted](index<1> i) [[hc]] { adopted[i] += 5; });
    CHECK_ELEMENTS(adopted, counting(size, 5));
  }
  CHECK_ELEMENTS(read_through(queue, values.get()), counting(size, 5));
}

BOOST_DATA_TEST_CASE(an_array_sees_writes_through_its_raw_address, kernel_accelerators(), target) {
  const accelerator_view queue = target.get_default_view();
  array<int> values(size, counting(size).begin(), queue);
  scale_and_add(queue, values.accelerator_pointer(), 1, 7);
  CHECK_ELEMENTS(values, counting(size, 7));
  BOOST_TEST(values.section(3, 2).accelerator_pointer() == values.accelerator_pointer() + 3);
}

BOOST_DATA_TEST_CASE(failures_are_null_or_a_status, kernel_accelerators(), target) {
  BOOST_CHECK(am_alloc(0, target, 0) == nullptr);
  BOOST_CHECK(!am_alloc(std::size_t{1} << 60, target, 0));
  ints host(size + 1);
  BOOST_TEST(am_free(host.data()) == AM_ERROR_MISC);
  BOOST_TEST(am_free(nullptr) == AM_SUCCESS);
  BOOST_TEST(am_copy(allocate(target).get(), host.data(), bytes + 1) == AM_ERROR_MISC);
}

BOOST_AUTO_TEST_CASE(a_captured_host_pointer_works_only_in_shared_memory) {
  ints host(size, 1);
  const accelerator reference(L"ref");
  BOOST_TEST(!reference.has_cpu_accessible_am());
  BOOST_CHECK_EXCEPTION(scale_and_add(reference.get_default_view(), host.data(), 1, 1),
                        runtime_exception, mentions{"'values'"});
  scale_and_add(accelerator(L"simd").get_default_view(), host.data(), 1, 1).wait();
  CHECK_ELEMENTS(host, ints(size, 2));
}

BOOST_AUTO_TEST_SUITE_END()
