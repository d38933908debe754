/// \file
/// Who hears of a launch that fails on an accelerator that still works.
#include "runtime/runtime_test.h"

#include <fstream>

#include <fcntl.h>
#include <sys/resource.h>

BOOST_AUTO_TEST_SUITE(failed_launches)

using namespace runtime_test;

static hc::completion_future abort_in(const hc::accelerator_view& queue,
                                      const hc::array_view<int>& values) {
  return hc::parallel_for_each(queue, values.get_extent(), [=](hc::index<1> i) [[hc]] {
    values[i] = 1;
    hc::abort();
  });
}

template <class Action> static void print_throw(Action action) {
  try {
    action();
    std::printf("-");
  } catch (const hc::runtime_exception&) {
    std::printf("T");
  }
}

/// Leaves out what aborting kernels print.
static std::string throws_of(const std::function<void()>& program) {
  return output_of({}, [&] {
    close(STDERR_FILENO);
    open("/dev/null", O_WRONLY);
    program();
  });
}

BOOST_AUTO_TEST_CASE(the_future_throws_and_a_bystanders_waits_do_not) {
  for (const wchar_t* path : {L"simd", L"ref", L"test:a"})
    BOOST_TEST(throws_of([=] {
                 const hc::accelerator_view queue = new_view(path);
                 const hc::array_view<int> values(1);
                 const hc::completion_future failed = abort_in(queue, values);
                 const auto bystander = [&] {
                   const hc::array_view<int> own(1);
                   own[0] = 0;
                   print_throw([&] { add(queue, own, 1).wait(); });
                   print_throw([&] { own.synchronize(); });
                   print_throw([&] { new_view(path).wait(); });
                 };
                 std::thread(bystander).join();
                 bystander();
                 print_throw([&] { failed.wait(); });
                 print_throw([&] { failed.wait(); });
                 print_throw([&] { values.synchronize(); });
                 print_throw([&] { queue.wait(); });
               }) == "------TT--");
}

BOOST_AUTO_TEST_CASE(without_its_future_a_failure_reaches_those_who_need_the_result) {
  BOOST_TEST(throws_of([] {
               const hc::accelerator_view queue = new_view(L"simd");
               const hc::array_view<int> values(1);
               abort_in(queue, values);
               std::thread([&] {
                 print_throw([&] { small_sum(queue); });
                 print_throw([&] { values.synchronize(); });
                 print_throw([&] { values.synchronize(); });
               }).join();
               print_throw([&] { add(queue, hc::array_view<int>(1), 1).wait(); });
               print_throw([&] { queue.wait(); });
               const hc::completion_future kept = abort_in(queue, values);
               print_throw([&] { queue.create_marker().wait(); });
               print_throw([&] { kept.wait(); });
             }) == "-T-T-TT");
}

static rlim_t mapped_bytes() {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

static void launch_without_memory() {
  const hc::accelerator_view queue = new_view(L"simd");
  ints source(1024, 1);
  const hc::array_view<int> values(1024, source);
  const auto kernel = [=](hc::tiled_index<1> t) [[hc]] {
    int own[1LL << 36]; // All threads together need more than the address space.
    own[values[t.global]] = 1;
    t.barrier.wait();
    values[t.global] = own[values[t.global]] + 1;
  };
  const hc::completion_future failed =
      hc::parallel_for_each(queue, values.get_extent().tile(1024), kernel);
  std::printf("%d %d ", std::async([&] { return small_sum(queue); }).get(), source[0]);
  failed.wait();
}

BOOST_AUTO_TEST_CASE(a_launch_without_memory_for_its_threads_fails_its_own_future) {
  const std::string output = output_of({}, launch_without_memory);
  BOOST_TEST(contains(output, "3 1 threw: hcamp: the kernel at "));
  BOOST_TEST(output.ends_with("Make its local arrays or its tiles smaller."));
}

BOOST_AUTO_TEST_CASE(a_small_tile_needs_memory_for_its_own_threads_only) {
  const auto program = [] {
    constexpr int length = 1 << 24; // 64 GiB for the largest tile.
    ints source = counting(12);
    const hc::array_view<int, 2> values(2, 6, source);
    const auto kernel = [=](hc::tiled_index<2> t) [[hc]] {
      tile_static int last;
      int own[length];
      char more[40'000];
      int* const dynamic = static_cast<int*>(hc::get_dynamic_group_segment_base_pointer());
      const int value = values[t.global];
      own[value] = own[length - 1 - value] = value;
      more[value] = 1;
      if (t.local[0] + t.local[1] == 0)
        last = dynamic[14'999] = 100;
      t.barrier.wait();
      const int again = values[t.global];
      values[t.global] =
          own[again] + own[length - 1 - again] + more[again] + last - dynamic[14'999];
    };
    for (const wchar_t* path : {L"simd", L"ref"}) {
      const hc::accelerator_view queue = new_view(path);
      add(queue, hc::array_view<int>(1), 0).wait();
      const rlimit room{mapped_bytes() + (rlim_t{4} << 30), RLIM_INFINITY};
      setrlimit(RLIMIT_AS, &room);
      hc::parallel_for_each(queue, values.get_extent().tile_with_dynamic(2, 3, 60'000), kernel)
          .wait();
    }
    values.synchronize();
    std::printf("%d %d %d", source[0], source[5], source[11]);
  };
  BOOST_TEST(output_of({{"HCAMP_THREADS", "2"}}, program) == "3 23 47");
}

BOOST_AUTO_TEST_SUITE_END()
