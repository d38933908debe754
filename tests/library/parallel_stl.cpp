/// \file
/// The parallel algorithms against the standard library's, on the default accelerator.
#define BOOST_TEST_MODULE parallel_algorithms
#include "support/boost_test.h"

#include <array_view>
#include <coordinate>
#include <experimental/algorithm>
#include <experimental/execution_policy>
#include <experimental/numeric>
#include <grid_launch.hpp>

#include <list>
#include <random>

BOOST_AUTO_TEST_SUITE(parallel_stl)

namespace ts = std::experimental::parallel;
using numbers = std::vector<unsigned>;

// On both sides of the sizes from which sorts and scans use kernels.
constexpr int sizes[] = {0, 1, 2, 1023, 5001, 100003};

static numbers random_numbers(int count) {
  numbers values(count);
  std::generate(values.begin(), values.end(), std::mt19937(count));
  return values;
}

/// Takes each number for the map x -> high * x + low, modulo 2^16. It is not commutative.
struct compose {
  unsigned operator()(unsigned first, unsigned second) const {
    return ((first >> 16 | 1) * (second >> 16 | 1)) << 16 |
           (((second >> 16 | 1) * first + second) & 0xFFFF);
  }
};

BOOST_AUTO_TEST_CASE(transforms_and_reductions_match) {
  for (const int size : sizes)
    BOOST_TEST_CONTEXT("size " << size) {
      const numbers source = random_numbers(size);
      numbers actual = source;
      numbers expected = source;
      const auto scale = [size](unsigned& x) { return x * 3 + size; };
      BOOST_CHECK(ts::transform(ts::par, actual.begin(), actual.end(), actual.begin(), scale) ==
                  actual.end());
      std::transform(expected.begin(), expected.end(), expected.begin(), scale);
      ts::transform(ts::par_vec, source.begin(), source.end(), actual.begin(), actual.begin(),
                    compose());
      std::transform(source.begin(), source.end(), expected.begin(), expected.begin(), compose());
      BOOST_CHECK(actual == expected);

      BOOST_TEST(ts::reduce(ts::par, source.begin(), source.end(), 5ULL) ==
                 std::accumulate(source.begin(), source.end(), 5ULL));
      BOOST_TEST(ts::inner_product(ts::par, source.begin(), source.end(), actual.begin(), 7U) ==
                 std::inner_product(source.begin(), source.end(), actual.begin(), 7U));
    }
}

BOOST_AUTO_TEST_CASE(scans_keep_the_order_of_operands_and_work_in_place) {
  for (const int size : sizes)
    BOOST_TEST_CONTEXT("size " << size) {
      numbers actual = random_numbers(size);
      numbers expected = actual;
      BOOST_CHECK(ts::inclusive_scan(ts::par, actual.begin(), actual.end(), actual.begin(),
                                     compose()) == actual.end());
      std::partial_sum(expected.begin(), expected.end(), expected.begin(), compose());
      BOOST_CHECK(actual == expected);

      ts::exclusive_scan(ts::par, actual.begin(), actual.end(), actual.begin(), 9U, compose());
      std::exclusive_scan(expected.begin(), expected.end(), expected.begin(), 9U, compose());
      BOOST_CHECK(actual == expected);
    }
}

BOOST_AUTO_TEST_CASE(sorting_is_stable) {
  const auto by_low_bits = [](unsigned a, unsigned b) { return a % 256 < b % 256; };
  for (const int size : sizes) {
    numbers actual = random_numbers(size);
    numbers expected = actual;
    ts::stable_sort(ts::par, actual.begin(), actual.end(), by_low_bits);
    std::stable_sort(expected.begin(), expected.end(), by_low_bits);
    BOOST_TEST((actual == expected), "size " << size);
    ts::sort(ts::par, actual.begin(), actual.end());
    std::sort(expected.begin(), expected.end());
    BOOST_TEST((actual == expected), "size " << size);
  }
}

