/// \file
/// What coherence must achieve, one element at a time, and the least traffic that achieves it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

namespace coherence_model {

/// Bits, so that they can form a set.
enum memory : unsigned { host = 1, device_a = 2, device_b = 4 };

struct element {
  std::optional<unsigned> value; ///< None if it was discarded or never written.
  unsigned holders = 0;          ///< The memories in which it is up to date.
};

/// The elements of one view, in row-major order.
using elements = std::vector<element*>;

inline elements all_of(std::vector<element>& source) {
  elements all;
  all.reserve(source.size());
  for (element& next : source)
    all.push_back(&next);
  return all;
}

inline bool overlap(const elements& a, const elements& b) {
  return std::find_first_of(a.begin(), a.end(), b.begin(), b.end()) != a.end();
}

class traffic {
public:
  std::size_t bytes() const { return elements_moved_ * sizeof(unsigned); }

  /// Only stale elements travel. Between devices they pass through the host, and stay there too.
  void read(const elements& part, memory place) {
    for (element* next : part)
      for (const memory stop : {host, place})
        if (next->holders != 0 && (next->holders & (stop | place)) == 0) {
          next->holders |= stop;
          ++elements_moved_;
        }
  }

  /// A write may leave elements as they were, so it reads them first.
  void write(const elements& part, memory place) {
    read(part, place);
    overwrite(part, place);
  }

  static void overwrite(const elements& part, memory place) {
    for (element* next : part)
      next->holders = place;
  }

  /// The result goes to the target's home or, if it has none, stays where the source is read.
  void copy(const elements& from, const elements& to, std::optional<memory> home) {
    if (overlap(from, to)) {
      std::vector<element> temporary(from.size());
      copy(from, all_of(temporary), std::nullopt);
      return copy(all_of(temporary), to, home);
    }
    const memory origin = nearest(from, home.value_or(host));
    read(from, origin);
    if (origin != home.value_or(origin))
      elements_moved_ += from.size();
    overwrite(to, home.value_or(origin));
    for (std::size_t nth = 0; nth < from.size(); ++nth)
      to[nth]->value = from[nth]->value;
  }

private:
  static memory nearest(const elements& part, memory destination) {
    unsigned hold_some = 0;
    unsigned hold_all = host | device_a | device_b;
    for (const element* next : part) {
      hold_some |= next->holders;
      hold_all &= next->holders;
    }
    if ((hold_some & destination) != 0)
      return destination;
    return destination == host && hold_all != 0 ? static_cast<memory>(hold_all) : host;
  }

  std::size_t elements_moved_ = 0;
};

} // namespace coherence_model
