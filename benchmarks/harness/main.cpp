#include "harness/catalogue.h"
#include "harness/chart.h"
#include "harness/options.h"
#include "harness/table.h"
#include "harness/target.h"

#include <algorithm>
#include <iostream>
#include <stdexcept>

namespace benchmark {
namespace {

constexpr int exit_failed = 1;
constexpr int exit_bad_usage = 2;

bool is_selected(const catalogue_entry& entry, const options& chosen) {
  return chosen.workloads.empty() || std::ranges::count(chosen.workloads, entry.name) != 0;
}

int run(const options& chosen) {
  int passed = 0;
  int failed = 0;
  for (target& where : choose_targets(chosen.accelerators, chosen.check_only)) {
    if (chosen.is_alone)
      where.peers.clear();
    table results(where);
    std::vector<chart_row> rows;
    for (const catalogue_entry& entry : catalogue()) {
      if (!is_selected(entry, chosen))
        continue;
      const comparison result = entry.run(where);
      results.print_row(entry, result);
      ++(result.is_correct() ? passed : failed);
      if (entry.kind != category::overhead)
        rows.push_back({entry.name, result});
    }
    results.print_geometric_means();
    if (!chosen.chart.empty())
      write_chart(chosen.chart, where.peers, rows);
  }
  std::cout << '\n' << passed << " passed, " << failed << " failed\n";
  return failed == 0 ? 0 : exit_failed;
}

} // namespace
} // namespace benchmark

int main(int argc, char** argv) {
  using namespace benchmark;
  try {
    const options chosen = parse_options({argv + 1, argv + argc});
    if (!chosen.help)
      return run(chosen);
    std::cout << usage();
    return 0;
  } catch (const std::invalid_argument& error) {
    std::cerr << "hcamp-benchmark: " << error.what() << "\n\n" << usage();
    return exit_bad_usage;
  } catch (const std::exception& error) {
    std::cerr << "hcamp-benchmark: " << error.what() << '\n';
    return exit_failed;
  }
}
