/// \file
/// Reads single keys. Input that is no terminal is read as it comes.
#pragma once
#pragma hcamp_ignore_user_macros

#include <cstdio>

#include <poll.h>
#include <termios.h>

namespace hcamp {
namespace msvc {

/// While it lives, the terminal hands over each key at once and shows none.
class single_keys {
public:
  single_keys() : is_terminal_(::tcgetattr(0, &saved_) == 0) {
    std::fflush(stdout);
    termios changed = saved_;
    changed.c_lflag &= ~(ICANON | ECHO);
    changed.c_iflag &= ~ICRNL;
    if (is_terminal_)
      ::tcsetattr(0, TCSANOW, &changed);
  }
  single_keys(const single_keys&) = delete;
  single_keys& operator=(const single_keys&) = delete;
  ~single_keys() {
    if (is_terminal_)
      ::tcsetattr(0, TCSANOW, &saved_);
  }

private:
  termios saved_ = {};
  bool is_terminal_;
};

} // namespace msvc
} // namespace hcamp

// Baud rates and flags of termios.h, which are common names in programs.
#undef B0
#undef ECHO

inline int _getch() {
  const hcamp::msvc::single_keys mode;
  return std::getchar();
}

/// Also true at the end of the input, so that a loop that waits for a key ends.
inline int _kbhit() {
  const hcamp::msvc::single_keys mode;
  pollfd input = {0, POLLIN, 0};
  return stdin->_IO_read_ptr < stdin->_IO_read_end || ::poll(&input, 1, 0) > 0;
}

inline int getch() { return _getch(); }
inline int kbhit() { return _kbhit(); }
