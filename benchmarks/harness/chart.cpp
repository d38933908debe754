#include "harness/chart.h"

#include <cmath>
#include <fstream>
#include <iomanip>
#include <stdexcept>

namespace benchmark {

void write_chart(const std::string& path, std::span<const side> peers,
                 std::span<const comparison> rows) {
  constexpr const char* colours[] = {"#2a6fbb", "#e08a1e", "#3d9a50", "#8c56b5", "#777777"};
  constexpr int bar = 11, top = 50, parity = 480, doubling = 40;
  const auto position_of = [](double ratio) { return parity + doubling * std::log2(ratio); };
  const int row_height = bar * (static_cast<int>(peers.size()) + 1);
  const int bottom = top + row_height * static_cast<int>(rows.size());

  std::ofstream svg(path);
  const auto text = [&](double x, int y, const auto&... words) {
    ((svg << "<text x='" << x << "' y='" << y << "'>") << ... << words) << "</text>\n";
  };
  const auto box = [&](double x, int y, double width, int height, const char* colour) {
    svg << "<rect x='" << x << "' y='" << y << "' width='" << width << "' height='" << height
        << "' fill='" << colour << "'/>\n";
  };
  svg << std::setprecision(3) << "<svg xmlns='http://www.w3.org/2000/svg' width='760' height='"
      << bottom << "' font-family='sans-serif' font-size='11'>\n";
  box(0, 0, 760, bottom, "white");
  text(10, 20, "The peer's time divided by hcamp's");
  for (int power = -7; power <= 6; ++power) {
    const double ratio = std::exp2(power);
    box(position_of(ratio), top - 5, 1, bottom, power == 0 ? "black" : "#ddd");
    text(position_of(ratio) - 5, top - 10, ratio);
  }
  for (std::size_t peer = 0; peer < peers.size(); ++peer) {
    box(260 + 100 * peer, 10, bar, bar, colours[peer]);
    text(260 + 100 * peer + 16, 20, name_of(peers[peer]));
  }
  int y = top;
  for (const comparison& row : rows) {
    text(10, y + row_height / 2, row.name);
    for (std::size_t peer = 0; peer < peers.size(); ++peer, y += bar)
      if (const std::optional<double> ratio = row.speed_up_over(peers[peer])) {
        const double end = position_of(*ratio);
        box(std::min<double>(parity, end), y, std::abs(end - parity), bar - 1, colours[peer]);
        text(std::max<double>(parity, end) + 4, y + bar - 2, *ratio);
      }
    y += bar;
  }
  svg << "</svg>\n";
  svg.close();
  if (!svg)
    throw std::runtime_error("cannot write " + path);
}

} // namespace benchmark
