/// \file
/// Checks generated kernels on every accelerator against the oracle.
#pragma once

#include "random/launch.h"
#include "random/oracle.h"
#include "random/random_source.h"
#include "support/tour.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <numeric>
#include <string>

namespace random_kernels {

class driver {
public:
  explicit driver(u64 seed) : seed_(seed) {
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM})
      std::signal(signal, name_the_culprit);
  }

  template <class Kernel> void check(u64 number) {
    check(number, Kernel::shape, launch<Kernel>, [](const inputs& in, outputs& out) {
      run_on_host(Kernel::template run<host_thread>, Kernel::shape, in, out);
    });
  }

  /// Gives the program's exit status. A kernel counts once for each accelerator.
  int report() const {
    std::printf("%d passed, %d failed\n", passed_, failed_);
    return failed_ == 0 && passed_ > 0 ? 0 : 1;
  }

private:
  using launcher = void(const hc::accelerator&, const inputs&, outputs&);
  using oracle = void(const inputs&, outputs&);

  /// A miscompiled loop may never end.
  static constexpr unsigned seconds_per_run = 60;

  void check(u64 number, const launch_shape& shape, launcher* run, oracle* predict) {
    random_source random(~seed_, number);
    const auto in = std::make_unique<inputs>();
    const auto initial = std::make_unique<outputs>();
    fill(*in, random);
    fill(*initial, random);
    std::iota(in->parameters, in->parameters + parameter_count, 0);
    for (int id = 0; id < shape.extent.volume(); ++id) {
      in->permutation[id] = id;
      std::swap(in->permutation[id], in->permutation[random.below(id + 1)]);
    }
    for (i32& counter : initial->counters)
      counter = i32(random.bits());

    const auto expected = std::make_unique<outputs>(*initial);
    begin_run(number, L"the host");
    predict(*in, *expected);
    for (const hc::accelerator& target : support::all_that_run_kernels<hc::accelerator>()) {
      const auto actual = std::make_unique<outputs>(*initial);
      begin_run(number, target.get_device_path());
      run(target, *in, *actual);
      ++(agree(*actual, *expected) ? passed_ : failed_);
    }
    alarm(0);
  }

  template <int Length> static void fill(typed_arrays<Length>& arrays, random_source& random) {
    const auto fill_one = [&]<class T>(T(&elements)[Length]) {
      // Small values make comparisons tie and divisors vanish.
      for (T& element : elements)
        element = as<T>(random.one_in(4) ? random.bits() % 4 : random.bits());
    };
    fill_one(arrays.of_u8);
    fill_one(arrays.of_i16);
    fill_one(arrays.of_i32);
    fill_one(arrays.of_u32);
    fill_one(arrays.of_u64);
    fill_one(arrays.of_f32);
    fill_one(arrays.of_f64);
    fill_one(arrays.of_record);
  }

  static bool agree(const outputs& actual, const outputs& expected) {
    const auto same = [&](const char* name, auto member) {
      const auto &got = actual.*member, &wanted = expected.*member;
      const auto at = std::mismatch(std::begin(got), std::end(got), wanted).first - got;
      if (at == std::ssize(got))
        return true;
      std::printf("%s: out.%s[%td] is %s, not %s\n", current_run_, name, at,
                  to_text(got[at]).c_str(), to_text(wanted[at]).c_str());
      std::fflush(stdout);
      return false;
    };
    return same("digests", &outputs::digests) && same("singles", &outputs::singles) &&
           same("counters", &outputs::counters) && same("of_u8", &outputs::of_u8) &&
           same("of_i16", &outputs::of_i16) && same("of_i32", &outputs::of_i32) &&
           same("of_u32", &outputs::of_u32) && same("of_u64", &outputs::of_u64) &&
           same("of_f32", &outputs::of_f32) && same("of_f64", &outputs::of_f64) &&
           same("of_record", &outputs::of_record) && same("rows_of_u32", &outputs::rows_of_u32) &&
           same("rows_of_u64", &outputs::rows_of_u64);
  }

  static std::string to_text(auto number) { return std::to_string(number); }
  static std::string to_text(record value) {
    return "{" + to_text(value.flag) + ", " + to_text(value.half) + ", " + to_text(value.word) +
           ", " + to_text(value.real) + "}";
  }

  void begin_run(u64 number, const std::wstring& place) const {
    std::snprintf(current_run_, sizeof current_run_, "seed %s, kernel %s, on %ls",
                  to_text(seed_).c_str(), to_text(number).c_str(), place.c_str());
    alarm(seconds_per_run);
  }

  static void name_the_culprit(int signal) {
    const char* const outcome = signal == SIGALRM ? ": did not finish\n" : ": crashed\n";
    for (const char* text : {static_cast<const char*>(current_run_), outcome})
      if (write(STDOUT_FILENO, text, std::strlen(text)) < 0)
        break;
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }

  /// Formatted beforehand, since a signal handler may not.
  static inline char current_run_[128] = "before the first kernel";
  u64 seed_;
  int passed_ = 0;
  int failed_ = 0;
};

} // namespace random_kernels
