#include <hc.hpp>

int element_after(hc::array_view<const int> numbers, int i) [[hc]] {
  const hc::array_view<const int> rest = numbers.section(1, numbers.get_extent()[0] - 1);
  return rest[i];
}
