// Host code in a file with kernels means what it means to plain Clang.
// RUN: $hcc -std=c++20 -Wall -Wextra -Werror -cpu "$source" -o program
// RUN: ./program
// RUN: llvm-objdump --syms program | FileCheck "$source"
#include <hc.hpp>
#include <amp_math.h>
#include <complex>
#include <cstdarg>
#include <functional>
#include <immintrin.h>
#include <map>
#include <regex>
#include <thread>
#include <variant>
#include "expect.h"

#if defined(__CUDA__) || defined(__HIP__) || defined(__CUDA_ARCH__) || defined(__HIPSTDPAR__)
#error "libraries would take their paths for other compilers"
#endif

// CHECK: .placed {{.*}} placed
#pragma clang section data = ".placed"
int placed = 1;
#pragma clang section data = ""
#pragma pack(push, 1)
struct packed { char first; int second; };
#pragma pack(pop)
static_assert(sizeof(packed) == 5);

template <class T> struct stream;
template <class T> int operator<<(stream<T>, int);
template <class T> struct stream { friend int operator<<<T>(stream<T>, int); };
template <class T> int operator<<(stream<T>, int x) { return x; }
std::vector<std::vector<std::vector<int>>> nested;

int host_function() { return 1; }
auto at_namespace_scope = [] { return host_function(); };
const int initialised = [] { static std::string text = "ab"; return int(text.size()); }();
constexpr int checked(int x) { return x > 0 ? x : throw std::range_error("negative"); }
constexpr int sometimes_host(int x) { return x > 0 ? x : host_function(); }
int (*const to_pointer)() = [] { return 3; };
thread_local std::string per_thread = "abc";
const std::map<int, std::string> names = {{1, "one"}};
int sum(int count, ...) {
  va_list values;
  va_start(values, count);
  const int result = [&] { return va_arg(values, int); }();
  va_end(values);
  return result + count;
}
struct base { virtual ~base() = default; virtual int get() const { return 1; } };
struct derived : base { std::string text; constexpr int get() const override { return 2; } };
struct overloaded {
  constexpr int operator()(int) const { return 1; }
  int operator()(long) const { return 2; }
};
constexpr int best(long) { return 1; }
int best(int) { return 2; }
constexpr int declared_constexpr();
constexpr int declared_constexpr() { return 1; }
template <class T> constexpr int specialised(T) { return 1; }
template <> int specialised(int) { return 2; }
template <class T> int made_constexpr(T) { return 1; }
template <> constexpr int made_constexpr(int) { return 2; }
struct befriends { friend constexpr int declared_constexpr(); };
struct defaulted { defaulted(); ~defaulted(); std::string text; };
defaulted::defaulted() = default;
defaulted::~defaulted() = default;
struct inherits : std::runtime_error { using runtime_error::runtime_error; };
__attribute__((__noinline__)) double product_sum(double x, double y, double z) { return x * y + z; }
__attribute__((target("avx2"))) int wide() { return _mm256_extract_epi32(_mm256_set1_epi32(1), 0); }
extern "C" int aliased() { return 1; }
extern "C" int alias() __attribute__((alias("aliased")));
struct alignas(64) aligned { int value = 1; };

int main() {
  hc::array_view<int> out(1);
  hc::parallel_for_each(out.get_extent(), [=](hc::index<1> i) [[hc]] { out[i] = 1; });
  EXPECT(out[0], 1);
  EXPECT(stream<int>() << 1, 1);
  EXPECT(at_namespace_scope() + initialised + checked(1) + sometimes_host(0) + to_pointer(), 8);
  EXPECT(sum(1, 2) + derived().get() + declared_constexpr() + alias(), 7);
  EXPECT([] { return overloaded()(1L) + best(1) + specialised(1) + made_constexpr(1); }(), 8);
  EXPECT(defaulted().text.size() + names.at(1).size() + std::make_unique<aligned>()->value, 4);
  EXPECT(std::abs(std::complex<long double>(3, 4)), 5);
  EXPECT(std::regex_match("aab", std::regex("a+b")), true);
  EXPECT(std::visit([](const auto& x) { return sizeof x; }, std::variant<char, int>(1)), 4);
  std::function<void()> work = [] {
    thread_local int calls = 0;
    int length = int(per_thread.size());
    asm("" : "+a"(length));
    try {
      throw inherits("thrown");
    } catch (const std::exception&) {
      placed += length + ++calls;
    }
  };
  std::thread(work).join();
  EXPECT(placed, 5);
  return failures;
}
