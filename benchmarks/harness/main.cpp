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

/// The kernels in alphabetical order, and then the overheads if they are wanted.
std::vector<std::string> selected_workloads(const options& chosen, bool with_overheads) {
  std::vector<std::string> names;
  for (const bool overheads : {false, true})
    for (const auto& [name, entry] : catalogue())
      if ((entry.kind == category::overhead) == overheads && (with_overheads || !overheads) &&
          (chosen.workloads.empty() || std::ranges::count(chosen.workloads, name) != 0))
        names.push_back(name);
  return names;
}

int run(const options& chosen) {
  int passed = 0;
  int failed = 0;
  for (const target& where : choose_targets(chosen)) {
    table results(where, chosen.markdown);
    std::vector<comparison> rows;
    for (const scale size : where.sizes) {
      results.print_heading(size);
      for (const std::string& name : selected_workloads(chosen, size == where.sizes.back())) {
        results.print_row(rows.emplace_back(compare(name, size, where)));
        ++(rows.back().is_correct() ? passed : failed);
      }
    }
    results.print_summary(rows);
    std::erase_if(rows, [&](const comparison& row) {
      return row.kind == category::overhead || row.size != where.sizes.back();
    });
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
  let_idle_workers_sleep();
  try {
    const options chosen = parse_options(argc, argv);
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
