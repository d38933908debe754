/// \file
/// Finds the best version for launches of one size, in heats: the favourite alone, to see whether
/// the launches are long enough; the versions; the winner rearranged; and the winner specialised.
#pragma once

#include "backends/tuning/heat.h"

namespace hcamp::detail::tuning {

/// What the races of one kernel on one device share.
struct race_course {
  /// Gives null once the kernel has had its share of these.
  version* specialise(version& code, const launch_request& request,
                      const std::vector<bool>& is_steady);

  std::string location;
  bool reports = false;
  version::list made; ///< Kept as long as the kernel, since a launch may be using one.
  unsigned specialisations_left = 4;
  /// What compiling a version took, and what the kernel has had for it: see race::can_afford.
  double nanoseconds_to_load = 0;
  double nanoseconds_earned = 0;
};

class race {
public:
  /// The first is the favourite.
  race(race_course& course, std::vector<version*> versions, const launch_request& first);

  /// Gives false if the launch is still to be made, with best().
  bool run(const launch_request& request, launcher& queue);
  version& best(const launch_request& request) const {
    return special_ != nullptr && special_->serves(request) ? *special_ : *best_;
  }

private:
  enum class stage : std::uint8_t {
    warming_up,
    favourite,
    versions,
    rearranged,
    specialised,
    over
  };

  void note_arguments(const launch_request& request);
  bool can_afford(std::size_t loads);
  void start_heat(const launch_request& request);
  void finish_heat(const heat::runner& winner, const launch_request& request);
  void report(const launch_request& request, const heat::runner& winner) const;

  race_course& course_;
  std::vector<version*> versions_;
  version* best_;
  version* special_ = nullptr;
  stage stage_ = stage::warming_up;
  std::optional<heat> heat_;
  double nanoseconds_each_ = 0; ///< Of a launch.
  std::vector<std::byte> first_arguments_;
  std::vector<bool> is_steady_; ///< For each word of the arguments.
};

} // namespace hcamp::detail::tuning
