/// \file
/// Indices out of range: a read gives zero, a write does nothing, and the runtime says so once.
#include "kernels/captured_stream.h"
#include "kernels/per_thread.h"

#include <hc_math.hpp>

#include <array>
#include <climits>
#include <cstring>

BOOST_AUTO_TEST_SUITE(ranges)

using namespace hc_test;

constexpr int fence = -7;

/// The numbers from 1 on, in the middle of host memory that no access may reach.
class fenced {
public:
  static constexpr int margin = 256;

  explicit fenced(int size) : memory_(size + 2 * margin, fence), view(size, &memory_[margin]) {
    std::iota(&memory_[margin], &memory_[margin + size], 1);
  }

  ints contents() const {
    view.synchronize();
    const auto end = memory_.end() - margin;
    BOOST_TEST(std::count(memory_.begin(), memory_.begin() + margin, fence) == margin);
    BOOST_TEST(std::count(end, memory_.end(), fence) == margin);
    return {memory_.begin() + margin, end};
  }

private:
  ints memory_;

public:
  const hc::array_view<int> view;
};

/// What a read of a fenced view gives.
int number_at(long i, int size = threads) {
  return i >= 0 && i < size ? static_cast<int>(i) + 1 : 0;
}

/// Near the data, and as far from it as an `int` gets.
ints wild_indices() {
  return tabulate(threads, [](int i) {
    constexpr std::array far = {INT_MIN, INT_MAX, -1, threads, 1 << 30, -(1 << 30), 1 << 20};
    return i % 3 == 0 ? far[i / 3 % far.size()] : i * 5 / 4 - 20;
  });
}

BOOST_DATA_TEST_CASE(a_padded_launch_stays_in_its_views, kernel_accelerators(), target) {
  const fenced in(threads), out(threads);
  hc::parallel_for_each(target.get_default_view(), hc::extent<1>(256).tile(64),
                        [in = in.view, out = out.view](hc::tiled_index<1> t) [[hc]] {
                          out[t.global] = in[t.global - 1] + in[t.global] + in[t.global + 1];
                        });
  CHECK_ELEMENTS(out.contents(), tabulate(threads, [](int i) {
                   return number_at(i - 1) + number_at(i) + number_at(i + 1);
                 }));
}

BOOST_DATA_TEST_CASE(rows_beyond_a_matrix_are_zero, kernel_accelerators(), target) {
  constexpr int rows = 7, columns = 29;
  const fenced in(threads), out(threads);
  const auto from = in.view.view_as(hc::extent<2>(rows, columns));
  const auto to = out.view.view_as(hc::extent<2>(rows, columns));
  // The same kernel is in range at the first launch, and out of it at the second.
  for (const int radius : {0, 2}) {
    hc::parallel_for_each(target.get_default_view(), hc::extent<2>(rows + radius, columns),
                          [=](hc::index<2> at) [[hc]] {
                            int sum = 0;
                            for (int k = -radius; k <= radius; ++k)
                              sum += from[at[0] + k][at[1]];
                            to[at] = sum;
                          });
    CHECK_ELEMENTS(out.contents(), tabulate(threads, [&](int i) {
                     int sum = 0;
                     for (int k = -radius; k <= radius; ++k)
                       sum += number_at(i + k * columns);
                     return sum;
                   }));
  }
}

BOOST_DATA_TEST_CASE(loaded_indices_are_tested, kernel_accelerators(), target) {
  const ints places = wild_indices();
  const hc::array_view<const int> place(threads, places);
  const fenced in(threads), stored(threads), counted(threads);
  const ints seen = run_threads(
      target, threads, [=, in = in.view, stored = stored.view, counted = counted.view](int i) {
        stored[place[i]] = 0;
        const int earlier = hc::atomic_fetch_add(&counted[place[i]], 1000);
        return in[place[i]] + in.data()[static_cast<unsigned>(place[i])] + earlier;
      });
  CHECK_ELEMENTS(seen, tabulate(threads, [&](int i) { return 3 * number_at(places[i]); }));
  const auto is_hit = [&](int i) { return std::count(places.begin(), places.end(), i) != 0; };
  CHECK_ELEMENTS(stored.contents(),
                 tabulate(threads, [&](int i) { return is_hit(i) ? 0 : i + 1; }));
  CHECK_ELEMENTS(counted.contents(),
                 tabulate(threads, [&](int i) { return i + (is_hit(i) ? 1001 : 1); }));
}

BOOST_DATA_TEST_CASE(a_loop_with_loaded_ends_may_leave_its_view, kernel_accelerators(), target) {
  const ints starts = tabulate(threads + 1, [](int i) { return i * i / 150 - 30; });
  const hc::array_view<const int> start(threads + 1, starts);
  const fenced in(threads), out(threads);
  const ints sums = run_threads(target, threads, [=, in = in.view, out = out.view](int i) {
    int sum = 0;
    for (int k = start[i]; k < start[i + 1]; ++k)
      sum += in[k] * in[in[k] + 5];
    for (int k = start[i + 1], first = start[i]; k > first; --k)
      out[k] = i;
    return sum;
  });
  ints expected(threads), owners(threads);
  for (int i = 0; i < threads; ++i)
    for (int k = starts[i]; k < starts[i + 1]; ++k) {
      expected[i] += number_at(k) * number_at(number_at(k) + 5);
      if (number_at(k + 1) != 0)
        owners[k + 1] = i;
    }
  CHECK_ELEMENTS(sums, expected);
  CHECK_ELEMENTS(out.contents(), owners);
}

