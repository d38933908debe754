#include "harness/catalogue.h"

namespace benchmark {

std::map<std::string, catalogue_entry>& catalogue() {
  static std::map<std::string, catalogue_entry> entries;
  return entries;
}

std::map<side, bool (*)()>& side_probes() {
  static std::map<side, bool (*)()> probes;
  return probes;
}

void add_erased_runner(const char* name, side who, runner run) {
  catalogue()[name].runners.emplace(who, std::move(run));
}

void add_plain_runner(const char* name, side who,
                      void (*run)(basic_workload&, const target&, stopwatch&)) {
  add_erased_runner(name, who, run);
}

} // namespace benchmark
