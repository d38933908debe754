/// \file
/// Finds the copies that a small change to the program would save.
#pragma once

#include "regions/region.h"

#include <string>

namespace hcamp::detail::trace {

struct view_use;

/// Where one buffer's bytes have been. Its buffer's lock guards it.
class travel_record {
public:
  /// `user_memory` is null unless the buffer's source is the program's own memory.
  explicit travel_record(const void* user_memory) : user_memory_(user_memory) {}

  /// Names the buffer after the latest kernel capture of it, and gives the present purpose that
  /// name.
  void introduce();
  void note_upload(const byte_set& bytes);
  void note_download(const byte_set& bytes);

private:
  const void* user_memory_;
  view_use* use_ = nullptr;
  byte_set fetched_; ///< What the host has asked for since it was last uploaded.
  bool was_uploaded_ = false;
};

/// One paragraph for each kind of waste at each view of each kernel, the largest first.
std::string waste_hints();

} // namespace hcamp::detail::trace
