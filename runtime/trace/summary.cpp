#include "trace/summary.h"

#include "support/error.h"

#include <algorithm>
#include <iomanip>

namespace hcamp::detail::trace {
namespace {

std::string in_milliseconds(std::uint64_t nanoseconds) {
  return concat(std::fixed, std::setprecision(3), static_cast<double>(nanoseconds) / 1e6);
}

template <typename Count, typename Detail>
std::string table_row(const std::string& time, const Count& count, const Detail& detail,
                      const std::string& accelerator, const std::string& description) {
  return concat(std::setw(12), time, std::setw(10), count, std::setw(14), detail, "  ", std::left,
                std::setw(8), accelerator, " ", description, "\n");
}

} // namespace

void summary::add(const event& finished) {
  const std::string description = finished.what == event::kind::kernel ? finished.name
                                  : finished.what == event::kind::copy
                                      ? finished.name + ": " + finished.reason
                                      : finished.reason;
  total& sum = totals_[{finished.what, finished.accelerator, description}];
  ++sum.count;
  sum.nanoseconds += finished.time.end - finished.time.begin;
  sum.bytes += finished.bytes;
}

std::string summary::table(event::kind what) const {
  std::multimap<std::uint64_t, std::string, std::greater<>> rows;
  for (const auto& [key, sum] : totals_)
    if (const auto& [kind, accelerator, description] = key; kind == what)
      rows.emplace(sum.nanoseconds, table_row(in_milliseconds(sum.nanoseconds), sum.count,
                                              what == event::kind::copy
                                                  ? std::to_string(sum.bytes)
                                                  : in_milliseconds(sum.nanoseconds / sum.count),
                                              accelerator, description));
  if (rows.empty())
    return what == event::kind::copy ? "\nNo bytes were copied.\n" : "";
  std::string text =
      what == event::kind::kernel ? table_row("total ms", "launches", "mean ms", "on", "kernel")
      : what == event::kind::copy ? table_row("total ms", "copies", "bytes", "on", "copy")
                                  : table_row("total ms", "waits", "mean ms", "for", "reason");
  for (const auto& [time, row] : rows)
    text += row;
  return "\n" + text;
}

std::string summary::text(std::uint64_t run_nanoseconds) const {
  const bool ran_on_simd = std::ranges::any_of(totals_, [](const auto& entry) {
    return std::get<0>(entry.first) == event::kind::kernel && std::get<1>(entry.first) == "simd";
  });
  return concat("hcamp: summary of ", in_milliseconds(run_nanoseconds), " ms\n",
                table(event::kind::kernel), table(event::kind::copy), table(event::kind::wait),
                ran_on_simd ? "\n\"simd\" works in host memory. To see the copies that a GPU would "
                              "make, set CPPAMP_DEFAULT_ACCELERATOR=ref.\n"
                            : "");
}

} // namespace hcamp::detail::trace
