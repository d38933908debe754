/// \file
/// The original compiler had classes with array members write themselves to a kernel's arguments,
/// in a function `__cxxamp_serialize`. Here a kernel object is copied whole, so such a function
/// needs to compile but is never called.
#pragma once

#include <cstddef>

namespace Kalmar {

class Serialize {
public:
  Serialize() = delete;

  void Append(std::size_t, const void*) {}
  void AppendPtr(std::size_t, const void*) {}
};

} // namespace Kalmar
