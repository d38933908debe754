#include "trace/output_file.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace hcamp::detail::trace {

output_file::output_file(std::string path)
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE)) {
  if (descriptor_ < 0)
    give_up();
}

output_file::~output_file() {
  if (descriptor_ >= 0)
    close(descriptor_);
}

void output_file::append(std::string_view text) {
  while (descriptor_ >= 0 && !text.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(descriptor_, text.data(), text.size()));
    if (written < 0)
      return give_up();
    text.remove_prefix(static_cast<std::size_t>(written));
  }
}

void output_file::append_for_now(std::string_view text) {
  if (const off_t end = lseek(descriptor_, 0, SEEK_CUR); end > 0) {
    append(text);
    lseek(descriptor_, end, SEEK_SET);
  }
}

void output_file::give_up() {
  std::fprintf(stderr, "hcamp: cannot write the trace to \"%s\": %s. The program goes on.\n",
               path_.c_str(), std::strerror(errno));
  if (descriptor_ >= 0)
    close(descriptor_);
  descriptor_ = -1;
}

} // namespace hcamp::detail::trace
