// expect: run
// flags: -hc
// Kernels run from a static constructor and from a static destructor, by when a GPU's driver may
// have shut down, and an array keeps its contents in between.
#include <hc.hpp>

#include <cstdlib>
#include <memory>

struct late_user {
  std::unique_ptr<hc::array<int>> numbers;

  ~late_user() {
    hc::array<int>& kept = *numbers;
    hc::array_view<int> doubled(100);
    hc::parallel_for_each(kept.get_extent(), [=, &kept](hc::index<1> i) [[hc]] { doubled[i] = 2 * kept[i]; });
    for (int i = 0; i < 100; ++i)
      if (doubled[i] != 2 * (i + 7))
        std::_Exit(1);
    std::_Exit(0);
  }
} holder;

static const bool is_filled = [] {
  holder.numbers.reset(new hc::array<int>(100));
  hc::array<int>& numbers = *holder.numbers;
  hc::parallel_for_each(numbers.get_extent(), [&numbers](hc::index<1> i) [[hc]] { numbers[i] = i[0] + 7; });
  return true;
}();

// The destructor gives the verdict.
int main() { return is_filled ? 2 : 3; }
