/// \file
/// The start and the end of a program, forks, and the environment.
#include "runtime/runtime_test.h"

#include <atomic>
#include <latch>

BOOST_AUTO_TEST_SUITE(processes)

using namespace runtime_test;

static void print_default() { std::printf("%ls", hc::accelerator().get_device_path().c_str()); }

static void print_sum_on(const wchar_t* path) { std::printf("%d", small_sum(new_view(path))); }

BOOST_AUTO_TEST_CASE(the_environment_chooses_the_default) {
  BOOST_TEST(output_of({}, print_default) == "test:a");
  BOOST_TEST(output_of({{"HCC_RUNTIME", "HSA"}}, print_default) == "test:a");
  BOOST_TEST(output_of({{"HCC_RUNTIME", "CPU"}}, print_default) == "simd");
  BOOST_TEST(output_of({{"HCC_DEFAULT_GPU", "2"}}, print_default) == "test:b");
  BOOST_TEST(output_of({{"CPPAMP_DEFAULT_ACCELERATOR", "ref"}, {"HCC_RUNTIME", "CPU"}},
                       print_default) == "ref");
}

BOOST_AUTO_TEST_CASE(a_bad_variable_is_named) {
  for (const environment::value_type& bad : environment{{"HCC_RUNTIME", "cpu"},
                                                        {"HCC_DEFAULT_GPU", "99"},
                                                        {"HCC_PROFILE", "yes"},
                                                        {"HCC_SERIALIZE_COPY", "-1"},
                                                        {"HCC_SERIALIZE_KERNEL", "2x"}})
    BOOST_TEST(contains(output_of({bad}, print_default), "threw: hcamp: " + bad.first + " is "));
}

BOOST_AUTO_TEST_CASE(the_default_can_be_set_once_before_its_use) {
  BOOST_TEST(output_of({{"CPPAMP_DEFAULT_ACCELERATOR", "ref"}}, [] {
               print_default();
               std::printf(" %d", hc::accelerator::set_default(L"cpu"));
               std::printf(" %d ", hc::accelerator::set_default(L"simd"));
               print_default();
             }) == "ref 1 0 cpu");
}

BOOST_AUTO_TEST_CASE(serializing_waits_before_or_after_work) {
  const auto two_of_each = [] {
    const hc::accelerator_view queue = new_view(L"test:a");
    hc::pinned_vector<int> values{0, 0, 1, 2};
    add_raw(queue, values.data(), 1);
    add_raw(queue, values.data(), 1);
    std::printf("%d ", values[0]);
    queue.copy_async(&values[2], &values[1], sizeof(int));
    queue.copy_async(&values[3], &values[1], sizeof(int));
    std::printf("%d", values[1]);
  };
  BOOST_TEST(output_of({}, two_of_each) == "0 0");
  BOOST_TEST(output_of({{"HCC_SERIALIZE_KERNEL", "1"}}, two_of_each) == "1 0");
  BOOST_TEST(output_of({{"HCC_SERIALIZE_KERNEL", "2"}}, two_of_each) == "2 0");
  BOOST_TEST(output_of({{"HCC_SERIALIZE_COPY", "1"}}, two_of_each) == "0 1");
  BOOST_TEST(output_of({{"HCC_SERIALIZE_COPY", "3"}}, two_of_each) == "0 2");
}

BOOST_AUTO_TEST_CASE(many_threads_may_be_the_first) {
  const auto race = [] {
    constexpr int threads = 8;
    std::latch gate(threads);
    std::atomic<int> total = 0;
    on_threads(threads, [&](int number) {
      gate.arrive_and_wait();
      total += small_sum(hc::accelerator(number % 2 ? L"simd" : L"default").get_default_view());
    });
    std::printf("%d", total.load());
  };
  for (int round = 0; round < 10; ++round)
    BOOST_TEST(output_of({}, race) == "24");
}

BOOST_AUTO_TEST_CASE(static_objects_outlive_the_driver) {
  BOOST_TEST(output_of({}, [] {
               // Made before the driver starts, so destroyed after it has shut down.
               static struct late_user {
                 std::unique_ptr<hc::array<int>> kept;
                 ~late_user() {
                   add(kept->get_accelerator_view(), *kept, 10);
                   std::printf("%d", ints(*kept).back());
                 }
               } user;
               user.kept = std::make_unique<hc::array<int>>(3, counting(3).begin());
               add(user.kept->get_accelerator_view(), *user.kept, 100);
             }) == "112");
}

BOOST_AUTO_TEST_CASE(exit_waits_for_callbacks) {
  BOOST_TEST(output_of({}, [] {
               add(new_view(L"test:a"), hc::array_view<int>(1), 1).then([] {
                 std::this_thread::sleep_for(std::chrono::milliseconds(20));
                 print_sum_on(L"test:b");
               });
             }) == "3");
}

BOOST_AUTO_TEST_CASE(an_error_that_no_wait_throws_is_printed_at_exit) {
  const auto loses_its_results = [] {
    int value = 0;
    const hc::array_view<int> view(1, &value);
    add(hc::accelerator(L"test:a").get_default_view(), view, 1).wait();
    test_devices::fail_call(1);
  };
  BOOST_TEST(output_of({}, loses_its_results) == "hcamp: this call was made to fail.\n");
}

BOOST_AUTO_TEST_CASE(a_forked_child_keeps_the_cpu_and_loses_the_gpus) {
  const std::string output = output_of({}, [] {
    print_sum_on(L"simd");
    print_sum_on(L"test:a");
    const std::string childs = output_of({}, [] {
      print_sum_on(L"simd");
      print_sum_on(L"ref");
      print_sum_on(L"test:a");
    });
    print_sum_on(L"test:a");
    std::printf(" %s", childs.c_str());
  });
  BOOST_TEST(contains(output, "333 33threw: hcamp: accelerator \"test:a\""));
  BOOST_TEST(output.ends_with("fork before the first use of an accelerator."));
}

BOOST_AUTO_TEST_CASE(a_fork_may_interrupt_other_threads_launches) {
  const auto program = [] {
    const std::jthread busy([](const std::stop_token& stop) {
      while (!stop.stop_requested())
        small_sum(new_view(L"ref"));
    });
    for (int round = 0; round < 5; ++round)
      std::printf("[%s]", output_of({}, [] { print_sum_on(L"ref"); }).c_str());
  };
  BOOST_TEST(output_of({}, program) == "[3][3][3][3][3]");
}

BOOST_AUTO_TEST_CASE(a_fork_amid_stuck_work_leaves_the_child_an_exception) {
  const std::string output = output_of({}, [] {
    const hc::accelerator_view stuck = new_view(L"test:a");
    const hc::accelerator_view follower = new_view(L"simd");
    hc::pinned_vector<int> value(1);
    const test_devices::pause paused;
    follower.create_blocking_marker(add_raw(stuck, value.data(), 1));
    std::printf("%s", output_of({}, [] { print_sum_on(L"simd"); }).c_str());
  });
  BOOST_TEST(contains(output, "threw: hcamp: this process was forked"));
  BOOST_TEST(output.ends_with("Wait for all work before fork()."));
}

BOOST_AUTO_TEST_SUITE_END()
