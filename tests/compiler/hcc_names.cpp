// Names of hcc's headers beyond those of its manual, and arguments that convert.
// RUN: $hcc -hc -cpu -march=x86-64 -Wall -Wextra -Werror hc.cpp -o hc
// RUN: ./hc
// RUN: $hcc -std=c++amp -fsyntax-only amp.cpp
// RUN: $hcc -hc -fsyntax-only only_stdio.cpp

//--- hc.cpp
#include <hc_am_internal.hpp>
#include <kalmar_aligned_alloc.h>
#include <kalmar_exception.h>
#include <kalmar_index.h>
#include <kalmar_math.h>
#include <kalmar_runtime.h>
#include <kalmar_serialize.h>
#include "expect.h"

template <class T> struct wrapped {
  explicit wrapped(T given) : value(given) {}
  operator T() const { return value; }
  T value;
};

static_assert(hc::isCopyCommand(hc::hcMemcpyDeviceToDevice) && !isCopyCommand(hc::hcCommandKernel));
static_assert(isComputeQueueCommand(Kalmar::enums::hcCommandMarker));
static_assert(greater_scope(hc::system_scope, hc::accelerator_scope) == hc::system_scope);

int main() {
  const auto_voidp memory = hc::internal::am_alloc_host_coherent(4 * sizeof(std::uint64_t));
  std::uint64_t* const wide = memory;
  hc::array_view<int> out(8);
  hc::parallel_for_each(hc::extent<1>(1), [=](Kalmar::index<1>) [[hc]] {
    int* const cell = &out[0];
    hc::atomic_exchange_int(cell, 5);
    out[1] = hc::atomic_compare_exchange_int(cell, 4, 9) + hc::atomic_compare_exchange_int(cell, 5, 6);
    out[2] = hc::atomic_inc_int(cell) + hc::atomic_max_int(cell, 20) + hc::atomic_xor_int(cell, 4);
    out[3] = hc::atomic_fetch_sub(wrapped<int*>(cell), wrapped<int>(6));
    out[4] = hc::__shfl(wrapped<float>(3), 0) + Kalmar::precise_math::sqrt(wrapped<double>(16));
    hc::atomic_exchange_uint64(wide, 1);
    hc::atomic_add_uint64(wide, std::uint64_t{1} << 40);
  }).wait();
  EXPECT(out[0], 10);
  EXPECT(out[1], 10);
  EXPECT(out[2], 33);
  EXPECT(out[3], 16);
  EXPECT(out[4], 7);
  EXPECT(*wide == (std::uint64_t{1} << 40) + 1, true);
  hc::am_free(wide);

  void* const page = Kalmar::kalmar_aligned_alloc(4096, 1);
  EXPECT(page != nullptr && reinterpret_cast<std::uintptr_t>(page) % 4096 == 0, true);
  Kalmar::kalmar_aligned_free(page);
  return failures;
}

//--- amp.cpp
#include <amp.h>
#include <kalmar_math.h>

float add(float* sum) restrict(amp) {
  return concurrency::atomic_add_float(sum, Kalmar::fast_math::sqrt(2));
}

//--- only_stdio.cpp
#include <stdio.h>

void say(const char* format, ...) {
  va_list values;
  va_start(values, format);
  vprintf(format, values);
  va_end(values);
}
