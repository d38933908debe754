/// \file
/// The indices of sorting networks and FFTs, at distances that keep their pattern and that break
/// it.
#include "kernels/per_thread.h"

#include <algorithm>

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(index_patterns)

constexpr int tile_size = 128, cells = 8 * tile_size;
constexpr int distances[] = {1, 2, 3, 4, 6, 8, 16, 32, 64};

template <class T> struct pair_of {
  pair_of() [[cpu, hc]] = default;
  pair_of(int value) [[cpu, hc]] : first(3 * value), second(2 * value) {}
  operator int() const [[cpu, hc]] { return static_cast<int>(first - second); }

  T first, second;
};

/// Reads tile memory and a view, with all threads and with some.
template <class T, class Index>
static void check_loads(const accelerator& target, const Index& index_of) {
  const ints numbers = tabulate(cells, [](int i) { return i; });
  const std::vector<T> data(numbers.begin(), numbers.end());
  const array_view<const T> in(cells, data);
  const auto read = [=](const T* all, const T* some, int i, int distance) [[cpu, hc]] {
    auto sum = static_cast<int>(all[index_of(i, distance)]);
    if (sum % 3 != 0)
      sum += cells * static_cast<int>(some[index_of(i, distance)]);
    return sum;
  };
  for (const int distance : distances) {
    const array_view<int> out(2 * tile_size);
    parallel_for_each(target.get_default_view(), out.get_extent().tile(tile_size),
                      [=](tiled_index<1> t) [[hc]] {
                        tile_static T copy[cells];
                        for (int i = t.local[0]; i < cells; i += tile_size)
                          copy[i] = in[i];
                        t.barrier.wait();
                        out[t.global] = read(copy, &in[0], t.local[0], distance) +
                                        read(&in[0], copy, t.global[0], distance);
                      });
    CHECK_ELEMENTS(elements_of(out), tabulate(2 * tile_size, [&](int i) {
                     return read(data.data(), data.data(), i % tile_size, distance) +
                            read(data.data(), data.data(), i, distance);
                   }));
  }
}

template <class Index> static void check_loads(const accelerator& target, const Index& index_of) {
  check_loads<int>(target, index_of);
  check_loads<double>(target, index_of);
  check_loads<pair_of<float>>(target, index_of);
}

BOOST_DATA_TEST_CASE(loads_follow_an_index_made_of_bits, kernel_accelerators(), target) {
  check_loads(target, [](int i, int d) [[cpu, hc]] { return i & ~d; });
  check_loads(target, [](int i, int d) [[cpu, hc]] { return (i | d) + 5; });
  check_loads(target, [](int i, int d) [[cpu, hc]] { return ((i + d) ^ d) >> 1; });
  check_loads(target, [](int i, int d) [[cpu, hc]] { return 2 * i - (i & (d - 1)) + d; });
  check_loads(target, [](int i, int d) [[cpu, hc]] { return i / d * 2 * d + i % d; });
  // At the longer distances, the two parts have bits in common.
  check_loads(target, [](int i, int d)
                          [[cpu, hc]] { return (i >> (d % 4) << (d % 4 + 1)) | (i & (d - 1)); });
}

/// `index_of` gives no two of the threads that `writes` lets through the same element.
template <class T, class Index, class Test>
static void check_stores(const accelerator& target, const Index& index_of, const Test& writes) {
  for (const int distance : distances) {
    std::vector<T> data(cells, -1), expected = data;
    const array_view<T> out(cells, data);
    parallel_for_each(target.get_default_view(), extent<1>(threads), [=](index<1> i) [[hc]] {
      if (writes(i[0], distance))
        out[index_of(i[0], distance)] = i[0];
    });
    out.synchronize();
    for (int i = 0; i < threads; ++i)
      if (writes(i, distance))
        expected[index_of(i, distance)] = i;
    CHECK_ELEMENTS(ints(data.begin(), data.end()), ints(expected.begin(), expected.end()));
  }
}

BOOST_DATA_TEST_CASE(stores_touch_only_the_threads_own_elements, kernel_accelerators(), target) {
  const auto all = [](int, int) [[cpu, hc]] { return true; };
  const auto some = [](int i, int) [[cpu, hc]] { return i * i % 7 < 3; };
  const auto upper = [](int i, int d) [[cpu, hc]] { return i / d * 2 * d + i % d + d; };
  check_stores<int>(target, upper, all);
  check_stores<double>(target, upper, some);
  check_stores<pair_of<float>>(target, upper, some);
  check_stores<pair_of<double>>(target, upper, all);
  check_stores<float>(target, [](int i, int d) [[cpu, hc]] { return (i ^ d) + 3; }, some);
  // Idle threads have the indices of busy ones.
  check_stores<int>(
      target, [](int i, int d) [[cpu, hc]] { return i | d; },
      [](int i, int d) [[cpu, hc]] { return (i & d) == 0; });
  check_stores<int>(
      target, [](int i, int d) [[cpu, hc]] { return i / 2 + d; },
      [](int i, int) [[cpu, hc]] { return i % 2 == 0; });
}

