/// \file
/// A file that a trace goes to. If it cannot be written, the program is told once and goes on.
#pragma once

#include <string>
#include <string_view>

namespace hcamp::detail::trace {

/// Has no buffer, which the child of a fork would write a second time.
class output_file {
public:
  explicit output_file(std::string path);
  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;
  ~output_file();

  void append(std::string_view text);
  /// Writes text that the next append() overwrites. Does nothing to a pipe.
  void append_for_now(std::string_view text);

private:
  void give_up();

  std::string path_;
  int descriptor_;
};

} // namespace hcamp::detail::trace
