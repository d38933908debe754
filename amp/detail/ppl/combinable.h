/// \file
/// A value for each thread, to be joined at the end.
#pragma once

#include <oneapi/tbb/combinable.h>

namespace Concurrency {

template <class T> class combinable : public tbb::combinable<T> {
public:
  using tbb::combinable<T>::combinable;
};

} // namespace Concurrency
