/// \file
/// Loads and stores touch the elements of active threads, and no others.
#include "kernels/per_thread.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <limits>

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(addresses)

/// One page, with an inaccessible one on either side.
class guarded_page {
public:
  guarded_page() {
    BOOST_REQUIRE(mapping_ != MAP_FAILED);
    BOOST_REQUIRE(mprotect(start(), bytes_, PROT_READ | PROT_WRITE) == 0);
  }
  guarded_page(const guarded_page&) = delete;
  guarded_page& operator=(const guarded_page&) = delete;
  ~guarded_page() { munmap(mapping_, 3 * bytes_); }

  /// An accelerator that shares the host's memory works on the page itself.
  template <class T> array_view<T> counting_view() const {
    T* const elements = reinterpret_cast<T*>(start());
    const int size = static_cast<int>(bytes_ / sizeof(T));
    for (int i = 0; i < size; ++i)
      elements[i] = static_cast<T>(i % 100);
    return array_view<T>(size, elements);
  }

private:
  char* start() const { return static_cast<char*>(mapping_) + bytes_; }

  std::size_t bytes_ = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  void* mapping_ = mmap(nullptr, 3 * bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
};

template <class T> static void load_around_a_page(const accelerator& target) {
  const guarded_page page;
  const array_view<const T> in = page.counting_view<T>();
  const int size = in.get_extent()[0];
  check_against_host(target, [=](int i) [[cpu, hc]] {
    const auto element = [&](int at) {
      return at >= 0 && at < size ? static_cast<int>(in[at]) : -1;
    };
    const int near_the_ends = element(i - 5) + 2 * element(size - 77 + i) + 3 * element(70 - i);
    return near_the_ends + 5 * element(size - 100 + 3 * i) + 7 * element(i * i - 50);
  });
}

BOOST_DATA_TEST_CASE(an_inactive_lane_loads_no_unmapped_page, kernel_accelerators(), target) {
  load_around_a_page<int>(target);
  load_around_a_page<std::uint8_t>(target);
}

BOOST_DATA_TEST_CASE(a_loop_that_all_have_left_loads_no_further, kernel_accelerators(), target) {
  const guarded_page page;
  const array_view<const char> in = page.counting_view<char>();
  const int size = in.get_extent()[0], limit = size / 100;
  // No thread gets past the second letter, which is the page's last.
  const auto body = [=](int i) [[cpu, hc]] {
    int same = 0;
    while (same < limit && in[size - 129 + i + same] == in[size - 2 + same] - same)
      ++same;
    return same;
  };
  CHECK_ELEMENTS(run_threads(target, 128, body), tabulate(128, body));
}

BOOST_DATA_TEST_CASE(a_strided_load_stops_at_its_last_element, kernel_accelerators(), target) {
  const guarded_page page;
  const array_view<const int> in = page.counting_view<int>();
  const int last = in.get_extent()[0] - 1;
  for (const int size : {128, threads}) {
    const auto body = [=](int i) [[cpu, hc]] { return in[last - 3 * (size - 1) + 3 * i]; };
    CHECK_ELEMENTS(run_threads(target, size, body), tabulate(size, body));
  }
}

BOOST_DATA_TEST_CASE(a_patterned_load_stays_between_its_ends, kernel_accelerators(), target) {
  const guarded_page page;
  const array_view<const int> in = page.counting_view<int>();
  const int size = in.get_extent()[0];
  for (const int distance : {1, 4, 8}) {
    const auto body = [=](int i) [[cpu, hc]] {
      const int lower = 2 * i - (i & (distance - 1));
      return in[(i | distance) - distance] + in[(i & ~distance) + size - 128 + distance] +
             in[lower + size - 256 + distance] + (lower >= 37 ? in[lower - 37] : 0);
    };
    CHECK_ELEMENTS(run_threads(target, 128, body), tabulate(128, body));
  }
}

BOOST_DATA_TEST_CASE(a_partial_vector_stays_within_the_extent, kernel_accelerators(), target) {
  const guarded_page page;
  for (const int size : {1, 3, 7, 9, 31, 33, 63, 65, 127}) {
    const array_view<int> cells = page.counting_view<int>();
    const int length = cells.get_extent()[0];
    parallel_for_each(target.get_default_view(), extent<1>(size), [=](index<1> i) [[hc]] {
      cells[i] += 1000;
      cells[length - size + i[0]] += 2000;
    });
    CHECK_ELEMENTS(elements_of(cells), tabulate(length, [=](int i) {
                     return i % 100 + (i < size ? 1000 : 0) + (i >= length - size ? 2000 : 0);
                   }));
  }
}

BOOST_DATA_TEST_CASE(an_inactive_lane_stores_nothing, kernel_accelerators(), target) {
  const ints flags = irregular(threads);
  ints data(4 * threads, -1), expected = data;
  const auto mark = [](int i, int flag, int* cells) [[cpu, hc]] {
    if (flag % 2 == 0)
      return;
    cells[i] = i;
    cells[2 * threads - 1 - i] = flag;
    cells[2 * threads + 2 * i + flag / 6] = 7;
  };
  const array_view<const int> in(threads, flags);
  const array_view<int> out(data);
  parallel_for_each(target.get_default_view(), in.get_extent(),
                    [=](index<1> i) [[hc]] { mark(i[0], in[i], out.data()); });
  for (int i = 0; i < threads; ++i)
    mark(i, flags[i], expected.data());
  CHECK_ELEMENTS(elements_of(out), expected);
}

BOOST_DATA_TEST_CASE(a_linear_index_may_wrap_at_32_bits, kernel_accelerators(), target) {
  const ints data = counting(1000);
  const array_view<const int> in(1000, data);
  for (const std::uint32_t start : {0xffffffffU - 20, 0x7fffffffU - 37})
    check_against_host(target, [=](int i) [[cpu, hc]] {
      const std::uint32_t wrapped = start + static_cast<std::uint32_t>(i);
      const std::int64_t as_signed = static_cast<std::int32_t>(wrapped);
      const int* const elements = in.data();
      return (wrapped < 1000 ? elements[wrapped] : -1) + 1000 * elements[wrapped % 1000] +
             1000000 * elements[as_signed % 500 + 500];
    });
}

BOOST_DATA_TEST_CASE(an_index_may_overflow_in_an_inactive_lane, kernel_accelerators(), target) {
  const ints data = counting(threads);
  const array_view<const int> in(threads, data);
  // Not constants, or the compiler would cancel them.
  int lowest = std::numeric_limits<int>::min();
  std::int64_t origin = lowest;
  check_against_host(target, [=](int i) [[cpu, hc]] {
    return i >= 3 ? in.data()[lowest + (i - 3) - origin] : -1;
  });
}

BOOST_DATA_TEST_CASE(an_index_may_be_linear_only_in_pieces, kernel_accelerators(), target) {
  const ints data = irregular(256);
  const array_view<const int> in(256, data);
  for (const int period : {1, 5, 50, 64})
    check_against_host(target, [=](int i) [[cpu, hc]] {
      const int clamped = i < period ? 0 : (i - period > 99 ? 99 : i - period);
      return in[i % period] + 11 * in[i / period] + 121 * in[clamped] +
             1331 * in[static_cast<std::uint8_t>(i + 3 * period)];
    });
}

BOOST_DATA_TEST_CASE(one_element_of_a_private_array_varies, kernel_accelerators(), target) {
  const ints data = irregular(threads);
  const array_view<const int> in(threads, data);
  check_against_host(target, [=](int i) [[cpu, hc]] {
    int own[11];
    for (int k = 0; k < 11; ++k)
      own[k] = k;
    // The load's index is uniform, but what the threads stored there is not.
    own[in[i]] = 100 + i;
    return own[in[0]] * 1000 + own[in[threads - 1 - i]];
  });
}

BOOST_AUTO_TEST_SUITE_END()
