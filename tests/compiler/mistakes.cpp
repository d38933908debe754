// What newcomers get wrong. Each message names their variable or type, their line and a remedy.
//
// RUN: flags="$verify -Xclang -verify-ignore-unexpected=note -w"
// RUN: $hcc -std=c++amp $flags calls.cpp
// RUN: $hcc -std=c++amp $flags types.cpp
// RUN: $hcc -std=c++amp $flags untiled.cpp
// RUN: $hcc $flags hc_types.cpp
// RUN: $hcc $flags hc_calls.cpp

//--- calls.cpp
#include <amp.h>
#include <cmath>
#include <functional>
#include <iostream>
using namespace concurrency;

void library(array_view<float> v) {
  parallel_for_each(v.extent, [=](index<1> i) restrict(amp) {
    v[i] = std::sqrt(v[i]); // expected-error {{calls 'sqrt'}} expected-note {{'concurrency::fast_math::sqrt' or 'concurrency::precise_math::sqrt'}}
    v[i] = hypot(v[i], 1); // expected-error {{calls 'hypot'}} expected-note {{and call 'concurrency::precise_math::hypot'}}
    v[i] = std::abs(v[i]); // expected-error {{calls 'abs'}} expected-note {{fast_math::fabs}}
    v[i] = rand(); // expected-error {{calls 'rand'}} expected-note {{fill an array_view with random numbers}}
    putchar(1); // expected-error {{calls 'putchar'}} expected-note {{print them after the launch}}
    std::swap(v[i], v[0]); // expected-error {{calls 'swap'}} expected-note {{write a version of your own}}
    v.synchronize(); // expected-error {{array_view<float>::synchronize'}} expected-note {{call it on the host}}
    parallel_for_each(v.extent, [](index<1>) restrict(amp) {}); // expected-error {{calls 'parallel_for_each'}} expected-note {{cannot launch another}}
    // expected-error@+2 {{calls 'vector'}} expected-note@+2 {{cannot allocate memory}}
    // expected-error@+1 {{the variable 'own' involves 'std::vector<float>', which holds pointers}} expected-note@+1 {{use an array_view, or a C array}}
    std::vector<float> own(3);
  });
}

struct filter {
  std::vector<float> taps;
};

void captures(array_view<float> v, filter blur, // expected-note {{make an array_view of the data of 'blur.taps'}}
              std::vector<float> weights, // expected-note {{make an array_view of the data of 'weights'}}
              std::vector<int>& counts, // expected-note {{make an array_view of the data of 'counts'}}
              std::function<float(float)> curve) { // expected-note {{capture a lambda or a functor itself}}
  parallel_for_each(v.extent, [=](index<1> i) restrict(amp) {
    // expected-error@+2 {{kernel captures 'weights', a 'std::vector<float>', which keeps its data on the host}}
    // expected-error@+1 {{calls 'operator[]'}} expected-note@+1 {{make an array_view of it}}
    v[i] = weights[0];
  });
  parallel_for_each(v.extent, [&counts](index<1>) restrict(amp) {}); // expected-error {{captures 'counts', a 'std::vector<int>'}}
  parallel_for_each(v.extent, [blur](index<1>) restrict(amp) {}); // expected-error {{captures 'blur.taps', a 'std::vector<float>'}}
  parallel_for_each(v.extent, [curve](index<1>) restrict(amp) {}); // expected-error {{captures 'curve', a 'std::function<float (float)>', which calls through a pointer}}
}

//--- types.cpp
#include <array>
#include <amp.h>
#include <iostream>
using namespace concurrency;

void launches(array_view<float> v, array_view<float, 2> m, int n) {
  parallel_for_each(m.extent, [](index<1>) restrict(amp) {}); // expected-error {{takes 'Concurrency::index<1>', but this launch passes 'Concurrency::index<2>'}}
  parallel_for_each(v.extent.tile<16>(), [](tiled_index<32>) restrict(amp) {}); // expected-error {{takes 'Concurrency::tiled_index<32>', but this launch passes 'Concurrency::tiled_index<16>'}}
  parallel_for_each(v.extent, [](const tiled_index<8>&) restrict(amp) {}); // expected-error {{takes 'Concurrency::tiled_index<8>', but this launch passes 'Concurrency::index<1>'}}
  parallel_for_each(v.extent, [](int) restrict(amp) {}); // expected-error {{takes 'int', but this launch passes}}
  parallel_for_each(n, [](index<1>) restrict(amp) {}); // expected-error {{no matching function}} expected-note {{a launch takes an extent}}
  parallel_for_each(v, [](index<1>) restrict(amp) {}); // expected-error {{no matching function}} expected-note {{such as 'view.get_extent()'}}
  parallel_for_each(v.extent, [](index<1>) restrict(amp) {}).wait(); // expected-error {{'void'}} expected-note {{call 'synchronize' on a view}}
  m.extent.tile<16>(); // expected-error {{one size for each dimension of the extent (in 'Concurrency::extent<2>::tile<16>')}}
  v.extent.tile<n>(); // expected-error {{no matching member function}} expected-note {{give one to three constants}}
}

