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

#include <sys/mman.h>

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

/// Keeps a kernel running until the host lets it end.
class gate {
public:
  gate() { flags_[0] = flags_[1] = 0; }
  gate(const gate&) = delete;
  gate& operator=(const gate&) = delete;
  ~gate() { hc::am_free(flags_); }

  hc::completion_future hold(const hc::accelerator_view& queue) const {
    int* const flags = flags_;
    return hc::parallel_for_each(queue, hc::extent<1>(1), [=](hc::index<1>) [[hc]] {
      __atomic_store_n(&flags[0], 1, __ATOMIC_SEQ_CST);
      while (__atomic_load_n(&flags[1], __ATOMIC_SEQ_CST) == 0) {
      }
    });
  }
  void await_kernel() const {
    while (__atomic_load_n(&flags_[0], __ATOMIC_SEQ_CST) == 0)
      std::this_thread::yield();
  }
  void open() const { __atomic_store_n(&flags_[1], 1, __ATOMIC_SEQ_CST); }

private:
  int* const flags_ = hc::am_alloc(2 * sizeof(int), hc::accelerator(L"simd"), amHostPinned);
};

inline int* unreadable_page() {
  return static_cast<int*>(
      mmap(nullptr, sizeof(int), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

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
