#include "workloads/round_trip.h"

#include "amp/default_view.h"

#include <amp.h>

using namespace concurrency;

namespace benchmark {

void run_amp(round_trip& workload, const std::string& accelerator_path, stopwatch& watch) {
  array<float> resident(workload.count, default_view_of(accelerator_path));

  watch.measure([&] {
    concurrency::copy(workload.sent.begin(), workload.sent.end(), resident);
    concurrency::copy(resident, workload.received.begin());
  });
}

void run_amp(device_copy& workload, const std::string& accelerator_path, stopwatch& watch) {
  const accelerator_view view = default_view_of(accelerator_path);
  const array<float> from(workload.count, workload.sent.begin(), view);
  array<float> to(workload.count, workload.received.begin(), view);

  watch.measure([&] { copy_async(from, to).get(); });
  concurrency::copy(to, workload.received.begin());
}

} // namespace benchmark