template <class T> static void check_butterflies(const accelerator& target, int offset) {
  constexpr int size = 128;
  const array_view<int> out(2 * size);
  const auto order = [](T* keys, int own, int distance) [[cpu, hc]] {
    const int partner = own ^ distance;
    if (partner > own && keys[own] > keys[partner]) {
      const T high = keys[own];
      keys[own] = keys[partner];
      keys[partner] = high;
    }
  };
  parallel_for_each(
      target.get_default_view(), out.get_extent().tile(size), [=](tiled_index<1> t) [[hc]] {
        tile_static T keys[size];
        keys[t.local[0]] = t.global[0] * 37 % 101;
        for (int distance = 1; distance < size; distance = distance * 2 + distance % 3) {
          t.barrier.wait();
          if (t.local[0] + offset < size)
            order(keys, t.local[0] + offset, distance);
        }
        t.barrier.wait();
        out[t.global] = static_cast<int>(keys[t.local[0]]);
      });
  std::vector<T> expected;
  expected.reserve(2 * size);
  for (int i = 0; i < 2 * size; ++i)
    expected.push_back(i * 37 % 101);
  for (int distance = 1; distance < size; distance = distance * 2 + distance % 3)
    for (int i = 0; i < 2 * size; ++i)
      if (i % size >= offset)
        order(&expected[i - i % size], i % size, distance);
  CHECK_ELEMENTS(elements_of(out), ints(expected.begin(), expected.end()));
}

BOOST_DATA_TEST_CASE(partners_swap_in_tile_memory, kernel_accelerators(), target) {
  for (const int offset : {0, 5, 64}) {
    check_butterflies<int>(target, offset);
    check_butterflies<double>(target, offset);
  }
}

/// Sorted input has steps in which no thread swaps.
template <class Step> static void check_sort(const accelerator& target, const Step& take_step) {
  ints data = tabulate(3 * tile_size, [](int i) { return i < tile_size ? i : i * 7919 % 1009; });
  ints expected = data;
  const array_view<int> all(3 * tile_size, data);
  parallel_for_each(target.get_default_view(), all.get_extent().tile(tile_size),
                    [=](tiled_index<1> t) [[hc]] {
                      tile_static int keys[tile_size];
                      keys[t.local[0]] = all[t.global];
                      t.barrier.wait();
                      for (int run = 2; run <= t.tile_dim[0]; run *= 2)
                        for (int distance = run / 2; distance > 0; distance /= 2) {
                          take_step(t, keys, run, distance);
                          t.barrier.wait();
                        }
                      all[t.global] = keys[t.local[0]];
                    });
  for (auto tile = expected.begin(); tile != expected.end(); tile += tile_size)
    std::sort(tile, tile + tile_size);
  CHECK_ELEMENTS(elements_of(all), expected);
}

static void order(int& first, int& second, bool ascends) [[hc]] {
  const int low = first, high = second;
  if ((low > high) == ascends) {
    first = high;
    second = low;
  }
}

BOOST_DATA_TEST_CASE(each_form_of_bitonic_network_sorts, kernel_accelerators(), target) {
  check_sort(target, [](const tiled_index<1>& t, int* keys, int run, int distance) [[hc]] {
    if (const int i = t.local[0]; (i ^ distance) > i)
      order(keys[i], keys[i ^ distance], (i & run) == 0);
  });
  check_sort(target, [](const tiled_index<1>& t, int* keys, int run, int distance) [[hc]] {
    const int first = 2 * t.local[0] - (t.local[0] & (distance - 1));
    if (t.local[0] < tile_size / 2)
      order(keys[first], keys[first + distance], (first & run) == 0);
  });
  check_sort(target, [](const tiled_index<1>& t, int* keys, int run, int distance) [[hc]] {
    const int i = t.local[0];
    const bool swaps = (keys[i & ~distance] > keys[i | distance]) == ((i & run) == 0);
    const int key = swaps ? keys[i ^ distance] : keys[i];
    t.barrier.wait();
    keys[i] = key;
  });
}

BOOST_DATA_TEST_CASE(neighbours_share_their_bytes, kernel_accelerators(), target) {
  const ints numbers = irregular(4 * threads);
  const std::vector<std::uint8_t> bytes(numbers.begin(), numbers.end());
  const array_view<const std::uint8_t> in(4 * threads, bytes);
  // An odd offset moves the pattern, and the limit ends it.
  for (const int offset : {0, 1})
    check_against_host(target, [=](int i) [[cpu, hc]] {
      return in[i | 1] + 11 * in[(i + offset) / 2 * 4 + 3] + 121 * in[std::min(i / 4, 37 + offset)];
    });
}

BOOST_AUTO_TEST_SUITE_END()
