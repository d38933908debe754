// clang-format off
// What the specification forbids with textures and short vectors, and all Direct3D interop, is a
// compile error that says why.
// RUN: $hcc $verify -Xclang -verify-ignore-unexpected=note -std=c++amp rules.cpp
// RUN: $hcc $verify -Xclang -verify-ignore-unexpected=note -std=c++amp captures.cpp
// RUN: $hcc $verify -Xclang -verify-ignore-unexpected=note -hc copies.cpp

//--- copies.cpp
#include <hc_short_vector.hpp>
using namespace hc::short_vector;

struct namesake {
  int zx;
};

void writes_that_would_be_lost(float4 v, float2 w) {
  v.zx.r = 1;              // expected-error {{would change only a temporary copy}}
  v.zx.yx += w;            // expected-error {{would change only a temporary copy}}
  v.get_xy().set_x(1);     // expected-error {{would change only a temporary copy}}
  v.xy.set_s0(1);          // expected-error {{would change only a temporary copy}}
  (v + v).g++;             // expected-error {{would change only a temporary copy}}
  (-v).xy = w;             // expected-error {{would change only a temporary copy}}
  v.xy.data = w.data;      // expected-error {{would change only a temporary copy}}
  v.zx.x = 1;              // expected-error {{not assignable}}
  v.data.x = 1;            // expected-error {{not assignable}}
  v.xy.ar[0] = 1;          // expected-error {{not assignable}}
  (-v).ref_x() = 1;        // expected-error {{returns a const value}}
  v.get_xy() = w;          // expected-error {{no viable overloaded '='}}
  v.get_xy() += w;         // expected-error {{no viable overloaded '+='}}
  ++v.get_xy();            // expected-error {{cannot increment}}
  (v.x ? v.xy : v.zw) = w; // expected-error {{no viable overloaded '='}}
}

//--- rules.cpp
#include <amp_graphics.h>
using namespace concurrency;
using namespace concurrency::graphics;

void on_host(const extent<1>& line, const norm* shades, texture<int, 1>& numbers,
             const texture<int, 1>& fixed, texture<float, 2>& plane, texture<float, 1>& reals) {
  // expected-error@*:* {{the rank of a texture must be 1, 2 or 3}}
  static_cast<void>(sizeof(texture<int, 4>));
  // expected-error@*:* {{cannot hold double_3 or double_4}}
  static_cast<void>(sizeof(texture<double_4, 1>));
  // expected-error@*:* {{cannot hold norm_3 or unorm_3}}
  static_cast<void>(sizeof(texture<unorm_3, 1>));
  // expected-error@*:* {{needs a short vector, or int, uint, float, double, norm or unorm}}
  static_cast<void>(sizeof(short_vector_traits<short>));
  // expected-error@*:* {{needs its bits per scalar element: 8 or 16}}
  texture<unorm, 1> without_bits(line);
  // expected-error@*:* {{norm or unorm cannot be copied through iterators}}
  texture<norm, 1> from_range(line, shades, shades + 1);
  numbers.get_row_pitch(); // expected-error@*:* {{only a texture of rank 2 or 3 has a row_pitch}}
  plane.get_depth_pitch(); // expected-error@*:* {{only a texture of rank 3 has a depth_pitch}}

  copy(numbers, fixed);                              // expected-error {{no matching function}}
  copy(numbers, texture_view<const int, 1>(fixed));  // expected-error {{no matching function}}
  copy(writeonly_texture_view<int, 1>(numbers), numbers); // expected-error {{no matching function}}
  copy(numbers, reals);                              // expected-error {{no matching function}}
  numbers.get(index<1>(0));                          // expected-error {{restrict(amp)}}
}

void in_kernel(texture<float_2, 2>& pairs, texture<uint, 1>& counts, texture_view<int_4, 1> writable,
               texture_view<const int, 2> integers, texture_view<const float, 1> line,
               index<2> i) restrict(amp) {
  pairs.set(i, 0); // expected-error@*:* {{write others through a texture_view}}
  pairs(0);        // expected-error@*:* {{a texture takes as many indices as its rank}}
  writable[0];     // expected-error@*:* {{read others through a texture_view<const T, N>}}
  // expected-error@*:* {{a kernel cannot make a writable view of a texture of short vectors}}
  writeonly_texture_view<float_2, 2> writer(pairs);
  // expected-error@*:* {{a kernel cannot make a read-only view of a texture of scalars}}
  texture_view<const uint, 1> reader(counts);
  // expected-error@*:* {{only a texture of float, norm or unorm can be sampled}}
  integers.sample(0);
  integers.gather_red(0); // expected-error@*:* {{only a texture of rank 2 that holds float}}
  // expected-error@*:* {{address_border needs a sampler}}
  line.sample<filter_point, address_border>(0);
}

void vectors(float_2 real, uint_2 natural) {
  real % real;   // expected-error {{invalid operands}}
  -natural;      // expected-error {{invalid argument type}}
  real.xz;       // expected-error {{no member named 'xz'}}
  real.xx;       // expected-error {{no member named 'xx'}}
  norm() = 0.5F; // expected-error {{no viable overloaded '='}}
  short_vector<int, 8>(); // expected-error@*:* {{a short vector has 1 to 4 components}}
}

void interop(accelerator_view queue, array<int>& data, texture<int, 1>& image, IUnknown* object) {
  namespace d3d = concurrency::direct3d;
  // expected-error@+1 {{Direct3D interop cannot exist on Linux; use accelerator::create_view()}}
  queue = d3d::create_accelerator_view(object);
  object = d3d::get_device(queue);                       // expected-error {{cannot exist on Linux}}
  object = d3d::get_buffer(data);                        // expected-error {{cannot exist on Linux}}
  d3d::make_array<int, 1>(data.extent, queue, object);   // expected-error {{cannot exist on Linux}}
  d3d::scoped_d3d_access_lock lock(queue);               // expected-error {{cannot exist on Linux}}
  object = graphics::direct3d::get_texture(image);       // expected-error {{cannot exist on Linux}}
  graphics::direct3d::make_texture<int, 1>(queue, object); // expected-error {{cannot exist on Linux}}
}

//--- captures.cpp
#include <amp_graphics.h>
using namespace concurrency;
using namespace concurrency::graphics;

void launch(texture<int, 1>& image, texture_view<int, 1> view) {
  // expected-error@+1 {{'image' by value}}
  parallel_for_each(view.extent, [=](index<1> i) restrict(amp) { view.set(i, image[i]); });
  // expected-error@+1 {{'view' by reference}}
  parallel_for_each(view.extent, [&](index<1> i) restrict(amp) { view.set(i, image[i]); });
}
