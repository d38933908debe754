/// \file
/// What the runtime's suites start from.
#pragma once

#include "runtime/child_process.h"
#include "runtime/test_devices.h"
#include "support/checks.h"

#include <hc.hpp>
#include <hc_am.hpp>
#include <pinned_vector.hpp>

#include <thread>

namespace runtime_test {

using namespace support;

inline hc::accelerator_view new_view(const wchar_t* path) {
  return hc::accelerator(path).create_view();
}

inline hc::completion_future add(const hc::accelerator_view& queue,
                                 const hc::array_view<int>& values, int term) {
  return hc::parallel_for_each(queue, values.get_extent(),
                               [=](hc::index<1> i) [[hc]] { values[i] += term; });
}

inline hc::completion_future add_raw(const hc::accelerator_view& queue, int* raw, int term) {
  return hc::parallel_for_each(queue, hc::extent<1>(1), [=](hc::index<1>) [[hc]] { *raw += term; });
}

inline hc::completion_future assign(const hc::accelerator_view& queue,
                                    const hc::array_view<int>& target,
                                    const hc::array_view<const int>& source) {
  return hc::parallel_for_each(queue, target.get_extent(),
                               [=](hc::index<1> i) [[hc]] { target[i] = source[i]; });
}

/// The result of 1 + 2 on the accelerator.
inline int small_sum(const hc::accelerator_view& queue) {
  int value = 1;
  add(queue, hc::array_view<int>(1, &value), 2);
  return value;
}

inline void finish_all() { hcamp::detail::throw_if_failed(hcamp_finish_all()); }

template <class Body> void on_threads(int count, const Body& body) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int number = 0; number < count; ++number)
    threads.emplace_back(body, number);
}

inline boost::test_tools::predicate_result contains(const std::string& text,
                                                    const std::string& part) {
  boost::test_tools::predicate_result result(text.find(part) != std::string::npos);
  result.message() << "\nno \"" << part << "\" in:\n" << text;
  return result;
}

} // namespace runtime_test
