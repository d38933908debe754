/// \file
/// Raw memory from am_alloc, and the queues and futures that order work on it.
#include "support/hc_test.h"

#include <hc_am.hpp>
#include <pinned_vector.hpp>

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

BOOST_DATA_TEST_CASE(ticks_put_work_in_order_on_the_system_clock, kernel_accelerators(), target) {
  const accelerator_view queue = target.create_view();
  const block values = allocate(target);
  const ints ones(size, 1);
  // A GPU's times are tied to the host's clock only so closely.
  const std::uint64_t slack = get_tick_frequency() / 100;

  std::uint64_t previous = get_system_ticks();
  for (const completion_future& work :
       {queue.copy_async(ones.data(), values.get(), bytes),
        scale_and_add(queue, values.get(), 1, 1), queue.create_marker()}) {
    BOOST_TEST(work.get_begin_tick() + slack >= previous);
    BOOST_TEST(work.get_end_tick() >= work.get_begin_tick());
    BOOST_TEST(work.get_end_tick() == work.get_end_tick());
    previous = work.get_end_tick();
  }
  BOOST_TEST(get_system_ticks() + slack >= previous);
  BOOST_TEST(queue.get_is_empty());
  BOOST_TEST(completion_future().get_end_tick() == 0U);
}

BOOST_AUTO_TEST_CASE(all_accelerators_after_the_host_are_for_kernels) {
  const std::vector<accelerator> all = accelerator::get_all();
  BOOST_TEST(all.front() == accelerator(L"cpu"));
  for (std::size_t nth = 1; nth < all.size(); ++nth)
    BOOST_TEST(all[nth].is_hsa_accelerator());
  const accelerator reference(L"ref");
  BOOST_TEST((all.back() == reference) == (accelerator() == reference));
}

BOOST_DATA_TEST_CASE(an_accelerator_lists_its_live_views, kernel_accelerators(), target) {
  const std::size_t before = target.get_all_views().size();
  {
    const accelerator_view view =
        target.create_view(execute_in_order, queuing_mode_automatic, priority_low);
    BOOST_TEST(view.get_queue_priority() == priority_low);
    BOOST_CHECK(target.get_all_views().back() == view);
    BOOST_TEST(view.set_cu_mask(std::vector<bool>(target.get_cu_count(), true)));
    BOOST_TEST(!view.set_cu_mask({}));
  }
  BOOST_TEST(target.get_all_views().size() <= before);
  if (target.is_hsa_accelerator())
    BOOST_TEST(accelerator::get_all().at(target.get_seqnum() + 1) == target);
  BOOST_TEST(!target.get_is_peer(target));
}

BOOST_DATA_TEST_CASE(extended_copies_follow_their_pitches, kernel_accelerators(), target) {
  const accelerator_view queue = target.get_default_view();
  const block values = allocate(target);
  const AmPointerInfo any;
  const ints source = counting(size);
  constexpr std::size_t word = sizeof(int);
  queue.copy_ext(ints(size).data(), values.get(), bytes, hcMemcpyHostToDevice, any, any, false);
  queue.copy2d_async_ext(source.data() + 1, values.get(), 2 * word, 3, 10 * word, 3 * word,
                         hcMemcpyHostToDevice, any, any, &target);
  ints result(8);
  queue
      .copy_async_ext(values.get(), result.data(), 8 * word, hcMemcpyDeviceToHost, any, any,
                      &target)
      .wait();
  CHECK_ELEMENTS(result, {1, 2, 0, 11, 12, 0, 21, 22});
  BOOST_CHECK_EXCEPTION(queue.copy2d_ext(source.data(), values.get(), 8, 2, 4, 8,
                                         hcMemcpyHostToDevice, any, any, &target, false),
                        runtime_exception, mentions{"pitch"});
}

BOOST_DATA_TEST_CASE(a_view_copies_other_accelerators_memory, kernel_accelerators(), target) {
  const accelerator reference(L"ref");
  const block near = allocate(target);
  const block far = allocate(reference);
  const accelerator_view queue = target.get_default_view();
  queue.copy(counting(size).data(), far.get(), bytes);
  queue.copy_async(far.get(), near.get(), bytes);
  scale_and_add(queue, near.get(), 1, 3);
  queue.copy(near.get(), far.get(), bytes);
  CHECK_ELEMENTS(read_through(reference.get_default_view(), far.get()), counting(size, 3));
}

