// Each rule of C++ AMP refuses its kind of fault at the right line, kernel or no kernel.
// RUN: for part in syntax calls types declarators bodies barriers launches; do
// RUN:   $hcc $verify -Xclang -verify-ignore-unexpected=note,warning -std=c++amp $part.cpp
// RUN: done
//
// Every rule in the table has a case here and a row in the manual.
// RUN: root=$(dirname "$(realpath $source)")/../..
// RUN: rules=$(sed -n 's/^RULE(\([a-z_]*\),.*/amp-\1/p' "$root/clang-plugin/frontend/rules/amp/rules.def")
// RUN: test "$(wc -w <<<"$rules")" -gt 30
// RUN: for rule in ${rules//_/-}; do
// RUN:   grep -q "expected-error.*\[$rule\]" $source
// RUN:   grep -q "\`$rule\`" "$root/docs/diagnostics.md"
// RUN: done

//--- syntax.cpp
struct number {
  number(int);
  int before_const() restrict(amp) const; // expected-error {{out of place [amp-restriction-order]}}
  int after_noexcept() noexcept restrict(amp); // expected-error {{[amp-restriction-order]}}
  auto after_result() -> int restrict(amp); // expected-error {{[amp-restriction-order]}}
};
restrict(amp) int in_front(); // expected-error {{[amp-restriction-order]}}
auto lambda = []() restrict(amp) mutable {}; // expected-error {{[amp-restriction-order]}}
class on_class restrict(cpu) {}; // expected-error {{[amp-restriction-target]}}
int on_variable restrict(amp); // expected-error {{[amp-restriction-target]}}
number on_object(1) restrict(cpu); // expected-error {{[amp-restriction-target]}}
int (*pointer)() restrict(amp); // expected-error {{[amp-pointer-to-amp-function]}}
void takes(int (&reference)() restrict(cpu, amp)); // expected-error {{[amp-pointer-to-amp-function]}}

struct half_destroyed {
  half_destroyed() restrict(amp);
  ~half_destroyed(); // expected-error {{destructor of 'half_destroyed' lacks restrict(amp), which a constructor has [amp-destructor-restriction]}}
};

//--- calls.cpp
int host();
int amp() restrict(amp);
int pair() restrict(cpu);
int pair() restrict(amp);
int differs() restrict(cpu);
float differs() restrict(amp);
struct host_made { host_made(); int value; };
struct host_destroyed { ~host_destroyed(); };
struct amp_made { amp_made() restrict(amp); };
struct holder { host_made inner; };
struct number {};
int operator+(number, number);
auto host_lambda = [] { return 1; };
void defaulted(int = pair()) restrict(amp);

void from_amp() restrict(amp) {
  host(); // expected-error {{restrict(amp) code calls 'host', which runs only on the host [amp-host-call]}}
  host_made made; // expected-error {{calls 'host_made::host_made'}}
  host_destroyed destroyed; // expected-error {{calls 'host_destroyed::~host_destroyed'}}
  holder held; // expected-error {{calls an implicit member of 'holder'}}
  number() + number(); // expected-error {{calls 'operator+'}}
  [] { host(); }; // expected-error {{calls 'host'}}
  struct local { int member() { return host(); } }; // expected-error {{calls 'host'}}
  defaulted(); // expected-error {{uses one that calls 'pair' [amp-default-argument]}}
}
void calls_lambda(decltype(host_lambda) callee) restrict(amp) {
  callee(); // expected-error {{calls a lambda}}
}
void from_host() {
  amp(); // expected-error {{host code calls 'amp', which is only restrict(amp) [amp-amp-call]}}
  amp_made made; // expected-error {{calls 'amp_made::amp_made'}}
  [] { amp(); }; // expected-error {{[amp-amp-call]}}
  []() restrict(amp) {}(); // expected-error {{host code calls a lambda}}
}
inline void from_both() restrict(cpu, amp) {
  host(); // expected-error {{[amp-host-call]}}
  amp(); // expected-error {{[amp-amp-call]}}
  host_made many[2]; // expected-error {{[amp-host-call]}}
  differs(); // expected-error {{overloads of 'differs' return different types [amp-result-type]}}
}
struct amp_destroyed { ~amp_destroyed() restrict(amp); };
struct never_destroyed : amp_destroyed, host_destroyed {}; // expected-error {{calls 'amp_destroyed::~amp_destroyed'}}
void has_no_destructor() {
  never_destroyed object; // expected-error {{deleted function}}
}
void emitted() restrict(cpu, amp) {
  host(); // expected-error {{[amp-host-call]}}
  amp(); // expected-error {{[amp-amp-call]}}
}

//--- types.cpp
#include <amp.h>
using namespace concurrency;

