#include "random/harness/trial.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

namespace random_kernels {
namespace {

std::ostream& operator<<(std::ostream& out, const record& value) {
  return out << '{' << value.flag << ", " << value.half << ", " << value.word << ", " << value.real
             << '}';
}

/// The bounds of docs/math.md are at most 105 ULP for a float and 8 for a double, some of them in
/// ULP of 1.
template <class T> bool is_near(T actual, T expected) {
  if constexpr (std::is_floating_point_v<T>) {
    constexpr T tolerance = std::numeric_limits<T>::epsilon() * (sizeof(T) == 4 ? 106 : 9);
    return std::abs(actual - expected) <= tolerance * std::max<T>(1, std::abs(expected));
  }
  return actual == expected;
}

template <class T>
std::string difference(std::vector<T> actual, std::vector<T> expected, contents kind) {
  if (kind == contents::unordered) {
    std::sort(actual.begin(), actual.end());
    std::sort(expected.begin(), expected.end());
  }
  const auto [got, wanted] =
      std::mismatch(actual.begin(), actual.end(), expected.begin(),
                    [=](T a, T b) { return kind == contents::inexact ? is_near(a, b) : a == b; });
  if (got == actual.end())
    return "";
  using printed = std::conditional_t<sizeof(T) == 1, int, T>;
  std::ostringstream text;
  text.precision(std::numeric_limits<T>::max_digits10);
  text << "element " << got - actual.begin() << " is " << printed(*got) << ", not "
       << printed(*wanted);
  return text.str();
}

} // namespace

template <class T> T* trial::memory(int count, contents kind) {
  std::vector<T> elements(count);
  for (int place = 0; place < count; ++place) {
    T& element = elements[place];
    if (kind == contents::counting || kind == contents::shuffled)
      element = as<T>(place);
    if (kind == contents::shuffled)
      std::swap(element, elements[random_.below(place + 1)]);
    else if (kind == contents::runs && place > 0 && !random_.one_in(40))
      element = elements[place - 1];
    else if (kind == contents::small)
      element = as<T>(random_.below(4));
    // Small values make comparisons tie and divisors vanish.
    else if (kind == contents::any || kind == contents::runs)
      element = as<T>(random_.one_in(4) ? random_.bits() % 4 : random_.bits());
  }
  buffers_.push_back({kind, std::move(elements)});
  return std::get<std::vector<T>>(buffers_.back().elements).data();
}

template u8* trial::memory(int, contents);
template i16* trial::memory(int, contents);
template i32* trial::memory(int, contents);
template u32* trial::memory(int, contents);
template u64* trial::memory(int, contents);
template f32* trial::memory(int, contents);
template f64* trial::memory(int, contents);
template record* trial::memory(int, contents);

std::string trial::difference_from(const trial& expected) const {
  for (std::size_t number = 0; number < buffers_.size(); ++number) {
    const buffer& wanted = expected.buffers_.at(number);
    const std::string found = std::visit(
        [&]<class Elements>(const Elements& actual) {
          return difference(actual, std::get<Elements>(wanted.elements), wanted.kind);
        },
        buffers_[number].elements);
    if (!found.empty())
      return "in fresh view " + std::to_string(number) + ", " + found;
  }
  return "";
}

int opaque(int value) { return value; }

} // namespace random_kernels