BOOST_DATA_TEST_CASE(a_sparse_product_may_have_bad_rows_and_columns, kernel_accelerators(),
                     target) {
  const ints starts = tabulate(threads + 1, [](int i) { return i * i / 150 - 30; });
  const ints columns = wild_indices();
  const hc::array_view<const int> start(threads + 1, starts), column(threads, columns);
  // The two views that share the loop's index end in different places.
  constexpr int entries = threads - 40;
  const fenced entry(entries), in(threads);
  const ints sums = run_threads(target, threads, [=, entry = entry.view, in = in.view](int i) {
    int sum = 0;
    for (int k = start[i]; k < start[i + 1]; ++k)
      sum += (entry[k] + 1) * in[column[k]];
    return sum;
  });
  CHECK_ELEMENTS(sums, tabulate(threads, [&](int i) {
                   int sum = 0;
                   for (int k = starts[i]; k < starts[i + 1]; ++k)
                     sum += (number_at(k, entries) + 1) *
                            number_at(k >= 0 && k < threads ? columns[k] : 0);
                   return sum;
                 }));
}

BOOST_DATA_TEST_CASE(a_write_outside_cannot_be_read_back, kernel_accelerators(), target) {
  const fenced data(100);
  const ints seen = run_threads(target, threads, [data = data.view](int i) {
    int& element = data[i];
    element = 5;
    int expected = 0;
    const bool is_zero = hc::atomic_compare_exchange(&data[i + 1000], &expected, 1);
    element += 1;
    return element + (is_zero ? 0 : 100);
  });
  CHECK_ELEMENTS(seen, tabulate(threads, [](int i) { return i < 100 ? 6 : 0; }));
  CHECK_ELEMENTS(data.contents(), ints(100, 6));
}

BOOST_DATA_TEST_CASE(pointers_keep_the_bounds_of_their_view, kernel_accelerators(), target) {
  static constexpr int few = 50;
  const fenced first(threads), second(few);
  const std::array both = {first.view, second.view};
  const auto size_of = [](int which) { return which % 2 == 0 ? threads : few; };

  const ints walked = run_threads(target, threads, [=](int i) {
    int sum = 0;
    for (const int* next = i % 2 == 0 ? &both[0][i - 3] : &both[1][i - 3]; sum < 1000000; ++next)
      sum += *next + 100000;
    return sum % 100000;
  });
  CHECK_ELEMENTS(walked, tabulate(threads, [&](int i) {
                   int sum = 0;
                   for (int k = 0; k < 10; ++k)
                     sum += number_at(i - 3 + k, size_of(i));
                   return sum;
                 }));

  const ints chosen = run_threads(target, threads, [=](int i) {
    const hc::array_view<int> own[] = {both[0], both[1], both[0]};
    const int* const rows[] = {&both[0][-2], &both[1][-2], &both[0][-2]};
    const auto address = reinterpret_cast<std::uintptr_t>(both[1].data());
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const int* const rounded = reinterpret_cast<const int*>(address & ~std::uintptr_t{3});
    return both[i % 2][i + 5] + own[i % 3][i + 5] + rows[i % 3][i] + rounded[i];
  });
  CHECK_ELEMENTS(chosen, tabulate(threads, [&](int i) {
                   return number_at(i + 5, size_of(i)) + number_at(i + 5, size_of(i % 3)) +
                          number_at(i - 2, size_of(i % 3)) + number_at(i, few);
                 }));
}

BOOST_DATA_TEST_CASE(the_part_of_a_copy_that_is_inside_happens, kernel_accelerators(), target) {
  using quad = std::array<int, 4>;
  const fenced in(threads), by_quads(threads), by_run(threads), cleared(threads);
  hc::parallel_for_each(target.get_default_view(), hc::extent<1>(60),
                        [in = in.view, by_quads = by_quads.view, by_run = by_run.view,
                         cleared = cleared.view](hc::index<1> at) [[hc]] {
                          const int i = at[0];
                          reinterpret_cast<quad*>(by_quads.data())[i] =
                              *reinterpret_cast<const quad*>(&in[4 * i + 2]);
                          if (i < 2) {
                            const std::size_t bytes = (110 + i) * sizeof(int);
                            std::memcpy(&by_run[110 * i - 5], &in[110 * i - 8], bytes);
                            std::memset(&cleared[300 * i - 100], 0, bytes);
                          }
                        });
  CHECK_ELEMENTS(by_quads.contents(), tabulate(threads, [](int i) { return number_at(i + 2); }));
  CHECK_ELEMENTS(by_run.contents(), tabulate(threads, [](int i) { return number_at(i - 3); }));
  CHECK_ELEMENTS(cleared.contents(),
                 tabulate(threads, [](int i) { return i < 10 || i >= 200 ? 0 : i + 1; }));
}

