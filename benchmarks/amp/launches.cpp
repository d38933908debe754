#include "workloads/launches.h"

#include "amp/default_view.h"

#include <amp.h>

using namespace concurrency;

namespace benchmark {
namespace {

void count_launch(accelerator_view& view, const array_view<int>& counters, int launch) {
  parallel_for_each(view, counters.extent, [=](index<1> i) restrict(amp) {
    counters[i] = launch == 0 ? 1 : counters[i] + 1;
  });
}

} // namespace

void run_amp(launch_and_wait& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const array_view<int> counters(launch_series::threads, workload.counters);

  watch.measure([&] {
    for (int launch = 0; launch < workload.launches; ++launch) {
      count_launch(view, counters, launch);
      view.wait();
    }
  });
  counters.synchronize();
}

void run_amp(back_to_back& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const array_view<int> counters(launch_series::threads, workload.counters);

  watch.measure([&] {
    for (int launch = 0; launch < workload.launches; ++launch)
      count_launch(view, counters, launch);
    view.wait();
  });
  counters.synchronize();
}

} // namespace benchmark
