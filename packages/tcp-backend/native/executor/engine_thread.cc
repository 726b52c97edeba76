// The engine on its own thread.
#include <sched.h>

#include "executor/engine.h"

namespace ccl {
namespace {

// How long the thread polls after data has last moved. It is well above the time that a sleeping thread takes to wake,
// or else one late tile would make the peer's next tile late, and so on.
constexpr std::chrono::microseconds kThreadPatience{300};
// A link may miss a nudge that comes in the instant when its rank falls asleep, so the first sleep is short.
constexpr int kFirstSleepMs = 1, kLongestSleepMs = 1000;

}  // namespace

void Engine::Work() {
  for (bool was_woken = false;;) {
    std::optional<int> sleep_ms;
    {
      const Lock lock = Acquire();
      if (stopping_) return;
      if (Clock::now() >= alarm_at_) {
        alarm_at_ = Clock::time_point::max();
        thread_in_charge_ = true;
      }
      if (thread_in_charge_ && was_woken) ReadWatched();
      watched_.assign(1, {alarm_.descriptor(), POLLIN, 0});
      sleep_ms = thread_in_charge_ ? Serve() : kLongestSleepMs;
    }
    was_woken = sleep_ms > 0 && poll(watched_.data(), watched_.size(), *sleep_ms) > 0;
    if (was_woken && watched_[0].revents) alarm_.Acknowledge();
    if (sleep_ms == 0) sched_yield();
  }
}

// A caller that holds the lock for long is making progress itself, so the thread need not hurry.
Engine::Lock Engine::Acquire() {
  Lock lock(lock_, std::defer_lock);
  for (int tries = 0; !lock.try_lock(); tries++) {
    if (tries < 16)
      sched_yield();
    else
      std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return lock;
}

// Does one round of work. Gives how long to sleep on `watched_` then, or nothing to go straight on.
std::optional<int> Engine::Serve() {
  const size_t ended = endings_.size();
  const bool swept = streams_.IsActive() && streams_.Sweep(endings_);
  const bool moved = (!envelopes_.IsFlushed() && envelopes_.Flush()) || swept;
  const bool starts_work = swept ? streams_.stepped() : moved;
  const auto now = Clock::now();
  if (moved) last_moved_ = now;
  const bool has_work = HasWork();
  const auto patience = std::clamp<Clock::duration>(options_.longest_spin, kThreadPatience / 10, kThreadPatience);
  // A stream that has ended says nothing about the others, which may have been stalled for long.
  thread_working_ =
      has_work && (thread_working_ || (starts_work && endings_.size() == ended)) && now - last_moved_ < patience;
  // Sockets need not be read for a caller that has yet to take what came before.
  const bool listens = has_work || !caller_woken_;
  const bool has_read = !moved && listens && envelopes_.ReadLinks();
  WakeCaller();
  if (moved || has_read) return std::nullopt;
  if (thread_working_) return 0;
  if (!has_work && caller_woken_) return kLongestSleepMs;

  if (!sleeping_) {
    SetSleeping(true);
    is_falling_asleep_ = true;
    return std::nullopt;
  }
  for (const auto& link : links_) watched_.push_back(link ? link->Watch() : pollfd{-1, 0, 0});
  return std::exchange(is_falling_asleep_, false) ? kFirstSleepMs : kLongestSleepMs;
}

// A nudge uses up the request for it, so that has to be made again.
void Engine::ReadWatched() {
  for (size_t index = 1; index < watched_.size(); index++) {
    if (watched_[index].revents) envelopes_.Guard(static_cast<int>(index - 1), [&] { links_[index - 1]->OnReady(); });
  }
  SetSleeping(false);
}

void Engine::WakeCaller() {
  if (caller_woken_ || (!envelopes_.Peek() && endings_.empty())) return;
  caller_woken_ = true;
  wake_();
}

}  // namespace ccl
