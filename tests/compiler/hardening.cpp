// Kernels build under the flags of distributions' packages, and a check of the standard library
// that fails ends the thread.
// RUN: flags="-cpu -march=x86-64 -O2 -D_GLIBCXX_ASSERTIONS -D_FORTIFY_SOURCE=3 -fcf-protection"
// RUN: flags+=" -fstack-protector-strong -fstack-clash-protection -ftrivial-auto-var-init=pattern"
// RUN: $hcc -hc -std=c++23 $flags hc.cpp -o hc
// RUN: on_each_accelerator ./hc
// RUN: $hcc -std=c++amp $flags amp.cpp -o amp
// RUN: on_each_accelerator ./amp
// RUN: $hcc -std=c++amp -cpu -march=x86-64 -fprofile-instr-generate -fcoverage-mapping -c amp.cpp

//--- stops.h
#include "expect.h"
#include <string>

template <class Launch> bool stops(Launch launch, const char* reason) {
  try {
    launch();
  } catch (const std::exception& error) {
    return std::string(error.what()).find(reason) != std::string::npos;
  }
  return false;
}

//--- hc.cpp
#include <hc.hpp>
#include <array>
#include <cstring>
#include <expected>
#include <optional>
#include <variant>
#include "stops.h"

int run(int fault) {
  hc::array_view<int> out(1);
  hc::parallel_for_each(out.get_extent(), [=](hc::index<1> i) [[hc]] {
    std::array<int, 4> cells;
    const int source[4] = {1, 2, 3, 4};
    std::memset(cells.data(), 0, 16 - i[0]);
    std::memcpy(cells.data(), source, 8 + i[0]);
    std::memmove(cells.data() + 1, cells.data(), 8 + i[0]);
    const std::optional<int> maybe = fault == 1 ? std::nullopt : std::optional(10);
    std::variant<int, float> either = 100;
    if (fault == 2)
      either = 1.0f;
    std::expected<int, int> result = 1000;
    if (fault == 3)
      result = std::unexpected(1);
    out[i] = cells[fault == 4 ? 4 : 2] + cells[3] + maybe.value() + std::get<int>(either) +
             std::visit([](auto x) { return int(x); }, either) + result.value() +
             std::visit([](auto x, auto y) { return int(x - y); }, either, either);
  });
  return out[0];
}

int main() {
  EXPECT(run(0), 1212);
  for (int fault = 1; fault <= 3; ++fault)
    EXPECT(stops([=] { run(fault); }, "would have thrown"), true);
  EXPECT(stops([] { run(4); }, "'__n < this->size()' does not hold"), true);
  return failures;
}

//--- amp.cpp
#include <amp.h>
#include <array>
#include "stops.h"

int run(int place, int highest) {
  concurrency::array_view<int> out(1);
  parallel_for_each(out.extent, [=](concurrency::index<1> i) restrict(amp) {
    const std::array<int, 2> cells = {{5, 7}};
    out[i] = std::clamp(cells.at(place), 0, highest);
  });
  return out[0];
}

int main() {
  EXPECT(run(1, 6), 6);
  EXPECT(stops([] { run(2, 6); }, "would have thrown"), true);
  EXPECT(stops([] { run(1, -1); }, "does not hold"), true);
  return failures;
}
