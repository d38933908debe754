/// \file
/// The memory through which a kernel prints and reports failure. Part of the image format.
#pragma once

#include <stdint.h>

extern "C" {

/// In host memory that the device can reach. `capacity` bytes follow, which fill with messages.
struct hcamp_log {
  uint64_t capacity;
  uint64_t requested; ///< Grows with every message, whether it fits or not.
  uint64_t written;   ///< The bytes of the messages that fit.
  uint64_t lost;      ///< The number of the others.
  uint32_t has_error; ///< An error message was given, whether it fits or not.
  /// If a thread has stopped: 1 more than the offset of the reason in the kernel's stop_reasons.
  uint32_t stop_reason;
};

enum hcamp_log_item_kind {
  HCAMP_LOG_OUTPUT_FORMAT = 1,
  HCAMP_LOG_ERROR_FORMAT = 2,
  HCAMP_LOG_SIGNED = 3,
  HCAMP_LOG_UNSIGNED = 4,
  HCAMP_LOG_DOUBLE = 5,
  HCAMP_LOG_STRING = 6
};

/// A message is a format and then its arguments, each an item that is followed by its text.
struct hcamp_log_item {
  uint16_t kind;
  uint16_t value_bytes; ///< The size of an integer's type.
  uint32_t text_bytes;  ///< With the final null, and padded to the item's alignment.
  uint64_t value;
};

/// Prints the messages of a log that the program itself has allocated, and empties it.
__attribute__((visibility("default"))) void hcamp_log_print(hcamp_log* log);
}
