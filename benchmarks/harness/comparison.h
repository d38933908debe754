/// \file
/// Runs one workload with hcamp and then with its peer, on the same inputs, and checks both.

#pragma once

#include "harness/stopwatch.h"
#include "harness/target.h"

#include <exception>
#include <optional>
#include <string>

namespace benchmark {

/// What one side made of a workload.
struct outcome {
  double seconds = 0;
  std::optional<std::string> failure;
};

struct comparison {
  std::string size;
  outcome hcamp;
  std::optional<outcome> peer;

  bool is_correct() const { return !hcamp.failure && !(peer && peer->failure); }
};

template <class Workload, class Side>
outcome run_and_verify(Workload& workload, const target& where, Side run_side) {
  stopwatch watch(where.is_timed() ? stopwatch::mode::best_of_several
                                   : stopwatch::mode::single_run);
  try {
    workload.poison_outputs();
    run_side(watch);
    workload.verify();
  } catch (const std::exception& error) {
    return {.seconds = 0, .failure = error.what()};
  }

  double seconds = watch.seconds();
  if constexpr (requires { workload.launches; })
    seconds /= workload.launches;
  return {.seconds = seconds, .failure = std::nullopt};
}

template <class Workload> std::optional<outcome> run_peer(Workload& workload, const target& where) {
  if constexpr (requires(stopwatch watch) { run_openmp(workload, watch); }) {
    if (where.peer == peer_kind::openmp)
      return run_and_verify(workload, where,
                            [&](stopwatch& watch) { run_openmp(workload, watch); });
  }
  if constexpr (has_cuda_twins) {
    if (where.peer == peer_kind::cuda)
      return run_and_verify(
          workload, where, [&](stopwatch& watch) { run_cuda(workload, where.cuda_device, watch); });
  }
  return std::nullopt;
}

template <class Workload> comparison compare(const target& where) {
  Workload workload(where.sizes);
  const outcome hcamp = run_and_verify(
      workload, where, [&](stopwatch& watch) { run_amp(workload, where.path, watch); });
  return {.size = workload.size_text(), .hcamp = hcamp, .peer = run_peer(workload, where)};
}

} // namespace benchmark
