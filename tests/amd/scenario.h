/// \file
/// What the programs that run on the fake ROCr share.
#pragma once

#include <hc.hpp>

#include "../compiler/expect.h"

#include <map>

using hc::accelerator;
using hc::array_view;
using hc::index;

template <class Action> std::string message_of(Action action) {
  try {
    action();
    return "";
  } catch (const hc::runtime_exception& failure) {
    return failure.what();
  }
}

inline bool mentions(const std::string& message, const std::string& words) {
  const bool is_there = message.find(words) != std::string::npos;
  if (!is_there)
    std::fprintf(stderr, "'%s' is not in '%s'\n", words.c_str(), message.c_str());
  return is_there;
}

/// Each step maps x to 3x + 1, so that no two can be swapped with a copy unnoticed.
inline unsigned after_steps(unsigned value, int steps) {
  while (steps-- > 0)
    value = 3 * value + 1;
  return value;
}

inline hc::completion_future step(const hc::accelerator_view& view,
                                  const array_view<unsigned>& data) {
  return hc::parallel_for_each(view, data.get_extent(),
                               [=](index<1> i) [[hc]] { data[i] = 3 * data[i] + 1; });
}

constexpr int pointer_step_line = __LINE__ + 4;
inline hc::completion_future step(const hc::accelerator_view& view, unsigned* data,
                                  long offset = 0) {
  const hc::extent<1> domain(4);
  return hc::parallel_for_each(view, domain, [=](index<1> i) [[hc]] {
    unsigned& number = data[offset + i[0]];
    number = 3 * number + 1;
  });
}

inline bool works(const accelerator& gpu) {
  std::vector<unsigned> numbers(300, 5);
  const array_view<unsigned> data(300, numbers);
  step(gpu.get_default_view(), data).wait();
  return data[0] == 16 && data[299] == 16;
}

#define SCENARIO(name) {#name, name}

/// Runs those that the command line names.
inline int run_scenarios(int argc, char** argv,
                         const std::map<std::string, void (*)()>& scenarios) {
  for (int i = 1; i < argc; ++i)
    scenarios.at(argv[i])();
  return failures;
}
