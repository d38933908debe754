/// \file
/// exception_list, of the Parallelism TS (N4507).
#pragma once

#include <cstddef>
#include <exception>
#include <utility>
#include <vector>

namespace std {
namespace experimental {
namespace parallel {
inline namespace v1 {

/// For programs that catch it. No algorithm here throws one: kernels cannot throw, and a sequential
/// algorithm ends with the first exception, which the TS lets it pass on as it is.
class exception_list : public exception {
public:
  using iterator = vector<exception_ptr>::const_iterator;

  explicit exception_list(vector<exception_ptr> exceptions)
      : list_(std::move(exceptions)) {} // NOLINT(bugprone-throw-keyword-missing)

  size_t size() const noexcept { return list_.size(); }
  iterator begin() const noexcept { return list_.begin(); }
  iterator end() const noexcept { return list_.end(); }
  const char* what() const noexcept override { return "exceptions in a parallel algorithm"; }

private:
  vector<exception_ptr> list_;
};

} // namespace v1
} // namespace parallel
} // namespace experimental
} // namespace std