BOOST_DATA_TEST_CASE(the_tracker_finds_a_block_by_any_address, kernel_accelerators(), target) {
  char* const memory = am_aligned_alloc(100, target, 0, 4096);
  BOOST_TEST(reinterpret_cast<std::uintptr_t>(memory) % 4096 == 0U);
  BOOST_TEST(am_memtracker_update(memory + 1, 7, 9) == AM_SUCCESS);
  AmPointerInfo info;
  BOOST_TEST_REQUIRE(am_memtracker_getinfo(&info, memory + 99) == AM_SUCCESS);
  BOOST_CHECK(info._devicePointer == memory && info._hostPointer == nullptr);
  BOOST_CHECK(info._acc == target && info._isInDeviceMem && info._isAmManaged);
  BOOST_CHECK(info._sizeBytes == 100 && info._appId == 7 && info._appAllocationFlags == 9);
  BOOST_TEST(am_memtracker_getinfo(nullptr, memory + 100) == AM_ERROR_MISC);
  BOOST_TEST(am_free(memory + 1) == AM_ERROR_MISC);
  BOOST_TEST(am_free(memory) == AM_SUCCESS);
  BOOST_TEST(am_free(memory) == AM_ERROR_MISC);
  BOOST_CHECK(!am_aligned_alloc(100, target, 0, 48));
}

BOOST_DATA_TEST_CASE(the_tracker_sums_and_resets_blocks, kernel_accelerators(), target) {
  am_memtracker_reset(target);
  char own[30];
  am_alloc(10, target, 0);
  am_alloc(20, target, amHostCoherent);
  BOOST_TEST(am_memtracker_add(own, AmPointerInfo(own, own, own, 30, target)) == AM_SUCCESS);
  BOOST_TEST(am_memtracker_add(own + 5, AmPointerInfo(own, own, own, 5, target)) == AM_ERROR_MISC);
  BOOST_TEST(am_free(own) == AM_ERROR_MISC);
  std::size_t device = 0, host = 0, user = 0;
  am_memtracker_sizeinfo(target, &device, &host, &user);
  BOOST_CHECK(device == 10 && host == 20 && user == 30);
  BOOST_TEST(am_memtracker_remove(own + 29) == AM_SUCCESS);
  BOOST_TEST(am_memtracker_reset(target) == 2U);
}

BOOST_DATA_TEST_CASE(kernels_reach_locked_and_pinned_memory, kernel_accelerators(), target) {
  const accelerator_view queue = target.get_default_view();
  ints locked = counting(size);
  BOOST_TEST_REQUIRE(am_memory_host_lock(target, locked.data(), bytes, &target, 1) == AM_SUCCESS);
  scale_and_add(queue, locked.data(), 1, 1);
  BOOST_TEST(am_memory_host_unlock(target, locked.data()) == AM_SUCCESS);
  CHECK_ELEMENTS(locked, counting(size, 1));
  BOOST_TEST(am_memory_host_unlock(target, locked.data()) == AM_ERROR_MISC);

  pinned_vector<int> pinned(locked.begin(), locked.end());
  scale_and_add(queue, pinned.data(), 1, 1).wait();
  CHECK_ELEMENTS(ints(pinned.begin(), pinned.end()), counting(size, 2));
}

BOOST_AUTO_TEST_CASE(hsa_objects_are_unsupported_elsewhere) {
  const accelerator simd(L"simd");
  const accelerator_view queue = simd.get_default_view();
  BOOST_CHECK_EXCEPTION(simd.get_hsa_agent(), unsupported_feature, mentions{"HSA"});
  BOOST_CHECK_THROW(queue.get_hsa_am_region(), unsupported_feature);
  BOOST_CHECK_THROW(queue.get_hsa_queue(), unsupported_feature);
  BOOST_CHECK_THROW(queue.dispatch_hsa_kernel(nullptr, nullptr, 0), unsupported_feature);
  BOOST_CHECK_THROW(queue.create_marker().get_native_handle(), unsupported_feature);
}

BOOST_AUTO_TEST_SUITE_END()
