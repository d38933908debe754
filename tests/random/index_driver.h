/// \file
/// Launches generated kernels on views that just fit their indices, and that are one element short
/// at either end. A proof that claims too much then reads the memory around the view.
#pragma once

#include "random/random_source.h"
#include "support/tour.h"

#include <hc.hpp>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <numeric>
#include <vector>

namespace random_indices {

struct parameters {
  int a, b, c;
  int m, n; ///< Above 0.
};

class driver {
public:
  explicit driver(std::uint64_t seed) : seed_(seed) {}

  template <class Body> void check(int number, const Body& body) {
    constexpr int rounds = 40, most_elements = 1 << 16;
    random_kernels::random_source random(~seed_, number);
    bool is_right = true;
    for (int round = 0; round < rounds; ++round) {
      const hc::extent<2> domain(random.between(1, 4), random.between(1, 40));
      const parameters given{random.between(-6, 40), random.between(-6, 12), random.between(0, 4),
                             random.between(1, 5), random.between(1, 40)};
      std::vector<std::vector<int>> reads(domain.size());
      int low = INT_MAX;
      int high = INT_MIN;
      for (int thread = 0; thread < static_cast<int>(reads.size()); ++thread)
        body(thread % domain[1], thread / domain[1], given, [&](int i) {
          reads[thread].push_back(i);
          low = std::min(low, i);
          high = std::max(high, i);
        });
      if (low > high || high - low > most_elements)
        continue;
      for (const auto [first, last] : {std::pair(low, high), {low + 1, high}, {low, high - 1}})
        is_right &= agrees(body, domain, given, first, last, reads);
    }
    ++(is_right ? passed_ : failed_);
    if (!is_right)
      std::printf("kernel %d of seed %llu reads wrongly\n", number, 0ULL + seed_);
  }

  int report() const {
    std::printf("%d passed, %d failed\n", passed_, failed_);
    return failed_ == 0 && passed_ > 0 ? 0 : 1;
  }

private:
  template <class Body>
  bool agrees(const Body& body, const hc::extent<2>& domain, parameters given, int first, int last,
              const std::vector<std::vector<int>>& reads) const {
    std::vector<unsigned> memory(last - first + 3);
    std::iota(memory.begin(), memory.end(), 1);
    const hc::array_view<const unsigned> data(last - first + 1, &memory[1]);
    const hc::array_view<unsigned, 2> sums(domain);
    const auto kernel = [=](hc::index<2> at) [[hc]] {
      unsigned sum = 0;
      body(at[1], at[0], given, [&](int i) { sum = sum * 31 + data[i - first]; });
      sums[at] = sum;
    };
    std::vector<unsigned> expected;
    for (const std::vector<int>& indices : reads)
      expected.push_back(
          std::accumulate(indices.begin(), indices.end(), 0U, [&](unsigned sum, int i) {
            return sum * 31 + (i >= first && i <= last ? memory[i - first + 1] : 0);
          }));
    return std::ranges::all_of(targets_, [&](const hc::accelerator& target) {
      hc::parallel_for_each(target.get_default_view(), domain, kernel);
      return std::equal(expected.begin(), expected.end(), &sums(0, 0));
    });
  }

  std::uint64_t seed_;
  std::vector<hc::accelerator> targets_ = support::all_that_run_kernels<hc::accelerator>();
  int passed_ = 0;
  int failed_ = 0;
};

} // namespace random_indices
