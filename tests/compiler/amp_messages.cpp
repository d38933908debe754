// A refusal leads back to the kernel and offers its edit, and -fpermissive lets portable code run.
// RUN: $hcc $verify -std=c++amp notes.cpp
// RUN: not $hcc -fsyntax-only -Xclang -fixit -std=c++amp fixable.cpp 2>/dev/null
// RUN: FileCheck $source --check-prefix=FIXED < fixable.cpp
// RUN: not $hcc -fsyntax-only -fdiagnostics-parseable-fixits -std=c++amp offers.cpp 2>&1 |
// RUN:   FileCheck $source --check-prefix=OFFER
// RUN: $hcc -Xclang -verify -Xclang -verify-ignore-unexpected=note -std=c++amp -fpermissive -cpu \
// RUN:   -march=x86-64 permissive.cpp -o program
// RUN: on_each_accelerator ./program

//--- notes.cpp
#include <amp.h>
using namespace concurrency;

int host(); // expected-note 2 {{mark it restrict(amp)}}
struct inner { short value; }; // expected-note {{through the member 'inner::value'}} expected-note {{use bool, int}}
struct outer : inner {}; // expected-note {{through the base 'inner'}}

int deepest() restrict(amp) { outer object{}; return 0; } // expected-error {{'object' involves 'short'}}
int middle() restrict(amp) { return deepest(); } // expected-note {{'deepest' is called here}}
inline int both() restrict(cpu, amp) { return host(); } // expected-error {{calls 'host'}}
template <class T> T generic() restrict(amp) { return host(); } // expected-error {{calls 'host'}}

template <class T> void launch(array_view<T> out) {
  parallel_for_each(out.extent, [=](index<1> i) restrict(amp) { // expected-note 3 {{in the kernel defined here}}
    out[i] = middle(); // expected-note {{'middle' is called here}}
    out[i] = both(); // expected-note {{'both' is called here}}
    out[i] = generic<int>(); // expected-note {{in 'generic<int>', first used here}} expected-note {{'generic<int>' is called here}}
  });
}
template void launch(array_view<int>);
template void launch(array_view<float>);

//--- fixable.cpp
#define BOTH restrict(cpu, amp)
struct number {
  // FIXED: {{^ *}}int get() const restrict(amp);
  int get() restrict(amp) const;
  // FIXED: {{^ *}}int twice() const BOTH noexcept ;
  int twice() const noexcept BOTH;
};

//--- offers.cpp
// OFFER-DAG: fix-it:{{.*}}{[[@LINE+1]]:35-[[@LINE+1]]:35}:" restrict(cpu, amp)"
struct number { int get(int) const noexcept; };
// OFFER-DAG: fix-it:{{.*}}{[[@LINE+1]]:12-[[@LINE+1]]:25}:"unsigned"
void takes(unsigned char, number n) restrict(amp) { n.get(1); }
// OFFER-DAG: fix-it:{{.*}}{[[@LINE+1]]:28-[[@LINE+1]]:35}:""
void quiet() restrict(amp) throw();

//--- permissive.cpp
#include <amp.h>
#include "expect.h"
using namespace concurrency;

const int squares[] = {0, 1, 4};

int main() {
  array_view<short> out(3); // expected-warning {{[amp-fundamental-type]}}
  parallel_for_each(out.extent, [=](index<1> i) restrict(amp) {
    int total = squares[i[0]]; // expected-warning {{[amp-constant-address]}}
    [&] { total += 10; }(); // expected-warning {{[amp-reference-capture]}}
    if (i[0] == 1)
      goto done; // expected-warning {{[amp-goto-statement]}}
    total += 100;
  done:
    out[i] = total;
  });
  EXPECT(out[0], 110);
  EXPECT(out[1], 11);
  EXPECT(out[2], 114);
  return failures;
}
