// With --msvc-compat, a program's own `long` has 32 bits, in C too, and Linux's keeps 64.
//
// RUN: flags='--msvc-compat -std=c++amp -cpu -march=x86-64 -Wall -Wextra -Werror -isystem linux'
// RUN: $hcc $flags -c record.c
// RUN: $hcc $flags program.cpp record.o -o program
// RUN: on_each_accelerator ./program | FileCheck --match-full-lines $source
// CHECK-COUNT-2: kernel -5
//
// The output of -E means the same.
// RUN: $hcc $flags -E program.cpp -o program.ii
// RUN: $hcc $flags program.ii record.o -o program
// RUN: ./program
//
// RUN: $hcc $verify -Xclang -verify-ignore-unexpected=warning --msvc-compat overloads.cpp tests.cpp casts.cpp
// RUN: for file in overloads.cpp tests.cpp casts.cpp; do
// RUN:   not $hcc --msvc-compat -fsyntax-only -fdiagnostics-parseable-fixits $file 2>&1
// RUN: done | FileCheck --check-prefix=FIX $source
// FIX: fix-it:"overloads.cpp":{{.*}}:"long "
// FIX: fix-it:"tests.cpp":{{.*}}:"long "
// FIX: fix-it:"casts.cpp":{{.*}}:"uintptr_t"

//--- linux/library.h
#include <limits.h>
#define LIBRARY_BIT(n) (1UL << (n))
#define LIBRARY_WORD long
inline long largest() { return LONG_MAX; }

//--- record.h
struct record { long first; unsigned long second; long long third; };

//--- record.c
#include "record.h"
#include <stdio.h>
int fill(struct record* out, const char* format) {
  out->third = sizeof(long) + sizeof(1L);
  return sscanf("-1 2", format, &out->first, &out->second);
}

//--- program.cpp
#include <amp.h>
#include <cassert>
#include <cinttypes>
#include <library.h>
#include "record.h"
using namespace concurrency;
extern "C" int fill(record* out, const char* format);

