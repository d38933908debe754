/// \file
/// Reads the lines that hcamp/ptx_mapping.h describes.
#pragma once

#include <sstream>
#include <string_view>

namespace hcamp::detail::cuda {

/// Calls `read` with a stream of what follows the mark on each line that has it.
template <class Read> void read_lines(std::string_view ptx, std::string_view mark, Read read) {
  for (std::size_t at = ptx.find(mark); at != std::string_view::npos; at = ptx.find(mark, at)) {
    at += mark.size();
    std::istringstream line(std::string(ptx.substr(at, ptx.find('\n', at) - at)));
    line.imbue(std::locale::classic());
    read(line);
  }
}

} // namespace hcamp::detail::cuda
