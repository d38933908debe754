#include "harness/table.h"

#include <cmath>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace benchmark {
namespace {

std::string name_of(peer_kind peer) {
  switch (peer) {
  case peer_kind::openmp:
    return "OpenMP";
  case peer_kind::cuda:
    return "CUDA";
  case peer_kind::none:
    break;
  }
  return "";
}

std::string with_unit(double value, int decimals, std::string_view unit) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << value << unit;
  return text.str();
}

std::string time_text(double seconds) {
  return seconds < 1e-4 ? with_unit(seconds * 1e6, 3, " us") : with_unit(seconds * 1e3, 3, " ms");
}

std::string ratio_text(double ratio) { return with_unit(ratio, 2, "x"); }

void print_line(std::string_view name, std::string_view size, std::string_view hcamp,
                std::string_view peer, std::string_view speed_up) {
  std::ostringstream columns;
  columns << std::left << std::setw(17) << name << std::setw(16) << size << std::right
          << std::setw(13) << hcamp << std::setw(13) << peer << std::setw(10) << speed_up;
  std::string line = columns.str();
  line.erase(line.find_last_not_of(' ') + 1);
  std::cout << line << '\n' << std::flush;
}

void print_failure(std::string_view side_name, const outcome& side) {
  if (side.failure)
    std::cout << "  " << side_name << ": " << *side.failure << '\n' << std::flush;
}

} // namespace

table::table(const target& where) : is_timed(where.is_timed()), peer_name(name_of(where.peer)) {
  std::cout << '\n' << where.path << ": " << where.description << '\n';
  if (!has_cuda_twins && where.path.starts_with("cuda:"))
    std::cout << "The CUDA twins are left out: this program was built without nvcc.\n";
  const bool has_ratios = is_timed && where.peer != peer_kind::none;
  print_line("workload", "size", "hcamp", peer_name, has_ratios ? "speed-up" : "");
}

void table::print_row(const catalogue_entry& entry, const comparison& result) {
  std::string speed_up_cell;
  if (is_timed && result.peer && result.is_correct()) {
    const double speed_up = result.peer->seconds / result.hcamp.seconds;
    speed_up_cell = ratio_text(speed_up);
    if (entry.kind == category::kernel)
      kernel_speed_ups.push_back(speed_up);
  }

  print_line(entry.name, result.size, cell_for(result.hcamp),
             result.peer ? cell_for(*result.peer) : "", speed_up_cell);
  print_failure("hcamp", result.hcamp);
  if (result.peer)
    print_failure(peer_name, *result.peer);
}

void table::print_geometric_mean() const {
  if (kernel_speed_ups.empty())
    return;
  double sum_of_logs = 0;
  for (const double speed_up : kernel_speed_ups)
    sum_of_logs += std::log(speed_up);
  const std::size_t count = kernel_speed_ups.size();
  print_line("geometric mean", std::to_string(count) + (count == 1 ? " kernel" : " kernels"), "",
             "", ratio_text(std::exp(sum_of_logs / static_cast<double>(count))));
}

std::string table::cell_for(const outcome& side) const {
  if (side.failure)
    return "FAILED";
  return is_timed ? time_text(side.seconds) : "ok";
}

} // namespace benchmark
