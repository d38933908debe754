// Without --msvc-compat, each habit of Visual C++ suggests it, and no other error does.
//
// RUN: $hcc $verify -Xclang -verify-ignore-unexpected habits.cpp
// RUN: $hcc $verify other.cpp absent.cpp
// RUN: printf '\xff\xfe;\0' > wide.h
// RUN: for name in '<Windows.h>' '<D3D11.h>' '"folder\header.h"' '"Folder/Header.h"' '<Amp.h>' '"wide.h"'; do
// RUN:   not $hcc -fsyntax-only -x c++ - <<< "#include $name" 2>&1 | grep 'note: .*--msvc-compat'
// RUN: done
// RUN: not $hcc -fsyntax-only -x c++ - <<< '#include <AfxWin.h>' 2>&1 | grep 'note: .*needs Windows'

//--- folder/header.h

//--- habits.cpp
#include <cassert>
#include <exception>
LARGE_INTEGER count; // expected-note {{--msvc-compat}}
__int64 wide; // expected-note {{--msvc-compat}}
template <class T> void tiles(T e) {
  e.tile<16>(); // expected-note {{--msvc-compat}}
  T::iterator start; // expected-note {{--msvc-compat}}
}
void calls() {
  fopen_s(0, "", ""); // expected-note {{--msvc-compat}}
  max(1, 2); // expected-note {{--msvc-compat}}
  assert(true, "text"); // expected-note {{--msvc-compat}}
  throw std::exception("text"); // expected-note {{--msvc-compat}}
}
void main() {} // expected-note {{--msvc-compat}}

//--- other.cpp
int value = maximum; // expected-error {{undeclared}}

//--- absent.cpp
#include "absent.h" // expected-error {{not found}}
