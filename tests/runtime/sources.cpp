/// \file
/// What the host may do to a view's source while work that used it is in flight.
#include "runtime/runtime_test.h"

BOOST_AUTO_TEST_SUITE(sources)

using namespace runtime_test;

constexpr int size = 1 << 18;

static void refill(ints& source, int value) { std::fill(source.rbegin(), source.rend(), value); }

static bool all_are(const hc::array_view<const int>& values, int value) {
  return elements_of(values) == ints(size, value);
}

BOOST_AUTO_TEST_CASE(a_source_may_be_refilled_after_a_launch_or_an_asynchronous_copy) {
  for (const wchar_t* path : {L"simd", L"ref"}) {
    const hc::accelerator_view queue = new_view(path);
    ints source(size);
    const hc::array_view<int> view(size, source);
    hc::array<int> result(size, queue);
    const std::function<void()> readers[] = {
        [&] { assign(queue, result, view); }, [&] { hc::copy_async(view, result); },
        [&] { hc::copy_async(source.begin(), source.end(), result); },
        [&] { queue.copy_async(source.data(), result.accelerator_pointer(), size * sizeof(int)); }};
    int value = 0;
    for (const auto& read : readers) {
      refill(source, ++value);
      view.refresh();
      add(queue, result, 0);
      read();
      refill(source, -1);
      view.refresh();
      queue.wait();
      BOOST_TEST(all_are(result, value), "reader " << value);
    }

    add(queue, view, 1);
    refill(source, 9);
    view.refresh();
    BOOST_TEST(all_are(view, 9));
  }
}

BOOST_AUTO_TEST_CASE(a_source_may_be_refilled_after_an_asynchronous_upload) {
  const hc::accelerator_view queue = new_view(L"ref");
  ints source(size, 1);
  const hc::array_view<const int> view(size, source);
  hc::array<int> result(size, queue);
  view.synchronize_to_async(queue);
  refill(source, 2);
  assign(queue, result, view);
  BOOST_TEST(all_are(result, 1));
}

BOOST_AUTO_TEST_CASE(a_launch_that_must_wait_for_the_host_returns_and_has_read_its_source) {
  const hc::accelerator_view queue = new_view(L"simd");
  for (const hc::accelerator_view& held : {queue, new_view(L"ref")}) {
    ints source(size, 1);
    ints target(size);
    const hc::array_view<int> out(size, target);
    const gate closed;
    queue.create_blocking_marker(closed.hold(held));
    const hc::array_view<const int> in(size, source);
    BOOST_TEST(!assign(queue, out, in).is_ready());
    refill(source, 2);
    closed.open();
    in.refresh();
    out.synchronize();
    BOOST_TEST((target == ints(size, 1)));
  }
}

BOOST_AUTO_TEST_CASE(a_kernel_may_wait_for_the_host_however_brief_it_was_before) {
  const hc::accelerator_view queue = new_view(L"simd");
  const gate closed;
  closed.open();
  for (int round = 0; round < 100; ++round)
    closed.hold(queue).wait();
  const gate other;
  BOOST_TEST(!other.hold(queue).is_ready());
  other.open();
}

BOOST_AUTO_TEST_CASE(only_a_kernel_that_polls_the_host_works_on_a_copy) {
  const hc::accelerator_view queue = new_view(L"simd");
  hc::pinned_vector<int> flag{0};
  int* const raw = flag.data();
  ints source{1};
  const hc::array_view<int> view(1, source);
  hc::parallel_for_each(queue, view.get_extent(),
                        [=](hc::index<1> i) [[hc]] { view[i] += *raw + 1; });
  BOOST_TEST(source[0] == 2);

  hc::parallel_for_each(queue, view.get_extent(), [=](hc::index<1> i) [[hc]] {
    while (__atomic_load_n(raw, __ATOMIC_ACQUIRE) == 0) {
    }
    view[i] *= 10;
  });
  source[0] = -1;
  __atomic_store_n(raw, 1, __ATOMIC_RELEASE);
  BOOST_TEST(view[0] == 20);
}

BOOST_AUTO_TEST_CASE(launches_on_the_runtimes_own_memory_do_not_wait) {
  const hc::accelerator_view queue = new_view(L"simd");
  hc::array<int> values(size, ints(size, 1).begin(), queue);
  const hc::array_view<int> sourceless(size);
  const gate closed;
  closed.hold(queue);
  BOOST_TEST(!assign(queue, sourceless, values).is_ready());
  closed.open();
  BOOST_TEST(all_are(sourceless, 1));
}

BOOST_AUTO_TEST_CASE(two_views_of_one_source_do_not_disturb_each_other) {
  for (const wchar_t* path : {L"simd", L"ref"}) {
    ints source = counting(size);
    const hc::array_view<const int> in(size - 1, source.data());
    const hc::array_view<int> out(size - 1, source.data() + 1);
    assign(new_view(path), out, in);
    out.synchronize();
    BOOST_TEST((ints(source.begin() + 1, source.end()) == counting(size - 1)));
  }
}

BOOST_AUTO_TEST_SUITE_END()
