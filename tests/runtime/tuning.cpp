/// \file
/// The choice among a kernel's versions, on a device whose launches take the times that it is told.
#include "backends/tuning/tuner.h"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstring>

BOOST_AUTO_TEST_SUITE(tuning)

namespace {

using namespace hcamp::detail::tuning;

constexpr std::uint64_t millisecond = 1'000'000;

/// Its argument block is one word.
struct fake_version final : version {
  fake_version(std::string label, std::uint64_t time, prospect outlook)
      : label(std::move(label)), time(time), outlook(outlook) {}

  static int word_of(const launch_request& request) {
    int word = 0;
    std::memcpy(&word, request.arguments.data(), sizeof word);
    return word;
  }
  std::string name() const override { return label; }
  bool serves(const launch_request& request) const override {
    return !only_for || *only_for == word_of(request);
  }
  prospect prospect_in(const launch_request& /*request*/) const override { return outlook; }
  void load(const launch_request& /*request*/) override {}
  std::unique_ptr<version> specialised(const launch_request& request,
                                       const std::vector<bool>& is_steady) override {
    if (!is_steady.front())
      return nullptr;
    auto special = std::make_unique<fake_version>("special", time / 2, outlook);
    special->only_for = word_of(request);
    return special;
  }

  std::string label;
  std::uint64_t time;
  prospect outlook;
  std::optional<int> only_for;
};

struct fake_device final : launcher {
  struct fake_lap final : lap {
    fake_lap(const fake_device& owner, std::uint64_t time) : owner(owner), time(time) {}
    std::optional<std::uint64_t> nanoseconds() override {
      return owner.is_busy ? std::nullopt : std::optional(time);
    }
    const fake_device& owner;
    std::uint64_t time;
  };

  explicit fake_device(std::uint64_t unit, const policy& rules = {})
      : choice("here", versions(unit), rules) {}

  static version::list versions(std::uint64_t unit) {
    version::list all;
    all.push_back(std::make_unique<fake_version>("plain", 4 * unit, prospect::worth_a_trial));
    all.push_back(std::make_unique<fake_version>("bet", 9 * unit, prospect::safe_bet));
    all.push_back(std::make_unique<fake_version>("best", 2 * unit, prospect::worth_a_trial));
    all.push_back(std::make_unique<fake_version>("poor", unit, prospect::poor));
    return all;
  }

  void run(version& code) override { history.push_back(code.name()); }
  std::unique_ptr<lap> run_timed(version& code) override {
    run(code);
    ++timed;
    return std::make_unique<fake_lap>(*this, static_cast<fake_version&>(code).time);
  }

  /// Gives the version of the last launch. With a step, the argument changes each time.
  std::string launch(int times, int word, int step = 0, int size = 1000) {
    const hcamp_grid grid{{size, 1, 1}, {1, 1, 1}, {}, 0};
    const std::size_t before = history.size();
    for (int turn = 0; turn < times; ++turn, word += step)
      choice.launch({std::as_bytes(std::span(&word, 1)), grid, 0}, may_try, *this);
    BOOST_TEST(history.size() == before + times);
    return history.back();
  }

  tuner choice;
  std::vector<std::string> history;
  int timed = 0;
  bool is_busy = false;
  bool may_try = true;
};

/// So long that whatever a load really takes is soon earned.
constexpr std::uint64_t long_unit = 100'000 * millisecond;

} // namespace

BOOST_AUTO_TEST_CASE(the_fastest_version_is_kept_for_its_size) {
  fake_device device(long_unit);
  BOOST_TEST(device.launch(1, 0) == "bet");
  BOOST_TEST(device.timed == 0);
  BOOST_TEST(device.launch(60, 1, 1) == "best");
  BOOST_TEST(std::ranges::count(device.history, "poor") == 0);
  const int timed = device.timed;
  BOOST_TEST(device.launch(60, 1, 1) == "best");
  BOOST_TEST(device.timed == timed);
  BOOST_TEST(device.launch(1, 1, 0, 5000) == "bet");
}

BOOST_AUTO_TEST_CASE(known_values_serve_only_launches_that_have_them) {
  fake_device device(long_unit);
  BOOST_TEST(device.launch(60, 7) == "special");
  BOOST_TEST(device.launch(1, 8) == "best");
  BOOST_TEST(device.launch(1, 7) == "special");
}

BOOST_AUTO_TEST_CASE(launches_go_on_while_times_are_awaited) {
  fake_device device(long_unit);
  device.is_busy = true;
  BOOST_TEST(device.launch(100, 1, 1) == "bet");
  BOOST_TEST(device.timed < 5);
  device.is_busy = false;
  BOOST_TEST(device.launch(60, 1, 1) == "best");
}

BOOST_AUTO_TEST_CASE(nothing_is_tried_for_short_launches_or_when_forbidden) {
  fake_device brief(100), off(long_unit, {.measures = false}), waiting(long_unit);
  waiting.may_try = false;
  for (fake_device* device : {&brief, &off, &waiting}) {
    device->launch(60, 1);
    BOOST_TEST(std::ranges::count(device->history, "bet") == 60);
  }
}

BOOST_AUTO_TEST_CASE(a_version_can_be_forced) {
  for (const auto& [number, name] : {std::pair(0U, "plain"), {3U, "poor"}, {6U, "best"}})
    BOOST_TEST(fake_device(long_unit, {.measures = false, .forced = number}).launch(5, 1) == name);
}

BOOST_AUTO_TEST_SUITE_END()