BOOST_AUTO_TEST_CASE(functions_and_elements_may_lead_to_host_memory) {
  numbers grid(6);
  const std::array_view<unsigned, 2> view(grid, {2, 3});
  ts::for_each(ts::par, view.bounds().begin(), view.bounds().end(),
               [&](std::offset<2> at) { view[at] = static_cast<unsigned>(at[0] * 10 + at[1]); });
  BOOST_CHECK(grid == (numbers{0, 1, 2, 10, 11, 12}));

  const numbers places(70000, 4);
  numbers sums(places.size());
  ts::transform_exclusive_scan(
      ts::par, places.begin(), places.end(), sums.begin(),
      [&](unsigned i) { return view.data()[i]; }, 0U, std::plus<unsigned>());
  BOOST_TEST(sums.back() == 11U * 69999);

  struct link {
    unsigned* target;
  };
  const std::vector<link> links = {{&grid[5]}, {&grid[0]}, {&grid[1]}};
  ts::for_each_n(ts::par, links.begin(), 2, [](const link& next) { *next.target += 100; });
  BOOST_CHECK(grid == (numbers{100, 1, 2, 10, 11, 112}));
}

BOOST_AUTO_TEST_CASE(only_a_parallel_policy_runs_kernels) {
  struct where {
    void operator()(int& side) const {
#ifdef __HCC_ACCELERATOR__
      side = 2;
#else
      side = 1;
#endif
    }
  };
  int sides[2] = {};
  ts::execution_policy policy = ts::seq;
  ts::for_each_n(policy, &sides[0], 1, where());
  policy = ts::par;
  ts::for_each_n(policy, &sides[1], 1, where());
  BOOST_TEST(sides[0] == 1);
  BOOST_TEST(sides[1] == 2);
  BOOST_CHECK(policy.type() == typeid(ts::par));
}

BOOST_AUTO_TEST_CASE(what_no_kernel_can_take_runs_on_the_host) {
  using namespace ts;
  std::vector<std::string> words = {"c", "a", "b"};
  sort(par, words.begin(), words.end());
  std::list<std::string> joined;
  inclusive_scan(par, words.begin(), words.end(), std::back_inserter(joined));
  BOOST_TEST(reduce(par, joined.begin(), joined.end()) == "aababc");

  std::vector<bool> flags(3);
  const int values[] = {1, 2, 3};
  transform(par, values, values + 3, flags.begin(), +[](int x) { return x % 2 == 1; });
  BOOST_TEST(count(par, flags.begin(), flags.end(), true) == 2);
  BOOST_TEST(ts::transform_reduce(values, values + 3, std::negate<int>(), 1, std::plus<int>()) ==
             -5);
  BOOST_CHECK_THROW(for_each(seq, values, values + 3, [](int x) { throw x; }), int);
}

BOOST_AUTO_TEST_CASE(the_standard_librarys_headers_of_the_same_names_still_work) {
  BOOST_TEST(std::experimental::gcd(12, 18) == 6);
  const numbers values = {4, 4};
  unsigned chosen = 0;
  std::experimental::sample(values.begin(), values.end(), &chosen, 1);
  BOOST_TEST(chosen == 4U);
}

BOOST_AUTO_TEST_CASE(views_are_sliced_and_sectioned) {
  numbers data(24);
  std::iota(data.begin(), data.end(), 0);
  const std::array_view<const unsigned, 3> cube = std::array_view<unsigned, 3>(data, {2, 3, 4});
  BOOST_TEST(cube[1][2][3] == 23U);
  BOOST_TEST(std::array_view<const unsigned>(cube)[13] == 13U);
  const std::strided_array_view<const unsigned, 3> corner = cube.section({1, 1, 2});
  BOOST_CHECK(corner.bounds() == (std::bounds<3>{1, 2, 2}));
  BOOST_TEST(corner[0][1][0] == 22U);
  BOOST_CHECK(cube.bounds().end()[-2] == std::offset<3>(2, 2, 2) * 2 - std::offset<3>(3, 2, 2));
  BOOST_TEST(!cube.bounds().contains({0, 3, 0}));
  BOOST_CHECK_THROW((std::array_view<unsigned, 2>(data, {5, 5})), std::length_error);
}

BOOST_AUTO_TEST_CASE(a_grid_launch_starts_as_one_thread_on_the_default_accelerator) {
  grid_launch_parm launch;
  launch.grid_dim = gl_dim3(4, 2);
  grid_launch_init(&launch);
  BOOST_TEST(launch.grid_dim.x * launch.grid_dim.y * launch.group_dim.z == 1);
  BOOST_CHECK(launch.av->get_accelerator() == hc::accelerator());
}

BOOST_AUTO_TEST_SUITE_END()
