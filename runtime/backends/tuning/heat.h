/// \file
/// Compares a few versions by the times of the launches that each is given in turn.
#pragma once

#include "backends/tuning/version.h"

#include <deque>
#include <random>

namespace hcamp::detail::tuning {

struct heat_length {
  unsigned first;
  unsigned all; ///< For the versions that are not far behind after the first laps.
};

class heat {
public:
  struct runner {
    double median() const { return times[(times.size() - 1) / 2]; }

    version* code;
    std::vector<double> times = {}; ///< For each thread, in ascending order.
    unsigned laps = 0;              ///< With those under way.
    bool is_out = false;
  };

  /// The first is the holder, which stays unless another is clearly faster.
  heat(const std::vector<version*>& versions, heat_length laps);

  /// Gives false if it has no use for this launch. Never waits for the device.
  bool run(const launch_request& request, double threads, launcher& queue);
  /// Null until that is decided.
  const runner* winner();
  std::span<const runner> runners() const { return runners_; }

private:
  struct running_lap {
    std::size_t runner;
    double threads;
    std::unique_ptr<lap> time;
  };

  bool wants_lap(const runner& each) const { return !each.is_out && each.laps < wanted_laps_; }
  void collect();
  const runner& fastest() const;

  std::vector<runner> runners_;
  std::deque<running_lap> under_way_;
  unsigned wanted_laps_;
  unsigned all_laps_;
  /// In a fixed order, a version could always get the light steps of a program's cycle.
  std::minstd_rand order_;
};

} // namespace hcamp::detail::tuning
