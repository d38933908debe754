// A kernel that reaches host-only code gets one error at the user's line, and notes up the chain.
// RUN: $hcc $verify hc.cpp
// RUN: $hcc $verify -std=c++amp amp.cpp
// RUN: $hcc $verify host.cpp

//--- hc.cpp
#include <hc.hpp>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

int cpu_only() [[cpu]] { return 1; } // expected-note 2 {{mark it [[hc]] too}}
int undefined(); // expected-note {{define it in this file}}
extern hc::array_view<int> global_view; // expected-note {{declared here}}
thread_local int per_thread; // expected-note {{declared here}}
extern int unsized[]; // expected-note {{declared here}}
int inner() { return cpu_only(); } // expected-error {{calls 'cpu_only', which runs only on the host}}
int outer() { return inner(); } // expected-note {{'inner' is called here}}
int factorial(int n) [[hc]] { return n ? n * factorial(n - 1) : 1; } // expected-error {{calls 'factorial' recursively}}
struct shape { virtual int sides() const { return 0; } };
void fail() { throw std::runtime_error("no"); } // expected-error {{throws an exception}}
int next() {
  static int last = std::rand(); // expected-error {{has a static variable that is initialised at run time}}
  return last;
}

#define KERNEL hc::parallel_for_each(out.get_extent(), [=](hc::index<1> i) [[hc]]
void launch(hc::array_view<int> out, shape* figure) {
  // expected-note@+1 + {{in the kernel defined here}}
  KERNEL {
    out[i] = cpu_only(); // expected-error {{calls 'cpu_only', which runs only on the host}}
    out[i] = outer(); // expected-note {{'outer' is called here}}
    out[i] = undefined(); // expected-error {{calls 'undefined', which is not defined in this file}}
    out[i] = factorial(i[0]); // expected-note {{'factorial' is called here}}
    out[i] = next(); // expected-note {{'next' is called here}}
    ++global_view[i]; // expected-error {{uses 'global_view', a static variable with an array or array_view}}
    ++per_thread; // expected-error {{uses 'per_thread', a variable of which each host thread has its own}}
    out[i] = unsized[0]; // expected-error {{uses 'unsized', whose size is not known here}}
    std::printf("%d", i[0]); // expected-error {{calls 'printf', which runs only on the host}} expected-note {{print them after the launch}}
    out[i] = *new int(1); // expected-error {{calls 'operator new'}} expected-note {{cannot allocate}}
    out[i] = figure->sides(); // expected-error {{makes a virtual call}}
    out[i] = std::vector<int>(i[0]).size(); // expected-error {{calls 'std::vector<int>::vector', which}} expected-note {{cannot allocate}}
    out.synchronize(); // expected-error {{runs only on the host}} expected-note {{call it on the host}}
    fail(); // expected-note {{'fail' is called here}}
  });
  KERNEL { // expected-note {{in the kernel defined here}}
    std::vector<int> local(i[0]); // expected-error {{calls 'std::vector<int>::vector', which}} expected-note {{cannot allocate}}
  });
  // expected-error@+1 {{a kernel must be marked [[hc]] or not at all}}
  hc::parallel_for_each(out.get_extent(), [=](hc::index<1> i) [[cpu]] { out[i] = 1; });
}

//--- amp.cpp
#include <amp.h>
using namespace concurrency;

int odd(int n) restrict(amp);
int even(int n) restrict(amp) { return n == 0 || odd(n - 1); } // expected-note {{'odd' is called here}}
int odd(int n) restrict(amp) { return n != 0 && even(n - 1); } // expected-error {{calls 'even' recursively}}

void launch(array_view<int> out) {
  parallel_for_each(out.extent, [=](index<1> i) restrict(amp) { // expected-note {{in the kernel defined here}}
    out[i] = even(i[0]); // expected-note {{'even' is called here}}
  });
}

//--- host.cpp
int amp_only() restrict(amp) { return 1; } // expected-note {{call to restrict(amp) function from restrict(cpu) function}} expected-note {{declared here}}
int from_host() restrict(cpu) { return amp_only(); } // expected-error {{no matching function}}
int from_both() restrict(cpu, amp) { return amp_only(); } // expected-error {{restrict(amp) function 'amp_only' in restrict(cpu, amp) function}}
void throws() restrict(amp) { throw 1; } // expected-error {{cannot use 'throw' in restrict(amp) function}}
int unknown() restrict(gpu); // expected-error {{expected the restriction 'amp' or 'cpu'}}
int empty() restrict(); // expected-error {{expected the restriction 'amp' or 'cpu'}}
int clash() restrict(cpu, amp); // expected-note {{previous declaration}}
int clash() restrict(amp); // expected-error {{restrict(amp) function 'clash' cannot overload restrict(cpu, amp) function}}
