/// \file
/// What a generated file starts with. The file is compiled twice: as it stands for the
/// accelerators, and with -DRANDOM_MODEL as ordinary C++ against a model of the library.
#pragma once

#include "random/harness/trial.h"

#include <algorithm>

#ifdef RANDOM_MODEL
#include "random/model/library.h"

#define RANDOM_SIDE on_model
#else
#include "support/tour.h"

#ifdef RANDOM_AMP
#include <amp.h>
#include <amp_math.h>
namespace dialect = concurrency;
#else
#include <hc.hpp>
namespace dialect = hc;
#endif

#define RANDOM_SIDE on_accelerators
// Hints that only the model needs.
#define EACH_TRIP
#define IN_STEP
#define MAY_STRAY

namespace random_kernels::on_accelerators {

using namespace dialect;
using dialect::index;

inline accelerator_view view_for(const trial& test) {
  return accelerator(test.path).get_default_view();
}

inline std::vector<std::wstring> accelerator_paths() {
  std::vector<std::wstring> paths;
  for (const accelerator& each : support::all_that_run_kernels<accelerator>())
    paths.push_back(each.get_device_path());
  return paths;
}

} // namespace random_kernels::on_accelerators
#endif

// For --check-kernels, which reports an index out of range.
#ifdef RANDOM_IN_RANGE
#undef MAY_STRAY
#define MAY_STRAY return
#endif

namespace random_kernels::RANDOM_SIDE {

template <class T> struct part_of {
  using type = T;
};
template <class T, int Parts> struct part_of<bundle<T, Parts>> : part_of<T> {};

/// A view of new memory, which is compared when the kernel's function has returned.
template <class T, class... Lengths>
array_view<T, sizeof...(Lengths)> fresh(trial& test, contents kind, Lengths... lengths) {
  using part = typename part_of<T>::type;
  part* const memory = test.memory<part>((lengths * ...) * (sizeof(T) / sizeof(part)), kind);
  const int all[] = {lengths...};
  return array_view<T, sizeof...(Lengths)>(extent<sizeof...(Lengths)>(all),
                                           reinterpret_cast<T*>(memory));
}

} // namespace random_kernels::RANDOM_SIDE
