/// \file
/// Writes events in Chrome's trace-event format, as they come.
#pragma once

#include "trace/event.h"
#include "trace/output_file.h"

namespace hcamp::detail::trace {

/// The file is valid JSON after each batch of events, so a crash loses only the last few.
class chrome_file {
public:
  /// `origin` is the moment that the trace shows as 0.
  chrome_file(std::string path, std::uint64_t origin);

  void name(const track& named, std::string_view text);
  void add(const track& place, const event& finished);
  void finish();

private:
  void open_entry(const char* phase, const track& place, std::string_view name);
  void flush();

  output_file file_;
  const std::uint64_t origin_;
  const std::string process_;
  std::string batch_;
  std::uint64_t flushed_at_ = 0;
};

} // namespace hcamp::detail::trace
