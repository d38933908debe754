/// \file
/// Chooses among a kernel's versions on one device, by timing the program's own launches.
#pragma once

#include "backends/tuning/race.h"

#include <array>
#include <map>
#include <mutex>

namespace hcamp::detail::tuning {

/// What HCAMP_TUNE and HCAMP_COARSEN ask for.
struct policy {
  /// Throws if a variable holds nothing that it knows.
  static policy from_environment();

  bool measures = true;
  bool reports = false;
  /// A safe bet is taken even for a launch that is too small to gain from it.
  bool ignores_size = false;
  bool always_specialises = false;
  /// Counts the versions that serve a launch, from 0, and round again.
  std::optional<unsigned> forced = std::nullopt;
};

class tuner {
public:
  /// The first version serves any launch that no safe bet does. Earlier safe bets are better.
  tuner(std::string location, version::list versions, const policy& rules);

  /// Thread-safe. Without `may_try`, it loads nothing but the first version and safe bets.
  void launch(const launch_request& request, bool may_try, launcher& queue);
  const version::list& versions() const { return versions_; }

private:
  /// Launches of one kind have about the same size, and the same versions serve them.
  using launch_kind = std::array<std::uint32_t, 2 * HCAMP_AXES + 2>;

  version& favourite(const launch_request& request, std::uint32_t serving) const;
  version& prescribed(const launch_request& request, std::uint32_t serving, bool may_try);
  race* race_for(const launch_request& request, std::uint32_t serving, bool may_start);

  version::list versions_;
  policy rules_;
  std::mutex mutex_;
  race_course course_;
  std::map<launch_kind, race> races_;
};

} // namespace hcamp::detail::tuning
