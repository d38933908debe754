/// \file
/// The record of which bytes are up to date, against a plain list of flags.
#include "regions/byte_map.h"
#include "support/boost_test.h"

#include <algorithm>
#include <random>

BOOST_AUTO_TEST_SUITE(byte_maps)

BOOST_AUTO_TEST_CASE(a_map_agrees_with_flags_however_scattered_its_bytes_are) {
  using namespace hcamp::detail;
  constexpr std::int32_t shape[] = {150, 67};
  constexpr std::size_t size = shape[0] * shape[1];
  std::mt19937 random(1);
  hcamp_buffer any_buffer{};
  byte_map map(size);
  std::vector<bool> flags(size);
  for (int step = 0; step < 400; ++step) {
    const auto below = [&](int end) { return static_cast<std::int32_t>(random() % end); };
    const bool is_whole = step % 40 == 39;
    const std::int32_t extent[] = {is_whole ? shape[0] : 1 + below(shape[0]),
                                   is_whole ? shape[1] : 1 + below(step % 4 ? 3 : shape[1])};
    const std::int32_t row = below(shape[0] - extent[0] + 1);
    const std::size_t first = row * shape[1] + below(shape[1] - extent[1] + 1);
    const region part(hcamp_region{&any_buffer, first, 1, extent, shape, 2});

    byte_set members;
    byte_set others;
    const bool adds = below(2) == 0;
    for (std::size_t nth = 0; nth < part.total_bytes(); ++nth) {
      const std::size_t at = part.locate(nth);
      (flags[at] ? members : others).add(byte_range(at, at + 1));
      flags[at] = adds;
    }
    BOOST_TEST_REQUIRE(map.contains(part) == others.empty());
    BOOST_TEST_REQUIRE(map.touches(part) == !members.empty());
    BOOST_TEST_REQUIRE((map.inside(members + others) == members));
    BOOST_TEST_REQUIRE((map.outside(members + others) == others));
    adds ? map.add(part) : map.remove(part);
    BOOST_TEST_REQUIRE(boost::icl::length(map.runs()) ==
                       static_cast<std::size_t>(std::ranges::count(flags, true)));
  }
}

BOOST_AUTO_TEST_SUITE_END()
