// Misuse of the library is a compile error that says what is wrong, and leads to the user's line.
// RUN: if $hcc -std=c++amp -fsyntax-only -ferror-limit=0 "$source" 2> errors; then exit 1; fi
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
  // CLASS: it takes one integer for each dimension
  index<2> too_few(0);
  // CLASS: refusals.cpp:[[@LINE-1]]:{{.*}} error: no matching constructor
  // CLASS: it takes one integer for each dimension
  extent<4> high(1, 2, 3, 4);
  // BODY: above rank 3, an extent is built from an array of int
  // BODY: refusals.cpp:[[@LINE-2]]:
}

int no_rank = sizeof(array_view<int, 0>);
// CLASS: the rank of an array_view must be at least 1
// CLASS: refusals.cpp:[[@LINE-2]]:
int constant = sizeof(array<const int>);
// CLASS: an array cannot have const elements
// CLASS: refusals.cpp:[[@LINE-2]]:
int reference = sizeof(array<int&>);
// CLASS: the elements of an array cannot be references
// CLASS: refusals.cpp:[[@LINE-2]]:
int empty_tile = sizeof(tiled_extent<4, 0, 4>);
// CLASS: tile sizes must be positive
// CLASS: refusals.cpp:[[@LINE-2]]:

void ranks(array<int, 3>& cube, const array_view<int, 2>& plane) {
  cube(1, 2);
  // BODY: give one integer for each dimension
  // BODY: refusals.cpp:[[@LINE-2]]:
  plane.section(0, 1);
  // BODY: give one integer for each dimension
  // BODY: refusals.cpp:[[@LINE-2]]:
  plane.data();
  // BODY: data() needs an array_view of rank 1
  // BODY: refusals.cpp:[[@LINE-2]]:
  plane.view_as(extent<1>(1));
  // BODY: view_as needs an array_view of rank 1
  // BODY: refusals.cpp:[[@LINE-2]]:
  plane.reinterpret_as<float>();
  // BODY: reinterpret_as needs an array_view of rank 1
  // BODY: refusals.cpp:[[@LINE-2]]:
  plane.extent.tile<4>();
  // BODY: takes one size for each dimension
  // BODY: refusals.cpp:[[@LINE-2]]:
  copy(plane, cube);
  // BODY: both sides of a copy must have the same rank
  // BODY: refusals.cpp:[[@LINE-2]]:
}

void elements(const array<int>& fixed, array<float>& reals, const array_view<const int>& input) {
  copy_async(input, reals);
  // BODY: both sides of a copy must have the same element type
  // BODY: refusals.cpp:[[@LINE-2]]:
  copy(input, fixed);
  // BODY: cannot copy to a const array
  // BODY: refusals.cpp:[[@LINE-2]]:
  copy(input, input);
  // BODY: cannot copy to an array_view of const elements
  // BODY: refusals.cpp:[[@LINE-2]]:
  input.discard_data();
  // BODY: an array_view of const elements cannot discard them
  // BODY: refusals.cpp:[[@LINE-2]]:
  array_view<const int> sourceless(4);
  // BODY: an array_view of const elements needs a source
  // BODY: refusals.cpp:[[@LINE-2]]:
}
