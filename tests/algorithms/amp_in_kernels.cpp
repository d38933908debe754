/// \file
/// What kernels call: sums across a tile, and Philox.
#include "algorithms/data.h"
#include "support/amp_test.h"

#include <cmath>

BOOST_AUTO_TEST_SUITE(in_kernels)

using namespace algorithm_test;
using namespace amp_test;
using concurrency::array_view;

BOOST_DATA_TEST_CASE(a_tile_sums_its_threads_in_order, kernel_accelerators(), target) {
  constexpr int threads = 5 * 7;
  constexpr int tiles = 3;
  const std::vector<affine> maps = random_maps(tiles * threads);
  const affine start(3, 4, 0);
  std::vector<affine> expected;
  for (int tile = 0; tile < tiles; ++tile) {
    const auto first = maps.begin() + tile * threads;
    for (auto own = first; own < first + threads; ++own)
      expected.insert(expected.end(),
                      {std::accumulate(first + 1, first + threads, *first, compose()),
                       std::accumulate(first + 1, own + 1, *first, compose()),
                       std::accumulate(first, own, start, compose())});
  }

  std::vector<affine> actual(expected.size(), start);
  const array_view<const affine, 2> input(tiles * 5, 7, maps);
  const array_view<affine, 3> output(tiles * 5, 7, 3, actual);
  parallel_for_each(target.get_default_view(), input.extent.tile<5, 7>(),
                    [=](concurrency::tiled_index<5, 7> t) restrict(amp) {
                      const array_view<affine> own = output[t.global[0]][t.global[1]];
                      own[0] = hcamp::tile_reduce(t, input[t.global], compose());
                      own[1] = hcamp::tile_inclusive_scan(t, input[t.global], compose());
                      own[2] = hcamp::tile_exclusive_scan(t, input[t.global], start, compose());
                    });
  output.synchronize();
  BOOST_CHECK(same_bytes(actual, expected));
}

// The known answers that Philox's authors publish with their Random123 library.
BOOST_DATA_TEST_CASE(philox_gives_its_known_answers, kernel_accelerators(), target) {
  // The words of the counter, and then those of the key.
  const std::vector<unsigned> questions = {
      0,          0,          0,          0,          0,          0,
      0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff,
      0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0};
  const std::vector<unsigned> expected = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8,
                                          0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd,
                                          0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1};
  std::vector<unsigned> actual(expected.size());
  const array_view<const unsigned, 2> words(3, 6, questions);
  const array_view<unsigned, 2> answers(3, 4, actual);
  parallel_for_each(target.get_default_view(), concurrency::extent<1>(3),
                    [=](concurrency::index<1> i) restrict(amp) {
                      const auto pair = [=](int low) {
                        return 0x100000000UL * words(i[0], low + 1) + words(i[0], low);
                      };
                      hcamp::philox random(pair(4), pair(2), pair(0));
                      for (int k = 0; k < 4; ++k)
                        answers(i[0], k) = random();
                    });
  answers.synchronize();
  BOOST_TEST(actual == expected, boost::test_tools::per_element());
}

// C++26 requires this of std::philox4x32.
BOOST_AUTO_TEST_CASE(philox_counts_on_from_block_to_block) {
  hcamp::philox random(20111115);
  for (int call = 1; call < 10000; ++call)
    random();
  BOOST_TEST(random() == 1955073260U);
}

struct draws {
  explicit draws(hcamp::philox random) restrict(cpu, amp)
      : uniform(random.uniform()), normal(random.normal()), wide_uniform(random.uniform<double>()),
        wide_normal(random.normal<double>()) {}

  float uniform;
  float normal;
  double wide_uniform;
  double wide_normal;
};

BOOST_DATA_TEST_CASE(random_reals_have_the_bits_that_the_host_gets, kernel_accelerators(), target) {
  constexpr int count = 5003;
  std::vector<draws> expected;
  expected.reserve(count);
  for (int stream = 0; stream < count; ++stream)
    expected.emplace_back(hcamp::philox(7, stream));
  std::vector<draws> actual(count, expected.back());
  const array_view<draws> output(actual);
  parallel_for_each(target.get_default_view(), output.extent,
                    [=](concurrency::index<1> i)
                        restrict(amp) { output[i] = draws(hcamp::philox(7, i[0])); });
  output.synchronize();
  BOOST_CHECK(same_bytes(actual, expected));
}

using reals = std::tuple<float, double>;

BOOST_AUTO_TEST_CASE_TEMPLATE(random_reals_have_their_distributions, Real, reals) {
  constexpr int count = 100000;
  hcamp::philox random(1);
  hcamp::philox twin(1);
  long double worst = 0;
  int below_third = 0;
  int below_one_sigma = 0;
  for (int i = 0; i < count; ++i) {
    const long double first = twin.uniform<Real>();
    const long double second = twin.uniform<Real>();
    const long double exact =
        std::sqrt(-2 * std::log(1 - first)) * std::sin((second - 0.5) * M_PIl);
    const Real normal = random.normal<Real>();
    worst = std::max(worst, std::abs(normal / exact - 1));
    below_third += first < 1.0 / 3;
    below_one_sigma += normal < 1;
  }
  BOOST_TEST(worst < 4 * std::numeric_limits<Real>::epsilon());
  BOOST_TEST(std::abs(1.0 * below_third / count - 1.0 / 3) < 0.005);
  BOOST_TEST(std::abs(1.0 * below_one_sigma / count - 0.84134) < 0.005);
}

BOOST_AUTO_TEST_SUITE_END()
