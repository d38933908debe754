#include "trace/waste.h"

#include "process/shared_state.h"
#include "support/error.h"
#include "trace/purpose.h"

#include <map>
#include <mutex>

namespace hcamp::detail::trace {

/// One capture of one kernel, over all the buffers that it has stood for.
struct view_use {
  struct tally {
    void add(std::uint64_t more_bytes) {
      times += more_bytes != 0 ? 1 : 0;
      bytes += more_bytes;
    }

    std::uint64_t times = 0;
    std::uint64_t bytes = 0;
  };

  const std::string* name = nullptr;
  tally unread;
  tally returned;
  tally remade;
  const void* last_user_memory = nullptr;
};

namespace {

/// Fewer repeats than this are no loop.
constexpr std::uint64_t least_repeats = 3;

struct waste_ledger {
  std::mutex mutex;
  std::map<std::string, view_use> uses;
};

} // namespace

void travel_record::introduce() {
  purpose* const cause = purpose::current();
  if (cause == nullptr)
    return;
  if (cause->capture != nullptr) {
    auto& ledger = shared<waste_ledger>();
    const std::lock_guard lock(ledger.mutex);
    const auto [entry, is_new] = ledger.uses.try_emplace(
        std::string("'") + cause->capture->name + "' of the kernel at " + cause->kernel->location);
    use_ = &entry->second;
    if (is_new)
      use_->name = &entry->first;
  }
  cause->view = use_ != nullptr ? use_->name : nullptr;
}

void travel_record::note_upload(const byte_set& bytes) {
  const std::uint64_t returned = boost::icl::length(common_bytes(bytes, fetched_));
  fetched_ -= bytes;
  const bool is_first = !std::exchange(was_uploaded_, true);
  const purpose* const cause = purpose::current();
  if (cause == nullptr || cause->capture == nullptr)
    return;

  const std::lock_guard lock(shared<waste_ledger>().mutex);
  constexpr std::uint32_t only_written = HCAMP_CAPTURE_WRITTEN | HCAMP_CAPTURE_NEVER_READ;
  if ((cause->capture->flags & (only_written | HCAMP_CAPTURE_ARRAY)) == only_written)
    use_->unread.add(boost::icl::length(bytes));
  else if (!is_first)
    use_->returned.add(returned);
  else if (user_memory_ != nullptr && user_memory_ == use_->last_user_memory)
    use_->remade.add(boost::icl::length(bytes));
  use_->last_user_memory = user_memory_;
}

void travel_record::note_download(const byte_set& bytes) {
  if (const purpose* const cause = purpose::current(); cause != nullptr && cause->kernel == nullptr)
    fetched_ += bytes;
}

std::string waste_hints() {
  std::multimap<std::uint64_t, std::string, std::greater<>> hints;
  auto& ledger = shared<waste_ledger>();
  const std::lock_guard lock(ledger.mutex);
  for (const auto& entry : ledger.uses) {
    const auto hint = [&](const view_use::tally& waste, std::uint64_t least, const char* fault,
                          const char* cure) {
      if (waste.times >= least)
        hints.emplace(waste.bytes, concat("\nhint: ", entry.first, " ", fault, " (", waste.times,
                                          waste.times == 1 ? " upload, " : " uploads, ",
                                          waste.bytes, " bytes).\n      ", cure, "\n"));
    };
    hint(entry.second.unread, 1, "is uploaded but never read",
         "If the kernel writes every element, call discard_data() on the view before the launch.");
    hint(entry.second.returned, least_repeats, "travels back and forth",
         "Host access through a view of non-const elements counts as a write. Read through an\n"
         "      array_view<const T> or a small section, or move the host's step into a kernel.");
    hint(entry.second.remade, least_repeats, "is a new view of the same memory each time",
         "Make the view once, outside the loop, so that its data stays on the accelerator.");
  }
  std::string text;
  for (const auto& [bytes, paragraph] : hints)
    text += paragraph;
  return text;
}

} // namespace hcamp::detail::trace
