#include "backends/tuning/race.h"

#include "backends/backend.h"

#include <cstdio>
#include <cstring>

namespace hcamp::detail::tuning {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint32_t);
/// A shorter launch is mostly overhead, which is the same for all versions.
constexpr double least_nanoseconds = 10'000;
/// Compiling for a trial may take this many times what the kernel has run for.
constexpr double patience = 8;
constexpr heat_length trial_run = {2, 2};
constexpr heat_length full_heat = {3, 9};
/// Long launches vary less, and each one with a slow version costs more.
constexpr heat_length short_heat = {1, 3};
constexpr double long_nanoseconds = 2'000'000;

double threads_of(const launch_request& request) {
  return 1.0 * request.grid.extent[0] * request.grid.extent[1] * request.grid.extent[2];
}

} // namespace

version* race_course::specialise(version& code, const launch_request& request,
                                 const std::vector<bool>& is_steady) {
  std::unique_ptr<version> special =
      specialisations_left > 0 ? code.specialised(request, is_steady) : nullptr;
  if (special == nullptr)
    return nullptr;
  --specialisations_left;
  return made.emplace_back(std::move(special)).get();
}

race::race(race_course& course, std::vector<version*> versions, const launch_request& first)
    : course_(course), versions_(std::move(versions)), best_(versions_.front()),
      first_arguments_(first.arguments.begin(), first.arguments.end()),
      is_steady_(first.arguments.size() / word_bytes, true) {}

bool race::run(const launch_request& request, launcher& queue) {
  if (stage_ == stage::over)
    return false;
  if (stage_ == stage::warming_up) {
    const std::uint64_t start = backend::now();
    best_->load(request);
    course_.nanoseconds_to_load =
        std::max(course_.nanoseconds_to_load, static_cast<double>(backend::now() - start));
    stage_ = stage::favourite;
    return false;
  }
  note_arguments(request);
  course_.nanoseconds_earned += patience * nanoseconds_each_;
  if (const heat::runner* const winner = heat_ ? heat_->winner() : nullptr)
    finish_heat(*winner, request);
  if (!heat_ && stage_ != stage::over)
    start_heat(request);
  return heat_ && heat_->run(request, threads_of(request), queue);
}

void race::note_arguments(const launch_request& request) {
  for (std::size_t word = 0; word < is_steady_.size(); ++word)
    if (std::memcmp(&first_arguments_[word * word_bytes], &request.arguments[word * word_bytes],
                    word_bytes) != 0)
      is_steady_[word] = false;
}

/// A kernel earns its trials by running, so one that runs briefly never waits for the compiler.
bool race::can_afford(std::size_t loads) {
  const double cost = static_cast<double>(loads) * course_.nanoseconds_to_load;
  if (cost > course_.nanoseconds_earned)
    return false;
  course_.nanoseconds_earned -= cost;
  return true;
}

void race::start_heat(const launch_request& request) {
  std::vector<version*> runners = {best_};
  if (stage_ == stage::versions) {
    if (!can_afford(versions_.size() - 1))
      return;
    runners = versions_;
  } else if (stage_ == stage::rearranged) {
    for (std::unique_ptr<version>& other : best_->rearranged(request))
      runners.push_back(course_.made.emplace_back(std::move(other)).get());
  } else if (stage_ == stage::specialised) {
    if (!can_afford(1))
      return;
    if (version* const special = course_.specialise(*best_, request, is_steady_))
      runners.push_back(special);
  }
  if (runners.size() == 1 && stage_ != stage::favourite) {
    stage_ = static_cast<stage>(static_cast<int>(stage_) + 1);
    return;
  }
  for (version* code : runners)
    code->load(request);
  heat_.emplace(runners, stage_ == stage::favourite             ? trial_run
                         : nanoseconds_each_ > long_nanoseconds ? short_heat
                                                                : full_heat);
}

void race::finish_heat(const heat::runner& winner, const launch_request& request) {
  if (course_.reports)
    report(request, winner);
  nanoseconds_each_ = winner.median() * threads_of(request);
  if (winner.code != best_)
    (stage_ == stage::specialised ? special_ : best_) = winner.code;
  stage_ = stage_ == stage::favourite && nanoseconds_each_ < least_nanoseconds
               ? stage::over
               : static_cast<stage>(static_cast<int>(stage_) + 1);
  heat_.reset();
}

void race::report(const launch_request& request, const heat::runner& winner) const {
  for (const heat::runner& each : heat_->runners())
    if (!each.times.empty())
      std::fprintf(stderr, "hcamp: %s, %.0f threads: %.1f us with %s%s\n", course_.location.c_str(),
                   threads_of(request), each.median() * threads_of(request) / 1000,
                   each.code->name().c_str(), &each == &winner ? " (kept)" : "");
}

} // namespace hcamp::detail::tuning
