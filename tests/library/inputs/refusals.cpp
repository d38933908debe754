// Misuse of the library is a compile error that says what is wrong, and leads to the user's line.
// RUN: not $hcc -std=c++amp -fsyntax-only -ferror-limit=0 "$source" 2> errors
// RUN: FileCheck --check-prefix=CLASS "$source" < errors
// RUN: FileCheck --check-prefix=BODY "$source" < errors
#include <amp.h>
using namespace concurrency;

// The compiler reports on classes and overloads first, and on the bodies of templates last.

void lengths(std::vector<int>& data) {
  extent<2> too_many(1, 2, 3);
  // CLASS: refusals.cpp:[[@LINE-1]]:{{.*}} error: no matching constructor
  // CLASS: it takes one integer for each dimension
  array<int, 1> values(2, 3);
  // CLASS: refusals.cpp:[[@LINE-1]]:{{.*}} error: no matching constructor
  // CLASS: it takes one integer for each dimension
  array_view<int, 2> view(6, data);
  // CLASS: refusals.cpp:[[@LINE-1]]:{{.*}} error: no matching constructor
  // CLASS: give an extent or one length for each dimension
  index<2> too_few(0);
  // CLASS: refusals.cpp:[[@LINE-1]]:{{.*}} error: no matching constructor
  // CLASS: it takes one integer for each dimension
  extent<4> high(1, 2, 3, 4);
  // BODY: refusals.cpp:[[@LINE-1]]:{{.*}} error: {{.*}}above rank 3, an extent is built from an array of int
}

int no_rank = sizeof(array_view<int, 0>);
// CLASS: refusals.cpp:[[@LINE-1]]:{{.*}} error: {{.*}}the rank of an array_view must be at least 1
int constant = sizeof(array<const int>);
// CLASS: refusals.cpp:[[@LINE-1]]:{{.*}} error: {{.*}}an array cannot have const elements
int reference = sizeof(array<int&>);
// CLASS: refusals.cpp:[[@LINE-1]]:{{.*}} error: {{.*}}the elements of an array cannot be references
int empty_tile = sizeof(tiled_extent<4, 0, 4>);
// CLASS: refusals.cpp:[[@LINE-1]]:{{.*}} error: {{.*}}tile sizes must be positive

void ranks(array<int, 3>& cube, const array_view<int, 2>& plane) {
  cube(1, 2);
  // BODY: refusals.cpp:[[@LINE-1]]:{{.*}} error: {{.*}}give one integer for each dimension
  plane.section(0, 1);
  // BODY: refusals.cpp:[[@LINE-1]]:{{.*}} error: {{.*}}give one integer for each dimension
  plane.data();
  // BODY: refusals.cpp:[[@LINE-1]]:{{.*}} error: {{.*}}data() needs an array_view of rank 1
  plane.view_as(extent<1>(1));
  // BODY: refusals.cpp:[[@LINE-1]]:{{.*}} error: {{.*}}view_as needs an array_view of rank 1
  plane.reinterpret_as<float>();
  // BODY: refusals.cpp:[[@LINE-1]]:{{.*}} error: {{.*}}reinterpret_as needs an array_view of rank 1
  plane.extent.tile<4>();
  // BODY: refusals.cpp:[[@LINE-1]]:{{.*}} error: {{.*}}takes one size for each dimension
  copy(plane, cube);
  // BODY: refusals.cpp:[[@LINE-1]]:{{.*}} error: {{.*}}both sides of a copy must have the same rank
}

void elements(const array<int>& fixed, array<float>& reals, const array_view<const int>& input) {
  copy_async(input, reals);
  // BODY: refusals.cpp:[[@LINE-1]]:{{.*}} error: {{.*}}both sides of a copy must have the same element type
  copy(input, fixed);
  // BODY: refusals.cpp:[[@LINE-1]]:{{.*}} error: {{.*}}cannot copy to a const array
  copy(input, input);
  // BODY: refusals.cpp:[[@LINE-1]]:{{.*}} error: {{.*}}cannot copy to an array_view of const elements
  input.discard_data();
  // BODY: refusals.cpp:[[@LINE-1]]:{{.*}} error: {{.*}}an array_view of const elements cannot discard them
  array_view<const int> sourceless(4);
  // BODY: refusals.cpp:[[@LINE-1]]:{{.*}} error: {{.*}}an array_view of const elements needs a source
}
