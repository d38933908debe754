/// \file
/// What a back end provides so that a kernel's versions are chosen by measuring.
#pragma once

#include <hcamp/kernel_abi.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace hcamp::detail::tuning {

struct launch_request {
  std::span<const std::byte> arguments;
  const hcamp_grid& grid;
  /// The back end's own. Launches that differ in it run different code.
  unsigned mode;
};

/// How a version can be expected to do in a launch that it serves.
enum class prospect : std::uint8_t { poor, worth_a_trial, safe_bet };

/// One way to run a kernel. All of a kernel's versions give the same bits.
class version {
public:
  using list = std::vector<std::unique_ptr<version>>;

  virtual ~version() = default;

  virtual std::string name() const = 0;
  virtual bool serves(const launch_request& request) const = 0;
  virtual prospect prospect_in(const launch_request& request) const = 0;
  /// Does now what the first launch would, such as compiling.
  virtual void load(const launch_request& request) = 0;
  /// The same code, launched in other ways.
  virtual list rearranged(const launch_request& /*request*/) { return {}; }
  /// Code in which some words of the argument block are constants. May give null.
  virtual std::unique_ptr<version> specialised(const launch_request& /*request*/,
                                               const std::vector<bool>& /*is_steady*/) {
    return nullptr;
  }
};

/// The time of one launch on its device. It may outlive the queue.
class lap {
public:
  virtual ~lap() = default;

  /// Nothing until the launch has finished.
  virtual std::optional<std::uint64_t> nanoseconds() = 0;
};

/// Submits the launch that was asked for, exactly once.
class launcher {
public:
  virtual void run(version& code) = 0;
  virtual std::unique_ptr<lap> run_timed(version& code) = 0;

protected:
  ~launcher() = default;
};

} // namespace hcamp::detail::tuning
