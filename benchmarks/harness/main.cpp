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

/// A call without a twin here, such as a loop on the host beside a GPU, would be timed in vain.
bool is_worth_running(const catalogue_entry& entry, const target& where) {
  const auto has_twin = [&](side peer) { return entry.runners.contains(peer); };
  return entry.kind != category::call || !where.is_timed || where.peers.empty() ||
         std::ranges::any_of(where.peers, has_twin);
}

/// The kernels or the calls, in alphabetical order.
std::vector<std::string> selected_rows(const options& chosen, const target& where, bool calls) {
  std::vector<std::string> names;
  for (const auto& [name, entry] : catalogue())
    if ((entry.kind == category::call) == calls && is_worth_running(entry, where) &&
        (chosen.workloads.empty() ? calls || !chosen.only_calls
                                  : std::ranges::count(chosen.workloads, name) != 0))
      names.push_back(name);
  return names;
}

int run(const options& chosen) {
  int passed = 0;
  int failed = 0;
  for (const target& where : choose_targets(chosen)) {
    table results(where, chosen.markdown);
    std::vector<comparison> rows;
    for (const bool calls : {false, true}) {
      const std::vector<std::string> names = selected_rows(chosen, where, calls);
      if (names.empty())
        continue;
      for (const scale size : calls ? where.call_sizes : where.sizes) {
        results.print_heading(calls ? "Call" : "Workload", size);
        for (const std::string& name : names) {
          results.print_row(rows.emplace_back(compare(name, size, where)));
          ++(rows.back().is_correct() ? passed : failed);
        }
      }
    }
    results.print_summary(rows);
    std::erase_if(rows, [&](const comparison& row) {
      return row.kind == category::call || row.size != where.sizes.back();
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
  // The twins of a call enlist for both dialects, but only one may have it.
  std::erase_if(catalogue(), [](auto& row) { return !row.second.runners.contains(side::hcamp); });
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
