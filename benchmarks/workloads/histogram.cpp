#include "workloads/histogram.h"

#include "workloads/checks.h"
#include "workloads/inputs.h"

#include <algorithm>
#include <array>
#include <span>

namespace benchmark {

histogram::histogram(scale sizes)
    : word_count(size_for(sizes, 100'003, 1 << 22, 1 << 26)), words(word_count), bins(bin_count) {
  input_generator random;
  std::ranges::generate(words, [&] { return random.integer(0U, ~0U); });
}

std::string histogram::size_text() const { return bytes_text(std::span(words).size_bytes()); }

void histogram::poison_outputs() { std::ranges::fill(bins, ~0U); }

void histogram::verify() const {
  std::array<unsigned, bin_count> expected{};
  for (const std::byte byte : std::as_bytes(std::span(words)))
    ++expected[std::to_integer<int>(byte)];
  for (int bin = 0; bin < bin_count; ++bin)
    expect_equal("bins", bin, bins[bin], expected[bin]);
}

} // namespace benchmark
