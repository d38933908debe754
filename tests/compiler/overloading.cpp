// Functions overload on their restriction, and each side calls its own.
// RUN: $hcc -Wall -Wextra -Werror -cpu "$source" -o program
// RUN: on_each_accelerator ./program
#include <hc.hpp>
#include "expect.h"

enum { host = 1, kernel = 2 };

int marked() [[cpu]] { return host; }
int marked() [[hc]] { return kernel; }
int unmarked() { return host; }
int unmarked() [[hc]] { return kernel; }
static int kernel_first() restrict(amp) { return kernel; }
static int kernel_first() { return host; }
inline int inlined() restrict(amp) { return kernel; }
inline int inlined() restrict(cpu) { return host; }
template <class T> T generic(T) restrict(amp) { return kernel; }
template <class T> T generic(T) restrict(cpu) { return host; }
int kernel_only() restrict(amp) { return kernel; }
int calls_kernel_only() restrict(amp) { return kernel_only(); }

struct members {
  int made;
  members() restrict(amp) : made(kernel) {}
  members() restrict(cpu) : made(host) {}
  int get() const restrict(amp);
  int get() const restrict(cpu);
  int operator+(int) const restrict(amp) { return kernel; }
  int operator+(int) const { return host; }
  operator int() const restrict(amp) { return kernel; }
  operator int() const restrict(cpu) { return host; }
};
int members::get() const restrict(amp) { return kernel; }
int members::get() const restrict(cpu) { return host; }
struct holder { members inner; };

template <class T> struct box {
  static T get() restrict(amp) { return kernel; }
  static T get() restrict(cpu) { return host; }
};

#define ALL_CALLS                                                                                  \
  (marked() | unmarked() | kernel_first() | inlined() | generic(0) | members().made |              \
   members().get() | (members() + 0) | int(members()) | holder().inner.made | box<int>::get())

int from_both() restrict(cpu, amp) { return ALL_CALLS; }
int from_unannotated() { return ALL_CALLS; }
template <class T> T from_template() { return ALL_CALLS; }

// The host's overload is the only one that is named, but a kernel reaches it.
int named_once() { return host; }
int named_once() [[hc]] { return kernel; }
template <class T> T generic_named_once(T) [[cpu]] { return host; }
template <class T> T generic_named_once(T) [[hc]] { return kernel; }
template <class T> struct box_named_once {
  T get() const [[cpu]] { return host; }
  T get() const [[hc]] { return kernel; }
};
int through_unannotated() { return named_once() | generic_named_once(0) | box_named_once<int>().get(); }

int main() {
  hc::array_view<int> out(7);
  hc::parallel_for_each(hc::extent<1>(1), [=](hc::index<1>) [[hc]] {
    out[0] = ALL_CALLS;
    out[1] = from_both();
    out[2] = from_unannotated();
    out[3] = from_template<int>();
    out[4] = [] { return ALL_CALLS; }();
    out[5] = through_unannotated();
    out[6] = calls_kernel_only();
  });
  for (int caller = 0; caller < 7; ++caller)
    EXPECT(10 * caller + out[caller], 10 * caller + kernel);
  EXPECT(ALL_CALLS, host);
  EXPECT(from_both(), host);
  EXPECT(from_unannotated(), host);
  EXPECT(from_template<int>(), host);
  EXPECT([] { return ALL_CALLS; }(), host);
  EXPECT(through_unannotated(), host);
  return failures;
}
