#pragma once

#include <sched.h>

#include <atomic>

#include "system.h"

namespace ccl {

// A lock for two threads, of which the one that calls lock() goes first. Unlocking is a plain store: the atomic
// exchange of a mutex would wait until the peer's cache had given up the lines that were just written.
class BiasedLock {
 public:
  void lock() {
    if (!held_.exchange(true, std::memory_order_acquire)) return;
    wanted_.store(true, std::memory_order_relaxed);
    for (int tries = 0; !Take(); tries++) tries < 64 ? Relax() : static_cast<void>(sched_yield());
    wanted_.store(false, std::memory_order_relaxed);
  }

  bool try_lock() { return !wanted_.load(std::memory_order_relaxed) && Take(); }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  bool Take() { return !held_.load(std::memory_order_relaxed) && !held_.exchange(true, std::memory_order_acquire); }

  std::atomic<bool> held_ = false, wanted_ = false;
};

}  // namespace ccl
