/// \file
/// Views of rank 1 to 3, cut from their data and indexed in the many ways that programs do it.
#pragma once

#include "kernel_source.h"

namespace random_kernels {

using coordinates = std::vector<std::string>;

struct view_request {
  std::string name;
  std::string type;
  std::vector<int> lengths;
  const char* contents = "any";
  bool is_const = false;
  /// No data lies around it, so that it is certain what an index out of range finds.
  bool is_whole = false;
};

class view {
public:
  /// The declaration is an offer. With one length, `name[i]` is an element.
  view(kernel_source& source, view_request request);

  /// Each coordinate must bind as tightly as a name does.
  std::string operator()(const coordinates& at) const;
  std::string length(int dimension) const;
  /// Another view of the same data.
  view section(const std::string& name, const std::vector<int>& origin,
               const std::vector<int>& lengths) const;

  const std::string& name() const { return request_.name; }
  /// It has rank 1, and the kernel works out the places.
  bool is_flat() const { return row_lengths_.size() > 1; }

private:
  std::string any_source() const;
  void declare(int rank, const std::string& value) const;

  kernel_source* source_;
  view_request request_;
  std::vector<int> row_lengths_; ///< Of the data, if the view is flat.
};

/// The last `rank` of z, y and x.
coordinates own_place(int rank);

} // namespace random_kernels
