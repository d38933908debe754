#include "../../msvc/detail/c_library.h"

#include <chrono>

namespace __msvc {
namespace {

const auto program_start = std::chrono::steady_clock::now();

} // namespace

int __msvc_clock() {
  return static_cast<int>((std::chrono::steady_clock::now() - program_start) /
                          std::chrono::milliseconds(1));
}

} // namespace __msvc
