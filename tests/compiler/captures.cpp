// Each capture that cannot work is an error, with a fix-it where one edit cures it.
// RUN: $hcc $verify -std=c++amp fixable.cpp
// RUN: not $hcc -fsyntax-only -Xclang -fixit -std=c++amp fixable.cpp 2>/dev/null
// RUN: grep -v '^ *//' fixable.cpp | FileCheck "$source"
// RUN: $hcc -fsyntax-only -Werror -std=c++amp fixable.cpp
// RUN: $hcc $verify -std=c++amp unfixable.cpp
// RUN: $hcc $verify passes_differ.cpp
// RUN: $hcc -Xclang -verify -std=c++amp -fpermissive -cpu permissive.cpp -o program
// RUN: on_each_accelerator ./program

//--- fixable.cpp
#include <amp.h>
using namespace concurrency;

// expected-note@+2 + {{capture it by value, since copies of a view share its data}}
// expected-note@+1 + {{capture it by reference}} expected-note@+1 + {{captures only arrays by reference}}
template <class T> void launch(array_view<T> view, array<int>& store, int scale) {
  const extent<1> domain(1);
  // CHECK: domain, [view](
  // expected-error@+1 {{kernel captures array_view 'view' by reference}}
  parallel_for_each(domain, [&view](index<1> i) restrict(amp) { view[i] = 1; });
  // CHECK: domain, [&, view, scale](
  // expected-error@+1 {{array_view 'view' by reference}} expected-error@+1 {{'scale' by reference}}
  parallel_for_each(domain, [&](index<1> i) restrict(amp) { view[i] = 1; store[i] = scale; });
  // CHECK: domain, [=, &store](
  // expected-error@+1 {{array_view 'view' by reference}}
  parallel_for_each(domain, [=, &view, &store](index<1> i) restrict(amp) { view[i] = store[i]; });
  // CHECK: domain, [=, &store](
  // expected-error@+1 {{kernel captures array 'store' by value}}
  parallel_for_each(domain, [=](index<1> i) restrict(amp) { view[i] = store[i]; });
  // CHECK: domain, [view, &store](
  // expected-error@+1 {{kernel captures array 'store' by value}}
  parallel_for_each(domain, [view, store](index<1> i) restrict(amp) { view[i] = store[i]; });
  // CHECK: domain, [&, view](
  // expected-error@+1 {{kernel captures array 'store' by value}}
  parallel_for_each(domain, [&, view, store](index<1> i) restrict(amp) { view[i] = store[i]; });
  // CHECK: domain, [alias = view](
  // expected-error@+2 {{array_view 'alias' by reference}}
  // expected-note@+1 {{capture it by value}}
  parallel_for_each(domain, [&alias = view](index<1> i) restrict(amp) { alias[i] = 1; });
}
template void launch(array_view<int>, array<int>&, int);
template void launch(array_view<float>, array<int>&, int);

//--- unfixable.cpp
#include <amp.h>
using namespace concurrency;

struct owner {
  array_view<int> member; // expected-note {{copy 'member' to a local variable}}
  void launch() {
    // expected-error@+1 {{uses the member 'member', which captures 'this'}}
    parallel_for_each(member.extent, [=](index<1> i) restrict(amp) { member[i] = 1; });
  }
};

struct functor { // expected-note {{in the kernel defined here}}
  // expected-error@+1 {{captures array 'store' by value}} expected-note@+1 {{by reference}}
  array<int> store; // expected-note {{through the member}} expected-note {{reaches arrays and textures by reference}}
  void operator()(index<1>) const restrict(amp) {} // expected-error {{[amp-array-value]}}
};
struct huge { int values[1 << 19]; };

void launch(extent<1> domain, functor& kernel, huge& big,
            int* pointer, // expected-note {{cannot capture pointers}}
            array_view<int>* view, // expected-note {{capture each view by value}}
            int (*function)()) { // expected-note {{cannot call through a pointer}}
  parallel_for_each(domain, kernel);
  parallel_for_each(domain, [=](index<1>) restrict(amp) { *pointer = 1; }); // expected-error {{captures the pointer 'pointer'}}
  parallel_for_each(domain, [=](index<1> i) restrict(amp) { (*view)[i] = 1; }); // expected-error {{through the pointer 'view'}}
  parallel_for_each(domain, [=](index<1>) restrict(amp) { function(); }); // expected-error {{a pointer to a function}}
  parallel_for_each(domain, [big](index<1>) restrict(amp) { (void)big; }); // expected-error {{captures 2097152 bytes}}
}

//--- passes_differ.cpp
#include <hc.hpp>

#if __HCC_ACCELERATOR__
using real = float;
#else
using real = double;
#endif
struct element { real value; };

void launch(hc::array_view<int> out, int extra, real scale, hc::array_view<element> elements) {
  hc::parallel_for_each(out.get_extent(), [=](hc::index<1> i) [[hc]] {
    out[i] = scale; // expected-error {{captures 'scale' with another type}}
    elements[i].value = 1; // expected-error {{captures 'elements' with another type}}
#if __HCC_ACCELERATOR__
    out[i] = extra;
#endif
    // expected-error@-2 {{captures 'extra' only where __HCC_ACCELERATOR__ is defined}}
  });
#if !__HCC_ACCELERATOR__
  hc::parallel_for_each(out.get_extent(), [](hc::index<1>) [[hc]] {}); // expected-error {{move the launch out of the #if}}
#endif
}

//--- permissive.cpp
#include <amp.h>
#include "expect.h"
using namespace concurrency;

int main() {
  int data[] = {1, 2};
  array_view<int> view(2, data); // expected-note {{capture it by value}}
  // expected-warning@+1 {{captures array_view 'view' by reference}}
  parallel_for_each(view.extent, [&](index<1> i) restrict(amp) { view[i] *= 10; });
  EXPECT(view[0] + view[1], 30);
  return failures;
}
