/// \file
/// Who is told that a launch has failed although its accelerator still works.
///
/// The launch's future throws whenever it is waited for. Unless it has done so, the launching
/// thread is told once: when it waits for the queue or for data that the kernel was to write or,
/// if it has kept no future, at any wait. Other threads are told only if they wait for that data,
/// or for a queue that the program chose to share.
#pragma once

#include <boost/container/small_vector.hpp>

#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>

namespace hcamp::detail {

/// The outcome of one launch that can fail.
class verdict : public std::enable_shared_from_this<verdict> {
public:
  /// The calling thread is the one that launches.
  verdict(const void* queue, bool is_everybodys_queue);

  /// Before the launch.
  void add_written(const void* buffer) { written_.push_back(buffer); }
  void note_future(bool exists) { has_future_ = exists; }
  void fail(std::exception_ptr failure) noexcept;
  /// For the launch's future, once the launch has finished.
  void throw_if_failed();

  /// Throws what a wait for the queue or buffer, which may be null, has to tell the calling thread.
  static void throw_any_about(const void* subject);
  /// Throws a failure that nobody has been told of, whoever launched it.
  static void throw_any();
  /// Another queue or buffer may get the same address.
  static void forget(const void* subject) noexcept;

private:
  template <typename Predicate> static void throw_first(Predicate is_due);

  const std::uint64_t launcher_;
  const bool is_everybodys_queue_;
  std::atomic<bool> has_future_ = false;
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;
  // Once the launch has failed, the list of failures guards the rest.
  const void* queue_;
  boost::container::small_vector<const void*, 4> written_;
  bool has_told_another_ = false;
  bool has_told_launcher_ = false;
};

} // namespace hcamp::detail
