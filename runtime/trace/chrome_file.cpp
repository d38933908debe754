#include "trace/chrome_file.h"

#include <nlohmann/json.hpp>

#include <array>
#include <cerrno>
#include <cinttypes>
#include <cstdio>

#include <unistd.h>

namespace hcamp::detail::trace {
namespace {

constexpr std::size_t batch_bytes = std::size_t{64} * 1024;
constexpr std::uint64_t batch_nanoseconds = 100'000'000;
constexpr std::string_view json_ending = "\n]}\n";

/// A file's name may hold any bytes, but JSON must be UTF-8.
std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// From integers, since the program's locale may have a decimal comma.
std::string microseconds(std::uint64_t nanoseconds) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%" PRIu64 ".%03" PRIu64, nanoseconds / 1000,
                nanoseconds % 1000);
  return text.data();
}

const char* category_of(event::kind what) {
  return what == event::kind::kernel ? "kernel" : what == event::kind::copy ? "copy" : "wait";
}

} // namespace

chrome_file::chrome_file(std::string path, std::uint64_t origin)
    : file_(std::move(path)), origin_(origin), process_(std::to_string(getpid())) {
  batch_ = "{\"traceEvents\":[\n";
  batch_ += R"({"ph":"M","pid":)" + process_ + R"(,"tid":)" + process_ +
            R"(,"name":"process_name","args":{"name":)" +
            json_string(program_invocation_short_name) + "}}";
  flush();
}

void chrome_file::open_entry(const char* phase, const track& place, std::string_view name) {
  batch_ += std::string(",\n{\"ph\":\"") + phase + R"(","pid":)" + process_ + R"(,"tid":)" +
            std::to_string(place.id) + R"(,"name":)" + json_string(name);
}

void chrome_file::name(const track& named, std::string_view text) {
  open_entry("M", named, "thread_name");
  batch_ += R"(,"args":{"name":)" + json_string(text) + "}}";
}

void chrome_file::add(const track& place, const event& finished) {
  open_entry("X", place, finished.name);
  batch_ += R"(,"cat":)" + json_string(category_of(finished.what)) + R"(,"ts":)" +
            microseconds(finished.time.begin - origin_) + R"(,"dur":)" +
            microseconds(finished.time.end - finished.time.begin) + R"(,"args":{"accelerator":)" +
            json_string(finished.accelerator);
  if (finished.what == event::kind::copy)
    batch_ += R"(,"bytes":)" + std::to_string(finished.bytes) + R"(,"direction":)" +
              json_string(finished.name);
  if (finished.what != event::kind::kernel)
    batch_ += R"(,"reason":)" + json_string(finished.reason);
  if (!finished.subject.empty())
    batch_ += R"(,"for":)" + json_string(finished.subject);
  batch_ += "}}";
  if (batch_.size() >= batch_bytes || finished.time.end >= flushed_at_ + batch_nanoseconds)
    flush();
}

void chrome_file::flush() {
  file_.append(batch_);
  file_.append_for_now(json_ending);
  batch_.clear();
  flushed_at_ = backend::now();
}

void chrome_file::finish() { file_.append(batch_.append(json_ending)); }

} // namespace hcamp::detail::trace
