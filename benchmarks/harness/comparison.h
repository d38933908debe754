/// \file
/// Runs one workload with hcamp and then with each peer, on the same inputs, and checks all.

#pragma once

#include "harness/stopwatch.h"
#include "harness/target.h"

#include <algorithm>
#include <exception>
#include <map>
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
  std::map<peer_kind, outcome> peers; ///< Those that have a twin of the workload.

  bool is_correct() const {
    return !hcamp.failure &&
           std::ranges::none_of(peers, [](auto& peer) { return peer.second.failure.has_value(); });
  }
  std::optional<double> speed_up_over(peer_kind peer) const {
    if (!is_correct() || !peers.contains(peer))
      return std::nullopt;
    return peers.at(peer).seconds / hcamp.seconds;
  }
};

using side = std::function<void(stopwatch&)>;

template <class Workload>
outcome run_and_verify(Workload& workload, const target& where, const side& run_side) {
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

/// The ways in which the peer can run the workload. The fastest counts.
template <class Workload>
std::vector<side> twins_of(Workload& workload, peer_kind peer, const target& where) {
  std::vector<side> twins;
  if constexpr (requires(stopwatch watch) { run_openmp(workload, watch); })
    if (peer == peer_kind::openmp)
      twins.emplace_back([&](stopwatch& watch) { run_openmp(workload, watch); });
  if constexpr (has_opencl_twins && requires(stopwatch watch) { run_opencl(workload, watch); })
    if (peer == peer_kind::pocl)
      twins.emplace_back([&](stopwatch& watch) { run_opencl(workload, watch); });
  if constexpr (has_ispc_twins && requires(stopwatch watch) { run_ispc(workload, 0, watch); })
    for (int gang = 0; peer == peer_kind::ispc && gang < ispc_gangs; ++gang)
      twins.emplace_back([&, gang](stopwatch& watch) { run_ispc(workload, gang, watch); });
  if constexpr (has_cuda_twins && requires(stopwatch watch) { run_cuda(workload, 0, watch); })
    if (peer == peer_kind::cuda)
      twins.emplace_back([&](stopwatch& watch) { run_cuda(workload, where.cuda_device, watch); });
  return twins;
}

template <class Workload> comparison compare(const target& where) {
  Workload workload(where.sizes);
  comparison result;
  result.size = workload.size_text();
  result.hcamp = run_and_verify(workload, where,
                                [&](stopwatch& watch) { run_amp(workload, where.path, watch); });
  for (const peer_kind peer : where.peers)
    for (const side& twin : twins_of(workload, peer, where)) {
      const outcome found = run_and_verify(workload, where, twin);
      // A failure takes no time, so it is never displaced.
      if (!result.peers.contains(peer) || found.seconds < result.peers[peer].seconds)
        result.peers[peer] = found;
    }
  return result;
}

} // namespace benchmark