void indices(array_view<float> v, array_view<float, 2> m, array_view<const float> in, float sum) {
  parallel_for_each(v.extent, [=](index<1> i) restrict(amp) {
    float local[4];
    m[i] = 1; // expected-error {{no viable overloaded operator[]}} expected-note {{'m' takes an index of its own rank}}
    m[0] = 1; // expected-error {{no viable overloaded '='}} expected-note {{'m[0]' is a view}}
    local[i] = 1; // expected-error {{'float[4]'}} expected-note {{write 'i[0]'}}
    v[i] = i; // expected-error {{incompatible type}} expected-note {{write 'i[0]'}}
    int place = i; // expected-error {{no viable conversion}} expected-note {{write 'i[0]'}}
    if (i < 5) {} // expected-error {{invalid operands}} expected-note {{write 'i[0]'}}
    if (5 < i) {} // expected-error {{invalid operands}} expected-note {{write 'i[0]'}}
    v[i.global] = 1; // expected-error {{no member named 'global'}} expected-note {{only a tiled_index has 'global'}}
    sum += v[i]; // expected-error {{captured by copy}} expected-note {{each thread has its own copy of 'sum'}}
    in[i] = 1; // expected-error {{returns a const value}} expected-note {{'in[i]' is read-only}}
    atomic_fetch_add(v[i], 1); // expected-error {{no matching function}} expected-note {{'atomic_fetch_add' takes the address}}
    v[i] = v.size(); // expected-error {{no member named 'size'}} expected-note {{'v.get_extent().size()'}}
    // expected-error@+1 {{uses 'cout'}}
    std::cout << v[i]; // expected-error {{invalid operands}} expected-note {{'std::cout' lives on the host}}
    v[i] = threadIdx.x; // expected-error {{undeclared}} expected-note {{in place of 'threadIdx', use the kernel's index}}
    __syncthreads(); // expected-error {{undeclared}} expected-note {{call 'barrier.wait()'}}
    __shared__ float cache[4]; // expected-error {{'__shared__'}} expected-note {{declared 'tile_static'}}
    v[i] = fast_math::sin(1.0f); // expected-error {{undeclared}} expected-note {{include <amp_math.h>}}
    float_4 colour; // expected-error {{'float_4'}} expected-note {{'concurrency::graphics::float_4'}}
  });
}

void views(const std::vector<float>& fixed, std::vector<double>& wide, array_view<float> v) {
  array_view<float> a(10, fixed); // expected-error {{no matching constructor}} expected-note {{const data needs 'array_view<const T>'}}
  array_view<float> b(10, wide); // expected-error {{no matching constructor}} expected-note {{the view's own element type}}
  array_view<double, 2> c(10, wide); // expected-error {{no matching constructor}} expected-note {{one length for each dimension}}
  for (float value : v) {} // expected-error {{invalid range expression}} expected-note {{loop over the extent}}
  using namespace std;
  array<float, 1>* d; // expected-error {{ambiguous}} expected-note {{write 'Concurrency::array'}}
}

void tiles(tiled_index<16>) restrict(amp) {
  tile_static int total = 0; // expected-error {{the tile_static variable 'total' cannot have an initialiser}}
}

//--- untiled.cpp
#include <amp.h>
void untiled() {
  concurrency::parallel_for_each(concurrency::extent<1>(4), [](concurrency::index<1>) restrict(amp) {
    tile_static float cache[4]; // expected-error {{the tile_static variable 'cache', but the launch is not tiled}}
  });
}

//--- hc_types.cpp
#include <hc.hpp>
void launches(hc::extent<1> domain) {
  domain.tile<16>(); // expected-error {{no matching member function}} expected-note {{in hc the sizes are arguments}}
  hc::parallel_for_each(domain.tile(16), [](hc::tiled_index<2>) [[hc]] {}); // expected-error {{takes 'hc::tiled_index<2>', but this launch passes 'hc::tiled_index<1>'}}
}

//--- hc_calls.cpp
#include <hc.hpp>
#include <iostream>
void library(hc::array_view<int> v, int n) {
  hc::parallel_for_each(v.get_extent(), [=](hc::index<1> i) [[hc]] {
    std::cout << v[i]; // expected-error {{operator<<'}} expected-note {{print them after the launch}}
    v[i] = rand(); // expected-error {{calls 'rand'}} expected-note {{compute them from the index}}
    std::vector<int> own(3); // expected-error {{calls 'std::vector<int>::vector'}} expected-note {{cannot allocate memory}}
    int sized[n]; // expected-error {{give 'sized' a constant size}}
  });
}
