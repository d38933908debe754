#pragma once

#include "harness/comparison.h"

#include <span>

namespace benchmark {

/// Writes an SVG file with a bar for each speed-up, on a logarithmic scale. Throws if it cannot.
void write_chart(const std::string& path, std::span<const side> peers,
                 std::span<const comparison> rows);

} // namespace benchmark
