#pragma once

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <vector>

#include "links/link.h"
#include "system.h"

namespace ccl {

// How the caller's thread passes the time between two looks at its links. It yields the core only if a peer may need
// it: yielding to a busy process that is no peer would cost a whole time slice, where the peer needs a microsecond.
//
// Beside such a process the scheduler may leave two ranks on one core, since it finds the load even. They then pay for
// a switch of context in every call, so the higher of the two moves to a core that no peer has.
class Spinner {
 public:
  // If the host is `crowded`, some peer always needs the core.
  Spinner(const Links& links, bool crowded) : links_(links), crowded_(crowded), yields_(crowded) {}

  // Tells the peers if this thread has moved to another core.
  void NoteCore() {
    const int core = sched_getcpu();
    if (std::exchange(core_, core) == core) return;
    for (const auto& link : links_) {
      if (link) link->SetCore(core);
    }
  }

  // Starts a wait, or starts it again because something has moved.
  void Reset() {
    rounds_ = 0;
    is_timed_ = false;
  }

  // Waits a moment, unless the wait has lasted for `limit`. `awaited` may be null.
  bool Pause(Clock::duration limit, Inbox* awaited) {
    if (++rounds_ % kRoundsPerLook == 0 || yields_ || limit == limit.zero()) {
      now_ = Clock::now();
      if (!std::exchange(is_timed_, true)) since_ = now_;
      if (now_ - since_ >= limit) return false;
      if (!crowded_ && now_ - compared_ > kCompareEvery) CompareCores();
      // A peer that has been moved to this core while it was not running has had no chance to say so.
      if (now_ - std::max(since_, yielded_) > kYieldEvery) {
        yielded_ = now_;
        sched_yield();
      }
    }
    if (yields_)
      Yield();
    else if (awaited)
      awaited->Linger();
    else
      Relax();
    return true;
  }

  bool HasLasted(Clock::duration time) const { return is_timed_ && now_ - since_ > time; }
  // Whether this is one of the rounds in which a wait has time for other things.
  bool IsLooking() const { return rounds_ % kRoundsPerLook == kRoundsPerLook - 1; }
  // The time when Pause last returned false.
  Clock::time_point now() const { return now_; }

 private:
  static constexpr uint32_t kRoundsPerLook = 8;
  // A move may cost a time slice behind another process. This many yields have cost about as much.
  static constexpr uint32_t kYieldsPerMove = 2000;
  static constexpr std::chrono::microseconds kCompareEvery{10}, kYieldEvery{200};

  void CompareCores() {
    compared_ = now_;
    NoteCore();
    yields_ = std::ranges::any_of(links_, [this](const auto& link) { return link && link->PeerCore() == core_; });
    if (!yields_) yields_in_a_row_ = 0;
  }

  void Yield() {
    if (!crowded_ && ++yields_in_a_row_ % kYieldsPerMove == 0) MakeWay();
    sched_yield();
  }

  [[gnu::noinline]] void MakeWay() {
    const auto own = std::find(links_.begin(), links_.end(), nullptr);
    // A socket is quicker within a core than between two.
    const auto hinders = [this](const auto& link) { return !link->IsSocket() && link->PeerCore() == core_; };
    if (std::none_of(links_.begin(), own, hinders)) return;
    std::vector<int> taken;
    for (const auto& link : links_) taken.push_back(link ? link->PeerCore() : core_);
    MoveOffCores(taken);
    CompareCores();
  }

  const Links& links_;
  const bool crowded_;
  bool yields_;
  int core_ = -1;
  uint32_t rounds_ = 0, yields_in_a_row_ = 0;
  bool is_timed_ = false;
  Clock::time_point since_, now_, compared_, yielded_;
};

}  // namespace ccl
