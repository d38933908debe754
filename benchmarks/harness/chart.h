#pragma once

#include "harness/comparison.h"

#include <span>
#include <string_view>

namespace benchmark {

struct chart_row {
  std::string_view name;
  comparison result;
};

/// Writes an SVG file with a bar for each speed-up, on a logarithmic scale. Throws if it cannot.
void write_chart(const std::string& path, std::span<const peer_kind> peers,
                 std::span<const chart_row> rows);

} // namespace benchmark
