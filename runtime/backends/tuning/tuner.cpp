#include "backends/tuning/tuner.h"

#include "support/error.h"
#include "support/settings.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace hcamp::detail::tuning {

policy policy::from_environment() {
  policy rules;
  const std::string_view wish = variable("HCAMP_TUNE");
  rules.reports = wish == "report";
  rules.always_specialises = wish == "constants";
  rules.ignores_size = variable("HCAMP_COARSEN") == "always" || rules.always_specialises;
  rules.measures = (wish.empty() || rules.reports) && !rules.ignores_size;
  if (wish.empty() || wish == "off" || rules.reports || rules.always_specialises)
    return rules;
  const auto [end, failure] = std::from_chars(wish.begin(), wish.end(), rules.forced.emplace());
  if (failure != std::errc() || end != wish.end())
    throw error(HCAMP_INVALID_ARGUMENT, "HCAMP_TUNE is \"", wish,
                "\". Set it to off, report, constants or a version's number, or unset it.");
  return rules;
}

tuner::tuner(std::string location, version::list versions, const policy& rules)
    : versions_(std::move(versions)), rules_(rules) {
  course_.location = std::move(location);
  course_.reports = rules.reports;
}

void tuner::launch(const launch_request& request, bool may_try, launcher& queue) {
  std::uint32_t serving = 0;
  for (std::size_t number = 0; number < versions_.size(); ++number)
    serving |= std::uint32_t{versions_[number]->serves(request)} << number;
  std::unique_lock lock(mutex_);
  race* const contest = rules_.measures ? race_for(request, serving, may_try) : nullptr;
  if (contest != nullptr && may_try && contest->run(request, queue))
    return;
  version& code =
      contest != nullptr ? contest->best(request) : prescribed(request, serving, may_try);
  lock.unlock();
  queue.run(code);
}

version& tuner::favourite(const launch_request& request, std::uint32_t serving) const {
  for (std::size_t number = 1; number < versions_.size(); ++number)
    if ((serving >> number & 1) != 0 &&
        versions_[number]->prospect_in(request) == prospect::safe_bet)
      return *versions_[number];
  return *versions_.front();
}

version& tuner::prescribed(const launch_request& request, std::uint32_t serving, bool may_try) {
  if (rules_.forced && may_try) {
    for (unsigned skipped = *rules_.forced % std::popcount(serving); skipped > 0; --skipped)
      serving &= serving - 1;
    return *versions_[std::countr_zero(serving)];
  }
  version& code = favourite(request, serving);
  if (!rules_.always_specialises || !may_try)
    return code;
  version* const special = course_.specialise(
      code, request, std::vector(request.arguments.size() / sizeof(std::uint32_t), true));
  return special != nullptr ? *special : code;
}

race* tuner::race_for(const launch_request& request, std::uint32_t serving, bool may_start) {
  launch_kind kind = {serving, request.mode};
  for (int axis = 0; axis < HCAMP_AXES; ++axis) {
    kind[2 + axis] = std::bit_width(static_cast<std::uint32_t>(request.grid.extent[axis]));
    kind[2 + HCAMP_AXES + axis] = request.grid.tile[axis];
  }
  if (const auto known = races_.find(kind); known != races_.end())
    return &known->second;
  constexpr std::size_t most_races = 64;
  if (!may_start || races_.size() == most_races)
    return nullptr;
  std::vector runners = {&favourite(request, serving)};
  for (std::size_t number = 0; number < versions_.size(); ++number)
    if (version* const code = versions_[number].get(); (serving >> number & 1) != 0 &&
                                                       code != runners.front() &&
                                                       code->prospect_in(request) != prospect::poor)
      runners.push_back(code);
  return &races_.try_emplace(kind, course_, std::move(runners), request).first->second;
}

} // namespace hcamp::detail::tuning
