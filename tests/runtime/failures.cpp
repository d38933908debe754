/// \file
/// Calls that fail, and devices that are broken, lack code or get lost.
#include "runtime/runtime_test.h"

BOOST_AUTO_TEST_SUITE(failures)

using namespace runtime_test;

constexpr int size = 100;

/// Calls `program` with each of its calls failing in turn. It gives how many exceptions it met.
template <class Program> static void fail_each_call(Program program) {
  const long allocations = test_devices::live_allocations();
  // Twice, since the calls that only a first use makes shift the count.
  for (int round = 0; round < 2; ++round) {
    int nth = 0;
    do {
      test_devices::fail_call(++nth);
      BOOST_TEST_CONTEXT("with call " << nth << " failing") {
        const int exceptions = program();
        BOOST_TEST((exceptions > 0) == test_devices::has_failed_a_call());
        BOOST_TEST(test_devices::live_allocations() == allocations);
      }
    } while (test_devices::has_failed_a_call());
    BOOST_TEST(nth > 10);
  }
  test_devices::fail_call(0);
}

template <class Step> static int exceptions_from(const Step& step) {
  try {
    step();
    return 0;
  } catch (const hc::runtime_exception&) {
    return 1;
  }
}

static std::shared_ptr<int> allocate_raw(const hc::accelerator_view& queue, unsigned flags) {
  int* const memory = hc::am_alloc(size * sizeof(int), queue.get_accelerator(), flags);
  if (memory == nullptr)
    throw hc::out_of_memory();
  return {memory, hc::am_free};
}

BOOST_AUTO_TEST_CASE(a_step_that_failed_can_be_taken_again) {
  fail_each_call([] {
    ints data = counting(size);
    ints result(size);
    const hc::accelerator_view a = new_view(L"test:a");
    const hc::accelerator_view b = new_view(L"test:b");
    const hc::array_view<int> view(size, data);
    const hc::array_view<int> sourceless(size);
    std::optional<hc::array<int>> array;
    std::shared_ptr<int> near, far, pinned;
    const std::function<void()> steps[] = {
        [&] { add(a, view, 1); },
        [&] { add(b, view.section(0, 10), 1); },
        [&] { add(b, view.section(10, size - 10), 1); },
        [&] { assign(a, sourceless, view); },
        [&] { array.emplace(sourceless, b); },
        [&] { add(a, *array, 1); },
        [&] { hc::copy_async(*array, view).wait(); },
        [&] { view.synchronize_to_async(a).wait(); },
        [&] { add(a, view, 1); },
        [&] { result[0] = view[0]; },
        [&] { near = allocate_raw(a, 0); },
        [&] { far = allocate_raw(b, 0); },
        [&] { pinned = allocate_raw(a, amHostPinned); },
        [&] { a.copy(data.data(), near.get(), size * sizeof(int)); },
        [&] { a.copy_async(near.get(), far.get(), size * sizeof(int)).wait(); },
        [&] { b.copy(far.get(), pinned.get(), size * sizeof(int)); },
        [&] { add_raw(b, pinned.get(), 0).wait(); },
        [&] { std::copy_n(pinned.get(), size, result.begin()); }};
    int exceptions = 0;
    for (const auto& step : steps)
      if (exceptions_from(step) != 0) {
        ++exceptions;
        step();
      }
    CHECK_ELEMENTS(result, counting(size, 4));
    return exceptions;
  });
}

BOOST_AUTO_TEST_CASE(unwinding_from_a_failure_leaves_host_data_whole) {
  fail_each_call([] {
    ints input = counting(size);
    ints output(size, -1);
    int exceptions = exceptions_from([&] {
      const hc::accelerator_view a = new_view(L"test:a");
      const hc::accelerator_view b = new_view(L"test:b");
      const hc::array_view<int> in(size, input);
      const hc::array_view<int> out(size, output);
      hc::array<int> between(size, a);
      b.create_blocking_marker(assign(a, between, in));
      assign(b, out, between);
      out.synchronize_async().wait();
      assign(a, out, in);
    });
    // A destructor's error surfaces at the next wait.
    exceptions += exceptions_from(finish_all);
    CHECK_ELEMENTS(input, counting(size));
    BOOST_CHECK(output == input || (exceptions > 0 && output == ints(size, -1)));
    return exceptions;
  });
}