enum small : char { one };
struct bits { unsigned low : 3; };
struct flags { bool first, second; };
#pragma pack(push, 2)
struct packed { bool flag; int value; };
#pragma pack(pop)
struct linked { int* next; };
struct narrow { short value; };
struct derived : narrow {};
template <class T> struct wrapped { T values[2]; };
struct polymorphic { virtual void run(); };
struct shares_base : virtual narrow {};
struct empty {};
struct viewer { array_view<int> view; };

template <class T> void generic() restrict(amp) {
  T value; // expected-error {{the variable 'value' involves 'long long'}}
}

void variables(int count) restrict(amp) {
  char letter; // expected-error {{the variable 'letter' involves 'char', a type that restrict(amp) code cannot use [amp-fundamental-type]}}
  long double precise; // expected-error {{involves 'long double'}}
  const wchar_t* text; // expected-error {{involves 'const wchar_t'}}
  wrapped<derived> deep; // expected-error {{'deep' involves 'short'}}
  count = (unsigned char)count; // expected-error {{the cast involves 'unsigned char'}}
  narrow(); // expected-error {{the temporary involves 'short'}}
  volatile int polled; // expected-error {{[amp-volatile-type]}}
  int* volatile pointer; // expected-error {{[amp-volatile-type]}}
  small choice; // expected-error {{involves 'small', whose underlying type restrict(amp) code cannot use [amp-enumeration-type]}}
  int** twice; // expected-error {{[amp-pointer-to-pointer]}}
  const std::nullptr_t& null = nullptr; // expected-error {{[amp-pointer-to-pointer]}}
  linked node; // expected-error {{involves 'int *' as a member or an element [amp-stored-pointer]}}
  std::pair<int*, int> span; // expected-error {{involves 'std::pair<int *, int>', which holds pointers to its data [amp-library-container]}}
  int* pointers[2]; // expected-error {{[amp-stored-pointer]}}
  tile_static int* shared_pointer; // expected-error {{[amp-stored-pointer]}}
  int (*function)(); // expected-error {{[amp-function-pointer]}}
  void (polymorphic::*method)(); // expected-error {{[amp-function-pointer]}}
  bits field; // expected-error {{the bit-field 'bits::low', which restrict(amp) code cannot use [amp-bit-field]}}
  flags two; // expected-error {{'flags::second', whose offset is no multiple of 4 bytes [amp-member-alignment]}}
  packed tight; // expected-error {{[amp-member-alignment]}}
  bool truths[4]; // expected-error {{elements of type 'bool', whose size is no multiple of 4 bytes [amp-element-alignment]}}
  empty nothings[4]; // expected-error {{[amp-element-alignment]}}
  polymorphic* object; // expected-error {{[amp-virtual-class]}}
  shares_base* sharer; // expected-error {{[amp-virtual-class]}}
  int sized[count]; // expected-error {{[amp-variable-length-array]}}
  generic<int>();
  generic<long long>();
}
void by_value(array<int> copy) restrict(amp); // expected-error {{by value [amp-array-value]}}

union hides_view { int plain; viewer inner; hides_view() restrict(amp); ~hides_view() restrict(amp); };
void shares_view() restrict(amp) {
  tile_static hides_view shared; // expected-error {{[amp-nested-container]}}
}

void containers(array<int>& numbers) {
  array<char> letters(4); // expected-error {{'Concurrency::array<char>' involves 'char'}}
  array_view<bool> truths(4); // expected-error {{[amp-element-alignment]}}
  array<linked> nodes(4); // expected-error {{[amp-stored-pointer]}}
  array<viewer> views(4); // expected-error {{[amp-nested-container]}}
  numbers.reinterpret_as<short>(); // expected-error {{[amp-fundamental-type]}}
}

//--- declarators.cpp
char result() restrict(amp); // expected-error {{the result of 'result' involves 'char'}}
void parameter(short value) restrict(cpu, amp) {} // expected-error {{the parameter 'value' involves 'short'}}
void variadic(int, ...) restrict(amp) {} // expected-error {{'variadic' is restrict(amp), but takes '...' [amp-ellipsis]}}
void throws_nothing() restrict(amp) throw() {} // expected-error {{[amp-exception-specification]}}
extern "C" void both() restrict(cpu, amp); // expected-error {{[amp-c-linkage]}}
struct base {
  virtual void run() restrict(amp); // expected-error {{'base::run' is virtual [amp-virtual-function]}}
};
struct polled {
  int get() volatile restrict(amp); // expected-error {{[amp-volatile-type]}}
};
struct owner {
  int* data;
  int get() const restrict(amp); // expected-error {{the object of 'owner::get' involves 'int *'}}
};
struct counter {
  int count;
  void add(int step, int* total, char) { // Host code may have any type.
    [&step]() restrict(amp) {}; // expected-error {{captures 'step' by reference [amp-reference-capture]}}
    [total]() restrict(amp) {}; // expected-error {{captures the pointer 'total' [amp-pointer-capture]}}
    [this]() restrict(amp) {}; // expected-error {{captures the pointer 'this'}}
    char letter = 'a';
    [letter]() restrict(amp) {}; // expected-error {{the capture 'letter' involves 'char'}}
  }
};
void nested(int value) restrict(amp) {
  [&] { return value; }; // expected-error {{[amp-reference-capture]}}
}

