#pragma once

#include <amp.h>

#include <string>

namespace benchmark {

inline concurrency::accelerator_view default_view_of(const std::string& path) {
  return concurrency::accelerator(std::wstring(path.begin(), path.end())).default_view;
}

} // namespace benchmark