BOOST_DATA_TEST_CASE(a_math_function_writes_only_inside, kernel_accelerators(), target) {
  const fenced exponents(100);
  run_threads(target, threads, [exponents = exponents.view](int i) [[hc]] {
    return static_cast<int>(hc::precise_math::frexp(4096.0F + i, &exponents[i - 50]));
  });
  CHECK_ELEMENTS(exponents.contents(), ints(100, 13));
}

BOOST_DATA_TEST_CASE(an_empty_view_has_no_element, kernel_accelerators(), target) {
  const ints places = wild_indices();
  const hc::array_view<const int> place(threads, places);
  const hc::array_view<int> nothing(0);
  const fenced data(threads);
  const auto end = data.view.section(threads, 0);
  const ints seen = run_threads(target, threads, [=](int i) {
    nothing[place[i]] = 1;
    return nothing[0] + nothing[place[i]] + end.data()[static_cast<unsigned>(place[i]) % 4];
  });
  CHECK_ELEMENTS(seen, ints(threads, 0));
}

BOOST_DATA_TEST_CASE(a_section_reaches_the_data_around_it, kernel_accelerators(), target) {
  const fenced in(threads), out(threads);
  const auto from = in.view.section(1, threads - 2);
  const auto to = out.view.section(1, threads - 2);
  hc::parallel_for_each(target.get_default_view(), hc::extent<1>(threads),
                        [=](hc::index<1> i) [[hc]] { to[i] = from[i - 1] + from[i + 1]; });
  CHECK_ELEMENTS(out.contents(), tabulate(threads, [](int i) {
                   return i == 0 ? 1 : number_at(i - 1) + number_at(i + 1);
                 }));
}

BOOST_DATA_TEST_CASE(a_loaded_index_finds_nothing_stale, kernel_accelerators(), target) {
  const fenced data(threads);
  const auto half = data.view.section(0, 100);
  const ints seen = run_threads(target, 100, [=](int i) { return half[half[i] + 49]; });
  // Only an accelerator that works in the source has the elements beyond the section.
  const int size = target.get_device_path() == L"simd" ? threads : 100;
  CHECK_ELEMENTS(seen, tabulate(100, [&](int i) { return number_at(i + 50, size); }));
}

BOOST_DATA_TEST_CASE(a_tile_and_its_locals_harm_nothing_else, kernel_accelerators(), target) {
  constexpr int size = 64;
  const ints places = wild_indices();
  const hc::array_view<const int> place(threads, places);
  const hc::array_view<int> out(3 * size), unspecified(3 * size);
  hc::parallel_for_each(
      target.get_default_view(), out.get_extent().tile_with_dynamic(size, size * sizeof(int)),
      [=](hc::tiled_index<1> t) [[hc]] {
        tile_static int shared[size];
        int* const dynamic = static_cast<int*>(hc::get_dynamic_group_segment_base_pointer());
        static const int table[] = {1, 2, 3, 4};
        int own[8] = {};
        const int me = t.local[0];
        const int far = (place[t.global] | INT_MIN / 2) & ~255;
        shared[me] = dynamic[me] = me;
        t.barrier.wait();
        shared[far] = dynamic[far] = own[far] = dynamic[me + size] = -1;
        own[me % 8] = 1;
        t.barrier.wait();
        out[t.global] = shared[me] + dynamic[me] + own[me % 8];
        unspecified[t.global] = shared[far] + dynamic[far] + own[far] + table[far];
      });
  CHECK_ELEMENTS(elements_of(out), tabulate(3 * size, [](int i) { return 2 * (i % size) + 1; }));
}

BOOST_DATA_TEST_CASE(sound_kernels_are_not_reported, kernel_accelerators(), target) {
  const fenced data(threads);
  const std::string errors = printed_by(stderr, [&] {
    run_threads(target, threads, [data = data.view](int i) {
      // The first test guards the second index, which no proof can see.
      return data[data[i] - 1] < threads ? data[i + 1] : 0;
    });
  });
  BOOST_TEST(errors.empty(), errors);
}

BOOST_AUTO_TEST_CASE(a_kernel_is_reported_once) {
  const fenced data(threads);
  const std::string place = "ranges.cpp:" + std::to_string(__LINE__ + 5);
  const std::string errors = printed_by(stderr, [&] {
    for (int round = 0; round < 3; ++round)
      for (const hc::accelerator& target : all_that_run_kernels<hc::accelerator>())
        hc::parallel_for_each(target.get_default_view(), hc::extent<1>(threads + round),
                              [data = data.view](hc::index<1> i) [[hc]] { data[i] = 0; })
            .wait();
  });
  BOOST_TEST(std::count(errors.begin(), errors.end(), '\n') == 1, errors);
  BOOST_TEST((contains(errors, place) && contains(errors, "--check-kernels")), errors);
}

BOOST_AUTO_TEST_SUITE_END()
