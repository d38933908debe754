#include "regions/byte_map.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace hcamp::detail {
namespace {

constexpr std::size_t word_bits = 64;
constexpr std::uint64_t all_bits = ~std::uint64_t{0};
/// A run in the list takes as much memory as the bits of this many bytes.
constexpr std::size_t bytes_per_listed_run = 512;
constexpr std::size_t runs_always_listed = 64;

} // namespace

std::size_t byte_map::find(byte_range range, bool is_member) const {
  const std::size_t end = range.upper();
  if (range.lower() >= end)
    return end;
  if (!has_bits()) {
    const auto run = runs_.lower_bound(range);
    if (is_member)
      return run == runs_.end() ? end : std::clamp(run->lower(), range.lower(), end);
    return run == runs_.end() || run->lower() > range.lower() ? range.lower()
                                                              : std::min(run->upper(), end);
  }
  for (std::size_t at = range.lower(); at < end; at += word_bits - at % word_bits) {
    const std::uint64_t word = at < size_ ? bits_[at / word_bits] : 0;
    if (const std::uint64_t hits = (is_member ? word : ~word) >> at % word_bits; hits != 0)
      return std::min(at + std::countr_zero(hits), end);
  }
  return end;
}

bool byte_map::all_are(const region& part, bool is_member) const {
  const auto is_uniform = [&](byte_range range) {
    return find(range, !is_member) == range.upper();
  };
  if (!has_bits() && is_uniform(part.hull()))
    return true;
  for (std::size_t number = 0; number < part.run_count(); ++number)
    if (!is_uniform(part.run(number)))
      return false;
  return true;
}

bool byte_map::contains(const region& part) const { return all_are(part, true); }

bool byte_map::touches(const region& part) const { return !all_are(part, false); }

byte_set byte_map::select(const byte_set& bytes, bool is_member) const {
  byte_set chosen;
  auto last = chosen.end();
  for (const byte_range run : bytes)
    for (std::size_t at = find(run, is_member); at < run.upper();) {
      const std::size_t end = find({at, run.upper()}, !is_member);
      last = chosen.add(last, {at, end});
      at = find({end, run.upper()}, is_member);
    }
  return chosen;
}

byte_set byte_map::inside(const byte_set& bytes) const { return select(bytes, true); }

byte_set byte_map::outside(const byte_set& bytes) const { return select(bytes, false); }

void byte_map::add(const region& part) {
  if (!contains(part))
    for (std::size_t number = 0; number < part.run_count(); ++number)
      assign(part.run(number), true);
}

void byte_map::add(const byte_set& bytes) {
  for (const byte_range run : bytes)
    assign(run, true);
}

void byte_map::remove(const region& part) {
  if (touches(part))
    for (std::size_t number = 0; number < part.run_count(); ++number)
      assign(part.run(number), false);
}

void byte_map::assign(byte_range range, bool is_member) {
  if (has_bits()) {
    assign_bits(range, is_member);
    if (bits_set_ != 0 && bits_set_ != size_)
      return;
    runs_.add({0, std::exchange(bits_set_, 0)});
    bits_ = std::vector<std::uint64_t>();
    return;
  }
  is_member ? runs_.add(range) : runs_.subtract(range);
  if (runs_.iterative_size() <= runs_always_listed + size_ / bytes_per_listed_run)
    return;
  bits_.resize((size_ + word_bits - 1) / word_bits);
  for (const byte_range run : runs_)
    assign_bits(run, true);
  runs_.clear();
}

void byte_map::assign_bits(byte_range range, bool is_member) {
  const std::size_t end = std::min(range.upper(), size_);
  for (std::size_t at = range.lower(); at < end;) {
    const std::size_t count = std::min(word_bits - at % word_bits, end - at);
    const std::uint64_t mask = all_bits >> (word_bits - count) << at % word_bits;
    std::uint64_t& word = bits_[at / word_bits];
    bits_set_ += (is_member ? count : 0) - std::popcount(word & mask);
    word = is_member ? word | mask : word & ~mask;
    at += count;
  }
}

} // namespace hcamp::detail