//--- bodies.cpp
#include <typeinfo>
int global;
const int constant = 1;
const int table[] = {1, 2};
struct shape { static int count; int sides; };
struct square : shape {};
void defaulted(int = global) restrict(amp);

void body(int value, int* pointer, bool* truth, shape object) restrict(amp) {
  value = "text"[0]; // expected-error {{[amp-string-literal]}}
  value = 0x2ffffffff; // expected-error {{out of the range of 'int' [amp-literal-range]}}
  value = 1e39f > 0; // expected-error {{out of the range of 'float'}}
  value = global; // expected-error {{uses 'global', a variable that lives on the host [amp-global-variable]}}
  value = object.count; // expected-error {{uses 'shape::count'}}
  defaulted(); // expected-error {{uses 'global'}}
  value = *&constant; // expected-error {{the constant 'constant' [amp-constant-address]}}
  value = table[value]; // expected-error {{the constant 'table'}}
  static int calls; // expected-error {{the static variable 'calls' [amp-static-variable]}}
  ++calls;
  pointer = (int*)value; // expected-error {{[amp-pointer-cast]}}
  value = reinterpret_cast<long>(pointer); // expected-error {{[amp-pointer-cast]}}
  pointer = (int*&)value; // expected-error {{[amp-pointer-cast]}}
  truth = truth + 1; // expected-error {{[amp-bool-pointer-arithmetic]}}
  --truth; // expected-error {{[amp-bool-pointer-arithmetic]}}
  truth[value] = true; // expected-error {{[amp-bool-pointer-arithmetic]}}
  pointer = new int; // expected-error {{cannot use 'new' [amp-allocation]}}
  delete pointer; // expected-error {{cannot use 'delete' [amp-allocation]}}
  dynamic_cast<shape*>((square*)nullptr); // expected-error {{'dynamic_cast' [amp-run-time-type]}}
  typeid(value); // expected-error {{'typeid' [amp-run-time-type]}}
  asm(""); // expected-error {{[amp-assembly]}}
  try { // expected-error {{cannot use 'try' [amp-exception]}}
    throw 1; // expected-error {{cannot use 'throw' [amp-exception]}}
  } catch (...) {
  }
  goto end; // expected-error {{[amp-goto-statement]}}
end:
unused:; // expected-error {{[amp-goto-statement]}}
}

void sides_differ() restrict(cpu, amp) {
  // expected-error@+2 {{[amp-fundamental-type]}}
#if __HCC_ACCELERATOR__
  char letter;
#else
  char letter;
#endif
}

//--- barriers.cpp
#include <amp.h>
using namespace concurrency;

void waits(tiled_index<4, 8> t, int rows) restrict(amp) {
  if (t.local[1] % 2 == 0)
    t.barrier.wait(); // expected-error {{only some threads of a tile reach this barrier [amp-divergent-barrier]}}
  int flat = t.global[0] * 64 + t.global[1];
  if (!(flat & 1))
    flat + 1;
  else
    t.barrier.wait_with_global_memory_fence(); // expected-error {{[amp-divergent-barrier]}}

  // Alike throughout a tile, or not known to differ.
  if (t.tile[0] % 2 == 0 || t.local[0] < 4) t.barrier.wait();
  if (t.global[0] / 4 == 1) t.barrier.wait();
  if (t.local[0] < 4) t.barrier.wait();
  if (t.global[0] < 3) t.barrier.wait();
  if (t.global[0] < rows) t.barrier.wait();
  int changed = t.local[0];
  changed = 0;
  if (changed == 0) t.barrier.wait();
}

//--- launches.cpp
#include <amp.h>
using namespace concurrency;

struct unmarked { void operator()(index<1>) const {} }; // expected-error {{a kernel must be marked restrict(amp) [amp-kernel-restriction]}}
struct narrow { short value; };

void launch(extent<1> line, narrow small) {
  parallel_for_each(line, unmarked());
  parallel_for_each(line, [](index<1>) {}); // expected-error {{[amp-kernel-restriction]}}
  parallel_for_each(line, [](index<2>) restrict(amp) {}); // expected-error {{needs a public operator() that takes the launch's index}}
  parallel_for_each(line, []() restrict(amp) {}); // expected-error {{takes the launch's index}}
  parallel_for_each(line, [small](index<1>) restrict(amp) {}); // expected-error {{the capture 'small' involves 'short'}}
  line.tile<2, 2>(); // expected-error {{one positive size for each dimension}}
  parallel_for_each(line.tile<1025>(), [](tiled_index<1025>) restrict(amp) {}); // expected-error {{at most 1024 threads}}
}
