#include "harness/table.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace benchmark {
namespace {

std::string with_unit(double value, std::string_view unit) {
  const int decimals = value < 0.1 ? 3 : value < 10 ? 2 : value < 100 ? 1 : 0;
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << value << unit;
  return text.str();
}

std::string time_text(double seconds) {
  return seconds < 1e-3 ? with_unit(seconds * 1e6, " us") : with_unit(seconds * 1e3, " ms");
}

/// hcamp's share of whichever limit is nearer.
std::string share_text(const comparison& row, const gpu_limits& peaks) {
  const outcome& own = row.sides.at(side::hcamp);
  if (own.failure || row.kind == category::call)
    return "";
  const double memory = row.moved_bytes / peaks.bytes,
               arithmetic = row.arithmetic / peaks.operations;
  return std::to_string(std::lround(100 * std::max(memory, arithmetic) / own.seconds)) +
         (memory >= arithmetic ? " % memory" : " % arithmetic");
}

struct summary {
  int count = 0;
  double sum_of_logs = 0;
  double worst = HUGE_VAL;
  std::string worst_row;

  void add(const comparison& row, double speed_up) {
    ++count;
    sum_of_logs += std::log(speed_up);
    if (speed_up < worst) {
      worst = speed_up;
      worst_row = row.name + ", " + name_of(row.size);
    }
  }
};

} // namespace

table::table(const target& where, bool is_markdown) : where(where), is_markdown(is_markdown) {
  std::cout << '\n' << where.path << ": " << where.description << '\n';
  if (where.limits)
    std::cout << "Its limits are " << with_unit(where.limits->bytes / 1e12, " TB") << " and "
              << with_unit(where.limits->operations / 1e12, " trillion operations a second.\n");
  if (where.path.starts_with("cuda:") && !catalogue().begin()->second.runners.contains(side::cuda))
    std::cout << "The CUDA twins are left out: this program was built without nvcc.\n";
}

void table::print_heading(const std::string& subject, scale size) {
  columns headings = {{subject + ", " + name_of(size) + " size", -30}, {"Data", 9}, {"hcamp", 9}};
  for (const side peer : where.peers) {
    headings.emplace_back(name_of(peer), 10);
    if (where.is_timed)
      headings.emplace_back("Speed-up", 8);
  }
  if (where.limits)
    headings.emplace_back("Share of limit", -1);
  start(headings);
}

void table::print_row(const comparison& row) const {
  std::vector<std::string> cells = {row.name + (row.kind == category::sealed ? " (sealed)" : ""),
                                    with_unit(row.data_bytes / 0x1p20, " MiB"),
                                    cell_for(row, side::hcamp)};
  for (const side peer : where.peers) {
    cells.push_back(cell_for(row, peer));
    if (const std::optional<double> speed_up = row.speed_up_over(peer); where.is_timed)
      cells.push_back(speed_up ? with_unit(*speed_up, "") : "");
  }
  if (where.limits)
    cells.push_back(share_text(row, *where.limits));
  print_line(cells);
  for (const auto& [who, result] : row.sides)
    if (result.failure)
      std::cerr << "  " << row.name << ", " << name_of(who) << ": " << *result.failure << '\n';
}

void table::print_summary(std::span<const comparison> rows) {
  const auto is_call = [](const comparison& row) { return row.kind == category::call; };
  if (!where.is_timed || where.peers.empty() || std::ranges::all_of(rows, is_call))
    return;
  start({{"Peer", -10},
         {"Kernels", -14},
         {"Rows", 4},
         {"Geometric mean", 14},
         {"Worst", 6},
         {"Worst row", -1}});
  for (const side peer : where.peers) {
    const auto summarise = [&](const std::string& set, const auto& belongs) {
      summary total;
      for (const comparison& row : rows)
        if (const auto speed_up = row.speed_up_over(peer);
            speed_up && !is_call(row) && belongs(row))
          total.add(row, *speed_up);
      if (total.count > 0)
        print_line({name_of(peer), set, std::to_string(total.count),
                    with_unit(std::exp(total.sum_of_logs / total.count), ""),
                    with_unit(total.worst, ""), total.worst_row});
    };
    summarise("all", [](const comparison&) { return true; });
    summarise("open", [](const comparison& row) { return row.kind == category::open; });
    summarise("sealed", [](const comparison& row) { return row.kind == category::sealed; });
    if (where.sizes.size() > 1)
      for (const scale size : where.sizes)
        summarise("all, " + name_of(size), [&](const comparison& row) { return row.size == size; });
  }
}

void table::start(const columns& headings) {
  std::vector<std::string> titles, rules;
  widths.clear();
  for (const auto& [title, width] : headings) {
    titles.push_back(title);
    rules.emplace_back(width < 0 ? "---" : "---:");
    widths.push_back(width);
  }
  std::cout << '\n';
  print_line(titles);
  if (is_markdown)
    print_line(rules);
}

void table::print_line(const std::vector<std::string>& cells) const {
  std::ostringstream text;
  for (std::size_t i = 0; i < cells.size(); ++i)
    if (is_markdown)
      text << (i == 0 ? "| " : " ") << cells[i] << " |";
    else
      text << (widths[i] < 0 ? std::left : std::right) << std::setw(std::abs(widths[i])) << cells[i]
           << "  ";
  std::string line = text.str();
  line.erase(line.find_last_not_of(' ') + 1);
  std::cout << line << '\n' << std::flush;
}

std::string table::cell_for(const comparison& row, side who) const {
  if (!row.sides.contains(who))
    return "";
  if (row.sides.at(who).failure)
    return "FAILED";
  return where.is_timed ? time_text(row.sides.at(who).seconds) : "ok";
}

} // namespace benchmark
