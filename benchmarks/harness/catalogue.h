/// \file
/// The workloads and their sides. Each object file adds its part as the program starts.

#pragma once

#include "harness/stopwatch.h"
#include "harness/target.h"

#include <map>
#include <string>

namespace benchmark {

/// Nobody tunes for a `sealed` kernel. A `call` of the library counts in no mean.
enum class category { open, sealed, call };

/// Hands its work to the stopwatch, and leaves the result in the workload's outputs.
using runner = std::function<void(basic_workload&, const target&, stopwatch&)>;

struct catalogue_entry {
  category kind = category::open;
  std::unique_ptr<basic_workload> (*make)(scale) = nullptr;
  std::multimap<side, runner> runners; ///< The fastest of a side's runners counts.
};

std::map<std::string, catalogue_entry>& catalogue();

/// A side with an entry here runs only if its function finds what the side needs.
std::map<side, bool (*)()>& side_probes();

void add_erased_runner(const char* name, side who, runner run);

/// For the OpenMP twins, which are built for one CPU but enlist on any: the call needs no vectors.
void add_plain_runner(const char* name, side who,
                      void (*run)(basic_workload&, const target&, stopwatch&));

template <class Workload, class Run> void add_runner(const char* name, side who, Run run) {
  add_erased_runner(name, who, [run](basic_workload& w, const target& where, stopwatch& watch) {
    run(static_cast<Workload&>(w), where, watch);
  });
}

} // namespace benchmark