BOOST_AUTO_TEST_CASE(a_device_that_cannot_work_harms_no_other) {
  std::wstring paths;
  for (const hc::accelerator& device : hc::accelerator::get_all())
    paths += device.get_device_path() + L" ";
  BOOST_CHECK(paths == L"cpu test:a test:broken test:b test:doomed simd test:codeless ");
  BOOST_CHECK_EXCEPTION(new_view(L"test:absent"), hc::runtime_exception, mentions{"unplugged"});
  BOOST_CHECK_EXCEPTION(small_sum(new_view(L"test:broken")), hc::runtime_exception,
                        mentions{"did not start"});
  BOOST_CHECK_EXCEPTION(small_sum(new_view(L"test:codeless")), hc::unsupported_feature,
                        mentions{"no code"});
  for (const wchar_t* path : {L"test:a", L"test:b", L"simd", L"ref"})
    BOOST_TEST(small_sum(new_view(path)) == 3);
}

BOOST_AUTO_TEST_CASE(a_pointer_that_a_kernel_cannot_follow_is_named) {
  const hc::accelerator_view a = new_view(L"test:a");
  const hc::accelerator_view b = new_view(L"test:b");
  int on_host = 0;
  BOOST_CHECK_EXCEPTION(add_raw(a, &on_host, 1), hc::runtime_exception,
                        mentions{"'raw' points to host memory"});

  int* const unused = &on_host;
  const hc::array_view<int> is_null(1);
  hc::parallel_for_each(a, is_null.get_extent(),
                        [=](hc::index<1> i) [[hc]] { is_null[i] = unused == nullptr; });
  BOOST_TEST(is_null[0] == 0);

  const std::shared_ptr<int> on_a = allocate_raw(a, 0);
  const hc::accelerator peer = b.get_accelerator();
  const hc::accelerator stranger(L"ref");
  BOOST_CHECK(a.get_accelerator().get_peers() == std::vector{peer});
  BOOST_CHECK_EXCEPTION(add_raw(b, on_a.get(), 1), hc::runtime_exception,
                        mentions{"am_map_to_peers"});
  BOOST_CHECK_THROW(add_raw(new_view(L"simd"), on_a.get(), 1), hc::runtime_exception);
  BOOST_TEST(hc::am_map_to_peers(on_a.get(), 1, &stranger) == AM_ERROR_MISC);
  BOOST_TEST(hc::am_map_to_peers(on_a.get(), 1, &peer) == AM_SUCCESS);
  a.copy(&on_host, on_a.get(), sizeof on_host);
  add_raw(b, on_a.get(), 5);
  b.copy(on_a.get(), &on_host, sizeof on_host);
  BOOST_TEST(on_host == 5);
}

BOOST_AUTO_TEST_CASE(every_wait_on_a_lost_device_ends_in_an_exception) {
  using removed = hc::accelerator_view_removed;
  const hc::accelerator_view healthy = new_view(L"simd");
  ints data = counting(size);
  {
    const hc::accelerator_view doomed = new_view(L"test:doomed");
    const hc::array_view<int> view(size, data);
    add(doomed, view, 0).wait();
    std::optional<test_devices::pause> paused(std::in_place);
    const hc::completion_future launch = add(doomed, view, 1);
    const hc::completion_future marker = healthy.create_blocking_marker(launch);
    const std::shared_future<void> standard = launch;
    std::future<void> blocked = std::async(std::launch::async, [&] { doomed.wait(); });
    test_devices::lose_doomed_device();
    paused.reset();

    BOOST_CHECK_THROW(blocked.get(), removed);
    BOOST_CHECK_THROW(launch.wait(), removed);
    BOOST_TEST(launch.is_ready());
    BOOST_CHECK_THROW(marker.wait(), removed);
    BOOST_CHECK_THROW(standard.get(), removed);
    BOOST_CHECK_THROW(view[0], removed);
    BOOST_CHECK_THROW(add(doomed, view, 1), removed);
  }
  CHECK_ELEMENTS(data, counting(size));
  healthy.wait();
  BOOST_TEST(small_sum(healthy) == 3);
  BOOST_TEST(small_sum(new_view(L"test:a")) == 3);
}

BOOST_AUTO_TEST_SUITE_END()
