/// \file
/// Cases that run in the order of their file, so that FileCheck can follow their reports.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define EXPECT(condition)                                                                          \
  ((condition) ? void()                                                                            \
               : (std::fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition),   \
                  std::exit(1)))

/// Runs with the fault, which must fail the launch, and then as its corrected twin.
#define TWINS(name)                                                                                \
  static void name(bool wrong);                                                                    \
  static const bool name##_is_listed = cases::add({#name, name, true});                            \
  static void name(const bool wrong)

#define SOUND(name)                                                                                \
  static void name(bool);                                                                          \
  static const bool name##_is_listed = cases::add({#name, name, false});                           \
  static void name(bool)

namespace cases {

struct entry {
  const char* name;
  void (*body)(bool wrong);
  bool has_fault;
};

inline std::vector<entry> all;

inline bool add(entry added) {
  all.push_back(added);
  return true;
}

/// With an argument, runs only the case of that name.
template <class Exception> int run(int count, char** arguments) {
  for (const entry& next : all) {
    if (count > 1 && std::strcmp(arguments[1], next.name) != 0)
      continue;
    std::fprintf(stderr, "case %s\n", next.name);
    bool has_failed = false;
    try {
      if (next.has_fault)
        next.body(true);
    } catch (const Exception& failure) {
      if (std::strstr(failure.what(), " fault") == nullptr)
        throw;
      has_failed = true;
    }
    EXPECT(has_failed == next.has_fault);
    next.body(false);
  }
  return 0;
}

} // namespace cases
