// hcc -hc vector_add.cpp -o vector_add
#include <hc.hpp>

#include <iostream>
#include <numeric>
#include <vector>

int main() {
  const int n = 1000000;
  std::vector<int> left(n), right(n, 42);
  std::iota(left.begin(), left.end(), 0);

  hc::array_view<const int> a(n, left), b(n, right);
  hc::array_view<int> sum(n);
  hc::parallel_for_each(sum.get_extent(), [=](hc::index<1> i) [[hc]] { sum[i] = a[i] + b[i]; });

  int wrong = 0;
  for (int i = 0; i < n; ++i) // Reading the view waits for the kernel and fetches its result.
    wrong += sum[i] != left[i] + right[i];
  std::wcout << n << " sums, " << wrong << " wrong, on " << hc::accelerator().get_description()
             << '\n';
  return wrong == 0 ? 0 : 1;
}
