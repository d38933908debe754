// A view must not outlive the memory that it was made from.
// RUN: $hcc -std=c++amp --check-kernels $source -o program
// RUN: for path in ref simd; do
// RUN:   env CPPAMP_DEFAULT_ACCELERATOR=$path ./program 2>&1 |
// RUN:     FileCheck $source --check-prefixes=CHECK,${path^^} --implicit-check-not=hcamp:
// RUN: done
#include <amp.h>

#include <cstdio>
#include <vector>

using namespace concurrency;

void add_one(const char* title, array_view<int> values) {
  std::fprintf(stderr, "%s\n", title);
  try {
    parallel_for_each(values.extent, [=](index<1> i) restrict(amp) { values[i] += 1; });
  } catch (const runtime_exception&) {
    std::fputs("thrown\n", stderr);
  }
}

array_view<int> view_of_local() {
  std::vector<int> host(64);
  return array_view<int>(32, &host[32]);
}

int main() {
  // CHECK: destroyed
  // CHECK-NEXT: hcamp: {{.*}}freed_source.cpp:17: use after free: 'values' is a view of host memory that was freed
  // CHECK-NEXT: cure: keep the container alive
  // CHECK-NEXT: thrown
  add_one("destroyed", view_of_local());

  // The same memory serves another vector, whose view is sound.
  // CHECK-NEXT: sound
  std::vector<int> host(64);
  const array_view<int> whole(host);
  add_one("sound", whole);
  whole.synchronize();

  // CHECK-NEXT: grown
  // CHECK-NEXT: hcamp: {{.*}} use after free
  host.resize(1000);
  add_one("grown", whole);

  // Only an accelerator with memory of its own has results to write back.
  // CHECK: pending
  // REF-NEXT: hcamp: use after free: the last array_view of 4000 bytes would write
  // SIMD-NOT: cure
  const array_view<int> pending(host);
  add_one("pending", pending);
  host = std::vector<int>();
}
