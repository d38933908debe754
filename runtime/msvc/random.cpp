#include "../../msvc/detail/c_library.h"

#include <cstdlib>

namespace __msvc {
namespace {

thread_local unsigned random_state = 1;

} // namespace

int __msvc_rand() {
  random_state = random_state * 214013 + 2531011;
  return static_cast<int>(random_state >> 16 & 0x7fff);
}

void __msvc_srand(unsigned seed) {
  random_state = seed;
  // std::random_shuffle draws from glibc's generator.
  std::srand(seed);
}

} // namespace __msvc
