/// \file
/// The host classes of C++ AMP, where they differ from hc's.
#include "runtime/runtime_test.h"

#include <amp.h>
#include <ppltasks.h>

BOOST_AUTO_TEST_SUITE(amp_host)

using namespace runtime_test;
namespace amp = concurrency;

BOOST_AUTO_TEST_CASE(a_task_follows_its_future) {
  const amp::array<int> values(3, counting(3).begin(), amp::accelerator(L"test:a").default_view);
  ints result(3);
  std::optional<test_devices::pause> paused(std::in_place);
  const amp::task<int> last =
      amp::copy_async(values, result.begin()).to_task().then([&] { return result[2]; });
  BOOST_TEST(!last.is_done());
  paused.reset();
  BOOST_TEST(last.then([](int value) { return value + 1; }).get() == 3);
  BOOST_CHECK_THROW(amp::completion_future().to_task(), amp::uninitialized_object);
}

BOOST_AUTO_TEST_CASE(a_failure_passes_down_a_chain_of_tasks) {
  const amp::task<void> failed = amp::accelerator().default_view.create_marker().to_task().then(
      [] { throw amp::out_of_memory(); });
  BOOST_CHECK_THROW(failed.then([] { return 1; }).get(), amp::out_of_memory);
  BOOST_TEST(failed.then([](const amp::task<void>&) { return 2; }).get() == 2);
  amp::amp_uninitialize();
}

BOOST_AUTO_TEST_CASE(tasks_join_and_race) {
  std::promise<int> gate;
  const amp::task<int> slow([opened = gate.get_future().share()] { return opened.get(); });
  const amp::task<int> quick([] { return 1; });
  const amp::task<void> both = quick.then([](int) {}) && slow.then([](int) {});
  BOOST_TEST((slow || quick).get() == 1);
  BOOST_TEST(!both.is_done());
  gate.set_value(2);
  both.wait();
  CHECK_ELEMENTS((slow && quick && slow).get(), {2, 1, 2});
}

BOOST_AUTO_TEST_CASE(a_launch_that_follows_a_pointer_seems_synchronous) {
  hc::pinned_vector<int> value{0};
  int* const raw = value.data();
  amp::parallel_for_each(amp::extent<1>(1), [=](amp::index<1>) restrict(amp) { *raw = 4; });
  BOOST_TEST(value[0] == 4);
}

BOOST_AUTO_TEST_CASE(all_threads_share_the_default_view) {
  const amp::accelerator_view mine = amp::accelerator().default_view;
  BOOST_CHECK(std::async([] { return amp::accelerator().get_default_view(); }).get() == mine);
  BOOST_CHECK(amp::accelerator::get_auto_selection_view() == mine);
}

BOOST_AUTO_TEST_CASE(an_array_on_the_host_chooses_no_accelerator) {
  amp::array<int> staging(1, amp::accelerator(amp::accelerator::cpu_accelerator).default_view);
  const auto kernel = [&staging](amp::index<1> i) restrict(amp) { staging[i] = 5; };
  BOOST_CHECK_EXCEPTION(amp::parallel_for_each(staging.extent, kernel), amp::runtime_exception,
                        mentions{"only holds memory"});
  amp::parallel_for_each(amp::accelerator(L"test:a").default_view, staging.extent, kernel);
  BOOST_TEST(staging[0] == 5);
}

BOOST_AUTO_TEST_SUITE_END()
