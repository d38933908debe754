#include "harness/table.h"

#include <cmath>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace benchmark {
namespace {

std::string with_unit(double value, int decimals, std::string_view unit) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << value << unit;
  return text.str();
}

std::string time_text(double seconds) {
  return seconds < 1e-4 ? with_unit(seconds * 1e6, 3, " us") : with_unit(seconds * 1e3, 3, " ms");
}

std::string ratio_text(double ratio) { return with_unit(ratio, 2, "x"); }

/// A time and a speed-up for each peer.
using peer_cells = std::vector<std::pair<std::string, std::string>>;

void print_line(std::string_view name, std::string_view size, std::string_view hcamp,
                const peer_cells& peers) {
  std::ostringstream columns;
  columns << std::left << std::setw(17) << name << std::setw(16) << size << std::right
          << std::setw(11) << hcamp;
  for (const auto& [time, speed_up] : peers)
    columns << std::setw(13) << time << std::setw(9) << speed_up;
  std::string line = columns.str();
  line.erase(line.find_last_not_of(' ') + 1);
  std::cout << line << '\n' << std::flush;
}

void print_failure(std::string_view side_name, const outcome& side) {
  if (side.failure)
    std::cout << "  " << side_name << ": " << *side.failure << '\n' << std::flush;
}

double geometric_mean(const std::vector<double>& values) {
  double sum_of_logs = 0;
  for (const double value : values)
    sum_of_logs += std::log(value);
  return std::exp(sum_of_logs / static_cast<double>(values.size()));
}

} // namespace

table::table(const target& where) : is_timed(where.is_timed()), peers(where.peers) {
  std::cout << '\n' << where.path << ": " << where.description << '\n';
  if (!has_cuda_twins && where.path.starts_with("cuda:"))
    std::cout << "The CUDA twins are left out: this program was built without nvcc.\n";
  peer_cells headings;
  for (const peer_kind peer : peers)
    headings.emplace_back(name_of(peer), is_timed ? "speed-up" : "");
  print_line("workload", "size", "hcamp", headings);
}

void table::print_row(const catalogue_entry& entry, const comparison& result) {
  peer_cells cells;
  for (const peer_kind peer : peers) {
    auto& [time, ratio] = cells.emplace_back();
    if (result.peers.contains(peer))
      time = cell_for(result.peers.at(peer));
    if (const std::optional<double> speed_up = result.speed_up_over(peer); is_timed && speed_up) {
      ratio = ratio_text(*speed_up);
      if (entry.kind != category::overhead)
        speed_ups[entry.kind][peer].push_back(*speed_up);
    }
  }
  print_line(entry.name, result.size, cell_for(result.hcamp), cells);
  print_failure("hcamp", result.hcamp);
  for (const auto& [peer, side] : result.peers)
    print_failure(name_of(peer), side);
}

void table::print_geometric_means() const {
  for (const auto& [kind, by_peer] : speed_ups) {
    peer_cells cells;
    for (const peer_kind peer : peers) {
      auto& [count, mean] = cells.emplace_back();
      if (const auto found = by_peer.find(peer); found != by_peer.end()) {
        count = "of " + std::to_string(found->second.size());
        mean = ratio_text(geometric_mean(found->second));
      }
    }
    print_line("geometric mean", kind == category::classic ? "classic kernels" : "further kernels",
               "", cells);
  }
}

std::string table::cell_for(const outcome& side) const {
  if (side.failure)
    return "FAILED";
  return is_timed ? time_text(side.seconds) : "ok";
}

} // namespace benchmark
