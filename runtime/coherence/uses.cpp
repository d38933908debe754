#include "coherence/uses.h"

#include <algorithm>

namespace hcamp::detail {

use_list::use& use_list::latest_on(const queue_ref& queue) {
  const auto latest =
      std::ranges::find(uses_, queue.get(), [](const use& u) { return u.last_use.queue.get(); });
  if (latest != uses_.end())
    return *latest;
  // Short-lived queues would otherwise pile up on data that is only ever read.
  uses_.erase(std::remove_if(uses_.begin(), uses_.end(),
                             [](const use& u) { return u.last_use.has_succeeded(); }),
              uses_.end());
  return uses_.emplace_back();
}

void use_list::record(byte_range bytes, const milestone& done, hcamp_access access) {
  use& latest = latest_on(done.queue);
  latest.last_use.extend_to(done);
  latest.used = boost::icl::hull(latest.used, bytes);
  if (access == HCAMP_ACCESS_WRITE) {
    latest.last_write.extend_to(done);
    latest.written = boost::icl::hull(latest.written, bytes);
  }
}

void use_list::record_upload(const byte_set& bytes, const milestone& done) {
  record(boost::icl::hull(bytes), done, HCAMP_ACCESS_READ);
  latest_on(done.queue).uploaded += bytes;
}

byte_set use_list::take_foreign_uploads(const hcamp_queue& queue) {
  byte_set under_way;
  for (use& earlier : uses_) {
    const queue_ref& other = earlier.last_use.queue;
    if (earlier.uploaded.empty() || other == &queue || &other->device() != &queue.device())
      continue;
    if (!earlier.last_use.has_succeeded())
      under_way += earlier.uploaded;
    earlier.uploaded.clear();
  }
  return under_way;
}

void use_list::wait_for_conflicts(byte_range bytes, hcamp_access access,
                                  const hcamp_queue* except) {
  for (auto earlier = uses_.begin(); earlier != uses_.end();) {
    const bool is_foreign = earlier->last_use.queue != except;
    if (is_foreign && boost::icl::intersects(earlier->written, bytes)) {
      earlier->last_write.wait();
      earlier->written = {};
    }
    // A reader that has failed has done the data no harm.
    if (is_foreign && access == HCAMP_ACCESS_WRITE &&
        boost::icl::intersects(earlier->used, bytes) &&
        (!earlier->last_use.outcome() || boost::icl::is_empty(earlier->written)))
      earlier = uses_.erase(earlier);
    else
      ++earlier;
  }
}

std::vector<milestone> use_list::users_of(byte_range bytes) const {
  std::vector<milestone> users;
  for (const use& earlier : uses_)
    if (boost::icl::intersects(earlier.used, bytes))
      users.push_back(earlier.last_use);
  return users;
}

const milestone* use_list::sole_user() const {
  return uses_.size() == 1 ? &uses_.front().last_use : nullptr;
}

const milestone* use_list::sole_writer(byte_range bytes) const {
  const auto writes = [&](const use& each) { return boost::icl::intersects(each.written, bytes); };
  return std::ranges::count_if(uses_, writes) == 1
             ? &std::ranges::find_if(uses_, writes)->last_write
             : nullptr;
}

bool use_list::is_being_written(byte_range bytes) const {
  return std::ranges::any_of(uses_, [&](const use& earlier) {
    return boost::icl::intersects(earlier.written, bytes) && !earlier.last_write.has_succeeded();
  });
}

void use_list::quiesce() const noexcept {
  for (const use& earlier : uses_)
    earlier.last_use.outcome();
}

} // namespace hcamp::detail
