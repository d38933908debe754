// expect: run
// flags: -std=c++amp
// A default accelerator that does not exist is an error that lists those that do.
#include <amp.h>

#include <cstdlib>
#include <string>

int main() {
  setenv("CPPAMP_DEFAULT_ACCELERATOR", "cuda:99", 1);
  concurrency::array_view<int> numbers(8);
  try {
    concurrency::parallel_for_each(numbers.extent, [=](concurrency::index<1> i) restrict(amp) { numbers[i] = 1; });
  } catch (const concurrency::runtime_exception& failure) {
    const std::string message = failure.what();
    for (const char* word : {"cuda:99", "CPPAMP_DEFAULT_ACCELERATOR", "simd, ", "ref"})
      if (message.find(word) == std::string::npos)
        return 2;
    return 0;
  }
  return 1;
}
