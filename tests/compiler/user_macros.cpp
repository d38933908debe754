// Macros that a program defines before the headers leave them whole, and still work after them.
// RUN: for name in {A..Z} {a..z} D0 D1 D2 Rank Size Count Width Length Index Kernel Real Source Target \
// RUN:     Input Output Iterator Function Body Value Key Result Left Right Char Self Args Range \
// RUN:     size count rank width height length rows data step value first last type min max abs PI \
// RUN:     real tile local global source target result; do
// RUN:   echo "#define $name 256"
// RUN: done >macros.h
// RUN: for header in $(cd "$(dirname $hcc)/../include"; ls -d *.h *.hpp array_view coordinate experimental/*); do
// RUN:   echo "#include <$header>"
// RUN: done >headers.h
// RUN: $hcc -hc -cpu -Wall -Werror every_header.cpp -o every_header
// RUN: ./every_header
//
// Whichever header comes first protects itself.
// RUN: for header in $(grep -o '<.*>' headers.h | grep -v 'hcc_features\|kalmar_\|stdarg' | tr -d '<>'); do
// RUN:   grep -q '^#pragma hcamp_ignore_user_macros' "$(dirname $hcc)/../include/$header"
// RUN: done
//
// RUN: $hcc --msvc-compat -fsyntax-only -DT=1 -DChar=2 -Dtext=3 -Dpath=4 windows.cpp
// RUN: $hcc -E known_macros.cpp -o known_macros.ii
// RUN: $hcc -fsyntax-only known_macros.ii
// RUN: FileCheck $source <known_macros.ii
// CHECK: int N = 5 + 6 + 7;
// CHECK: int after = 256;

//--- every_header.cpp
#include "macros.h"

#include "headers.h"

int main() {
  hc::array_view<int> cells(N);
  hc::parallel_for_each(cells.get_extent(), [=](hc::index<1> at) [[hc]] { cells[at] = M - at[0]; });
  return cells[K - 1] != 1;
}

//--- windows.cpp
#include <conio.h>
#include <direct.h>
#include <fstream>
#include <io.h>
#include <tchar.h>
#include <windows.h>

static_assert(T + Char + text + path == 10, "");

//--- known_macros.cpp
// Options, macros that a header asks about, and a library's own ones still expand.
#include <stddef.h>
#define N 256
#define LIBRARY_OPTION 5
#define TRUE 6
#undef offsetof
#define offsetof 7
#include "library.h"
int after = N;

//--- library.h
#pragma hcamp_ignore_user_macros
#ifndef TRUE
#define TRUE 1
#endif
int N = LIBRARY_OPTION + TRUE + offsetof;