typedef long unsigned int word;
#define WIDE(number) number##L
static_assert(sizeof(word) == 4 && sizeof(const long signed) == 4 && sizeof(int long) == 4, "");
static_assert(sizeof(1L) == 4 && sizeof(0xfful) == 4 && sizeof(WIDE(1)) == 4 && sizeof(1'0LU) == 4, "");
static_assert(sizeof(long unsigned long) == 8 && sizeof(1LL) == 8 && sizeof(5000000000L) == 8, "");
static_assert(sizeof(double long) == 16 && sizeof(1.0L) == 16 && sizeof(1e1L) == 16, "");
static_assert(LONG_MAX == 0x7fffffff && LONG_MIN == INT_MIN && ULONG_MAX + 1 == 0 && -1L > 1U, "");
static_assert((std::numeric_limits<unsigned long>::max)() == ULONG_MAX && sizeof(record) == 16, "");
static_assert(std::is_same<unsigned long, DWORD>::value && std::is_same<long, LONG>::value, "");

static_assert(sizeof(size_t) == 8 && sizeof(int64_t) == 8 && INT64_C(1) << 40 > 0 && SIZE_MAX > ~0U, "");
static_assert(LIBRARY_BIT(40) != 0 && sizeof(LIBRARY_WORD) == 8 && sizeof(__SIZE_TYPE__) == 8, "");

#ifdef _WIN32
typedef __int64 portable;
#else
typedef long portable;
#endif
#if defined(__linux__) || defined(__APPLE__)
#define PORTABLE unsigned long
#endif
#if defined(_WIN32) || defined(__linux__)
typedef long anywhere;
#endif
static_assert(sizeof(portable) == 8 && sizeof(PORTABLE) == 8 && sizeof(anywhere) == 4, "");

// Declarations that say the same for both types stay valid.
namespace own {
unsigned twice(unsigned value) restrict(cpu, amp) { return 2 * value; }
template <class T> struct is_whole : std::false_type {};
template <> struct is_whole<long> : std::true_type {};
}
namespace own {
unsigned long twice(unsigned long value) restrict(cpu, amp) { return 2 * value; }
template <> struct is_whole<int> : std::true_type {};
}
struct number {
  number(int start) : value{start} {}
public:
  number(long start) : value{start} {}
  operator int() const;
  operator long() const;
  long : 32;
  int : 32;
  long value;
};
number::operator int() const { return value; }
number::operator long() const { return value; }
static_assert(own::is_whole<long>::value && sizeof(number) == 12, "");

std::string text_of(const char* format, ...) {
  char text[64];
  va_list rest;
  va_start(rest, format);
  vsprintf(text, format, rest);
  va_end(rest);
  return text;
}

void check_library() {
  long minus = -5;
  char text[64];
  sprintf(text, "%ld %lx %5lu|%%ld %lld", minus, minus, 7UL, 1LL << 33);
  assert(std::string(text) == "-5 fffffffb     7|%ld 8589934592");
  assert(text_of("%li %" PRId64, minus, INT64_C(1) << 33) == "-5 8589934592");
  const char* const format = "%ld";
  assert(std::snprintf(text, sizeof text, format, minus) == 2 && sprintf_s(text, "%ld", minus) == 2);
  assert(sprintf(text, "%" "ld", minus) == 2 && std::to_string(minus) == "-5");

  long pair[2] = {0, 9};
  assert(sscanf("-1", "%ld", pair) == 1 && pair[0] == -1 && pair[1] == 9);
  assert(swscanf(L"-2", L"%ld", pair) == 1 && pair[0] == -2 && pair[1] == 9);
  record shared;
  assert(fill(&shared, "%ld %lu") == 2 && shared.first == -1 && shared.second == 2 && shared.third == 8);

  assert(strtoul("-1", nullptr, 10) == ULONG_MAX && std::stoul("-1") == ULONG_MAX);
  errno = 0;
  assert(std::strtol("3000000000", nullptr, 10) == LONG_MAX && errno == ERANGE);
  assert((std::max)(lround(2.5), 1L) == 3 && (std::min)(labs(minus), atol("7")) == 5);
  assert(largest() == INT64_MAX && long(number(3L)) == 3);
}

int main() {
  check_library();
  std::vector<unsigned long> states = {1, 0xdeadbeefUL};
  array_view<unsigned long> view(2, states);
  const array_view<int> halves = view.reinterpret_as<int>();
  const long shift = -5;
  parallel_for_each(view.extent, [=](index<1> i) restrict(amp) {
    view[i] = own::twice(view[i] * 1664525UL + 1013904223L) >> 16;
    if (i[0] == 0)
      direct3d_printf("kernel %ld\n", shift);
  });
  assert(halves.extent[0] == 2 && view[0] == 2 * (1664525U + 1013904223U) >> 16);
  assert(view[1] == 2 * (0xdeadbeefU * 1664525U + 1013904223U) >> 16);
}

//--- overloads.cpp
int kind(int) { return 1; }  // expected-note {{previous definition}}
int kind(long) { return 2; } // expected-error {{redefinition}} expected-note {{'long' is the same type as 'int'}}

template <class T> struct name;
template <> struct name<unsigned long> { char text[14]; }; // expected-note {{previous definition}} expected-note {{the same type}}
template <> struct name<unsigned> { char text[9]; };       // expected-error {{redefinition}}

//--- tests.cpp
#include <typeinfo>
#include <vector>
bool are_same = std::is_same<unsigned, unsigned long>::value; // expected-error {{tells 'long' from 'int'}} expected-note {{here}}

template <class T> int kind() {
  if (typeid(T) == typeid(int)) return 1;        // expected-note {{'int' is named here}}
  return typeid(T) == typeid(long) ? 2 : 0;      // expected-error {{tells 'long' from 'int'}}
}

template <class T> struct width { enum { value = 0 }; };
template <> struct width<long> { enum { value = 1 }; }; // expected-error {{tells 'long' from 'int'}}
int widths = width<long>::value + width<int>::value;    // expected-note {{here}}

template <class T> bool is_whole() { return std::is_same<T, int>::value || std::is_same<T, long>::value; }
std::vector<int> harmless;
std::vector<long> also_harmless;

//--- casts.cpp
#include <windows.h>
typedef long address;

float* aligned(float* start) {
  return (float*)(((unsigned long)start + 15) & ~15); // expected-error {{loses half of the address}}
}
void* rounded(void* start) {
  const DWORD kept = (DWORD)start; // expected-error {{use 'uintptr_t'}}
  return (void*)kept;
}
long stored(int* start) { return reinterpret_cast<address>(start); } // expected-error {{use 'intptr_t'}}

long harmless(char* first, char* last, void* number) {
  return (long)first % 16 + ((unsigned long)first & 63) + ((long)last - (long)first) + (long)number;
}
