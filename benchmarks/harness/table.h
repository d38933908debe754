#pragma once

#include "harness/comparison.h"

#include <span>

namespace benchmark {

/// Prints one accelerator's results, as text or as Markdown, each row as soon as it is known.
class table {
public:
  /// Prints the accelerator's name.
  table(const target& where, bool is_markdown);

  void print_heading(const std::string& subject, scale size);
  void print_row(const comparison& row) const;

  /// For each peer, the geometric mean and the worst row: of all kernels, of the open and the
  /// sealed ones, and of each size.
  void print_summary(std::span<const comparison> rows);

private:
  /// A negative width aligns a column to the left.
  using columns = std::vector<std::pair<std::string, int>>;

  void start(const columns& headings);
  void print_line(const std::vector<std::string>& cells) const;
  std::string cell_for(const comparison& row, side who) const;

  const target& where;
  bool is_markdown;
  std::vector<int> widths;
};

} // namespace benchmark
